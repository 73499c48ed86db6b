/* Verdicts on simulated timings: how often the gate passes a slowdown, and how often it fails an unchanged run.
 *
 * MR3CTL_TEST_TRIALS asks for more trials than the usual quick few, and MR3CTL_TEST_SEED for other timings. The rates
 * in docs/comparing.md are those that this prints. */
#include <math.h>

#include "results/verdict.h"
#include "tests/unit/unit.h"

enum { LIMIT_PERCENT = 5, USUAL_TRIALS = 100, USUAL_SEED = 2027 };

/* Noise is the deviation of the logarithm of a time. Each time has 5% of its own, and a run's first pass takes half as
 * long again as the others. A field that is 0 adds nothing. */
typedef struct {
    const char *name;
    size_t statements;
    double skew;        /* the deviation of the logarithms of the statements' lengths; 0 for lengths of 1 to 40 s */
    double dominant;    /* the first statement's share of the total */
    double extra_noise; /* of each time, beyond the 5% */
    double variety;     /* how much statements differ in their noise, and in how cold they start */
    bool heavy_tails;   /* their noise follows Student's distribution with 3 degrees of freedom */
    double shared;      /* noise that a whole pass shares */
    double wander;      /* the machine's speed takes a random step of this size after each pass */
    double trend;       /* it slows by this much with each pass, through both runs */
    double stalls;      /* the share of executions that stall */
    double worst_stall; /* they take between 2 and this many times as long */
    double spells;      /* the chance that a pass has a stretch, up to half of it, that is 50% slower */
    bool interleaved;
} Model;

/* What is truly different in the second run. */
typedef struct {
    double all, one; /* the ratio of every statement; a further one for the last statement */
} Change;

static const Change unchanged = { .all = 1, .one = 1 };

typedef struct {
    double length, noise, cold;
} Simulated;

static double normal(GRand *random)
{
    return sqrt(-2 * log(1 - g_rand_double(random))) * cos(2 * M_PI * g_rand_double(random));
}

static double own_noise(const Model *model, GRand *random)
{
    if (!model->heavy_tails)
        return normal(random);
    double squares = 0;
    for (int i = 0; i < 3; i++)
        squares += pow(normal(random), 2);
    return normal(random) / sqrt(squares / 3);
}

static Simulated *draw_statements(const Model *model, GRand *random)
{
    Simulated *statements = g_new0(Simulated, model->statements);
    double rest = 0;
    for (size_t i = 0; i < model->statements; i++) {
        statements[i].length = model->skew ? exp(model->skew * normal(random)) : g_rand_double_range(random, 1, 40);
        statements[i].noise = (0.05 + model->extra_noise) * exp(model->variety * normal(random));
        statements[i].cold = 1 + 0.5 * exp(model->variety * normal(random));
        rest += i ? statements[i].length : 0;
    }
    if (model->dominant)
        statements[0].length = rest * model->dominant / (1 - model->dominant);
    return statements;
}

/* `level` is the logarithm of how slow the machine is. */
static void time_pass(const Model *model, const Simulated *statements, double level, GRand *random, double *seconds)
{
    double count = (double)model->statements, spell_start = g_rand_double(random) * count;
    double spell_length = g_rand_double(random) < model->spells ? g_rand_double(random) * count / 2 : 0;
    for (size_t i = 0; i < model->statements; i++) {
        seconds[i] = statements[i].length * exp(level + statements[i].noise * own_noise(model, random));
        if (g_rand_double(random) < model->stalls)
            seconds[i] *= g_rand_double_range(random, 2, model->worst_stall);
        if ((double)i >= spell_start && (double)i < spell_start + spell_length)
            seconds[i] *= 1.5;
    }
}

static Evidence *new_evidence(const Model *model, size_t passes)
{
    Evidence *evidence = g_new(Evidence, 1);
    *evidence = (Evidence){ .base = { .label = "a", .finished = true },
                            .other = { .label = "b", .finished = true },
                            .statements = g_new(EvidenceStatement, model->statements),
                            .count = model->statements,
                            .comparisons = 1,
                            .interleaved = model->interleaved };
    for (size_t i = 0; i < model->statements; i++) {
        EvidenceTimes times = { .status = RUN_STATUS_SUCCEEDED, .passes = passes };
        evidence->statements[i] = (EvidenceStatement){ .name = "q", .base = times, .other = times, .timed = true };
        evidence->statements[i].base.seconds = g_new(double, passes);
        evidence->statements[i].other.seconds = g_new(double, passes);
    }
    return evidence;
}

static Verdict *simulate(const Model *model, size_t passes, Change change, GRand *random)
{
    g_autofree Simulated *statements = draw_statements(model, random);
    g_autofree double *seconds = g_new(double, model->statements);
    g_autoptr(Evidence) evidence = new_evidence(model, passes);
    double machine = 0;
    for (size_t turn = 0; turn < 2 * passes; turn++) {
        bool second = model->interleaved ? turn % 2 : turn >= passes;
        size_t pass = model->interleaved ? turn / 2 : turn % passes;
        machine += model->trend + model->wander * normal(random);
        time_pass(model, statements, machine + model->shared * normal(random), random, seconds);
        for (size_t i = 0; i < model->statements; i++) {
            double time = seconds[i] * (pass == 0 ? statements[i].cold : 1);
            if (second)
                evidence->statements[i].other.seconds[pass] =
                    time * change.all * (i + 1 == model->statements ? change.one : 1);
            else
                evidence->statements[i].base.seconds[pass] = time;
        }
    }
    return verdict_new(evidence, LIMIT_PERCENT);
}

static int setting(const char *variable, int usual)
{
    const char *text = g_getenv(variable);
    return text ? (int)g_ascii_strtoll(text, NULL, 10) : usual;
}

/* Each experiment has timings of its own, which do not depend on the experiments before it. */
static GRand *seeded(const Model *model, size_t passes, Change change)
{
    guint32 seeds[] = { (guint32)setting("MR3CTL_TEST_SEED", USUAL_SEED), g_str_hash(model->name), (guint32)passes,
                        (guint32)(100 * change.all * change.one) };
    return g_rand_new_with_seed_array(seeds, G_N_ELEMENTS(seeds));
}

/* The share of each VerdictOutcome. */
typedef struct {
    double of[VERDICT_FAIL + 1];
} Rates;

static Rates measure(const Model *model, size_t passes, Change change)
{
    g_autoptr(GRand) random = seeded(model, passes, change);
    int trials = setting("MR3CTL_TEST_TRIALS", USUAL_TRIALS), counts[VERDICT_FAIL + 1] = { 0 };
    for (int trial = 0; trial < trials; trial++) {
        g_autoptr(Verdict) verdict = simulate(model, passes, change, random);
        counts[verdict->outcome]++;
    }
    Rates rates;
    for (size_t i = 0; i < G_N_ELEMENTS(counts); i++)
        rates.of[i] = (double)counts[i] / trials;
    if (g_getenv("MR3CTL_TEST_TRIALS"))
        print_message("%-32s %2zu passes, all %.2fx, one %.0fx: %6.2f%% pass, %6.2f%% undecided, %6.2f%% fail\n",
                      model->name, passes, change.all, change.one, 100 * rates.of[VERDICT_PASS],
                      100 * rates.of[VERDICT_UNDECIDED], 100 * rates.of[VERDICT_FAIL]);
    return rates;
}

static const Model quiet[] = {
    { .name = "60 statements", .statements = 60 },
    { .name = "103 statements", .statements = 103 },
    { .name = "103 of skewed lengths", .statements = 103, .skew = 1 },
};

static const Model troubled[] = {
    { .name = "one statement", .statements = 1 },
    { .name = "three statements", .statements = 3 },
    { .name = "ten of varied noise", .statements = 10, .variety = 0.7 },
    { .name = "very skewed lengths", .statements = 60, .skew = 2 },
    { .name = "one is 80% of the total", .statements = 60, .dominant = 0.8, .variety = 0.5 },
    { .name = "heavy tails", .statements = 60, .heavy_tails = true },
    { .name = "stalls", .statements = 60, .skew = 1, .stalls = 0.02, .worst_stall = 10 },
    { .name = "slow spells", .statements = 60, .spells = 0.3 },
    { .name = "7% shared by a pass", .statements = 60, .shared = 0.07 },
    { .name = "3% slower each pass", .statements = 60, .trend = 0.03 },
    { .name = "3% faster each pass", .statements = 60, .trend = -0.03 },
    { .name = "a wandering machine", .statements = 60, .wander = 0.03 },
    { .name = "a wandering sweep", .statements = 60, .wander = 0.03, .interleaved = true },
    { .name = "frequent small stalls", .statements = 30, .stalls = 0.1, .worst_stall = 3 },
    { .name = "spells on few statements", .statements = 6, .skew = 1, .spells = 0.5, .shared = 0.02 },
    { .name = "a rise with shared noise", .statements = 103, .trend = 0.015, .shared = 0.02 },
    { .name = "an overloaded machine", .statements = 8, .extra_noise = 0.25, .shared = 0.15 },
    { .name = "all at once",
      .statements = 20,
      .skew = 1,
      .variety = 0.5,
      .heavy_tails = true,
      .shared = 0.03,
      .wander = 0.02,
      .stalls = 0.02,
      .worst_stall = 5 },
};

static const size_t pass_counts[] = { 1, 2, 3, 5, 10 };

/* Every experiment is run, so that all of its rates are printed; expect_no_misses then fails the test. */
static int misses;

static void expect(bool met, const Model *model, size_t passes)
{
    if (!met)
        print_error("%s, %zu passes: the target is missed\n", model->name, passes);
    misses += !met;
}

static int expect_no_misses(void **state G_GNUC_UNUSED)
{
    int count = misses;
    misses = 0;
    return count;
}

static void half_as_slow_again_always_fails(void **state G_GNUC_UNUSED)
{
    for (const Model *model = quiet; model < quiet + G_N_ELEMENTS(quiet); model++) {
        for (size_t i = 0; i < G_N_ELEMENTS(pass_counts); i++)
            expect(measure(model, pass_counts[i], (Change){ .all = 1.5, .one = 1 }).of[VERDICT_FAIL] == 1, model,
                   pass_counts[i]);
    }
}

static void smaller_slowdowns_fail_from_three_passes(void **state G_GNUC_UNUSED)
{
    for (const Model *model = quiet; model < quiet + G_N_ELEMENTS(quiet); model++) {
        for (size_t passes = 3; passes <= 5; passes++) {
            expect(measure(model, passes, (Change){ .all = 1.2, .one = 1 }).of[VERDICT_FAIL] == 1, model, passes);
            expect(measure(model, passes, (Change){ .all = 1, .one = 3 }).of[VERDICT_FAIL] == 1, model, passes);
        }
    }
}

static void like_for_like_passes_at_three_passes(void **state G_GNUC_UNUSED)
{
    for (const Model *model = quiet; model < quiet + G_N_ELEMENTS(quiet); model++)
        expect(measure(model, 3, unchanged).of[VERDICT_PASS] >= 0.98, model, 3);
}

static void trouble_seldom_fails_like_for_like(void **state G_GNUC_UNUSED)
{
    for (const Model *model = troubled; model < troubled + G_N_ELEMENTS(troubled); model++) {
        for (size_t i = 0; i < G_N_ELEMENTS(pass_counts); i++)
            expect(measure(model, pass_counts[i], unchanged).of[VERDICT_FAIL] <= 0.05, model, pass_counts[i]);
    }
}

static void trouble_never_passes_half_as_slow_again(void **state G_GNUC_UNUSED)
{
    for (const Model *model = troubled; model < troubled + G_N_ELEMENTS(troubled); model++) {
        for (size_t i = 0; i < G_N_ELEMENTS(pass_counts); i++) {
            /* In one or two passes of a few statements, luck can hide that the noise is as large as the slowdown. */
            double allowed = pass_counts[i] <= 2 && model->extra_noise > 0 ? 0.01 : 0;
            Rates rates = measure(model, pass_counts[i], (Change){ .all = 1.5, .one = 1 });
            expect(rates.of[VERDICT_PASS] <= allowed, model, pass_counts[i]);
        }
    }
}

/* Of the undecided comparisons that advise more passes, the share that new runs of that length decide. */
static double follow_advice(const Model *model, size_t passes, Change change)
{
    g_autoptr(GRand) random = seeded(model, passes, change);
    double advised = 0, decided = 0;
    for (int trial = 0; trial < setting("MR3CTL_TEST_TRIALS", USUAL_TRIALS); trial++) {
        g_autoptr(Verdict) first = simulate(model, passes, change, random);
        if (first->more_passes == 0)
            continue;
        g_autoptr(Verdict) second = simulate(model, passes + first->more_passes, change, random);
        advised++;
        decided += second->outcome != VERDICT_UNDECIDED;
    }
    print_message("%s, %zu passes, all %.2fx: the advice decided %.0f of %.0f\n", model->name, passes, change.all,
                  decided, advised);
    return decided / advised;
}

static void the_advised_passes_usually_decide(void **state G_GNUC_UNUSED)
{
    const Model few = { .name = "five statements", .statements = 5 };
    const Model shared = { .name = "4% shared by a pass", .statements = 30, .shared = 0.04 };
    assert_true(follow_advice(&quiet[0], 1, (Change){ .all = 1.2, .one = 1 }) >= 0.95);
    assert_true(follow_advice(&few, 3, unchanged) >= 0.6);
    assert_true(follow_advice(&shared, 3, unchanged) >= 0.6);
    assert_true(follow_advice(&shared, 3, (Change){ .all = 1.15, .one = 1 }) >= 0.6);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_teardown(half_as_slow_again_always_fails, expect_no_misses),
        cmocka_unit_test_teardown(smaller_slowdowns_fail_from_three_passes, expect_no_misses),
        cmocka_unit_test_teardown(like_for_like_passes_at_three_passes, expect_no_misses),
        cmocka_unit_test_teardown(trouble_seldom_fails_like_for_like, expect_no_misses),
        cmocka_unit_test_teardown(trouble_never_passes_half_as_slow_again, expect_no_misses),
        cmocka_unit_test(the_advised_passes_usually_decide),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

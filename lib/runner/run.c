/* The loops of a run, from the outside in:
 *
 *     run, as often as -n says
 *       variant of the sweep, in sessions of its own
 *         pass: the warm-ups and the baseline, in the first run only, and then each timed repeat
 *           stream, all at once, each on a thread and a session of its own
 *             query file
 *               statement
 *
 * A resumed run goes through the same loops, and skips each statement that the record already has. It still notes the
 * SET and USE statements among those, so that a session which opens halfway through is in the state that they left. */
#include "runner/run.h"

#include <stdatomic.h>

#include "base/clock.h"
#include "base/interrupt.h"
#include "base/log.h"
#include "base/pool.h"
#include "base/process.h"
#include "runner/answers.h"
#include "runner/explain.h"

typedef struct {
    const RunPlan *plan;
    GPtrArray *statements; /* of the plan's queries */
    bool streams_differ;   /* each has texts of its own */
    RunPreflight preflight;
    RunAnswers *answers; /* NULL when they are not checked */
    RunRecorder *recorder;
    int64_t epoch;   /* when the run's clock read 0 */
    size_t expected; /* how many executions the finished record will hold */
    atomic_size_t done;
    atomic_bool stopping;
} Run;

typedef enum { PASS_WARMUP, PASS_BASELINE, PASS_TIMED } PassKind;

/* Each stream goes once through the queries. */
typedef struct {
    Run *run;
    PassKind kind;
    int variant, number, repeat;
    int first_stream, stream_count;
    RunSession *sessions; /* indexed by stream */
} Pass;

static void clear_run(Run *run)
{
    g_ptr_array_unref(run->statements);
    run_preflight_clear(&run->preflight);
    run_answers_free(run->answers);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Run, clear_run)

static RunExecution new_execution(const Pass *pass, int stream, const RunStatement *statement)
{
    const RunPlan *plan = pass->run->plan;
    RunExecution execution = run_execution_blank();
    execution.file = statement->query->file;
    execution.name = statement->name;
    execution.statement = statement->number;
    execution.run = pass->number;
    execution.repeat = pass->repeat;
    execution.stream = stream;
    execution.variant = run_plan_variant(plan, pass->variant)->name;
    execution.baseline = pass->kind == PASS_BASELINE;
    return execution;
}

/* Its status from before a resume; RUN_STATUS_NOT_RUN when the statement has yet to run. */
static RunStatus earlier_status(const Pass *pass, int stream, const RunStatement *statement)
{
    if (pass->kind == PASS_WARMUP)
        return RUN_STATUS_NOT_RUN;
    RunExecution execution = new_execution(pass, stream, statement);
    return run_recorder_earlier_status(pass->run->recorder, &execution);
}

static size_t count_pending(const Pass *pass)
{
    const GPtrArray *statements = pass->run->statements;
    size_t pending = 0;
    for (int stream = pass->first_stream; stream < pass->first_stream + pass->stream_count; stream++) {
        for (guint i = 0; i < statements->len; i++)
            pending += earlier_status(pass, stream, statements->pdata[i]) == RUN_STATUS_NOT_RUN;
    }
    return pending;
}

static char *name_execution(const Pass *pass, int stream, const RunStatement *statement)
{
    GString *name = g_string_new(statement->query->file);
    if (statement->query->statements->len > 1)
        g_string_append_printf(name, ", statement %d", statement->number);
    if (stream)
        g_string_append_printf(name, ", stream %d", stream);
    if (pass->kind == PASS_WARMUP)
        g_string_append(name, ", warm-up");
    return g_string_free(name, false);
}

static void log_outcome(const Pass *pass, const char *name, const RunExecution *execution)
{
    Run *run = pass->run;
    size_t done = pass->kind == PASS_WARMUP ? run->done : ++run->done;
    if (execution->error)
        log_warning("%s: %s", name, execution->error);
    else if (execution->difference)
        log_warning("%s: wrong answer: %s", name, execution->difference);
    else if (pass->stream_count == 1 && pass->kind != PASS_WARMUP)
        log_info("[%zu/%zu] %s: %.3f s, %" G_GINT64_FORMAT " row%s", done, run->expected, name, execution->seconds,
                 execution->rows, execution->rows == 1 ? "" : "s");
}

/* After a SET or USE that failed, the rest of its file would run with other settings or on other tables. */
static void mark_not_sent(RunExecution *execution)
{
    execution->status = RUN_STATUS_FAILED;
    execution->error = "not sent, since a statement that prepares its session failed";
    execution->seconds = 0;
    execution->rows = 0;
}

/* A statement that a server turned away as it shut down has not run, so the server that follows gets it. */
static bool send_statement(const Pass *pass, int stream, const RunStatement *statement, RunExecution *execution,
                           RunCapture *capture, GError **error)
{
    enum { ATTEMPTS = 3 };
    RunSession *session = &pass->sessions[stream];
    for (int attempt = 1;; attempt++) {
        if (!run_session_open(session, error))
            return false;
        *execution = new_execution(pass, stream, statement);
        execution->start = clock_seconds_since(pass->run->epoch);
        if (!run_session_execute(session, statement, execution, capture, error))
            return false;
        if (!session->was_turned_away || attempt == ATTEMPTS)
            return true;
    }
}

/* Sets *succeeded. A statement that is not `sendable` is only recorded. */
static bool run_statement(const Pass *pass, int stream, const RunStatement *statement, bool sendable, bool *succeeded,
                          GError **error)
{
    Run *run = pass->run;
    g_autofree char *name = name_execution(pass, stream, statement);
    log_progress("%zu of %zu done; running %s", (size_t)run->done, run->expected, name);

    RunExecution execution = new_execution(pass, stream, statement);
    g_auto(RunCapture) capture = { 0 };
    execution.start = clock_seconds_since(run->epoch);
    if (!sendable)
        mark_not_sent(&execution);
    else if (!send_statement(pass, stream, statement, &execution, &capture, error))
        return false;
    *succeeded = run_execution_succeeded(&execution);
    bool timed = pass->kind != PASS_WARMUP;
    /* Runs are compared by their statements' names, so rows that depend on a stream's own parameters are not saved. */
    if (stream > 0 && run->streams_differ)
        execution.digest = NULL;
    g_autofree char *difference = NULL;
    if (timed && run->answers && statement->name && *succeeded) {
        execution.nulls_low = run->preflight.nulls_low[pass->variant];
        execution.validation = run_answers_check(run->answers, statement, &capture, execution.nulls_low, &difference);
        execution.difference = difference;
    }
    const char *rows = statement->name && execution.digest ? capture.text : NULL;
    if (timed && !run_recorder_add(run->recorder, &execution, rows, error))
        return false;
    log_outcome(pass, name, &execution);
    return true;
}

static bool run_file(const Pass *pass, int stream, const RunQuery *query, GError **error)
{
    bool prepared = true;
    for (guint i = 0; i < query->statements->len && !pass->run->stopping; i++) {
        const RunStatement *statement = query->statements->pdata[i];
        RunStatus earlier = earlier_status(pass, stream, statement);
        bool succeeded = earlier == RUN_STATUS_SUCCEEDED;
        if (succeeded && !statement->name)
            run_session_remember(&pass->sessions[stream], statement);
        if (earlier == RUN_STATUS_NOT_RUN && !run_statement(pass, stream, statement, prepared, &succeeded, error))
            return false;
        if (!succeeded && !statement->name)
            prepared = false;
    }
    if (!pass->run->plan->session)
        run_session_end(&pass->sessions[stream]);
    return true;
}

static bool run_stream(void *context, size_t task, int worker G_GNUC_UNUSED, GError **error)
{
    const Pass *pass = context;
    Run *run = pass->run;
    int stream = pass->first_stream + (int)task;
    g_autoptr(GPtrArray) queries =
        run_queries_for_stream(run->plan->queries, run->plan->workload, run->plan->order, stream);
    for (guint i = 0; i < queries->len; i++) {
        if (!run_file(pass, stream, queries->pdata[i], error)) {
            run->stopping = true;
            return false;
        }
    }
    return true;
}

static bool open_stream(void *context, size_t task, int worker G_GNUC_UNUSED, GError **error)
{
    const Pass *pass = context;
    return run_session_open(&pass->sessions[pass->first_stream + (int)task], error);
}

static bool run_before(const Pass *pass, GError **error)
{
    const RunPlan *plan = pass->run->plan;
    g_autofree char *number = g_strdup_printf("%d", pass->number);
    g_auto(GStrv) environment = g_environ_setenv(g_get_environ(), "MR3CTL_RUN", number, true);
    if (plan->sweep)
        environment =
            g_environ_setenv(environment, "MR3CTL_SWEEP_VALUE", run_plan_variant(plan, pass->variant)->name, true);
    log_progress_clear();
    return process_run(&(Process){ .name = "the --before command",
                                   .argv = (const char *const[]){ "/bin/sh", "-c", plan->before, NULL },
                                   .environment = environment },
                       error);
}

static void announce_pass(const Pass *pass)
{
    const RunPlan *plan = pass->run->plan;
    g_autoptr(GString) title = g_string_new(NULL);
    if (plan->runs > 1)
        g_string_append_printf(title, ", run %d of %d", pass->number, plan->runs);
    for (size_t i = 0; plan->sweep && plan->sweep->keys[i]; i++)
        g_string_append_printf(title, ", %s=%s", plan->sweep->keys[i],
                               run_plan_variant(plan, pass->variant)->values[i]);
    if (pass->kind == PASS_WARMUP)
        g_string_append_printf(title, ", warm-up %d of %d", pass->repeat, plan->warmups);
    else if (pass->kind == PASS_BASELINE)
        g_string_append(title, ", one session alone, for the concurrency factor");
    else if (plan->repeats > 1)
        g_string_append_printf(title, ", repeat %d of %d", pass->repeat, plan->repeats);
    if (pass->stream_count > 1)
        g_string_append_printf(title, ", %d streams", pass->stream_count);
    if (title->len)
        log_info("Pass:%s", title->str + 1);
}

static bool run_pass(Pass *pass, GError **error)
{
    size_t count = (size_t)pass->stream_count, pending = count_pending(pass);
    if (pending) {
        announce_pass(pass);
        if (pass->run->plan->before && !run_before(pass, error))
            return false;
        /* Streams connect first, so that they start together. Those of a resumed pass cannot, since they must first go
         * through the finished statements to learn which settings to restore. */
        bool together = count > 1 && pending == count * pass->run->statements->len;
        if (together && !pool_run_together(count, open_stream, pass, error))
            return false;
    }
    return pool_run_together(count, run_stream, pass, error);
}

/* The passes that share their sessions: one run of one variant. */
static bool run_passes(Pass timed, bool *warm, GError **error)
{
    const RunPlan *plan = timed.run->plan;
    Pass alone = timed, last = timed;
    alone.first_stream = 0;
    alone.stream_count = 1;
    last.repeat = plan->repeats;
    if (count_pending(&last) == 0)
        return true;

    alone.kind = PASS_WARMUP;
    for (alone.repeat = 1; !*warm && alone.repeat <= plan->warmups; alone.repeat++) {
        if (!run_pass(&alone, error))
            return false;
    }
    *warm = true;
    alone.kind = PASS_BASELINE;
    alone.repeat = 1;
    if (plan->baseline && timed.number == 1 && !run_pass(&alone, error))
        return false;
    if (plan->streams)
        run_session_end(&timed.sessions[0]);
    for (timed.repeat = 1; timed.repeat <= plan->repeats; timed.repeat++) {
        if (!run_pass(&timed, error))
            return false;
    }
    return true;
}

static bool run_variant(Run *run, int number, int variant, bool *warm, GError **error)
{
    int streams = run->plan->streams;
    g_autofree RunSession *sessions = g_new(RunSession, (size_t)streams + 1);
    for (int i = 0; i <= streams; i++)
        run_session_init(&sessions[i], run->plan, &run->preflight, variant);
    Pass timed = { .run = run,
                   .kind = PASS_TIMED,
                   .variant = variant,
                   .number = number,
                   .first_stream = streams ? 1 : 0,
                   .stream_count = MAX(streams, 1),
                   .sessions = sessions };
    bool done = run_passes(timed, warm, error);
    for (int i = 0; i <= streams; i++)
        run_session_clear(&sessions[i]);
    return done;
}

static bool run_all(Run *run, GError **error)
{
    const RunPlan *plan = run->plan;
    bool warm[RUN_MAX_VARIANTS] = { 0 };
    /* The variants of a sweep take turns, so that a drifting machine favours none of them. */
    for (int number = 1; number <= plan->runs; number++) {
        for (int variant = 0; variant < run_plan_count_variants(plan); variant++) {
            if (!run_variant(run, number, variant, &warm[variant], error))
                return false;
        }
    }
    /* Plans are asked for after all the timing, since compiling a statement warms the server for it. */
    for (int variant = 0; plan->explain && variant < run_plan_count_variants(plan); variant++) {
        g_auto(RunSession) session = { 0 };
        run_session_init(&session, plan, &run->preflight, variant);
        if (!run_explain_queries(&session, run->recorder, error))
            return false;
    }
    return true;
}

static bool do_nothing(void *context G_GNUC_UNUSED, size_t task G_GNUC_UNUSED, int worker G_GNUC_UNUSED,
                       GError **error G_GNUC_UNUSED)
{
    return true;
}

/* A lack of threads should stop the run now, and not after the pass that one session makes alone. */
static bool check_threads(const RunPlan *plan, GError **error)
{
    /* Each stream needs a second thread, to cancel its statements. */
    if (pool_run_together(2 * (size_t)plan->streams, do_nothing, NULL, error))
        return true;
    g_prefix_error(error, "--streams %d: ", plan->streams);
    return false;
}

static bool open_answers(Run *run, GError **error)
{
    if (run->streams_differ)
        return fail(error, ERROR_USAGE,
                    "each of %s's streams has answers of its own, which cannot be checked; validate without --streams",
                    run->plan->workload->stream_files->generator);
    run->answers = run_answers_open(run->plan, error);
    return run->answers != NULL;
}

/* Checks all that can be checked before anything is timed, and only then makes the folder of results. */
static bool begin(Run *run, RunRecorder **recorder, GError **error)
{
    const RunPlan *plan = run->plan;
    run->expected = run_plan_count_executions(plan);
    if (run->expected > RUN_RECORD_MAX_EXECUTIONS)
        return fail(error, ERROR_USAGE, "that is %zu statements to run, and one run holds at most %d", run->expected,
                    RUN_RECORD_MAX_EXECUTIONS);
    if (run_plan_checks_answers(plan) && !open_answers(run, error))
        return false;

    g_autoptr(RunHeader) header = run_plan_describe(plan);
    if (!check_threads(plan, error) || !run_preflight_check(&run->preflight, plan, header, error))
        return false;
    g_autoptr(RunRecorder) opened = run_recorder_open(plan->out, plan->resume, error);
    if (!opened || !run_recorder_begin(opened, header, plan->target->sandbox, error))
        return false;
    *recorder = run->recorder = g_steal_pointer(&opened);
    run->epoch = g_get_monotonic_time() - (int64_t)(run_recorder_elapsed(run->recorder) * G_USEC_PER_SEC);
    run->done = run_recorder_record(run->recorder)->executions->len;
    size_t left = run->expected - run->done;
    log_info("Running %zu statement%s on %s, with results in %s", left, left == 1 ? "" : "s", header->dataset.database,
             run_recorder_record(run->recorder)->folder);
    if (header->dataset.empty_tables->len)
        log_warning("some of the tables are empty, so these timings will mean nothing");
    return true;
}

bool run_execute(const RunPlan *plan, RunRecorder **recorder, GError **error)
{
    interrupt_catch();
    g_auto(Run) run = { .plan = plan,
                        .statements = run_queries_list_statements(plan->queries),
                        .streams_differ = run_queries_have_versions(plan->queries) };
    if (!begin(&run, recorder, error))
        return false;
    bool finished = run_all(&run, error);
    return run_recorder_end(run.recorder, finished, finished ? error : NULL) && finished;
}

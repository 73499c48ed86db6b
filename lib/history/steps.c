/* Spikes are flattened first. Binary segmentation over seeded intervals (Kovacs, Buhlmann, Li and Munk, 2023) then
 * proposes more steps than there are, and the weakest is dropped until each that is left passes a t test. */
#include "history/steps.h"

#include <math.h>
#include <stdbool.h>

#include "results/stats.h"

enum { SHORTEST_LEVEL = 2, SPIKE_WINDOW = 5 };

static const double spike_deviations = 3;     /* how far a spike is from its neighbours */
static const double proposal_deviations = 3;  /* how strong a step must look to be tested */
static const double false_step_chance = 0.05; /* shared among all the places that a step could have */
static const double least_step = 0.02;        /* a smaller one is of no interest, however sure */
static const double least_noise = 0.001;

typedef struct {
    double *sums; /* of the first 0, 1, 2 and more values, so that any mean takes one subtraction */
    double *values;
    size_t count;
    GArray *bounds; /* of size_t: 0, each step, and the count */
} Series;

static size_t *bound_at(const Series *series, size_t index)
{
    return &g_array_index(series->bounds, size_t, index);
}

/* ---- Noise and spikes */

/* Neighbours differ by noise alone, except at the few steps. */
static double estimate_noise(const double *values, size_t count)
{
    const double median_distance = 0.954; /* between two values of a normal distribution, in deviations */
    g_autofree double *distances = g_new(double, count - 1);
    for (size_t i = 1; i < count; i++)
        distances[i - 1] = fabs(values[i] - values[i - 1]);
    return MAX(stats_median(distances, count - 1) / median_distance, least_noise);
}

/* The window shrinks to three values at either end, so that a step just before the end stays. */
static double *flatten_spikes(const double *values, size_t count, double noise)
{
    double *flattened = g_memdup2(values, count * sizeof *values);
    for (size_t i = 0; i < count; i++) {
        bool is_inside = i >= SPIKE_WINDOW / 2 && i + SPIKE_WINDOW / 2 < count;
        size_t width = is_inside ? SPIKE_WINDOW : 3, first = MIN(i - MIN(i, width / 2), count - width);
        bool is_calm = true;
        for (size_t j = first; j < first + width; j++)
            is_calm &= fabs(values[i] - values[j]) <= spike_deviations * noise;
        double usual = is_calm ? values[i] : stats_median(values + first, width);
        if (fabs(values[i] - usual) > spike_deviations * noise)
            flattened[i] = usual;
    }
    return flattened;
}

/* ---- Proposing */

static double mean_of(const Series *series, size_t start, size_t end)
{
    return (series->sums[end] - series->sums[start]) / (double)(end - start);
}

/* The square of the step at `at`, weighted so that noise alone gives its own variance. */
static double measure_step(const Series *series, size_t start, size_t at, size_t end)
{
    double left = (double)(at - start), right = (double)(end - at);
    double excess = (series->sums[end] - series->sums[at]) * left - (series->sums[at] - series->sums[start]) * right;
    return excess * excess / (left * right * (left + right));
}

typedef struct {
    size_t at;
    double strength;
} Step;

static Step find_strongest(const Series *series, size_t start, size_t end, Step best)
{
    for (size_t at = start + SHORTEST_LEVEL; at + SHORTEST_LEVEL <= end; at++) {
        double strength = measure_step(series, start, at, end);
        if (strength > best.strength)
            best = (Step){ .at = at, .strength = strength };
    }
    return best;
}

/* A step up and one down again cancel over the whole range, so its halves, quarters and so on are searched too. */
static Step search_range(const Series *series, size_t start, size_t end)
{
    Step best = { 0 };
    for (size_t width = end - start; width >= 2 * (size_t)SHORTEST_LEVEL; width /= 2) {
        for (size_t first = start; first + width < end; first += width / 2)
            best = find_strongest(series, first, first + width, best);
        best = find_strongest(series, end - width, end, best);
    }
    return best;
}

static void propose_steps(Series *series, double noise)
{
    for (guint i = 1; i < series->bounds->len;) {
        Step step = search_range(series, *bound_at(series, i - 1), *bound_at(series, i));
        if (sqrt(step.strength) > proposal_deviations * noise)
            g_array_insert_val(series->bounds, i, step.at);
        else
            i++;
    }
}

/* ---- Testing */

/* The variance of what the levels leave. Values that resemble their neighbours are worth fewer independent ones, so it
 * is raised by as much of their correlation as chance does not explain. */
static double measure_residuals(const Series *series, double freedom)
{
    g_autofree double *residuals = g_new(double, series->count);
    double squares = 0;
    for (guint i = 1; i < series->bounds->len; i++) {
        size_t start = *bound_at(series, i - 1), end = *bound_at(series, i);
        double level = mean_of(series, start, end);
        for (size_t at = start; at < end; at++) {
            residuals[at] = series->values[at] - level;
            squares += residuals[at] * residuals[at];
        }
    }
    double correlation = stats_autocorrelation(residuals, series->count) - 0.5 / sqrt((double)series->count);
    correlation = CLAMP(correlation, 0, 0.8);
    return MAX(squares / freedom, least_noise * least_noise) * (1 + correlation) / (1 - correlation);
}

/* Moves the step to the best place between its neighbours, and returns its strength there, or 0 if it is tiny. */
static double settle_step(Series *series, guint index)
{
    size_t start = *bound_at(series, index - 1), end = *bound_at(series, index + 1), *at = bound_at(series, index);
    Step step = find_strongest(series, start, end, (Step){ .at = *at });
    *at = step.at;
    return fabs(mean_of(series, *at, end) - mean_of(series, start, *at)) < least_step ? 0 : step.strength;
}

static bool drop_weakest(Series *series)
{
    guint weakest = 0;
    double least = INFINITY;
    for (guint i = 1; i + 1 < series->bounds->len; i++) {
        double strength = settle_step(series, i);
        if (strength < least) {
            least = strength;
            weakest = i;
        }
    }
    if (weakest == 0)
        return false;
    double freedom = (double)(series->count - (series->bounds->len - 1));
    /* Each pair of runs could enclose a level, but neighbouring pairs are much alike. The power is from simulations. */
    double places = pow((double)series->count, 4.0 / 3);
    double needed = stats_t_quantile(false_step_chance / places, freedom);
    if (least > needed * needed * measure_residuals(series, freedom))
        return false;
    g_array_remove_index(series->bounds, weakest);
    return true;
}

GArray *history_find_steps(const double *values, size_t count)
{
    GArray *bounds = g_array_new(false, false, sizeof(size_t));
    if (count < 2 * (size_t)SHORTEST_LEVEL)
        return bounds;
    double noise = estimate_noise(values, count);
    g_autofree double *flattened = flatten_spikes(values, count, noise), *sums = g_new0(double, count + 1);
    for (size_t i = 0; i < count; i++)
        sums[i + 1] = sums[i] + flattened[i];
    Series series = { .sums = sums, .values = flattened, .count = count, .bounds = bounds };
    g_array_append_vals(bounds, (size_t[]){ 0, count }, 2);
    propose_steps(&series, noise);
    while (drop_weakest(&series))
        continue;
    return g_array_remove_index(g_array_set_size(bounds, bounds->len - 1), 0);
}

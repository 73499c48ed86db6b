#include "trino/profile.h"

#include <string.h>

/* ---- The statistics of a page */

/* Negative when there is none. */
static double get_figure(const json_t *object, const char *key)
{
    const json_t *value = json_object_get(object, key);
    return json_is_number(value) ? json_number_value(value) : -1;
}

/* A stage follows those that feed it. Plans call it a fragment, with the same number. */
static void add_stages(WireProfile *profile, const json_t *statistics)
{
    size_t i;
    json_t *input;
    json_array_foreach (json_object_get(statistics, "subStages"), i, input)
        add_stages(profile, input);
    g_autofree char *name = g_strdup_printf("Stage %.20s", json_get_text(statistics, "stageId"));
    json_t *stage = statistics ? wire_profile_add_stage(profile, name) : NULL;
    if (!stage)
        return;
    wire_profile_set_figure(stage, "tasks", get_figure(statistics, "totalSplits"));
    wire_profile_set_figure(stage, "cpu_seconds", get_figure(statistics, "cpuTimeMillis") / 1000);
    wire_profile_set_figure(stage, "rows_in", get_figure(statistics, "processedRows"));
}

void trino_profile_read_statistics(WireProfile *profile, const char *statistics)
{
    g_autoptr(json_t) object = json_loads(statistics, 0, NULL);
    wire_profile_count(profile, DRIVER_BYTES_READ, get_figure(object, "physicalInputBytes"));
    wire_profile_count(profile, DRIVER_SHUFFLE_BYTES, get_figure(object, "internalNetworkInputBytes"));
    wire_profile_count(profile, DRIVER_SPILL_BYTES, get_figure(object, "spilledBytes"));
    wire_profile_count(profile, DRIVER_PEAK_MEMORY_BYTES, get_figure(object, "peakMemoryBytes"));
    wire_profile_count(profile, DRIVER_CPU_SECONDS, get_figure(object, "cpuTimeMillis") / 1000);
    wire_profile_count(profile, DRIVER_TASK_SECONDS, get_figure(object, "wallTimeMillis") / 1000);
    add_stages(profile, json_object_get(object, "rootStage"));
}

/* ---- The query's own resource
 *
 * It has megabytes, of which a few values are wanted, and its nesting differs between releases. So it is searched for
 * their keys. A key in its quotes cannot occur inside a string, where the quotes would be escaped. */

#define TASK_KEY "\"taskStatus\":{\"taskId\":\""

/* The value that first follows the key before `end`; NULL for none. */
static const char *find_value(const char *at, const char *end, const char *key)
{
    const char *found = memmem(at, (size_t)(end - at), key, strlen(key));
    return found ? found + strlen(key) : NULL;
}

/* In seconds since 1970; negative for none. */
static double find_time(const char *at, const char *end, const char *key)
{
    const char *value = find_value(at, end, key);
    g_autofree char *text = value ? g_strndup(value, MIN(strcspn(value, "\""), 40)) : NULL;
    g_autoptr(GDateTime) time = text ? g_date_time_new_from_iso8601(text, NULL) : NULL;
    return time ? (double)g_date_time_to_unix(time) + g_date_time_get_microsecond(time) / 1e6 : -1;
}

/* A task's id is QUERY.STAGE.PARTITION and more. */
static json_t *find_stage(const WireProfile *profile, const char *task_id)
{
    const char *dot = task_id + strcspn(task_id, ".\"");
    g_autofree char *name = g_strdup_printf("Stage %.*s", *dot ? (int)strspn(dot + 1, "0123456789") : 0, dot + 1);
    size_t i;
    json_t *stage;
    json_array_foreach (profile->stages, i, stage) {
        if (g_str_equal(json_get_text(stage, "name"), name))
            return stage;
    }
    return NULL;
}

static double to_milliseconds(double seconds)
{
    return (double)(int64_t)(seconds * 1000 + 0.5) / 1000;
}

/* Makes the stage last at least from `start` to `end`. */
static void cover(json_t *stage, double start, double end)
{
    if (get_figure(stage, "start") >= 0) {
        end = MAX(end, get_figure(stage, "start") + get_figure(stage, "seconds"));
        start = MIN(start, get_figure(stage, "start"));
    }
    wire_profile_set_figure(stage, "start", to_milliseconds(start));
    wire_profile_set_figure(stage, "seconds", to_milliseconds(end - start));
}

void trino_profile_read_query(WireProfile *profile, const char *reply)
{
    const char *end = reply + strlen(reply), *overall = find_value(reply, end, "\"queryStats\":");
    if (!overall)
        return;
    const char *rows = find_value(overall, end, "\"physicalInputPositions\":");
    if (rows)
        wire_profile_count(profile, DRIVER_ROWS_READ, g_ascii_strtod(rows, NULL));
    double created = find_time(overall, end, "\"createTime\":\"");
    for (const char *task = find_value(reply, end, TASK_KEY), *next; task && created >= 0; task = next) {
        next = find_value(task, end, TASK_KEY);
        double first = find_time(task, next ?: end, "\"firstStartTime\":\"");
        double last = find_time(task, next ?: end, "\"lastEndTime\":\"");
        json_t *stage = find_stage(profile, task);
        if (stage && first >= created && last >= first)
            cover(stage, first - created, last - created);
    }
}

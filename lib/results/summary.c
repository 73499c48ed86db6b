#include "results/summary.h"

#include <math.h>

#include "results/stats.h"
#include "runner/survey.h"

/* A clock tick, so that a logarithm is always there to take. */
static const double least_seconds = 1e-6;

static const struct {
    const char *key;
    size_t offset;
} phases[] = { { "connect", offsetof(Execution, connect) },
               { "compile", offsetof(Execution, compile) },
               { "execute", offsetof(Execution, execute) },
               { "fetch", offsetof(Execution, fetch) } };

void summary_add_notice(json_t *document, bool grave, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    json_t *text = json_vsprintf(format, arguments);
    va_end(arguments);
    json_array_append_new(json_object_get(document, "notices"), json_pack("{sb so}", "grave", grave, "text", text));
}

/* ---- Groups are arrays of Execution *, in the order of the record. */

static const Execution *execution_at(const GPtrArray *group, size_t index)
{
    return group->pdata[index];
}

/* The time at `offset` in each; 0 where it is unknown. */
static double *times_of(const GPtrArray *group, size_t offset)
{
    double *times = g_new(double, group->len);
    for (guint i = 0; i < group->len; i++)
        times[i] = MAX(G_STRUCT_MEMBER(double, group->pdata[i], offset), 0);
    return times;
}

/* Where the pass that starts at `start` ends. One pass is over before the next begins. */
static guint pass_end(const GPtrArray *group, guint start)
{
    const Execution *first = execution_at(group, start);
    guint end = start + 1;
    while (end < group->len && execution_at(group, end)->run == first->run &&
           execution_at(group, end)->repeat == first->repeat)
        end++;
    return end;
}

static void describe_times(json_t *statement, const GPtrArray *good)
{
    g_autofree double *times = times_of(good, offsetof(Execution, seconds));
    double least = INFINITY, most = 0;
    for (guint i = 0; i < good->len; i++) {
        least = MIN(least, times[i]);
        most = MAX(most, times[i]);
    }
    json_t *passes = json_array();
    for (guint start = 0, end; start < good->len; start = end) {
        end = pass_end(good, start);
        json_array_append_new(passes, json_real(MAX(stats_mean(times + start, end - start), least_seconds)));
    }
    member_set_number(statement, "seconds", MAX(stats_mean(times, good->len), least_seconds));
    member_set_number(statement, "min", least);
    member_set_number(statement, "max", most);
    member_set_number(statement, "deviation", sqrt(stats_variance(times, good->len)));
    json_object_set_new(statement, "passes", passes);
    for (size_t i = 0; i < G_N_ELEMENTS(phases); i++) {
        g_autofree double *parts = times_of(good, phases[i].offset);
        if (G_STRUCT_MEMBER(double, good->pdata[0], phases[i].offset) >= 0)
            member_set_number(statement, phases[i].key, stats_mean(parts, good->len));
    }
}

static void describe_work(json_t *statement, const GPtrArray *good)
{
    int64_t tasks = -1, retries = 0;
    for (guint i = 0; i < good->len; i++) {
        tasks = execution_at(good, i)->tasks < 0 ? tasks : execution_at(good, i)->tasks;
        retries += CLAMP(execution_at(good, i)->retries, 0, INT_MAX);
    }
    if (tasks >= 0) {
        member_set_count(statement, "tasks", tasks);
        member_set_count(statement, "retries", retries);
    }
    if (execution_at(good, 0)->rows >= 0)
        member_set_count(statement, "rows", execution_at(good, 0)->rows);
    json_object_set_new(statement, "empty", json_boolean(execution_at(good, 0)->empty));
}

/* Its status is the worst of its executions', of which there may be none. */
static json_t *summarize_statement(const json_t *planned, const GPtrArray *group)
{
    g_autoptr(GPtrArray) good = g_ptr_array_new();
    const char *status = group ? "success" : "not run", *validation = NULL;
    for (guint i = 0; group && i < group->len; i++) {
        const Execution *execution = execution_at(group, i);
        if (execution_succeeded(execution))
            g_ptr_array_add(good, group->pdata[i]);
        if (!execution_succeeded(execution) || g_str_equal(status, "success"))
            status = execution_outcome(execution);
        if (execution->validation && g_strcmp0(validation, "wrong") != 0)
            validation = execution->validation;
    }
    json_t *statement = json_pack("{ss ss sO* ss* ss si}", "name", member_text(planned, "name"), "file",
                                  member_text(planned, "file"), "hash", json_object_get(planned, "hash"), "validation",
                                  validation, "status", status, "executions", group ? (int)group->len : 0);
    if (good->len) {
        describe_times(statement, good);
        describe_work(statement, good);
    }
    return statement;
}

static json_t *summarize_statements(const Record *record, const GPtrArray *timed)
{
    g_autoptr(GHashTable) by_name =
        g_hash_table_new_full(g_str_hash, g_str_equal, NULL, (GDestroyNotify)g_ptr_array_unref);
    for (guint i = 0; i < timed->len; i++) {
        GPtrArray *group = g_hash_table_lookup(by_name, execution_at(timed, i)->name);
        if (!group)
            g_hash_table_insert(by_name, (char *)execution_at(timed, i)->name, group = g_ptr_array_new());
        g_ptr_array_add(group, timed->pdata[i]);
    }
    size_t i;
    json_t *planned, *statements = json_array();
    json_array_foreach (json_object_get(record->head, "statements"), i, planned) {
        const char *name = member_text(planned, "name");
        json_array_append_new(statements, summarize_statement(planned, g_hash_table_lookup(by_name, name)));
        g_hash_table_remove(by_name, name);
    }
    return statements;
}

bool summary_completed(const json_t *statement)
{
    const char *status = member_text(statement, "status");
    return g_str_equal(status, "success") || g_str_equal(status, "wrong");
}

static json_t *sum_up(json_t *statements, bool finished)
{
    int count = (int)json_array_size(statements), completed = 0, wrong = 0, right = 0, not_run = 0, empty = 0;
    json_int_t retries = 0;
    double seconds = 0, logs = 0;
    size_t i;
    json_t *statement;
    json_array_foreach (statements, i, statement) {
        not_run += member_is(statement, "status", "not run");
        if (!summary_completed(statement))
            continue;
        completed++;
        wrong += member_is(statement, "status", "wrong");
        right += member_is(statement, "validation", "right");
        empty += member_flag(statement, "empty");
        retries += member_count(statement, "retries");
        seconds += member_number(statement, "seconds");
        logs += log(member_number(statement, "seconds"));
    }
    return json_pack("{si si si si si si si sI sf so* sb}", "statements", count, "completed", completed, "failed",
                     count - completed - not_run, "wrong", wrong, "right", right, "not_run", not_run, "empty", empty,
                     "retries", retries, "seconds", seconds, "geometric_mean",
                     completed ? json_real(exp(logs / completed)) : NULL, "complete", finished && completed == count);
}

static int compare_streams(const void *left, const void *right)
{
    int64_t a = (*(Execution *const *)left)->stream, b = (*(Execution *const *)right)->stream;
    return (a > b) - (a < b);
}

/* A stream's time is the sum of its statements' in a pass, so a pause before a resume is no part of it. */
static json_t *list_streams(GPtrArray *timed, double passes)
{
    g_autoptr(GPtrArray) sorted = g_ptr_array_copy(timed, NULL, NULL);
    g_ptr_array_sort(sorted, compare_streams);
    g_autofree double *times = times_of(sorted, offsetof(Execution, seconds));
    json_t *streams = json_array();
    for (guint start = 0, count; start < sorted->len; start += count) {
        json_int_t stream = execution_at(sorted, start)->stream;
        for (count = 1; start + count < sorted->len && execution_at(sorted, start + count)->stream == stream;)
            count++;
        json_array_append_new(streams, json_pack("{sI sf sf si}", "stream", stream, "seconds",
                                                 stats_mean(times + start, count) * count / passes, "deviation",
                                                 sqrt(stats_variance(times + start, count)), "executions", (int)count));
    }
    return streams;
}

static json_t *summarize_streams(GPtrArray *timed, const GPtrArray *baseline, bool complete)
{
    double passes = 0, successes = 0, sequential = 0;
    for (guint start = 0; start < timed->len; start = pass_end(timed, start))
        passes++;
    for (guint i = 0; i < timed->len; i++)
        successes += execution_succeeded(execution_at(timed, i));
    size_t index;
    json_t *streams = list_streams(timed, passes), *stream, *slowest = NULL;
    json_array_foreach (streams, index, stream) {
        if (!slowest || member_number(stream, "seconds") > member_number(slowest, "seconds"))
            slowest = stream;
    }
    double longest = MAX(member_number(slowest, "seconds"), least_seconds);
    json_t *concurrency = json_pack("{so sO sf}", "streams", streams, "slowest", slowest, "statements_per_hour",
                                    successes / passes / longest * 3600);

    for (guint i = 0; i < baseline->len; i++) {
        complete = complete && execution_succeeded(execution_at(baseline, i));
        sequential += execution_at(baseline, i)->seconds;
    }
    if (complete && sequential >= least_seconds) {
        member_set_number(concurrency, "sequential_seconds", sequential);
        member_set_number(concurrency, "factor", longest / ((double)json_array_size(streams) * sequential));
    }
    return concurrency;
}

/* Equal faults of one statement are listed once, with a count. */
static json_t *list_faults(const Record *record)
{
    json_t *faults = json_array();
    g_autoptr(json_t) seen = json_object();
    for (guint i = 0; i < record->executions->len; i++) {
        const Execution *execution = record_execution(record, i);
        if (!execution_is_faulty(execution))
            continue;
        const char *message = execution_succeeded(execution) ? execution->difference : execution->error;
        message = message ? message : "";
        g_autofree char *key = g_strdup_printf("%s/%d/%s", execution->file, (int)execution->statement, message);
        json_t *fault = json_object_get(seen, key);
        if (!fault) {
            fault = json_pack("{ss ss* ss ss ss*}", "file", execution->file, "name", execution->name, "status",
                              execution_outcome(execution), "message", message, "query_id", execution->query_id);
            json_object_set(seen, key, fault);
            json_array_append_new(faults, fault);
        }
        member_set_count(fault, "count", member_count(fault, "count") + 1);
    }
    return faults;
}

static void note_empty_data(json_t *summary, const json_t *totals)
{
    g_autoptr(GString) names = g_string_new(NULL);
    size_t i;
    json_t *table;
    json_array_foreach (json_object_get(json_object_get(summary, "dataset"), "empty_tables"), i, table)
        g_string_append_printf(names, "%s%s", i ? ", " : "", json_is_string(table) ? json_string_value(table) : "");
    if (names->len)
        summary_add_notice(summary, true, "EMPTY TABLES: these timings measure nothing. There are 0 rows in %s.",
                           names->str);
    int empty = member_count(totals, "empty"), completed = member_count(totals, "completed");
    /* An answer that is known to be right may well be empty. */
    if (empty && member_count(totals, "right") < completed)
        summary_add_notice(summary, empty == completed,
                           "%s%d of %d statements returned 0 rows, or one row of NULLs and zeros%s.",
                           empty == completed ? "EMPTY RESULTS: " : "", empty, completed,
                           empty == completed ? "; check that the tables are loaded" : "");
}

static void add_notices(json_t *summary, bool finished)
{
    const json_t *totals = json_object_get(summary, "totals");
    int statements = member_count(totals, "statements");
    note_empty_data(summary, totals);
    if (!finished)
        summary_add_notice(summary, true, "The run is incomplete: it stopped early, or is still going.");
    if (member_count(totals, "completed") < statements)
        summary_add_notice(summary, true, "The totals are incomplete: they cover %d of %d statements.",
                           member_count(totals, "completed"), statements);
    if (member_count(totals, "wrong"))
        summary_add_notice(summary, true, "%d of %d statements gave a wrong answer.", member_count(totals, "wrong"),
                           statements);
    if (member_count(totals, "retries"))
        summary_add_notice(summary, false, "%d task attempts failed or were killed on the server.",
                           member_count(totals, "retries"));
    const json_t *settings = json_object_get(summary, "settings");
    if (json_object_get(settings, RESULT_CACHE_KEY) && !member_is(settings, RESULT_CACHE_KEY, "false"))
        summary_add_notice(summary, false,
                           "The server's result cache was not turned off, so it may have answered queries on "
                           "transactional tables.");
}

json_t *summary_new(const Record *record)
{
    static const char *const copied[] = { "label",   "started", "mr3ctl", "command",  "address",  "server",
                                          "dataset", "queries", "plan",   "imported", "settings", "server_settings" };
    bool finished = member_flag(record->head, "finished");
    json_t *summary = json_pack("{ss si s[] sb}", "kind", "mr3ctl-summary", "version", RECORD_VERSION, "notices",
                                "finished", finished);
    member_set_text(summary, "folder", record->folder);
    for (size_t i = 0; i < G_N_ELEMENTS(copied); i++)
        json_object_set(summary, copied[i], json_object_get(record->head, copied[i]));

    g_autoptr(GPtrArray) timed = g_ptr_array_new();
    g_autoptr(GPtrArray) baseline = g_ptr_array_new();
    for (guint i = 0; i < record->executions->len; i++) {
        Execution *execution = record_execution(record, i);
        if (execution->name)
            g_ptr_array_add(execution->baseline ? baseline : timed, execution);
    }
    json_t *statements = summarize_statements(record, timed), *totals = sum_up(statements, finished);
    json_object_set_new(summary, "totals", totals);
    if (member_count(json_object_get(record->head, "plan"), "streams") && timed->len)
        json_object_set_new(summary, "concurrency",
                            summarize_streams(timed, baseline, member_flag(totals, "complete")));
    json_object_set_new(summary, "statements", statements);
    json_object_set_new(summary, "faults", list_faults(record));
    member_set_text(summary, "disclaimer", SUMMARY_DISCLAIMER);
    add_notices(summary, finished);
    if (member_flag(record->head, "resumed"))
        summary_add_notice(summary, false,
                           "The run was stopped and resumed, which may have changed the load and the caches.");
    return summary;
}

bool summary_check(const Record *record, GError **error)
{
    guint failed = 0, faulty = 0;
    const char *first = NULL;
    for (guint i = 0; i < record->executions->len; i++) {
        const Execution *execution = record_execution(record, i);
        failed += !execution_succeeded(execution);
        if (execution_is_faulty(execution) && faulty++ == 0)
            first = execution->file;
    }
    return !first ||
           fail(error, ERROR_FAILED, "of %u statements run, %u failed and %u gave a wrong answer; the first is in %s",
                record->executions->len, failed, faulty - failed, first);
}

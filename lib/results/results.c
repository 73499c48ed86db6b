#include "results/results.h"

#include <fcntl.h>
#include <pthread.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/file.h"

struct Results {
    Record *record;           /* its head is NULL until there is a run */
    int lock, journal, times; /* descriptors; -1 when closed */
    GHashTable *earlier;      /* by execution_key: the status of each execution that was there at the start */
    double elapsed;
    pthread_mutex_t mutex;
    bool torn; /* a write failed, so nothing may follow it */
};

/* The sequential pass that a concurrent run is measured against is no part of its timings. */
static void append_lines(GString *journal, GString *csv, const Execution *execution)
{
    execution_append_json(journal, execution);
    g_string_append_c(journal, '\n');
    if (!execution->baseline)
        execution_append_csv(csv, execution);
}

static char *execution_key(const Execution *execution)
{
    return g_strdup_printf("%d %d %d %d %s/%s", (int)execution->run, (int)execution->repeat, (int)execution->stream,
                           (int)execution->statement, execution->file, execution->variant ? execution->variant : "");
}

/* Whole or not at all. A file that replaces another is also flushed to the disk first. */
static bool save(const char *path, const char *text, GError **error)
{
    g_autofree char *folder = g_path_get_dirname(path);
    if (g_mkdir_with_parents(folder, 0777) != 0)
        return fail_errno(error, "cannot make %s", folder);
    return g_file_set_contents_full(path, text, -1, G_FILE_SET_CONTENTS_CONSISTENT | G_FILE_SET_CONTENTS_ONLY_EXISTING,
                                    0666, error);
}

static bool save_record(const Results *results, GError **error)
{
    g_autoptr(GString) text = record_render(results->record);
    g_autofree char *path = g_build_filename(results->record->folder, RECORD_FILE, NULL);
    return save(path, text->str, error);
}

char *results_make_folder(const char *prefix, GError **error)
{
    g_autoptr(GDateTime) now = g_date_time_new_now_local();
    g_autofree char *stamp = g_date_time_format(now, "%Y%m%d-%H%M%S");
    for (int attempt = 1; mkdir("results", 0777) == 0 || errno == EEXIST; attempt++) {
        g_autofree char *folder = attempt == 1 ? g_strdup_printf("results/%s%s", prefix, stamp)
                                               : g_strdup_printf("results/%s%s-%d", prefix, stamp, attempt);
        if (mkdir(folder, 0777) == 0)
            return g_steal_pointer(&folder);
        if (errno != EEXIST)
            break;
    }
    error_set(error, ERROR_USAGE, "cannot make a folder under ./results: %s; name another with --out",
              g_strerror(errno));
    return NULL;
}

static bool holds(const Results *results, const char *name)
{
    return faccessat(results->lock, name, F_OK, AT_SYMLINK_NOFOLLOW) == 0;
}

static bool take_folder(Results *results, const char *folder, bool resume, GError **error)
{
    if (g_mkdir_with_parents(folder, 0777) != 0 ||
        (results->lock = open(folder, O_RDONLY | O_DIRECTORY | O_CLOEXEC)) < 0 || access(folder, W_OK) != 0)
        return fail(error, ERROR_USAGE, "--out: cannot use %s: %s", folder, g_strerror(errno));
    if (flock(results->lock, LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK)
        return fail(error, ERROR_USAGE, "another run is writing to %s", folder);
    if (holds(results, RECORD_FILE) && !resume)
        return fail(error, ERROR_USAGE, "%s already holds a run; add --resume to finish it, or name another --out",
                    folder);
    if (holds(results, RECORD_FILE))
        return (results->record = record_load(folder, error)) != NULL;

    static const char *const names[] = { RECORD_TIMES, RECORD_JOURNAL, "report.html", "rows", "plans" };
    for (size_t i = 0; i < G_N_ELEMENTS(names); i++) {
        if (holds(results, names[i]))
            return fail(error, ERROR_USAGE, "%s already holds %s, which is not from a run; name another --out", folder,
                        names[i]);
    }
    results->record = record_new(folder, NULL);
    return true;
}

Results *results_open(const char *folder, bool resume, GError **error)
{
    g_autoptr(Results) results = g_new(Results, 1);
    *results = (Results){ .lock = -1, .journal = -1, .times = -1, .mutex = PTHREAD_MUTEX_INITIALIZER };
    results->earlier = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autofree char *path = folder ? g_strdup(folder) : results_make_folder("", error);
    return path && take_folder(results, path, resume, error) ? g_steal_pointer(&results) : NULL;
}

void results_free(Results *results)
{
    if (!results)
        return;
    int descriptors[] = { results->journal, results->times, results->lock };
    for (size_t i = 0; i < G_N_ELEMENTS(descriptors); i++) {
        if (descriptors[i] >= 0)
            close(descriptors[i]);
    }
    g_hash_table_unref(results->earlier);
    record_unref(results->record);
    g_free(results);
}

Record *results_record(const Results *results)
{
    return results->record;
}

double results_elapsed(const Results *results)
{
    return results->elapsed;
}

/* The first key that has another value in `b` than in `a`; NULL for none. */
static const char *changed_key(json_t *a, const json_t *b)
{
    const char *key;
    json_t *value;
    json_object_foreach (a, key, value) {
        if (!json_equal(value, json_object_get(b, key)))
            return key;
    }
    return NULL;
}

/* Times from before and after any such change must not pass for one run. */
static bool check_same_work(const Record *saved, const json_t *head, bool sandbox, GError **error)
{
    static const struct {
        const char *member, *what;
    } parts[] = { { "statements", "other queries" }, { "queries", "other queries" },
                  { "plan", "other flags" },         { "settings", "other settings" },
                  { "dataset", "other data" },       { "server", "other server software" },
                  { "address", "another server" },   { "server_settings", "other settings on the server" } };
    for (size_t i = 0; i < G_N_ELEMENTS(parts); i++) {
        json_t *old = json_object_get(saved->head, parts[i].member), *new = json_object_get(head, parts[i].member);
        if (json_equal(old, new) || (sandbox && g_str_equal(parts[i].member, "address")))
            continue;
        const char *key = changed_key(old, new) ? changed_key(old, new) : changed_key(new, old);
        return fail(error, ERROR_USAGE, "cannot resume %s: it was started with %s%s%s%s, by\n  %s", saved->folder,
                    parts[i].what, key ? " (" : "", key ? key : "", key ? ")" : "",
                    member_text(saved->head, "command"));
    }
    return true;
}

static bool start_log(const Results *results, const char *name, const char *text, int *descriptor, GError **error)
{
    g_autofree char *path = g_build_filename(results->record->folder, name, NULL);
    if (!save(path, text, error))
        return false;
    *descriptor = open(path, O_WRONLY | O_APPEND | O_CLOEXEC);
    return *descriptor >= 0 || fail_errno(error, "cannot open %s", path);
}

bool results_begin(Results *results, json_t *head, bool sandbox, GError **error)
{
    Record *record = results->record;
    if (record->head && !check_same_work(record, head, sandbox, error))
        return false;
    if (!record->head)
        record->head = json_incref(head);
    else if (!member_flag(record->head, "finished"))
        json_object_set_new(record->head, "resumed", json_true());

    g_autoptr(GString) journal = g_string_new(NULL);
    g_autoptr(GString) csv = g_string_new(NULL);
    execution_append_headings(csv);
    for (guint i = 0; i < record->executions->len; i++) {
        const Execution *execution = record_execution(record, i);
        append_lines(journal, csv, execution);
        g_hash_table_insert(results->earlier, execution_key(execution), (char *)execution->status);
        results->elapsed = MAX(results->elapsed, execution->start + execution->seconds);
    }
    return save_record(results, error) && start_log(results, RECORD_JOURNAL, journal->str, &results->journal, error) &&
           start_log(results, RECORD_TIMES, csv->str, &results->times, error);
}

const char *results_earlier_status(const Results *results, const Execution *execution)
{
    g_autofree char *key = execution_key(execution);
    return g_hash_table_lookup(results->earlier, key);
}

static bool save_rows(const Results *results, const Execution *execution, const char *rows, GError **error)
{
    g_autofree char *path = record_rows_path(results->record, execution);
    return g_file_test(path, G_FILE_TEST_EXISTS) || save(path, rows, error);
}

static bool log_execution(Results *results, const Execution *execution, GError **error)
{
    if (results->torn)
        return fail(error, ERROR_FAILED, "cannot write to %s", results->record->folder);
    g_autoptr(GString) line = g_string_new(NULL);
    g_autoptr(GString) row = g_string_new(NULL);
    append_lines(line, row, record_add(results->record, execution));
    results->torn = !file_write_all(results->journal, line->str, line->len, RECORD_JOURNAL, error) ||
                    !file_write_all(results->times, row->str, row->len, RECORD_TIMES, error);
    return !results->torn;
}

bool results_add(Results *results, const Execution *execution, const char *rows, GError **error)
{
    if (rows && !save_rows(results, execution, rows, error))
        return false;
    pthread_mutex_lock(&results->mutex);
    bool written = log_execution(results, execution, error);
    pthread_mutex_unlock(&results->mutex);
    return written;
}

bool results_save_plan(Results *results, const char *name, const char *plan, GError **error)
{
    g_autofree char *file = g_strdelimit(g_strconcat(name, ".txt", NULL), "/", '_');
    g_autofree char *path = g_build_filename(results->record->folder, "plans", file, NULL);
    return save(path, plan, error);
}

bool results_end(Results *results, bool finished, GError **error)
{
    json_object_set_new(results->record->head, "finished", json_boolean(finished));
    return save_record(results, error) &&
           (unlinkat(results->lock, RECORD_JOURNAL, 0) == 0 ||
            fail_errno(error, "cannot remove %s/" RECORD_JOURNAL, results->record->folder));
}

/* Finding the folders of runs, and keeping of each only what a history needs. */
#include "base/for_each.h"
#include "base/pool.h"
#include "history/internal.h"
#include "results/record_file.h"

enum { MAX_DEPTH = 8 };

/* ---- Finding */

typedef struct {
    GPtrArray *folders;
    GHashTable *seen; /* the real paths, so that a link such as `latest` counts no run twice */
} Search;

static int compare_paths(const void *left, const void *right)
{
    return strcmp(*(char *const *)left, *(char *const *)right);
}

static void search_folder(Search *search, const char *folder, int depth)
{
    char *real = realpath(folder, NULL);
    if (!real || !g_hash_table_add(search->seen, real) || search->folders->len > HISTORY_MAX_RUNS)
        return;
    if (run_record_exists(folder)) {
        g_ptr_array_add(search->folders, g_strdup(folder));
        return;
    }
    g_autoptr(GDir) directory = depth < MAX_DEPTH ? g_dir_open(folder, 0, NULL) : NULL;
    g_autoptr(GPtrArray) children = g_ptr_array_new_with_free_func(g_free);
    for (const char *name; directory && (name = g_dir_read_name(directory));) {
        if (*name != '.')
            g_ptr_array_add(children, g_build_filename(folder, name, NULL));
    }
    g_ptr_array_sort(children, compare_paths);
    FOR_EACH (const char, child, children) {
        if (g_file_test(child, G_FILE_TEST_IS_DIR))
            search_folder(search, child, depth + 1);
    }
}

static GPtrArray *find_folders(char **paths, GError **error)
{
    g_autoptr(GPtrArray) folders = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GHashTable) seen = g_hash_table_new_full(g_str_hash, g_str_equal, free, NULL);
    Search search = { .folders = folders, .seen = seen };
    for (char **path = paths; *path; path++) {
        /* One that holds no run is passed over, since the shell's * also names the folders of comparisons. */
        if (!g_file_test(*path, G_FILE_TEST_EXISTS)) {
            error_set(error, ERROR_USAGE, "there is no folder %s", *path);
            return NULL;
        }
        search_folder(&search, *path, 0);
    }
    if (folders->len == 0)
        error_set(error, ERROR_USAGE, "%s holds no run; name folders that have a " RUN_RECORD_FILE ", or their parent",
                  *paths);
    else if (folders->len > HISTORY_MAX_RUNS)
        error_set(error, ERROR_USAGE, "a history holds at most %d runs; name fewer", HISTORY_MAX_RUNS);
    else
        return g_steal_pointer(&folders);
    return NULL;
}

/* ---- Reading */

static void free_run(void *pointer)
{
    HistoryRun *run = pointer;
    g_free(run->folder);
    g_free(run->label);
    run_header_unref(run->header);
    g_free(run->variant);
    g_free(run->seconds);
    g_free(run->statuses);
    g_free(run);
}

static HistoryRun *condense(RunRecord *record)
{
    g_autoptr(Summary) summary = summary_new(record);
    g_autofree char *path = g_canonicalize_filename(summary->folder, NULL), *name = g_path_get_basename(path);
    const char *label = record->header->label, *variant = run_record_execution(record, 0)->variant;
    HistoryRun *run = g_new(HistoryRun, 1);
    *run = (HistoryRun){ .folder = g_strdup(record->folder),
                         .label = g_utf8_make_valid(label && *label ? label : name, -1),
                         .header = run_header_ref(record->header),
                         .variant = g_strdup(record->variant_label ?: variant),
                         .variant_index = record->variant,
                         .seconds = g_new(double, summary->statement_count),
                         .statuses = g_new(RunStatus, summary->statement_count) };
    for (size_t i = 0; i < summary->statement_count; i++) {
        const SummaryStatement *statement = &summary->statements[i];
        run->seconds[i] = run_status_is_completed(statement->status) ? statement->seconds : 0;
        run->statuses[i] = statement->status;
    }
    return run;
}

typedef struct {
    const GPtrArray *folders;
    GPtrArray **runs; /* for each folder, its HistoryRun * */
} Loading;

static bool load_folder(void *context, size_t task, int worker G_GNUC_UNUSED, GError **error)
{
    const Loading *loading = context;
    const char *folder = loading->folders->pdata[task];
    g_autoptr(RunRecord) record = run_record_load_times(folder, error);
    if (!record)
        return false;
    g_autoptr(GDateTime) started = g_date_time_new_from_iso8601(record->header->started ?: "", NULL);
    if (!started)
        return fail(error, ERROR_USAGE,
                    "%s does not say when it started, so it has no place in a history; move it away", folder);
    /* In this form, texts sort as their times do. */
    g_autoptr(GDateTime) utc = g_date_time_to_utc(started);
    g_autofree char *text = g_date_time_format(utc, "%Y-%m-%dT%H:%M:%SZ");
    record->header->started = run_header_copy_text(record->header, text);
    g_autoptr(GPtrArray) variants = run_record_array_new();
    run_record_split(record, variants);
    loading->runs[task] = g_ptr_array_new_with_free_func(free_run);
    FOR_EACH (RunRecord, variant, variants) {
        if (variant->executions->len > 0)
            g_ptr_array_add(loading->runs[task], condense(variant));
    }
    return true;
}

static int compare_runs(const void *left, const void *right)
{
    return strcmp((*(HistoryRun *const *)left)->header->started, (*(HistoryRun *const *)right)->header->started);
}

GPtrArray *history_runs_load(char **paths, GArray *notices, GError **error)
{
    g_autoptr(GPtrArray) folders = find_folders(paths, error);
    if (!folders)
        return NULL;
    g_autofree GPtrArray **loaded = g_new0(GPtrArray *, folders->len);
    Loading loading = { .folders = folders, .runs = loaded };
    bool is_loaded = pool_run((int)g_get_num_processors(), folders->len, load_folder, &loading, error);
    g_autoptr(GPtrArray) runs = g_ptr_array_new_with_free_func(free_run), idle = g_ptr_array_new_with_free_func(g_free);
    for (guint i = 0; i < folders->len; i++) {
        if (loaded[i] && loaded[i]->len == 0)
            g_ptr_array_add(idle, g_utf8_make_valid(folders->pdata[i], -1));
        if (loaded[i])
            g_ptr_array_extend_and_steal(runs, loaded[i]);
    }
    if (!is_loaded)
        return NULL;
    g_autofree char *names = results_join_names(idle);
    if (runs->len == 0) {
        error_set(error, ERROR_USAGE, "no statement has run in %s; finish a run with --resume", names);
        return NULL;
    }
    if (idle->len)
        results_notices_add(notices, true, "Left out, since no statement has run there: %s.", names);
    g_ptr_array_sort(runs, compare_runs);
    return g_steal_pointer(&runs);
}

GPtrArray *history_runs_reload(const HistorySeries *series, size_t later)
{
    g_autoptr(GPtrArray) records = run_record_array_new();
    for (size_t i = later - 1; i <= later; i++) {
        const HistoryRun *run = history_run_at(series, i);
        g_autoptr(RunRecord) record = run_record_load(run->folder, NULL);
        g_autoptr(GPtrArray) variants = run_record_array_new();
        if (record)
            run_record_split(record, variants);
        if ((guint)run->variant_index >= variants->len)
            return NULL;
        g_ptr_array_add(records, run_record_ref(variants->pdata[run->variant_index]));
    }
    return g_steal_pointer(&records);
}

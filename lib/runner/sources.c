#include "runner/sources.h"

#include "base/file.h"

static void free_source(void *pointer)
{
    RunSource *source = pointer;
    g_free(source->file);
    g_free(source->path);
    g_clear_pointer(&source->text, g_ref_string_release);
    g_free(source);
}

GPtrArray *run_sources_new(void)
{
    return g_ptr_array_new_with_free_func(free_source);
}

RunSource *run_sources_add(GPtrArray *sources, const char *path, const char *name)
{
    RunSource *source = g_new(RunSource, 1);
    *source = (RunSource){ .file = g_filename_display_basename(name), .path = g_strdup(path), .stream = -1 };
    source->number = query_file_number(source->file);
    g_ptr_array_add(sources, source);
    return source;
}

void run_sources_add_text(GPtrArray *sources, const char *path, const char *text)
{
    RunSource *source = run_sources_add(sources, path, path);
    source->text = g_ref_string_new(text);
    source->end = strlen(text);
}

void run_sources_add_parts(GPtrArray *sources, GPtrArray *parts, const char *text)
{
    g_autoptr(GRefString) shared = g_ref_string_new(text);
    for (guint i = 0; i < parts->len; i++) {
        RunSource *part = parts->pdata[i];
        part->text = g_ref_string_acquire(shared);
        part->position = (int)(sources->len + i);
        part->preamble = ((RunSource *)parts->pdata[0])->start;
        part->end = i + 1 < parts->len ? ((RunSource *)parts->pdata[i + 1])->start : g_ref_string_length(shared);
    }
    g_ptr_array_extend_and_steal(sources, parts);
}

static int compare_files(const void *left, const void *right)
{
    const RunSource *a = *(RunSource *const *)left, *b = *(RunSource *const *)right;
    if (a->number == b->number)
        return strcmp(a->path, b->path);
    return (uint64_t)a->number < (uint64_t)b->number ? -1 : 1; /* -1, for no number, sorts last */
}

static GPtrArray *list_built_in(const Workload *workload, GError **error)
{
    if (!workload->list_queries) {
        error_set(error, ERROR_USAGE, "this workload has no built-in queries; name a folder of them with --query-dir");
        return NULL;
    }
    GPtrArray *sources = run_sources_new();
    workload->list_queries(sources);
    g_ptr_array_sort(sources, compare_files);
    return sources;
}

static GPtrArray *list_files(const char *folder, GError **error)
{
    g_autoptr(GError) cause = NULL;
    g_autoptr(GDir) directory = g_dir_open(folder, 0, &cause);
    if (!directory) {
        error_set(error, ERROR_USAGE, "--query-dir: %s", cause->message);
        return NULL;
    }
    GPtrArray *files = run_sources_new();
    for (const char *file; (file = g_dir_read_name(directory));) {
        g_autofree char *lower = g_ascii_strdown(file, -1);
        g_autofree char *path = g_build_filename(folder, file, NULL);
        if (*file != '.' && g_str_has_suffix(lower, ".sql"))
            run_sources_add(files, path, path);
    }
    g_ptr_array_sort(files, compare_files);
    return files;
}

/* A file that cannot be read causes an error only if it is chosen. */
static bool add_if_stream(const Workload *workload, GPtrArray *sources, const char *path)
{
    if (!workload->stream_files || !g_file_test(path, G_FILE_TEST_IS_REGULAR))
        return false;
    g_autofree char *text = file_read_text(path, RUN_QUERY_MAX_BYTES, NULL);
    return text && workload->stream_files->split(sources, path, text);
}

static bool is_numbered(const Workload *workload, const RunSource *source)
{
    size_t length = strlen(workload->file_prefix);
    return g_ascii_strncasecmp(source->file, workload->file_prefix, length) == 0 &&
           g_ascii_isdigit(source->file[length]);
}

GPtrArray *run_sources_list(const Workload *workload, const char *folder, GError **error)
{
    if (!folder)
        return list_built_in(workload, error);
    g_autoptr(GPtrArray) files = list_files(folder, error);
    if (!files)
        return NULL;
    GPtrArray *sources = run_sources_new();
    g_autoptr(GPtrArray) plain = g_ptr_array_new();
    bool any_numbered = false;
    for (guint i = 0; i < files->len; i++) {
        const RunSource *file = files->pdata[i];
        if (add_if_stream(workload, sources, file->path))
            continue;
        g_ptr_array_add(plain, files->pdata[i]);
        any_numbered = any_numbered || is_numbered(workload, file);
    }
    bool has_convention = any_numbered || sources->len > 0;
    /* Numbered files beside a stream were most likely split out of it, so they run and the stream does not. */
    for (guint i = 0; i < sources->len; i++)
        ((RunSource *)sources->pdata[i])->stray = any_numbered;
    for (guint i = 0; i < plain->len; i++) {
        const RunSource *file = plain->pdata[i];
        run_sources_add(sources, file->path, file->path)->stray = has_convention && !is_numbered(workload, file);
    }
    return sources;
}

/* What precedes a stream's first query is run before each of them, so it may only prepare the session. */
static bool check_preamble(const RunSource *source, const WorkloadStreamFiles *files, const SqlSyntax *syntax,
                           GError **error)
{
    g_autofree char *text = g_strndup(source->text, source->preamble);
    g_autoptr(RunQuery) preamble = run_query_parse(source->path, source->file, text, syntax, error);
    if (!preamble)
        return false;
    if (run_query_count_timed(preamble) > 0)
        return fail(error, ERROR_USAGE, "%s has a statement before its first \"%s\" line; move it to --init",
                    source->path, files->heading);
    return true;
}

/* The preamble and the query. The lines of earlier queries are left empty, so that messages give the right line. */
static char *extract_text(const RunSource *source)
{
    GString *text = g_string_new_len(source->text, (gssize)source->preamble);
    const char *start = source->text + source->start;
    for (const char *at = source->text + source->preamble; (at = memchr(at, '\n', (size_t)(start - at))); at++)
        g_string_append_c(text, '\n');
    g_string_append_len(text, start, (gssize)(source->end - source->start));
    return g_string_free(text, false);
}

RunQuery *run_source_read(const RunSource *source, const Workload *workload, const SqlSyntax *syntax, GError **error)
{
    if (source->preamble > 0 && !check_preamble(source, workload->stream_files, syntax, error))
        return NULL;
    g_autofree char *text =
        source->text ? extract_text(source) : file_read_text(source->path, RUN_QUERY_MAX_BYTES, error);
    g_autoptr(RunQuery) query = text ? run_query_parse(source->path, source->file, text, syntax, error) : NULL;
    if (!query)
        return NULL;
    if (query->statements->len == 0) {
        if (source->stream < 0)
            error_set(error, ERROR_USAGE, "%s holds no statement", source->path);
        else
            error_set(error, ERROR_USAGE, "%s holds no statement for %s; leave it out with --queryskip", source->path,
                      source->file);
        return NULL;
    }
    query->position = source->position;
    return g_steal_pointer(&query);
}

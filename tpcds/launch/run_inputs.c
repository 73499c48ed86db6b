#include "tpcds/launch/run_inputs.h"

#include <unistd.h>

#include "base/file.h"
#include "results/record_file.h"
#include "runner/sources.h"

static bool add_text(LaunchPack *pack, const char *folder, const char *name, const char *text, GError **error)
{
    g_autofree char *path = g_build_filename(folder, name, NULL);
    return launch_pack_add(pack, path, text, strlen(text), error);
}

/* The file is read a second time here, which a pipe would answer with nothing. */
static bool add_script(LaunchPack *pack, const char *folder, const char *name, const char *from, GError **error)
{
    if (!g_file_test(from, G_FILE_TEST_IS_REGULAR))
        return fail(error, ERROR_USAGE, "%s must be a plain file to go to the cluster", from);
    g_autoptr(GString) bytes = file_read(from, RUN_QUERY_MAX_BYTES, error);
    g_autofree char *path = g_build_filename(folder, name, NULL);
    return bytes && launch_pack_add(pack, path, bytes->str, bytes->len, error);
}

static bool add_included(LaunchPack *pack, const RunQuery *query, GError **error)
{
    for (guint i = 0; i < query->included->len; i++) {
        const char *path = query->included->pdata[i];
        if (!launch_pack_takes_path(path))
            return fail(error, ERROR_USAGE,
                        "%s includes %s, which the Pod could not find; name it by a path from the current folder, "
                        "without ..",
                        query->file, path);
        if (!add_script(pack, LAUNCH_INPUT_INCLUDED, path, path, error))
            return false;
    }
    for (guint i = 0; i < query->versions->len; i++) {
        if (!add_included(pack, query->versions->pdata[i], error))
            return false;
    }
    return true;
}

/* Files that are not chosen go without their content. Their names still decide what the selection means. */
static bool add_queries(LaunchPack *pack, const RunPlan *plan, const RunInputs *inputs, GError **error)
{
    g_autoptr(GPtrArray) sources = run_inputs_list_sources(inputs, plan->workload, error);
    if (!sources)
        return false;
    g_autoptr(GHashTable) chosen = g_hash_table_new(g_str_hash, g_str_equal);
    for (guint i = 0; i < plan->queries->len; i++) {
        const RunQuery *query = plan->queries->pdata[i];
        g_hash_table_add(chosen, query->file);
        if (!add_included(pack, query, error))
            return false;
    }
    for (guint i = 0; i < sources->len; i++) {
        const RunSource *source = sources->pdata[i];
        g_autofree char *name = g_path_get_basename(source->path);
        bool is_needed = source->stream >= 0 || g_hash_table_contains(chosen, source->file);
        if (is_needed && !add_script(pack, LAUNCH_INPUT_QUERIES, name, source->path, error))
            return false;
        if (!is_needed && !add_text(pack, LAUNCH_INPUT_QUERIES, name, "", error))
            return false;
    }
    return true;
}

static bool add_answers(LaunchPack *pack, const char *folder, GError **error)
{
    g_autoptr(RunRecord) record = run_record_load(folder, error);
    if (!record)
        return false;
    g_autoptr(GString) text = run_record_render(record);
    if (!add_text(pack, LAUNCH_INPUT_ANSWERS, RUN_RECORD_FILE, text->str, error))
        return false;
    g_autoptr(GHashTable) seen = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (guint i = 0; i < record->executions->len; i++) {
        const RunExecution *execution = run_record_execution(record, i);
        if (!execution->name || !execution->digest)
            continue;
        g_autofree char *path = run_record_rows_path(record, execution);
        g_autofree char *name = g_path_get_basename(path);
        g_autofree char *rows = g_hash_table_add(seen, g_strdup(name)) ? run_record_read_rows(record, execution) : NULL;
        if (rows && !add_text(pack, LAUNCH_INPUT_ANSWERS "/" RUN_ROWS_FOLDER, name, rows, error))
            return false;
    }
    return true;
}

/* `script` is NULL when its flag was not given. */
static bool add_own_script(LaunchPack *pack, const char *folder, const char *path, const RunQuery *script,
                           GError **error)
{
    if (!script)
        return true;
    g_autofree char *name = g_path_get_basename(path);
    return add_script(pack, folder, name, path, error) && add_included(pack, script, error);
}

LaunchPack *launch_inputs_gather(const RunPlan *plan, const RunInputs *inputs, GError **error)
{
    g_autoptr(LaunchPack) pack = launch_pack_new();
    if (inputs->selection.folder && !add_queries(pack, plan, inputs, error))
        return NULL;
    if (!add_own_script(pack, LAUNCH_INPUT_INIT, inputs->init_path, plan->init, error) ||
        !add_own_script(pack, LAUNCH_INPUT_SETUP, inputs->setup_path, plan->setup, error) ||
        !add_own_script(pack, LAUNCH_INPUT_CLEANUP, inputs->cleanup_path, plan->cleanup, error))
        return NULL;
    if (plan->validate_against && !add_answers(pack, plan->validate_against, error))
        return NULL;
    return g_steal_pointer(&pack);
}

char *launch_inputs_unpack(const char *path, const char *folder, GError **error)
{
    g_autoptr(GString) bytes = file_read(path, LAUNCH_PACK_MAX_BYTES, error);
    g_autoptr(LaunchPack) pack = bytes ? launch_pack_decode(bytes->str, bytes->len, error) : NULL;
    if (!pack || !launch_pack_extract(pack, folder, error))
        return NULL;
    g_autofree char *command = g_build_filename(folder, LAUNCH_INPUT_COMMAND, NULL);
    g_autofree char *included = g_build_filename(folder, LAUNCH_INPUT_INCLUDED, NULL);
    if (g_mkdir_with_parents(included, 0777) != 0 || chdir(included) != 0) {
        error_set_errno(error, "cannot enter %s", included);
        return NULL;
    }
    return file_read_text(command, LAUNCH_PACK_MAX_BYTES, error);
}

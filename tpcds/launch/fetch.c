#include "tpcds/launch/fetch.h"

#include "base/log.h"
#include "results/record_file.h"
#include "tpcds/launch/kept_run.h"
#include "tpcds/launch/reader.h"

static void free_fetched(void *pointer)
{
    LaunchFetched *run = pointer;
    g_free(run->name);
    g_free(run->folder);
    g_free(run);
}

static bool is_here_whole(const LaunchFetched *run)
{
    g_autoptr(RunRecord) record = run_record_exists(run->folder) ? run_record_load(run->folder, NULL) : NULL;
    return record && record->header->finished && g_strcmp0(record->header->job, run->name) == 0;
}

static bool fetch_run(LaunchReader *reader, LaunchFetched *run, GError **error)
{
    run->finished = is_here_whole(run);
    if (run->finished)
        return true;
    log_progress("Fetching %s", run->name);
    g_autoptr(RunRecord) record = launch_reader_fetch(reader, run->name, run->folder, error);
    if (!record)
        return false;
    run->finished = record->header->finished;
    launch_kept_write_page(record);
    return true;
}

GPtrArray *launch_fetch(const LaunchPod *pod, const Kubectl *kubectl, char **names, const char *out, GError **error)
{
    g_auto(LaunchWatch) watch = launch_watch_new(kubectl);
    g_autoptr(LaunchReader) reader = launch_reader_open(pod, &watch, error);
    if (!reader)
        return NULL;
    g_auto(GStrv) wanted = *names ? g_strdupv(names) : launch_reader_list(reader, error);
    if (!wanted)
        return NULL;
    g_autoptr(GPtrArray) runs = g_ptr_array_new_with_free_func(free_fetched);
    for (char **name = wanted; *name; name++) {
        LaunchFetched *run = g_new(LaunchFetched, 1);
        *run = (LaunchFetched){ .name = g_strdup(*name), .folder = g_build_filename(out, *name, NULL) };
        g_ptr_array_add(runs, run);
        if (!fetch_run(reader, run, error))
            return NULL;
    }
    return g_steal_pointer(&runs);
}

#include "results/folder.h"

#include <sys/stat.h>
#include <unistd.h>

#include "base/folder_lock.h"
#include "results/record_file.h"
#include "results/study.h"

char *results_folder_make(const char *prefix, GError **error)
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

int results_folder_lock(const char *folder, GError **error)
{
    g_autoptr(GError) refusal = NULL;
    int lock = folder_lock(folder, (FolderLockOptions){ .create_mode = 0777, .best_effort = true }, &refusal);
    if (lock >= 0 && access(folder, W_OK) == 0)
        return lock;
    if (error_is(refusal, ERROR_TIMEOUT))
        error_set(error, ERROR_USAGE, "another run is writing to %s", folder);
    else
        error_set(error, ERROR_USAGE, "--out: cannot use %s: %s", folder, g_strerror(errno));
    if (lock >= 0)
        close(lock);
    return -1;
}

char *results_folder_make_for_page(const char *prefix, const char *out, GError **error)
{
    if (!out)
        return results_folder_make(prefix, error);
    if (run_record_exists(out) || study_record_exists(out)) {
        error_set(error, ERROR_USAGE, "--out: %s holds a run, whose own report would be lost; name another", out);
        return NULL;
    }
    if (g_mkdir_with_parents(out, 0777) != 0) {
        error_set(error, ERROR_USAGE, "--out: cannot make %s: %s", out, g_strerror(errno));
        return NULL;
    }
    return g_strdup(out);
}

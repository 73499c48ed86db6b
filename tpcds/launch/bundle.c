#include "tpcds/launch/bundle.h"

#include <errno.h>
#include <link.h>
#include <unistd.h>

#include "base/process.h"

/* Adds the path of each loaded library that is not part of glibc. */
static int collect_library(struct dl_phdr_info *object, size_t size G_GNUC_UNUSED, void *paths)
{
    if (g_regex_match_simple("/lib(?!(c|m|mvec|dl|rt|pthread|resolv|util|anl|nss_\\w+)\\.so)[^/]+$", object->dlpi_name,
                             0, 0))
        g_ptr_array_add(paths, g_canonicalize_filename(object->dlpi_name, NULL));
    return 0;
}

static bool add_link(const char *root, const char *folder, const char *name, const char *target, GError **error)
{
    g_autofree char *parent = g_build_filename(root, folder, NULL);
    g_autofree char *path = g_build_filename(parent, name, NULL);
    if (g_mkdir_with_parents(parent, 0755) != 0 || (symlink(target, path) != 0 && errno != EEXIST))
        return fail_errno(error, "cannot make %s", path);
    return true;
}

bool launch_bundle_pack(const char *parent, const char *name, GError **error)
{
    g_autofree char *root = g_build_filename(parent, name, NULL);
    g_autofree char *program = g_file_read_link("/proc/self/exe", error);
    if (!program || !add_link(root, "bin", "mr3ctl", program, error))
        return false;
    g_autoptr(GPtrArray) libraries = g_ptr_array_new_with_free_func(g_free);
    dl_iterate_phdr(collect_library, libraries);
    for (guint i = 0; i < libraries->len; i++) {
        if (!add_link(root, "lib", strrchr(libraries->pdata[i], '/') + 1, libraries->pdata[i], error))
            return false;
    }

    g_autofree char *tar = g_find_program_in_path("tar");
    g_autofree char *archive = g_strconcat(root, ".tar", NULL), *log = g_build_filename(parent, "tar.log", NULL);
    if (!tar)
        return fail(error, ERROR_USAGE, "tar packs this program for the cluster, and is not on PATH");
    const char *const argv[] = { tar, "--dereference", "-cf", archive, "-C", root, ".", NULL };
    return process_run(&(Process){ .name = "tar", .argv = argv, .log = log }, error);
}

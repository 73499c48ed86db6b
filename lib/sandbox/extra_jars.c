/* The jars that a user adds to Hive's class path. Java passes over an entry that it cannot read without a word, so they
 * are checked here. */
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>

#include "sandbox/internal.h"

static bool is_zip_file(const char *path)
{
    static const char magic[] = "PK\3\4";
    FILE *file = g_file_test(path, G_FILE_TEST_IS_REGULAR) ? fopen(path, "rbe") : NULL;
    if (!file)
        return false;
    char start[sizeof magic] = "";
    bool matches = fread(start, strlen(magic), 1, file) == 1 && g_str_equal(start, magic);
    fclose(file);
    return matches;
}

static bool check_jar(const char *path, GError **error)
{
    /* Hive copies a storage handler's jar for its tasks, and cannot do so from a path with a space. */
    if (strpbrk(path, " " SANDBOX_AWKWARD_CHARACTERS) || !g_utf8_validate(path, -1, NULL))
        return fail(error, ERROR_USAGE,
                    "Hive cannot use the jar %s; copy it to a UTF-8 path with no space and none of %s", path,
                    SANDBOX_AWKWARD_LIST);
    if (!is_zip_file(path))
        return fail(error, ERROR_USAGE, "%s is not a readable jar; give --jar once for each jar file", path);
    return true;
}

GPtrArray *sandbox_extra_jars_resolve(const GPtrArray *paths, GError **error)
{
    g_autoptr(GPtrArray) jars = g_ptr_array_new_with_free_func(g_free);
    for (guint i = 0; paths && i < paths->len; i++) {
        const char *path = paths->pdata[i];
        char *real = realpath(path, NULL);
        if (!real) {
            error_set(error, ERROR_USAGE, "cannot read the jar %s: %s", path, g_strerror(errno));
            return NULL;
        }
        g_ptr_array_add(jars, real);
        if (!check_jar(real, error))
            return NULL;
    }
    return g_steal_pointer(&jars);
}

/* Writes the output files. To tell a file that may be replaced from one that the user has written or edited, each gets
 * a stamp in its first comment: "# [HASH] Written by...". The hash covers all that follows the stamp. */
#include <inttypes.h>
#include <sys/stat.h>
#include <unistd.h>
#include <xxhash.h>

#include "base/log.h"
#include "stack/file_set.h"
#include "stack/internal.h"

#define HEADING "# Written by mr3ctl stack generate. It holds secrets. To change it, edit the configuration.\n"

#define STAMP_FORMAT " [%016" PRIx64 "]"
enum { STAMP_LENGTH = 19, LONGEST_COMMENT_SIGN = 4 };

static char *add_stamp(const char *text)
{
    const char *rest = strchr(text, ' ');
    g_autofree char *start =
        g_strdup_printf("%.*s" STAMP_FORMAT, (int)(rest - text), text, XXH3_64bits(rest, strlen(rest)));
    return g_strconcat(start, rest, NULL);
}

/* Whether the file is as we wrote it, and its first comment goes on with `heading`. */
static bool has_valid_stamp(const char *path, const char *heading)
{
    g_autoptr(GMappedFile) file = g_mapped_file_new(path, false, NULL);
    size_t length = file ? g_mapped_file_get_length(file) : 0;
    if (length <= LONGEST_COMMENT_SIGN + STAMP_LENGTH)
        return false;
    const char *text = g_mapped_file_get_contents(file), *stamp = memchr(text, ' ', LONGEST_COMMENT_SIGN + 1);
    if (!stamp || stamp[1] != '[')
        return false;
    const char *rest = stamp + STAMP_LENGTH;
    length -= (size_t)(rest - text);
    if (length < strlen(heading) || memcmp(rest, heading, strlen(heading)) != 0)
        return false;
    g_autofree char *expected = g_strdup_printf(STAMP_FORMAT, XXH3_64bits(rest, length));
    return memcmp(stamp, expected, STAMP_LENGTH) == 0;
}

/* Refuses to replace a link, a device or an edited file. An empty file, as mktemp makes, has nothing to lose. */
static bool add_stamped(StackFileSet *set, const char *path, const char *text, GError **error)
{
    struct stat status;
    if (lstat(path, &status) == 0 && !(S_ISREG(status.st_mode) && (status.st_size == 0 || has_valid_stamp(path, ""))))
        return fail(error, ERROR_USAGE,
                    "%s exists, and mr3ctl did not write it as it is now; move it or choose another --out", path);
    g_autofree char *whole = add_stamp(text);
    return stack_file_set_add(set, path, whole, error);
}

bool stack_write_stamped(const char *path, const char *text, GError **error)
{
    g_autofree char *folder = g_path_get_dirname(path);
    g_autoptr(StackFileSet) set = stack_file_set_open(folder, false, error);
    return set && add_stamped(set, path, text, error) && stack_file_set_commit(set, error);
}

bool stack_write_new(const char *path, const char *text, bool *written, GError **error)
{
    g_autofree char *folder = g_path_get_dirname(path);
    g_autoptr(StackFileSet) set = stack_file_set_open(folder, true, error);
    *written = false;
    if (!set)
        return false;
    struct stat status;
    if (lstat(path, &status) == 0)
        return true;
    *written = true;
    return stack_file_set_add(set, path, text, error) && stack_file_set_commit(set, error);
}

/* Whether the file is a driver's, under the name that we gave it. A copy that the user has made is theirs. */
static bool is_driver_file(const char *path, const char *driver)
{
    struct stat status;
    if (lstat(path, &status) != 0 || !S_ISREG(status.st_mode) || !has_valid_stamp(path, strchr(HEADING, ' ')))
        return false;
    g_autofree char *text = NULL;
    if (!g_file_get_contents(path, &text, NULL, NULL))
        return false;
    g_autofree char *label = g_strdup_printf("\n    sparkmr3_app: %s\n", driver);
    g_autofree char *quoted = g_strdup_printf("\n    sparkmr3_app: \"%s\"\n", driver);
    return strstr(text, label) || strstr(text, quoted);
}

/* `kubectl apply -f FOLDER` would bring back a driver that the configuration no longer has. */
static bool remove_old_drivers(const char *folder, const json_t *files, GError **error)
{
    g_autoptr(GDir) listing = g_dir_open(folder, 0, NULL);
    if (!listing)
        return fail_errno(error, "cannot list the folder %s", folder);
    for (const char *file; (file = g_dir_read_name(listing));) {
        if (!g_str_has_suffix(file, ".yaml"))
            continue;
        g_autofree char *name = g_strndup(file, strlen(file) - strlen(".yaml"));
        g_autofree char *path = g_build_filename(folder, file, NULL);
        if (json_object_get(files, name) || !is_driver_file(path, name))
            continue;
        if (unlink(path) != 0)
            return fail_errno(error, "cannot remove %s, whose driver the configuration no longer has", path);
        log_info("Removed %s, whose driver the configuration no longer has", path);
    }
    return true;
}

GStrv stack_write(const Stack *stack, const char *folder, GError **error)
{
    if (g_mkdir_with_parents(folder, 0700) != 0) {
        error_set_errno(error, "cannot make the folder %s", folder);
        return NULL;
    }
    g_autoptr(StackFileSet) set = stack_file_set_open(folder, false, error);
    if (!set)
        return NULL;
    g_autoptr(GStrvBuilder) paths = g_strv_builder_new();
    g_autoptr(json_t) files = json_pack("{s:O}", "run", stack->objects);
    json_object_update(files, stack->drivers);
    const char *name;
    json_t *objects;
    json_object_foreach (files, name, objects) {
        g_autofree char *file = g_strconcat(name, ".yaml", NULL);
        g_autofree char *path = g_build_filename(folder, file, NULL);
        g_autofree char *yaml = kube_to_yaml(objects);
        g_autofree char *text = g_strconcat(HEADING, yaml, NULL);
        if (!add_stamped(set, path, text, error))
            return NULL;
        g_strv_builder_add(paths, path);
    }
    if (!remove_old_drivers(folder, files, error) || !stack_file_set_commit(set, error))
        return NULL;
    return g_strv_builder_end(paths);
}

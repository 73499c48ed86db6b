/* A package is downloaded, checked, and unpacked under another name. So a folder that has its name is complete. */
#include "sandbox/package.h"

#include <glib/gstdio.h>
#include <unistd.h>

#include "base/interrupt.h"
#include "base/log.h"
#include "base/process.h"
#include "net/http/http.h"
#include "sandbox/internal.h"

enum { MAX_REDIRECTS = 5, SILENCE_SECONDS = 120, MEGABYTE = 1000 * 1000 };

static const char *file_name(const SandboxPackage *package)
{
    return strrchr(package->url, '/') + 1;
}

static bool is_conda(const SandboxPackage *package)
{
    return g_str_has_suffix(package->url, ".conda");
}

static char *find_cache(void)
{
    g_autofree char *jars = sandbox_jar_folder();
    return g_canonicalize_filename("../packages", jars);
}

static char *path_in_cache(const SandboxPackage *package, const char *suffix)
{
    g_autofree char *cache = find_cache();
    return g_strconcat(cache, "/", file_name(package), suffix, NULL);
}

char *sandbox_package_path(const SandboxPackage *package)
{
    g_autofree char *folder = path_in_cache(package, ".unpacked");
    return g_build_filename(folder, package->inside ?: file_name(package), NULL);
}

static bool is_in_cache(const SandboxPackage *package, const char *suffix)
{
    g_autofree char *path = path_in_cache(package, suffix);
    return g_file_test(path, G_FILE_TEST_EXISTS);
}

bool sandbox_packages_announce(const GPtrArray *packages, GError **error)
{
    g_autofree char *cache = find_cache(), *zstd = g_find_program_in_path("zstd");
    g_autoptr(GString) list = g_string_new(NULL);
    int total = 0;
    FOR_EACH (const SandboxPackage, package, packages) {
        if (is_in_cache(package, ".unpacked"))
            continue;
        if (is_conda(package) && !zstd)
            return fail(error, ERROR_FAILED,
                        "%s is unpacked with zstd, which is not on PATH. On Debian or Ubuntu, install zstd",
                        file_name(package));
        if (is_in_cache(package, ""))
            continue;
        g_string_append_printf(list, "\n  %s (%d MB)", package->url, package->megabytes);
        total += package->megabytes;
    }
    if (total)
        log_info("Downloading %d MB into %s, once:%s", total, cache, list->str);
    return true;
}

/* ---- Downloading */

typedef struct {
    const SandboxPackage *package;
    const char *path;
    FILE *file;
    size_t length;
} Download;

static bool write_piece(void *context, const void *data, size_t length, GError **error)
{
    Download *download = context;
    const SandboxPackage *package = download->package;
    download->length += length;
    if (download->length > (size_t)(package->megabytes + 1) * MEGABYTE)
        return fail(error, ERROR_FAILED, "it is larger than the %d MB that it should be", package->megabytes);
    log_progress("Downloading %s: %zu of %d MB", file_name(package), download->length / MEGABYTE, package->megabytes);
    if (fwrite(data, 1, length, download->file) != length)
        return fail_errno(error, "cannot write %s", download->path);
    return interrupt_check(error);
}

/* Any redirect may be followed, since no login is sent and the checksum vouches for the file. */
static bool receive(Download *download, GError **error)
{
    g_autoptr(HttpClient) client =
        http_client_new(&(HttpSettings){ .timeout = SILENCE_SECONDS, .connections = 1 }, error);
    if (!client)
        return false;
    g_autofree char *url = g_strdup(download->package->url);
    for (int i = 0; url && i <= MAX_REDIRECTS; i++) {
        HttpRequest request = { .method = "GET", .url = url, .consume = write_piece, .context = download };
        g_autoptr(HttpReply) reply = http_send(client, &request, error);
        if (!reply || http_reply_ok(reply))
            return reply != NULL;
        const char *location = http_reply_header(reply, "location");
        if (!location)
            return fail(error, ERROR_FAILED, "HTTP %d", reply->status);
        g_autofree char *previous = url;
        url = g_uri_resolve_relative(previous, location, G_URI_FLAGS_ENCODED, NULL);
    }
    return fail(error, ERROR_FAILED, "its redirects lead to no file");
}

static bool download_to(const SandboxPackage *package, const char *archive, GError **error)
{
    g_autofree char *path = g_strconcat(archive, ".part", NULL);
    Download download = { .package = package, .path = path, .file = fopen(path, "we") };
    if (!download.file)
        return fail_errno(error, "cannot create %s", path);
    g_autoptr(GError) failure = NULL;
    bool received = receive(&download, &failure);
    if (fclose(download.file) != 0 && received)
        received = fail_errno(&failure, "cannot write %s", path);
    if (received)
        return g_rename(path, archive) == 0 || fail_errno(error, "cannot create %s", archive);
    unlink(path);
    if (error_is(failure, ERROR_INTERRUPTED))
        return interrupt_check(error);
    return fail(error, ERROR_FAILED, "cannot download %s: %s\nTry again, or fetch it in another way and save it as %s",
                package->url, failure->message, archive);
}

/* ---- Unpacking */

static bool run_in(const char *folder, const char *const *argv, GError **error)
{
    g_autofree char *log = g_build_filename(folder, "unpack.log", NULL);
    return process_run(&(Process){ .name = argv[0], .argv = argv, .directory = folder, .log = log }, error);
}

static bool run_tar(const char *archive, const char *folder, GError **error)
{
    return run_in(folder, (const char *const[]){ "/usr/bin/env", "tar", "--no-same-owner", "-xf", archive, NULL },
                  error);
}

/* A .conda file is a zip, which holds the files as pkg-NAME.tar.zst. */
static bool unpack_conda(const SandboxPackage *package, const char *archive, const char *folder,
                         const char *java_folder, GError **error)
{
    const char *name = file_name(package);
    g_autofree char *jar = g_build_filename(java_folder, "jar", NULL);
    g_autofree char *inner = g_strdup_printf("pkg-%.*s.tar.zst", (int)(strlen(name) - strlen(".conda")), name);
    g_autofree char *path = g_build_filename(folder, inner, NULL);
    return run_in(folder, (const char *const[]){ jar, "xf", archive, inner, NULL }, error) &&
           run_tar(inner, folder, error) && file_remove_folder(path, error);
}

static bool unpack(const SandboxPackage *package, const char *archive, const char *folder, const char *java_folder,
                   GError **error)
{
    log_progress("Unpacking %s", file_name(package));
    if (is_conda(package))
        return unpack_conda(package, archive, folder, java_folder, error);
    if (package->inside)
        return run_tar(archive, folder, error);
    g_autofree char *path = g_build_filename(folder, file_name(package), NULL);
    return g_rename(archive, path) == 0 || fail_errno(error, "cannot create %s", path);
}

static bool install(const SandboxPackage *package, const char *java_folder, GError **error)
{
    g_autofree char *archive = path_in_cache(package, "");
    g_autofree char *unfinished = path_in_cache(package, ".unpacking"), *folder = path_in_cache(package, ".unpacked");
    /* A file that the user has put there is left in place, unless it is a jar, which is used where it is moved to. */
    bool is_users = is_in_cache(package, "");
    if (!is_users && !download_to(package, archive, error))
        return false;
    bool installed =
        sandbox_checksum_check(archive, package->sha256, is_users ? "remove it" : "check your proxy", error) &&
        file_remove_folder(unfinished, error) && sandbox_folder_make(unfinished, error) &&
        unpack(package, archive, unfinished, java_folder, error);
    if (!is_users)
        unlink(archive);
    return installed && (g_rename(unfinished, folder) == 0 || fail_errno(error, "cannot create %s", folder));
}

bool sandbox_package_fetch(const SandboxPackage *package, const char *java_folder, GError **error)
{
    g_autofree char *cache = find_cache();
    int lock = sandbox_folder_lock(cache, error);
    if (lock < 0)
        return false;
    bool fetched = is_in_cache(package, ".unpacked") || install(package, java_folder, error);
    close(lock);
    return fetched;
}

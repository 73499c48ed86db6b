/* The sandbox's Trino: one process that is both the coordinator and the only worker. It takes a password only over TLS,
 * and so has no port without it. */
#include <openssl/evp.h>
#include <signal.h>

#include "base/backoff.h"
#include "base/template.h"
#include "base/text.h"
#include "hive/url/url.h"
#include "sandbox/internal.h"
#include "trino/trino.h"

/* The password is long and random, so it needs no slow hash. Trino refuses fewer rounds than this. */
enum { HASH_ROUNDS = 1000, HASH_BYTES = 20, LOGIN_PATIENCE_SECONDS = 30 };

static const SandboxPackage trino = {
    .url = SANDBOX_MAVEN_CENTRAL "io/trino/trino-server/476/trino-server-476.tar.gz",
    .sha256 = "cfd5accde17e8ebd251eeeb78aed1f490e77bb3a164d95a0f454bf8a7c1cbd3f",
    .megabytes = 821,
    .inside = "trino-server-476",
};

static const SandboxPackage java = {
    .url = SANDBOX_CONDA_FORGE "linux-64/openjdk-24.0.2-h5755bd7_0.conda",
    .sha256 = "1080419a2f5fca5a5a5b47688a9941d6e26e43c15405f93513e18154171530f1",
    .megabytes = 116,
    .inside = "lib/jvm/bin/java",
};

static bool check(SandboxLaunch *launch, GError **error)
{
    if (!launch->settings->open_metastore)
        return fail(error, ERROR_USAGE,
                    "Trino cannot send the Metastore's password, so --with trino needs --open-metastore\n"
                    "That lets every user of this machine change or drop the sandbox's tables; use it only on a "
                    "machine of your own.");
    return sandbox_java_check_processor(launch, error);
}

/* A line of Trino's password file: USER:ROUNDS:SALT:HASH, with the last two in hex. Its PBKDF2 uses SHA-1. */
static char *hash_password(const char *password)
{
    guint32 salt[] = { g_random_int(), g_random_int() };
    unsigned char hash[HASH_BYTES];
    PKCS5_PBKDF2_HMAC(password, -1, (const unsigned char *)salt, sizeof salt, HASH_ROUNDS, EVP_sha1(), sizeof hash,
                      hash);
    g_autofree char *salt_text = text_to_hex(salt, sizeof salt), *hash_text = text_to_hex(hash, sizeof hash);
    return g_strdup_printf(SANDBOX_USER ":%d:%s:%s\n", HASH_ROUNDS, salt_text, hash_text);
}

static bool write_settings(const Sandbox *sandbox, const char *etc, GError **error)
{
    static const char *const files[] = { "config.properties", "password-authenticator.properties",
                                         "catalog/hive.properties", "catalog/iceberg.properties", "java.args" };
    const char *password = sandbox_password(sandbox, SANDBOX_TRINO);
    g_autofree char *metastore = sandbox_url(sandbox, SANDBOX_METASTORE, false);
    /* Trino's calls to itself need a secret too. Whoever has the password may do no less than they. */
    g_autofree char *secret = g_compute_checksum_for_string(G_CHECKSUM_SHA256, password, -1);
    g_autoptr(json_t) values = json_pack("{ss si ss ss ss ss}", "host", SANDBOX_HOST, "port",
                                         sandbox_port(sandbox, SANDBOX_TRINO), "metastore", metastore, "secret", secret,
                                         "key", SANDBOX_KEY_FILE, "certificate", SANDBOX_CERTIFICATE_FILE);
    for (size_t i = 0; i < G_N_ELEMENTS(files); i++) {
        g_autofree char *source = g_strconcat("lib/sandbox/data/trino/", files[i], NULL);
        g_autofree char *text = template_fill(source, values);
        if (!sandbox_folder_write(etc, files[i], text, error))
            return false;
    }
    g_autofree char *passwords = hash_password(password);
    return sandbox_folder_write(etc, "passwords", passwords, error) && sandbox_certificate_write(etc, error);
}

/* Each plugin takes time and memory to load, so it gets only those that it needs. */
static bool link_programs(const char *folder, GError **error)
{
    static const char *const parts[] = { "lib", "plugin/hive", "plugin/iceberg", "plugin/password-authenticators" };
    g_autofree char *home = sandbox_package_path(&trino);
    for (size_t i = 0; i < G_N_ELEMENTS(parts); i++) {
        g_autofree char *target = g_build_filename(home, parts[i], NULL);
        if (!sandbox_folder_link(folder, parts[i], target, error))
            return false;
    }
    return true;
}

static bool configure(const SandboxLaunch *launch, GError **error)
{
    g_autofree char *folder = sandbox_path(launch->sandbox, SANDBOX_TRINO);
    g_autofree char *etc = g_build_filename(folder, "etc", NULL), *catalogs = g_build_filename(etc, "catalog", NULL);
    g_autofree char *plugins = g_build_filename(folder, "plugin", NULL),
                    *temporary = g_build_filename(folder, "tmp", NULL);
    if (!file_remove_folder(temporary, error) || !sandbox_folder_make(temporary, error))
        return false;
    return sandbox_folder_make(catalogs, error) && sandbox_folder_make(plugins, error) &&
           link_programs(folder, error) && write_settings(launch->sandbox, etc, error);
}

static bool start(const SandboxLaunch *launch, GError **error)
{
    g_autofree char *program = sandbox_package_path(&java), *heap = sandbox_engine_heap_flag(launch->sandbox);
    g_autofree char *folder = sandbox_path(launch->sandbox, SANDBOX_TRINO);
    const char *const argv[] = { program, "@etc/java.args", heap, "-cp", "lib/*", "io.trino.server.TrinoServer", NULL };
    return sandbox_java_start(launch->sandbox, SANDBOX_TRINO, folder, argv, error);
}

static bool is_ready(const Sandbox *sandbox)
{
    return sandbox_engine_has_logged(sandbox, SANDBOX_TRINO, "SERVER STARTED");
}

static WireSession *open_session(const char *url, GError **error)
{
    g_autoptr(GArray) keys = hive_pairs_new();
    g_autoptr(GString) ignored = g_string_new(NULL);
    hive_pairs_set(keys, "URL", url);
    return trino_session_open(keys, LOGIN_PATIENCE_SECONDS, ignored, error);
}

static bool check_answers(const Sandbox *sandbox, GError **error)
{
    return sandbox_engine_check_answers(sandbox, SANDBOX_TRINO, &trino_protocol, open_session, error);
}

/* For a second or so after it has started, it does not know that it is also a worker, and refuses every query. */
static bool await_worker(const Sandbox *sandbox, GError **error)
{
    Backoff backoff = { .first = 0.2, .longest = 1, .growth = 2 };
    for (;;) {
        g_autoptr(GError) cause = NULL;
        if (check_answers(sandbox, &cause))
            return true;
        if (!strstr(cause->message, "NO_NODES_AVAILABLE") || backoff.pauses == LOGIN_PATIENCE_SECONDS)
            return fail(error, (ErrorCode)cause->code, "%s", cause->message);
        if (!backoff_sleep(&backoff, error))
            return false;
    }
}

static char *format_url(const Sandbox *sandbox, int port, const char *password)
{
    g_autofree char *path = sandbox_path(sandbox, SANDBOX_TRINO "/etc/" SANDBOX_CERTIFICATE_FILE);
    g_autofree char *certificate = g_uri_escape_string(path, "/", false);
    return g_strdup_printf("jdbc:trino://" SANDBOX_HOST
                           ":%d/hive/default?SSL=true&SSLTrustStorePath=%s&user=" SANDBOX_USER "%s%s",
                           port, certificate, password ? "&password=" : "", password ? password : "");
}

const SandboxServer sandbox_trino = {
    .name = SANDBOX_TRINO,
    .is_optional = true,
    .runs_sql = true,
    .starts_after = SANDBOX_METASTORE,
    .stop_signal = SIGTERM,
    .packages = (const SandboxPackage *const[]){ &trino, &java, NULL },
    .check = check,
    .configure = configure,
    .start = start,
    .is_ready = is_ready,
    .initialize = await_worker,
    .check_answers = check_answers,
    .format_url = format_url,
};

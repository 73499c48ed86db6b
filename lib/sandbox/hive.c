/* Configuring and starting the Metastore and HiveServer2. */
#include <netdb.h>
#include <unistd.h>

#include "base/embedded.h"
#include "base/process.h"
#include "base/template.h"
#include "hive/hs2/hs2.h"
#include "sandbox/internal.h"

/* The folder tmp/, by a path without spaces. Given one, Hive and Tez would write beside the sandbox, under %20. */
#define TEMPORARY "/proc/self/cwd/tmp"

enum { ANSWER_PATIENCE_SECONDS = 30 };

bool hive_check_host_name(GError **error)
{
    const char *name = g_get_host_name();
    struct addrinfo *addresses;
    if (getaddrinfo(name, NULL, NULL, &addresses) != 0)
        return fail(error, ERROR_FAILED,
                    "Hive needs this machine's name to resolve; add \"127.0.1.1 %s\" to /etc/hosts", name);
    freeaddrinfo(addresses);
    return true;
}

const char *sandbox_data(const char *name)
{
    g_autofree char *path = g_strconcat("lib/sandbox/data/", name, NULL);
    return embedded_find(path)->text;
}

static char *fill_settings(const Sandbox *sandbox)
{
    g_autofree char *database_url = sandbox_url(sandbox, SANDBOX_POSTGRES, false);
    g_autofree char *port = g_strdup_printf("%d", sandbox->ports[SANDBOX_HIVESERVER2]);
    const char *const pairs[][2] = {
        { "host", SANDBOX_HOST },
        { "user", SANDBOX_USER },
        { "database_url", database_url },
        { "postgres_password", sandbox->passwords[SANDBOX_POSTGRES] },
        { "metastore_password", sandbox->passwords[SANDBOX_METASTORE] },
        { "metastore_authentication", sandbox->open_metastore ? "NOSASL" : "CONFIG" },
        { "metastore_client_mode", sandbox->open_metastore ? "NOSASL" : "PLAIN" },
        { "hiveserver2_port", port },
        { "warehouse", sandbox->warehouse },
        { "temporary", TEMPORARY },
    };
    g_autoptr(json_t) values = json_object();
    for (size_t i = 0; i < G_N_ELEMENTS(pairs); i++)
        json_object_set_new(values, pairs[i][0], json_string_nocheck(pairs[i][1]));
    return template_text("lib/sandbox/data/site.conf", values);
}

static char *render_site(const Sandbox *sandbox)
{
    g_autofree char *settings = fill_settings(sandbox);
    g_auto(GStrv) lines = g_strsplit(settings, "\n", -1);
    GString *site = g_string_new("<!-- Written anew by each `mr3ctl local up`. -->\n<configuration>\n");
    for (char **line = lines; *line; line++) {
        if (!**line || **line == '#')
            continue;
        g_auto(GStrv) pair = g_strsplit(*line, "=", 2);
        g_autofree char *property =
            g_markup_printf_escaped("  <property><name>%s</name><value>%s</value></property>\n", pair[0], pair[1]);
        g_string_append(site, property);
    }
    return g_string_free(g_string_append(site, "</configuration>\n"), false);
}

/* Paths in it are relative to the server's folder. */
static char *render_java_arguments(const char *class_path)
{
    g_autoptr(GString) quoted = g_string_new(class_path);
    g_string_replace(quoted, "\\", "\\\\", 0);
    g_string_replace(quoted, "\"", "\\\"", 0);
    return g_strdup_printf("%s-Djava.io.tmpdir=" TEMPORARY "\n-cp \"conf:%s\"\n", sandbox_data("java.args"),
                           quoted->str);
}

static bool link_task_jar(const char *conf, GError **error)
{
    g_autofree char *cache = sandbox_jar_folder();
    g_autofree char *target = g_build_filename(cache, JARS_TASK_JAR, NULL);
    g_autofree char *link = g_build_filename(conf, JARS_TASK_JAR, NULL);
    unlink(link);
    return symlink(target, link) == 0 || fail_errno(error, "cannot create %s", link);
}

bool hive_configure(const Sandbox *sandbox, const char *class_path, GError **error)
{
    g_autofree char *conf = sandbox_path(sandbox, "conf");
    g_autofree char *temporary = sandbox_path(sandbox, "tmp");
    g_autofree char *site = render_site(sandbox);
    g_autofree char *arguments = render_java_arguments(class_path);
    g_autofree char *login = g_strconcat(SANDBOX_USER ":", sandbox->passwords[SANDBOX_HIVESERVER2], NULL);
    /* Each of Hadoop's parts reads its own file, after defaults that would override another part's file. */
    const char *const files[][2] = {
        { "core-site.xml", site },  { "mapred-site.xml", site },
        { "hive-site.xml", site },  { "hive-log4j2.properties", sandbox_data("hive-log4j2.properties") },
        { "java.args", arguments }, { "login", login },
    };
    bool written = folder_remove(temporary, error) && folder_make(temporary, error) &&
                   folder_make(sandbox->warehouse, error) && folder_make(conf, error) && link_task_jar(conf, error);
    for (size_t i = 0; written && i < G_N_ELEMENTS(files); i++)
        written = folder_write(conf, files[i][0], files[i][1], error);
    return written;
}

/* Variables meant for a cluster, such as HIVE_CONF_DIR, must not reach these servers; `SET` would show secret ones. */
static GStrv make_environment(void)
{
    GStrv environment = g_environ_setenv(NULL, "LC_ALL", "C.UTF-8", true);
    for (const char *const *name = (const char *const[]){ "PATH", "HOME", "TZ", NULL }; *name; name++) {
        if (g_getenv(*name))
            environment = g_environ_setenv(environment, *name, g_getenv(*name), true);
    }
    return environment;
}

/* The Metastore does little work, so it gets the JVM that starts fastest. */
static void add_metastore_arguments(GStrvBuilder *builder, const Sandbox *sandbox)
{
    g_autofree char *port = g_strdup_printf("%d", sandbox->ports[SANDBOX_METASTORE]);
    g_strv_builder_add_many(builder, "-XX:+UseSerialGC", "-XX:TieredStopAtLevel=1", "-Xms128m",
                            "-XX:MaxRAMPercentage=20", "-XX:ErgoHeapSizeLimit=3g",
                            "org.apache.hadoop.hive.metastore.HiveMetaStore", "-p", port, NULL);
}

static void add_hiveserver2_arguments(GStrvBuilder *builder, const Sandbox *sandbox)
{
    g_autofree char *heap = g_strdup_printf("-Xmx%.0fm", sandbox->memory * 1024);
    g_autofree char *metastore = sandbox_url(sandbox, SANDBOX_METASTORE, false);
    g_autofree char *uris = g_strconcat("hive.metastore.uris=", metastore, NULL);
    if (sandbox->memory > 0)
        g_strv_builder_add(builder, heap);
    g_strv_builder_add_many(builder, "-XX:+UseParallelGC", "-XX:MaxRAMPercentage=45", "-XX:ErgoHeapSizeLimit=8g",
                            "-XX:MetaspaceSize=256m", "org.apache.hive.service.server.HiveServer2", "--hiveconf", uris,
                            NULL);
}

bool hive_start(const Sandbox *sandbox, SandboxServer server, GError **error)
{
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    g_strv_builder_add_many(builder, sandbox->java, "@conf/java.args", NULL);
    (server == SANDBOX_METASTORE ? add_metastore_arguments : add_hiveserver2_arguments)(builder, sandbox);

    g_auto(GStrv) argv = g_strv_builder_end(builder);
    g_auto(GStrv) environment = make_environment();
    g_autofree char *log = sandbox_log_path(sandbox, server);
    g_autofree char *lock = sandbox_lock_path(sandbox, server);
    Process process = {
        .name = sandbox_server_names[server],
        .argv = (const char *const *)argv,
        .environment = environment,
        .directory = sandbox->folder,
        .log = log,
    };
    return process_start(&process, lock, error);
}

bool hive_has_tez_session(const Sandbox *sandbox)
{
    g_autofree char *path = sandbox_log_path(sandbox, SANDBOX_HIVESERVER2);
    g_autofree char *log = NULL;
    return g_file_get_contents(path, &log, NULL, NULL) && strstr(log, "Tez session pool manager initialized");
}

static bool ask(WireSession *session, const char *sql, GError **error)
{
    WireOperation *operation = hs2_protocol.operation_new(session, error);
    if (!operation)
        return false;
    operation->timeout = ANSWER_PATIENCE_SECONDS;
    bool answered = hs2_protocol.execute(operation, sql, strlen(sql), error);
    hs2_protocol.operation_free(operation);
    return answered;
}

bool hive_check_answers(const Sandbox *sandbox, GError **error)
{
    g_autoptr(GError) cause = NULL;
    g_autofree char *text = sandbox_url(sandbox, SANDBOX_HIVESERVER2, true);
    g_autoptr(HiveUrl) url = hive_url_parse(text, &cause);
    WireSession *session = url ? hs2_session_open(url, &cause) : NULL;
    bool answered = session && ask(session, "show databases", &cause);
    hs2_protocol.session_close(session);
    return answered || fail(error, ERROR_CONNECT,
                            "the sandbox's servers run, but do not answer: %s\n"
                            "See `mr3ctl local logs`; `mr3ctl local down` and then `up` restarts them.",
                            cause->message);
}

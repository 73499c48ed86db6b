/* What the Metastore and HiveServer2 share: one folder of settings, and the way their JVMs start. */
#include <netdb.h>

#include "base/template.h"
#include "sandbox/internal.h"

/* The sandbox's folder tmp/, by a path that never has a space. Hive and Tez would turn a space into %20, and so write
 * outside the sandbox. */
#define TEMPORARY "/proc/self/cwd/tmp"

bool sandbox_hive_check_host_name(GError **error)
{
    const char *name = g_get_host_name();
    struct addrinfo *addresses;
    if (getaddrinfo(name, NULL, NULL, &addresses) != 0)
        return fail(error, ERROR_FAILED,
                    "Hive needs this machine's name to resolve; add \"127.0.1.1 %s\" to /etc/hosts", name);
    freeaddrinfo(addresses);
    return true;
}

static char *fill_settings(const Sandbox *sandbox)
{
    g_autofree char *database_url = sandbox_url(sandbox, SANDBOX_POSTGRES, false);
    g_autofree char *port = g_strdup_printf("%d", sandbox_port(sandbox, SANDBOX_HIVESERVER2));
    const char *const pairs[][2] = {
        { "host", SANDBOX_HOST },
        { "user", SANDBOX_USER },
        { "database_url", database_url },
        { "postgres_password", sandbox_password(sandbox, SANDBOX_POSTGRES) },
        { "metastore_password", sandbox_password(sandbox, SANDBOX_METASTORE) },
        { "metastore_authentication", sandbox->open_metastore ? "NOSASL" : "CONFIG" },
        { "metastore_client_mode", sandbox->open_metastore ? "NOSASL" : "PLAIN" },
        { "hiveserver2_port", port },
        { "warehouse", sandbox->warehouse },
        { "temporary", TEMPORARY },
    };
    g_autoptr(json_t) values = json_object();
    for (size_t i = 0; i < G_N_ELEMENTS(pairs); i++)
        json_object_set_new(values, pairs[i][0], json_string_nocheck(pairs[i][1]));
    return template_fill("lib/sandbox/data/site.conf", values);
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
static char *render_java_arguments(const Sandbox *sandbox, const char *class_path)
{
    g_autoptr(GString) quoted = g_string_new(class_path);
    FOR_EACH (const char, jar, sandbox->jars)
        g_string_append_printf(quoted, ":%s", jar);
    g_string_replace(quoted, "\\", "\\\\", 0);
    g_string_replace(quoted, "\"", "\\\"", 0);
    return g_strdup_printf("%s-Djava.io.tmpdir=" TEMPORARY "\n-cp \"conf:%s\"\n", sandbox_data("java.args"),
                           quoted->str);
}

static bool link_task_jar(const char *conf, GError **error)
{
    g_autofree char *cache = sandbox_jar_folder();
    g_autofree char *target = g_build_filename(cache, SANDBOX_TASK_JAR, NULL);
    return sandbox_folder_link(conf, SANDBOX_TASK_JAR, target, error);
}

bool sandbox_hive_configure(const Sandbox *sandbox, const char *class_path, GError **error)
{
    g_autofree char *conf = sandbox_path(sandbox, "conf");
    g_autofree char *temporary = sandbox_path(sandbox, "tmp");
    g_autofree char *site = render_site(sandbox);
    g_autofree char *arguments = render_java_arguments(sandbox, class_path);
    g_autofree char *login = g_strconcat(SANDBOX_USER ":", sandbox_password(sandbox, SANDBOX_HIVESERVER2), NULL);
    /* All three site files are the same. Each part of Hadoop loads its defaults just before its own file, and those
     * defaults would override a setting that only an earlier file had. */
    const char *const files[][2] = {
        { "core-site.xml", site },  { "mapred-site.xml", site },
        { "hive-site.xml", site },  { "hive-log4j2.properties", sandbox_data("hive-log4j2.properties") },
        { "java.args", arguments }, { "login", login },
    };
    if (!file_remove_folder(temporary, error) || !sandbox_folder_make(temporary, error))
        return false;
    if (!sandbox_folder_make(sandbox->warehouse, error) || !sandbox_folder_make(conf, error) ||
        !link_task_jar(conf, error))
        return false;
    for (size_t i = 0; i < G_N_ELEMENTS(files); i++) {
        if (!sandbox_folder_write(conf, files[i][0], files[i][1], error))
            return false;
    }
    return true;
}

bool sandbox_hive_start(const Sandbox *sandbox, const char *server, const char *const *arguments, GError **error)
{
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    g_strv_builder_add_many(builder, sandbox->java, "@conf/java.args", NULL);
    g_strv_builder_addv(builder, (const char **)arguments);

    g_auto(GStrv) argv = g_strv_builder_end(builder);
    return sandbox_java_start(sandbox, server, sandbox->folder, (const char *const *)argv, error);
}

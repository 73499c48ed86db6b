#include "schema/installation.h"

#include <sys/stat.h>
#include <unistd.h>

#define LINK_NAME "schematool"

enum { LINK_LIMIT = 40 };

/* The two distributions have the same scripts under different names. */
typedef struct {
    const char *launcher, *env_script;
    const char *home_variable, *conf_variable, *class_path_variable;
} Layout;

static const Layout hive = { .launcher = "hive",
                             .env_script = "hive-env.sh",
                             .home_variable = "HIVE_HOME",
                             .conf_variable = "HIVE_CONF_DIR",
                             .class_path_variable = "HIVE_CLASSPATH" };

static const Layout standalone = { .launcher = "base",
                                   .env_script = "metastore-env.sh",
                                   .home_variable = "METASTORE_HOME",
                                   .conf_variable = "METASTORE_CONF_DIR",
                                   .class_path_variable = "METASTORE_CLASSPATH" };

/* Hive's scripts take an empty variable to be unset. */
static const char *get_variable(const char *name)
{
    const char *value = g_getenv(name);
    return value && *value ? value : NULL;
}

/* ---- The installation's files */

/* The version of the first jar on the class path whose name fits, as in hive-metastore-3.1.3.jar. */
static char *find_jar_version(const char *home, const char *name_pattern)
{
    g_autofree char *folder = g_build_filename(home, "lib", NULL);
    g_autofree char *pattern =
        g_strdup_printf("^%s-(\\d+\\.\\d+\\.\\d+(?:-(?:alpha|beta)-\\d)?).*\\.jar$", name_pattern);
    g_autoptr(GDir) jars = g_dir_open(folder, 0, NULL);
    g_autofree char *first_jar = NULL, *version = NULL;
    for (const char *jar; jars && (jar = g_dir_read_name(jars));) {
        g_auto(GStrv) parts = g_regex_split_simple(pattern, jar, G_REGEX_RAW, 0);
        if (g_strv_length(parts) < 2 || (first_jar && strcmp(first_jar, jar) < 0))
            continue;
        g_free(first_jar);
        g_free(version);
        first_jar = g_strdup(jar);
        version = g_strdup(parts[1]);
    }
    return g_steal_pointer(&version);
}

static char *find_version(const char *home)
{
    return find_jar_version(home, "hive-(?:standalone-)?metastore(?:-server)?");
}

static bool is_this_program(const char *path)
{
    struct stat file, program;
    if (stat(path, &file) != 0 || stat("/proc/self/exe", &program) != 0)
        return false;
    return file.st_dev == program.st_dev && file.st_ino == program.st_ino;
}

static char *find_launcher(const char *folder, const Layout *layout)
{
    g_autofree char *path = g_build_filename(folder, layout->launcher, NULL);
    if (!g_file_test(path, G_FILE_TEST_IS_REGULAR) || is_this_program(path))
        return NULL;
    return g_steal_pointer(&path);
}

static char *find_any_launcher(const char *folder, const Layout *preferred)
{
    const Layout *other = preferred == &hive ? &standalone : &hive;
    return find_launcher(folder, preferred) ?: find_launcher(folder, other);
}

/* ---- Which installation it is */

/* The folder of each link named schematool on the way to the program. One in /usr/bin may lead to one in Hive's bin. */
static GPtrArray *list_link_folders(const char *link)
{
    GPtrArray *folders = g_ptr_array_new_with_free_func(g_free);
    g_autofree char *path = g_canonicalize_filename(link, NULL);
    for (int step = 0; step < LINK_LIMIT; step++) {
        g_autofree char *folder = g_path_get_dirname(path), *target = g_file_read_link(path, NULL);
        if (g_str_has_suffix(path, "/" LINK_NAME))
            g_ptr_array_add(folders, g_strdup(folder));
        g_autofree char *real_folder = realpath(folder, NULL);
        if (!target || !real_folder)
            break;
        g_free(path);
        path = g_canonicalize_filename(target, real_folder);
    }
    return folders;
}

/* The first of the folders that is an installation's bin. Failing that, the first that at least has a launcher. */
static const char *choose_bin(const GPtrArray *folders, bool *has_jars)
{
    const char *with_launcher = NULL;
    for (guint i = 0; i < folders->len; i++) {
        const char *bin = folders->pdata[i];
        g_autofree char *home = g_path_get_dirname(bin);
        g_autofree char *version = find_version(home), *launcher = find_any_launcher(bin, &hive);
        *has_jars = version != NULL;
        if (*has_jars)
            return bin;
        if (launcher && !with_launcher)
            with_launcher = bin;
    }
    return with_launcher;
}

static const Layout *layout_of(const char *bin)
{
    g_autofree char *home = g_path_get_dirname(bin);
    g_autofree char *base = find_launcher(bin, &standalone), *hive_launcher = find_launcher(bin, &hive);
    g_autofree char *hive_jar = find_jar_version(home, "hive-metastore");
    if (hive_launcher)
        return &hive;
    return hive_jar && !base ? &hive : &standalone;
}

/* NULL when neither home is set. */
static const Layout *layout_of_variables(void)
{
    if (get_variable(standalone.home_variable))
        return &standalone;
    return get_variable(hive.home_variable) ? &hive : NULL;
}

/* ---- What its scripts do before they start Java */

static void set_default(const char *variable, const char *folder, const char *below)
{
    g_autofree char *path = g_build_filename(folder, below, NULL);
    if (!get_variable(variable))
        g_setenv(variable, path, true);
}

/* Runs hive-env.sh or metastore-env.sh in bash, and takes on the environment that it leaves. As under Hive's launcher,
 * the script finds the tool's path in $0 and the service's name in $SERVICE. */
static bool run_env_script(const char *link, const Layout *layout, GError **error)
{
    g_autofree char *script = g_build_filename(g_getenv(layout->conf_variable), layout->env_script, NULL);
    if (!g_file_test(script, G_FILE_TEST_IS_REGULAR))
        return true;
    /* GLib gives the output as a string, so base64 carries the NULs between the variables. */
    const char *commands = "SERVICE=schemaTool; bin=${0%/*}; env_script=$1; shift; . \"$env_script\" >&2; "
                           "command -p env -0 | command -p base64";
    g_autofree char *path = g_canonicalize_filename(link, NULL), *output = NULL;
    const char *argv[] = { "bash", "-c", commands, path, script, NULL };
    g_autoptr(GError) fault = NULL;
    if (!g_spawn_sync(NULL, (char **)argv, NULL, G_SPAWN_SEARCH_PATH, NULL, NULL, &output, NULL, NULL, &fault))
        return fail(error, ERROR_FAILED, "cannot run %s, which needs bash: %s", script, fault->message);
    gsize length = 0;
    g_autofree char *variables = (char *)g_base64_decode(output, &length);
    if (length == 0 || variables[length - 1] != '\0')
        return fail(error, ERROR_FAILED, "%s ended the shell that read it; see what it does when run by bash", script);

    clearenv();
    for (char *next = variables; next < variables + length;) {
        char *value = next;
        next += strlen(next) + 1;
        const char *name = strsep(&value, "=");
        if (value && *name)
            g_setenv(name, value, true);
    }
    return true;
}

/* ---- Site files */

static void add_folder(GPtrArray *folders, const char *variable, const char *below)
{
    if (get_variable(variable))
        g_ptr_array_add(folders, g_build_filename(get_variable(variable), below, NULL));
}

static void add_class_path(GPtrArray *folders, const char *variable)
{
    g_auto(GStrv) entries = g_strsplit(get_variable(variable) ?: "", ":", -1);
    for (char **entry = entries; *entry; entry++) {
        if (**entry)
            g_ptr_array_add(folders, g_strdup(*entry));
    }
}

/* Hive takes each file from the first folder that has it: those of the class path, which only a launcher sets up, and
 * then those of four variables. */
static GStrv find_site_files(const Layout *launched)
{
    g_autoptr(GPtrArray) folders = g_ptr_array_new_with_free_func(g_free);
    if (launched) {
        add_folder(folders, launched->conf_variable, NULL);
        add_class_path(folders, "HADOOP_CLASSPATH");
        add_class_path(folders, launched->class_path_variable);
        if (get_variable("HADOOP_CONF_DIR"))
            add_folder(folders, "HADOOP_CONF_DIR", NULL);
        else
            add_folder(folders, "HADOOP_HOME", "etc/hadoop");
    }
    add_folder(folders, standalone.conf_variable, NULL);
    add_folder(folders, standalone.home_variable, "conf");
    add_folder(folders, hive.conf_variable, NULL);
    add_folder(folders, hive.home_variable, "conf");

    static const char *const names[] = { "hive-site.xml", "hivemetastore-site.xml", "metastore-site.xml" };
    g_autoptr(GStrvBuilder) files = g_strv_builder_new();
    for (size_t name = 0; name < G_N_ELEMENTS(names); name++) {
        for (guint i = 0; i < folders->len; i++) {
            g_autofree char *path = g_build_filename(folders->pdata[i], names[name], NULL);
            if (g_file_test(path, G_FILE_TEST_IS_REGULAR)) {
                g_strv_builder_add(files, path);
                break;
            }
        }
    }
    return g_strv_builder_end(files);
}

/* Sets the variables as the launcher beside the link would. *layout stays as it is when there is no installation. */
static bool enter_installation(SchemaInstallation *installation, const char *link, const Layout **layout,
                               GError **error)
{
    g_autoptr(GPtrArray) folders = list_link_folders(link);
    bool has_jars = false;
    const char *bin = choose_bin(folders, &has_jars);
    if (bin && (has_jars || !*layout)) {
        *layout = layout_of(bin);
        g_autofree char *home = g_path_get_dirname(bin);
        set_default((*layout)->home_variable, home, NULL);
    }
    if (!*layout)
        return true;

    const char *home = g_getenv((*layout)->home_variable);
    g_autofree char *home_bin = g_build_filename(home, "bin", NULL);
    if (bin)
        installation->launcher = find_any_launcher(bin, *layout);
    if (!installation->launcher)
        installation->launcher = find_any_launcher(home_bin, *layout);
    set_default((*layout)->conf_variable, home, "conf");
    return run_env_script(link, *layout, error);
}

SchemaInstallation *schema_installation_find(const char *link, GError **error)
{
    g_autoptr(SchemaInstallation) installation = g_new0(SchemaInstallation, 1);
    installation->environment = g_get_environ();
    const Layout *layout = layout_of_variables();
    if (link && !enter_installation(installation, link, &layout, error))
        return NULL;
    if (layout && get_variable(layout->home_variable))
        installation->version = find_version(get_variable(layout->home_variable));
    installation->site_files = find_site_files(link ? layout : NULL);
    return g_steal_pointer(&installation);
}

void schema_installation_free(SchemaInstallation *installation)
{
    if (!installation)
        return;
    g_free(installation->version);
    g_strfreev(installation->site_files);
    g_free(installation->launcher);
    g_strfreev(installation->environment);
    g_free(installation);
}

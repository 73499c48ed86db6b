/* The sandbox's Spark Thrift Server, which runs its tasks in its own process. Its one catalog has the Metastore's
 * external and Iceberg tables. */
#include <signal.h>

#include "base/template.h"
#include "hive/hs2/hs2.h"
#include "sandbox/internal.h"

/* Hive 4's client of the Metastore comes before Spark's own, whose calls Hive 4 has dropped, so that Iceberg gets it.
 */
#define CLASS_PATH "conf:metastore-common.jar:metastore.jar:iceberg.jar:jars/*:login.jar"
#define CLIENT_SOURCE "RetryingMetaStoreClient.java"

static const SandboxPackage spark = {
    .url = SANDBOX_CONDA_FORGE "noarch/pyspark-4.1.2-pyhd8ed1ab_0.conda",
    .sha256 = "9dae1f7f07f25ae42e0771e1042ded716f47f3519205673e3b459cde9e4f0b67",
    .megabytes = 447,
    .inside = "site-packages/pyspark/jars",
};

static const SandboxPackage iceberg = {
    .url = SANDBOX_MAVEN_CENTRAL "org/apache/iceberg/iceberg-spark-runtime-4.1_2.13/1.12.0/"
                                 "iceberg-spark-runtime-4.1_2.13-1.12.0.jar",
    .sha256 = "3123c3798af642dd537230923548e013ef41cc28b6626e5225808cf5670a0f82",
    .megabytes = 48,
};

static const SandboxPackage java = {
    .url = SANDBOX_CONDA_FORGE "linux-64/openjdk-21.0.10-ha668962_0.conda",
    .sha256 = "87126a0022812fb81df02f6807a6c844bf43bffbf51a1320fbc41647cae0fcb2",
    .megabytes = 186,
    .inside = "lib/jvm/bin/java",
};

/* Hive's class path starts with the jar of our own classes, one of which checks the password. */
static bool fetch(SandboxLaunch *launch, GError **error)
{
    launch->programs = sandbox_jars_prepare(launch->java_folder, error);
    if (launch->programs)
        *strchrnul(launch->programs, ':') = '\0';
    return launch->programs != NULL;
}

static char *fill_settings(const Sandbox *sandbox)
{
    g_autofree char *metastore = sandbox_url(sandbox, SANDBOX_METASTORE, false);
    g_autoptr(json_t) values =
        json_pack("{ss si ss ss ss? ss ss si}", "host", SANDBOX_HOST, "port", sandbox_port(sandbox, SANDBOX_SPARK),
                  "user", SANDBOX_USER, "metastore", metastore, "metastore_password",
                  sandbox->open_metastore ? NULL : sandbox_password(sandbox, SANDBOX_METASTORE), "warehouse",
                  sandbox->warehouse, "hive_version", SANDBOX_HIVE_VERSION, "cores", (int)g_get_num_processors());
    return template_fill("lib/sandbox/data/spark/spark.properties", values);
}

/* The settings and the class path name these links, whose paths have no awkward characters. */
static bool link_programs(const SandboxLaunch *launch, const char *folder, GError **error)
{
    g_autofree char *jars = sandbox_package_path(&spark), *iceberg_jar = sandbox_package_path(&iceberg);
    g_autofree char *hive_jars = sandbox_jar_folder();
    const char *const links[][2] = {
        { "jars", jars },
        { "iceberg.jar", iceberg_jar },
        { "login.jar", launch->programs },
        { "hive-jars", hive_jars },
        { "metastore.jar", "hive-jars/org.apache.hive.hive-metastore-" SANDBOX_HIVE_VERSION ".jar" },
        { "metastore-common.jar",
          "hive-jars/org.apache.hive.hive-standalone-metastore-common-" SANDBOX_HIVE_VERSION ".jar" },
    };
    for (size_t i = 0; i < G_N_ELEMENTS(links); i++) {
        if (!sandbox_folder_link(folder, links[i][0], links[i][1], error))
            return false;
    }
    return true;
}

static bool compile_client(const char *java_folder, const char *folder, const char *conf, GError **error)
{
    const char *argv[] = {
        "javac", "--release", "11", "-proc:none", "-cp", "hive-jars/*", "-d", "conf", ("conf/" CLIENT_SOURCE), NULL
    };
    return sandbox_folder_write(conf, CLIENT_SOURCE, sandbox_data("spark/" CLIENT_SOURCE), error) &&
           sandbox_java_run_tool(java_folder, folder, argv, error);
}

static bool configure(const SandboxLaunch *launch, GError **error)
{
    const Sandbox *sandbox = launch->sandbox;
    g_autofree char *folder = sandbox_path(sandbox, SANDBOX_SPARK);
    g_autofree char *conf = g_build_filename(folder, "conf", NULL), *temporary = g_build_filename(folder, "tmp", NULL);
    g_autofree char *settings = fill_settings(sandbox);
    g_autofree char *login = g_strconcat(SANDBOX_USER ":", sandbox_password(sandbox, SANDBOX_SPARK), NULL);
    if (!file_remove_folder(temporary, error) || !sandbox_folder_make(temporary, error) ||
        !sandbox_folder_make(conf, error))
        return false;
    return link_programs(launch, folder, error) && compile_client(launch->java_folder, folder, conf, error) &&
           sandbox_folder_write(conf, "spark.properties", settings, error) &&
           sandbox_folder_write(conf, "login", login, error) &&
           sandbox_folder_write(conf, "log4j2.properties", sandbox_data("spark/log4j2.properties"), error) &&
           sandbox_folder_write(conf, "java.args", sandbox_data("spark/java.args"), error);
}

static bool start(const SandboxLaunch *launch, GError **error)
{
    g_autofree char *program = sandbox_package_path(&java), *heap = sandbox_engine_heap_flag(launch->sandbox);
    g_autofree char *folder = sandbox_path(launch->sandbox, SANDBOX_SPARK);
    const char *const argv[] = { program,
                                 "@conf/java.args",
                                 heap,
                                 "-cp",
                                 CLASS_PATH,
                                 "org.apache.spark.deploy.SparkSubmit",
                                 "--properties-file",
                                 "conf/spark.properties",
                                 "--class",
                                 "org.apache.spark.sql.hive.thriftserver.HiveThriftServer2",
                                 "spark-internal",
                                 NULL };
    return sandbox_java_start(launch->sandbox, SANDBOX_SPARK, folder, argv, error);
}

static bool is_ready(const Sandbox *sandbox)
{
    return sandbox_engine_has_logged(sandbox, SANDBOX_SPARK, "HiveThriftServer2 started");
}

static bool check_answers(const Sandbox *sandbox, GError **error)
{
    return sandbox_engine_check_answers(sandbox, SANDBOX_SPARK, &hs2_protocol, sandbox_engine_open_hs2, error);
}

const SandboxServer sandbox_spark = {
    .name = SANDBOX_SPARK,
    .is_optional = true,
    .runs_sql = true,
    .starts_after = SANDBOX_METASTORE,
    .stop_signal = SIGTERM,
    .packages = (const SandboxPackage *const[]){ &spark, &iceberg, &java, NULL },
    .check = sandbox_java_check_processor,
    .fetch = fetch,
    .configure = configure,
    .start = start,
    .is_ready = is_ready,
    .initialize = check_answers,
    .check_answers = check_answers,
    .format_url = sandbox_engine_hs2_url,
};

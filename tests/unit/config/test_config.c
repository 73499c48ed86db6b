#include "tests/unit/unit.h"

#include <glib/gstdio.h>

#include "base/secret.h"
#include "config/config.h"

static Options *read_config(const char *yaml)
{
    Options *options =
        options_new((const OptionGroup *const[]){ &config_basics_group, &config_metastore_group, &config_database_group,
                                                  &config_hive_group, &config_variables_group, NULL });
    g_autofree char *path = NULL;
    g_close(g_file_open_tmp(NULL, &path, NULL), NULL);
    assert_true(g_file_set_contents(path, yaml, -1, NULL));
    g_autoptr(GError) error = NULL;
    bool sound = options_read_file(options, path, NULL, &error) && options_check(options, &error);
    g_unlink(path);
    if (!sound)
        fail_msg("%s", error->message);
    return options;
}

static void assert_text(char *text, const char *expected)
{
    assert_string_equal(text ?: "(none)", expected ?: "(none)");
    g_free(text);
}

static void database_urls(void **state G_GNUC_UNUSED)
{
    static const char *const cases[][2] = {
        { "databaseHost: h",
          "jdbc:mysql://h/d?createDatabaseIfNotExist=true&useSSL=false&allowPublicKeyRetrieval=true" },
        { "databaseHost: h, enableMetastoreDatabaseSsl: true",
          "jdbc:mysql://h/d?createDatabaseIfNotExist=true&useSSL=true&requireSSL=true&verifyServerCertificate=true" },
        { "dbType: postgres, databaseHost: '::1', databasePortRaw: 5", "jdbc:postgresql://[::1]:5/d" },
        { "dbType: MSSQL, databaseHost: h, enableMetastoreDatabaseSsl: true",
          "jdbc:sqlserver://h;DatabaseName=d;encrypt=true;" },
        { "databaseHost: 'a, b:7', databasePortRaw: 5",
          "jdbc:mysql://a:5,b:7/d?createDatabaseIfNotExist=true&useSSL=false&allowPublicKeyRetrieval=true" },
        { "dbType: POSTGRES, databaseHost: '[::1]:6,::2', enableMetastoreDatabaseSsl: true",
          "jdbc:postgresql://[::1]:6,[::2]/d?targetServerType=master&ssl=true" },
        { "dbType: MSSQL, databaseHost: 'a,b'", "jdbc:sqlserver://a;DatabaseName=d;encrypt=false;failoverPartner=b;" },
        { "dbType: ORACLE, databaseHost: h", "jdbc:oracle:thin:@//h/d" },
        { "dbType: DERBY", "jdbc:derby:;databaseName=/opt/mr3-run/work-dir/derby/d;create=true" },
        { "dbType: POSTGRES", NULL },
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autofree char *yaml = g_strdup_printf("metastore: {databaseName: d, %s}", cases[i][0]);
        g_autoptr(Options) options = read_config(yaml);
        assert_text(config_database_url(options_get(options, &config_database_group)), cases[i][1]);
    }
}

static void a_database_name_stays_a_name(void **state G_GNUC_UNUSED)
{
    ConfigDatabase database = { .type = CONFIG_POSTGRES, .host = "h", .name = "a b?ssl=0;}%é" };
    assert_text(config_database_url(&database), "jdbc:postgresql://h/a%20b%3Fssl%3D0%3B%7D%25%C3%A9");
    database.type = CONFIG_MSSQL;
    assert_text(config_database_url(&database), "jdbc:sqlserver://h;DatabaseName={a b?ssl=0;}}%é};encrypt=false;");
}

static bool holds_login(const char *text)
{
    return secret_risk("", text) == SECRET_CERTAIN;
}

static void logins_are_told_from_ports_and_paths(void **state G_GNUC_UNUSED)
{
    assert_true(holds_login("http://u:1234@h:9000"));
    assert_true(holds_login("s3a://key:a/b@bucket"));
    assert_true(holds_login("jdbc:sqlserver://h;trustStorePassword=x"));
    assert_false(holds_login("hdfs://h:8020/user/a@b"));
    assert_false(holds_login("kms://http@h:9292/kms"));
    assert_false(holds_login("hdfs://[::1]:8020/a@b"));
    assert_false(holds_login("jdbc:mysql://h/d?password=${env.P}"));
}

static void hiveserver2_urls(void **state G_GNUC_UNUSED)
{
    static const char *const cases[][2] = {
        { "", NULL },
        { "basics: {hiveserver2Ip: 10.0.0.1, hiveserver2IpHostname: h}", "jdbc:hive2://10.0.0.1:9852/" },
        { "basics: {hiveserver2IpHostname: h, hiveserver2Port: 10000}\nhive: {authentication: nosasl}",
          "jdbc:hive2://h:10000/;auth=noSasl" },
        { "basics: {hiveserver2Ip: 10.0.0.1, hiveserver2IpHostname: h, kerberos: {realm: R}}\n"
          "hive: {authentication: KERBEROS, enableSsl: true, transportMode: http}",
          "jdbc:hive2://h:10001/;transportMode=http;httpPath=cliservice;ssl=true;principal=hive/h@R" },
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(Options) options = read_config(cases[i][0]);
        assert_text(config_hiveserver2_url(options_get(options, &config_basics_group),
                                           options_get(options, &config_hive_group)),
                    cases[i][1]);
    }
}

static void storage_and_metastore(void **state G_GNUC_UNUSED)
{
    g_autoptr(Options) options = read_config("basics: {s3aEndpoint: 'h:9000', s3aEnableSsl: true, hiveVersion: 3}\n"
                                             "metastore: {host: m}\n"
                                             "secret: {secretEnvVars: [{name: A, value: b}]}");
    const ConfigBasics *basics = options_get(options, &config_basics_group);
    assert_text(config_s3_url(basics), "https://h:9000");
    assert_string_equal(config_schema_version(basics), "3.1.0");
    assert_text(config_metastore_uri(options_get(options, &config_metastore_group)), "thrift://m:9083");
    assert_string_equal(config_variable(options_get(options, &config_variables_group), "A"), "b");
    assert_null(config_variable(options_get(options, &config_variables_group), "B"));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(database_urls),
        cmocka_unit_test(a_database_name_stays_a_name),
        cmocka_unit_test(logins_are_told_from_ports_and_paths),
        cmocka_unit_test(hiveserver2_urls),
        cmocka_unit_test(storage_and_metastore),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

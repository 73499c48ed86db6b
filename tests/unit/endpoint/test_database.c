/* Which database is chosen, and which password would go to it. Nothing here connects. */
#include "tests/unit/unit.h"

#include <glib/gstdio.h>

#include "endpoint/database.h"

static const ConfigDatabase no_file = { 0 };
static const ConfigDatabase file = {
    .type = CONFIG_POSTGRES, .host = "a.invalid,b.invalid:7", .name = "hive", .user = "file", .password = "file-pw"
};

static char *running_sandbox(GError **error G_GNUC_UNUSED)
{
    return g_strdup("jdbc:postgresql://127.0.0.1:1/metastore?user=mr3ctl&password=sandbox-pw");
}

static EndpointDatabaseRequest with_file(const char *url)
{
    return (EndpointDatabaseRequest){ .url = url, .config_path = "mr3ctl.yaml", .configured = &file };
}

/* `expected` is "SERVERS USER:PASSWORD", with - for no password, or else part of the error. */
static void assert_chosen(const EndpointDatabaseRequest *request, const char *expected)
{
    g_autoptr(GError) error = NULL;
    g_autoptr(EndpointDatabase) database = endpoint_database_choose(request, &error);
    if (!database) {
        assert_contains(error->message, expected);
        return;
    }
    const DbAddress *address = database->address;
    g_autofree char *servers = db_address_list_servers(address);
    g_autofree char *chosen = g_strdup_printf("%s %s:%s", servers, address->user, address->password ?: "-");
    assert_string_equal(chosen, expected);
}

static void the_files_login_goes_only_to_the_files_servers(void **state G_GNUC_UNUSED)
{
    static const char *const cases[][2] = {
        { NULL, "a.invalid:5432,b.invalid:7 file:file-pw" },
        { "jdbc:postgresql://B.invalid:9/other", "B.invalid:9 file:file-pw" },
        { "jdbc:postgresql://c.invalid/hive", "no user is named" },
        { "jdbc:postgresql://c.invalid/hive?user=u", "c.invalid:5432 u:-" },
        { "jdbc:postgresql://a.invalid,c.invalid/hive?user=u", "a.invalid:5432,c.invalid:5432 u:-" },
        { "jdbc:postgresql://a.invalid.c.invalid/hive?user=u", "a.invalid.c.invalid:5432 u:-" },
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        EndpointDatabaseRequest request = with_file(cases[i][0]);
        assert_chosen(&request, cases[i][1]);
    }
}

static void a_flag_beats_the_url_which_beats_the_environment_which_beats_the_file(void **state G_GNUC_UNUSED)
{
    EndpointDatabaseRequest request = with_file("jdbc:postgresql://a.invalid/hive");
    request.password.text = "given-pw";
    assert_chosen(&request, "a.invalid:5432 file:given-pw");
    request.url = "jdbc:postgresql://a.invalid/hive?password=url-pw";
    assert_chosen(&request, "a.invalid:5432 file:url-pw");
    request.password.by_flag = true;
    request.user = "given";
    assert_chosen(&request, "a.invalid:5432 given:given-pw");
}

static void the_sandbox_takes_a_password_from_a_flag_only(void **state G_GNUC_UNUSED)
{
    EndpointDatabaseRequest request = { .password.text = "given-pw",
                                        .configured = &no_file,
                                        .find_sandbox_url = running_sandbox };
    assert_chosen(&request, "127.0.0.1:1 mr3ctl:sandbox-pw");
    request.password.by_flag = true;
    assert_chosen(&request, "127.0.0.1:1 mr3ctl:given-pw");
}

static void the_sandboxs_password_goes_nowhere_else(void **state G_GNUC_UNUSED)
{
    EndpointDatabaseRequest request = { .url = "jdbc:postgresql://c.invalid/metastore?user=mr3ctl",
                                        .configured = &no_file,
                                        .find_sandbox_url = running_sandbox };
    assert_chosen(&request, "c.invalid:5432 mr3ctl:-");
    request.local = true;
    assert_chosen(&request, "--local means the sandbox");
}

static void the_placeholder_of_a_key_store_is_not_sent(void **state G_GNUC_UNUSED)
{
    ConfigDatabase configured = file;
    configured.password = "_";
    EndpointDatabaseRequest request = { .config_path = "mr3ctl.yaml", .configured = &configured };
    g_autoptr(EndpointDatabase) database = endpoint_database_choose(&request, NULL);
    assert_null(database->address->password);
    assert_true(database->has_key_store);
}

static void a_site_files_database_does_not_get_the_configurations_password(void **state G_GNUC_UNUSED)
{
    g_autofree char *folder = g_dir_make_tmp(NULL, NULL);
    g_autofree char *path = g_build_filename(folder, "hive-site.xml", NULL);
    assert_true(g_file_set_contents(path,
                                    "<configuration><property><name>javax.jdo.option.ConnectionURL</name>"
                                    "<value>jdbc:mysql://c.invalid/hive?user=site</value></property></configuration>",
                                    -1, NULL));
    EndpointDatabaseRequest request = with_file(NULL);
    request.site_files = (char *[]){ path, NULL };
    assert_chosen(&request, "c.invalid:3306 site:-");
    g_remove(path);
    g_rmdir(folder);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_files_login_goes_only_to_the_files_servers),
        cmocka_unit_test(a_flag_beats_the_url_which_beats_the_environment_which_beats_the_file),
        cmocka_unit_test(the_sandbox_takes_a_password_from_a_flag_only),
        cmocka_unit_test(the_sandboxs_password_goes_nowhere_else),
        cmocka_unit_test(the_placeholder_of_a_key_store_is_not_sent),
        cmocka_unit_test(a_site_files_database_does_not_get_the_configurations_password),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

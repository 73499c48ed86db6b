#include "tests/unit/unit.h"

#include "tpcds/launch/pod_access.h"

typedef struct {
    ConfigBasics basics;
    ConfigHive hive;
    ConfigMetastore metastore;
    ConfigLogin login;
    ConfigVariables variables;
    LaunchStack stack;
} Fixture;

static int set_up(void **state)
{
    Fixture *fixture = *state = g_new(Fixture, 1);
    *fixture = (Fixture){
        .basics = { .namespace = "hivemr3", .kerberos.realm = "EXAMPLE.COM" },
        .login = { .principal = "me@EXAMPLE.COM", .keytab = "my.keytab", .ca_file = "ca.pem", .password = "mine" },
        .variables.variables = g_ptr_array_new(),
        .stack = {
            .basics = &fixture->basics,
            .hive = &fixture->hive,
            .metastore = &fixture->metastore,
            .login = &fixture->login,
            .variables = &fixture->variables,
        },
    };
    return 0;
}

static int tear_down(void **state)
{
    g_ptr_array_unref(((Fixture *)*state)->variables.variables);
    g_free(*state);
    return 0;
}

static void add_stack_keys(Fixture *fixture)
{
    static ConfigVariable variables[] = {
        { .name = "AWS_ACCESS_KEY_ID", .value = "stack-id" },
        { .name = "AWS_SECRET_ACCESS_KEY", .value = "stack-secret" },
        { .name = "UNRELATED", .value = "other" },
    };
    for (size_t i = 0; i < G_N_ELEMENTS(variables); i++)
        g_ptr_array_add(fixture->variables.variables, &variables[i]);
}

static void the_pods_get_the_stacks_keys_and_never_the_users(void **state)
{
    Fixture *fixture = *state;
    g_setenv("AWS_ACCESS_KEY_ID", "user-id", true);
    g_setenv("AWS_SECRET_ACCESS_KEY", "user-secret", true);
    S3Settings s3 = { .provider = S3_PROVIDER_KEYS, .access_key = "user-id", .secret_key = "user-secret" };
    g_auto(LaunchCredentials) refused = { 0 }, chosen = { 0 };
    g_autoptr(GError) error = NULL;
    assert_false(launch_credentials_choose(&refused, &fixture->stack, "s3a://bucket/d", &s3, NULL, &error));
    assert_true(error_is(error, ERROR_USAGE));

    add_stack_keys(fixture);
    assert_true(launch_credentials_choose(&chosen, &fixture->stack, "s3a://bucket/d", &s3, NULL, NULL));
    assert_int_equal(json_object_size(chosen.variables), 2);
    assert_string_equal(json_get_text(chosen.variables, "AWS_SECRET_ACCESS_KEY"), "stack-secret");
}

static void the_pods_get_no_credential_that_they_will_not_use(void **state)
{
    Fixture *fixture = *state;
    add_stack_keys(fixture);
    fixture->hive.authentication = CONFIG_AUTH_KERBEROS;
    g_auto(LaunchCredentials) on_volume = { 0 }, by_role = { 0 };
    assert_true(launch_credentials_choose(&on_volume, &fixture->stack, "/opt/mr3-run/work-dir/d", &(S3Settings){ 0 },
                                          NULL, NULL));
    assert_true(!json_object_size(on_volume.variables) && !on_volume.keytab && !on_volume.login_ca_file);
    assert_false(on_volume.as_worker);

    S3Settings s3 = { .provider = S3_PROVIDER_WEB_IDENTITY };
    assert_true(launch_credentials_choose(&by_role, &fixture->stack, "s3a://bucket/d", &s3, NULL, NULL));
    assert_true(by_role.as_worker && !json_object_size(by_role.variables));
}

static void the_keytab_goes_along_for_the_stacks_metastore_only(void **state)
{
    Fixture *fixture = *state;
    fixture->hive.authentication = CONFIG_AUTH_KERBEROS;
    const char *location = "/opt/mr3-run/work-dir/d";
    LaunchMetastore own = { 0 }, other = { .uri = "thrift://other", .user = "u", .password = "p", .tls = true };
    g_auto(LaunchCredentials) for_own = { 0 }, for_other = { 0 }, lacking = { 0 };
    assert_true(launch_credentials_choose(&for_own, &fixture->stack, location, &(S3Settings){ 0 }, &own, NULL));
    assert_string_equal(for_own.keytab, "my.keytab");

    assert_true(launch_credentials_choose(&for_other, &fixture->stack, location, &(S3Settings){ 0 }, &other, NULL));
    assert_null(for_other.keytab);
    assert_null(launch_metastore_principal(&fixture->stack, &other));
    assert_string_equal(json_get_text(for_other.variables, "MR3CTL_METASTORE_PASSWORD"), "p");
    assert_string_equal(for_other.login_ca_file, "ca.pem");

    fixture->login.keytab = NULL;
    assert_false(launch_credentials_choose(&lacking, &fixture->stack, location, &(S3Settings){ 0 }, &own, NULL));
}

static void a_location_must_be_one_that_pods_reach(void **state)
{
    const Fixture *fixture = *state;
    DatasetTarget target = { .location = "file:///opt/mr3-run/work-dir//d/" };
    g_autofree char *spelt = launch_pod_location(&target, &fixture->stack, NULL);
    assert_string_equal(spelt, "/opt/mr3-run/work-dir/d");
    const char *refused[] = { "data", "/tmp/d", "/opt/mr3-run/work-dir/../conf", NULL };
    for (size_t i = 0; i < G_N_ELEMENTS(refused); i++) {
        target.location = refused[i];
        assert_null(launch_pod_location(&target, &fixture->stack, NULL));
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_setup_teardown(the_pods_get_the_stacks_keys_and_never_the_users, set_up, tear_down),
        cmocka_unit_test_setup_teardown(the_pods_get_no_credential_that_they_will_not_use, set_up, tear_down),
        cmocka_unit_test_setup_teardown(the_keytab_goes_along_for_the_stacks_metastore_only, set_up, tear_down),
        cmocka_unit_test_setup_teardown(a_location_must_be_one_that_pods_reach, set_up, tear_down),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

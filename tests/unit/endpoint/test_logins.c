/* Which server is chosen, and which login may go to it. Nothing here connects: the addresses are only text. */
#include "endpoint/servers.h"
#include "tests/unit/unit.h"

#define GIVEN_URL "jdbc:hive2://given.invalid:1/"
#define CONFIG_URL "jdbc:hive2://config.invalid:10000/"
#define SANDBOX_URL "jdbc:hive2://127.0.0.1:2/default;user=mr3ctl;password=sandbox-pw"
#define OWN_DRIVER "Driver=/own.so;"
#define CONFIG_FILES "TrustedCerts=/config.pem;kerberosClientPrincipal=config-client;kerberosKeytab=/config.keytab;"

#define FLAG(value) ((EndpointValue){ .text = (value), .by_flag = true })
#define ENVIRONMENT(value) ((EndpointValue){ .text = (value) })

enum { SANDBOX_METASTORE_PORT = 3 };

typedef struct {
    ConfigBasics basics;
    ConfigHive hive;
    ConfigLogin login;
    ConfigMetastore metastore;
    EndpointRequest request;
} Fixture;

/* A running sandbox, no flags, and a configuration that has a login but names no server. */
static int set_up(void **state)
{
    Fixture *fixture = g_new0(Fixture, 1);
    fixture->basics.hiveserver2_port = 10000;
    fixture->login = (ConfigLogin){ .user = "config-user",
                                    .password = "config-pw",
                                    .ca_file = "/config.pem",
                                    .principal = "config-client",
                                    .keytab = "/config.keytab" };
    fixture->metastore.fallback_uris = g_ptr_array_new();
    EndpointRequest *request = &fixture->request;
    request->driver_path = "/own.so";
    request->config = (EndpointConfig){ .path = "mr3ctl.yaml",
                                        .basics = &fixture->basics,
                                        .hive = &fixture->hive,
                                        .login = &fixture->login,
                                        .metastore = &fixture->metastore };
    request->sandbox.url = g_strdup(SANDBOX_URL);
    request->sandbox.metastore = (EndpointSandboxMetastore){ .host = "127.0.0.1",
                                                             .port = SANDBOX_METASTORE_PORT,
                                                             .has_login = true,
                                                             .user = "mr3ctl",
                                                             .password = "sandbox-metastore-pw" };
    *state = fixture;
    return 0;
}

static int tear_down(void **state)
{
    Fixture *fixture = *state;
    endpoint_request_clear(&fixture->request);
    g_ptr_array_unref(fixture->metastore.fallback_uris);
    g_free(fixture);
    return 0;
}

static EndpointRequest *request_of(void **state)
{
    return &((Fixture *)*state)->request;
}

/* Makes the configuration name a HiveServer2 and a Metastore. */
static EndpointRequest *deploy(void **state)
{
    Fixture *fixture = *state;
    fixture->basics.hiveserver2_ip = "config.invalid";
    fixture->metastore.host = "config-metastore.invalid";
    fixture->request.config.describes_deployment = true;
    return &fixture->request;
}

static void stop_sandbox(EndpointRequest *request)
{
    endpoint_request_clear(request);
    request->sandbox.metastore.host = NULL;
    error_set(&request->sandbox.error, ERROR_CONNECT, "the sandbox is not running");
}

/* ---- The server for SQL */

static void assert_sends(const EndpointRequest *request, const char *connection_string)
{
    g_autoptr(OdbcTarget) target = endpoint_sql_choose(request, NULL);
    assert_non_null(target);
    assert_string_equal(target->connection_string, connection_string);
}

static void assert_refused(const EndpointRequest *request, ErrorCode code, const char *message)
{
    g_autoptr(GError) error = NULL;
    assert_null(endpoint_sql_choose(request, &error));
    assert_true(error_is(error, code));
    assert_contains(error->message, message);
}

static void another_engine_gets_its_own_login_and_not_that_of_hive(void **state)
{
    EndpointRequest *request = deploy(state);
    ConfigEngineServers engines = { .trino = { .url = "jdbc:trino://trino.invalid:443", .password = "trino-pw" } };
    request->config.engines = &engines;
    request->engine_is_given = true;
    request->engine = CONFIG_ENGINE_TRINO;
    request->url = ENVIRONMENT(GIVEN_URL);
    assert_sends(request, "Driver=/own.so;URL=jdbc:trino://trino.invalid:443;PWD=trino-pw;");
    request->engine = CONFIG_ENGINE_SPARK;
    assert_refused(request, ERROR_USAGE, "set engines.spark.url");
    engines.spark = engines.trino;
    assert_refused(request, ERROR_USAGE, "another engine's kind of URL");
    request->url.by_flag = true;
    assert_refused(request, ERROR_USAGE, "leave it out beside --url");
}

static void the_first_source_that_applies_decides(void **state)
{
    EndpointRequest *request = request_of(state);
    assert_int_equal(endpoint_sql_source(request), ENDPOINT_FROM_SANDBOX);
    deploy(state);
    assert_int_equal(endpoint_sql_source(request), ENDPOINT_FROM_CONFIG);
    request->config.needs_tunnel = true;
    assert_int_equal(endpoint_sql_source(request), ENDPOINT_FROM_TUNNEL);
    assert_false(endpoint_sql_is_given(request));
    request->url = ENVIRONMENT(GIVEN_URL);
    assert_int_equal(endpoint_sql_source(request), ENDPOINT_FROM_URL);
    assert_true(endpoint_sql_is_given(request));
    request->dsn = "other";
    assert_sends(request, "DSN=other;");
    request->dsn = NULL;
    request->local = true;
    assert_sends(request, OWN_DRIVER "URL={" SANDBOX_URL "};");
    assert_false(endpoint_sql_is_given(request));
}

static void flags_that_conflict_are_refused(void **state)
{
    EndpointRequest *request = request_of(state);
    for (unsigned flags = 0; flags < 16; flags++) {
        request->url = flags & 1 ? FLAG(GIVEN_URL) : ENVIRONMENT(NULL);
        request->dsn = flags & 2 ? "other" : NULL;
        request->odbc = flags & 4 ? "Driver=other" : NULL;
        request->local = flags & 8;
        if (__builtin_popcount(flags) > 1)
            assert_refused(request, ERROR_USAGE, "give only one of --url");
    }
    request->hive3 = request->hive4 = true;
    assert_refused(request, ERROR_USAGE, "give only one of --hivesrc3");
}

static void a_deployment_never_falls_back_to_the_sandbox(void **state)
{
    EndpointRequest *request = request_of(state);
    request->config.describes_deployment = true;
    assert_refused(request, ERROR_USAGE, "mr3ctl.yaml names no HiveServer2");
    request->local = true;
    assert_sends(request, OWN_DRIVER "URL={" SANDBOX_URL "};");
}

static void a_stopped_sandbox_matters_only_when_it_is_chosen(void **state)
{
    EndpointRequest *request = request_of(state);
    stop_sandbox(request);
    assert_refused(request, ERROR_CONNECT, "not running");
    request->url = FLAG(GIVEN_URL);
    assert_sends(request, OWN_DRIVER "URL=" GIVEN_URL ";");
}

static void the_configured_server_gets_the_configured_login(void **state)
{
    EndpointRequest *request = deploy(state);
    assert_sends(request, OWN_DRIVER "URL=" CONFIG_URL ";UID=config-user;PWD=config-pw;" CONFIG_FILES);
    request->password = ENVIRONMENT("env-pw");
    assert_sends(request, OWN_DRIVER "URL=" CONFIG_URL ";UID=config-user;" CONFIG_FILES "PWD=env-pw;");
    request->user = FLAG("flag-user");
    assert_sends(request, OWN_DRIVER "URL=" CONFIG_URL ";" CONFIG_FILES "UID=flag-user;PWD=env-pw;");
}

/* The address alone does not make it the file's server. */
static void a_url_for_the_configured_address_gets_no_stored_login(void **state)
{
    EndpointRequest *request = deploy(state);
    request->url = FLAG(CONFIG_URL);
    assert_sends(request, OWN_DRIVER "URL=" CONFIG_URL ";");
    request->url = FLAG("jdbc:hive2://127.0.0.1:2/");
    assert_sends(request, OWN_DRIVER "URL=jdbc:hive2://127.0.0.1:2/;");
}

static void the_sandbox_takes_a_login_from_flags_only(void **state)
{
    EndpointRequest *request = request_of(state);
    request->user = ENVIRONMENT("env-user");
    request->password = ENVIRONMENT("env-pw");
    assert_sends(request, OWN_DRIVER "URL={" SANDBOX_URL "};");
    request->password = FLAG("flag-pw");
    assert_sends(request, OWN_DRIVER "URL={" SANDBOX_URL "};PWD=flag-pw;");
}

static void a_flag_beats_the_url_which_beats_the_environment(void **state)
{
    EndpointRequest *request = request_of(state);
    request->url = FLAG(GIVEN_URL ";User=url-user");
    request->user = ENVIRONMENT("env-user");
    request->password = ENVIRONMENT("env-pw");
    assert_sends(request, OWN_DRIVER "URL={" GIVEN_URL ";User=url-user};PWD=env-pw;");
    request->user = FLAG("flag-user");
    assert_sends(request, OWN_DRIVER "URL={" GIVEN_URL ";User=url-user};UID=flag-user;PWD=env-pw;");

    /* MR3CTL_URL is no flag, so MR3CTL_USER beats it. */
    request->url.by_flag = request->user.by_flag = false;
    assert_sends(request, OWN_DRIVER "URL={" GIVEN_URL ";User=url-user};UID=flag-user;PWD=env-pw;");
}

static void a_connection_string_keeps_its_own_login(void **state)
{
    EndpointRequest *request = request_of(state);
    request->odbc = "Driver=other;uid=string-user";
    request->user = ENVIRONMENT("env-user");
    request->password = ENVIRONMENT("env-pw");
    assert_sends(request, "Driver=other;uid=string-user;PWD=env-pw;");
    request->user = FLAG("flag-user");
    assert_refused(request, ERROR_USAGE, "the user is given both");
    request->odbc = "Driver=other;Password=string-pw";
    request->password = FLAG("flag-pw");
    assert_refused(request, ERROR_USAGE, "the password is given both");
}

static void a_login_cannot_add_keys(void **state)
{
    EndpointRequest *request = request_of(state);
    request->dsn = "other";
    request->password = FLAG("a};Host=elsewhere");
    assert_sends(request, "DSN=other;PWD={a}};Host=elsewhere};");
}

static void assert_described_as(const EndpointRequest *request, const char *expected)
{
    g_autoptr(OdbcTarget) target = endpoint_sql_choose(request, NULL);
    assert_string_equal(target->label, expected);
}

static void descriptions_hold_no_secrets(void **state)
{
    EndpointRequest *request = request_of(state);
    assert_described_as(request, "jdbc:hive2://127.0.0.1:2");
    request->odbc = "Driver=other;PWD=a;Token=b;URL={" GIVEN_URL ";password=c}";
    assert_described_as(request, "ODBC Driver=other;URL=jdbc:hive2://given.invalid:1");
}

static void the_settings_of_a_url_are_noted_and_checked(void **state)
{
    EndpointRequest *request = request_of(state);
    request->url = FLAG(GIVEN_URL "?a.b=1#c=2");
    request->hive4 = true;
    g_autoptr(OdbcTarget) target = endpoint_sql_choose(request, NULL);
    assert_string_equal(hive_pairs_get(target->login_settings, "a.b"), "1");
    assert_string_equal(hive_pairs_get(target->login_settings, "hivevar:c"), "2");
    assert_int_equal(target->hive_version, 4);
    request->url = FLAG(GIVEN_URL "?a.b=1%0A2");
    assert_refused(request, ERROR_USAGE, "has a line end");
}

/* ---- The Metastore */

#define GIVEN_SQL "jdbc:hive2://given.invalid:1"
#define CONFIG_SQL "jdbc:hive2://config.invalid:10000"
#define SANDBOX_SQL "jdbc:hive2://127.0.0.1:2"

/* `expected` is the description, and then each Metastore's login in brackets. */
static void assert_servers(const EndpointRequest *request, bool sql_only, const char *expected)
{
    g_autoptr(EndpointServers) servers = endpoint_servers_choose(request, sql_only, NULL);
    assert_non_null(servers);
    g_autofree char *description = endpoint_servers_describe(servers);
    g_autoptr(GString) actual = g_string_new(description);
    for (guint i = 0; i < servers->metastores->len; i++) {
        const NetSettings *metastore = &g_array_index(servers->metastores, NetSettings, i);
        const KerberosSettings *kerberos = &metastore->kerberos;
        if (metastore->login == NET_LOGIN_PLAIN)
            g_string_append_printf(actual, " [%s:%s]", metastore->user, metastore->password);
        else if (metastore->login == NET_LOGIN_KERBEROS)
            g_string_append_printf(actual, " [%s to %s]", kerberos->client, kerberos->service);
        else
            g_string_append(actual, " []");
    }
    assert_string_equal(actual->str, expected);
}

static void the_sandbox_comes_with_its_metastore(void **state)
{
    EndpointRequest *request = request_of(state);
    const char *both = SANDBOX_SQL " and the Metastore at thrift://127.0.0.1:3 [mr3ctl:sandbox-metastore-pw]";
    assert_servers(request, false, both);
    assert_servers(request, true, SANDBOX_SQL);
    request->metastore.uri = "thrift://127.0.0.1:3";
    assert_servers(request, false, both);
    request->sandbox.metastore.has_login = false;
    assert_servers(request, false, SANDBOX_SQL " and the Metastore at thrift://127.0.0.1:3 []");
    request->metastore.uri = "None";
    assert_servers(request, false, SANDBOX_SQL);
}

static void another_metastore_gets_neither_the_sandbox_nor_its_password(void **state)
{
    EndpointRequest *request = request_of(state);
    request->metastore.uri = "thrift://127.0.0.1:4, thrift://other.invalid:3";
    assert_servers(request, false, "the Metastore at thrift://127.0.0.1:4,thrift://other.invalid:3 [] []");
    request->metastore.uri = "thrift://other.invalid";
    request->local = true;
    assert_servers(request, false, SANDBOX_SQL " and the Metastore at thrift://other.invalid:9083 []");
    request->metastore.uri = "thrift://other.invalid,thrift://127.0.0.1:3";
    assert_servers(request, false,
                   SANDBOX_SQL " and the Metastore at thrift://other.invalid:9083,thrift://127.0.0.1:3 "
                               "[] [mr3ctl:sandbox-metastore-pw]");
}

static void the_port_of_a_stopped_sandbox_gets_no_password(void **state)
{
    EndpointRequest *request = request_of(state);
    stop_sandbox(request);
    request->metastore.uri = "thrift://127.0.0.1:3";
    assert_servers(request, false, "the Metastore at thrift://127.0.0.1:3 []");
}

static void the_configured_metastore_goes_with_the_configured_server(void **state)
{
    Fixture *fixture = *state;
    EndpointRequest *request = deploy(state);
    assert_servers(request, false, CONFIG_SQL " and the Metastore at thrift://config-metastore.invalid:9083 []");
    request->url = ENVIRONMENT(GIVEN_URL);
    assert_servers(request, false, GIVEN_SQL);

    request->url = ENVIRONMENT(NULL);
    fixture->basics.hiveserver2_ip = NULL;
    fixture->metastore.principal = "config-service";
    g_ptr_array_add(fixture->metastore.fallback_uris, "thrift://second.invalid:5");
    assert_servers(request, false,
                   "the Metastore at thrift://config-metastore.invalid:9083,thrift://second.invalid:5 "
                   "[config-client to config-service] [config-client to config-service]");
}

static void a_named_metastore_gets_the_login_of_flags_only(void **state)
{
    Fixture *fixture = *state;
    EndpointRequest *request = deploy(state);
    fixture->metastore.principal = "config-service";
    request->user = FLAG("flag-user");
    request->password = FLAG("flag-pw");
    request->metastore = (EndpointMetastoreFlags){ .uri = "thrift://other.invalid:6", .password = "metastore-pw" };
    assert_servers(request, false, CONFIG_SQL " and the Metastore at thrift://other.invalid:6 []");
    request->metastore.principal = "flag-service";
    assert_servers(request, false,
                   CONFIG_SQL " and the Metastore at thrift://other.invalid:6 [config-client to flag-service]");
    request->metastore.principal = NULL;
    request->metastore.user = "metastore-user";
    assert_servers(request, false,
                   CONFIG_SQL " and the Metastore at thrift://other.invalid:6 [metastore-user:metastore-pw]");
}

static void checks_the_list_of_metastores(void **state G_GNUC_UNUSED)
{
    assert_true(endpoint_metastore_uri_is_valid("thrift://a:1, thrift://b,"));
    assert_true(endpoint_metastore_uri_is_valid("NONE"));
    assert_false(endpoint_metastore_uri_is_valid(""));
    assert_false(endpoint_metastore_uri_is_valid("thrift://a,b"));
    assert_false(endpoint_metastore_uri_is_valid("thrift://user:pw@a"));
}

/* ---- Every combination */

enum {
    HAS_DEPLOYMENT = 1,
    HAS_LOCAL = 2,
    HAS_URL = 4,
    HAS_URL_BY_FLAG = 8,
    HAS_DSN = 16,
    HAS_METASTORE = 32,
    ALL = 64
};

static void check_stored_logins(const EndpointServers *servers)
{
    const char *sent = servers->sql ? servers->sql->connection_string : "";
    bool to_sandbox = strstr(sent, "//127.0.0.1:2/"), to_config = strstr(sent, CONFIG_URL);
    assert_int_equal(strstr(sent, "sandbox-pw") != NULL, to_sandbox);
    assert_int_equal(strstr(sent, "config-pw") != NULL, to_config);
    assert_int_equal(strstr(sent, "/config.keytab") != NULL, to_config);
    assert_false(to_sandbox && strstr(sent, "env-user"));
    for (guint i = 0; i < servers->metastores->len; i++) {
        const NetSettings *metastore = &g_array_index(servers->metastores, NetSettings, i);
        bool is_sandbox = metastore->port == SANDBOX_METASTORE_PORT;
        assert_string_equal(metastore->password ? metastore->password : "", is_sandbox ? "sandbox-metastore-pw" : "");
    }
}

static void no_stored_login_leaves_its_server(void **state)
{
    Fixture *fixture = *state;
    EndpointRequest *request = &fixture->request;
    request->user = ENVIRONMENT("env-user");
    int chosen = 0;
    for (int has = 0; has < ALL; has++) {
        fixture->basics.hiveserver2_ip = has & HAS_DEPLOYMENT ? "config.invalid" : NULL;
        fixture->metastore.host = has & HAS_DEPLOYMENT ? "config-metastore.invalid" : NULL;
        request->local = has & HAS_LOCAL;
        request->url = ENVIRONMENT(has & HAS_URL ? GIVEN_URL : NULL);
        request->url.by_flag = request->url.text && has & HAS_URL_BY_FLAG;
        request->dsn = has & HAS_DSN ? "other" : NULL;
        request->metastore.uri = has & HAS_METASTORE ? "thrift://other.invalid,thrift://127.0.0.1:3" : NULL;
        g_autoptr(EndpointServers) servers = endpoint_servers_choose(request, false, NULL);
        if (!servers)
            continue;
        check_stored_logins(servers);
        chosen++;
    }
    assert_int_equal(chosen, 40); /* the others have flags that conflict */
}

#define TEST(name) cmocka_unit_test_setup_teardown(name, set_up, tear_down)

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(the_first_source_that_applies_decides),
        TEST(another_engine_gets_its_own_login_and_not_that_of_hive),
        TEST(flags_that_conflict_are_refused),
        TEST(a_deployment_never_falls_back_to_the_sandbox),
        TEST(a_stopped_sandbox_matters_only_when_it_is_chosen),
        TEST(the_configured_server_gets_the_configured_login),
        TEST(a_url_for_the_configured_address_gets_no_stored_login),
        TEST(the_sandbox_takes_a_login_from_flags_only),
        TEST(a_flag_beats_the_url_which_beats_the_environment),
        TEST(a_connection_string_keeps_its_own_login),
        TEST(a_login_cannot_add_keys),
        TEST(descriptions_hold_no_secrets),
        TEST(the_settings_of_a_url_are_noted_and_checked),
        TEST(the_sandbox_comes_with_its_metastore),
        TEST(another_metastore_gets_neither_the_sandbox_nor_its_password),
        TEST(the_port_of_a_stopped_sandbox_gets_no_password),
        TEST(the_configured_metastore_goes_with_the_configured_server),
        TEST(a_named_metastore_gets_the_login_of_flags_only),
        TEST(checks_the_list_of_metastores),
        TEST(no_stored_login_leaves_its_server),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

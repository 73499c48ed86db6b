#include "tests/unit/unit.h"

#include "hive/hs2/settings.h"
#include "hive/url/keys.h"

static Hs2Settings *from_keys(const char *text, GError **error)
{
    g_autoptr(GArray) keys = hive_pairs_new();
    g_autoptr(GString) ignored = g_string_new(NULL);
    g_autoptr(HiveUrl) url = odbc_keys_parse(keys, text, error) ? hs2_url_from_keys(keys, ignored, error) : NULL;
    return url ? hs2_settings_new(url, error) : NULL;
}

static void test_a_vendor_s_data_source(void **state G_GNUC_UNUSED)
{
    g_autoptr(Hs2Settings) settings =
        from_keys("Host=h;HiveServerType=2;AuthMech=1;ThriftTransport=2;HTTPPath=/p;SSL=1;UID=;"
                  "KrbHostFQDN=f;KrbRealm=R;UseNativeQuery=0;SocketTimeout=2;Schema=d",
                  NULL);
    assert_true(settings->http && settings->net.tls.enabled && !settings->net.tls.any_certificate);
    assert_int_equal(settings->net.port, 10001);
    assert_int_equal(settings->net.login, NET_LOGIN_KERBEROS);
    assert_int_equal(settings->silence_ms, 2000);
    assert_string_equal(settings->net.kerberos.service, "hive/f@R");
    assert_string_equal(settings->url->database, "d");

    g_autoptr(Hs2Settings) plain =
        from_keys("Host=h;AuthMech=3;KrbServiceName=hive;SSL=0;TrustedCerts=/f;Min_TLS=1.2", NULL);
    assert_true(plain->net.login == NET_LOGIN_PLAIN && !plain->net.tls.enabled);
}

static void test_keys_beside_the_url_win(void **state G_GNUC_UNUSED)
{
    g_autoptr(Hs2Settings) settings = from_keys(
        "URL={jdbc:hive2://h:1/d;USER=a;wmPool=p?hive.server2.transport.mode=http};UID=b;user=c;Port=2", NULL);
    assert_string_equal(settings->net.user, "b");
    assert_string_equal(hive_pairs_get(settings->url->variables, "wmpool"), "p");
    assert_true(settings->net.port == 2 && settings->http && settings->url->settings->len == 0);
}

static void test_what_is_not_supported_is_named(void **state G_GNUC_UNUSED)
{
    static const char *const cases[][2] = {
        { "URL={jdbc:hive2://h/;auth=browser}", "auth=browser is not supported" },
        { "URL={jdbc:hive2://h/;serviceDiscoveryMode=zooKeeperHA}", "zooKeeperHA is not supported" },
        { "URL={jdbc:hive2://h/;zooKeeperSSLEnable=true}", "zooKeeperSSLEnable=true" },
        { "URL={jdbc:hive2://h/;initFile=f}", "initFile is not supported" },
        { "URL={jdbc:hive2://h/;browserResponsePort=1}", "browserResponsePort is not supported" },
        { "URL={jdbc:hive2://h/;principle=p}", "Did you mean principal?" },
        { "URL={jdbc:hive2://h/;useSSL=true}", "useSSL is not supported" },
        { "URL={jdbc:hive2://h/;sll=true}", "Did you mean ssl?" },
        { "URL={jdbc:hive2://h/;username=u}", "may concern TLS or the login" },
        { "URL={jdbc:hive2://h/;AuthMech=1}", "may concern TLS or the login" },
        { "URL={jdbc:hive2://h/;hive.server2.use.SSL=true}", "hive.server2.use.SSL is not supported" },
        { "URL={jdbc:hive2://h/;hive.server2.proxy.usr=u}", "Did you mean hive.server2.proxy.user?" },
        { "URL={jdbc:hive2://h/;auth=kerbros}", "auth=kerbros is not supported" },
        { "Host=h;AuthMec=1", "Did you mean AuthMech?" },
        { "Host=h;DelegationID=u", "Did you mean DelegationUID?" },
        { "Host=h;Username=u", "may concern the login" },
        { "URL={jdbc:hive2://h/;ssl=maybe}", "ssl must be true or false" },
        { "URL={jdbc:hive2://h/;saslQop=auth-conf}", "protects only Kerberos" },
        { "URL={jdbc:hive2://h/;jwt=t}", "transportMode=http" },
        { "URL={jdbc:hive2://a,b}", "serviceDiscoveryMode=zooKeeper" },
        { "Host=h;SLL=1", "Did you mean ssl?" },
        { "Host=h;EncryptionMethod=1", "may ask for TLS: EncryptionMethod" },
        { "Host=h;AuthMech=11", "AuthMech=11" },
        { "Host=h;PWD={a", "braces" },
        { "Port=1", "no server is named" },
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(GError) error = NULL;
        assert_null(from_keys(cases[i][0], &error));
        assert_true(error_is(error, ERROR_USAGE));
        assert_contains(error->message, cases[i][1]);
    }
}

static void test_entries_in_zookeeper(void **state G_GNUC_UNUSED)
{
    g_autoptr(Hs2Settings) settings = from_keys("Host=a,b:1;ServiceDiscoveryMode=1;SSL=1", NULL);
    assert_int_equal(settings->net.port, 2181);
    g_autoptr(Hs2Settings) bare = hs2_settings_for_node(settings, "k:10009", NULL);
    assert_true(bare->net.port == 10009 && !bare->discovery);
    assert_null(hs2_settings_for_node(settings, "k", NULL));
    g_autoptr(Hs2Settings) full = hs2_settings_for_node(
        settings,
        "hive.server2.thrift.bind.host=h;hive.server2.transport.mode=http;hive.server2.thrift.http.port=7;"
        "hive.server2.use.SSL=false;hive.server2.authentication=KERBEROS;"
        "hive.server2.authentication.kerberos.principal=hive/_HOST@R",
        NULL);
    assert_true(full->http && full->net.port == 7 && full->net.tls.enabled && full->net.login == NET_LOGIN_KERBEROS);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_a_vendor_s_data_source),
        cmocka_unit_test(test_keys_beside_the_url_win),
        cmocka_unit_test(test_what_is_not_supported_is_named),
        cmocka_unit_test(test_entries_in_zookeeper),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

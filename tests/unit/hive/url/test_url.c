#include "tests/unit/unit.h"

#include "hive/url/keys.h"

static void test_every_part(void **state G_GNUC_UNUSED)
{
    g_autoptr(HiveUrl) url = hive_url_parse(" JDBC:hive2://a:1,[::1]/db;;password=a=b%3B;x=50%?k=1;k=2#v=?\r\n", NULL);
    assert_string_equal(g_array_index(url->addresses, HiveAddress, 1).host, "::1");
    assert_string_equal(hive_pairs_get(url->session, "password"), "a=b;");
    g_autofree char *text = hive_url_format(url, false);
    assert_string_equal(text, "jdbc:hive2://a:1,[::1]/db;password=***;x=50%25?k=2#v=%3F");
}

static void test_faults_are_named_without_their_secrets(void **state G_GNUC_UNUSED)
{
    static const char *const cases[][2] = {
        { "jdbc:mysql://h", "starts with" },
        { "jdbc:hive2:///db", "embedded" },
        { "jdbc:hive2://h:65536", "port" },
        { "jdbc:hive2://[::1", "host:port" },
        { "jdbc:hive2://me:hidden@h", ";user=U" },
        { "jdbc:hive2://h/password=hidden", "semicolon" },
        { "jdbc:hive2://h/;password=a;hidden", "%3B" },
        { "jdbc:hive2://h/;password=hidden;password=hidden", "password twice" },
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(GError) error = NULL;
        assert_null(hive_url_parse(cases[i][0], &error));
        assert_contains(error->message, cases[i][1]);
        g_autofree char *shown = hive_url_redact(cases[i][0]);
        assert_true(!strstr(error->message, "hidden") && !strstr(shown, "hidden"));
    }
}

static void test_secrets_are_hidden_in_every_list(void **state G_GNUC_UNUSED)
{
    g_autofree char *shown = hive_url_redact("jdbc:hive2://h/;jwt=hidden;keyStorePassword=hidden;http.header.A=hidden"
                                             "?fs.s3a.secret.key=hidden#my_token=hidden;year=2001");
    assert_null(strstr(shown, "hidden"));
    assert_contains(shown, "year=2001");
}

static void test_any_value_survives_both_notations(void **state G_GNUC_UNUSED)
{
    g_autoptr(GRand) chance = g_rand_new_with_seed(1);
    for (int round = 0; round < 2000; round++) {
        char value[9] = "";
        for (int i = g_rand_int_range(chance, 0, 8); i >= 0; i--)
            value[i] = ";=?#%/{} a3B"[g_rand_int_range(chance, 0, 12)];
        g_autoptr(HiveUrl) url = hive_url_parse("jdbc:hive2://h", NULL);
        hive_pairs_set(url->session, "password", value);
        g_autofree char *text = hive_url_format(url, true);
        g_autoptr(HiveUrl) again = hive_url_parse(text, NULL);
        assert_string_equal(hive_pairs_get(again->session, "password"), value);

        g_autoptr(GString) braced = g_string_new(value);
        g_string_replace(braced, "}", "}}", 0);
        g_autofree char *string = g_strdup_printf(" Pwd = {%s} ;PWD=later;", braced->str);
        g_autoptr(GArray) keys = hive_pairs_new();
        assert_true(odbc_keys_parse(keys, string, NULL));
        assert_string_equal(odbc_keys_get(keys, "pwd"), value);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_every_part),
        cmocka_unit_test(test_faults_are_named_without_their_secrets),
        cmocka_unit_test(test_secrets_are_hidden_in_every_list),
        cmocka_unit_test(test_any_value_survives_both_notations),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

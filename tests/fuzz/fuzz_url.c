/* Text as a URL, as a connection string, and as a server's entry in ZooKeeper. */
#include "tests/fuzz/fuzz.h"

#include "hive/hs2/settings.h"
#include "hive/url/keys.h"

static void use_url(const char *text, const char *node)
{
    g_autoptr(HiveUrl) url = hive_url_parse(text, NULL);
    if (!url)
        return;
    g_autofree char *once = hive_url_format(url, true);
    g_autoptr(HiveUrl) again = hive_url_parse(once, NULL);
    g_assert_nonnull(again);
    g_autofree char *twice = hive_url_format(again, true);
    g_assert_cmpstr(once, ==, twice);
    g_autoptr(Hs2Settings) settings = hs2_settings_new(url, NULL);
    if (settings)
        hs2_settings_free(hs2_settings_for_node(settings, node, NULL));
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    g_autofree char *text = g_strndup(size ? (const char *)data : "", size);
    g_autofree char *with_scheme = g_strconcat("jdbc:hive2://", text, NULL);
    use_url(with_scheme, "host:1");
    use_url("jdbc:hive2://keeper/;serviceDiscoveryMode=zooKeeper", text);

    g_autoptr(GArray) keys = hive_pairs_new();
    g_autoptr(GString) ignored = g_string_new(NULL);
    g_autoptr(HiveUrl) url = odbc_keys_parse(keys, text, NULL) ? hs2_url_from_keys(keys, ignored, NULL) : NULL;
    if (url)
        hs2_settings_free(hs2_settings_new(url, NULL));
    return 0;
}

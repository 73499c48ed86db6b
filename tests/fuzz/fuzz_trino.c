/* Bytes as a page of Trino's, as the rows of one, as a reply's headers, and as the end of a URL. */
#include "tests/fuzz/fuzz.h"

#include "hive/url/keys.h"
#include "trino/page.h"
#include "trino/state.h"

#define COLUMNS                                                                                                        \
    "\"columns\":[{\"type\":\"bigint\"},{\"type\":\"varchar\"},{\"type\":\"varbinary\"},{\"type\":\"real\"}]"

/* Touches all that a reader may. */
static void use_batch(const WireResult *result)
{
    for (size_t i = 0; i < result->width * result->rows; i++) {
        const WireVector *vector = &result->columns[i % result->width].values;
        size_t row = i / result->width, length;
        if (vector->item == WIRE_ITEM_STRING) {
            const char *text = wire_vector_string_unchecked(vector, row, &length);
            g_free(g_memdup2(text, length + WIRE_STRING_PADDING));
            g_assert_true(length == 0 || !wire_vector_is_null(vector, row));
        }
    }
}

static void use_page(const char *before, const uint8_t *data, size_t size, const char *after)
{
    size_t length = strlen(before) + size + strlen(after);
    g_autofree char *text = g_malloc0(length + HTTP_CHANNEL_PADDING);
    g_stpcpy(mempcpy(g_stpcpy(text, before), data, size), after);
    TrinoPages pages = { 0 };
    WireResult result = { 0 };
    WireFault fault = { 0 };
    for (int again = 0; again < 2 && trino_pages_read(&pages, text, length, &result, NULL); again++) {
        use_batch(&result);
        g_assert_true(trino_pages_progress(&pages).share <= 1);
        if (pages.error)
            trino_pages_report_failure(&pages, &fault, NULL);
    }
    g_free(fault.trace);
    trino_pages_clear(&pages);
    wire_result_clear(&result);
}

static void use_state(const TrinoSettings *settings, const char *text)
{
    g_autoptr(GPtrArray) headers = g_ptr_array_new_with_free_func(g_free);
    g_ptr_array_add(headers, g_strconcat("X-Trino-", text, NULL));
    TrinoState state = trino_state_new(settings);
    trino_state_update(&state, headers);
    g_ptr_array_set_size(headers, 0);
    bool is_sent = trino_state_add_user(&state, headers, NULL) && trino_state_add_session(&state, headers, NULL);
    for (guint i = 0; is_sent && i < headers->len; i++)
        g_assert_null(strpbrk(headers->pdata[i], "\r\n"));
    trino_state_clear(&state);
}

static void use_url(const char *text)
{
    g_autofree char *whole = g_strconcat("jdbc:trino://h", text, NULL);
    g_autoptr(TrinoUrl) url = trino_url_parse(whole, NULL);
    g_autofree char *formatted = url ? trino_url_format(url, true) : g_strdup("jdbc:trino://h");
    g_autoptr(TrinoUrl) again = trino_url_parse(formatted, NULL);
    g_assert_true(!url || (again && again->keys->len == url->keys->len && g_strcmp0(again->schema, url->schema) == 0));
    g_autoptr(GArray) keys = hive_pairs_new();
    odbc_keys_add(keys, "URL", formatted);
    g_autoptr(GString) ignored = g_string_new(NULL);
    g_autoptr(TrinoSettings) settings = trino_settings_new(keys, ignored, NULL);
    if (!settings)
        return;
    g_assert_true(settings->net.tls.enabled || (!settings->net.password && !settings->token));
    use_state(settings, text);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    use_page("", data, size, "");
    use_page("{\"id\":\"q\"," COLUMNS ",\"data\":[", data, size, "]}");
    g_autofree char *text = g_strndup((const char *)data, size);
    use_url(text);
    return 0;
}

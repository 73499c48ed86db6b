/* Lines as the headers of an HTTP reply. What is sent back must be one line, and read as the same cookies. */
#include "tests/fuzz/fuzz.h"

#include "hive/hs2/internal.h"

static GString *answer(const char *prefix, const char *text, size_t size, char separator)
{
    Hs2Cookies cookies = { PTHREAD_MUTEX_INITIALIZER, hive_pairs_new() };
    for (size_t start = 0, end; start < size; start = end + 1) {
        for (end = start; end < size && text[end] != separator;)
            end++;
        g_autoptr(GString) header = g_string_append_len(g_string_new(prefix), text + start, (gssize)(end - start));
        g_autofree char *unterminated = g_memdup2(header->str, header->len);
        hs2_cookies_note(&cookies, unterminated, header->len);
    }
    GString *line = g_string_new(NULL);
    hs2_cookies_append(&cookies, line, "login", true);
    g_array_unref(cookies.pairs);
    return line;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    g_autoptr(GString) once = answer("", (const char *)data, size, '\n');
    g_assert_null(strpbrk(once->str, "\r\n"));
    g_autoptr(GString) twice = answer("Set-Cookie:", once->str, once->len, ';');
    g_assert_cmpstr(once->str, ==, twice->str);
    return 0;
}

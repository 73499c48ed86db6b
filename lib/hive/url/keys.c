#include "hive/url/keys.h"

/* Keys ignore letter case, except after a colon, as in hivevar:Name, where the server does not. */
static bool is_same_key(const char *a, const char *b)
{
    return g_ascii_strcasecmp(a, b) == 0 && g_strcmp0(strchr(a, ':'), strchr(b, ':')) == 0;
}

const char *odbc_keys_get(const GArray *pairs, const char *key)
{
    for (unsigned i = 0; i < pairs->len; i++) {
        if (is_same_key(g_array_index(pairs, HivePair, i).key, key))
            return g_array_index(pairs, HivePair, i).value;
    }
    return NULL;
}

void odbc_keys_add(GArray *pairs, const char *key, const char *value)
{
    if (!odbc_keys_get(pairs, key))
        hive_pairs_set(pairs, key, value);
}

static const char *skip_blanks(const char *text)
{
    return text + strspn(text, " \t\r\n");
}

/* Returns where the value ends, or NULL when its braces are wrong. */
static const char *read_value(const char *text, GString *value)
{
    if (*text != '{') {
        const char *end = strchrnul(text, ';');
        g_strchomp(g_string_append_len(value, text, end - text)->str);
        return end;
    }
    for (text++; *text != '}' || text[1] == '}'; text++) {
        if (!*text)
            return NULL;
        g_string_append_c(value, *text);
        if (*text == '}')
            text++; /* a doubled brace stands for one */
    }
    text = skip_blanks(text + 1);
    return !*text || *text == ';' ? text : NULL;
}

bool odbc_keys_parse(GArray *pairs, const char *text, GError **error)
{
    if (strlen(text) > HIVE_URL_MAX_LENGTH)
        return fail(error, ERROR_USAGE, "the connection string is longer than the limit of %d bytes",
                    HIVE_URL_MAX_LENGTH);
    while (*(text += strspn(text, "; \t\r\n"))) {
        size_t length = strcspn(text, "=;");
        if (length == 0 || text[length] != '=')
            return fail(error, ERROR_USAGE,
                        "an item of the connection string is not KEY=value; put braces around a value that has a ;");
        g_autofree char *key = g_strchomp(g_strndup(text, length));
        g_autoptr(GString) value = g_string_new(NULL);
        text = read_value(skip_blanks(text + length + 1), value);
        if (!text)
            return fail(error, ERROR_USAGE, "the braces around the value of %s do not match; write a } in it as }}",
                        key);
        odbc_keys_add(pairs, key, value->str);
    }
    return true;
}

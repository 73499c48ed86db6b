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

/* ---- Single keys */

static bool is_among(const char *word, const char *const *lower_case_words)
{
    g_autofree char *lower = g_ascii_strdown(word, -1);
    return g_strv_contains(lower_case_words, lower);
}

bool odbc_key_is_for_manager(const char *key)
{
    return is_among(key, (const char *[]){ "driver", "dsn", "description", "filedsn", "savefile", "app", "wsid",
                                           "threading", NULL });
}

const char *odbc_key_as_setting(const char *key)
{
    static const char *const prefixes[] = { "hiveconf:", "SSP_" };
    for (size_t i = 0; i < G_N_ELEMENTS(prefixes); i++) {
        if (g_ascii_strncasecmp(key, prefixes[i], strlen(prefixes[i])) == 0)
            return key + strlen(prefixes[i]);
    }
    return NULL;
}

bool odbc_key_may_concern_security(const char *key)
{
    /* A setting of the session, such as hive.user.install.directory, has no bearing on how the client logs in. */
    static const char session_setting[] = "^(hive\\.(?!server2\\.)|(tez|mr3|mapred|mapreduce|spark|yarn|fs|dfs)\\.)";
    static const char security_word[] = "ssl|tls|crypt|secur|trust|cert|keystore|auth|user|uid|pass|pwd|login|princ|"
                                        "kerb|krb|keytab|sasl|qop|token|jwt|bearer|proxy|doas|browser|header|cookie";
    const GRegexCompileFlags flags = G_REGEX_CASELESS | G_REGEX_RAW;
    return !g_regex_match_simple(session_setting, key, flags, 0) && g_regex_match_simple(security_word, key, flags, 0);
}

bool odbc_key_read_flag(const char *key, const char *value, bool *flag, GError **error)
{
    *flag = is_among(value, (const char *[]){ "true", "1", "yes", "on", NULL });
    if (!*flag && !is_among(value, (const char *[]){ "false", "0", "no", "off", NULL }))
        return fail(error, ERROR_USAGE, "%s must be true or false", key);
    return true;
}

bool odbc_key_read_number(const char *key, const char *value, int *number, GError **error)
{
    guint64 read;
    if (!g_ascii_string_to_unsigned(value, 10, 0, G_MAXINT, &read, NULL))
        return fail(error, ERROR_USAGE, "%s must be a whole number from 0 to %d", key, G_MAXINT);
    *number = (int)read;
    return true;
}

/* SET has no quoting on Hive: the server cuts the statement at --, drops some of its lines, and trims the value. Only
 * then does it expand variables, so an empty variable put between the characters at risk brings any value through.
 * Spark expands variables first, but takes a value in backquotes. Both ways work through any driver, and with line
 * ends, which the settings of a login do not. */
#include "odbc/client/settings.h"

#include "base/secret.h"
#include "odbc/client/internal.h"

#define EMPTY_KEY ODBC_VARIABLE_PREFIX "mr3ctl.empty"
#define EMPTY_REFERENCE "${" EMPTY_KEY "}"
#define PROBE_KEY ODBC_VARIABLE_PREFIX "mr3ctl.probe"
#define PROBE_VALUE " a--b; "

/* What Java's trim takes for a blank. */
static bool is_blank(char c)
{
    return (unsigned char)c <= ' ';
}

static bool needs_protection(OdbcEngine engine, const char *value)
{
    if (!*value)
        return false;
    char last = value[strlen(value) - 1];
    if (is_blank(*value) || is_blank(last) || last == ';' || strpbrk(value, "\r\n") || strstr(value, "--"))
        return true;
    if (engine == ENGINE_SPARK && strstr(value, "${")) /* what it stands for may be at risk */
        return true;
    return engine != ENGINE_HIVE && (strpbrk(value, ";`") || strstr(value, "/*"));
}

static char *protect_for_hive(const char *value)
{
    GString *text = g_string_new(EMPTY_REFERENCE);
    for (const char *at = value; *at; at++) {
        g_string_append_c(text, *at);
        bool line_end = strchr("\r\n", at[0]) || strchr("\r\n", at[1]); /* the value's end matches too */
        if (line_end || (at[0] == '-' && at[1] == '-'))
            g_string_append(text, EMPTY_REFERENCE);
    }
    return g_string_free(text, false);
}

static char *protect_for_spark(const char *value)
{
    g_autoptr(GString) text = g_string_new(value);
    g_string_replace(text, "`", "``", 0);
    return g_strconcat("`", text->str, "`", NULL);
}

static bool send_protected(OdbcConnection *connection, const char *key, const char *value, GError **error)
{
    bool hive = odbc_server(connection)->engine == ENGINE_HIVE;
    if (hive && !odbc_execute(connection, "set " EMPTY_KEY "=", error))
        return false;
    g_autofree char *text = hive ? protect_for_hive(value) : protect_for_spark(value);
    return odbc_executef(connection, error, "set %s=%s", key, text);
}

/* Turns the failure of a statement that the server merely refused into no failure. */
static bool pass_refusal(GError **cause, GError **error)
{
    if (!*cause || error_is(*cause, ERROR_FAILED))
        return true;
    g_propagate_error(error, g_steal_pointer(cause));
    return false;
}

/* A harmless value is tried first, since a server will not read back a key that it holds to be secret. */
static bool check_protection(OdbcConnection *connection, const char *key, GError **error)
{
    OdbcEngine engine = odbc_server(connection)->engine;
    g_autoptr(GError) cause = NULL;
    g_autofree char *arrived = NULL;
    if (engine != ENGINE_OTHER && send_protected(connection, PROBE_KEY, PROBE_VALUE, &cause) &&
        !odbc_read_setting(connection, PROBE_KEY, &arrived, error))
        return false;
    if (!pass_refusal(&cause, error))
        return false;
    if (g_strcmp0(arrived, PROBE_VALUE) == 0)
        return true;
    return fail(error, ERROR_USAGE,
                "the value of %s would not reach this server whole, because of a comment, semicolon, line end or outer "
                "blank in it; %sgive it in the URL or the connection string",
                key, engine == ENGINE_HIVE ? "leave hive.variable.substitute on, or " : "");
}

bool odbc_find_dropped_reference(OdbcConnection *connection, const char *text, char **name, GError **error)
{
    *name = NULL;
    if (!strstr(text, "${") || odbc_server(connection)->engine != ENGINE_SPARK)
        return true;
    g_autofree char *expands = NULL;
    if (!odbc_read_setting(connection, "spark.sql.variable.substitute", &expands, error))
        return false;
    if (expands && g_ascii_strcasecmp(expands, "false") == 0)
        return true;
    const char *end = text + strlen(text);
    for (;;) {
        g_autofree char *next = odbc_next_reference(&text, end);
        if (!next)
            return true;
        g_autofree char *key = odbc_reference_key(ENGINE_SPARK, next);
        g_autofree char *value = NULL;
        if (!odbc_read_setting(connection, key, &value, error))
            return false;
        if (!value) {
            *name = g_steal_pointer(&next);
            return true;
        }
    }
}

static bool is_key(const char *key)
{
    for (const char *at = key; *at; at++) {
        if (is_blank(*at) || strchr("=;'\"`${}", *at))
            return false;
    }
    return *key && !strstr(key, "--") && !strstr(key, "/*");
}

/* On other servers a value is SQL, and may be quoted there. */
static bool is_string_literal(const char *value)
{
    return g_regex_match_simple("\\A'(?:[^'\\\\]++|'')*+'\\z", value, G_REGEX_RAW, 0);
}

bool odbc_apply_setting(OdbcConnection *connection, const char *key, const char *value, GError **error)
{
    if (!is_key(key))
        return fail(error, ERROR_USAGE, "\"%s\" cannot be the name of a setting or variable; write KEY=VALUE", key);
    g_autofree char *dropped = NULL;
    if (!odbc_find_dropped_reference(connection, value, &dropped, error))
        return false;
    if (dropped) /* its name may be part of a secret */
        return fail(error, ERROR_USAGE, "the value of %s has a ${...} that is not defined, and Spark would drop it",
                    key);
    OdbcEngine engine = odbc_server(connection)->engine;
    bool protect = needs_protection(engine, value) && !(engine == ENGINE_OTHER && is_string_literal(value));
    if (protect && !check_protection(connection, key, error))
        return false;

    secret_collect_setting(connection->secrets, key, value);
    g_autoptr(GError) cause = NULL;
    if (protect ? send_protected(connection, key, value, &cause)
                : odbc_executef(connection, &cause, "set %s=%s", key, value))
        return true;
    if (!pass_refusal(&cause, error))
        return false;
    return fail(error, ERROR_USAGE, "the server refused the setting %s: %s", key, cause->message);
}

/* Hive answers KEY=VALUE, with a row for each line, or a sentence that says why not. */
static char *value_from_hive(const GPtrArray *rows, const char *key)
{
    g_autofree char *start = g_strconcat(key, "=", NULL);
    const char *first = odbc_cell(rows, 0, 0);
    if (!first || !g_str_has_prefix(first, start))
        return NULL;
    GString *value = g_string_new(first + strlen(start));
    for (guint i = 1; odbc_cell(rows, i, 0); i++)
        g_string_append_printf(value, "\n%s", odbc_cell(rows, i, 0));
    return g_string_free(value, false);
}

static char *value_from_spark(const GPtrArray *rows)
{
    const char *value = odbc_cell(rows, 0, 1);
    return g_strcmp0(value, "<undefined>") == 0 ? NULL : g_strdup(value);
}

/* Spark's SET shows neither the environment nor Java's properties, but expands them. */
static char *spark_question(const char *key)
{
    if (g_str_has_prefix(key, "env:") || g_str_has_prefix(key, "system:"))
        return g_strdup_printf("set " PROBE_KEY "=`${%s}`", key);
    if (g_str_has_prefix(key, ODBC_VARIABLE_PREFIX))
        key += strlen(ODBC_VARIABLE_PREFIX);
    return g_strdup_printf("set `%s`", key);
}

bool odbc_read_setting(OdbcConnection *connection, const char *key, char **value, GError **error)
{
    *value = NULL;
    OdbcEngine engine = odbc_server(connection)->engine;
    if (engine == ENGINE_OTHER || !is_key(key))
        return true;
    g_autofree char *sql = engine == ENGINE_HIVE ? g_strconcat("set ", key, NULL) : spark_question(key);
    g_autoptr(GError) cause = NULL;
    g_autoptr(GPtrArray) rows = odbc_query_all(connection, sql, &cause);
    if (!rows)
        return pass_refusal(&cause, error);
    *value = engine == ENGINE_HIVE ? value_from_hive(rows, key) : value_from_spark(rows);
    /* Spark hands back a reference to the environment that it could not expand. */
    if (*value && strstr(sql, "${") && strstr(sql, *value) && g_str_has_prefix(*value, "${"))
        g_clear_pointer(value, g_free);
    return true;
}

static bool is_name_byte(char c)
{
    return g_ascii_isalnum(c) || (unsigned char)c >= 0x80 || (c && strchr("_.:-", c));
}

char *odbc_next_reference(const char **text, const char *end)
{
    for (const char *at = *text; (at = memmem(at, (size_t)(end - at), "${", 2));) {
        const char *name = at += 2;
        while (at < end && is_name_byte(*at))
            at++;
        if (at < end && *at == '}' && at > name) {
            *text = at + 1;
            return g_strndup(name, (size_t)(at - name));
        }
    }
    return NULL;
}

char *odbc_reference_key(OdbcEngine engine, const char *name)
{
    if (g_str_has_prefix(name, "env:") || g_str_has_prefix(name, "system:"))
        return g_strdup(name);
    if (g_str_has_prefix(name, "hiveconf:"))
        return g_strdup(name + strlen("hiveconf:"));
    /* Spark keeps settings and variables together. */
    if (engine == ENGINE_SPARK)
        return g_strdup(strchr(name, ':') ? strchr(name, ':') + 1 : name);
    return g_strconcat(g_str_has_prefix(name, ODBC_VARIABLE_PREFIX) ? "" : ODBC_VARIABLE_PREFIX, name, NULL);
}

/* The list of dialects, finding one by its name or by its URL, and the quoting that they share. */
#include "db/jdbc.h"

enum { URL_LIMIT = 64 * 1024 };

extern const DbDialect db_postgres, db_mysql, db_mssql;

const DbDialect *const db_dialects[] = { &db_postgres, &db_mysql, &db_mssql, NULL };
const size_t db_dialect_count = G_N_ELEMENTS(db_dialects) - 1;

/* Returns "a, b or c". */
static char *join_alternatives(const GPtrArray *words)
{
    GString *text = g_string_new(words->pdata[0]);
    for (guint i = 1; i < words->len; i++)
        g_string_append_printf(text, "%s%s", i + 1 < words->len ? ", " : " or ", (const char *)words->pdata[i]);
    return g_string_free(text, false);
}

char *db_dialect_list_names(void)
{
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    for (const DbDialect *const *dialect = db_dialects; *dialect; dialect++)
        g_ptr_array_add(names, (void *)(*dialect)->name);
    return join_alternatives(names);
}

char *db_dialect_list_products(void)
{
    g_autoptr(GPtrArray) products = g_ptr_array_new();
    for (const DbDialect *const *dialect = db_dialects; *dialect; dialect++)
        g_ptr_array_add(products, (void *)(*dialect)->product);
    return join_alternatives(products);
}

static char *list_url_starts(void)
{
    g_autoptr(GPtrArray) starts = g_ptr_array_new_with_free_func(g_free);
    for (const DbDialect *const *dialect = db_dialects; *dialect; dialect++) {
        for (const char *const *scheme = (*dialect)->url_schemes; *scheme; scheme++)
            g_ptr_array_add(starts, g_strdup_printf("jdbc:%s:", *scheme));
    }
    return join_alternatives(starts);
}

const DbDialect *db_dialect_parse(const char *name, GError **error)
{
    g_autofree char *lower = g_ascii_strdown(name, -1);
    for (const DbDialect *const *dialect = db_dialects; *dialect; dialect++) {
        if (g_str_equal(lower, (*dialect)->name) || g_strv_contains((*dialect)->url_schemes, lower))
            return *dialect;
    }

    /* Hive runs on two more kinds of database, whose users need to know what to do instead. */
    g_autofree char *names = db_dialect_list_names(), *products = db_dialect_list_products();
    if (g_str_equal(lower, "derby"))
        error_set(error, ERROR_USAGE,
                  "Derby runs only inside a JVM. Use Hive's own schematool for it, or move to %s; "
                  "`mr3ctl local up` starts a PostgreSQL",
                  products);
    else if (g_str_equal(lower, "oracle"))
        error_set(error, ERROR_USAGE, "Oracle is not supported. Use Hive's own schematool for it, or move to %s",
                  products);
    else
        error_set(error, ERROR_USAGE, "the database type \"%s\" is not supported; use %s", name, names);
    return NULL;
}

DbAddress *db_address_parse(const char *jdbc_url, GError **error)
{
    if (strlen(jdbc_url) > URL_LIMIT) {
        error_set(error, ERROR_USAGE, "the URL is longer than %d bytes", URL_LIMIT);
        return NULL;
    }
    g_autofree char *url = g_strstrip(g_strdup(jdbc_url));
    char *rest = url;
    const char *prefix = strsep(&rest, ":");
    const char *scheme = strsep(&rest, ":");
    if (g_ascii_strcasecmp(prefix, "jdbc") != 0 || !rest || !g_regex_match_simple("^\\w+$", scheme, G_REGEX_RAW, 0)) {
        g_autofree char *starts = list_url_starts();
        error_set(error, ERROR_USAGE, "the URL must start with %s", starts);
        return NULL;
    }
    const DbDialect *dialect = db_dialect_parse(scheme, error);
    return dialect ? db_jdbc_read(dialect, scheme, rest, error) : NULL;
}

char *db_dialect_enclose(const char *opening, const char *text, const char *doubled, char closing)
{
    GString *quoted = g_string_new(opening);
    for (; *text; text++) {
        if (strchr(doubled, *text))
            g_string_append_c(quoted, *text);
        g_string_append_c(quoted, *text);
    }
    g_string_append_c(quoted, closing);
    return g_string_free(quoted, false);
}

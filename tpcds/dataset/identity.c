#include "tpcds/dataset/identity.h"

#include "base/log.h"
#include "hive/sql/sqltext.h"
#include "tpcds/dataset/manifest/manifest.h"

/* Hive's tables cannot read a folder whose name starts with _, so its DFS command is used. That has no way to quote
 * every character, but takes ? for any. */
static GPtrArray *read_lines(OdbcConnection *connection, const char *path, GError **error)
{
    g_autofree char *sql = NULL;
    if (odbc_server(connection)->engine == ENGINE_SPARK) {
        g_autofree char *quoted = sqltext_quote_name(path);
        sql = g_strconcat("SELECT value FROM text.", quoted, NULL);
    } else {
        g_autofree char *pattern = g_strdup(path);
        for (char *c = pattern; *c; c++) {
            if (g_ascii_iscntrl(*c) || strchr(" '\"`;$\\*[]{}", *c))
                *c = '?';
        }
        sql = g_strconcat("dfs -cat ", pattern, NULL);
    }
    return odbc_query_all(connection, sql, error);
}

/* NULL when the lines are not a manifest's parameters. */
static char *parse_identity(const GPtrArray *lines)
{
    g_autoptr(GString) text = g_string_new(NULL);
    for (guint i = 0; odbc_cell(lines, i, 0); i++)
        g_string_append(text, odbc_cell(lines, i, 0));
    DatasetSpec spec;
    return manifest_parse_spec(text, "", &spec, NULL) ? dataset_spec_text(&spec) : NULL;
}

bool identity_check(OdbcConnection *connection, const char *location, const char *identity, GError **error)
{
    /* The server writes rcfile, which has no manifest. */
    if (strstr(identity, dataset_format_names[DATASET_RCFILE]))
        return true;
    g_autofree char *path = g_strconcat(location, "/" MANIFEST_SPEC_PATH, NULL);
    g_autoptr(GError) failure = NULL;
    g_autoptr(GPtrArray) rows = read_lines(connection, path, &failure);
    if (error_is(failure, ERROR_FAILED) || (error_is(failure, ERROR_TIMEOUT) && !odbc_is_lost(connection))) {
        log_debug("The server cannot read the manifest in %s: %s", location, failure->message);
        return true;
    }
    if (!rows) {
        g_propagate_error(error, g_steal_pointer(&failure));
        return false;
    }
    g_autofree char *present = parse_identity(rows);
    if (!present || g_str_equal(present, identity))
        return true;
    return fail(error, ERROR_USAGE,
                "the tables were loaded for one data set (%s), but %s has since been given another (%s); register that "
                "one with `mr3ctl tpcds load --location`, or generate this one again",
                identity, location, present);
}

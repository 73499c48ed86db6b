#include "schema/version.h"

const char *const schema_versions[] = { "2.3.0",         "3.0.0",        "3.1.0", "3.2.0", "4.0.0-alpha-1",
                                        "4.0.0-alpha-2", "4.0.0-beta-1", "4.0.0", NULL };
G_STATIC_ASSERT(G_N_ELEMENTS(schema_versions) == SCHEMA_NEWEST_VERSION + 2);

int schema_version_index(const char *name)
{
    for (int i = 0; schema_versions[i]; i++) {
        if (g_ascii_strcasecmp(name, schema_versions[i]) == 0)
            return i;
    }
    return -1;
}

const char *schema_version_find(const char *name, GError **error)
{
    /* Patch releases of Hive share a schema. */
    g_auto(GStrv) parts = g_regex_split_simple("^(\\d+\\.\\d+)(?:\\.\\d+)?$", name, G_REGEX_RAW, 0);
    int version = schema_version_index(g_strv_length(parts) > 1 ? db_stringf("%s.0", parts[1]) : name);
    if (version >= 0)
        return schema_versions[version];
    g_autofree char *known = g_strjoinv(", ", (char **)schema_versions);
    error_set(error, ERROR_USAGE, "there is no schema for version \"%s\"; the versions are %s", name, known);
    return NULL;
}

bool schema_version_serves(const char *found, const char *needed)
{
    if (g_ascii_strcasecmp(found, needed) == 0)
        return true;
    if (!g_regex_match_simple("^\\d+\\.\\d+\\.\\d+(-|$)", found, G_REGEX_RAW, 0))
        return false;
    /* With ~ after each, "4.0.0~" sorts after "4.0.0-beta-1~", so a release comes after its pre-releases. */
    return strverscmp(db_stringf("%s~", found), db_stringf("%s~", needed)) > 0;
}

bool schema_version_check_range(const char *name, GError **error)
{
    const char *oldest = schema_versions[0], *newest = schema_versions[SCHEMA_NEWEST_VERSION];
    if (schema_version_index(name) >= 0)
        return true;
    if (schema_version_serves(name, newest))
        return fail(error, ERROR_FAILED,
                    "the database has schema %s, but the newest that this mr3ctl knows is %s; "
                    "use that Hive's own schematool",
                    name, newest);
    if (schema_version_serves(name, "0.0.0") && !schema_version_serves(name, oldest))
        return fail(error, ERROR_FAILED,
                    "the database has schema %s, but the oldest that mr3ctl knows is %s; "
                    "bring it up to that with Hive's own schematool",
                    name, oldest);
    return true;
}

bool schema_version_row_read(Db *db, const DbStructure *live, SchemaVersionRow *version_row, GError **error)
{
    *version_row = (SchemaVersionRow){ .state.tables = live->tables->len, .rows = -1 };
    const DbTable *table = db_part_find(live->tables, "VERSION");
    const DbColumn *version = table ? db_part_find(table->columns, "SCHEMA_VERSION") : NULL;
    const DbColumn *comment = table ? db_part_find(table->columns, "VERSION_COMMENT") : NULL;
    if (!version) {
        version_row->state.why_no_version = live->tables->len ? "there is no VERSION table" : "the database is empty";
        return true;
    }

    const DbDialect *dialect = live->dialect;
    const char *sql =
        db_stringf("SELECT COUNT(*), MAX(%s), MAX(%s) FROM %s", db_sql_name(dialect, version->part.name),
                   comment ? db_sql_name(dialect, comment->part.name) : "''", db_sql_name(dialect, table->part.name));
    g_autoptr(GPtrArray) rows = db_query(db, sql, error);
    if (!rows)
        return false;
    char **row = rows->pdata[0];
    version_row->rows = (int)g_ascii_strtoll(row[0], NULL, 10);
    if (version_row->rows == 1) {
        version_row->state.version = db_string(g_strstrip(row[1]));
        version_row->state.comment = db_string(row[2]);
    } else {
        version_row->state.why_no_version = db_stringf("VERSION has %d rows", version_row->rows);
    }
    return true;
}

void schema_version_row_write(DbScript *script, const char *version, bool has_version_row)
{
    const char *sql = db_stringf(
        has_version_row
            ? "UPDATE \"VERSION\" SET \"SCHEMA_VERSION\" = '%s', \"VERSION_COMMENT\" = 'Hive release version %s'"
            : "INSERT INTO \"VERSION\" (\"VER_ID\", \"SCHEMA_VERSION\", \"VERSION_COMMENT\")\n"
              "VALUES (1, '%s', 'Hive release version %s')",
        version, version);
    db_script_add(script, "%s", db_sql_requote(script->dialect, sql));
}

/* Text as a version, as a script of our own, and as a server's catalog, which is then graded against the model. */
#include "tests/fuzz/fuzz.h"

#include "db/ddl/catalog.h"
#include "schema/findings.h"
#include "schema/model.h"

enum { ROW_WIDTH = 10 };

static void use_version(const char *text)
{
    const char *found = schema_version_find(text, NULL);
    g_assert(!found || schema_version_index(found) >= 0);
    g_assert(schema_version_serves(text, text));
    /* What serves the newest Hive serves the oldest. */
    if (schema_version_serves(text, schema_versions[SCHEMA_NEWEST_VERSION]))
        g_assert(schema_version_serves(text, schema_versions[0]) &&
                 schema_version_check_range(text, NULL) == (schema_version_index(text) >= 0));
}

static void use_script(const DbDialect *dialect, const char *text)
{
    g_autoptr(DbScript) script = db_script_new(dialect);
    db_script_add_text(script, text);
    FOR_EACH (const char, statement, script->statements)
        g_assert(*statement && !g_str_has_prefix(statement, "--") && !strstr(statement, ";\n"));
}

/* A few tables with every kind of column and key, since the whole model would make each run slow. */
static const DbStructure *small_model(const DbDialect *dialect)
{
    static GHashTable *models;
    if (!models)
        models = g_hash_table_new(NULL, NULL);
    DbStructure *model = g_hash_table_lookup(models, dialect);
    if (!model) {
        g_autoptr(DbStructure) whole = schema_model_load(dialect, SCHEMA_NEWEST_VERSION);
        model = db_structure_new(dialect);
        static const char *const names[] = { "DBS", "TXNS", "NOTIFICATION_SEQUENCE" };
        for (size_t i = 0; i < G_N_ELEMENTS(names); i++)
            db_structure_add_copy(model, db_part_find(whole->tables, names[i]));
        g_hash_table_insert(models, (void *)dialect, model);
    }
    return model;
}

/* Each line is a row, with | between its values. Our queries fix their number and the first. */
static void use_catalog(const DbDialect *dialect, const char *text)
{
    g_autoptr(GPtrArray) rows = g_ptr_array_new_with_free_func((GDestroyNotify)g_strfreev);
    g_auto(GStrv) lines = g_strsplit(text, "\n", -1);
    for (char **line = lines; *line; line++) {
        g_autofree char *padded = g_strconcat(*line, "||||||||||", NULL);
        g_auto(GStrv) row = g_strsplit(padded, "|", ROW_WIDTH + 1);
        if (db_key_kind_parse(*row) != DB_KEY_NONE ||
            g_strv_contains((const char *[]){ "table", "column", "home", "ignores case", NULL }, *row))
            g_ptr_array_add(rows, (void *)g_steal_pointer(&row));
    }
    g_autoptr(DbStructure) live = db_catalog_from_rows(dialect, rows);
    g_autoptr(GPtrArray) findings = schema_findings_new();
    schema_compare_structure(live, small_model(dialect), findings);
    FOR_EACH (const SchemaFinding, finding, findings)
        g_assert(finding->object && finding->found && finding->expected && finding->breaks && finding->repair);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    if (!size)
        return 0;
    g_log_set_always_fatal(G_LOG_LEVEL_CRITICAL);
    g_autofree char *text = g_strndup((const char *)data + 1, size - 1);
    const DbDialect *dialect = db_dialects[data[0] % db_dialect_count];
    if (data[0] < 32)
        use_version(text);
    else if (data[0] < 64)
        use_script(dialect, text);
    else
        use_catalog(dialect, text);
    return 0;
}

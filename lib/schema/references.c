/* Rows that must agree with other rows. The server does the scanning. */
#include "db/ddl/catalog.h"
#include "schema/findings.h"

/* ---- Rows whose parent is gone. A foreign key rules these out only if it was never dropped or switched off, as it is
 * by most restores. */

/* The tables of Hive's own objects. In the others, a row without its parent is merely left over. */
typedef struct {
    const char *table;
    const char *owner; /* a column that may be NULL as far as the database knows, but that Hive cannot do without */
} ObjectTable;

static const ObjectTable object_tables[] = {
    { .table = "DBS" },
    { .table = "TBLS", .owner = "DB_ID" },
    { .table = "PARTITIONS", .owner = "TBL_ID" },
    { .table = "FUNCS", .owner = "DB_ID" },
    { .table = "SDS" },
};

static const ObjectTable *find_object_table(const DbTable *table)
{
    for (size_t i = 0; i < G_N_ELEMENTS(object_tables); i++) {
        if (g_str_equal(object_tables[i].table, table->part.name))
            return &object_tables[i];
    }
    return NULL;
}

/* Each of Hive's foreign keys has one column. */
static bool check_parents(Db *db, const DbTable *child, const DbKey *key, const DbTable *parent, GPtrArray *findings,
                          GError **error)
{
    const DbDialect *dialect = db_dialect(db);
    const ObjectTable *objects = find_object_table(child);
    const char *table = db_sql_name(dialect, child->part.name), *column = db_sql_name(dialect, key->columns);
    bool must_be_set = objects && g_strcmp0(objects->owner, key->columns) == 0;
    const char *id = db_sql_name(dialect, key->parent_columns);
    /* MariaDB takes three times as long over the same question written with NOT EXISTS. */
    const char *orphans = db_stringf("%s c LEFT JOIN %s p ON p.%s = c.%s WHERE p.%s IS NULL%s", table,
                                     db_sql_name(dialect, parent->part.name), id, column, id,
                                     must_be_set ? "" : db_stringf(" AND c.%s IS NOT NULL", column));
    int64_t count;
    if (!db_query_integer(db, db_stringf("SELECT COUNT(*) FROM %s", orphans), &count, error))
        return false;
    if (!count)
        return true;
    schema_findings_add(
        findings, (SchemaFinding){
                      .grade = objects ? SCHEMA_GRADE_ERROR : SCHEMA_GRADE_WARNING,
                      .object = db_stringf("rows %s.%s", child->part.name, key->columns),
                      .found = db_stringf("%" G_GINT64_FORMAT " with no row in %s", count, parent->part.name),
                      .expected = db_stringf("a %s.%s for each", parent->part.name, key->parent_columns),
                      .breaks = objects ? "Hive cannot list or read what they describe"
                                        : "a restore fails on them, and a new object with that id would inherit them",
                      .repair = db_stringf(
                          "-- Restore the missing rows of %s from a backup, or delete these:\nSELECT c.* FROM %s;",
                          parent->part.name, orphans),
                  });
    return true;
}

/* ---- Write ids. Each transactional table numbers its writes, and names its folders after them. */

#define USED_WRITE_IDS                                                                                                 \
    "(SELECT db, tbl, MAX(id) AS id FROM ("                                                                            \
    "SELECT T2W_DATABASE AS db, T2W_TABLE AS tbl, T2W_WRITEID AS id FROM TXN_TO_WRITE_ID UNION ALL "                   \
    "SELECT TC_DATABASE, TC_TABLE, TC_WRITEID FROM TXN_COMPONENTS UNION ALL "                                          \
    "SELECT CTC_DATABASE, CTC_TABLE, CTC_WRITEID FROM COMPLETED_TXN_COMPONENTS) ids "                                  \
    "WHERE id > 0 GROUP BY db, tbl) used"

/* The tables whose next write id is not above those that they have used. With no row, it is 1. */
#define TABLES_BEHIND                                                                                                  \
    "FROM " USED_WRITE_IDS "\nLEFT JOIN NEXT_WRITE_ID n ON NWI_DATABASE = used.db AND NWI_TABLE = used.tbl\n"          \
    "WHERE COALESCE(NWI_NEXT, 1) <= used.id AND (NWI_NEXT IS NOT NULL OR EXISTS (SELECT 1 FROM \"TBLS\" t "            \
    "JOIN \"DBS\" d ON d.\"DB_ID\" = t.\"DB_ID\" WHERE d.\"NAME\" = used.db AND t.\"TBL_NAME\" = used.tbl))"

/* Spells each table and column of the transaction tables as this version has it: PostgreSQL has them in lower case
 * before Hive 4, and in upper case after. */
static const char *spell_for_model(const DbStructure *model, const char *sql)
{
    const DbTable *table = db_part_find(model->tables, "NEXT_WRITE_ID");
    if (!model->dialect->catalog->folds_names_to_lower || g_ascii_islower(*table->part.name))
        return db_sql_requote(model->dialect, sql);
    g_autoptr(GRegex) names = g_regex_new("\\b(NWI|T2W|C?TC|NEXT|TXN|COMPLETED)_[A-Z_]+", 0, 0, NULL);
    g_autofree char *quoted = g_regex_replace(names, sql, -1, 0, "\"\\0\"", 0, NULL);
    return db_string(quoted);
}

static const char *repair_write_ids(const DbStructure *model)
{
    g_autoptr(DbScript) script = db_script_new(model->dialect);
    db_script_add(script, "%s",
                  spell_for_model(model,
                                  "INSERT INTO NEXT_WRITE_ID (NWI_DATABASE, NWI_TABLE, NWI_NEXT)\n"
                                  "SELECT used.db, used.tbl, used.id + 1 " TABLES_BEHIND " AND NWI_NEXT IS NULL"));
    const char *highest = "(SELECT id FROM " USED_WRITE_IDS " WHERE db = NWI_DATABASE AND tbl = NWI_TABLE)";
    db_script_add(script, "%s",
                  spell_for_model(model, db_stringf("UPDATE NEXT_WRITE_ID SET NWI_NEXT = 1 + %s\nWHERE NWI_NEXT <= %s",
                                                    highest, highest)));
    return db_script_format_repair(script);
}

static bool check_write_ids(Db *db, const DbStructure *live, const DbStructure *model, GPtrArray *findings,
                            GError **error)
{
    static const char *const needed[] = { "NEXT_WRITE_ID",  "TXN_TO_WRITE_ID",
                                          "TXN_COMPONENTS", "COMPLETED_TXN_COMPONENTS",
                                          "TBLS",           "DBS" };
    for (size_t i = 0; i < G_N_ELEMENTS(needed); i++) {
        if (!db_catalog_find_usable(live, model, needed[i]))
            return true;
    }
    const char *sql = spell_for_model(model, "SELECT COUNT(*), MIN(CONCAT(used.db, '.', used.tbl)) " TABLES_BEHIND);
    g_autoptr(GPtrArray) rows = db_query(db, sql, error);
    if (!rows)
        return false;
    FOR_EACH (char *, row, rows) {
        if (g_ascii_strtoll(row[0], NULL, 10) == 0)
            continue;
        schema_findings_add(
            findings,
            (SchemaFinding){
                .grade = SCHEMA_GRADE_ERROR,
                .object = "counter NEXT_WRITE_ID",
                .found = db_stringf("%s with a next write id that is already used, the first for %s", row[0], row[1]),
                .expected = "more than each table's highest write id",
                .breaks = "readers miss rows, and new writes fail or land in the folders of old ones",
                .repair = repair_write_ids(model),
            });
    }
    return true;
}

bool schema_check_references(Db *db, const DbStructure *live, const DbStructure *model, GPtrArray *findings,
                             GError **error)
{
    FOR_EACH (const DbTable, child, model->tables) {
        if (!db_catalog_find_usable(live, model, child->part.name))
            continue;
        FOR_EACH (const DbKey, key, child->keys) {
            const DbTable *parent =
                key->kind == DB_KEY_FOREIGN ? db_catalog_find_usable(live, model, key->parent) : NULL;
            if (parent && !check_parents(db, child, key, parent, findings, error))
                return false;
        }
    }
    return check_write_ids(db, live, model, findings, error);
}

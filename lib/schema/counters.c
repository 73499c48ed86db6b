/* Seed rows, and the counters and sequences from which Hive takes new ids. */
#include <inttypes.h>

#include "db/client.h"
#include "db/ddl/catalog.h"
#include "db/ddl/ddl.h"
#include "schema/findings.h"

typedef struct {
    Db *db;
    const DbDialect *dialect;
    const DbStructure *live, *model;
    GPtrArray *findings;
} Inspection;

/* For messages: the table's name, and the quoted value that picks the row, less its quotes and any Java package. */
static const char *name_row(const DbTable *table, const DbSeed *seed)
{
    if (!seed->match_value)
        return table->part.name;
    const char *dot = strrchr(seed->match_value, '.');
    const char *start = dot ? dot + 1 : seed->match_value + 1;
    return db_stringf("%s %.*s", table->part.name, (int)strlen(start) - 1, start);
}

/* Replaces all rows with one, which has `highest` in the last of the seed's columns. */
static void keep_one_row(DbScript *script, const DbTable *table, const DbSeed *seed, int64_t highest)
{
    const char *name = db_sql_name(script->dialect, table->part.name), *comma = strrchr(seed->values, ',');
    db_script_add(script, "DELETE FROM %s", name);
    db_script_add(script, "INSERT INTO %s (%s) VALUES (%.*s%" PRId64 ")", name,
                  db_sql_names(script->dialect, seed->columns), comma ? (int)(comma + 1 - seed->values) : 0,
                  seed->values, highest);
}

static void report_missing_seed(const Inspection *inspection, const DbTable *table, const DbSeed *seed)
{
    g_autoptr(DbScript) repair = db_script_new(inspection->dialect);
    db_script_add_optional(repair, inspection->dialect->client->session_setup);
    db_ddl_insert_seed(repair, table, seed);
    bool harmless = seed->part.varies;
    schema_findings_add(inspection->findings,
                        (SchemaFinding){
                            .grade = harmless ? SCHEMA_GRADE_NOTE : SCHEMA_GRADE_ERROR,
                            .object = db_stringf("seed row %s", name_row(table, seed)),
                            .found = "no row",
                            .expected = "one row",
                            .breaks = harmless ? "nothing: the Metastore adds it" : "Hive's calls that read it fail",
                            .repair = db_script_format_repair(repair),
                        });
}

static bool check_seed(const Inspection *inspection, const DbTable *table, const DbSeed *seed, GError **error)
{
    const char *rows = db_ddl_seed_rows(inspection->dialect, table, seed);
    int64_t count;
    if (!db_query_integer(inspection->db, db_stringf("SELECT COUNT(*) FROM %s", rows), &count, error))
        return false;
    if (count == 0)
        report_missing_seed(inspection, table, seed);
    if (count <= 1 || !seed->single)
        return true;

    const char *comma = strrchr(seed->columns, ',');
    const char *number = db_sql_name(inspection->dialect, comma ? comma + 1 : seed->columns);
    int64_t highest;
    if (!db_query_integer(inspection->db, db_stringf("SELECT MAX(%s) FROM %s", number, rows), &highest, error))
        return false;
    g_autoptr(DbScript) repair = db_script_new(inspection->dialect);
    keep_one_row(repair, table, seed, highest);
    schema_findings_add(inspection->findings, (SchemaFinding){
                                                  .grade = SCHEMA_GRADE_ERROR,
                                                  .object = db_stringf("seed row %s", name_row(table, seed)),
                                                  .found = db_stringf("%" PRId64 " rows", count),
                                                  .expected = "one row",
                                                  .breaks = "ids can be given out twice",
                                                  .repair = db_script_format_repair(repair),
                                              });
    return true;
}

/* The counter's row as it starts. A table that holds a single counter has only numbers, which all start at 1. */
static DbSeed first_row(const DbTable *table, const DbCounter *counter)
{
    DbSeed row = counter->row;
    if (row.match_column) {
        row.columns = db_stringf("%s,%s", row.match_column, row.columns);
        return row;
    }
    row.columns = row.values = NULL;
    FOR_EACH (const DbColumn, column, table->columns) {
        row.columns = row.columns ? db_stringf("%s,%s", row.columns, column->part.name) : column->part.name;
        row.values = row.values ? db_stringf("%s,1", row.values) : "1";
    }
    return row;
}

static const char *repair_counter(const DbDialect *dialect, const DbTable *table, const DbCounter *counter,
                                  const char *highest)
{
    const DbSeed *row = &counter->row;
    const char *number = db_sql_name(dialect, row->columns);
    g_autoptr(DbScript) script = db_script_new(dialect);
    DbSeed first = first_row(table, counter);
    db_ddl_insert_seed(script, table, &first);
    db_script_add(
        script, "UPDATE %s SET %s = (%s) + 1\nWHERE %s <= (%s)%s", db_sql_name(dialect, table->part.name), number,
        highest, number, highest,
        row->match_column ? db_stringf(" AND %s = %s", db_sql_name(dialect, row->match_column), row->match_value) : "");
    return db_script_format_repair(script);
}

static bool check_counter(const Inspection *inspection, const DbTable *table, const DbCounter *counter, GError **error)
{
    const DbDialect *dialect = inspection->dialect;
    const DbTable *counted = db_catalog_find_usable(inspection->live, inspection->model, counter->table);
    if (!counted)
        return true;
    const DbColumn *id = db_part_find(counted->columns, counter->column);
    const char *highest = db_stringf("SELECT MAX(%s) FROM %s", db_sql_name(dialect, id->part.name),
                                     db_sql_name(dialect, counted->part.name));
    /* One statement reads both, so that a running Metastore cannot move on between them. */
    const char *sql =
        db_stringf("SELECT (%s), (SELECT MAX(%s) FROM %s)", highest, db_sql_name(dialect, counter->row.columns),
                   db_ddl_seed_rows(dialect, table, &counter->row));
    g_autoptr(GPtrArray) rows = db_query(inspection->db, sql, error);
    if (!rows)
        return false;
    char **row = rows->pdata[0];
    int64_t used = g_ascii_strtoll(row[0], NULL, 10), next = g_ascii_strtoll(row[1], NULL, 10);
    if (used > 0 && next <= used)
        schema_findings_add(
            inspection->findings,
            (SchemaFinding){
                .grade = SCHEMA_GRADE_ERROR,
                .object = db_stringf("counter %s", name_row(table, &counter->row)),
                .found = *row[1] ? db_stringf("%s %s", counter->row.columns, row[1]) : "no row",
                .expected = db_stringf("more than %s, the highest %s.%s", row[0], counter->table, counter->column),
                .breaks = "the next id is already in use, so inserts fail with duplicate keys",
                .repair = repair_counter(dialect, table, counter, highest),
            });
    return true;
}

static bool check_sequence(const Inspection *inspection, const DbTable *table, const DbColumn *column, GError **error)
{
    const DbDialect *dialect = inspection->dialect;
    if (!column->automatic || !dialect->catalog->query_lagging_sequence)
        return true;
    g_autoptr(GPtrArray) rows = dialect->catalog->query_lagging_sequence(inspection->db, table, column, error);
    if (!rows || !rows->len)
        return rows != NULL;
    char **row = rows->pdata[0];
    g_autoptr(DbScript) repair = db_script_new(dialect);
    dialect->ddl->advance_sequence(repair, table, column);
    schema_findings_add(inspection->findings,
                        (SchemaFinding){
                            .grade = SCHEMA_GRADE_ERROR,
                            .object = db_stringf("counter %s.%s", table->part.name, column->part.name),
                            .found = db_stringf("a sequence at %s", row[0]),
                            .expected = db_stringf("more than %s, the highest id", row[1]),
                            .breaks = "ids are given out twice",
                            .repair = db_script_format_repair(repair),
                        });
    return true;
}

static bool check_table(const Inspection *inspection, const DbTable *table, GError **error)
{
    FOR_EACH (const DbSeed, seed, table->seeds) {
        if (!check_seed(inspection, table, seed, error))
            return false;
    }
    FOR_EACH (const DbCounter, counter, table->counters) {
        if (!check_counter(inspection, table, counter, error))
            return false;
    }
    /* Only the first column of a table is ever generated. */
    return check_sequence(inspection, table, table->columns->pdata[0], error);
}

bool schema_check_counters(Db *db, const DbStructure *live, const DbStructure *model, GPtrArray *findings,
                           GError **error)
{
    Inspection inspection = { .db = db, .dialect = live->dialect, .live = live, .model = model, .findings = findings };
    FOR_EACH (const DbTable, table, model->tables) {
        if (db_catalog_find_usable(live, model, table->part.name) && !check_table(&inspection, table, error))
            return false;
    }
    return true;
}

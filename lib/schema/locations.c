/* The locations of databases, tables and partitions. The server does the scanning. */
#include <inttypes.h>

#include "db/ddl/catalog.h"
#include "schema/findings.h"

#define NOT_A_VIEW "t.\"TBL_TYPE\" <> 'VIRTUAL_VIEW'"

/* One kind of thing that has a location. In `joins` and `filter`, `s` is the table that holds the location. */
typedef struct {
    const char *things, *table, *id, *location;
    const char *joins, *filter;
    bool is_large; /* most rows of `table` are of this kind */
} LocationKind;

static const LocationKind location_kinds[] = {
    { .things = "databases",
      .table = "DBS",
      .id = "DB_ID",
      .location = "DB_LOCATION_URI",
      .joins = "",
      .filter = "1 = 1" },
    { .things = "tables",
      .table = "SDS",
      .id = "SD_ID",
      .location = "LOCATION",
      .joins = "JOIN \"TBLS\" t ON t.\"SD_ID\" = s.\"SD_ID\"",
      .filter = NOT_A_VIEW },
    { .things = "partitions",
      .table = "SDS",
      .id = "SD_ID",
      .location = "LOCATION",
      .joins = "JOIN \"PARTITIONS\" p ON p.\"SD_ID\" = s.\"SD_ID\" JOIN \"TBLS\" t ON t.\"TBL_ID\" = p.\"TBL_ID\"",
      .filter = NOT_A_VIEW,
      .is_large = true },
    { .things = "skewed values",
      .table = "SKEWED_COL_VALUE_LOC_MAP",
      .id = "SD_ID",
      .location = "LOCATION",
      .joins = "",
      .filter = "1 = 1" },
};

/* Returns SQL that gives 0 for a good location, 1 for a root folder, 2 for one with no scheme or no path. */
static const char *grade_location(const char *column)
{
    g_autoptr(GString) sql = g_string_new("CASE WHEN @ LIKE '/%' THEN 2 WHEN @ LIKE '_%://%/_%' THEN 0 "
                                          "WHEN @ LIKE '_%://%/' OR @ LIKE '_%:/' THEN 1 WHEN @ LIKE '%://%' THEN 2 "
                                          "WHEN @ LIKE '_%:/_%' THEN 0 ELSE 2 END");
    g_string_replace(sql, "@", db_stringf("s.\"%s\"", column), 0);
    return db_string(sql->str);
}

static bool check_kind(Db *db, const LocationKind *kind, GPtrArray *findings, GError **error)
{
    const char *grade = grade_location(kind->location);
    /* Few locations are bad, so it is fastest to filter them first and then join. A planner may not know that. */
    const char *hint = db_dialect(db)->catalog->join_in_order;
    const char *order = hint && kind->is_large ? hint : "";
    const char *sql =
        db_stringf("SELECT %s%s, COUNT(*), MIN(s.\"%s\") FROM \"%s\" s %s WHERE %s AND %s > 0 GROUP BY %s", order,
                   grade, kind->id, kind->table, kind->joins, kind->filter, grade, grade);
    g_autoptr(GPtrArray) rows = db_query(db, db_sql_requote(db_dialect(db), sql), error);
    if (!rows)
        return false;
    enum { GRADE, COUNT, FIRST_ID };
    FOR_EACH (char *, row, rows) {
        bool is_root = *row[GRADE] == '1';
        const char *repair = db_stringf(
            "-- Give each its place, as in: UPDATE \"%s\" SET \"%s\" = 'scheme://host/path' WHERE \"%s\" = %s;\n"
            "SELECT s.\"%s\", s.\"%s\" FROM \"%s\" s %s WHERE %s AND %s = %s;",
            kind->table, kind->location, kind->id, row[FIRST_ID], kind->id, kind->location, kind->table, kind->joins,
            kind->filter, grade, row[GRADE]);
        schema_findings_add(findings,
                            (SchemaFinding){
                                .grade = is_root ? SCHEMA_GRADE_WARNING : SCHEMA_GRADE_ERROR,
                                .object = db_stringf("location of %s", kind->things),
                                .found = db_stringf("%s %s, the first at %s.%s %s", row[COUNT],
                                                    is_root ? "at a root folder" : "with no scheme or no path",
                                                    kind->table, kind->id, row[FIRST_ID]),
                                .expected = "scheme://host/path",
                                .breaks = is_root ? "dropping one may delete everything on that file system"
                                                  : "Hive reads the wrong place, or fails",
                                .repair = db_sql_requote(db_dialect(db), repair),
                            });
    }
    return true;
}

static bool check_descriptors(Db *db, const char *things, const char *rows, GPtrArray *findings, GError **error)
{
    int64_t count;
    if (!db_query_integer(db, db_sql_requote(db_dialect(db), db_stringf("SELECT COUNT(*) FROM %s", rows)), &count,
                          error))
        return false;
    if (count)
        schema_findings_add(
            findings,
            (SchemaFinding){
                .grade = SCHEMA_GRADE_ERROR,
                .object = db_stringf("location of %s", things),
                .found = db_stringf("%" PRId64 " with no SD_ID", count),
                .expected = "a storage descriptor",
                .breaks = "Hive cannot read or describe them",
                .repair = db_sql_requote(
                    db_dialect(db),
                    db_stringf("-- Restore these from a backup, or drop and create them again:\nSELECT * FROM %s;",
                               rows)),
            });
    return true;
}

bool schema_check_locations(Db *db, const DbStructure *live, const DbStructure *model, GPtrArray *findings,
                            GError **error)
{
    if (!db_catalog_find_usable(live, model, "TBLS") || !db_catalog_find_usable(live, model, "PARTITIONS"))
        return true;
    for (size_t i = 0; i < G_N_ELEMENTS(location_kinds); i++) {
        if (db_catalog_find_usable(live, model, location_kinds[i].table) &&
            !check_kind(db, &location_kinds[i], findings, error))
            return false;
    }
    if (!check_descriptors(db, "tables", "\"TBLS\" t WHERE t.\"SD_ID\" IS NULL AND " NOT_A_VIEW, findings, error))
        return false;
    return check_descriptors(db, "partitions",
                             "\"PARTITIONS\" p JOIN \"TBLS\" t ON t.\"TBL_ID\" = p.\"TBL_ID\" "
                             "WHERE p.\"SD_ID\" IS NULL AND " NOT_A_VIEW,
                             findings, error);
}

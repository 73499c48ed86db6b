/* Compares a live catalog with a model, and gives each difference a grade and the SQL that repairs it.
 *
 * Keys are matched by their columns, and differences are graded, because databases that Hive's scripts upgraded
 * differ from fresh ones in many harmless ways. */
#include "db/ddl/catalog.h"
#include "db/ddl/ddl.h"
#include "schema/findings.h"
#include "schema/model.h"

static const char *const NOTHING = "nothing";
static const char *const NO_REPAIR = "-- Nothing to mend.";

typedef struct {
    const DbStructure *live;
    const DbTable *found, *wanted;
    GPtrArray *findings;
} Comparison;

/* A repair is planned on a copy of the live table, so that it does not depend on any other repair. */
typedef struct {
    DbScript *script;
    DbStructure *structure;
    DbTable *table;
} Repair;

static Repair repair_begin(const Comparison *comparison)
{
    Repair repair = { .script = db_script_new(comparison->live->dialect),
                      .structure = db_structure_new(comparison->live->dialect) };
    repair.script->home = comparison->live->home;
    repair.table = db_structure_add_copy(repair.structure, comparison->found);
    repair.table->part.name = comparison->wanted->part.name;
    return repair;
}

/* Frees what repair_begin made, and returns the SQL. */
static const char *repair_end(Repair *repair)
{
    const char *sql = db_script_format_repair(repair->script);
    db_script_free(repair->script);
    db_structure_free(repair->structure);
    return sql;
}

static void report(const Comparison *comparison, SchemaGrade grade, const char *kind, const char *name,
                   const char *found, const char *expected, const char *breaks, const char *repair)
{
    const char *object =
        db_stringf("%s %s%s%s", kind, comparison->wanted->part.name, name ? "." : "", name ? name : "");
    schema_findings_add(comparison->findings, (SchemaFinding){
                                                  .grade = grade,
                                                  .object = object,
                                                  .found = found,
                                                  .expected = expected,
                                                  .breaks = breaks,
                                                  .repair = repair,
                                              });
}

static const char *repair_column(const Comparison *comparison, const DbColumn *changed)
{
    Repair repair = repair_begin(comparison);
    db_ddl_change_column(repair.script, comparison->live, repair.table,
                         db_part_find(repair.table->columns, changed->part.name), changed);
    return repair_end(&repair);
}

static const char *describe_nulls(const DbColumn *column)
{
    return column->required ? "NOT NULL" : "nullable";
}

static bool has_default(const DbColumn *column)
{
    return column->default_value || column->hides_default;
}

/* Every repair of a column brings it to this one form, so that they can be run in any order. */
static DbColumn repaired_column(const DbDialect *dialect, const DbColumn *found, const DbColumn *wanted)
{
    DbColumn repaired = *found;
    if (db_type_compare(dialect, found->type, wanted->type) > DB_TYPE_WIDER)
        repaired.type = wanted->type;
    repaired.required &= wanted->required;
    repaired.automatic |= wanted->automatic;
    if (!found->default_value)
        repaired.default_value = wanted->default_value;
    return repaired;
}

static void compare_column(const Comparison *comparison, const DbColumn *found, const DbColumn *wanted)
{
    const char *name = wanted->part.name;
    DbColumn repaired = repaired_column(comparison->live->dialect, found, wanted);
    DbTypeFit fit = db_type_compare(comparison->live->dialect, found->type, wanted->type);
    if (fit == DB_TYPE_WIDER)
        report(comparison, SCHEMA_GRADE_NOTE, "column", name, found->type, wanted->type, NOTHING, NO_REPAIR);
    else if (fit != DB_TYPE_SAME)
        report(comparison, wanted->part.varies && fit == DB_TYPE_NARROWER ? SCHEMA_GRADE_WARNING : SCHEMA_GRADE_ERROR,
               "column", name, found->type, wanted->type, "values that Hive writes here may be refused or cut short",
               repair_column(comparison, &repaired));

    if (wanted->automatic && !found->automatic)
        report(comparison, SCHEMA_GRADE_ERROR, "column", name, "no generated values", "generated values",
               "Hive leaves this id to the database, so its inserts fail", repair_column(comparison, &repaired));

    if (wanted->default_value && !has_default(found)) {
        bool matters = found->required && !wanted->part.varies;
        report(comparison, matters ? SCHEMA_GRADE_ERROR : SCHEMA_GRADE_NOTE, "column", name, "no default",
               db_stringf("the default %s", wanted->default_value),
               matters ? "inserts that leave it out fail" : NOTHING, repair_column(comparison, &repaired));
    }

    if (found->required != wanted->required) {
        bool matters = found->required && !wanted->part.varies;
        report(comparison, matters ? SCHEMA_GRADE_WARNING : SCHEMA_GRADE_NOTE, "column", name, describe_nulls(found),
               describe_nulls(wanted), matters ? "Hive fails when it has no value to store" : NOTHING,
               matters ? repair_column(comparison, &repaired) : NO_REPAIR);
    }

    if (wanted->collation && found->collation && found->collation != wanted->collation)
        report(comparison, SCHEMA_GRADE_NOTE, "column", name, found->collation, wanted->collation, NOTHING, NO_REPAIR);
}

static void report_missing_column(const Comparison *comparison, const DbColumn *wanted)
{
    /* Existing rows need a value. Integers and the types boolean, bit, blob and bytea get 0, and the rest get ''. */
    DbColumn addition = *wanted;
    if (wanted->required && !wanted->fill && !wanted->default_value && !wanted->automatic)
        addition.fill = strstr(wanted->type, "int") || g_str_has_prefix(wanted->type, "b") ? "'0'" : "''";
    Repair repair = repair_begin(comparison);
    db_ddl_add_column(repair.script, repair.table, &addition);
    db_ddl_fill_column(repair.script, repair.table, wanted);
    report(comparison, SCHEMA_GRADE_ERROR, "column", wanted->part.name, "none", wanted->type,
           "every statement of Hive's that names it fails", repair_end(&repair));
}

static void report_misspelt_column(const Comparison *comparison, const DbColumn *found, const DbColumn *wanted)
{
    Repair repair = repair_begin(comparison);
    db_ddl_rename_column(repair.script, repair.table, db_part_find(repair.table->columns, found->part.name),
                         wanted->part.name);
    report(comparison, SCHEMA_GRADE_ERROR, "column", wanted->part.name, db_stringf("the name %s", found->part.name),
           wanted->part.name, "letter case matters here, so Hive does not find it", repair_end(&repair));
}

static void report_extra_column(const Comparison *comparison, const DbColumn *found)
{
    DbColumn relaxed = *found;
    relaxed.required = false;
    if (found->required && !has_default(found) && !found->automatic)
        report(comparison, SCHEMA_GRADE_ERROR, "column", found->part.name, "a required column with no default", "none",
               "Hive gives it no value, so every insert fails", repair_column(comparison, &relaxed));
    else
        report(comparison, SCHEMA_GRADE_NOTE, "column", found->part.name, "an extra column", "none", NOTHING,
               NO_REPAIR);
}

static void compare_columns(const Comparison *comparison)
{
    bool in_order = true;
    guint previous = 0;
    FOR_EACH (const DbColumn, wanted, comparison->wanted->columns) {
        const DbColumn *found = db_part_find(comparison->found->columns, wanted->part.name);
        guint position;
        if (!found || !g_ptr_array_find(comparison->found->columns, found, &position)) {
            report_missing_column(comparison, wanted);
            continue;
        }
        if (comparison->live->dialect->catalog->folds_names_to_lower && found->part.name != wanted->part.name)
            report_misspelt_column(comparison, found, wanted);
        compare_column(comparison, found, wanted);
        in_order &= position >= previous;
        previous = position;
    }
    FOR_EACH (const DbColumn, found, comparison->found->columns) {
        if (!db_part_find(comparison->wanted->columns, found->part.name))
            report_extra_column(comparison, found);
    }
    if (!in_order)
        report(comparison, SCHEMA_GRADE_NOTE, "table", NULL, "columns in another order", "a fresh schema's order",
               NOTHING, NO_REPAIR);
}

/* `old`, which may be NULL, is dropped first. */
static const char *repair_key(const Comparison *comparison, const DbKey *old, const DbKey *wanted)
{
    Repair repair = repair_begin(comparison);
    guint index;
    if (old && g_ptr_array_find(comparison->found->keys, old, &index))
        db_ddl_drop_key(repair.script, repair.table, repair.table->keys->pdata[index]);
    db_ddl_replace_key(repair.script, repair.table, wanted);
    return repair_end(&repair);
}

static void compare_key(const Comparison *comparison, const DbKey *found, const DbKey *wanted)
{
    static const char *const breaks[] = {
        [DB_KEY_PRIMARY] = "duplicate rows can be stored",
        [DB_KEY_UNIQUE] = "duplicate rows can be stored",
        [DB_KEY_INDEX] = "look-ups scan the whole table",
        [DB_KEY_FOREIGN] = "rows can outlive the row that they belong to",
        [DB_KEY_CHECK] = "rows that Hive cannot use can be stored",
    };
    const char *name = wanted->part.name;
    if (!found) {
        SchemaGrade grade = db_key_kind_is_unique(wanted->kind) ? SCHEMA_GRADE_ERROR : SCHEMA_GRADE_WARNING;
        report(comparison, grade, "key", name, "none", db_ddl_describe_key(wanted), breaks[wanted->kind],
               repair_key(comparison, NULL, wanted));
    } else if (wanted->pinned && name && !db_names_equal(found->part.name, name)) {
        bool is_same_key = found->kind == wanted->kind && db_names_equal(found->columns, wanted->columns);
        report(comparison, SCHEMA_GRADE_WARNING, "key", name, db_stringf("the name %s", found->part.name), name,
               "Hive's later upgrade scripts drop it by name, and stop there",
               repair_key(comparison, is_same_key ? found : NULL, wanted));
    }
}

static void compare_keys(const Comparison *comparison)
{
    g_autoptr(GPtrArray) matched = g_ptr_array_new();
    FOR_EACH (const DbKey, wanted, comparison->wanted->keys) {
        DbKey *found = db_table_find_equivalent_key(comparison->found, wanted);
        g_ptr_array_add(matched, found);
        compare_key(comparison, found, wanted);
    }
    FOR_EACH (const DbKey, found, comparison->found->keys) {
        if (!g_ptr_array_find(matched, found, NULL) && !g_str_equal(found->columns, DB_DDL_GENERATED_KEY_COLUMN))
            report(comparison, SCHEMA_GRADE_NOTE, "key", found->part.name, db_ddl_describe_key(found), "none",
                   found->kind == DB_KEY_INDEX ? NOTHING : "nothing, unless it refuses Hive's rows", NO_REPAIR);
    }
}

static void compare_table(const Comparison *comparison)
{
    const DbTable *found = comparison->found, *wanted = comparison->wanted;
    const DbDialect *dialect = comparison->live->dialect;
    if (!db_structure_resolves(comparison->live, found, wanted->part.name)) {
        Repair repair = repair_begin(comparison);
        repair.table->part.name = found->part.name;
        db_ddl_rename_table(repair.script, repair.table, wanted->part.name);
        bool is_lower = g_ascii_islower(*found->part.name);
        report(comparison, SCHEMA_GRADE_ERROR, "table", NULL,
               db_stringf("the %sname %s", is_lower ? "lower-case " : "", found->part.name), wanted->part.name,
               db_stringf("%s, so Hive does not find it",
                          dialect->catalog->table_case_cause ?: "letter case matters here"),
               repair_end(&repair));
    }
    compare_columns(comparison);
    compare_keys(comparison);
}

static void report_missing_table(const Comparison *comparison)
{
    const DbTable *wanted = comparison->wanted;
    g_autoptr(DbScript) script = db_script_new(comparison->live->dialect);
    script->home = comparison->live->home;
    db_script_add_optional(script, script->dialect->ddl->allow_missing_parents);
    db_ddl_create_table(script, wanted);
    FOR_EACH (const DbKey, key, wanted->keys) {
        /* A key whose parent is missing too is left for the next run of verify. */
        if (db_ddl_key_comes_last(script->dialect, key) && db_part_find(comparison->live->tables, key->parent))
            db_ddl_add_key(script, wanted, key);
    }
    FOR_EACH (const DbSeed, seed, wanted->seeds)
        db_ddl_insert_seed(script, wanted, seed);
    report(comparison, wanted->part.varies ? SCHEMA_GRADE_NOTE : SCHEMA_GRADE_ERROR, "table", NULL, "none", "a table",
           wanted->part.varies ? NOTHING : "every statement of Hive's that names it fails",
           db_script_format_repair(script));
}

void schema_compare_structure(const DbStructure *live, const DbStructure *model, GPtrArray *findings)
{
    FOR_EACH (const DbTable, wanted, model->tables) {
        Comparison comparison = {
            .live = live, .found = db_part_find(live->tables, wanted->part.name), .wanted = wanted, .findings = findings
        };
        if (comparison.found)
            compare_table(&comparison);
        else
            report_missing_table(&comparison);
    }
    FOR_EACH (const DbTable, found, live->tables) {
        if (!db_part_find(model->tables, found->part.name))
            report(&(Comparison){ .wanted = found, .findings = findings }, SCHEMA_GRADE_NOTE, "table", NULL,
                   "an extra table", "none", NOTHING, NO_REPAIR);
    }
}

/* The number of tables and columns that `other` lacks. */
static unsigned count_absent(const DbStructure *structure, const DbStructure *other)
{
    unsigned absent = 0;
    FOR_EACH (const DbTable, table, structure->tables) {
        const DbTable *counterpart = db_part_find(other->tables, table->part.name);
        absent += !counterpart;
        FOR_EACH (const DbColumn, column, table->columns)
            absent += counterpart && !db_part_find(counterpart->columns, column->part.name);
    }
    return absent;
}

static unsigned distance_to(const DbStructure *live, int version)
{
    g_autoptr(DbStructure) model = schema_model_load(live->dialect, version);
    return count_absent(live, model) + count_absent(model, live);
}

int schema_compare_nearest_version(const DbStructure *live, int preferred)
{
    int nearest = preferred;
    unsigned least = preferred < 0 ? G_MAXUINT : distance_to(live, preferred);
    for (int version = SCHEMA_NEWEST_VERSION; version >= 0 && least > 0; version--) {
        unsigned distance = distance_to(live, version);
        if (distance < least) {
            least = distance;
            nearest = version;
        }
    }
    return nearest;
}

/* An upgrade is planned one version at a time. Each step compares the model before it with the model after it, matching
 * tables, columns and keys by their line in the model, so that a rename is not taken for a drop and an addition. It
 * makes only the changes that the live catalog still lacks, and applies them to that catalog in memory too.
 *
 * Nothing runs until every step is planned. By then the catalog in memory must match the goal, and the guards, which
 * are queries for rows that a change would fail on, must find none. */
#include "schema/plan.h"

#include <inttypes.h>

#include "db/ddl/ddl.h"
#include "db/ddl/types.h"
#include "schema/findings.h"
#include "schema/model.h"

void schema_plan_creation(DbScript *script, const DbStructure *model, const DbStructure *live, const char *version)
{
    g_autoptr(GPtrArray) missing = g_ptr_array_new();
    FOR_EACH (DbTable, table, model->tables) {
        if (!live || !db_part_find(live->tables, table->part.name))
            g_ptr_array_add(missing, table);
    }
    FOR_EACH (const DbTable, table, missing)
        db_ddl_create_table(script, table);
    FOR_EACH (const DbTable, table, missing) {
        FOR_EACH (const DbKey, key, table->keys) {
            if (db_ddl_key_comes_last(script->dialect, key))
                db_ddl_add_key(script, table, key);
        }
    }
    db_transaction_begin_rows(script);
    FOR_EACH (const DbTable, table, model->tables) {
        FOR_EACH (const DbSeed, seed, table->seeds)
            db_ddl_insert_seed(script, table, seed);
    }
    schema_version_row_write(script, version, false);
    db_transaction_end_rows(script);
}

/* A query that finds the rows on which a change would fail. */
typedef struct {
    const char *rows, *problem;
} Guard;

typedef struct {
    DbScript *script;
    DbStructure *live;           /* as the script so far leaves it */
    const DbStructure *original; /* as it is now, which is what guards run on */
    GArray *guards;
    /* One table in one step. `before` is NULL when the table is new. */
    const DbTable *before, *after;
    DbTable *table;
} Planner;

static void *find_counterpart(const GPtrArray *parts, const DbPart *part)
{
    return parts ? db_part_find_by_id(parts, part->id) : NULL;
}

/* The table's present name and the columns' present names, quoted. False when an earlier step of this upgrade adds
 * them, so that there are no rows to check. */
static bool find_present_names(const Planner *planner, const char *list, const char **table, const char **columns)
{
    const DbTable *original = db_part_find(planner->original->tables, planner->after->part.name);
    g_auto(GStrv) names = g_strsplit(list, ",", -1);
    *columns = NULL;
    for (char **name = names; *name; name++) {
        const DbColumn *column = original ? db_part_find(original->columns, *name) : NULL;
        if (!column)
            return false;
        const char *quoted = db_sql_name(planner->live->dialect, column->part.name);
        *columns = *columns ? db_stringf("%s, %s", *columns, quoted) : quoted;
        *table = db_sql_name(planner->live->dialect, original->part.name);
    }
    return *columns != NULL;
}

static void add_guard(Planner *planner, const char *rows, const char *problem)
{
    g_array_append_vals(planner->guards,
                        &(Guard){ .rows = rows, .problem = db_stringf("%s %s", planner->after->part.name, problem) },
                        1);
}

static void guard_required(Planner *planner, const DbColumn *column)
{
    const char *table, *name;
    if (find_present_names(planner, column->part.name, &table, &name))
        add_guard(planner, db_stringf("SELECT 1 AS one FROM %s WHERE %s IS NULL", table, name),
                  db_stringf("has rows with no %s", column->part.name));
}

static void guard_key(Planner *planner, const DbKey *key)
{
    const char *table, *columns;
    if (!find_present_names(planner, key->columns, &table, &columns))
        return;
    if (key->kind == DB_KEY_CHECK)
        add_guard(planner, db_stringf("SELECT %s FROM %s WHERE %s NOT IN (%s)", columns, table, columns, key->allowed),
                  db_stringf("has rows whose %s is not %s", key->columns, key->allowed));
    else if (db_key_kind_is_unique(key->kind))
        add_guard(planner, db_stringf("SELECT %s FROM %s GROUP BY %s HAVING COUNT(*) > 1", columns, table, columns),
                  db_stringf("has rows with the same %s", key->columns));
}

/* Changes only what this step changes, and never narrows a type: the user may have chosen a wider one. */
static void plan_column_change(Planner *planner, DbColumn *live, const DbColumn *before, const DbColumn *after)
{
    DbColumn wanted = *live;
    bool type_changes = !before || before->type != after->type;
    if (type_changes && db_type_compare(planner->live->dialect, live->type, after->type) == DB_TYPE_NARROWER)
        wanted.type = after->type;
    if (before && before->required != after->required && !after->part.varies)
        wanted.required = after->required;
    if (!live->default_value)
        wanted.default_value = after->default_value;
    if (before && !before->automatic && after->automatic)
        wanted.automatic = true;

    if (wanted.required && !live->required)
        guard_required(planner, live);
    if (wanted.type != live->type || wanted.required != live->required || wanted.automatic != live->automatic ||
        wanted.default_value != live->default_value)
        db_ddl_change_column(planner->script, planner->live, planner->table, live, &wanted);
}

static void plan_column(Planner *planner, const DbColumn *after)
{
    const DbColumn *before = find_counterpart(planner->before ? planner->before->columns : NULL, &after->part);
    DbColumn *live = db_part_find(planner->table->columns, after->part.name);
    if (!live && before)
        live = db_part_find(planner->table->columns, before->part.name);
    if (!live) {
        if (!before)
            db_ddl_add_column(planner->script, planner->table, after);
        return;
    }
    if (before && before->part.name != after->part.name && live->part.name != after->part.name)
        db_ddl_rename_column(planner->script, planner->table, live, after->part.name);
    plan_column_change(planner, live, before, after);
}

static bool same_key(const DbKey *left, const DbKey *right)
{
    return left && right && left->kind == right->kind && db_names_equal(left->columns, right->columns);
}

static void drop_old_key(Planner *planner, const DbKey *before)
{
    const DbKey *after = db_part_find_by_id(planner->after->keys, before->part.id);
    DbKey *live = db_table_find_equivalent_key(planner->table, before);
    if (same_key(before, after) || !live || live->kind != before->kind || same_key(live, after))
        return;
    /* A plain index under another name is the user's own, and does no harm. */
    if (before->kind != DB_KEY_INDEX || db_names_equal(live->part.name, before->part.name))
        db_ddl_drop_key(planner->script, planner->table, live);
}

/* Adds the keys for which db_ddl_key_comes_last gives `last`. */
static void add_new_keys(Planner *planner, bool last)
{
    FOR_EACH (const DbKey, after, planner->after->keys) {
        const DbKey *before = find_counterpart(planner->before ? planner->before->keys : NULL, &after->part);
        const DbKey *live = db_table_find_equivalent_key(planner->table, after);
        bool is_there = db_key_kind_has_index(after->kind) ? same_key(live, after) : live != NULL;
        if (db_ddl_key_comes_last(planner->live->dialect, after) != last || same_key(before, after) || is_there)
            continue;
        /* A key that existed before only gains columns, or changes their order, so no rows can violate it. */
        if (!before)
            guard_key(planner, after);
        db_ddl_replace_key(planner->script, planner->table, after);
    }
}

static void create_table(Planner *planner)
{
    db_ddl_create_table(planner->script, planner->after);
    DbTable *table = db_structure_add_copy(planner->live, planner->after);
    for (guint i = table->keys->len; i-- > 0;) {
        if (db_ddl_key_comes_last(planner->live->dialect, table->keys->pdata[i]))
            g_ptr_array_remove_index(table->keys, i);
    }
}

/* Points the planner at a table. False when the database does not have it. */
static bool select_table(Planner *planner, const DbStructure *before, const DbTable *after)
{
    planner->after = after;
    planner->before = db_part_find_by_id(before->tables, after->part.id);
    planner->table = db_part_find(planner->live->tables, after->part.name);
    if (!planner->table && planner->before)
        planner->table = db_part_find(planner->live->tables, planner->before->part.name);
    return planner->table != NULL;
}

static void plan_table(Planner *planner)
{
    const DbTable *before = planner->before, *after = planner->after;
    if (before && before->part.name != after->part.name &&
        !db_structure_resolves(planner->live, planner->table, after->part.name))
        db_ddl_rename_table(planner->script, planner->table, after->part.name);
    for (guint i = 0; before && i < before->keys->len; i++)
        drop_old_key(planner, before->keys->pdata[i]);
    FOR_EACH (const DbColumn, column, after->columns)
        plan_column(planner, column);
    add_new_keys(planner, false);
}

static void plan_table_rows(Planner *planner)
{
    FOR_EACH (const DbColumn, column, planner->after->columns) {
        if (planner->before && !db_part_find_by_id(planner->before->columns, column->part.id))
            db_ddl_fill_column(planner->script, planner->after, column);
    }
    FOR_EACH (const DbSeed, seed, planner->after->seeds) {
        const DbSeed *before = find_counterpart(planner->before ? planner->before->seeds : NULL, &seed->part);
        if (!before || before->part.varies)
            db_ddl_insert_seed(planner->script, planner->after, seed);
    }
}

static void drop_old_tables(Planner *planner, const DbStructure *before, const DbStructure *after)
{
    /* Backwards, since INDEX_PARAMS refers to IDXS. */
    for (guint i = before->tables->len; i-- > 0;) {
        const DbTable *table = before->tables->pdata[i];
        DbTable *live = db_part_find(planner->live->tables, table->part.name);
        if (live && !db_part_find_by_id(after->tables, table->part.id)) {
            const char *name = db_sql_name(planner->live->dialect, live->part.name);
            /* Hive's script would drop the rows too. Whether they may go is for their owner to say. */
            planner->after = table;
            if (db_part_find(planner->original->tables, live->part.name))
                add_guard(planner, db_stringf("SELECT * FROM %s", name), "has rows");
            db_script_add(planner->script, "DROP TABLE %s", name);
            g_ptr_array_remove(planner->live->tables, live);
        }
    }
}

/* Plans the step to `version`. Its changes to rows share a transaction with the version row, even in a dialect that
 * commits each definition by itself. So the version row always tells whether the step is done. */
static void plan_step(Planner *planner, int version, bool has_version_row)
{
    g_autoptr(DbStructure) before = schema_model_load(planner->live->dialect, version - 1);
    g_autoptr(DbStructure) after = schema_model_load(planner->live->dialect, version);
    FOR_EACH (const DbTable, table, after->tables) {
        if (select_table(planner, before, table))
            plan_table(planner);
        else if (!planner->before || planner->before->part.varies)
            create_table(planner);
    }
    drop_old_tables(planner, before, after);

    db_transaction_begin_rows(planner->script);
    db_script_add_file(planner->script, db_stringf("sql/upgrade/%s.sql", schema_versions[version]));
    FOR_EACH (const DbTable, table, after->tables) {
        if (select_table(planner, before, table))
            plan_table_rows(planner);
    }
    FOR_EACH (const DbTable, table, after->tables) {
        if (select_table(planner, before, table))
            add_new_keys(planner, true);
    }
    schema_version_row_write(planner->script, schema_versions[version], has_version_row);
    db_transaction_end_rows(planner->script);
}

static bool run_guards(Db *db, const GArray *guards, GError **error)
{
    for (guint i = 0; i < guards->len; i++) {
        const Guard *guard = &g_array_index(guards, Guard, i);
        int64_t count;
        if (!db_query_integer(db, db_stringf("SELECT COUNT(*) FROM (%s) faults", guard->rows), &count, error))
            return false;
        if (count)
            return fail(error, ERROR_FAILED,
                        "%s, which the new schema forbids; nothing was changed. Mend or delete "
                        "the %" PRId64 " that this finds: %s;",
                        guard->problem, count, guard->rows);
    }
    return true;
}

/* A step's changes to rows must not run on the rows of a later version. The structure may be one step ahead of the
 * version row, though: an interruption leaves it so where definitions commit one by one. */
static bool check_version_is_current(const DbStructure *live, int from, GError **error)
{
    int nearest = schema_compare_nearest_version(live, from);
    if (nearest > from + 1)
        return fail(error, ERROR_FAILED,
                    "the label says %s, but the structure is that of %s; nothing was changed. "
                    "Run `mr3ctl schema verify`",
                    schema_versions[from], schema_versions[nearest]);
    return true;
}

bool schema_plan_upgrade(DbScript *script, SchemaSession *session, int from, int to, GError **error)
{
    g_autoptr(DbStructure) start = schema_model_load(script->dialect, from);
    g_autoptr(GPtrArray) findings = schema_findings_new();
    if (!check_version_is_current(session->live, from, error) ||
        !schema_check_counters(session->db, session->live, start, findings, error))
        return false;

    g_autoptr(DbStructure) original = db_structure_new(script->dialect);
    FOR_EACH (const DbTable, table, session->live->tables)
        db_structure_add_copy(original, table);
    g_autoptr(GArray) guards = g_array_new(false, false, sizeof(Guard));
    Planner planner = { .script = script, .live = session->live, .original = original, .guards = guards };
    for (int version = from + 1; version <= to; version++)
        plan_step(&planner, version, session->version_row.rows > 0 || version > from + 1);

    /* What is still wrong after every step was wrong before the first. */
    g_autoptr(DbStructure) goal = schema_model_load(script->dialect, to);
    schema_compare_structure(session->live, goal, findings);
    if (!schema_findings_check(findings, "the schema has errors that an upgrade would not mend; nothing was changed",
                               error))
        return false;
    return run_guards(session->db, guards, error);
}

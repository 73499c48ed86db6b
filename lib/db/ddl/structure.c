#include "db/ddl/structure.h"

DbKeyKind db_key_kind_parse(const char *name)
{
    static const char *const names[] = { "primary", "unique", "index", "foreign", "check" };
    DbKeyKind kind = DB_KEY_PRIMARY;
    while (kind < DB_KEY_NONE && !g_str_equal(name, names[kind]))
        kind++;
    return kind;
}

static void table_free(void *pointer)
{
    DbTable *table = pointer;
    g_ptr_array_unref(table->columns);
    g_ptr_array_unref(table->keys);
    g_ptr_array_unref(table->seeds);
    g_ptr_array_unref(table->counters);
    g_free(table);
}

DbStructure *db_structure_new(const DbDialect *dialect)
{
    DbStructure *structure = g_new(DbStructure, 1);
    *structure = (DbStructure){ .dialect = dialect, .tables = g_ptr_array_new_with_free_func(table_free) };
    return structure;
}

void db_structure_free(DbStructure *structure)
{
    if (structure)
        g_ptr_array_unref(structure->tables);
    g_free(structure);
}

bool db_structure_resolves(const DbStructure *live, const DbTable *table, const char *name)
{
    return live->ignores_case ? db_names_equal(table->part.name, name) : g_str_equal(table->part.name, name);
}

DbTable *db_structure_add_table(DbStructure *structure, DbPart part)
{
    DbTable *table = g_new(DbTable, 1);
    *table = (DbTable){ .part = part,
                        .columns = g_ptr_array_new_with_free_func(g_free),
                        .keys = g_ptr_array_new_with_free_func(g_free),
                        .seeds = g_ptr_array_new_with_free_func(g_free),
                        .counters = g_ptr_array_new_with_free_func(g_free) };
    g_ptr_array_add(structure->tables, table);
    return table;
}

DbTable *db_structure_add_copy(DbStructure *structure, const DbTable *table)
{
    DbTable *copy = db_structure_add_table(structure, table->part);
    copy->collation = table->collation;
    copy->engine = table->engine;
    FOR_EACH (const DbColumn, column, table->columns)
        db_table_add_column(copy, column);
    FOR_EACH (const DbKey, key, table->keys)
        db_table_add_key(copy, key);
    return copy;
}

DbColumn *db_table_add_column(DbTable *table, const DbColumn *column)
{
    DbColumn *copy = g_memdup2(column, sizeof *column);
    g_ptr_array_add(table->columns, copy);
    return copy;
}

DbKey *db_table_add_key(DbTable *table, const DbKey *key)
{
    DbKey *copy = g_memdup2(key, sizeof *key);
    g_ptr_array_add(table->keys, copy);
    return copy;
}

void *db_part_find(const GPtrArray *parts, const char *name)
{
    DbPart *found = NULL;
    FOR_EACH (DbPart, part, parts) {
        if (!name || !part->name || !db_names_equal(part->name, name))
            continue;
        if (!found || g_str_equal(part->name, name))
            found = part;
    }
    return found;
}

void *db_part_find_by_id(const GPtrArray *parts, unsigned id)
{
    FOR_EACH (DbPart, part, parts) {
        if (part->id == id)
            return part;
    }
    return NULL;
}

bool db_names_contain(const char *list, const char *name)
{
    g_auto(GStrv) names = g_strsplit(list, ",", -1);
    for (char **item = names; *item; item++) {
        if (db_names_equal(*item, name))
            return true;
    }
    return false;
}

bool db_names_equal(const char *left, const char *right)
{
    return g_ascii_strcasecmp(left, right) == 0;
}

static bool names_equal_in_any_order(const char *left, const char *right)
{
    if (strlen(left) != strlen(right))
        return false;
    g_auto(GStrv) names = g_strsplit(left, ",", -1);
    for (char **name = names; *name; name++) {
        if (!db_names_contain(right, *name))
            return false;
    }
    return true;
}

/* Whether a list's first names are those of `start`. */
static bool names_start_with(const char *list, const char *start)
{
    size_t length = strlen(start);
    return g_ascii_strncasecmp(list, start, length) == 0 && (list[length] == '\0' || list[length] == ',');
}

static bool serves_as(const DbKey *key, const DbKey *wanted)
{
    switch (wanted->kind) {
    case DB_KEY_INDEX:
        return db_key_kind_has_index(key->kind) && names_start_with(key->columns, wanted->columns);
    case DB_KEY_FOREIGN:
        return key->kind == DB_KEY_FOREIGN && db_names_equal(key->columns, wanted->columns) &&
               db_names_equal(key->parent, wanted->parent);
    case DB_KEY_CHECK:
        /* MySQL does not say which columns a check reads. */
        return key->kind == DB_KEY_CHECK && (!*key->columns || db_names_equal(key->columns, wanted->columns));
    default:
        return db_key_kind_is_unique(key->kind) && names_equal_in_any_order(key->columns, wanted->columns);
    }
}

DbKey *db_table_find_equivalent_key(const DbTable *live, const DbKey *wanted)
{
    DbKey *best = db_part_find(live->keys, wanted->part.name);
    if (best && serves_as(best, wanted))
        return best;
    best = NULL;
    FOR_EACH (DbKey, key, live->keys) {
        if (serves_as(key, wanted) && (!best || key->kind == wanted->kind))
            best = key;
    }
    return best;
}

/* The queries in sql/catalog give rows of these forms, where 1 means true:
 *     ignores case
 *     home    SCHEMA                              SQL Server, when the tables are not in the default schema
 *     table   TABLE COLLATION ENGINE
 *     column  TABLE NAME TYPE REQUIRED DEFAULT AUTOMATIC COLLATION COMMENT DEFAULT_NAME      in the table's order
 *     KIND    TABLE NAME COLUMN PARENT BARE                      one for each column of a key, in the key's order
 * A check has its condition in place of PARENT. */
#include "db/ddl/catalog.h"

enum { ROW_FORM, ROW_TABLE };
enum { HOME_SCHEMA = 1 };
enum { TABLE_COLLATION = 2, TABLE_ENGINE };
enum {
    COLUMN_NAME = 2,
    COLUMN_TYPE,
    COLUMN_REQUIRED,
    COLUMN_DEFAULT,
    COLUMN_AUTOMATIC,
    COLUMN_COLLATION,
    COLUMN_COMMENT,
    COLUMN_DEFAULT_NAME
};
enum { KEY_NAME = 2, KEY_COLUMN, KEY_PARENT, KEY_BARE };

static const char *optional(const char *value)
{
    return *value ? db_string(value) : NULL;
}

static void add_column(const DbStructure *live, DbTable *table, char **row)
{
    DbColumn column = { .part.name = db_string(row[COLUMN_NAME]),
                        .type = db_string(row[COLUMN_TYPE]),
                        .required = *row[COLUMN_REQUIRED] == '1',
                        .default_value = optional(row[COLUMN_DEFAULT]),
                        .automatic = *row[COLUMN_AUTOMATIC] == '1',
                        .collation = optional(row[COLUMN_COLLATION]),
                        .comment = optional(row[COLUMN_COMMENT]),
                        .default_name = optional(row[COLUMN_DEFAULT_NAME]) };
    /* SQL Server shows a default's name to any login, but its value only to one that may view definitions. */
    column.hides_default = column.default_name && !column.default_value;
    if (column.default_value && live->dialect->catalog->read_default)
        column.default_value = live->dialect->catalog->read_default(live->dialect, &column);
    db_table_add_column(table, &column);
}

static void add_key_column(DbTable *table, char **row)
{
    const char *name = db_string(row[KEY_NAME]);
    DbKeyKind kind = db_key_kind_parse(row[ROW_FORM]);
    FOR_EACH (DbKey, key, table->keys) {
        if (key->part.name == name && key->kind == kind) {
            key->columns = db_stringf("%s,%s", key->columns, row[KEY_COLUMN]);
            return;
        }
    }
    db_table_add_key(table, &(DbKey){ .part.name = name,
                                      .kind = kind,
                                      .columns = db_string(row[KEY_COLUMN]),
                                      .parent = kind == DB_KEY_FOREIGN ? db_string(row[KEY_PARENT]) : NULL,
                                      .condition = kind == DB_KEY_CHECK ? db_string(row[KEY_PARENT]) : NULL,
                                      .bare = *row[KEY_BARE] == '1' });
}

static void add_row(DbStructure *live, GHashTable *tables, char **row)
{
    if (g_str_equal(row[ROW_FORM], "ignores case")) {
        live->ignores_case = true;
        return;
    }
    if (g_str_equal(row[ROW_FORM], "home")) {
        live->home = db_string(row[HOME_SCHEMA]);
        return;
    }
    const char *name = db_string(row[ROW_TABLE]);
    bool is_table = g_str_equal(row[ROW_FORM], "table"), is_column = g_str_equal(row[ROW_FORM], "column");
    DbTable *table = g_hash_table_lookup(tables, name);
    if (!table && (live->dialect->catalog->lists_views ? is_table : is_column)) {
        table = db_structure_add_table(live, (DbPart){ .name = name });
        g_hash_table_insert(tables, (void *)name, table);
    }
    if (!table)
        return;
    if (is_table) {
        table->collation = optional(row[TABLE_COLLATION]);
        table->engine = optional(row[TABLE_ENGINE]);
    } else if (is_column) {
        add_column(live, table, row);
    } else {
        add_key_column(table, row);
    }
}

DbStructure *db_catalog_from_rows(const DbDialect *dialect, const GPtrArray *rows)
{
    DbStructure *live = db_structure_new(dialect);
    g_autoptr(GHashTable) tables = g_hash_table_new(NULL, NULL);
    FOR_EACH (char *, row, rows)
        add_row(live, tables, row);
    return live;
}

DbStructure *db_catalog_read(Db *db, GError **error)
{
    g_autoptr(GPtrArray) all = g_ptr_array_new_with_free_func((GDestroyNotify)g_strfreev);
    g_autoptr(DbScript) queries = db_script_new(db_dialect(db));
    db_script_add_file(queries, db_stringf("sql/catalog/%s.sql", db_dialect(db)->sql_name));
    g_assert(queries->statements->len > 0); /* Without its queries, every database would look empty. */
    FOR_EACH (const char, query, queries->statements) {
        GPtrArray *rows = db_query(db, query, error);
        if (!rows) {
            g_prefix_error(error, "reading the catalog: ");
            return NULL;
        }
        g_ptr_array_extend_and_steal(all, rows);
    }
    return db_catalog_from_rows(db_dialect(db), all);
}

const DbTable *db_catalog_find_usable(const DbStructure *live, const DbStructure *model, const char *name)
{
    const DbTable *table = db_part_find(model->tables, name);
    const DbTable *found = table ? db_part_find(live->tables, table->part.name) : NULL;
    if (!found || !db_structure_resolves(live, found, table->part.name))
        return NULL;
    FOR_EACH (const DbColumn, column, table->columns) {
        const DbColumn *other = db_part_find(found->columns, column->part.name);
        if (!other || db_type_compare(live->dialect, other->type, column->type) == DB_TYPE_OTHER)
            return NULL;
        if (live->dialect->catalog->folds_names_to_lower && other->part.name != column->part.name)
            return NULL;
    }
    return table;
}

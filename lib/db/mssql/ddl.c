#include "db/mssql/mssql.h"

static void rename_table(DbScript *script, const DbTable *table, const char *name)
{
    db_script_add(script, "EXEC sp_rename '%s', '%s'", table->part.name, name);
}

/* Without WITH VALUES, existing rows would get NULL and not the default. */
static void add_column(DbScript *script, const DbTable *table, const DbColumn *column)
{
    const char *definition = db_ddl_define_column(script, column);
    if (column->fill) {
        db_ddl_alter(script, table, "ADD %s CONSTRAINT [MR3CTL_FILL] DEFAULT %s WITH VALUES", definition, column->fill);
        db_ddl_alter(script, table, "DROP CONSTRAINT [MR3CTL_FILL]");
    } else {
        db_ddl_alter(script, table, "ADD %s%s", definition, column->default_value ? " WITH VALUES" : "");
    }
}

static void rename_column(DbScript *script, const DbTable *table, const DbColumn *old, const DbColumn *renamed)
{
    db_script_add(script, "EXEC sp_rename '%s.%s', '%s', 'COLUMN'", table->part.name, old->part.name,
                  renamed->part.name);
}

static void insert_with_ids(DbScript *script, const DbTable *table, const char *insert)
{
    const char *name = DB_DDL_NAME(script, table);
    db_script_add(script, "SET IDENTITY_INSERT %s ON; %s; SET IDENTITY_INSERT %s OFF", name, insert, name);
}

static const char *list_columns(const DbScript *script, const DbTable *table)
{
    g_autoptr(GString) list = g_string_new(NULL);
    FOR_EACH (const DbColumn, column, table->columns)
        g_string_append_printf(list, "%s%s", list->len ? ", " : "", DB_DDL_NAME(script, column));
    return db_string(list->str);
}

/* SQL Server cannot make a column an identity, so the table is made again. */
static void rebuild_table(DbScript *script, const DbStructure *structure, const DbTable *live)
{
    g_autoptr(DbScript) foreign_keys = db_script_new(script->dialect);
    FOR_EACH (const DbTable, child, structure->tables) {
        FOR_EACH (const DbKey, key, child->keys) {
            if (key->kind != DB_KEY_FOREIGN || !db_names_equal(key->parent, live->part.name))
                continue;
            DbKey link = *key;
            link.parent_columns = ((const DbColumn *)live->columns->pdata[0])->part.name;
            db_ddl_alter(script, child, "DROP CONSTRAINT %s", DB_DDL_NAME(script, key));
            db_ddl_add_key(foreign_keys, child, &link);
        }
    }
    const char *columns = list_columns(script, live);
    db_script_add(script, "SELECT * INTO #saved FROM %s WITH (TABLOCKX)", DB_DDL_NAME(script, live));
    db_script_add(script, "DROP TABLE %s", DB_DDL_NAME(script, live));
    db_ddl_create_table(script, live);
    insert_with_ids(
        script, live,
        db_stringf("INSERT INTO %s (%s) SELECT %s FROM #saved", DB_DDL_NAME(script, live), columns, columns));
    db_script_add(script, "DROP TABLE #saved");
    db_script_add_all(script, foreign_keys);
}

/* SQL Server alters no column that an index or a default depends on. */
static void alter_type(DbScript *script, DbTable *live, const DbColumn *old, DbColumn *changed)
{
    g_autoptr(GArray) dropped = g_array_new(false, false, sizeof(DbKey));
    for (guint i = live->keys->len; i-- > 0;) {
        DbKey *key = live->keys->pdata[i];
        if (db_key_kind_has_index(key->kind) && key->part.name && db_names_contain(key->columns, old->part.name)) {
            g_array_append_val(dropped, *key);
            db_ddl_drop_key(script, live, key);
        }
    }
    db_ddl_alter(script, live, "ALTER COLUMN %s %s %sNULL", DB_DDL_NAME(script, old),
                 db_ddl_define_type(script, changed), changed->required ? "NOT " : "");
    for (guint i = 0; i < dropped->len; i++)
        db_ddl_replace_key(script, live, &g_array_index(dropped, DbKey, i));
}

static void change_in_place(DbScript *script, DbTable *live, const DbColumn *old, DbColumn *changed)
{
    /* A Unicode column stays one, or it would lose every character outside the database's code page. */
    if (*old->type == 'n' && g_str_has_prefix(changed->type, "varchar"))
        changed->type = db_stringf("n%s", changed->type);
    if (old->default_name) {
        db_ddl_alter(script, live, "DROP CONSTRAINT %s", db_sql_name(script->dialect, old->default_name));
        changed->default_name = NULL;
    }
    if (changed->type != old->type || changed->required != old->required)
        alter_type(script, live, old, changed);
    if (changed->default_value && (old->default_name || !old->default_value))
        db_ddl_alter(script, live, "ADD DEFAULT %s FOR %s", changed->default_value, DB_DDL_NAME(script, old));
}

static void change_column(DbScript *script, const DbStructure *structure, DbTable *live, const DbColumn *old,
                          DbColumn *changed)
{
    if (changed->automatic && !old->automatic)
        rebuild_table(script, structure, live);
    else
        change_in_place(script, live, old, changed);
}

static void drop_key(DbScript *script, const DbTable *table, const DbKey *key)
{
    if (key->bare)
        db_script_add(script, "DROP INDEX %s ON %s", DB_DDL_NAME(script, key), DB_DDL_NAME(script, table));
    else
        db_ddl_alter(script, table, "DROP CONSTRAINT %s", DB_DDL_NAME(script, key));
}

const DbDdl db_mssql_ddl = {
    .nullable = " NULL",
    .generated = " IDENTITY(1, 1)",
    .rename_table = rename_table,
    .add_column = add_column,
    .rename_column = rename_column,
    .change_column = change_column,
    .drop_key = drop_key,
    .insert_with_ids = insert_with_ids,
};

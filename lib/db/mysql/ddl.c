#include "db/mysql/mysql.h"

static void rename_table(DbScript *script, const DbTable *table, const char *name)
{
    db_script_add(script, "ALTER TABLE %s RENAME TO %s", DB_DDL_NAME(script, table),
                  db_sql_name(script->dialect, name));
}

static void add_column(DbScript *script, const DbTable *table, const DbColumn *column)
{
    db_ddl_alter(script, table, "ADD %s", db_ddl_define_column(script, column));
}

static void fill_column(DbScript *script, const DbTable *table, const DbColumn *column)
{
    /* Only a text needs this, since the server has already stored 0 in a number. */
    if (column->fill && *column->fill == '\'')
        db_script_add(script, "UPDATE %s SET %s = %s WHERE COALESCE(%s, '') = ''", DB_DDL_NAME(script, table),
                      DB_DDL_NAME(script, column), column->fill, DB_DDL_NAME(script, column));
}

static void rename_column(DbScript *script, const DbTable *table, const DbColumn *old, const DbColumn *renamed)
{
    db_ddl_alter(script, table, "CHANGE %s %s", DB_DDL_NAME(script, old), db_ddl_define_column(script, renamed));
}

static void change_column(DbScript *script, const DbStructure *structure G_GNUC_UNUSED, DbTable *live,
                          const DbColumn *old G_GNUC_UNUSED, DbColumn *changed)
{
    db_ddl_alter(script, live, "MODIFY %s", db_ddl_define_column(script, changed));
}

static void drop_key(DbScript *script, const DbTable *table, const DbKey *key)
{
    db_ddl_alter(script, table, "DROP %s %s", db_key_kind_has_index(key->kind) ? "KEY" : "CONSTRAINT",
                 DB_DDL_NAME(script, key));
}

const DbDdl db_mysql_ddl = {
    .generated = " AUTO_INCREMENT",
    /* With the older row formats, keys on long names are over InnoDB's limit. */
    .table_options = " ENGINE=InnoDB ROW_FORMAT=DYNAMIC",
    .from_nothing = " FROM DUAL",
    /* Each ALTER TABLE may copy the table, and an index that a foreign key uses must be replaced in one step. */
    .merges_alterations = true,
    .defines_all_keys = true,
    .allow_missing_parents = DB_MYSQL_SESSION ", foreign_key_checks = 0",
    .rename_table = rename_table,
    .add_column = add_column,
    .rename_column = rename_column,
    .change_column = change_column,
    .drop_key = drop_key,
    .fill_column = fill_column,
};

#include "db/ddl/types.h"
#include "db/postgres/postgres.h"

static const char *generated_type(const DbColumn *column)
{
    return g_str_equal(column->type, "int") ? "serial" : "bigserial";
}

static void rename_table(DbScript *script, const DbTable *table, const char *name)
{
    db_script_add(script, "ALTER TABLE %s RENAME TO %s", DB_DDL_NAME(script, table),
                  db_sql_name(script->dialect, name));
}

static void add_column(DbScript *script, const DbTable *table, const DbColumn *column)
{
    const char *definition = db_ddl_define_column(script, column);
    if (column->fill) {
        db_ddl_alter(script, table, "ADD %s DEFAULT %s", definition, column->fill);
        db_ddl_alter(script, table, "ALTER %s DROP DEFAULT", DB_DDL_NAME(script, column));
    } else {
        db_ddl_alter(script, table, "ADD %s", definition);
    }
}

static void rename_column(DbScript *script, const DbTable *table, const DbColumn *old, const DbColumn *renamed)
{
    db_ddl_alter(script, table, "RENAME %s TO %s", DB_DDL_NAME(script, old), DB_DDL_NAME(script, renamed));
}

static void advance_sequence(DbScript *script, const DbTable *table, const DbColumn *column)
{
    db_script_add(script, "SELECT setval(pg_get_serial_sequence('%s', '%s'), COALESCE(MAX(%s), 0) + 1, false) FROM %s",
                  DB_DDL_NAME(script, table), column->part.name, DB_DDL_NAME(script, column),
                  DB_DDL_NAME(script, table));
}

static void change_column(DbScript *script, const DbStructure *structure G_GNUC_UNUSED, DbTable *live,
                          const DbColumn *old, DbColumn *changed)
{
    if (changed->type != old->type) {
        /* An explicit cast would truncate long text, where the implicit one refuses. */
        bool casts = db_type_compare(script->dialect, old->type, changed->type) == DB_TYPE_OTHER &&
                     !strstr(changed->type, "char");
        db_ddl_alter(script, live, "ALTER %s TYPE %s%s", DB_DDL_NAME(script, old), changed->type,
                     casts ? db_stringf(" USING %s::text::%s", DB_DDL_NAME(script, old), changed->type) : "");
    }
    if (changed->required != old->required)
        db_ddl_alter(script, live, "ALTER %s %s NOT NULL", DB_DDL_NAME(script, old),
                     changed->required ? "SET" : "DROP");
    if (changed->default_value && changed->default_value != old->default_value)
        db_ddl_alter(script, live, "ALTER %s SET DEFAULT %s", DB_DDL_NAME(script, old), changed->default_value);
    if (changed->automatic && !old->automatic) {
        const char *sequence = db_sql_name(script->dialect, db_stringf("%s_%s_seq", live->part.name, old->part.name));
        db_script_add(script, "CREATE SEQUENCE IF NOT EXISTS %s OWNED BY %s.%s", sequence, DB_DDL_NAME(script, live),
                      DB_DDL_NAME(script, old));
        db_ddl_alter(script, live, "ALTER %s SET DEFAULT nextval('%s')", DB_DDL_NAME(script, old), sequence);
        advance_sequence(script, live, old);
    }
}

static void drop_key(DbScript *script, const DbTable *table, const DbKey *key)
{
    if (key->bare)
        db_script_add(script, "DROP INDEX %s", DB_DDL_NAME(script, key));
    else
        db_ddl_alter(script, table, "DROP CONSTRAINT %s", DB_DDL_NAME(script, key));
}

const DbDdl db_postgres_ddl = {
    .deferrable = " DEFERRABLE",
    .generated_type = generated_type,
    .rename_table = rename_table,
    .add_column = add_column,
    .rename_column = rename_column,
    .change_column = change_column,
    .drop_key = drop_key,
    .advance_sequence = advance_sequence,
};

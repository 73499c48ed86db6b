#include "db/ddl/ddl.h"

#include "db/ddl/types.h"

void db_ddl_alter(DbScript *script, const DbTable *table, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *change = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    if (script->altered == table->part.name) {
        g_autofree char *last = g_ptr_array_steal_index(script->statements, script->statements->len - 1);
        db_script_add(script, "%s,\n    %s", last, change);
    } else {
        db_script_add(script, "ALTER TABLE %s %s", DB_DDL_NAME(script, table), change);
    }
    script->altered = script->dialect->ddl->merges_alterations ? table->part.name : NULL;
}

const char *db_ddl_define_type(const DbScript *script, const DbColumn *column)
{
    const DbDdl *ddl = script->dialect->ddl;
    if (column->automatic && ddl->generated_type)
        return ddl->generated_type(column);
    if (column->collation && db_type_is_text(column->type))
        return db_stringf("%s COLLATE %s", column->type, column->collation);
    return column->type;
}

const char *db_ddl_define_column(const DbScript *script, const DbColumn *column)
{
    const DbDdl *ddl = script->dialect->ddl;
    g_autoptr(GString) text = g_string_new(NULL);
    g_string_printf(text, "%s %s", DB_DDL_NAME(script, column), db_ddl_define_type(script, column));
    if (column->required)
        g_string_append(text, " NOT NULL");
    else if (ddl->nullable)
        g_string_append(text, ddl->nullable);
    if (column->automatic && ddl->generated)
        g_string_append(text, ddl->generated);
    if (column->default_value)
        g_string_append_printf(text, " DEFAULT %s", column->default_value);
    if (column->comment)
        g_string_append_printf(text, " COMMENT %s", db_sql_text(script->dialect, column->comment));
    return db_string(text->str);
}

static const char *define_key(const DbScript *script, const DbKey *key)
{
    const DbDialect *dialect = script->dialect;
    const char *columns = db_sql_names(dialect, key->columns);
    const char *constraint = key->part.name ? db_stringf("CONSTRAINT %s ", DB_DDL_NAME(script, key)) : "";
    switch (key->kind) {
    case DB_KEY_PRIMARY:
        return db_stringf("%sPRIMARY KEY (%s)", constraint, columns);
    case DB_KEY_UNIQUE:
        return db_stringf("%sUNIQUE (%s)", constraint, columns);
    case DB_KEY_INDEX:
        return db_stringf("KEY %s (%s)", DB_DDL_NAME(script, key), columns);
    case DB_KEY_FOREIGN:
        return db_stringf("%sFOREIGN KEY (%s) REFERENCES %s (%s)%s%s", constraint, columns,
                          db_sql_name(dialect, key->parent), db_sql_names(dialect, key->parent_columns),
                          key->cascade ? " ON DELETE CASCADE" : "",
                          dialect->ddl->deferrable && !key->immediate ? dialect->ddl->deferrable : "");
    default:
        if (key->condition)
            return db_stringf("%sCHECK %s", constraint, key->condition);
        if (strchr(key->allowed, ','))
            return db_stringf("%sCHECK (%s IN (%s))", constraint, columns, key->allowed);
        return db_stringf("%sCHECK (%s = %s)", constraint, columns, key->allowed);
    }
}

const char *db_ddl_describe_key(const DbKey *key)
{
    static const char *const kinds[] = {
        [DB_KEY_PRIMARY] = "a primary key", [DB_KEY_UNIQUE] = "a unique key", [DB_KEY_INDEX] = "an index",
        [DB_KEY_FOREIGN] = "a foreign key", [DB_KEY_CHECK] = "a check",
    };
    return db_stringf("%s on (%s)%s%s", kinds[key->kind], key->columns, key->parent ? " to " : "",
                      key->parent ? key->parent : "");
}

bool db_ddl_key_comes_last(const DbDialect *dialect, const DbKey *key)
{
    return key->kind == DB_KEY_FOREIGN && !dialect->ddl->defines_all_keys;
}

static bool needs_create_index(const DbScript *script, const DbKey *key)
{
    return key->bare && !script->dialect->ddl->defines_all_keys;
}

void db_ddl_add_key(DbScript *script, const DbTable *table, const DbKey *key)
{
    if (needs_create_index(script, key))
        db_script_add(script, "CREATE %sINDEX %s ON %s %s(%s)", key->kind == DB_KEY_UNIQUE ? "UNIQUE " : "",
                      DB_DDL_NAME(script, key), DB_DDL_NAME(script, table), key->hash ? "USING hash " : "",
                      db_sql_names(script->dialect, key->columns));
    else
        db_ddl_alter(script, table, "ADD %s", define_key(script, key));
}

void db_ddl_drop_key(DbScript *script, DbTable *live, DbKey *key)
{
    script->dialect->ddl->drop_key(script, live, key);
    g_ptr_array_remove(live->keys, key);
}

/* A table has one primary key. Its indexes need different names, and so do its other constraints. */
static bool keys_conflict(const DbKey *one, const DbKey *other)
{
    if (one->kind == DB_KEY_PRIMARY && other->kind == DB_KEY_PRIMARY)
        return true;
    bool same_name = one->part.name && other->part.name && db_names_equal(one->part.name, other->part.name);
    return same_name && db_key_kind_has_index(one->kind) == db_key_kind_has_index(other->kind);
}

void db_ddl_replace_key(DbScript *script, DbTable *live, const DbKey *key)
{
    for (guint i = live->keys->len; i-- > 0;) {
        DbKey *other = live->keys->pdata[i];
        if (!keys_conflict(key, other))
            continue;
        bool generated = g_str_equal(other->columns, DB_DDL_GENERATED_KEY_COLUMN);
        db_ddl_drop_key(script, live, other);
        if (generated) {
            db_ddl_alter(script, live, "DROP COLUMN " DB_DDL_GENERATED_KEY_COLUMN);
            g_ptr_array_remove(live->columns, db_part_find(live->columns, DB_DDL_GENERATED_KEY_COLUMN));
        }
    }
    db_ddl_add_key(script, live, key);
    db_table_add_key(live, key);
}

void db_ddl_create_table(DbScript *script, const DbTable *table)
{
    g_autoptr(GString) body = g_string_new(NULL);
    FOR_EACH (const DbColumn, column, table->columns) {
        DbColumn plain = *column;
        if (plain.collation == table->collation)
            plain.collation = NULL;
        g_string_append_printf(body, ",\n    %s", db_ddl_define_column(script, &plain));
    }
    FOR_EACH (const DbKey, key, table->keys) {
        if (!needs_create_index(script, key) && !db_ddl_key_comes_last(script->dialect, key))
            g_string_append_printf(body, ",\n    %s", define_key(script, key));
    }
    const char *home = script->home ? db_stringf("%s.", db_sql_name(script->dialect, script->home)) : "";
    db_script_add(script, "CREATE TABLE %s%s (%s\n)%s%s", home, DB_DDL_NAME(script, table), body->str + 1,
                  script->dialect->ddl->table_options ?: "",
                  table->collation ? db_stringf(" COLLATE=%s", table->collation) : "");
    FOR_EACH (const DbKey, key, table->keys) {
        if (needs_create_index(script, key))
            db_ddl_add_key(script, table, key);
    }
}

void db_ddl_rename_table(DbScript *script, DbTable *live, const char *name)
{
    script->dialect->ddl->rename_table(script, live, name);
    live->part.name = name;
}

void db_ddl_rename_column(DbScript *script, DbTable *live, DbColumn *column, const char *name)
{
    DbColumn renamed = *column;
    renamed.part.name = name;
    script->dialect->ddl->rename_column(script, live, column, &renamed);
    *column = renamed;
}

void db_ddl_add_column(DbScript *script, DbTable *live, const DbColumn *column)
{
    script->dialect->ddl->add_column(script, live, column);
    db_table_add_column(live, column);
}

void db_ddl_fill_column(DbScript *script, const DbTable *table, const DbColumn *column)
{
    if (script->dialect->ddl->fill_column)
        script->dialect->ddl->fill_column(script, table, column);
}

void db_ddl_change_column(DbScript *script, const DbStructure *structure, DbTable *live, DbColumn *column,
                          const DbColumn *wanted)
{
    const DbColumn old = *column;
    column->type = wanted->type;
    column->required = wanted->required;
    column->default_value = wanted->default_value;
    column->automatic = wanted->automatic;
    script->dialect->ddl->change_column(script, structure, live, &old, column);
}

const char *db_ddl_seed_rows(const DbDialect *dialect, const DbTable *table, const DbSeed *seed)
{
    const char *name = db_sql_name(dialect, table->part.name);
    if (!seed->match_column)
        return name;
    return db_stringf("%s WHERE %s = %s", name, db_sql_name(dialect, seed->match_column), seed->match_value);
}

void db_ddl_insert_seed(DbScript *script, const DbTable *table, const DbSeed *seed)
{
    const char *insert =
        db_stringf("INSERT INTO %s (%s)\nSELECT %s%s WHERE NOT EXISTS (SELECT 1 FROM %s)", DB_DDL_NAME(script, table),
                   db_sql_names(script->dialect, seed->columns), seed->values, script->dialect->ddl->from_nothing ?: "",
                   db_ddl_seed_rows(script->dialect, table, seed));
    const DbColumn *first = table->columns->pdata[0];
    if (first->automatic && script->dialect->ddl->insert_with_ids)
        script->dialect->ddl->insert_with_ids(script, table, insert);
    else
        db_script_add(script, "%s", insert);
}

/* Statements that create and change tables, in any dialect. The calls that take a `live` table change it too, so that
 * the next change is planned on what the database will then hold. */
#pragma once

#include "db/ddl/script.h"

/* What MySQL adds to a table with no primary key, under sql_generate_invisible_primary_key. */
#define DB_DDL_GENERATED_KEY_COLUMN "my_row_id"

/* With its keys, except those that db_ddl_key_comes_last. */
void db_ddl_create_table(DbScript *script, const DbTable *table);

/* Whether the key must be added after every table and row is in place, as a foreign key must in most dialects. */
bool db_ddl_key_comes_last(const DbDialect *dialect, const DbKey *key);

void db_ddl_rename_table(DbScript *script, DbTable *live, const char *name);

void db_ddl_add_column(DbScript *script, DbTable *live, const DbColumn *column);

/* Gives existing rows the new column's `fill`, in a dialect where db_ddl_add_column could not. */
void db_ddl_fill_column(DbScript *script, const DbTable *table, const DbColumn *column);

void db_ddl_rename_column(DbScript *script, DbTable *live, DbColumn *column, const char *name);

/* Gives `column` the type, nullability, default and generation of `wanted`; its collation and comment stay. */
void db_ddl_change_column(DbScript *script, const DbStructure *structure, DbTable *live, DbColumn *column,
                          const DbColumn *wanted);

void db_ddl_add_key(DbScript *script, const DbTable *table, const DbKey *key);

/* db_ddl_add_key, after dropping any live key that holds its name or place. */
void db_ddl_replace_key(DbScript *script, DbTable *live, const DbKey *key);

void db_ddl_drop_key(DbScript *script, DbTable *live, DbKey *key);

/* Does nothing in a table that has the row. */
void db_ddl_insert_seed(DbScript *script, const DbTable *table, const DbSeed *seed);

/* "TABLE", or "TABLE WHERE ...": the rows that count as the seed. */
const char *db_ddl_seed_rows(const DbDialect *dialect, const DbTable *table, const DbSeed *seed);

/* Such as "a foreign key on (SD_ID) to SDS". */
const char *db_ddl_describe_key(const DbKey *key);

/* ---- What each dialect gives. Its calls only add statements: the functions above update the live table. */

typedef struct DbDdl {
    /* Words in a definition, each with a blank before it. Each may be NULL. */
    const char *nullable;      /* after a column that may be NULL */
    const char *generated;     /* after a column whose values the server generates */
    const char *deferrable;    /* after a foreign key that is not `immediate` */
    const char *table_options; /* after CREATE TABLE's columns */
    const char *from_nothing;  /* after a SELECT that reads no table */

    /* The type of a generated column, where it is the type that says so. May be NULL. */
    const char *(*generated_type)(const DbColumn *column);

    bool merges_alterations; /* changes to one table that follow one another are joined in one ALTER TABLE */
    bool defines_all_keys;   /* indexes and foreign keys are part of CREATE TABLE too */
    /* With defines_all_keys: the statement that lets a table be created before those that it refers to. May be NULL. */
    const char *allow_missing_parents;

    void (*rename_table)(DbScript *script, const DbTable *table, const char *name);
    void (*add_column)(DbScript *script, const DbTable *table, const DbColumn *column);
    void (*rename_column)(DbScript *script, const DbTable *table, const DbColumn *old, const DbColumn *renamed);
    /* `changed` is the column in `live`, and already has its new form. This call may adjust both. */
    void (*change_column)(DbScript *script, const DbStructure *structure, DbTable *live, const DbColumn *old,
                          DbColumn *changed);
    void (*drop_key)(DbScript *script, const DbTable *table, const DbKey *key);

    /* These may be NULL. */
    void (*fill_column)(DbScript *script, const DbTable *table, const DbColumn *column);
    /* Adds an INSERT that gives its own values to a generated column. */
    void (*insert_with_ids)(DbScript *script, const DbTable *table, const char *insert);
    /* Makes a generated column's sequence go on from the highest id. */
    void (*advance_sequence)(DbScript *script, const DbTable *table, const DbColumn *column);
} DbDdl;

/* For those calls: the quoted name of a table, a column or a key. */
#define DB_DDL_NAME(script, thing) db_sql_name((script)->dialect, (thing)->part.name)

/* Adds ALTER TABLE with one change. */
void db_ddl_alter(DbScript *script, const DbTable *table, const char *format, ...) G_GNUC_PRINTF(3, 4);

/* The column's type with its collation, and its whole definition. Both are pooled. */
const char *db_ddl_define_type(const DbScript *script, const DbColumn *column);
const char *db_ddl_define_column(const DbScript *script, const DbColumn *column);

/* The definitions of tables. The same types hold a model, which says what a database should have, and a live catalog,
 * which says what it has. Every string here is pooled. */
#pragma once

#include "base/for_each.h"
#include "db/db.h"
#include "db/ddl/string_pool.h"

/* DbTable, DbColumn, DbKey and DbSeed each start with this struct, so that db_part_find can search an array of any. */
typedef struct {
    const char *name; /* NULL for a key that the server names */
    unsigned id;      /* its line number in the model, the same in every version; 0 in a catalog */
    bool varies;      /* in a model: real databases have it in several forms, so a difference is no error */
} DbPart;

typedef struct {
    DbPart part;
    const char *type;          /* in the dialect's spelling */
    const char *default_value; /* as SQL; NULL for none */
    const char *fill;          /* what existing rows get when it is added; NULL for the default */
    const char *collation;     /* NULL for the table's */
    const char *comment;       /* MySQL, in a catalog */
    const char *default_name;  /* SQL Server's constraint, in a catalog */
    bool hides_default;        /* it has that constraint, but the login may not read its value */
    bool required;             /* NOT NULL */
    bool automatic;            /* the server generates its values */
    unsigned position;         /* from 1, when it is not where the model lists it */
} DbColumn;

typedef enum { DB_KEY_PRIMARY, DB_KEY_UNIQUE, DB_KEY_INDEX, DB_KEY_FOREIGN, DB_KEY_CHECK, DB_KEY_NONE } DbKeyKind;

static inline bool db_key_kind_is_unique(DbKeyKind kind)
{
    return kind == DB_KEY_PRIMARY || kind == DB_KEY_UNIQUE;
}

static inline bool db_key_kind_has_index(DbKeyKind kind)
{
    return db_key_kind_is_unique(kind) || kind == DB_KEY_INDEX;
}

/* Reads "primary", "unique", "index", "foreign" or "check". Anything else gives DB_KEY_NONE. */
DbKeyKind db_key_kind_parse(const char *name);

/* Lists of columns have commas between the names. */
typedef struct {
    DbPart part;
    DbKeyKind kind;
    const char *columns;
    const char *parent, *parent_columns;
    const char *allowed;   /* a check's values, in the model */
    const char *condition; /* the same as SQL, in a catalog; only SQL Server's gives it */
    bool cascade;          /* ON DELETE CASCADE */
    bool immediate;        /* not DEFERRABLE */
    bool hash;             /* a hash index */
    bool pinned;           /* in a model: its name matters, because later scripts drop it by name */
    bool bare;             /* an index, with no constraint over it */
} DbKey;

/* A row that a table must have from the start. */
typedef struct {
    DbPart part;
    const char *columns, *values;
    const char *match_column, *match_value; /* what picks the row out; NULL when any row will do */
    bool single;                            /* the table holds no other row */
} DbSeed;

/* A row that holds the next id to give out for `table`.`column`. */
typedef struct {
    DbSeed row; /* `columns` is the one that holds the number */
    const char *table, *column;
} DbCounter;

typedef struct {
    DbPart part;
    const char *collation; /* MySQL */
    const char *engine;    /* MySQL's; on PostgreSQL, UNLOGGED or NULL */
    GPtrArray *columns, *keys, *seeds, *counters;
} DbTable;

typedef struct {
    const DbDialect *dialect;
    const char *home;  /* SQL Server: the schema that holds the tables, unless that is the login's default */
    bool ignores_case; /* of table names */
    GPtrArray *tables;
} DbStructure;

DbStructure *db_structure_new(const DbDialect *dialect);
void db_structure_free(DbStructure *structure);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(DbStructure, db_structure_free)

/* Whether the server would find this live table under `name`. */
bool db_structure_resolves(const DbStructure *live, const DbTable *table, const char *name);

DbTable *db_structure_add_table(DbStructure *structure, DbPart part);

/* Copies the columns and keys, but not the seeds or counters. */
DbTable *db_structure_add_copy(DbStructure *structure, const DbTable *table);

DbColumn *db_table_add_column(DbTable *table, const DbColumn *column);
DbKey *db_table_add_key(DbTable *table, const DbKey *key);

/* Searches an array of parts. A name matches in any letter case, but an exact match wins. NULL when there is none. */
void *db_part_find(const GPtrArray *parts, const char *name);
void *db_part_find_by_id(const GPtrArray *parts, unsigned id);

/* Whether a list, which has commas between its names, has that name in any letter case. */
bool db_names_contain(const char *list, const char *name);

/* Compares two names, or two lists of them, in any letter case. */
bool db_names_equal(const char *left, const char *right);

/* The live key that does the job of `wanted`, whatever its name; NULL when there is none. */
DbKey *db_table_find_equivalent_key(const DbTable *live, const DbKey *wanted);

/* Reading which tables a live database has. The queries are in sql/catalog/NAME.sql, where NAME is the dialect's
 * sql_name. */
#pragma once

#include "db/ddl/script.h"
#include "db/ddl/types.h"

MUST_CHECK DbStructure *db_catalog_read(Db *db, GError **error);

/* What db_catalog_read makes of the server's answers; catalog.c gives the forms of their rows. */
DbStructure *db_catalog_from_rows(const DbDialect *dialect, const GPtrArray *rows);

/* The model's table of that name, if SQL that names it and its columns as the model does will run; otherwise NULL. */
const DbTable *db_catalog_find_usable(const DbStructure *live, const DbStructure *model, const char *name);

/* ---- What each dialect gives */

/* A way of storing a table that puts its rows at risk. */
typedef struct {
    const char *name;   /* as the catalog gives it in DbTable's `engine` */
    bool is_unusable;   /* it loses or refuses rows; false when it only lacks transactions */
    const char *breaks; /* what goes wrong because of it */
} DbUnsafeEngine;

typedef struct DbCatalogRules {
    /* The queries list the columns of views too, so only what has a row of the form `table` is a table. */
    bool lists_views;
    /* Turns a column's default, as the catalog shows it, into SQL, or into NULL for none. May be NULL. */
    const char *(*read_default)(const DbDialect *dialect, const DbColumn *column);
    /* Types that types.c lacks, or that differ here. Ends with a NULL name, and may be NULL. */
    const DbTypeSize *types;

    /* A quoted column's name is case-sensitive, and a name without quotes is read in lower case. */
    bool folds_names_to_lower;
    /* Why a table's name must be in the right letter case. NULL if there is no setting to blame. */
    const char *table_case_cause;
    /* A word after SELECT that makes the server join tables in the written order. NULL if it plans well without. */
    const char *join_in_order;

    /* All three are NULL where no table can be stored unsafely. */
    const DbUnsafeEngine *unsafe_engines; /* ends with a NULL name */
    const char *safe_engine;              /* for messages */
    void (*make_safe)(DbScript *script, const DbStructure *live, const DbTable *table);

    /* Gives one row, of the next value and the highest id, when the column's sequence is behind, and otherwise none.
     * NULL where the server moves the sequence past every id that is inserted. */
    GPtrArray *(*query_lagging_sequence)(Db *db, const DbTable *table, const DbColumn *column, GError **error);
} DbCatalogRules;

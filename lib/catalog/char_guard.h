/* Keeps filters on char columns from losing rows of the tables that mr3ctl wrote, whose values are not padded.
 *
 * Some engines pad the constant in such a filter, but not the stored values: Spark 3.1 to 3.3 (SPARK-40697), and Hive 3
 * where it hands the filter to Parquet (HIVE-21407). For each, one setting is the remedy. Spark's makes it lose rows of
 * padded tables instead, and Hive's slows the reading of ORC, so a guard applies it one statement at a time. */
#pragma once

#include "odbc/client/client.h"

/* The remedy that the server needs for tables of this file format, or for any format if that is NULL. Returns NULL when
 * it needs none. */
const SqlEngineRemedy *char_remedy_find(const OdbcServer *server, const char *format);

/* Applies it to the rest of the session. A refusal is ERROR_USAGE. */
MUST_CHECK bool char_remedy_apply(const SqlEngineRemedy *remedy, OdbcConnection *connection, GError **error);

typedef struct CharGuard CharGuard;

/* The connection must outlive the guard. On a server without the fault, a guard sends nothing. */
CharGuard *char_guard_new(OdbcConnection *connection);
void char_guard_free(CharGuard *guard);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(CharGuard, char_guard_free)

typedef enum {
    CHAR_REMEDY_UNKNOWN,  /* the server did not say what the statement reads */
    CHAR_REMEDY_HARMLESS, /* the rows are the same with it and without */
    CHAR_REMEDY_NEEDED,
    CHAR_REMEDY_HARMFUL,
} CharVerdict;

/* Whether a statement only reads, so that it changes no verdict on a later one. */
bool char_guard_is_query(const char *sql);

/* Asks the server which tables a statement reads, through any views and variables, and does not run it. A statement
 * that would lose rows both with the remedy and without is ERROR_FAILED. */
MUST_CHECK bool char_guard_examine(CharGuard *guard, const char *sql, CharVerdict *verdict, GError **error);

/* To be called before each statement of the session. Applies the remedy if this one needs it, and otherwise leaves the
 * session's own value in force. A session that has the remedy already is left alone. */
MUST_CHECK bool char_guard_prepare(CharGuard *guard, const char *sql, GError **error);

/* Gives the session its own value back. */
MUST_CHECK bool char_guard_restore(CharGuard *guard, GError **error);

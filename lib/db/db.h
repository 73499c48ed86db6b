/* A connection to a relational database, such as the one behind a Metastore. Only one thread may use connections.
 * Nothing else may use SIGALRM while a statement runs, because that signal ends a statement which takes too long. */
#pragma once

#include <stddef.h>
#include <stdint.h>

#include "db/address.h"
#include "db/dialect.h"

/* Some messages of db_open say how to put the fault right. This mark then stands between the cause and the advice. */
#define DB_ADVICE_MARK "\nWhat to do: "

/* Fails with ERROR_CONNECT when trying later may help, ERROR_LOGIN when it will not, and ERROR_NOT_FOUND when the
 * server has no such database. A broken connection is never made again behind the caller's back.
 *
 * Of several servers it takes the first that has the database and accepts writes. A refused login ends the search. */
MUST_CHECK Db *db_open(const DbAddress *address, GError **error);

/* Closing rolls back an open transaction and releases every lock. */
void db_close(Db *db);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Db, db_close)

const DbDialect *db_dialect(const Db *db);

/* The index of the address's server that was reached. */
unsigned db_server_index(const Db *db);

/* Runs statements, with semicolons between, and stops at the first that fails. MySQL takes only one. After
 * ERROR_LOST or ERROR_TIMEOUT, nobody knows whether they ran. */
MUST_CHECK bool db_execute(Db *db, const char *sql, GError **error);
MUST_CHECK bool db_executef(Db *db, GError **error, const char *format, ...) G_GNUC_PRINTF(3, 4);

/* Runs one query and holds its whole result, so the query must bound it. Each row is an array of strings that ends
 * in NULL; SQL's NULL is "". */
MUST_CHECK GPtrArray *db_query(Db *db, const char *sql, GError **error);

/* The first value of the first row; "" when there is none. */
MUST_CHECK char *db_query_value(Db *db, GError **error, const char *format, ...) G_GNUC_PRINTF(3, 4);

/* Runs a query that gives one integer; NULL and no row give 0. */
MUST_CHECK bool db_query_integer(Db *db, const char *sql, int64_t *number, GError **error);

/* The password, or its hash if the client library can make one, quoted as an SQL text. */
char *db_quote_password(Db *db, const char *user, const char *password);

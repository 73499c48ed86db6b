/* The transaction in which tables are inspected or changed, and the lock that lets one mr3ctl change them at a time. */
#pragma once

#include "db/ddl/script.h"

/* How long to wait for our own lock, or for a table's. It is a text so that it can be joined to SQL. */
#define DB_LOCK_WAIT_SECONDS "600"

/* The schema that holds the tables, or that will. It is filled in only by a dialect that has a `find_home`. */
typedef struct {
    const char *name, *user; /* quoted */
    const char *enter;       /* the statement that makes it the current schema */
    bool exists, may_create;
} DbHome;

typedef struct {
    Db *db;
    bool locked;
    DbHome home;
} DbTransaction;

/* With `writes`, waits until no other mr3ctl is changing the database. Without, the transaction is read-only. */
MUST_CHECK DbTransaction *db_transaction_begin(Db *db, bool writes, GError **error);

/* Rolls back what was not committed, and releases the lock. */
void db_transaction_free(DbTransaction *transaction);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(DbTransaction, db_transaction_free)

/* Fails when the server would refuse new tables part-way. Otherwise adds to the script what must come before them. */
MUST_CHECK bool db_transaction_prepare(const DbTransaction *transaction, DbScript *script, GError **error);

/* These go around a script's changes to rows. Where each definition commits by itself, they give the rows a transaction
 * of their own. Elsewhere the whole script is one transaction, and they add nothing. */
void db_transaction_begin_rows(DbScript *script);
void db_transaction_end_rows(DbScript *script);

MUST_CHECK bool db_transaction_commit(DbTransaction *transaction, GError **error);

/* The script with what would be sent before and after it, as the dialect's command-line client takes it. `transaction`
 * may be NULL. The result is pooled. */
const char *db_transaction_format(const DbTransaction *transaction, const DbScript *script);

/* ---- What each dialect gives */

typedef struct DbTransactions {
    const char *begin_reading, *begin_writing, *roll_back;
    const char *try_lock, *wait_for_lock; /* queries that give 1 when they have the lock */
    const char *unlock;                   /* NULL when the lock ends with the transaction */

    bool commits_each_definition; /* so a script that is interrupted is left partly done */
    bool sends_whole_script;      /* in one round trip, and not statement by statement */
    bool creates_exactly;         /* tables that it made in an empty schema, with no error, need not be read back */

    /* These two may be NULL. The second does the work of db_transaction_prepare. */
    bool (*find_home)(Db *db, DbHome *home, GError **error);
    bool (*prepare)(const DbTransaction *transaction, DbScript *script, GError **error);

    /* For scripts that are printed for the command-line client. Each may be NULL. */
    const char *script_preamble; /* lines that come first */
    const char *batch_end;       /* a line that follows each statement */
    const char *begin_repair;    /* starts the transaction of a repair that has several statements */
} DbTransactions;

#include "db/ddl/transaction.h"

#include "base/log.h"
#include "db/client.h"

static bool take_lock(DbTransaction *transaction, GError **error)
{
    const DbTransactions *rules = db_dialect(transaction->db)->transactions;
    int64_t granted;
    if (!db_query_integer(transaction->db, rules->try_lock, &granted, error))
        return false;
    if (!granted) {
        log_info("Another mr3ctl is changing this database; waiting for it");
        if (!db_query_integer(transaction->db, rules->wait_for_lock, &granted, error))
            return false;
    }
    transaction->locked = granted;
    if (!granted)
        return fail(error, ERROR_TIMEOUT,
                    "another mr3ctl has held this database's lock for " DB_LOCK_WAIT_SECONDS
                    " seconds; see whether it hangs, then try again");
    return true;
}

DbTransaction *db_transaction_begin(Db *db, bool writes, GError **error)
{
    const DbTransactions *rules = db_dialect(db)->transactions;
    g_autoptr(DbTransaction) transaction = g_new0(DbTransaction, 1);
    transaction->db = db;
    if (!db_execute(db, writes ? rules->begin_writing : rules->begin_reading, error))
        return NULL;
    if (writes && !take_lock(transaction, error))
        return NULL;
    if (rules->find_home && !rules->find_home(db, &transaction->home, error))
        return NULL;
    if (transaction->home.enter && !db_execute(db, transaction->home.enter, error))
        return NULL;
    return g_steal_pointer(&transaction);
}

void db_transaction_free(DbTransaction *transaction)
{
    if (!transaction)
        return;
    /* These fail only on a broken connection, and then the server rolls back and unlocks by itself. */
    const DbTransactions *rules = db_dialect(transaction->db)->transactions;
    bool ended = db_execute(transaction->db, rules->roll_back, NULL);
    if (ended && transaction->locked && rules->unlock)
        ended = db_execute(transaction->db, rules->unlock, NULL);
    if (!ended)
        log_debug("The connection is gone");
    g_free(transaction);
}

bool db_transaction_prepare(const DbTransaction *transaction, DbScript *script, GError **error)
{
    const DbTransactions *rules = script->dialect->transactions;
    return !rules->prepare || rules->prepare(transaction, script, error);
}

void db_transaction_begin_rows(DbScript *script)
{
    if (script->dialect->transactions->commits_each_definition)
        db_script_add(script, "START TRANSACTION");
}

void db_transaction_end_rows(DbScript *script)
{
    if (script->dialect->transactions->commits_each_definition)
        db_script_add(script, "COMMIT");
}

bool db_transaction_commit(DbTransaction *transaction, GError **error)
{
    if (db_dialect(transaction->db)->transactions->commits_each_definition)
        return true;
    return db_execute(transaction->db, "COMMIT", error);
}

const char *db_transaction_format(const DbTransaction *transaction, const DbScript *script)
{
    const DbTransactions *rules = script->dialect->transactions;
    g_autoptr(DbScript) whole = db_script_new(script->dialect);
    db_script_add_optional(whole, script->dialect->client->session_setup);
    db_script_add(whole, "%s", rules->begin_writing);
    if (transaction)
        db_script_add_optional(whole, transaction->home.enter);
    db_script_add_all(whole, script);
    if (!rules->commits_each_definition)
        db_script_add(whole, "COMMIT");
    g_autofree char *text = db_script_format(whole);
    return db_stringf("%s%s", rules->script_preamble ?: "", text);
}

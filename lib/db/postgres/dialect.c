/* PostgreSQL: its quoting, its transactions, what its catalog means, and the row that joins all its parts. */
#include "db/postgres/postgres.h"

char *db_postgres_quote_name(const char *name)
{
    return db_dialect_enclose("\"", name, "\"", '"');
}

char *db_postgres_quote_text(const char *text)
{
    return db_dialect_enclose(strchr(text, '\\') ? "E'" : "'", text, "'\\", '\'');
}

/* ---- Transactions */

#define LOCAL_SETTINGS "SET LOCAL jit = off; SET LOCAL lock_timeout = '" DB_LOCK_WAIT_SECONDS "s'"

static bool ask_for_grant(const DbHome *home, GError **error)
{
    return fail(error, ERROR_FAILED,
                "user %s lacks rights on schema %s; nothing was changed. In this database, as its "
                "owner or an administrator, run: GRANT USAGE, CREATE ON SCHEMA %s TO %s;",
                home->user, home->name, home->name, home->user);
}

/* Hive finds its tables anywhere on the search path, so new ones must not hide those further along it. */
static bool find_home(Db *db, DbHome *home, GError **error)
{
    g_autoptr(DbScript) query = db_script_new(db_dialect(db));
    db_script_add_file(query, "sql/catalog/postgres-home.sql");
    g_autoptr(GPtrArray) rows = db_query(db, query->statements->pdata[0], error);
    if (!rows)
        return false;
    enum { SCHEMA, USER, MAY_USE, MAY_CREATE }; /* The rights are "t" or "f", or empty if there is no such schema. */
    char **row = rows->pdata[0];
    *home = (DbHome){ .name = db_string(row[SCHEMA]),
                      .user = db_string(row[USER]),
                      .enter = db_stringf("SET LOCAL search_path = %s", row[SCHEMA]),
                      .exists = *row[MAY_USE],
                      .may_create = *row[MAY_CREATE] == 't' };
    return *row[MAY_USE] != 'f' || ask_for_grant(home, error);
}

static bool prepare_home(const DbTransaction *transaction, DbScript *script, GError **error)
{
    const DbHome *home = &transaction->home;
    if (home->exists)
        return home->may_create || ask_for_grant(home, error);
    db_script_add(script, "CREATE SCHEMA %s", home->name);
    return true;
}

const DbTransactions db_postgres_transactions = {
    .begin_reading = "BEGIN READ ONLY; " LOCAL_SETTINGS,
    .begin_writing = "BEGIN ISOLATION LEVEL READ COMMITTED; " LOCAL_SETTINGS,
    .roll_back = "ROLLBACK",
    .try_lock = "SELECT pg_try_advisory_xact_lock(hashtext('mr3ctl'))::int",
    .wait_for_lock = "SELECT 1 FROM pg_advisory_xact_lock(hashtext('mr3ctl'))",
    .sends_whole_script = true,
    .creates_exactly = true,
    .find_home = find_home,
    .prepare = prepare_home,
};

/* ---- The catalog */

/* The word that sql/catalog/postgres.sql gives in place of an engine. */
#define UNLOGGED "UNLOGGED"

static const DbUnsafeEngine unsafe_engines[] = {
    { .name = UNLOGGED, .is_unusable = true, .breaks = "its rows are gone after a crash, and reach no standby" },
    { 0 },
};

/* A logged table may not refer to an unlogged one, so its parents go first. */
static void set_logged(DbScript *script, const DbStructure *live, const DbTable *table, GHashTable *done)
{
    if (!table || g_strcmp0(table->engine, UNLOGGED) != 0 || !g_hash_table_add(done, (void *)table))
        return;
    FOR_EACH (const DbKey, key, table->keys) {
        if (key->kind == DB_KEY_FOREIGN)
            set_logged(script, live, db_part_find(live->tables, key->parent), done);
    }
    db_script_add(script, "ALTER TABLE %s SET LOGGED", db_sql_name(script->dialect, table->part.name));
}

static void make_safe(DbScript *script, const DbStructure *live, const DbTable *table)
{
    g_autoptr(GHashTable) done = g_hash_table_new(NULL, NULL);
    set_logged(script, live, table, done);
}

/* Restoring a table's rows alone leaves its sequence behind. One that the login may not read is taken to be right. */
static GPtrArray *query_lagging_sequence(Db *db, const DbTable *table, const DbColumn *column, GError **error)
{
    const char *name = db_sql_name(db_dialect(db), table->part.name);
    const char *id = db_sql_name(db_dialect(db), column->part.name);
    g_autofree char *sequence = db_query_value(
        db, error,
        "SELECT name FROM pg_get_serial_sequence('%s', '%s') name WHERE has_sequence_privilege(name, 'SELECT')", name,
        column->part.name);
    if (!sequence)
        return NULL;
    if (!*sequence)
        return g_ptr_array_new();
    const char *sql =
        db_stringf("SELECT last_value + is_called::int, highest FROM %s, (SELECT MAX(%s) AS highest FROM %s) ids "
                   "WHERE last_value + is_called::int <= highest AND highest > 0",
                   sequence, id, name);
    return db_query(db, sql, error);
}

const DbCatalogRules db_postgres_catalog = {
    .folds_names_to_lower = true,
    .unsafe_engines = unsafe_engines,
    .safe_engine = "a logged table",
    .make_safe = make_safe,
    .query_lagging_sequence = query_lagging_sequence,
};

const DbDialect db_postgres = {
    .name = "postgres",
    .product = "PostgreSQL",
    .sql_name = "postgres",
    .url_schemes = (const char *const[]){ "postgresql", NULL },
    .default_port = 5432,
    .quote_name = db_postgres_quote_name,
    .quote_text = db_postgres_quote_text,
    .double_quote = '"',
    .url = &db_postgres_url,
    .client = &db_postgres_client,
    .admin = &db_postgres_admin,
    .transactions = &db_postgres_transactions,
    .catalog = &db_postgres_catalog,
    .ddl = &db_postgres_ddl,
};

/* MySQL and MariaDB: its quoting, its transactions, what its catalog means, and the row that joins all its parts. */
#include "db/mysql/mysql.h"

char *db_mysql_quote_name(const char *name)
{
    return db_dialect_enclose("`", name, "`", '`');
}

char *db_mysql_quote_text(const char *text)
{
    return db_dialect_enclose("'", text, "'\\", '\'');
}

/* ---- Transactions */

/* A lock's name may have only 64 characters. */
#define LOCK_NAME "CONCAT('mr3ctl.', SHA2(DATABASE(), 224))"

static bool check_primary_key_policy(const DbTransaction *transaction, DbScript *script G_GNUC_UNUSED, GError **error)
{
    g_autoptr(GPtrArray) rows =
        db_query(transaction->db,
                 "SHOW VARIABLES WHERE Value = 'ON' AND Variable_name IN "
                 "('innodb_force_primary_key', 'sql_require_primary_key', 'sql_generate_invisible_primary_key')",
                 error);
    if (!rows)
        return false;
    const char *setting = NULL;
    FOR_EACH (char *, row, rows) {
        /* A server that adds the missing keys by itself meets its own requirement. */
        if (strstr(row[0], "generate"))
            return true;
        setting = row[0];
    }
    if (setting)
        return fail(error, ERROR_FAILED,
                    "the server has %s=ON, but some of Hive's tables have no primary key; "
                    "nothing was changed. Turn it off for now, or on MySQL turn on sql_generate_invisible_primary_key",
                    setting);
    return true;
}

const DbTransactions db_mysql_transactions = {
    .begin_reading = "START TRANSACTION READ ONLY",
    .begin_writing =
        "SET SESSION foreign_key_checks = 0, sql_safe_updates = 0, lock_wait_timeout = " DB_LOCK_WAIT_SECONDS,
    .roll_back = "ROLLBACK",
    .try_lock = "SELECT GET_LOCK(" LOCK_NAME ", 0)",
    .wait_for_lock = "SELECT GET_LOCK(" LOCK_NAME ", " DB_LOCK_WAIT_SECONDS ")",
    .unlock = "DO RELEASE_LOCK(" LOCK_NAME ")",
    .commits_each_definition = true,
    .prepare = check_primary_key_policy,
};

/* ---- The catalog */

/* MariaDB shows a text default as SQL, and MySQL shows it without quotes. */
static const char *read_default(const DbDialect *dialect, const DbColumn *column)
{
    bool is_bare_text = column->collation && *column->default_value != '\'';
    return is_bare_text ? db_sql_text(dialect, column->default_value) : column->default_value;
}

static const DbTypeSize types[] = {
    { .name = "text", .family = DB_FAMILY_TEXT, .capacity = 1 << 16 },
    { .name = "float", .family = DB_FAMILY_REAL, .capacity = 32 },
    { 0 },
};

#define NO_ROLLBACK "a failed change is not rolled back"

static const DbUnsafeEngine unsafe_engines[] = {
    { .name = "MEMORY", .is_unusable = true, .breaks = "its rows are gone when the server restarts" },
    { .name = "BLACKHOLE", .is_unusable = true, .breaks = "it stores no row" },
    { .name = "ARCHIVE", .is_unusable = true, .breaks = "its rows cannot be changed or deleted" },
    { .name = "MyISAM", .breaks = NO_ROLLBACK },
    { .name = "MRG_MyISAM", .breaks = NO_ROLLBACK },
    { .name = "Aria", .breaks = NO_ROLLBACK },
    { .name = "CSV", .breaks = NO_ROLLBACK },
    { .name = "FEDERATED", .breaks = NO_ROLLBACK },
    { 0 },
};

static void make_safe(DbScript *script, const DbStructure *live G_GNUC_UNUSED, const DbTable *table)
{
    db_ddl_alter(script, table, "ENGINE=InnoDB");
}

const DbCatalogRules db_mysql_catalog = {
    .lists_views = true,
    .read_default = read_default,
    .types = types,
    .table_case_cause = "this server is case-sensitive (lower_case_table_names=0)",
    .join_in_order = "STRAIGHT_JOIN ",
    .unsafe_engines = unsafe_engines,
    .safe_engine = "InnoDB",
    .make_safe = make_safe,
};

const DbDialect db_mysql = {
    .name = "mysql",
    .product = "MySQL",
    .sql_name = "mysql",
    .url_schemes = (const char *const[]){ "mysql", "mariadb", NULL },
    .default_port = 3306,
    .quote_name = db_mysql_quote_name,
    .quote_text = db_mysql_quote_text,
    .double_quote = '`',
    .url = &db_mysql_url,
    .client = &db_mysql_client,
    .admin = &db_mysql_admin,
    .transactions = &db_mysql_transactions,
    .catalog = &db_mysql_catalog,
    .ddl = &db_mysql_ddl,
};

/* SQL Server: its quoting, its transactions, what its catalog means, and the row that joins all its parts. */
#include "db/mssql/mssql.h"

char *db_mssql_quote_name(const char *name)
{
    return db_dialect_enclose("[", name, "]", ']');
}

char *db_mssql_quote_text(const char *text)
{
    return db_dialect_enclose("N'", text, "'", '\'');
}

/* ---- Transactions */

#define WAIT_MILLISECONDS DB_LOCK_WAIT_SECONDS "000"
#define BEGIN                                                                                                          \
    "SET XACT_ABORT ON; SET NOCOUNT ON; SET QUOTED_IDENTIFIER ON; SET LOCK_TIMEOUT " WAIT_MILLISECONDS                 \
    "; BEGIN TRANSACTION"
#define LOCK(milliseconds)                                                                                             \
    "DECLARE @status int; EXEC @status = sp_getapplock 'mr3ctl', 'Exclusive', 'Transaction', " milliseconds            \
    "; SELECT CASE WHEN @status >= 0 THEN 1 ELSE 0 END"

const DbTransactions db_mssql_transactions = {
    .begin_reading = BEGIN,
    .begin_writing = BEGIN,
    .roll_back = "IF @@TRANCOUNT > 0 ROLLBACK",
    .try_lock = LOCK("0"),
    .wait_for_lock = LOCK(WAIT_MILLISECONDS),
    /* The server would compile the whole batch before the columns that it adds exist. */
    .sends_whole_script = false,
    /* Without this line, sqlcmd goes on after an error, although the server has rolled the transaction back. */
    .script_preamble = ":on error exit\n",
    .batch_end = "GO\n",
    /* Some repairs drop a table in order to make it again, so they must be all or nothing. */
    .begin_repair = "SET XACT_ABORT ON; BEGIN TRANSACTION",
};

/* ---- The catalog */

static const char *read_default(const DbDialect *dialect G_GNUC_UNUSED, const DbColumn *column)
{
    return g_str_equal(column->default_value, "(NULL)") ? NULL : column->default_value;
}

const DbCatalogRules db_mssql_catalog = { .read_default = read_default };

const DbDialect db_mssql = {
    .name = "mssql",
    .product = "SQL Server",
    .sql_name = "mssql",
    .url_schemes = (const char *const[]){ "sqlserver", NULL },
    .default_port = 1433,
    .quote_name = db_mssql_quote_name,
    .quote_text = db_mssql_quote_text,
    .double_quote = '"',
    .url = &db_mssql_url,
    .client = &db_mssql_client,
    .admin = &db_mssql_admin,
    .transactions = &db_mssql_transactions,
    .catalog = &db_mssql_catalog,
    .ddl = &db_mssql_ddl,
};

/* The parts of SQL Server's dialect, which dialect.c joins. Another dialect may use them too. */
#pragma once

#include "db/admin.h"
#include "db/client.h"
#include "db/ddl/catalog.h"
#include "db/ddl/ddl.h"
#include "db/ddl/transaction.h"
#include "db/jdbc.h"

char *db_mssql_quote_name(const char *name);
char *db_mssql_quote_text(const char *text);

extern const DbJdbcSyntax db_mssql_url;
extern const DbClient db_mssql_client;
extern const DbAdministration db_mssql_admin;
extern const DbTransactions db_mssql_transactions;
extern const DbCatalogRules db_mssql_catalog;
extern const DbDdl db_mssql_ddl;

/* ---- Refused logins, in refusal.c. `numbers` are the error numbers that the ODBC driver gave. */

/* FreeTDS says no more than "connection failed" both when it rejects the server's TLS and when the peer hangs up at
 * once, as a proxy does whose server is not yet up. A greeting, which carries no login, tells the two apart. */
bool db_mssql_refusal_lacks_cause(const GArray *numbers);
bool db_mssql_answers_greeting(const DbServer *server, unsigned seconds);

/* Gives the refusal the code that db_open promises. One that lacks a cause is taken to be a failure of TLS. */
void db_mssql_classify_refusal(GError *refusal, const GArray *numbers, DbTls tls);

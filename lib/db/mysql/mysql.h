/* The parts of MySQL's dialect, which dialect.c joins. Another dialect may use them too. */
#pragma once

#include "db/admin.h"
#include "db/client.h"
#include "db/ddl/catalog.h"
#include "db/ddl/ddl.h"
#include "db/ddl/transaction.h"
#include "db/jdbc.h"

/* db_mysql_quote_text relies on this mode, and so does storing 0 as a generated id. */
#define DB_MYSQL_SESSION                                                                                               \
    "SET SESSION autocommit = 1, sql_mode = 'STRICT_ALL_TABLES,NO_AUTO_VALUE_ON_ZERO,NO_ENGINE_SUBSTITUTION'"

char *db_mysql_quote_name(const char *name);
char *db_mysql_quote_text(const char *text);

extern const DbJdbcSyntax db_mysql_url;
extern const DbClient db_mysql_client;
extern const DbAdministration db_mysql_admin;
extern const DbTransactions db_mysql_transactions;
extern const DbCatalogRules db_mysql_catalog;
extern const DbDdl db_mysql_ddl;

/* The parts of PostgreSQL's dialect, which dialect.c joins. Another dialect may use them too. */
#pragma once

#include "db/admin.h"
#include "db/client.h"
#include "db/ddl/catalog.h"
#include "db/ddl/ddl.h"
#include "db/ddl/transaction.h"
#include "db/jdbc.h"

char *db_postgres_quote_name(const char *name);
char *db_postgres_quote_text(const char *text);

extern const DbJdbcSyntax db_postgres_url;
extern const DbClient db_postgres_client;
extern const DbAdministration db_postgres_admin;
extern const DbTransactions db_postgres_transactions;
extern const DbCatalogRules db_postgres_catalog;
extern const DbDdl db_postgres_ddl;

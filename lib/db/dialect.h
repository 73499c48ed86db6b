/* SQL dialects. All that differs between one kind of database server and another is in its DbDialect, which is defined
 * in the file or folder of that name and listed in dialects.c. No other code asks which dialect it has.
 *
 * A DbDialect points to one table for each job, and each table is declared beside the code that uses it. Dialects may
 * share tables. */
#pragma once

#include "db/address.h"

typedef struct Db Db;

struct DbDialect {
    const char *name;    /* as --db-type and schematool's -dbType spell it, such as "postgres" */
    const char *product; /* for messages, such as "PostgreSQL" */

    /* Its name in the files of sql/: that of its catalog queries, and of the lines that apply only to it. A dialect
     * that takes another's SQL has that one's name here. */
    const char *sql_name;

    const char *const *url_schemes; /* what follows "jdbc:", in lower case; ends in NULL */
    unsigned default_port;

    /* These return a name, or a text, as SQL must spell it. Free the result with g_free. */
    char *(*quote_name)(const char *name);
    char *(*quote_text)(const char *text);
    char double_quote; /* what takes the place of the double quotes around a name in our own SQL */

    const struct DbJdbcSyntax *url;            /* jdbc.h: reading its URLs */
    const struct DbClient *client;             /* client.h: connecting, and running statements */
    const struct DbAdministration *admin;      /* admin.h: users, other clients and backups */
    const struct DbTransactions *transactions; /* ddl/transaction.h: locking, and running a script safely */
    const struct DbCatalogRules *catalog;      /* ddl/catalog.h: reading what tables there are */
    const struct DbDdl *ddl;                   /* ddl/ddl.h: creating and changing tables */
};

/* Ends in NULL. */
extern const DbDialect *const db_dialects[];
extern const size_t db_dialect_count;

/* Finds a dialect by its name or by one of its URL schemes, in any letter case. Fails with ERROR_USAGE. */
MUST_CHECK const DbDialect *db_dialect_parse(const char *name, GError **error);

/* These return "postgres, mysql or mssql" and "PostgreSQL, MySQL or SQL Server". Free the result with g_free. */
char *db_dialect_list_names(void);
char *db_dialect_list_products(void);

/* For a dialect's quote_name and quote_text: encloses the text, and writes each character of `doubled` in it twice. */
char *db_dialect_enclose(const char *opening, const char *text, const char *doubled, char closing);

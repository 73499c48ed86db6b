/* The catalog functions, apart from how their arguments arrive. Each argument is NULL where the application gave none.
 */
#pragma once

#include "odbc/driver/driver.h"

enum { CATALOG_MAX_ARGUMENTS = 6 };

typedef SQLRETURN (*CatalogFunction)(Statement *statement, const char *const *arguments);

/* The arguments are the texts of the ODBC function of the same name, in its order. */
SQLRETURN catalog_tables(Statement *statement, const char *const *arguments);
SQLRETURN catalog_columns(Statement *statement, const char *const *arguments);
SQLRETURN catalog_primary_keys(Statement *statement, const char *const *arguments);
SQLRETURN catalog_foreign_keys(Statement *statement, const char *const *arguments);

/* The servers have no indexes, row identifiers or procedures, so these give no rows. */
SQLRETURN catalog_statistics(Statement *statement, const char *const *arguments);
SQLRETURN catalog_special_columns(Statement *statement, const char *const *arguments);
SQLRETURN catalog_procedures(Statement *statement, const char *const *arguments);

SQLRETURN catalog_types(Statement *statement, SQLSMALLINT sql_type);

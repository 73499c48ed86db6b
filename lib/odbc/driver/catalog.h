/* The catalog functions, behind the entry points in catalog_calls.c. An argument that was not given is NULL. */
#pragma once

#include "odbc/driver/handles.h"

enum { DRIVER_CATALOG_MAX_ARGUMENTS = 6 };

typedef SQLRETURN (*DriverCatalogFunction)(DriverStatement *statement, const char *const *arguments);

/* The arguments are the texts of the ODBC function of the same name, in its order. */
SQLRETURN driver_catalog_tables(DriverStatement *statement, const char *const *arguments);
SQLRETURN driver_catalog_columns(DriverStatement *statement, const char *const *arguments);
SQLRETURN driver_catalog_primary_keys(DriverStatement *statement, const char *const *arguments);
SQLRETURN driver_catalog_foreign_keys(DriverStatement *statement, const char *const *arguments);

/* The servers have no indexes, row identifiers or procedures, so these give no rows. */
SQLRETURN driver_catalog_statistics(DriverStatement *statement, const char *const *arguments);
SQLRETURN driver_catalog_special_columns(DriverStatement *statement, const char *const *arguments);
SQLRETURN driver_catalog_procedures(DriverStatement *statement, const char *const *arguments);

SQLRETURN driver_catalog_types(DriverStatement *statement, SQLSMALLINT sql_type);

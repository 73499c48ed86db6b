/* The versions of the schema, and the row in the table VERSION that says which one a database has. */
#pragma once

#include "db/ddl/script.h"
#include "schema/schema.h"

/* In the order of upgrades; ends in NULL. Where a version is an int in this folder, it is an index into this list. */
extern const char *const schema_versions[];
enum { SCHEMA_NEWEST_VERSION = 7 };

/* -1 when there is no such version. */
int schema_version_index(const char *name);

/* Fails when a version is older or newer than every one in the list. */
MUST_CHECK bool schema_version_check_range(const char *name, GError **error);

typedef struct {
    SchemaState state;
    int rows; /* in VERSION, which should have one; -1 when that table cannot be read */
} SchemaVersionRow;

MUST_CHECK bool schema_version_row_read(Db *db, const DbStructure *live, SchemaVersionRow *version_row, GError **error);

/* Adds the statement that updates the row, or that inserts it. */
void schema_version_row_write(DbScript *script, const char *version, bool has_version_row);

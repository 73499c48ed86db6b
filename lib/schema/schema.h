/* Creating, checking and upgrading the Metastore's schema. For one thread only.
 *
 * sql/metastore.model describes every version's tables, and model.c loads one version for one dialect. To verify is to
 * compare that model with the live catalog, and then to check the rows. To create or upgrade is to plan a script from
 * the differences, and to run it under a lock. lib/db spells the statements, so nothing here names a dialect. */
#pragma once

#include "db/db.h"

#define SCHEMA_DEFAULT_VERSION "4.0.0"

/* The schema version that a schema or Hive version means: 3.1.0 for 3.1.3. ERROR_USAGE when there is none. */
MUST_CHECK const char *schema_version_find(const char *name, GError **error);

/* Hive's own rule: a schema serves any Hive that is not newer than it. */
bool schema_version_serves(const char *found, const char *needed);

/* ---- Inspecting. Nothing is written or locked. The strings in these structs last as long as the process. */

typedef struct {
    unsigned tables;
    const char *version;        /* NULL unless VERSION has exactly one row */
    const char *comment;        /* from the same row */
    const char *why_no_version; /* set when `version` is NULL */
} SchemaState;

MUST_CHECK bool schema_read_state(Db *db, SchemaState *state, GError **error);

typedef enum { SCHEMA_GRADE_ERROR, SCHEMA_GRADE_WARNING, SCHEMA_GRADE_NOTE, SCHEMA_GRADE_COUNT } SchemaGrade;

typedef struct {
    SchemaGrade grade;
    const char *object; /* such as "column DBS.NAME" */
    const char *found, *expected;
    const char *breaks; /* what goes wrong because of it */
    const char *repair; /* SQL, or an SQL comment where no statement can do it */
} SchemaFinding;

/* Gives SchemaFindings, the most severe first. `needed` is the version that Hive needs, or NULL for any. */
MUST_CHECK GPtrArray *schema_verify(Db *db, const char *needed, SchemaState *state, GError **error);

/* ---- Changing, under a lock that other copies of this program wait for */

typedef struct {
    const char *to;
    const char *from; /* the version that the database must have, or has if VERSION is empty; may be NULL */
    bool may_create, may_upgrade;
    bool dry_run;
} SchemaRequest;

typedef struct {
    const char *from; /* the version that was found; NULL in an empty database */
    bool changed;     /* or would be, in a dry run */
    const char *sql;  /* in a dry run, as the dialect's command-line client takes it */
} SchemaOutcome;

/* Brings the database to `to`. One that is already there, and sound, is left alone. */
MUST_CHECK bool schema_apply(Db *db, const SchemaRequest *request, SchemaOutcome *outcome, GError **error);

/* schema_apply, only to create. `created` may be NULL. */
MUST_CHECK bool schema_init(Db *db, const char *version, bool *created, GError **error);

/* What a dry run gives in an empty database. */
SchemaOutcome schema_preview_creation(const DbDialect *dialect, const char *version);

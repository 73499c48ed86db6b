/* Handing a call of schematool over to Hive's own tool, when it asks for something that mr3ctl does not do.
 * That happens only before anything has been changed, and only beside an installation that has a launcher. */
#pragma once

#include "endpoint/database.h"
#include "schema/installation.h"
#include "schema/schema.h"

typedef struct {
    const SchemaInstallation *installation;
    bool goes_to_own_version; /* Hive's tool would bring the schema to the version of its Hive */
    bool is_wanted;           /* the call failed on something that Hive's tool may be able to do */
} SchemaHandover;

/* Notes that the failure which was just set is of that kind. Returns false, for `return schema_handover_want(...)`. */
bool schema_handover_want(SchemaHandover *handover);

/* Whether it is wanted, and there is a tool to hand over to. */
bool schema_handover_is_due(const SchemaHandover *handover);

/* Notes whether Hive's tool might connect where mr3ctl got this refusal. */
void schema_handover_note_refusal(SchemaHandover *handover, const EndpointDatabase *database, const GError *refusal);

/* These two fail, and want a handover, when Hive's tool knows what mr3ctl does not. Without that tool they pass.
 * The first is about the version to work to, which may be NULL. The second is about the database's version, for which
 * `assumed` stands in if it records none. */
MUST_CHECK bool schema_handover_check_goal(SchemaHandover *handover, const char *version, GError **error);
MUST_CHECK bool schema_handover_check_database(SchemaHandover *handover, Db *db, const char *assumed, GError **error);

/* Replaces the process with Hive's tool. It returns only if that tool cannot take over, and has then logged why. */
void schema_handover_run(const SchemaHandover *handover, char **arguments, const GError *reason);

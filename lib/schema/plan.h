/* The statements that bring a database to a version. */
#pragma once

#include "schema/session.h"

/* Creates the tables that `live` lacks, then the seed rows, and the version row last. `live` may be NULL. */
void schema_plan_creation(DbScript *script, const DbStructure *model, const DbStructure *live, const char *version);

/* Every step from one version to another. Each change is made only if the live catalog needs it, so an interrupted run
 * goes on where it stopped. Fails, having changed nothing, when the structure or the rows would stop a step.
 * Leaves session->live as the database will be. */
MUST_CHECK bool schema_plan_upgrade(DbScript *script, SchemaSession *session, int from, int to, GError **error);

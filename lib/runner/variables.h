/* Finding any ${name} that nothing defines. Hive leaves such a reference in the statement and Spark drops it, and
 * either way the query may well succeed, with the wrong rows. */
#pragma once

#include "runner/plan.h"

/* How deeply values that refer to other variables are followed. Hive gives up at the same depth. */
enum { RUN_VARIABLES_MAX_DEPTH = 40 };

/* Fails with ERROR_USAGE if --init or a query uses an undefined variable. The session must have had the target's
 * settings, and nothing else. */
MUST_CHECK bool run_variables_check(const RunPlan *plan, OdbcConnection *connection, GError **error);

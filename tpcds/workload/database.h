/* Finding the TPC-DS database on a server, by the names that `tpcds gen` and hive-testbench give them. */
#pragma once

#include "runner/workload.h"

/* The choose_database of tpcds_workload. It is ERROR_USAGE when the run needs a database and none fits the plan's
 * TpcdsDataChoice, or several do. */
MUST_CHECK bool tpcds_database_choose(const RunPlan *plan, OdbcConnection *connection, WorkloadDatabase *database,
                                      GError **error);

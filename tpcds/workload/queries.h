/* The 99 built-in queries, from queries/. These are calls of tpcds_workload; runner/workload.h has their contracts. */
#pragma once

#include "runner/workload.h"

void tpcds_queries_list(GPtrArray *sources);

/* Sorts by the standard's permutation for that stream. Queries whose numbers the standard lacks go last. */
void tpcds_queries_sort_stream(GPtrArray *queries, int stream);

MUST_CHECK bool tpcds_queries_adapt(const GPtrArray *queries, OdbcConnection *connection, GError **error);

/* The files that the TPC's dsqgen writes: query_0.sql, query_1.sql and so on, each with all the queries of a stream.
 * The query that template 96 made is known as query96.sql, just as the built-in one is. */
#pragma once

#include "runner/workload.h"

extern const WorkloadStreamFiles tpcds_dsqgen_files;

/* What results and reports are told about TPC-DS. */
#pragma once

#include "results/workload.h"

extern const ResultsWorkload tpcds_reporting;

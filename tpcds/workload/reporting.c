#include "tpcds/workload/reporting.h"

#include "tpcds/workload/answers.h"

const ResultsWorkload tpcds_reporting = {
    .origin = "derived from TPC-DS",
    .disclaimer = "Workload derived from TPC-DS. Unaudited, not compliant with the specification, and not comparable "
                  "to published TPC-DS results.",
    .data_disclaimer = "The data is derived from TPC-DS. These times are not comparable to published TPC-DS results.",
    .import_caveat = "hive-testbench's parameters are not the standard's",
    .find_rules = tpcds_answers_find_rules,
};

#include "tpcds/workload/reporting.h"

#include "tpcds/workload/answers.h"

static char *quotient_columns(const char *statement)
{
    RowRules rules;
    return g_strdup(tpcds_answers.find_rules(statement, &rules) ? rules.quotients : "-");
}

const ResultsWorkload tpcds_reporting = {
    .origin = "derived from TPC-DS",
    .disclaimer = "Workload derived from TPC-DS. Unaudited, not compliant with the specification, and not comparable "
                  "to published TPC-DS results.",
    .import_caveat = "hive-testbench's parameters are not the standard's",
    .quotient_columns = quotient_columns,
};

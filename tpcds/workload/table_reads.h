/* Which TPC-DS tables the statements of a run read, as far as their text tells. */
#pragma once

#include "runner/plan.h"
#include "tpcds/generator/tpcds.h"

typedef struct {
    const TpcdsTable *table;
    char *database; /* named in front of the table, or by an earlier USE in a query file; NULL for the run's own */
    const RunStatement *statement;
} TpcdsTableRead;

/* An array of TpcdsTableRead, with the first statement that reads each table of each database. */
GArray *tpcds_table_reads_find(const RunPlan *plan);

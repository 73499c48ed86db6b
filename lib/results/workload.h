/* What results and reports need to be told about the workload that was timed. */
#pragma once

typedef struct {
    const char *origin;        /* follows the kind of report, above a page's title */
    const char *disclaimer;    /* ends every report */
    const char *import_caveat; /* a clause on why imported timings may be of other queries */

    /* The columns of a built-in query's statement that are quotients, as in RowRules. Free the list with g_free. */
    char *(*quotient_columns)(const char *statement_name);
} ResultsWorkload;

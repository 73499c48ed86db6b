/* A report as flat rows, from which CSV, JUnit and OpenMetrics are written. Texts and figures are borrowed. */
#pragma once

#include "report/report.h"

/* One statement in one run. */
typedef struct {
    const char *query;
    RunStatus status;
    double seconds;                  /* 0 unless it completed */
    const SummaryStatement *figures; /* NULL in a history */
    const ComparisonEntry *entry;    /* NULL unless it is compared with a baseline */
    const HistoryChange *change;     /* NULL unless its time steps at this run of a history */
    char *failure;                   /* why it counts as a failed test; NULL when it does not */
} ReportRow;

/* One run. */
typedef struct {
    const char *name;  /* what the run is called, or in a history its series */
    const char *label; /* what the run is called */
    const RunHeader *header;
    double seconds, geometric_mean; /* 0 when unknown */
    const Verdict *verdict;         /* NULL when it is not judged */
    bool is_latest;                 /* false for all but the newest run of a history's series */
    GArray *rows;                   /* of ReportRow */
} ReportSuite;

/* Calls `visit` for each run. Those of a history come series by series, the oldest first. */
void report_visit_suites(const Report *report, void (*visit)(const ReportSuite *suite, void *context), void *context);

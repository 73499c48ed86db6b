/* Taking in the rows of a statement's result, in the form that results/rows.h describes. */
#pragma once

#include "odbc/client/client.h"
#include "results/rows.h"

typedef struct {
    int64_t count;
    bool empty;      /* it has no row, or a single one of NULLs and zeros, which is what empty tables give */
    char digest[17]; /* ignores the order of rows, trailing spaces, and the zeros that end a fraction */
    char *text;      /* with its first line; NULL above ROWS_MAX_KEPT_BYTES */
} RunCapture;

/* Reads a result to its end. */
MUST_CHECK bool run_capture_rows(RunCapture *capture, OdbcResult *result, GError **error);
void run_capture_clear(RunCapture *capture);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(RunCapture, run_capture_clear)

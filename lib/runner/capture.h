/* Taking in the rows of a statement's result, in the form that results/rows.h describes. */
#pragma once

#include "odbc/client/odbcclient.h"
#include "results/rows.h"

typedef struct {
    int64_t count;
    bool vacant;     /* no row, or a single one of NULLs and zeros: what empty tables give */
    char digest[17]; /* ignores the order of rows, trailing spaces, and the zeros that end a fraction */
    char *text;      /* with its first line; NULL above ROWS_MAX_KEPT_BYTES */
} Capture;

/* Reads a result to its end. */
MUST_CHECK bool capture_rows(Capture *capture, OdbcResult *result, GError **error);
void capture_clear(Capture *capture);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Capture, capture_clear)

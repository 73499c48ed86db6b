/* One reply to a statement. It is a JSON object with the address of the next, and perhaps columns, rows or an error. */
#pragma once

#include "base/json.h"
#include "trino/rows.h"

/* What the pages of one statement have told so far. It starts as zeros. */
typedef struct {
    char *id;
    char *next_uri;       /* NULL when the latest page was the last */
    json_t *error;        /* NULL unless the statement has failed */
    bool is_update;       /* it changes something, and its rows are no result */
    bool is_described;    /* the columns have come, though there may be none */
    json_t *update_count; /* NULL when there is none */
    char *statistics;     /* the latest, as text, since they are large and seldom wanted */
    TrinoRows *rows;      /* NULL until a page has rows */
} TrinoPages;

void trino_pages_clear(TrinoPages *pages);

/* Takes in a page, which is padded as base/json_scan.h asks. It describes the result if that is not yet done, and
 * replaces its batch with the page's rows, of which there may be none. */
MUST_CHECK bool trino_pages_read(TrinoPages *pages, const char *text, size_t length, WireResult *result,
                                 GError **error);

/* How far the statement is, by the latest statistics. */
DriverProgress trino_pages_progress(const TrinoPages *pages);

/* Sets the error and the fault from pages->error, and returns false. */
bool trino_pages_report_failure(const TrinoPages *pages, WireFault *fault, GError **error);

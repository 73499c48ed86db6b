/* Reading JSON piece by piece. As Jansson's objects, a run's executions would take 15 times the memory. */
#pragma once

#include <stdbool.h>

#include "base/json.h"

/* The text must be followed by a NUL or a line end. After a failure, `at` is near the fault. */
typedef struct {
    const char *at, *end;
} Scan;

/* Whether only blanks are left. */
bool scan_ended(Scan *scan);

/* Takes these characters, if they come next. */
bool scan_take(Scan *scan, const char *token);

/* Takes a string, and replaces the content of `text` with it. */
bool scan_text(Scan *scan, GString *text);

/* Takes a number that is not negative. */
bool scan_number(Scan *scan, double *number);

/* Takes any value; NULL when there is none. */
json_t *scan_value(Scan *scan);

/* Takes an object. `read` must take the value of each member, and may use `key` as its scratch space. */
bool scan_object(Scan *scan, bool (*read)(Scan *scan, GString *key, void *context), void *context);

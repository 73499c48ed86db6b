/* What a SET or RESET statement does to a session's settings. */
#pragma once

#include "odbc/client/settings.h"

typedef struct {
    char *key;   /* NULL for a RESET of every setting */
    char *value; /* as it is written; NULL for a RESET */
} Assignment;

/* The changes that a statement makes, as an array of Assignment. Any other statement gives an empty one. */
GArray *assignments_parse(const char *statement, OdbcEngine engine);

/* A key without the prefix hiveconf:, which means nothing. */
const char *assignment_plain_key(const char *key);

/* A text that is the same for any two keys that name one setting on that engine. */
char *assignment_identify(const char *key, OdbcEngine engine);

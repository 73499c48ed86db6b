/* A session's state. The server keeps none: a reply's headers say what a statement has changed, and the client sends it
 * all back with each later statement. One thread uses it at a time. */
#pragma once

#include "trino/settings.h"

typedef struct {
    const TrinoSettings *settings;
    char *catalog, *schema, *path, *transaction; /* each may be NULL */
    char *authorized_user;                       /* from SET SESSION AUTHORIZATION, or NULL */
    GHashTable *properties, *roles, *prepared;   /* each value under its name, both as the headers encode them */
} TrinoState;

/* It borrows the settings. */
TrinoState trino_state_new(const TrinoSettings *settings);
void trino_state_clear(TrinoState *state);

/* Takes in the changes among a reply's headers. */
void trino_state_update(TrinoState *state, const GPtrArray *reply_headers);

/* Adds what every request has, which is no credential. */
MUST_CHECK bool trino_state_add_user(const TrinoState *state, GPtrArray *headers, GError **error);

/* Adds what the request that submits a statement has as well. */
MUST_CHECK bool trino_state_add_session(const TrinoState *state, GPtrArray *headers, GError **error);

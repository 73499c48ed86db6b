/* The one place that decides what is secret, for records, pages, logs, errors, history and command lines.
 *
 * A server has over a thousand settings and we cannot know them all, so the rules lean to hiding. They look at the
 * words in a key, such as "password" or "api.key", and at the form of a value, such as a login inside a URL. */
#pragma once

#include <glib.h>
#include <stdbool.h>

/* What is shown in place of a secret. */
#define SECRET_HIDDEN "***"

/* The more a false alarm would cost the user, the higher the risk that a caller asks for. */
typedef enum {
    SECRET_NONE,
    SECRET_POSSIBLE, /* It may only name a secret, as the path of a key store does. Records and pages hide it. */
    SECRET_LIKELY,   /* Messages mask it too, and it is kept off command lines. */
    SECRET_CERTAIN,  /* It is also refused in a stack's site files. */
} SecretRisk;

/* For a value that has no key, `key` is "". */
SecretRisk secret_risk(const char *key, const char *value);

/* The value, or SECRET_HIDDEN when there is any risk in showing it. */
const char *secret_show(const char *key, const char *value);

/* Whether free text, such as a statement, holds or speaks of a secret. */
bool secret_in_text(const char *text);

/* Adds to `secrets`, an array that owns its strings, each secret that can be picked out of free text, such as a
 * statement or a connection string. */
void secret_collect(GPtrArray *secrets, const char *text);

/* The same, but only those of SECRET_CERTAIN. */
void secret_collect_certain(GPtrArray *secrets, const char *text);

/* The same for a setting or a variable, whose whole value may be the secret. */
void secret_collect_setting(GPtrArray *secrets, const char *key, const char *value);

/* A copy of free text, such as a server's message, with SECRET_HIDDEN in place of each secret that can be picked out of
 * it, and of each string in `known`, which may be NULL. A quoted fragment of a known string is masked too. */
char *secret_mask(const char *text, const GPtrArray *known);

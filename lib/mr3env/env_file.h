/* The variables that a shell script sets, found by reading it. Nothing is executed. */
#pragma once

#include "base/error.h"

typedef struct EnvFile EnvFile;

EnvFile *env_file_new(void);
void env_file_free(EnvFile *script);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(EnvFile, env_file_free)

/* Gives a variable a value that the script cannot change. */
void env_file_define(EnvFile *script, const char *name, const char *value);

/* Follows assignments, export and unset, with quotes, ~, $NAME and ${NAME:-default}. A name that the script has not set
 * is looked up in the environment. Refuses over 1 MB of text, 16 MB of values, or 32 levels. Faults are ERROR_USAGE. */
MUST_CHECK bool env_file_read(EnvFile *script, const char *path, GError **error);

/* Whether the variable was given anything but an empty value. */
bool env_file_sets(const EnvFile *script, const char *name);

/* The value, or NULL when it is unset or empty. Also NULL, with an error that gives the line, when only running the
 * script could tell. */
const char *env_file_get(const EnvFile *script, const char *name, GError **error);

/* Whether the script reads other scripts, which may change anything. */
bool env_file_sources_others(const EnvFile *script);

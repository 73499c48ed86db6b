/* SET and RESET statements, and the keys that they name. */
#pragma once

#include "base/error.h"

/* A key may start with one of these, to say where its value is held. */
#define SQL_PREFIX_VARIABLE "hivevar:"
#define SQL_PREFIX_SETTING "hiveconf:" /* the same as no prefix */
#define SQL_PREFIX_ENVIRONMENT "env:"
#define SQL_PREFIX_PROPERTY "system:" /* a system property of Java */

/* The rest of the key after `prefix`, or the whole key when it does not start with that. */
const char *sql_key_without_prefix(const char *key, const char *prefix);

/* Whether a key names something of the server's process, and not of the session: env:NAME or system:NAME. */
bool sql_key_is_of_process(const char *key);

/* Whether a key can be written in a SET statement without changing what the statement means. */
bool sql_key_is_valid(const char *key);

/* Splits SET KEY=VALUE at its first equals sign, as Hive does, and trims both parts. Returns false for any other
 * statement, and then sets neither. */
bool sql_set_split(const char *statement, char **key, char **value);

/* How a server spells SET and RESET. */
typedef struct {
    bool standard;             /* it takes SET SESSION KEY, SET LOCAL KEY, SET KEY TO VALUE and RESET ALL */
    const char *time_zone_key; /* the setting that SET TIME ZONE changes */
} SqlSetSyntax;

typedef struct {
    char *key;   /* without quotes and SQL_PREFIX_SETTING; NULL for a RESET of every setting */
    char *value; /* as it is written; NULL for a RESET */
} SqlAssignment;

/* The changes that a SET or RESET makes, as an array of SqlAssignment. Any other statement gives an empty array. */
GArray *sql_assignments_parse(const char *statement, const SqlSetSyntax *syntax);

/* Whether a value would not come through SET KEY=VALUE whole, even where the server reads it as plain text: it has an
 * outer blank, a final semicolon, a line end or two dashes. */
bool sql_value_breaks_command(const char *value);

/* Whether it would not where the server reads it as SQL, in which any semicolon, backquote or comment counts too. */
bool sql_value_breaks_sql(const char *value);

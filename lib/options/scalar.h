/* The type of a YAML scalar for which no option row gives one. */
#pragma once

#include "base/json.h"

/* Unquoted text as a truth value, a number or a string. Only true and false are truth values, as in YAML 1.2. A whole
 * number with a leading 0 is octal, as kubectl reads it, since that is how people write the modes of files. */
json_t *options_scalar_parse(const char *text);

/* References to variables, written ${name}. A server expands them anywhere in a statement, even in quotes. */
#pragma once

#include "base/error.h"

/* The name in the first ${name} from *text up to `end`, and moves *text past it. NULL when there is none. A name is
 * made of letters, digits and the signs _ . : - so that other text in braces, such as JSON, is passed over. */
char *sql_reference_next(const char **text, const char *end);

/* The same, but whatever stands between the braces counts as a name. Sets *start to the reference's dollar sign. */
char *sql_reference_next_any(const char **text, const char *end, const char **start);

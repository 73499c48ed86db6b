/* Asking the user before a step that cannot be undone. */
#pragma once

#include "base/error.h"

/* Asks the question on the terminal, and fails unless the answer is yes. Without a terminal it is ERROR_USAGE, which
 * says to pass --yes; `verb` is what that would do. */
MUST_CHECK bool confirm_or_fail(const char *question, const char *verb, GError **error);

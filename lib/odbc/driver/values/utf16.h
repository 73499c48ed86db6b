/* ODBC's wide text, which is UTF-16. An application's text need not be aligned. */
#pragma once

#include "base/error.h"

#include <sql.h>

/* Bytes that are not UTF-8 become U+FFFD. `wide` needs room for `length` units. Returns how many it took. */
size_t driver_utf16_from_utf8(const char *text, size_t length, SQLWCHAR *wide);

/* Appends the units as UTF-8. Fails on half of a surrogate pair. */
MUST_CHECK bool driver_utf16_append_as_utf8(GString *text, const void *wide, size_t units);

/* The units before the first NUL. */
size_t driver_utf16_length(const void *wide);

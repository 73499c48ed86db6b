/* Making others' text safe to show. A control character in a server's message or a file's name could steer the user's
 * terminal, or break a table. */
#pragma once

#include <stddef.h>

/* Returns valid UTF-8 with `replacement` for each byte of each control character, except those in `kept`. Free it with
 * g_free. */
char *text_replace_controls(const char *text, char replacement, const char *kept);

/* Two digits in lower case for each byte. Free it with g_free. */
char *text_to_hex(const void *bytes, size_t length);

/* Text for people to read. A control character in a server's message or a file's name could steer the user's
 * terminal, or break a table. */
#pragma once

#include <stddef.h>
#include <stdint.h>

/* Returns valid UTF-8 with `replacement` for each byte of each control character, except those in `kept`. Free it with
 * g_free. */
char *text_replace_controls(const char *text, char replacement, const char *kept);

/* Two digits in lower case for each byte. Free it with g_free. */
char *text_to_hex(const void *bytes, size_t length);

/* Such as "19,557,335", and "1.2 GB", both in ASCII. Free them with g_free. */
char *text_format_count(int64_t number);
char *text_format_size(int64_t bytes);

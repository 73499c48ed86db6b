/* Making others' text safe to show. A control character in a server's message or a file's name could steer the user's
 * terminal, or break a table. */
#pragma once

/* Returns valid UTF-8 with `replacement` for each byte of each control character, except those in `kept`. Free it with
 * g_free. */
char *text_replace_controls(const char *text, char replacement, const char *kept);

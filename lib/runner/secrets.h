/* Keeping secrets out of what a run records. */
#pragma once

#include "results/record.h"

/* The command line, quoted for a shell, with *** for whatever may be a secret, and for the strings in `known`, which
 * may be NULL. */
char *secrets_command_line(int argc, char **argv, const GPtrArray *known);

/* Just the program of a shell command, since its arguments could be anything. */
char *secrets_shell_command(const char *command);

/* Hides the secrets in a record that was read from a file. The release that wrote it may have known fewer,
 * and they must not pass from there into a page. */
void secrets_hide_in_record(Record *record);

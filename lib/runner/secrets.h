/* Keeping secrets out of what a run records. */
#pragma once

#include <glib.h>

/* The command line, quoted for a shell, with *** for whatever may be a secret, and for the strings in `known`, which
 * may be NULL. */
char *run_secrets_mask_command_line(int argc, char **argv, const GPtrArray *known);

/* Just the program of a shell command, since its arguments could be anything. */
char *run_secrets_mask_shell_command(const char *command);

/* The images and workers of the stack that a run is on.
 *
 * They are read from HiveServer2's own settings, into which lib/stack writes them. So they are those of the server that
 * answered, however it was reached, and not those of a configuration file that may never have been applied. */
#pragma once

#include "results/header.h"

/* Takes note of one of the server's settings, if it tells of the stack. */
void run_stack_facts_note(RunHeader *header, const char *assignment);

/* Adds the workers' size from header->server_settings, if the server is a stack's. */
void run_stack_facts_complete(RunHeader *header);

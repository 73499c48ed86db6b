/* What `mr3ctl schema` shares with schematool's spelling of it. */
#pragma once

#include "schema/schema.h"

/* Returns schematool's exit status. */
int schema_tool_main(int argc, char **argv);

/* Prints findings, notes in one line without --verbose, and their totals. Gives the number of errors. */
unsigned schema_print_findings(const GPtrArray *findings);

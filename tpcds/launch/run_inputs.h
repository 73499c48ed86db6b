/* The user's files that a run reads, as they travel to its Pod. */
#pragma once

#include "runner/planning.h"
#include "tpcds/launch/pack.h"

/* Paths in the pack. */
#define LAUNCH_INPUT_QUERIES "queries"   /* the folder of --query-dir */
#define LAUNCH_INPUT_INIT "init"         /* a folder with the file of --init, under its own name */
#define LAUNCH_INPUT_SETUP "setup"       /* likewise */
#define LAUNCH_INPUT_CLEANUP "cleanup"   /* likewise */
#define LAUNCH_INPUT_ANSWERS "answers"   /* the folder of --validate-against */
#define LAUNCH_INPUT_INCLUDED "included" /* stands for the current folder, from which scripts include files */
#define LAUNCH_INPUT_COMMAND "command"   /* a file with the command line to record */

/* Gathers the files of a loaded plan, but not yet its command. Every fault is ERROR_USAGE. */
MUST_CHECK LaunchPack *launch_inputs_gather(const RunPlan *plan, const RunInputs *inputs, GError **error);

/* In the Pod: extracts the encoded pack at `path` under `folder`, and enters LAUNCH_INPUT_INCLUDED. Returns the command
 * line to record. */
MUST_CHECK char *launch_inputs_unpack(const char *path, const char *folder, GError **error);

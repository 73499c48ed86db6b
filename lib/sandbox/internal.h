/* The parts of the sandbox. */
#pragma once

#include "base/file.h"
#include "sandbox/sandbox.h"

#define SANDBOX_STATE_FILE "sandbox.json"
#define SANDBOX_DOOMED_FILE "sandbox.json.destroyed" /* the state file's name once deleting has begun */

/* state.c */

/* A path under the sandbox's folder. */
char *sandbox_path(const Sandbox *sandbox, const char *name);
char *sandbox_lock_path(const Sandbox *sandbox, SandboxServer server);
MUST_CHECK bool sandbox_load(Sandbox *sandbox, GError **error);
MUST_CHECK bool sandbox_save(const Sandbox *sandbox, GError **error);

/* folder.c */

/* With its parents, for the owner alone. */
MUST_CHECK bool folder_make(const char *path, GError **error);

/* Makes the folder and waits until no other process holds it. Close the descriptor to let go; -1 on failure. */
MUST_CHECK int sandbox_folder_lock(const char *path, GError **error);

/* Replaces a file whole, for the owner alone. */
MUST_CHECK bool folder_write(const char *folder, const char *name, const char *text, GError **error);

/* java.c */

/* The bin folder of a JDK that Hive works with. */
MUST_CHECK char *java_find(GError **error);

/* jars.c */

/* A jar in the cache that the class path expects to find in the folder conf/ of the server's working folder. */
#define JARS_TASK_JAR "mr3ctl-task-" SANDBOX_HIVE_VERSION ".jar"

/* Hive's class path. What the cache lacks is downloaded or compiled first. */
MUST_CHECK char *jars_prepare(const char *java_folder, GError **error);

/* postgres.c */

/* The folder of PostgreSQL's server programs. */
MUST_CHECK char *postgres_find(const Sandbox *sandbox, GError **error);

/* Starts the server, after creating its cluster if there is none. */
MUST_CHECK bool postgres_start(const Sandbox *sandbox, const char *programs, GError **error);
bool postgres_is_ready(const Sandbox *sandbox);
MUST_CHECK bool postgres_init_schema(const Sandbox *sandbox, GError **error);

/* hive.c */

/* The text of a file in data/. */
const char *sandbox_data(const char *name);

/* Tez cannot start on a machine whose name does not resolve. */
MUST_CHECK bool hive_check_host_name(GError **error);
MUST_CHECK bool hive_configure(const Sandbox *sandbox, const char *class_path, GError **error);
MUST_CHECK bool hive_start(const Sandbox *sandbox, SandboxServer server, GError **error);

/* HiveServer2 listens before it has started the Tez session that all queries must share. */
bool hive_has_tez_session(const Sandbox *sandbox);

/* Sends a statement that needs all three servers. Any failure is ERROR_CONNECT. */
MUST_CHECK bool hive_check_answers(const Sandbox *sandbox, GError **error);

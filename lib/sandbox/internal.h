/* The parts of the sandbox. */
#pragma once

#include "base/file.h"
#include "base/for_each.h"
#include "sandbox/server.h"
#include "wire/protocol.h"

#define SANDBOX_STATE_FILE "sandbox.json"
#define SANDBOX_DELETION_MARK "sandbox.json.destroyed" /* the state file's name once deleting has begun */

/* Hadoop reads these as separators, patterns or escapes in a path. The second is for messages. */
#define SANDBOX_AWKWARD_CHARACTERS ":,;%#$*?[]{}\\\"\n\r\t"
#define SANDBOX_AWKWARD_LIST ": , ; % # $ * ? [ ] { } \\ \""

/* Where the makers publish the packages. */
#define SANDBOX_MAVEN_CENTRAL "https://repo.maven.apache.org/maven2/"
#define SANDBOX_CONDA_FORGE "https://conda.anaconda.org/conda-forge/"

/* state.c */

MUST_CHECK bool sandbox_load(Sandbox *sandbox, GError **error);
MUST_CHECK bool sandbox_save(const Sandbox *sandbox, GError **error);

/* instance.c */

/* NULL when the sandbox does not have that server. */
SandboxInstance *sandbox_instance_find(const Sandbox *sandbox, const char *server);

/* Adds a server to a list that sandbox_instance_list_new made. It copies the password, which may be NULL. */
SandboxInstance *sandbox_instance_add(GPtrArray *instances, const SandboxServer *server, int port,
                                      const char *password);
GPtrArray *sandbox_instance_list_new(void);

/* A path under the sandbox's folder. */
char *sandbox_path(const Sandbox *sandbox, const char *name);
char *sandbox_lock_path(const Sandbox *sandbox, const char *server);

/* port.c */

/* Sets *port to a free one, keeping its value if it can. Until the returned descriptor is closed, the kernel gives that
 * port to nobody else, but a server can still bind it. */
int sandbox_port_choose(int *port);

/* Whether something listens there. It does not connect, which would leave an error in Hive's log. */
bool sandbox_port_is_taken(int port);

/* folder.c */

/* The text of a built-in file in data/. */
const char *sandbox_data(const char *name);

/* With its parents, for the owner alone. */
MUST_CHECK bool sandbox_folder_make(const char *path, GError **error);

/* Makes the folder and waits until no other process holds it. Close the descriptor to let go; -1 on failure. */
MUST_CHECK int sandbox_folder_lock(const char *path, GError **error);

/* Replaces a file whole, for the owner alone. */
MUST_CHECK bool sandbox_folder_write(const char *folder, const char *name, const char *text, GError **error);

/* Replaces `name` with a symbolic link. */
MUST_CHECK bool sandbox_folder_link(const char *folder, const char *name, const char *target, GError **error);

/* checksum.c */

/* `advice` is what to do about a file that has another SHA-256. */
MUST_CHECK bool sandbox_checksum_check(const char *path, const char *sha256, const char *advice, GError **error);

/* certificate.c */

#define SANDBOX_CERTIFICATE_FILE "certificate.pem"
#define SANDBOX_KEY_FILE "key.pem" /* the key, and then the certificate */

/* Writes a new pair of those two files. */
MUST_CHECK bool sandbox_certificate_write(const char *folder, GError **error);

/* engine.c */

/* The JVM's flag that gives an engine its share of the memory. */
char *sandbox_engine_heap_flag(const Sandbox *sandbox);

/* Whether the server listens, and its log holds these words. */
bool sandbox_engine_has_logged(const Sandbox *sandbox, const char *server, const char *words);

/* As SandboxServer.check_answers. It sends a statement that needs the Metastore and PostgreSQL too. */
MUST_CHECK bool sandbox_engine_check_answers(const Sandbox *sandbox, const char *server, const WireProtocol *protocol,
                                             WireSession *(*open_session)(const char *url, GError **error),
                                             GError **error);

/* For the engines that speak HiveServer2's protocol. */
MUST_CHECK WireSession *sandbox_engine_open_hs2(const char *text, GError **error);
char *sandbox_engine_hs2_url(const Sandbox *sandbox, int port, const char *password);

/* java.c */

/* Runs a program of the JDK, such as javac, in the folder `work`. It changes argv[0], which is the program's name. */
MUST_CHECK bool sandbox_java_run_tool(const char *java_folder, const char *work, const char **argv, GError **error);

/* As SandboxServer.check, for a server whose JDK is downloaded. */
MUST_CHECK bool sandbox_java_check_processor(SandboxLaunch *launch, GError **error);

/* Starts a server's JVM in that folder. */
MUST_CHECK bool sandbox_java_start(const Sandbox *sandbox, const char *server, const char *folder,
                                   const char *const *argv, GError **error);

/* The bin folder of a JDK that Hive works with. */
MUST_CHECK char *sandbox_java_find(GError **error);

/* jars.c */

/* A jar in the cache that the class path expects to find in the folder conf/ of the server's working folder. */
#define SANDBOX_TASK_JAR "mr3ctl-task-" SANDBOX_HIVE_VERSION ".jar"

/* Hive's class path. What the cache lacks is downloaded or compiled first. */
MUST_CHECK char *sandbox_jars_prepare(const char *java_folder, GError **error);

/* extra_jars.c */

/* The real paths of the jars that the user named, which may be NULL. ERROR_USAGE for one that Hive could not load. */
MUST_CHECK GPtrArray *sandbox_extra_jars_resolve(const GPtrArray *paths, GError **error);

/* hive.c: what the Metastore and HiveServer2 share */

/* Tez cannot start on a machine whose name does not resolve. */
MUST_CHECK bool sandbox_hive_check_host_name(GError **error);

/* Writes the files that both servers read. */
MUST_CHECK bool sandbox_hive_configure(const Sandbox *sandbox, const char *class_path, GError **error);

/* Starts a JVM with those files. `arguments` are its own flags, its main class and that class's arguments. */
MUST_CHECK bool sandbox_hive_start(const Sandbox *sandbox, const char *server, const char *const *arguments,
                                   GError **error);

/* The kinds of server that a sandbox runs. Each is one file in servers/, and one entry of the list in servers.c.
 *
 * `up` takes all its servers through one step before it goes on to the next: check, fetch, configure, and then start.
 * Servers start in the order of the list, without waiting for one another unless `starts_after` says so. They stop in
 * the opposite order. */
#pragma once

#include "sandbox/package.h"
#include "sandbox/sandbox.h"

/* What one server's steps share during one `up`. */
typedef struct {
    const Sandbox *sandbox;
    const SandboxSettings *settings;
    const char *java_folder; /* the bin folder of the sandbox's JDK */
    char *programs;          /* where `check` or `fetch` found the server's code; the caller frees it */
} SandboxLaunch;

struct SandboxServer {
    const char *name;         /* also names its log, its lock, and its key in the state file */
    bool is_optional;         /* it runs only after `up --with NAME` */
    bool runs_sql;            /* it is one of the engines, which share most of the machine's memory */
    const char *starts_after; /* an earlier server that must be ready first; may be NULL */
    int stop_signal;

    /* What it needs. Each may be NULL. */
    const SandboxPackage *const *packages;                /* ends in NULL; they are fetched for it */
    bool (*check)(SandboxLaunch *launch, GError **error); /* looks at this machine, before anything is created */
    bool (*fetch)(SandboxLaunch *launch, GError **error); /* downloads, before any running server is stopped */
    bool (*configure)(const SandboxLaunch *launch, GError **error); /* writes files, once the ports are chosen */

    /* Starts it with process_start, giving that sandbox_lock_path and sandbox_log_path. */
    bool (*start)(const SandboxLaunch *launch, GError **error);
    /* Asked many times a second while it starts. */
    bool (*is_ready)(const Sandbox *sandbox);
    /* Runs once it is ready, at each start. May be NULL. */
    bool (*initialize)(const Sandbox *sandbox, GError **error);
    /* How `up` makes sure that a server which already runs still works. Fails with ERROR_CONNECT. May be NULL. */
    bool (*check_answers)(const Sandbox *sandbox, GError **error);

    /* `password` is NULL when it is to be left out. */
    char *(*format_url)(const Sandbox *sandbox, int port, const char *password);
    bool url_lacks_login;                    /* so that `status` shows the login beside the URL */
    bool (*is_open)(const Sandbox *sandbox); /* whether it takes no password; NULL if it always takes one */
};

/* Ends in NULL. */
extern const SandboxServer *const sandbox_servers[];

/* Fails with ERROR_USAGE, naming the servers, unless one has that name. */
MUST_CHECK bool sandbox_server_check_name(const char *name, GError **error);

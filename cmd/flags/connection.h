/* The flags that say which server to use, shared by every command that sends SQL. lib/endpoint makes the
 * choice; this only reads the flags for it. */
#pragma once

#include "cmd/cli/command.h"
#include "endpoint/sql.h"

extern const OptionGroup connection_group;

/* The groups that such a command must list: COMMAND_GROUPS(&own_group, CONNECTION_GROUPS). */
#define CONNECTION_GROUPS                                                                                              \
    &connection_group, &config_basics_group, &config_hive_group, &config_login_group, &config_engine_servers_group,    \
        &kubectl_group

/* What the configuration file says. It needs only config_basics_group, config_hive_group and config_login_group. */
EndpointConfig connection_read_config(const CommandInvocation *invocation);

/* What the flags, the environment and the configuration file say. It borrows from the invocation, and has nothing of
 * the sandbox or the Metastore. */
EndpointRequest connection_read_request(const CommandInvocation *invocation);

/* Adds the sandbox's URL, or the reason that it has none, if the request leads there. */
void connection_read_sandbox_url(EndpointRequest *request);

/* Whether a flag or MR3CTL_URL names the server, so that it may not be the configuration file's. */
bool connection_given(const CommandInvocation *invocation);

ConfigEngine connection_engine(const CommandInvocation *invocation);

/* 3 or 4 from --hivesrc3 or --hivesrc4, and otherwise 0. */
int connection_hive_version(const CommandInvocation *invocation);

/* Takes the server from the flags, else the configuration file, else the sandbox; opens no session. For a stack
 * that keeps HiveServer2 inside its cluster, the target holds a tunnel. It borrows from the invocation. */
MUST_CHECK OdbcTarget *connection_resolve(const CommandInvocation *invocation, GError **error);

/* Whether --dsn or --odbc names the server, which may then have any dialect of SQL. */
bool connection_has_any_driver(const CommandInvocation *invocation);

/* The syntax in which scripts must be read when our own driver is used, which the address tells. */
const SqlSyntax *connection_own_driver_syntax(const CommandInvocation *invocation);

/* The same for any driver. With another than ours, it connects to ask. */
MUST_CHECK bool connection_find_syntax(const CommandInvocation *invocation, const SqlSyntax **syntax, GError **error);

/* Prints the one line that names the server and the configuration file. */
void connection_announce(const CommandInvocation *invocation, const OdbcTarget *target);
void connection_announce_label(const CommandInvocation *invocation, const char *label, bool is_sandbox);

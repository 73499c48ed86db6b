/* The servers through which tables are registered: HiveServer2, and the Metastore that belongs to it. */
#pragma once

#include "catalog/catalog.h"
#include "cmd/flags/connection.h"
#include "endpoint/servers.h"

extern const OptionGroup servers_group;

#define SERVERS_GROUPS CONNECTION_GROUPS, &servers_group, &config_metastore_group

typedef struct {
    EndpointServers *chosen;
    CatalogServers servers; /* the same, as lib/catalog takes them */
} ServerChoice;

/* For a command's `check`. */
void servers_check(Options *options);

/* Chooses them from the flags, else the configuration file, else the sandbox, and says which. Connects to nothing. */
MUST_CHECK ServerChoice *servers_choose(const CommandInvocation *invocation, bool sql_only, GError **error);
void servers_free(ServerChoice *choice);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(ServerChoice, servers_free)

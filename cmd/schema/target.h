/* The flags that say which database the schema commands work on. */
#pragma once

#include "cmd/cli/command.h"
#include "schema/connect.h"

typedef struct {
    char *url, *user, *password, *hive_site, *ca_file, *odbc_driver;
    GPtrArray *defines;
    char *to;
    bool allow_cleartext, wait;
    double wait_limit, timeout;
} SchemaOptions;

extern const OptionGroup schema_group;

#define SCHEMA_GROUPS &schema_group, &config_database_group, &config_basics_group

/* What a command adds to the flags. */
typedef struct {
    bool may_upgrade, only_reads;
    /* From schematool's spelling; both may be NULL. */
    const char *password;
    char **site_files; /* later ones win; ends in NULL */
} SchemaCaller;

MUST_CHECK EndpointDatabase *schema_target_find(const CommandInvocation *invocation, SchemaCaller caller,
                                                GError **error);

/* The seconds to wait for the server; 0 unless a flag asks for it. */
double schema_target_wait(const CommandInvocation *invocation);

/* Sets *version to what --to or the configured Hive asks for, or to NULL when nothing does. */
MUST_CHECK bool schema_target_version(const CommandInvocation *invocation, const char **version, GError **error);

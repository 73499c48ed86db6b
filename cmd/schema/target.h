/* Which database the schema commands work on, and connecting to it. */
#pragma once

#include "cmd/cli/command.h"
#include "config/config.h"
#include "schema/schema.h"

typedef struct {
    char *url, *user, *password, *hive_site, *ca_file, *odbc_driver;
    GPtrArray *defines;
    char *to;
    bool allow_cleartext, wait;
    double wait_limit, timeout;
} SchemaOptions;

extern const OptionGroup schema_group;

#define SCHEMA_GROUPS &schema_group, &config_database_group, &config_basics_group

typedef struct {
    DbAddress *address;
    char *source;       /* where the address came from, such as "from mr3ctl.yaml" */
    bool has_key_store; /* Hive may read the password from a key store */
    double wait;        /* seconds */
} SchemaTarget;

/* What a command adds to the flags. */
typedef struct {
    bool may_upgrade, only_reads;
    /* From schematool's spelling; both may be NULL. */
    const char *password;
    char **site_files; /* later ones win; ends in NULL */
} SchemaCaller;

MUST_CHECK SchemaTarget *schema_target_find(const Invocation *invocation, SchemaCaller caller, GError **error);
void schema_target_free(SchemaTarget *target);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(SchemaTarget, schema_target_free)

/* Sets *version to what --to or the configured Hive asks for, or to NULL when nothing does. */
MUST_CHECK bool schema_target_version(const Invocation *invocation, const char **version, GError **error);

/* Says where it connects. */
MUST_CHECK Db *schema_target_connect(const SchemaTarget *target, GError **error);

/* The same, but it first creates what is missing, as far as `creation` or the URL asks for that. A dry run instead
 * sets *db to NULL, and succeeds. */
MUST_CHECK bool schema_target_provide(const SchemaTarget *target, DbProvision creation, bool dry_run, Db **db,
                                      GError **error);

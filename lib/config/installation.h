/* A running Hive as its clients see it, whether a configuration file or the sandbox describes it. */
#pragma once

#include "config/config.h"

/* Borrows its strings and lists. */
typedef struct {
    ConfigBasics basics;
    ConfigMetastore metastore;
    ConfigDatabase database;
    ConfigHive hive;
    ConfigLogin login;
    ConfigVariables variables;

    const char *hive_release;       /* such as 4.0.1 */
    const char *metastore_password; /* of login.user; NULL when the Metastore asks for none */
} ConfigInstallation;

/* The groups that config_installation_read needs. */
#define CONFIG_INSTALLATION_GROUPS                                                                                     \
    &config_basics_group, &config_metastore_group, &config_database_group, &config_hive_group, &config_login_group,    \
        &config_variables_group

ConfigInstallation config_installation_read(const Options *options);

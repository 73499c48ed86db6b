/* The flags that every command takes, and the search for the configuration file. */
#pragma once

#include "options/options.h"

typedef struct {
    char *config;
    char *profile;
    bool cluster, tpcds, local;
    bool json, quiet, verbose, help, version;
    int cpu;
    int64_t config_version;
} GlobalOptions;

extern const OptionGroup global_group;

/* Sets the log level and the CPU variant. */
void global_apply(const GlobalOptions *global);

/* Complains of a configuration file in another version of the format. */
void global_check(Options *options);

/* Leaves *path NULL when there is no file to read. */
MUST_CHECK bool global_find_config(const Options *options, char **path, GError **error);

/* Where to write a new configuration file, so that the same flags will find it. */
char *global_new_config_path(const GlobalOptions *global);

/* Converts an installation that MR3's scripts run, with its env.sh and hive-site.xml, into our configuration. */
#pragma once

#include "base/json.h"
#include "options/options.h"

/* A variable of env.sh whose value is copied to a key of the configuration. */
typedef struct {
    const char *name, *key;
    const char *pattern;    /* the regular expression that text must match; NULL for a whole number */
    int64_t max;            /* for a whole number, which is at least 1 */
    bool identifies_script; /* a script that sets it is taken for MR3's, even if it describes no server */
} Mr3envVariable;

/* MR3's scripts also run a benchmark. This is what the caller knows about it. */
typedef struct {
    const char *conf_folder;         /* its folder under conf/, which is searched before conf/cluster */
    const Mr3envVariable *variables; /* each named HIVE_...; ends with a NULL name */
    const char *metastore_tls_note;  /* what to tell the user when the Metastore speaks TLS */
} Mr3envBenchmark;

typedef struct {
    char *hive_site;         /* NULL to look for it near env.sh */
    const char *conf_folder; /* the folder under conf/ to look in; NULL for the benchmark's, and then cluster */
    GPtrArray *defines;      /* of OptionPair *: values that replace env.sh's */
    int hive_version;        /* 0 to take it from env.sh */
    const Mr3envBenchmark *benchmark;
} Mr3envSettings;

/* Returns the configuration, which holds no secret, and adds to `notes` the static text of what is left for the user to
 * do. Faults are ERROR_USAGE. */
MUST_CHECK json_t *mr3env_convert(const char *env_path, const Mr3envSettings *settings, GPtrArray *notes,
                                  GError **error);

/* The sections of the configuration file that only the Kubernetes stack needs. */
#pragma once

#include "base/json.h"
#include "config/config.h"
#include "hive/site/site.h"

/* ---- master, worker, spark, sparkmr3 and driver */

/* An MR3 DAGAppMaster. */
typedef struct {
    ConfigResources resources;
    double cpu_limit_multiplier;
    int64_t concurrency, attempts, speculation_percent, idle_minutes;
    int queue_scheme, priority_scheme;
    bool autoscaling;
    int64_t scale_out_percent, scale_in_percent, scale_out_initial, scale_out_step, scale_in_step, scale_in_least;
} ConfigMaster;

typedef struct {
    int64_t memory_mb, tasks, count;
    double cores;
    bool shuffle_process;
} ConfigWorkers;

typedef struct {
    struct {
        ConfigMaster master;
        ConfigWorkers workers;
        bool llap, llap_mapped;
        int64_t llap_gigabytes;
        char *llap_path;
        int64_t sort_mb, unordered_mb, map_join_bytes, reducers, shuffle_handlers, shuffle_threads;
        double heap_fraction;
        bool soft_references, shuffle_ssl;
    } hive;
    struct {
        ConfigMaster master;
        ConfigWorkers workers;
        int64_t overhead_mb;
        int scheduler_scheme;
        ConfigLabel account_annotation;
        GPtrArray *routes, *drivers; /* of char *: the drivers that the gateway leads to, and those to run */
        ConfigResources driver;
    } spark;
} ConfigEngines;

extern const OptionGroup config_engines_group;

/* ---- ranger, timeline and superset */

typedef struct {
    struct {
        int kind, authentication, db_flavor;
        ConfigResources resources;
        char *service, *admin_password, *db_host, *db_root_user, *db_root_password, *db_password, *jdbc_driver;
        char *db_ca_file;
        bool db_ssl;
    } ranger;
    struct {
        bool enabled, kerberos, task_view, gateway_login;
        ConfigResources total, gateway, prometheus, server, jetty, grafana;
    } timeline;
    struct {
        bool enabled, ssl;
        ConfigResources resources;
    } superset;
} ConfigServices;

extern const OptionGroup config_services_group;

/* ---- docker */

typedef struct {
    char *hive, *worker, *ranger, *timeline, *superset, *gateway, *spark, *mr3ctl; /* images */
    char *user, *spark_user, *pull_secret;
    int64_t user_id;
    int pull_policy;
} ConfigDocker;

extern const OptionGroup config_docker_group;

/* ---- secret: keytabs and key stores, as paths, each with a field for its content in base 64 */

typedef struct {
    char *keytab, *data, *principal;
} ConfigKeytab;

typedef struct {
    char *server_keytab, *server_keytab_data; /* its principal is in ConfigHive */
    ConfigKeytab internal, user, spark, ranger_spnego, ranger_admin, ranger_lookup;
    char *keystore, *truststore, *store_password;
    char *shuffle_keystore, *shuffle_truststore;
    char *keystore_data, *truststore_data, *shuffle_keystore_data, *shuffle_truststore_data;
    char *ldap_bind_password;
    char *generated_file;
} ConfigKeys;

extern const OptionGroup config_keys_group;

/* ---- What is done to the finished objects: labels, annotations, patches, and leaving Secrets out */

typedef struct {
    char *kind, *name;
    json_t *patch;
} ConfigPatch;

typedef struct {
    GPtrArray *labels, *annotations; /* of OptionPair * */
    GPtrArray *patches;              /* of ConfigPatch * */
    bool external_secrets;
    GPtrArray *existing_secrets; /* of OptionPair *: our name for a Secret, and the name of the one to use instead */
} ConfigManifests;

extern const OptionGroup config_manifests_group;

/* The stack's Secret for secret.secretEnvVars. When it is the user's own, it has a key for each variable. */
#define CONFIG_VARIABLES_SECRET "env-secret"

/* The name of the user's own Secret that takes the place of one of ours, or NULL when we make that one. */
const char *config_existing_secret(const ConfigManifests *manifests, const char *secret);

/* ---- config: site keys that replace or add to the generated ones. Every row is a list of OptionPair. */

extern const OptionGroup config_overrides_group;

/* Defines the keys that the section gives to HiveServer2's core-site.xml and hive-site.xml. */
void config_define_site_keys(const Options *options, Site *site);

/* The sections of the configuration file that several commands read. Keys carry the names of MR3's TypeScript
 * generator.
 *
 * A command lists only the groups it needs, so that a secret it does not use need not be at hand. Nothing here is
 * required: a file may describe just a database, or just a HiveServer2. Strings are NULL when unset. A choice is stored
 * as an int, so each enum here lists its values in the order of the choices in its option row. */
#pragma once

#include "options/options.h"

typedef struct {
    double cpu;
    int64_t memory_mb;
} ConfigResources;

typedef struct {
    char *key, *value;
} ConfigLabel;

typedef struct {
    char *ip;
    GPtrArray *hostnames;
} ConfigHostAlias;

/* ---- basics */

typedef enum { CONFIG_HIVE_3, CONFIG_HIVE_4 } ConfigHiveVersion;
typedef enum {
    CONFIG_S3_ENVIRONMENT,
    CONFIG_S3_INSTANCE,
    CONFIG_S3_WEB_IDENTITY,
    CONFIG_S3_CONTAINER,
    CONFIG_S3_NONE
} ConfigS3Provider;
typedef enum { CONFIG_VOLUME_CREATE, CONFIG_VOLUME_EXISTING, CONFIG_VOLUME_NONE } ConfigVolumeMode;
typedef enum { CONFIG_PV_NFS, CONFIG_PV_CSI, CONFIG_PV_HOST_PATH } ConfigPvType;
/* 2.5 differs from 2.4 only in its image. */
typedef enum { CONFIG_MR3_2_1, CONFIG_MR3_2_4, CONFIG_MR3_2_5 } ConfigRelease;

typedef struct {
    int hive_version; /* ConfigHiveVersion */
    int release;      /* ConfigRelease */
    char *namespace;
    char *warehouse_dir, *work_dir;
    char *s3_endpoint, *s3_region;
    bool s3_ssl;
    int s3_provider; /* ConfigS3Provider */
    char *hdfs_key_provider;

    char *hiveserver2_ip, *hiveserver2_hostname;
    int64_t hiveserver2_port, hiveserver2_http_port;
    char *external_ip, *external_hostname;
    bool https;
    char *ingress_class, *ingress_tls_secret;
    GPtrArray *source_ranges; /* of char *: ADDRESS/BITS */
    bool allows_cleartext;
    struct {
        char *realm, *admin_server, *kdc;
    } kerberos;

    int volume_mode; /* ConfigVolumeMode */
    struct {
        int64_t gigabytes;
        int reclaim_policy, mode;
        int type; /* ConfigPvType; -1 leaves it to the block that is given */
        char *storage_class, *nfs_server, *nfs_path, *csi_driver, *csi_handle, *host_path;
    } volume;
    struct {
        int64_t gigabytes;
        char *storage_class, *volume_name;
        ConfigLabel match, annotation;
    } claim;

    GPtrArray *host_paths;   /* of char * */
    GPtrArray *host_aliases; /* of ConfigHostAlias * */
    ConfigLabel master_selector, worker_selector;
    GPtrArray *master_tolerations, *worker_tolerations; /* of char *: KEY[=VALUE]:EFFECT */
    char *priority_class, *job_priority_class;
    bool network_policy;
    GPtrArray *client_namespaces; /* of char * */
} ConfigBasics;

extern const OptionGroup config_basics_group;

/* 3 or 4. */
int config_hive_major(const ConfigBasics *basics);

/* The Metastore schema that this Hive needs, such as "4.0.0". */
const char *config_schema_version(const ConfigBasics *basics);

/* The S3 endpoint as a URL, taking a missing scheme from s3aEnableSsl; NULL for AWS itself. */
char *config_s3_url(const ConfigBasics *basics);

/* ---- metastore: the service */

typedef enum { CONFIG_METASTORE_INTERNAL, CONFIG_METASTORE_EXTERNAL } ConfigMetastoreKind;

typedef struct {
    int kind; /* ConfigMetastoreKind */
    char *host;
    int64_t port; /* 0 when unset */
    char *principal;
    bool init_schema;
    int64_t instances;
    char *driver_sub_path, *driver_host_path; /* a folder that holds the JDBC driver */
    ConfigResources resources;
    GPtrArray *fallback_uris; /* of char *: further instances of the Metastore at `host`; may be NULL */
} ConfigMetastore;

extern const OptionGroup config_metastore_group;

/* NULL unless the text is one thrift://HOST[:PORT]. */
GUri *config_metastore_parse_uri(const char *text);

/* Complains of bad fallback URIs. Call it from a command's `check`. */
void config_metastore_check(Options *options);

/* A comma and thrift://HOST:PORT for each fallback; empty for none. Free it with g_free. */
char *config_metastore_fallbacks(const ConfigMetastore *metastore);

/* thrift://HOST:PORT of the Metastore that metastore.host names, then its fallbacks; NULL when it names none. */
char *config_metastore_uri(const ConfigMetastore *metastore);

/* The same, but an internal Metastore gets its Service's address, which only Pods can reach. */
char *config_metastore_cluster_uri(const ConfigBasics *basics, const ConfigMetastore *metastore);

/* The port of the Metastore that the stack's Pods use. */
int config_metastore_cluster_port(const ConfigBasics *basics, const ConfigMetastore *metastore);

/* ---- metastore: its database */

typedef enum { CONFIG_MYSQL, CONFIG_POSTGRES, CONFIG_MSSQL, CONFIG_ORACLE, CONFIG_DERBY } ConfigDbType;

typedef struct {
    int type;   /* ConfigDbType */
    char *host; /* one or several HOST[:PORT], with commas between */
    char *name, *user;
    char *password;        /* "_" means that Hive finds it in its key store */
    int64_t port;          /* 0 when unset */
    bool ssl;              /* see config_database_uses_tls */
    char *ca_file;         /* PEM */
    bool checks_host_name; /* counts only with a `ca_file` */
} ConfigDatabase;

/* The database's `ca_file` as a JDBC driver finds it. Each driver reads one form, and one that is NULL is left out. */
typedef struct {
    const char *pem, *java_store;
    bool java_default; /* there is no such file, and the driver is to use the trust store that Java was started with */
} ConfigTrustFiles;

extern const OptionGroup config_database_group;

/* Whether `host` is among the database's servers, of which there must be one, on whatever port. */
bool config_database_names_host(const ConfigDatabase *database, const char *host);

/* Naming the authorities asks for TLS too. */
bool config_database_uses_tls(const ConfigDatabase *database);

/* The JDBC URL for this machine, with no login in it; NULL while the host or the database's name is missing. */
char *config_database_url(const ConfigDatabase *database);

/* The same for a program that has the authorities elsewhere. */
char *config_database_url_trusting(const ConfigDatabase *database, ConfigTrustFiles trust);

/* The form in which a JDBC driver can be given the authorities in its URL. */
typedef enum { CONFIG_TRUST_NONE, CONFIG_TRUST_PEM, CONFIG_TRUST_JAVA_STORE } ConfigTrustForm;

/* What Hive and Ranger need for one type of database. MR3 fixes this list. Those that mr3ctl can itself connect to are
 * in db/dialect.h. */
typedef struct {
    const char *name; /* as metastore.dbType spells it */
    char *(*format_url)(const ConfigDatabase *database, char **servers, ConfigTrustFiles trust);
    const char *driver;           /* the JDBC driver's class */
    const char *ranger_connector; /* that driver's jar in Ranger's image */
    ConfigTrustForm trust_form;
    bool may_skip_host_name;    /* its driver can check the issuer alone */
    bool we_may_skip_host_name; /* and so can mr3ctl's own client */
    bool is_embedded;           /* it runs inside the Metastore, with no server and no login */
    bool takes_only_a_mirror;   /* its driver takes at most two servers */
    bool may_reveal_password;   /* without TLS, its driver sends the password itself to a server that asks for that */
    bool our_image_connects;    /* mr3ctl's own image has a client for it */
} ConfigDatabaseKind;

/* Indexed by ConfigDbType. */
extern const ConfigDatabaseKind config_database_kinds[];

/* ---- hive */

typedef enum { CONFIG_AUTH_NONE, CONFIG_AUTH_LDAP, CONFIG_AUTH_KERBEROS, CONFIG_AUTH_NOSASL } ConfigAuthentication;
typedef enum { CONFIG_AUTHORIZE_CONF_ONLY, CONFIG_AUTHORIZE_SQL, CONFIG_AUTHORIZE_RANGER } ConfigAuthorization;
typedef enum { CONFIG_TRANSPORT_BINARY, CONFIG_TRANSPORT_HTTP } ConfigTransport;

typedef struct {
    int authentication; /* ConfigAuthentication */
    int authorization;  /* ConfigAuthorization */
    int authenticator;
    char *ldap_url, *ldap_base_dn, *ldap_bind_user, *ldap_group_pattern;
    GPtrArray *ldap_groups; /* of char * */
    bool ssl, ssl_internal;
    char *principal; /* see config_hiveserver2_principal */
    int transport;   /* ConfigTransport */
    char *http_path;
    int64_t instances;
    ConfigResources resources;
    ConfigLabel account_annotation;
} ConfigHive;

extern const OptionGroup config_hive_group;

/* How this machine logs in to HiveServer2. */
typedef struct {
    char *user, *password;
    char *ca_file;            /* PEM certificates to trust */
    char *principal, *keytab; /* the client's own, for Kerberos without kinit */
    double wait;              /* in seconds, for the first connection */
} ConfigLogin;

extern const OptionGroup config_login_group;

/* The engines that --engine chooses among. */
typedef enum { CONFIG_ENGINE_HIVE, CONFIG_ENGINE_SPARK, CONFIG_ENGINE_TRINO } ConfigEngine;

/* Indexed by ConfigEngine; ends in NULL. */
extern const char *const config_engine_names[];

typedef struct {
    char *url, *user, *password;
} ConfigEngineServer;

/* The servers beside Hive that read the same tables. */
typedef struct {
    ConfigEngineServer spark, trino;
} ConfigEngineServers;

extern const OptionGroup config_engine_servers_group;

/* For any engine but Hive. */
const ConfigEngineServer *config_engine_server(const ConfigEngineServers *engines, ConfigEngine engine);

/* Whether HiveServer2 checks who logs in. */
bool config_hiveserver2_has_login(const ConfigHive *hive);

/* These two need config_basics_group and config_hive_group. The stack opens HiveServer2 to the outside only when the
 * file gives an address and writes hive.authentication out, so that nobody admits everyone by leaving a key blank. */
bool config_hiveserver2_is_open(const Options *options);

/* Whether the file describes a stack whose HiveServer2 is to be reached through kubectl. */
bool config_hiveserver2_is_forwarded(const Options *options);

/* The address to connect to: the IP, or with TLS the host name, which the certificate has; NULL when none is given. */
const char *config_hiveserver2_host(const ConfigBasics *basics, const ConfigHive *hive);

int config_hiveserver2_port(const ConfigBasics *basics, const ConfigHive *hive);

/* The server's principal: as given, else hive/HOSTNAME@REALM. NULL without Kerberos. */
char *config_hiveserver2_principal(const ConfigBasics *basics, const ConfigHive *hive);

/* The jdbc:hive2:// URL with transport, TLS and Kerberos, but no database and no login; NULL without a host. */
char *config_hiveserver2_url(const ConfigBasics *basics, const ConfigHive *hive);

/* The same for another address. */
char *config_hiveserver2_url_at(const ConfigBasics *basics, const ConfigHive *hive, const char *host, int port);

/* The same for Pods of the stack's cluster. */
char *config_hiveserver2_cluster_url(const ConfigBasics *basics, const ConfigHive *hive);

/* ---- secret.secretEnvVars */

typedef struct {
    char *name;
    char *value; /* NULL when only the cluster has it */
} ConfigVariable;

typedef struct {
    GPtrArray *variables; /* of ConfigVariable * */
} ConfigVariables;

extern const OptionGroup config_variables_group;

/* The file's value of a variable such as AWS_ACCESS_KEY_ID; NULL when it has none. The environment is not read. */
const char *config_variable(const ConfigVariables *variables, const char *name);

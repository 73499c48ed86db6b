/* The numbers and lists that the templates need and cannot work out. Plain text is put together in data/names.txt. */
#include <math.h>

#include "config/export.h"
#include "stack/existing.h"

enum { VCORES_PER_CORE = 100, HEAP_PERCENT = 80 };

/* Takes `value` over. NULL is null. */
static void set_value(json_t *values, const char *name, json_t *value)
{
    json_object_set_new(values, name, value ?: json_null());
}

static void set_prefixed(json_t *values, const char *prefix, const char *name, json_t *value)
{
    g_autofree char *key = g_strconcat(prefix, name, NULL);
    set_value(values, key, value);
}

static json_t *take_text(char *text)
{
    json_t *value = json_string(text);
    g_free(text);
    return value;
}

/* Whole thousandths keep 4.1 cores from becoming 409.99999 vcores. */
static int64_t millicores(double cores)
{
    return llround(cores * 1000);
}

static json_t *whole_cores(double cores)
{
    return json_integer(MAX(1, millicores(cores) / 1000));
}

/* The rest of a container's memory is for the JVM's stacks, code and buffers. */
static json_t *heap(int64_t memory_mb)
{
    return json_integer(memory_mb * HEAP_PERCENT / 100);
}

static json_t *label_object(const ConfigLabel *label)
{
    return label->key ? json_pack("{s:s}", label->key, label->value) : NULL;
}

static void set_resources(json_t *values, const char *name, ConfigResources resources)
{
    json_t *amounts = json_pack("{s:f, s:o}", "cpu", (double)millicores(resources.cpu) / 1000, "memory",
                                json_sprintf("%dMi", (int)resources.memory_mb));
    set_prefixed(values, "resources.", name, json_pack("{s:O, s:o}", "requests", amounts, "limits", amounts));
}

static void set_sizes(json_t *values, const StackDesign *design)
{
    const ConfigServices *services = design->services;
    /* Ranger and Solr each get half. */
    ConfigResources ranger_half = { .cpu = services->ranger.resources.cpu / 2,
                                    .memory_mb = services->ranger.resources.memory_mb / 2 };
    set_resources(values, "metastore", design->metastore->resources);
    set_resources(values, "hiveserver2", design->hive->resources);
    set_resources(values, "ranger", ranger_half);
    set_resources(values, "timelineServer", services->timeline.server);
    set_resources(values, "jetty", services->timeline.jetty);
    set_resources(values, "grafana", services->timeline.grafana);
    set_resources(values, "prometheus", stack_design_prometheus(design));
    set_resources(values, "gateway", services->timeline.gateway);
    set_resources(values, "superset", services->superset.resources);
    set_resources(values, "driver", design->engines->spark.driver);
    set_value(values, "metastore.heap", heap(design->metastore->resources.memory_mb));
    set_value(values, "hive.heap", heap(design->hive->resources.memory_mb));
    set_value(values, "solr.heap", heap(ranger_half.memory_mb));
    set_value(values, "driver.heap", heap(design->engines->spark.driver.memory_mb));
    set_value(values, "driver.cores", whole_cores(design->engines->spark.driver.cpu));
}

/* `extra_mb` is what a worker's Pod has beyond its tasks' memory. */
static void set_master(json_t *values, const char *prefix, const ConfigMaster *master, const ConfigWorkers *workers,
                       int64_t extra_mb)
{
    int64_t all_mb = (workers->memory_mb + extra_mb) * workers->count;
    set_prefixed(values, prefix, "cores", whole_cores(master->resources.cpu));
    set_prefixed(values, prefix, "localCores", whole_cores(master->resources.cpu / 2));
    set_prefixed(values, prefix, "localMemory", json_integer(master->resources.memory_mb / 2));
    set_prefixed(values, prefix, "idleMilliseconds", json_integer(master->idle_minutes * 60 * 1000));
    set_prefixed(values, prefix, "workers", json_integer(workers->count));
    set_prefixed(values, prefix, "allGigabytes", json_integer((all_mb + 1023) / 1024));
    set_prefixed(values, prefix, "allCores", json_integer((millicores(workers->cores) * workers->count + 999) / 1000));
}

static void set_engines(json_t *values, const ConfigEngines *engines)
{
    const typeof(engines->hive) *hive = &engines->hive;
    bool mapped = hive->llap && hive->llap_mapped;
    int64_t cache_gigabytes = hive->llap ? hive->llap_gigabytes : 0;
    int64_t vcores = millicores(hive->workers.cores) * VCORES_PER_CORE / 1000;
    set_master(values, "master.", &hive->master, &hive->workers, mapped ? 0 : cache_gigabytes * 1024);
    set_value(values, "llap.mapped", json_boolean(mapped));
    set_value(values, "llap.path", mapped ? json_string(hive->llap_path) : NULL);
    set_value(values, "llap.gigabytes", json_integer(cache_gigabytes));
    set_value(values, "worker.vcores", json_integer(vcores));
    set_value(values, "task.vcores", json_integer(vcores / hive->workers.tasks));
    set_value(values, "task.memory", json_integer(hive->workers.memory_mb / hive->workers.tasks));

    const ConfigWorkers *executors = &engines->spark.workers;
    set_master(values, "sparkmr3.", &engines->spark.master, executors, engines->spark.overhead_mb);
    set_value(values, "executor.cores", whole_cores(executors->cores));
    set_value(values, "executor.taskCores", whole_cores(executors->cores / (double)executors->tasks));
}

/* MR3 takes tolerations as KEY:OPERATOR:VALUE:EFFECT. */
static json_t *mr3_tolerations(const json_t *placement)
{
    const json_t *tolerations = json_object_get(placement, "tolerations");
    json_t *specs = json_array();
    for (size_t i = 0; i < json_array_size(tolerations); i++) {
        const json_t *one = json_array_get(tolerations, i);
        json_array_append_new(specs,
                              json_sprintf("%s:%s:%s:%s", json_get_text(one, "key"), json_get_text(one, "operator"),
                                           json_get_text(one, "value"), json_get_text(one, "effect")));
    }
    return specs;
}

static void set_placement(json_t *values, const StackDesign *design)
{
    const ConfigBasics *basics = design->basics;
    g_autoptr(json_t) masters = kube_placement(basics, design->docker, KUBE_ON_MASTERS);
    g_autoptr(json_t) workers = kube_placement(basics, design->docker, KUBE_ON_WORKERS);
    json_object_set(values, "placement", masters);
    set_value(values, "masterTolerations", mr3_tolerations(masters));
    set_value(values, "workerTolerations", mr3_tolerations(workers));

    json_t *aliases = json_array(), *paths = json_array();
    for (guint i = 0; i < basics->host_aliases->len; i++) {
        const ConfigHostAlias *alias = basics->host_aliases->pdata[i];
        for (guint j = 0; j < alias->hostnames->len; j++)
            json_array_append_new(aliases, json_sprintf("%s=%s", (char *)alias->hostnames->pdata[j], alias->ip));
    }
    for (guint i = 0; i < basics->host_paths->len; i++)
        json_array_append_new(
            paths, json_pack("{s:o, s:s}", "name", json_sprintf("local-%u", i), "path", basics->host_paths->pdata[i]));
    set_value(values, "hostAliases", aliases);
    set_value(values, "hostPaths", paths);
    set_value(values, "hiveAccountAnnotations", label_object(&design->hive->account_annotation));
    set_value(values, "sparkAccountAnnotations", label_object(&design->engines->spark.account_annotation));
}

static void set_storage(json_t *values, const StackDesign *design)
{
    static const char *const volume_types[] = { "nfs", "csi", "hostPath" };
    const ConfigBasics *basics = design->basics;
    bool creates = basics->volume_mode == CONFIG_VOLUME_CREATE;
    set_value(values, "pvType", creates ? json_string(volume_types[stack_design_volume_type(design)]) : NULL);
    const char *volume_class = creates ? basics->volume.storage_class : NULL;
    set_value(values, "storageClass", json_string(basics->claim.storage_class ?: volume_class));
    set_value(values, "claimAnnotations", label_object(&basics->claim.annotation));
    set_value(values, "claimLabels", label_object(&basics->claim.match));

    const char *endpoint = basics->s3_endpoint;
    bool hdfs = g_str_has_prefix(basics->warehouse_dir, "hdfs://");
    bool own_tls = endpoint && (basics->s3_ssl || g_str_has_prefix(endpoint, "https://"));
    bool aws_tls = !endpoint && (basics->s3_ssl || !options_given(design->options, &basics->s3_ssl));
    static const char *const providers[] = {
        [CONFIG_S3_ENVIRONMENT] = "com.amazonaws.auth.EnvironmentVariableCredentialsProvider",
        [CONFIG_S3_INSTANCE] = "com.amazonaws.auth.InstanceProfileCredentialsProvider",
        [CONFIG_S3_WEB_IDENTITY] = "com.amazonaws.auth.WebIdentityTokenCredentialsProvider",
        [CONFIG_S3_CONTAINER] = "com.amazonaws.auth.EC2ContainerCredentialsProviderWrapper",
        [CONFIG_S3_NONE] = NULL,
    };
    set_value(values, "hdfs", json_boolean(hdfs));
    set_value(values, "workersNeedTrust", json_boolean(design->keys->truststore && (own_tls || hdfs)));
    set_value(values, "s3.ssl", json_boolean(own_tls || aws_tls));
    set_value(values, "s3.pathStyle", json_boolean(endpoint));
    set_value(values, "s3.provider", json_string(providers[basics->s3_provider]));
}

/* A comma and the URI of each Metastore, when there are several. Hive then spreads its connections over them, and does
 * not depend on what Java remembers of the Service's addresses. */
static char *list_metastore_pods(const StackDesign *design)
{
    const ConfigBasics *basics = design->basics;
    GString *text = g_string_new(NULL);
    for (int i = 0; design->metastore->instances > 1 && i < design->metastore->instances; i++)
        g_string_append_printf(text, ",thrift://%smetastore-%d.metastore.%s.svc.cluster.local:%d",
                               basics->release == CONFIG_MR3_2_1 ? "" : "hivemr3-", i, basics->namespace,
                               config_metastore_cluster_port(basics, design->metastore));
    return g_string_free(text, false);
}

static void set_databases(json_t *values, const StackDesign *design)
{
    const ConfigDatabase *database = design->database;
    bool internal = design->metastore->kind == CONFIG_METASTORE_INTERNAL;
    bool logs_in = internal && !config_database_kinds[database->type].is_embedded;
    const char *type = json_string_value(json_object_get(values, "metastore.dbType"));
    /* Hive 3's driver for PostgreSQL uses Java's store unasked, and is too old to be told so. */
    ConfigTrustFiles trust = { .java_default = database->ssl && design->basics->hive_version == CONFIG_HIVE_4 };
    if (database->ca_file)
        trust = (ConfigTrustFiles){ .pem = "/opt/mr3-run/conf/database-ca.pem",
                                    .java_store = "/opt/mr3-run/conf/database-ca.jks" };
    set_value(values, "database.type", take_text(g_ascii_strdown(type, -1)));
    set_value(values, "database.url", internal ? take_text(config_database_url_trusting(database, trust)) : NULL);
    set_value(values, "database.driver", internal ? json_string(config_database_kinds[database->type].driver) : NULL);
    set_value(values, "database.user", logs_in ? json_string(database->user) : NULL);
    bool has_password = logs_in && g_strcmp0(database->password, "_") != 0;
    set_value(values, "database.password",
              has_password ? stack_existing_value(design, &database->password, "metastore-secret") : NULL);
    bool mr3ctl_inits = internal && stack_design_inits_schema_itself(design);
    set_value(values, "ownSchemaVersion", mr3ctl_inits ? json_string(config_schema_version(design->basics)) : NULL);
    set_value(values, "metastoreFallbacks",
              take_text(internal ? list_metastore_pods(design) : config_metastore_fallbacks(design->metastore)));
    set_value(values, "severalMetastores", json_boolean(internal && design->metastore->instances > 1));
    set_value(values, "metastorePort", json_integer(config_metastore_cluster_port(design->basics, design->metastore)));
    set_value(values, "ranger.connector",
              json_string(config_database_kinds[design->services->ranger.db_flavor].ranger_connector));
}

/* Sets NAME.pem and NAME.store, which are null without a `path`. */
static bool set_authorities(json_t *values, const char *name, const char *path, const char *store_password,
                            GError **error)
{
    g_autoptr(GPtrArray) certificates = path ? stack_authorities_read(path, error) : NULL;
    if (path && !certificates)
        return false;
    set_prefixed(values, name, ".pem", path ? take_text(stack_authorities_to_pem(certificates)) : NULL);
    set_prefixed(values, name, ".store",
                 path ? take_text(stack_authorities_to_store(certificates, store_password)) : NULL);
    return true;
}

static bool set_database_authorities(json_t *values, const StackDesign *design, GError **error)
{
    /* Ranger insists on a password, so it gets Java's usual one. Drivers that are given none try an empty one. */
    static const char ranger_password[] = "changeit";
    const typeof(design->services->ranger) *ranger = &design->services->ranger;
    bool internal = design->metastore->kind == CONFIG_METASTORE_INTERNAL;
    bool takes_store = config_database_kinds[design->database->type].trust_form == CONFIG_TRUST_JAVA_STORE;
    set_value(values, "database.takesStore", json_boolean(takes_store));
    set_value(values, "ranger.tls", json_boolean(ranger->db_ssl || ranger->db_ca_file));
    set_value(values, "rangerCa.password", json_string(ranger_password));
    return set_authorities(values, "databaseCa", internal ? design->database->ca_file : NULL, "", error) &&
           set_authorities(values, "rangerCa", design->ranger ? ranger->db_ca_file : NULL, ranger_password, error);
}

static void set_parts(json_t *values, const StackDesign *design)
{
    set_value(values, "volume", json_boolean(design->volume));
    set_value(values, "kerberos", json_boolean(design->kerberos));
    set_value(values, "ranger", json_boolean(design->ranger));
    set_value(values, "superset", json_boolean(design->superset));
    set_value(values, "spark", json_boolean(design->spark));
    set_value(values, "timelineServer", json_boolean(design->timeline_server));
    set_value(values, "gateway", json_boolean(design->gateway));
    set_value(values, "ingress", json_boolean(design->ingress));
    set_value(values, "https", json_boolean(design->basics->https || design->basics->ingress_tls_secret));
    bool open = config_hiveserver2_is_open(design->options);
    set_value(values, "hiveserver2.address", open ? json_string(design->basics->hiveserver2_ip) : NULL);
    set_value(values, "hiveserver2.login", config_hiveserver2_has_login(design->hive) ? json_true() : NULL);
    if (open)
        set_value(values, "hiveserver2.url", take_text(config_hiveserver2_url(design->basics, design->hive)));
    else
        set_value(values, "hiveserver2.url", take_text(config_hiveserver2_cluster_url(design->basics, design->hive)));
    const char *routes = design->engines->spark.routes->len ? "spark.driverNameStr" : "driver.name";
    json_object_set(values, "sparkRoutes", json_object_get(values, routes));
}

/* The names of the variables that MR3 hands on to its own Pods. */
static json_t *passed_variables(const ConfigVariables *variables)
{
    json_t *names = json_pack("[s]", "HADOOP_CREDSTORE_PASSWORD");
    for (guint i = 0; i < variables->variables->len; i++)
        json_array_append_new(names, json_string(((ConfigVariable *)variables->variables->pdata[i])->name));
    return names;
}

/* The secrets that may be kept elsewhere; see existing.h. */
static void set_secrets(json_t *values, const StackDesign *design)
{
    const ConfigKeys *keys = design->keys;
    set_value(values, "plainSecrets", json_boolean(stack_existing_any(design)));
    json_t *variables = json_object();
    if (keys->keystore)
        set_value(variables, "HADOOP_CREDSTORE_PASSWORD",
                  stack_existing_value(design, &keys->store_password, "env-secret"));
    for (guint i = 0; i < design->variables->variables->len; i++) {
        const ConfigVariable *variable = design->variables->variables->pdata[i];
        set_value(variables, variable->name, stack_existing_value(design, &variable->value, CONFIG_VARIABLES_SECRET));
    }
    set_value(values, "secretVariables", variables);

    set_value(values, "ldap.password",
              design->hive->authentication == CONFIG_AUTH_LDAP && design->hive->ldap_bind_user
                  ? stack_existing_value(design, &keys->ldap_bind_password, "ldap-secret")
                  : NULL);
    const typeof(design->services->ranger) *ranger = &design->services->ranger;
    set_value(values, "ranger.dbRootPassword",
              stack_existing_value(design, &ranger->db_root_password, "ranger-secret"));
    set_value(values, "ranger.dbPassword", stack_existing_value(design, &ranger->db_password, "ranger-secret"));
    set_value(values, "ranger.adminPassword", stack_existing_value(design, &ranger->admin_password, "ranger-secret"));

    /* MR3 mounts these in its own Pods, by the names that env.sh gives it. */
    static const char *const mounted[] = { "hivemr3-keytab-secret", "hivemr3-worker-secret", "sparkmr3-keytab-secret",
                                           "sparkmr3-worker-secret" };
    for (size_t i = 0; i < G_N_ELEMENTS(mounted); i++)
        set_prefixed(values, "nameOf.", mounted[i], json_string(stack_existing_name(design, mounted[i]) ?: mounted[i]));
}

/* MR3 takes labels as KEY=VALUE. */
static json_t *mr3_labels(const GPtrArray *labels)
{
    json_t *list = json_array();
    for (guint i = 0; i < labels->len; i++) {
        const OptionPair *label = labels->pdata[i];
        if (*label->value)
            json_array_append_new(list, json_sprintf("%s=%s", label->key, label->value));
    }
    return list;
}

/* Sets NAME.name, .data, .principal, .user and its path in each image; all are null for a file that is not used. */
static bool set_key_file(json_t *values, const StackDesign *design, const StackKeyFile *file, GError **error)
{
    bool present = file->used && *file->path;
    g_autoptr(json_t) data = json_true();
    if (present && stack_existing_reads_file(design, file)) {
        g_autoptr(GString) bytes = stack_key_file_read(file, error);
        if (!bytes)
            return false;
        data = take_text(g_base64_encode((guchar *)bytes->str, bytes->len));
    }
    g_autofree char *name = present ? g_path_get_basename(*file->path) : NULL;
    const char *principal = NULL;
    if (present && file->principal)
        principal = *file->principal ?: file->expected;
    set_prefixed(values, file->name, ".name", json_string(name));
    set_prefixed(values, file->name, ".data", present ? json_pack("{s:O}", name, data) : NULL);
    set_prefixed(values, file->name, ".inHive", present ? json_sprintf("/opt/mr3-run/key/%s", name) : NULL);
    set_prefixed(values, file->name, ".inRanger", present ? json_sprintf("/opt/mr3-run/ranger/key/%s", name) : NULL);
    set_prefixed(values, file->name, ".inTimeline", present ? json_sprintf("/opt/mr3-run/ats/key/%s", name) : NULL);
    set_prefixed(values, file->name, ".principal", json_string(principal));
    set_prefixed(values, file->name, ".user", principal ? json_stringn(principal, strcspn(principal, "@")) : NULL);
    if (present)
        set_value(values, "hasKeys", json_true());
    return true;
}

json_t *stack_values_new(const StackDesign *design, GError **error)
{
    g_autoptr(json_t) values = json_pack("{s:b}", "hasKeys", false);
    const OptionGroup *const groups[] = { STACK_GROUPS };
    for (size_t i = 0; i < G_N_ELEMENTS(groups); i++)
        config_export_values(values, groups[i], options_get(design->options, groups[i]));
    set_parts(values, design);
    set_sizes(values, design);
    set_engines(values, design->engines);
    set_placement(values, design);
    set_storage(values, design);
    set_databases(values, design);
    set_secrets(values, design);
    set_value(values, "masterLabels", mr3_labels(design->manifests->labels));
    set_value(values, "passedVariables", passed_variables(design->variables));

    if (!set_database_authorities(values, design, error))
        return NULL;
    g_autoptr(GArray) files = stack_key_files_list(design);
    for (const StackKeyFile *file = (StackKeyFile *)files->data; file->name; file++) {
        if (!set_key_file(values, design, file, error))
            return NULL;
    }
    /* This template is run only for the values that it sets. */
    g_free(template_fill(STACK_DATA "names.txt", values));
    return g_steal_pointer(&values);
}

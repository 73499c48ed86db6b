/* The numbers and lists that the templates need and cannot work out. Plain text is put together in data/names.txt. */
#include <math.h>

#include "config/export.h"
#include "stack/internal.h"

enum { VCORES_PER_CORE = 100, HEAP_PERCENT = 80 };

/* Sets the value named `prefix` `name`, and takes `value` over. NULL is null. */
static void put(json_t *values, const char *prefix, const char *name, json_t *value)
{
    g_autofree char *key = g_strconcat(prefix, name, NULL);
    json_object_set_new(values, key, value ?: json_null());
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

static void put_resources(json_t *values, const char *name, ConfigResources resources)
{
    json_t *amounts = json_pack("{s:f, s:o}", "cpu", (double)millicores(resources.cpu) / 1000, "memory",
                                json_sprintf("%dMi", (int)resources.memory_mb));
    put(values, "resources.", name, json_pack("{s:O, s:o}", "requests", amounts, "limits", amounts));
}

static void put_sizes(json_t *values, const Design *design)
{
    const ConfigServices *services = design->services;
    ConfigResources ranger_half = { services->ranger.resources.cpu / 2, services->ranger.resources.memory_mb / 2 };
    put_resources(values, "metastore", design->metastore->resources);
    put_resources(values, "hiveserver2", design->hive->resources);
    put_resources(values, "ranger", ranger_half);
    put_resources(values, "timelineServer", services->timeline.server);
    put_resources(values, "jetty", services->timeline.jetty);
    put_resources(values, "grafana", services->timeline.grafana);
    put_resources(values, "prometheus", design_prometheus(design));
    put_resources(values, "gateway", services->timeline.gateway);
    put_resources(values, "superset", services->superset.resources);
    put_resources(values, "driver", design->engines->spark.driver);
    put(values, "metastore.", "heap", heap(design->metastore->resources.memory_mb));
    put(values, "hive.", "heap", heap(design->hive->resources.memory_mb));
    put(values, "solr.", "heap", heap(ranger_half.memory_mb));
    put(values, "driver.", "heap", heap(design->engines->spark.driver.memory_mb));
    put(values, "driver.", "cores", whole_cores(design->engines->spark.driver.cpu));
}

/* `extra_mb` is what a worker's Pod has beyond its tasks' memory. */
static void put_master(json_t *values, const char *prefix, const ConfigMaster *master, const ConfigWorkers *workers,
                       int64_t extra_mb)
{
    int64_t all_mb = (workers->memory_mb + extra_mb) * workers->count;
    put(values, prefix, "cores", whole_cores(master->resources.cpu));
    put(values, prefix, "localCores", whole_cores(master->resources.cpu / 2));
    put(values, prefix, "localMemory", json_integer(master->resources.memory_mb / 2));
    put(values, prefix, "idleMilliseconds", json_integer(master->idle_minutes * 60 * 1000));
    put(values, prefix, "workers", json_integer(workers->count));
    put(values, prefix, "allGigabytes", json_integer((all_mb + 1023) / 1024));
    put(values, prefix, "allCores", json_integer((millicores(workers->cores) * workers->count + 999) / 1000));
}

static void put_engines(json_t *values, const ConfigEngines *engines)
{
    const typeof(engines->hive) *hive = &engines->hive;
    bool mapped = hive->llap && hive->llap_mapped;
    int64_t cache_gigabytes = hive->llap ? hive->llap_gigabytes : 0;
    int64_t vcores = millicores(hive->workers.cores) * VCORES_PER_CORE / 1000;
    put_master(values, "master.", &hive->master, &hive->workers, mapped ? 0 : cache_gigabytes * 1024);
    put(values, "llap.", "mapped", json_boolean(mapped));
    put(values, "llap.", "path", mapped ? json_string(hive->llap_path) : NULL);
    put(values, "llap.", "gigabytes", json_integer(cache_gigabytes));
    put(values, "worker.", "vcores", json_integer(vcores));
    put(values, "task.", "vcores", json_integer(vcores / hive->workers.tasks));
    put(values, "task.", "memory", json_integer(hive->workers.memory_mb / hive->workers.tasks));

    const ConfigWorkers *executors = &engines->spark.workers;
    put_master(values, "sparkmr3.", &engines->spark.master, executors, engines->spark.overhead_mb);
    put(values, "executor.", "cores", whole_cores(executors->cores));
    put(values, "executor.", "taskCores", whole_cores(executors->cores / (double)executors->tasks));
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

static void put_placement(json_t *values, const Design *design)
{
    const ConfigBasics *basics = design->basics;
    g_autoptr(json_t) masters = kube_placement(basics, design->docker, KUBE_ON_MASTERS);
    g_autoptr(json_t) workers = kube_placement(basics, design->docker, KUBE_ON_WORKERS);
    json_object_set(values, "placement", masters);
    put(values, "", "masterTolerations", mr3_tolerations(masters));
    put(values, "", "workerTolerations", mr3_tolerations(workers));

    json_t *aliases = json_array(), *paths = json_array();
    for (guint i = 0; i < basics->host_aliases->len; i++) {
        const ConfigHostAlias *alias = basics->host_aliases->pdata[i];
        for (guint j = 0; j < alias->hostnames->len; j++)
            json_array_append_new(aliases, json_sprintf("%s=%s", (char *)alias->hostnames->pdata[j], alias->ip));
    }
    for (guint i = 0; i < basics->host_paths->len; i++)
        json_array_append_new(
            paths, json_pack("{s:o, s:s}", "name", json_sprintf("local-%u", i), "path", basics->host_paths->pdata[i]));
    put(values, "", "hostAliases", aliases);
    put(values, "", "hostPaths", paths);
    put(values, "", "hiveAccountAnnotations", label_object(&design->hive->account_annotation));
    put(values, "", "sparkAccountAnnotations", label_object(&design->engines->spark.account_annotation));
}

static void put_storage(json_t *values, const Design *design)
{
    static const char *const volume_types[] = { "nfs", "csi", "hostPath" };
    const ConfigBasics *basics = design->basics;
    bool creates = basics->volume_mode == CONFIG_VOLUME_CREATE;
    put(values, "", "pvType", creates ? json_string(volume_types[design_volume_type(design)]) : NULL);
    put(values, "", "storageClass",
        json_string(basics->claim.storage_class
                        ?: creates ? basics->volume.storage_class
                                   : NULL));
    put(values, "", "claimAnnotations", label_object(&basics->claim.annotation));
    put(values, "", "claimLabels", label_object(&basics->claim.match));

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
    put(values, "", "hdfs", json_boolean(hdfs));
    put(values, "", "workersNeedTrust", json_boolean(design->keys->truststore && (own_tls || hdfs)));
    put(values, "s3.", "ssl", json_boolean(own_tls || aws_tls));
    put(values, "s3.", "pathStyle", json_boolean(endpoint));
    put(values, "s3.", "provider", json_string(providers[basics->s3_provider]));
}

static void put_databases(json_t *values, const Design *design)
{
    static const char *const connectors[] = {
        [CONFIG_MYSQL] = "mysql-connector-java-8.0.28.jar",
        [CONFIG_POSTGRES] = "postgresql-42.3.2.jar",
        [CONFIG_MSSQL] = "mssql-jdbc-10.2.0.jre8.jar",
        [CONFIG_ORACLE] = "ojdbc6.jar",
    };
    const ConfigDatabase *database = design->database;
    bool internal = design->metastore->kind == CONFIG_METASTORE_INTERNAL;
    bool logs_in = internal && database->type != CONFIG_DERBY;
    const char *type = json_string_value(json_object_get(values, "metastore.dbType"));
    put(values, "database.", "type", take_text(g_ascii_strdown(type, -1)));
    put(values, "database.", "url", internal ? take_text(config_database_url(database)) : NULL);
    put(values, "database.", "driver",
        internal ? json_string(config_database_driver((ConfigDbType)database->type)) : NULL);
    put(values, "database.", "user", logs_in ? json_string(database->user) : NULL);
    put(values, "database.", "password",
        logs_in && !g_str_equal(database->password, "_") ? json_string(database->password) : NULL);
    /* Our image can read neither Hadoop's store of passwords nor Java's of certificates. */
    bool ours = design->metastore->init_schema && design->docker->mr3ctl && !database->ssl &&
                (database->type == CONFIG_MYSQL || database->type == CONFIG_POSTGRES) &&
                json_is_string(json_object_get(values, "database.password"));
    put(values, "", "ownSchemaVersion", ours ? json_string(config_schema_version(design->basics)) : NULL);
    g_autofree char *fallbacks = config_metastore_fallbacks(design->metastore);
    put(values, "", "metastoreFallbacks", json_string(internal ? "" : fallbacks));
    put(values, "", "metastorePort", json_integer(config_metastore_cluster_port(design->basics, design->metastore)));
    put(values, "ranger.", "connector", json_string(connectors[design->services->ranger.db_flavor]));
}

static void put_parts(json_t *values, const Design *design)
{
    put(values, "", "volume", json_boolean(design->volume));
    put(values, "", "kerberos", json_boolean(design->kerberos));
    put(values, "", "ranger", json_boolean(design->ranger));
    put(values, "", "superset", json_boolean(design->superset));
    put(values, "", "spark", json_boolean(design->spark));
    put(values, "", "timelineServer", json_boolean(design->timeline_server));
    put(values, "", "gateway", json_boolean(design->gateway));
    put(values, "", "https", json_boolean(design->basics->https || design->basics->ingress_tls_secret));
    bool open = config_hiveserver2_is_open(design->options);
    put(values, "hiveserver2.", "address", open ? json_string(design->basics->hiveserver2_ip) : NULL);
    put(values, "hiveserver2.", "login", config_hiveserver2_has_login(design->hive) ? json_true() : NULL);
    put(values, "hiveserver2.", "url",
        take_text((open ? config_hiveserver2_url : config_hiveserver2_cluster_url)(design->basics, design->hive)));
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

/* Sets NAME.name, .data, .principal, .user and its path in each image; all are null for a file that is not used. */
static bool put_key_file(json_t *values, const KeyFile *file, GError **error)
{
    bool present = file->used && *file->path;
    g_autoptr(GString) bytes = present ? key_file_read(file, error) : NULL;
    if (present && !bytes)
        return false;
    g_autofree char *name = present ? g_path_get_basename(*file->path) : NULL;
    g_autofree char *data = present ? g_base64_encode((guchar *)bytes->str, bytes->len) : NULL;
    const char *principal = present && file->principal ? *file->principal ?: file->expected : NULL;
    put(values, file->name, ".name", json_string(name));
    put(values, file->name, ".data", present ? json_pack("{s:s}", name, data) : NULL);
    put(values, file->name, ".inHive", present ? json_sprintf("/opt/mr3-run/key/%s", name) : NULL);
    put(values, file->name, ".inRanger", present ? json_sprintf("/opt/mr3-run/ranger/key/%s", name) : NULL);
    put(values, file->name, ".inTimeline", present ? json_sprintf("/opt/mr3-run/ats/key/%s", name) : NULL);
    put(values, file->name, ".principal", json_string(principal));
    put(values, file->name, ".user", principal ? json_stringn(principal, strcspn(principal, "@")) : NULL);
    if (present)
        put(values, "", "hasKeys", json_true());
    return true;
}

json_t *values_new(const Design *design, GError **error)
{
    g_autoptr(json_t) values = json_pack("{s:b}", "hasKeys", false);
    const OptionGroup *const groups[] = { STACK_GROUPS };
    for (size_t i = 0; i < G_N_ELEMENTS(groups); i++)
        config_export_values(values, groups[i], options_get(design->options, groups[i]));
    put_parts(values, design);
    put_sizes(values, design);
    put_engines(values, design->engines);
    put_placement(values, design);
    put_storage(values, design);
    put_databases(values, design);
    put(values, "", "passedVariables", passed_variables(design->variables));

    g_autoptr(GArray) files = design_key_files(design);
    for (const KeyFile *file = (KeyFile *)files->data; file->name; file++) {
        if (!put_key_file(values, file, error))
            return NULL;
    }
    g_free(template_text(STACK_DATA "names.txt", values));
    return g_steal_pointer(&values);
}

/* The checks that involve several fields. Those of one field alone are in check_text.c. */
#include <inttypes.h>

#include "stack/existing.h"

enum { DRIVER_LIMIT = 1000, MIN_TASK_MB = 1024 };

#define complain(design, ...) options_complain((design)->options, __VA_ARGS__)

/* `required_by` completes "a value is required for". */
static void require(const StackDesign *design, char *const *field, const char *required_by)
{
    if (!*field)
        complain(design, field, "a value is required for %s", required_by);
}

/* The same for a secret that belongs in our Secret of that name. */
static void require_secret(const StackDesign *design, char *const *field, const char *secret, const char *required_by)
{
    if (!stack_existing_holds(design, field, secret))
        require(design, field, required_by);
}

static void refuse_flag(const StackDesign *design, const bool *field, const char *reason)
{
    if (*field)
        complain(design, field, "true cannot work: %s", reason);
}

static void check_label(const StackDesign *design, const ConfigLabel *label)
{
    if (label->key)
        require(design, &label->value, "the key beside it");
    if (label->value)
        require(design, &label->key, "the value beside it");
}

static void check_volume(const StackDesign *design)
{
    const ConfigBasics *basics = design->basics;
    int type = stack_design_volume_type(design);
    if (type < 0)
        complain(design, &basics->volume.type,
                 "fill in exactly one of nfs (server and path), csi and hostPath, or set basics.persistentVolume to "
                 "use_existing or do_not_use");
    if (type == CONFIG_PV_NFS) {
        require(design, &basics->volume.nfs_server, "an NFS volume");
        require(design, &basics->volume.nfs_path, "an NFS volume");
    } else if (type == CONFIG_PV_CSI) {
        require(design, &basics->volume.csi_driver, "a CSI volume");
        require(design, &basics->volume.csi_handle, "a CSI volume");
    } else if (type == CONFIG_PV_HOST_PATH) {
        require(design, &basics->volume.host_path, "a hostPath volume");
    }
    if (basics->claim.gigabytes > basics->volume.gigabytes) {
        bool claim = options_given(design->options, &basics->claim.gigabytes);
        complain(design, claim ? &basics->claim.gigabytes : &basics->volume.gigabytes,
                 "a claim of %" PRId64 " GiB (persistentVolumeClaim.storageInGb) does not fit a volume of %" PRId64
                 " GiB",
                 basics->claim.gigabytes, basics->volume.gigabytes);
    }
    const char *class = basics->claim.storage_class;
    if (class && basics->volume.storage_class && !g_str_equal(class, basics->volume.storage_class))
        complain(design, &basics->claim.storage_class, "\"%s\" is not the class of the new volume", class);
    char *const *selectors[] = { &basics->claim.volume_name, &basics->claim.match.key };
    for (size_t i = 0; i < G_N_ELEMENTS(selectors); i++) {
        if (*selectors[i])
            complain(design, selectors[i],
                     "\"%s\" picks an existing volume; set basics.persistentVolume to use_existing", *selectors[i]);
    }
}

static void check_without_volume(const StackDesign *design)
{
    const ConfigBasics *basics = design->basics;
    const char *warehouse = basics->warehouse_dir;
    require(design, &basics->work_dir, "a stack with no volume");
    if (warehouse && *warehouse == '/')
        complain(design, &basics->warehouse_dir, "\"%s\" is on the volume, and there is none", warehouse);
    else if (warehouse && basics->work_dir && strncmp(warehouse, basics->work_dir, strcspn(warehouse, ":")) != 0)
        complain(design, &basics->work_dir, "\"%s\" does not have the scheme of warehouseDir", basics->work_dir);
    if (design->metastore->kind == CONFIG_METASTORE_INTERNAL &&
        config_database_kinds[design->database->type].is_embedded)
        complain(design, &design->database->type, "DERBY lives on the volume, and there is none");
}

static void check_s3(const StackDesign *design)
{
    const ConfigBasics *basics = design->basics;
    if (design->uses_s3 && basics->s3_provider == CONFIG_S3_NONE)
        complain(design, &basics->s3_provider, "DoNotUseS3 does not go with an s3a:// folder");
    if (basics->s3_ssl && basics->s3_endpoint && g_str_has_prefix(basics->s3_endpoint, "http://"))
        complain(design, &basics->s3_endpoint, "\"%s\" does not go with s3aEnableSsl", basics->s3_endpoint);
    bool needs_credentials = design->uses_s3 || options_given(design->options, &basics->s3_provider);
    if (!needs_credentials || basics->s3_provider != CONFIG_S3_ENVIRONMENT)
        return;
    static const char *const names[] = { "AWS_ACCESS_KEY_ID", "AWS_SECRET_ACCESS_KEY" };
    for (size_t i = 0; i < G_N_ELEMENTS(names); i++) {
        bool listed = false;
        for (guint j = 0; j < design->variables->variables->len; j++)
            listed |= g_strcmp0(((ConfigVariable *)design->variables->variables->pdata[j])->name, names[i]) == 0;
        if (!listed)
            complain(design, &design->variables->variables, "add %s, which the S3 provider EnvironmentVariable reads",
                     names[i]);
    }
}

/* The stack's default file system is the local one, unless the config section names another. */
static bool defaults_to_hdfs(const StackDesign *design)
{
    g_autoptr(Site) site = site_new();
    config_define_site_keys(design->options, site);
    return g_regex_match_simple("^\\s*hdfs://[^/:]", site_raw(site, "fs.defaultFS") ?: "", G_REGEX_RAW, 0);
}

/* Refuses a URL with no bucket or NameNode. Hive would start with one, and then fail to create any table. */
static void check_url_has_server(const StackDesign *design, char *const *field)
{
    const char *url = *field ?: "";
    if (!g_regex_match_simple("^\\w+://[/:]", url, G_REGEX_RAW, 0))
        return;
    if (!g_str_has_prefix(url, "hdfs:"))
        complain(design, field, "the URL names no bucket; write it as in s3a://BUCKET/FOLDER");
    else if (!g_str_has_prefix(url, "hdfs:///") || !defaults_to_hdfs(design))
        complain(design, field,
                 "the URL names no NameNode, and the stack's default file system is the local one; write "
                 "hdfs://NAMENODE:8020/FOLDER");
}

static void check_basics(const StackDesign *design)
{
    const ConfigBasics *basics = design->basics;
    require(design, &basics->warehouse_dir, "Hive's tables");
    check_url_has_server(design, &basics->warehouse_dir);
    if (!design->volume)
        check_url_has_server(design, &basics->work_dir);
    stack_check_exposure(design);
    if (basics->hiveserver2_port == basics->hiveserver2_http_port)
        complain(design, &basics->hiveserver2_port, "%" PRId64 " is the HTTP port too", basics->hiveserver2_port);
    if (basics->host_paths->len == 0)
        complain(design, &basics->host_paths, "at least one folder is required, for the workers' shuffle files");

    if (basics->volume_mode == CONFIG_VOLUME_CREATE)
        check_volume(design);
    else if (!design->volume)
        check_without_volume(design);
    check_s3(design);

    const ConfigLabel *labels[] = {
        &basics->master_selector,  &basics->worker_selector,          &basics->claim.match,
        &basics->claim.annotation, &design->hive->account_annotation, &design->engines->spark.account_annotation,
    };
    for (size_t i = 0; i < G_N_ELEMENTS(labels); i++)
        check_label(design, labels[i]);
}

static void check_metastore_instances(const StackDesign *design)
{
    const ConfigMetastore *metastore = design->metastore;
    if (metastore->instances == 1)
        return;
    if (config_database_kinds[design->database->type].is_embedded)
        complain(design, &metastore->instances, "only one Metastore can open a DERBY database");
    else if (metastore->init_schema && !stack_design_inits_schema_itself(design))
        complain(
            design, &metastore->instances,
            "with initSchema, all the Metastores would run Hive's schematool at once, and it takes no lock. Create "
            "the schema first with one instance or mr3ctl schema init, and remove initSchema");
}

static void check_jdbc_drivers(const StackDesign *design)
{
    const ConfigMetastore *metastore = design->metastore;
    if (metastore->driver_sub_path && metastore->driver_host_path)
        complain(design, &metastore->driver_host_path, "give either this or subPath");
    char *const *on_volume[] = { &metastore->driver_sub_path, &design->services->ranger.jdbc_driver };
    for (size_t i = 0; i < G_N_ELEMENTS(on_volume); i++) {
        if (*on_volume[i] && !design->volume)
            complain(design, on_volume[i], "\"%s\" is on the volume, and there is none", *on_volume[i]);
    }
}

static void check_metastore(const StackDesign *design)
{
    const ConfigDatabase *database = design->database;
    config_metastore_check(design->options);
    if (design->metastore->kind == CONFIG_METASTORE_EXTERNAL) {
        require(design, &design->metastore->host, "an external Metastore");
        return;
    }
    check_metastore_instances(design);
    require(design, &database->name, "the Metastore's database");
    if (!config_database_kinds[database->type].is_embedded) {
        require(design, &database->host, "the Metastore's database");
        require(design, &database->user, "the Metastore's database");
        require_secret(design, &database->password, "metastore-secret", "the Metastore's database");
    }
    if (config_database_kinds[database->type].takes_only_a_mirror && database->host &&
        strchr(database->host, ',') != strrchr(database->host, ','))
        complain(design, &database->host,
                 "SQL Server's driver takes at most two servers: the principal and its mirror");
}

static void check_ldap(const StackDesign *design)
{
    const ConfigHive *hive = design->hive;
    char *const *password = &design->keys->ldap_bind_password;
    require(design, &hive->ldap_url, "LDAP");
    require(design, &hive->ldap_base_dn, "LDAP");
    if (*password || options_reference(design->options, password))
        require(design, &hive->ldap_bind_user, "hive.ldap.bindPassword");
    if (hive->ldap_bind_user && design->basics->hive_version == CONFIG_HIVE_3)
        complain(design, &hive->ldap_bind_user, "Hive 3 has no bind user, and searches as the user who logs in");
    else if (hive->ldap_bind_user)
        require_secret(design, password, "ldap-secret", "hive.ldap.bindUser");
}

static void check_hive(const StackDesign *design)
{
    const ConfigHive *hive = design->hive;
    refuse_flag(design, &hive->ssl_internal, "the images have no TLS between their servers");
    if (hive->authentication == CONFIG_AUTH_LDAP)
        check_ldap(design);
    else if (hive->ldap_groups->len > 0)
        complain(design, &hive->ldap_groups, "this would keep nobody out, since hive.authentication is not LDAP");
    const ConfigBasics *basics = design->basics;
    if (design->kerberos || design->services->timeline.kerberos || basics->hdfs_key_provider ||
        basics->kerberos.realm || basics->kerberos.kdc || basics->kerberos.admin_server) {
        require(design, &basics->kerberos.realm, "Kerberos");
        require(design, &basics->kerberos.kdc, "Kerberos");
        require(design, &basics->kerberos.admin_server, "Kerberos");
    }
    if (design->kerberos && !g_str_equal(design->docker->user, "hive"))
        require(design, &hive->principal, "a docker.user other than hive");
}

static void check_engine(const StackDesign *design, const ConfigMaster *master, const ConfigWorkers *workers)
{
    if (master->autoscaling && master->scale_in_percent >= master->scale_out_percent)
        complain(design, &master->scale_in_percent, "%" PRId64 " is not below scaleOutThreshold, %" PRId64,
                 master->scale_in_percent, master->scale_out_percent);
    if (workers->tasks > workers->memory_mb / MIN_TASK_MB)
        complain(design, &workers->tasks, "%" PRId64 " tasks need 1024 MiB each, and workerMemoryInMb is %" PRId64,
                 workers->tasks, workers->memory_mb);
    else if (workers->cores * 100 < (double)workers->tasks)
        complain(design, &workers->tasks, "%" PRId64 " tasks need 0.01 cores each", workers->tasks);
}

static void check_workers(const StackDesign *design)
{
    const typeof(design->engines->hive) *hive = &design->engines->hive;
    check_engine(design, &hive->master, &hive->workers);
    int64_t task_mb = hive->workers.memory_mb / hive->workers.tasks;
    const int64_t *buffers[] = { &hive->sort_mb, &hive->unordered_mb };
    for (size_t i = 0; i < G_N_ELEMENTS(buffers); i++) {
        if (*buffers[i] >= task_mb)
            complain(design, buffers[i], "%" PRId64 " does not fit a task's %" PRId64 " MiB", *buffers[i], task_mb);
    }
    if (hive->map_join_bytes >= hive->workers.memory_mb * 1024 * 1024)
        complain(design, &hive->map_join_bytes, "%" PRId64 " bytes do not fit a worker's %" PRId64 " MiB",
                 hive->map_join_bytes, hive->workers.memory_mb);
    if (hive->llap && hive->llap_mapped)
        require(design, &hive->llap_path, "a memory-mapped cache");
}

static void check_driver_names(const StackDesign *design, GPtrArray *const *names)
{
    /* Names of Services, of Pods, of the gateway's routes, and of run.yaml. */
    static const char *const taken[] = {
        "apache",
        "grafana",
        "healthz",
        "hiveserver2",
        "hiveserver2-internal",
        "metastore",
        "ranger",
        "run",
        "superset",
        "ui",
        "timeline",
        "supersetbi",
        "service-worker",
        "apache-0",
        "metastore-0",
        "ranger-0",
        "superset-0",
        "timeline-0",
        NULL,
    };
    static const char *const prefixes[] = { "mr3master-", "mr3worker-", "mr3executor-", "service-master-" };
    if ((*names)->len > DRIVER_LIMIT)
        complain(design, names, "there are %u drivers, and the limit is %d", (*names)->len, DRIVER_LIMIT);
    for (guint i = 0; i < (*names)->len; i++) {
        const char *name = (*names)->pdata[i];
        bool clashes = g_strv_contains(taken, name);
        for (size_t j = 0; j < G_N_ELEMENTS(prefixes); j++)
            clashes |= g_str_has_prefix(name, prefixes[j]);
        if (clashes)
            complain(design, names, "\"%s\" is the name of another part of the stack", name);
        else if (!design->spark)
            complain(design, names, "\"%s\" cannot run: MR3 2.4 has no Spark", name);
    }
}

static void check_spark(const StackDesign *design)
{
    const typeof(design->engines->spark) *spark = &design->engines->spark;
    check_driver_names(design, &spark->routes);
    check_driver_names(design, &spark->drivers);
    check_engine(design, &spark->master, &spark->workers);
    for (guint i = 0; spark->routes->len && i < MIN(spark->drivers->len, DRIVER_LIMIT); i++) {
        const char *name = spark->drivers->pdata[i];
        if (!g_ptr_array_find_with_equal_func(spark->routes, name, g_str_equal, NULL))
            complain(design, &spark->drivers, "\"%s\" is not in spark.driverNameStr", name);
    }
}

static void check_services(const StackDesign *design)
{
    const ConfigServices *services = design->services;
    refuse_flag(design, &services->superset.ssl, "the gateway speaks plain HTTP to Superset");
    if (design->basics->release != CONFIG_MR3_2_1) {
        if (options_given(design->options, &services->superset.enabled))
            refuse_flag(design, &services->superset.enabled, "MR3 2.4 has no Superset");
        refuse_flag(design, &services->timeline.kerberos, "MR3 2.4 has no Timeline Server");
    }
    ConfigResources prometheus = stack_design_prometheus(design);
    if (services->timeline.enabled && prometheus.cpu < 0.01)
        complain(design, &services->timeline.total.cpu, "%g leaves nothing for Prometheus",
                 services->timeline.total.cpu);
    if (services->timeline.enabled && prometheus.memory_mb < 256)
        complain(design, &services->timeline.total.memory_mb, "%" PRId64 " leaves under 256 MiB for Prometheus",
                 services->timeline.total.memory_mb);

    if (!design->ranger)
        return;
    require(design, &services->ranger.service, "Ranger");
    require(design, &services->ranger.db_host, "Ranger");
    require(design, &services->ranger.db_root_user, "Ranger");
    require_secret(design, &services->ranger.db_root_password, "ranger-secret", "Ranger");
    require_secret(design, &services->ranger.db_password, "ranger-secret", "Ranger");
    require_secret(design, &services->ranger.admin_password, "ranger-secret", "Ranger");
}

static void check_principal(const StackDesign *design, const StackKeyFile *file)
{
    const char *principal = *file->principal, *realm = design->basics->kerberos.realm;
    const char *at = principal ? strchr(principal, '@') : NULL;
    if (!file->expected && *file->path && realm)
        require(design, file->principal, "the keytab beside it");
    if (principal && file->expected && !g_str_equal(principal, file->expected))
        complain(design, file->principal, "\"%s\" cannot work; it must be %s", principal, file->expected);
    else if (at && realm && !g_str_equal(at + 1, realm))
        complain(design, file->principal, "\"%s\" is not in the realm %s", principal, realm);
    if (principal && !file->required_by)
        require(design, file->path, "the principal beside it");
}

/* A file's base name is its key in a Secret, so two different files may not share one. `paths` maps the base names
 * seen so far to their paths. */
static void check_key_file(const StackDesign *design, const StackKeyFile *file, GHashTable *paths)
{
    g_autoptr(GError) error = NULL;
    bool reads = stack_existing_reads_file(design, file);
    g_autoptr(GString) bytes = reads ? stack_key_file_read(file, &error) : NULL;
    char *name = g_path_get_basename(*file->path);
    const char *other_path = g_hash_table_lookup(paths, name);
    if (options_reference(design->options, file->data))
        complain(design, file->data,
                 "MR3 mounts a Secret of key files whole, so name yours in secret.existingSecrets instead");
    else if (error)
        complain(design, *file->data ? file->data : file->path, "%s", error->message);
    else if (bytes && bytes->len == 0)
        complain(design, file->path, "%s is empty", *file->path);
    else if (other_path && !g_str_equal(other_path, *file->path))
        complain(design, file->path, "%s has the name of %s; rename one", *file->path, other_path);
    g_hash_table_insert(paths, name, *file->path);
}

static void check_secrets(const StackDesign *design)
{
    g_autoptr(GArray) files = stack_key_files_list(design);
    g_autoptr(GHashTable) paths = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (const StackKeyFile *file = (StackKeyFile *)files->data; file->name; file++) {
        if (file->required_by)
            require(design, file->path, file->required_by);
        if (file->required_by && file->path == &design->keys->keystore)
            require_secret(design, &design->keys->store_password, "env-secret", file->required_by);
        if (file->used && file->principal)
            check_principal(design, file);
        if (file->used && *file->path)
            check_key_file(design, file, paths);
    }
    g_autoptr(GHashTable) names = g_hash_table_new(g_str_hash, g_str_equal);
    for (guint i = 0; i < design->variables->variables->len; i++) {
        const ConfigVariable *variable = design->variables->variables->pdata[i];
        require_secret(design, &variable->value, "env-secret", "each variable");
        if (variable->name && !g_hash_table_add(names, variable->name))
            complain(design, &variable->name, "\"%s\" is given twice", variable->name);
    }
}

void stack_check(Options *options)
{
    stack_check_text(options);
    StackDesign design = stack_design_read(options);
    stack_check_zero_sizes(&design);
    check_basics(&design);
    check_metastore(&design);
    check_jdbc_drivers(&design);
    check_hive(&design);
    check_workers(&design);
    check_spark(&design);
    check_services(&design);
    check_secrets(&design);
}

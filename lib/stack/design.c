/* What a configuration asks for, as both the checks and the templates need it. */
#include "stack/internal.h"

static bool is_s3(const char *url)
{
    return url && g_str_has_prefix(url, "s3a://");
}

StackDesign stack_design_read(Options *options)
{
    StackDesign design = {
        .options = options,
        .basics = options_get(options, &config_basics_group),
        .metastore = options_get(options, &config_metastore_group),
        .database = options_get(options, &config_database_group),
        .hive = options_get(options, &config_hive_group),
        .engines = options_get(options, &config_engines_group),
        .services = options_get(options, &config_services_group),
        .docker = options_get(options, &config_docker_group),
        .variables = options_get(options, &config_variables_group),
        .keys = options_get(options, &config_keys_group),
        .manifests = options_get(options, &config_manifests_group),
    };
    const ConfigBasics *basics = design.basics;
    /* MR3 2.4 has no Superset, Spark, Timeline Server or gateway. */
    bool is_2_1 = basics->release == CONFIG_MR3_2_1;
    design.volume = basics->volume_mode != CONFIG_VOLUME_NONE;
    design.kerberos = design.hive->authentication == CONFIG_AUTH_KERBEROS;
    design.ranger = design.hive->authorization == CONFIG_AUTHORIZE_RANGER;
    design.superset = is_2_1 && design.services->superset.enabled;
    design.spark = is_2_1 && (design.engines->spark.routes->len || design.engines->spark.drivers->len);
    design.timeline_server = is_2_1 && design.services->timeline.enabled;
    design.gateway = design.superset || design.spark || design.timeline_server || (is_2_1 && design.ranger);
    design.pages = design.gateway || design.ranger || design.services->timeline.enabled;
    design.ingress = design.pages && basics->external_hostname && !basics->external_ip;
    design.uses_s3 = is_s3(basics->warehouse_dir) || (!design.volume && is_s3(basics->work_dir));
    return design;
}

int stack_design_volume_type(const StackDesign *design)
{
    const ConfigBasics *basics = design->basics;
    bool nfs = basics->volume.nfs_server || basics->volume.nfs_path;
    bool csi = basics->volume.csi_driver || basics->volume.csi_handle;
    bool host_path = basics->volume.host_path;
    if (basics->volume.type >= 0 || nfs + csi + host_path != 1)
        return basics->volume.type;
    if (nfs)
        return CONFIG_PV_NFS;
    return csi ? CONFIG_PV_CSI : CONFIG_PV_HOST_PATH;
}

/* mr3ctl cannot read Hadoop's store of passwords or Java's store of certificates. */
bool stack_design_inits_schema_itself(const StackDesign *design)
{
    const ConfigDatabase *database = design->database;
    const ConfigDatabaseKind *kind = &config_database_kinds[database->type];
    bool can_check_server =
        database->ca_file ? database->checks_host_name || kind->we_may_skip_host_name : !database->ssl;
    return design->metastore->init_schema && design->docker->mr3ctl && can_check_server && kind->our_image_connects &&
           g_strcmp0(database->password, "_") != 0;
}

ConfigResources stack_design_prometheus(const StackDesign *design)
{
    const typeof(design->services->timeline) *timeline = &design->services->timeline;
    const ConfigResources *others[] = { &timeline->server, &timeline->jetty, &timeline->grafana };
    ConfigResources rest = timeline->total;
    for (size_t i = 0; i < G_N_ELEMENTS(others); i++) {
        rest.cpu -= others[i]->cpu;
        rest.memory_mb -= others[i]->memory_mb;
    }
    return (ConfigResources){
        .cpu = timeline->prometheus.cpu > 0 ? timeline->prometheus.cpu : rest.cpu,
        .memory_mb = timeline->prometheus.memory_mb ?: rest.memory_mb,
    };
}

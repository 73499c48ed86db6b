/* The basics section, and the secret variables that hold its storage keys. */
#include "config/rows.h"

/* clang-format off */
#define SECTION ConfigHostAlias
static const Option alias_rows[] = {
    { TEXT("ip", ip), .required = true, .help = "The address" },
    { WORDS("hostnames", hostnames), .required = true, .help = "The names that stand for it" },
};
static const OptionGroup alias_group = OPTION_GROUP("Host alias", ConfigHostAlias, alias_rows);
#undef SECTION

#define SECTION ConfigBasics
#define PV "basics.createPersistentVolume."
#define PVC "basics.persistentVolumeClaim."
static const Option rows[] = {
    { CHOICE("basics.hiveVersion", hive_version, "3", "4"), .fallback = "4",
      .help = "Hive's major version, which picks the image, the Metastore schema and the codec" },
    { CHOICE("basics.mr3Version", release, "2.1", "2.4", "2.5"), .fallback = "2.1",
      .help = "The MR3 release; 2.4 and 2.5 have no Spark, Superset or gateway" },
    { TEXT("basics.namespace", namespace), .fallback = "hivemr3", .help = "The Kubernetes namespace of the stack" },
    { TEXT("basics.warehouseDir", warehouse_dir),
      .help = "Where tables live: s3a://, gs://, hdfs:// or a folder under /opt/mr3-run/work-dir/ on the volume" },
    { TEXT("basics.workDir", work_dir), .help = "The URL of Hive's scratch folder, when there is no volume" },
    { TEXT("basics.s3aEndpoint", s3_endpoint), .help = "The URL of an S3 server other than AWS" },
    { TEXT("basics.s3aRegion", s3_region), .help = "The S3 region" },
    { FLAG("basics.s3aEnableSsl", s3_ssl), .help = "Use TLS to an s3aEndpoint that has no scheme" },
    { CHOICE("basics.s3aCredentialProvider", s3_provider,
             "EnvironmentVariable", "InstanceProfile", "WebIdentityToken", "Container", "DoNotUseS3"),
      .fallback = "EnvironmentVariable", .help = "Where S3 credentials come from" },
    { TEXT("basics.hdfsKeyProvider", hdfs_key_provider), .help = "The key provider URI of encrypted HDFS" },

    { TEXT("basics.hiveserver2Ip", hiveserver2_ip),
      .help = "HiveServer2's address; the stack opens it only if hive.authentication is written out" },
    { TEXT("basics.hiveserver2IpHostname", hiveserver2_hostname),
      .help = "HiveServer2's host name, as its certificate and Kerberos principal have it" },
    { INTEGER("basics.hiveserver2Port", hiveserver2_port, 1, 65535), .fallback = "9852",
      .help = "HiveServer2's binary port" },
    { INTEGER("basics.hiveserver2HttpPort", hiveserver2_http_port, 1, 65535), .fallback = "10001",
      .help = "HiveServer2's HTTP port" },
    { TEXT("basics.externalIp", external_ip), .help = "An address at which to open the web pages, over plain HTTP" },
    { TEXT("basics.externalIpHostname", external_hostname),
      .help = "The web pages' host name; without externalIp, an Ingress leads to them" },
    { FLAG("basics.useHttpsService", https), .help = "The Ingress, or something else before the gateway, serves HTTPS" },
    { TEXT("basics.ingressClassName", ingress_class), .help = "The Ingress's class" },
    { TEXT("basics.ingressTlsSecret", ingress_tls_secret), .help = "An existing TLS Secret for the Ingress" },
    { WORDS("basics.loadBalancerSourceRanges", source_ranges),
      .help = "Give each open server that has a login a load balancer, which admits these networks, as in 10.0.0.0/8" },
    { FLAG("basics.allowCleartextPasswords", allows_cleartext),
      .help = "Let passwords travel without TLS outside the cluster, on a network that you trust" },
    { TEXT("basics.kerberos.realm", kerberos.realm), .help = "The Kerberos realm" },
    { TEXT("basics.kerberos.adminServer", kerberos.admin_server), .help = "The realm's admin server" },
    { TEXT("basics.kerberos.kdc", kerberos.kdc), .help = "The realm's KDC" },

    { CHOICE("basics.persistentVolume", volume_mode, "create_new", "use_existing", "do_not_use"),
      .fallback = "create_new", .help = "Make a volume and a claim, a claim alone, or neither" },
    { INTEGER(PV "storageInGb", volume.gigabytes, 1, 1e9), .fallback = "100", .takes_zero = true,
      .help = "The volume's size, in GiB" },
    { CHOICE(PV "reclaimPolicy", volume.reclaim_policy, "Retain", "Delete"), .fallback = "Retain",
      .help = "What becomes of the volume's data once its claim is deleted" },
    { CHOICE(PV "volumeMode", volume.mode, "Filesystem"), .fallback = "Filesystem", .help = "The volume's mode" },
    { TEXT(PV "storageClass", volume.storage_class), .help = "The volume's storage class" },
    { CHOICE(PV "pvType", volume.type, "nfs", "csi", "hostPath"),
      .help = "Which of the next three blocks counts, if several are given" },
    { TEXT(PV "nfs.server", volume.nfs_server), .help = "The NFS server" },
    { TEXT(PV "nfs.path", volume.nfs_path), .help = "The folder that it exports" },
    { TEXT(PV "csi.driver", volume.csi_driver), .help = "The CSI driver" },
    { TEXT(PV "csi.volumeHandle", volume.csi_handle), .help = "Its name for the volume" },
    { TEXT(PV "hostPath.path", volume.host_path), .help = "A folder that every node shares" },
    { INTEGER(PVC "storageInGb", claim.gigabytes, 1, 1e9), .fallback = "100", .takes_zero = true,
      .help = "The claim's size, in GiB" },
    { TEXT(PVC "storageClass", claim.storage_class), .help = "The claim's storage class" },
    { TEXT(PVC "volumeName", claim.volume_name), .help = "The existing volume to claim" },
    LABEL_ROWS(PVC "matchLabels", claim.match, "A label of the existing volume"),
    LABEL_ROWS(PVC "annotations", claim.annotation, "An annotation that replaces the claim's class, name and label"),

    { WORDS("basics.hostPaths", host_paths), .help = "Folders on each worker node for shuffle and spill files" },
    { .key = "basics.hostAliases", .type = OPTION_RECORDS, AT(host_aliases), .fields = &alias_group,
      .help = "Entries for every Pod's /etc/hosts" },
    LABEL_ROWS("basics.masterNodeSelector", master_selector, "The label of the nodes for servers"),
    LABEL_ROWS("basics.workerNodeSelector", worker_selector, "The label of the nodes for workers"),
    { WORDS("basics.masterTolerations", master_tolerations),
      .help = "Taints that servers tolerate, each KEY[=VALUE]:EFFECT" },
    { WORDS("basics.workerTolerations", worker_tolerations), .help = "Taints that workers tolerate" },
    { TEXT("basics.priorityClassName", priority_class), .help = "An existing PriorityClass for the servers and Spark drivers" },
    { TEXT("basics.jobPriorityClassName", job_priority_class), .help = "One for the Jobs that mr3ctl runs on the workers' nodes" },
    { FLAG("basics.networkPolicy", network_policy), .fallback = "true",
      .help = "Let only the namespace's own Pods reach the internal servers" },
    { WORDS("basics.clientNamespaces", client_namespaces),
      .help = "Other namespaces that may reach the Metastore, and a HiveServer2 that is not open" },
};
#undef SECTION

#define SECTION ConfigVariable
static const Option variable_rows[] = {
    { TEXT("name", name), .required = true, .help = "The variable's name" },
    { STACK_SECRET("value", value), .help = "Its value" },
};
static const OptionGroup variable_group = OPTION_GROUP("Secret variable", ConfigVariable, variable_rows);
#undef SECTION

#define SECTION ConfigVariables
static const Option variables_rows[] = {
    { .key = "secret.secretEnvVars", .type = OPTION_RECORDS, AT(variables), .fields = &variable_group,
      .help = "Variables for every Hive and Spark process, such as AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY" },
};
/* clang-format on */

const OptionGroup config_basics_group = OPTION_GROUP("Basics", ConfigBasics, rows);
const OptionGroup config_variables_group = OPTION_GROUP("Secret variables", ConfigVariables, variables_rows);

int config_hive_major(const ConfigBasics *basics)
{
    return basics->hive_version == CONFIG_HIVE_3 ? 3 : 4;
}

const char *config_schema_version(const ConfigBasics *basics)
{
    return basics->hive_version == CONFIG_HIVE_3 ? "3.1.0" : "4.0.0";
}

char *config_s3_url(const ConfigBasics *basics)
{
    const char *endpoint = basics->s3_endpoint;
    if (!endpoint)
        return NULL;
    if (strstr(endpoint, "://"))
        return g_strdup(endpoint);
    return g_strconcat(basics->s3_ssl ? "https://" : "http://", endpoint, NULL);
}

const char *config_variable(const ConfigVariables *variables, const char *name)
{
    for (guint i = 0; i < variables->variables->len; i++) {
        const ConfigVariable *variable = variables->variables->pdata[i];
        if (g_strcmp0(variable->name, name) == 0)
            return variable->value;
    }
    return NULL;
}

char *config_authority(const char *host, int64_t port)
{
    GString *authority = g_string_new(NULL);
    g_string_printf(authority, g_hostname_is_ip_address(host) && strchr(host, ':') ? "[%s]" : "%s", host);
    if (port)
        g_string_append_printf(authority, ":%d", (int)port);
    return g_string_free(authority, false);
}

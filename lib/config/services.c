/* The sections of the servers around Hive: ranger, timeline and superset. */
#include "config/deployment.h"
#include "config/rows.h"

/* clang-format off */
#define SECTION ConfigServices
static const Option service_rows[] = {
    { CHOICE("ranger.kind", ranger.kind, "internal"), .fallback = "internal", .help = "The stack runs Ranger itself" },
    { CHOICE("ranger.authentication", ranger.authentication, "NONE"), .fallback = "NONE",
      .help = "Ranger keeps its own users" },
    /* Each container gets half, and Ranger's heap is fixed at 1 GiB. */
    OPTIONAL_RESOURCE_ROWS("ranger.resources", ranger.resources, "Ranger and Solr together", "2", "6144", 2560),
    { TEXT("ranger.service", ranger.service), .help = "The name of Hive's service in Ranger" },
    { STACK_SECRET("ranger.adminPassword", ranger.admin_password), .help = "The first password of Ranger's user admin" },
    { CHOICE("ranger.dbFlavor", ranger.db_flavor, "MYSQL", "POSTGRES", "MSSQL", "ORACLE"), .fallback = "MYSQL",
      .help = "The kind of Ranger's database" },
    { TEXT("ranger.dbHost", ranger.db_host), .help = "Its address, as HOST or HOST:PORT" },
    { TEXT("ranger.dbRootUser", ranger.db_root_user), .help = "A user who may create databases and users there" },
    { STACK_SECRET("ranger.dbRootPassword", ranger.db_root_password), .help = "That user's password" },
    { STACK_SECRET("ranger.dbPassword", ranger.db_password), .help = "The password of the database user that Ranger makes" },
    { TEXT("ranger.jdbcDriver", ranger.jdbc_driver),
      .help = "That database's JDBC driver, as a jar's path under the volume's folder ranger" },
    { FLAG("ranger.enableRangerDatabaseSsl", ranger.db_ssl),
      .help = "Reach the database over TLS, checked against the trust store in secret.ssl" },
    { FILE_PATH("ranger.dbCaFile", ranger.db_ca_file),
      .help = "Reach the database over TLS, checked against these PEM certificates" },

    { FLAG("timeline.timelineEnabled", timeline.enabled), .fallback = "true",
      .help = "Run MR3-UI, Timeline Server, Prometheus and Grafana" },
    OPTIONAL_RESOURCE_ROWS("timeline.resources", timeline.total, "those four together", "2", "6144", 4096),
    OPTIONAL_RESOURCE_ROWS("timeline.timelineServerResources", timeline.server, "Timeline Server", "0.25", "1024", 256),
    OPTIONAL_RESOURCE_ROWS("timeline.jettyResources", timeline.jetty, "MR3-UI", "0.25", "512", 128),
    OPTIONAL_RESOURCE_ROWS("timeline.grafanaResources", timeline.grafana, "Grafana", "0.25", "512", 128),
    OPTIONAL_RESOURCE_ROWS("timeline.prometheusResources", timeline.prometheus, "Prometheus, if not all the rest",
                           NULL, NULL, 256),
    OPTIONAL_RESOURCE_ROWS("timeline.apacheResources", timeline.gateway, "the gateway", "0.25", "512", 64),
    { FLAG("timeline.gatewayLogin", timeline.gateway_login), .fallback = "true",
      .help = "Pages with no login of their own get one from the gateway, or under MR3 2.4 stay inside the cluster" },
    { FLAG("timeline.enableKerberos", timeline.kerberos), .help = "Timeline Server demands Kerberos" },
    { FLAG("timeline.enableTaskView", timeline.task_view), .help = "Record every task for MR3-UI" },

    { FLAG("superset.supersetEnabled", superset.enabled), .fallback = "true",
      .help = "Run Superset and an internal HiveServer2 for it; MR3 2.4 has neither" },
    OPTIONAL_RESOURCE_ROWS("superset.resources", superset.resources, "Superset", "2", "8192", 512),
    { FLAG("superset.enableSsl", superset.ssl), .help = "TLS between the gateway and Superset, which the images lack" },
};
/* clang-format on */

const OptionGroup config_services_group = OPTION_GROUP("Services", ConfigServices, service_rows);

/* The config section: keys that users add to the generated site files. */
#include "config/deployment.h"
#include "config/rows.h"

typedef struct {
    GPtrArray *hive, *metastore, *core, *s3, *hdfs, *mr3, *tez, *yarn, *hplsql;
    GPtrArray *ranger_audit, *ranger_security, *ranger_ssl, *ranger_admin, *ranger_core;
    GPtrArray *spark, *spark_mr3, *spark_hive, *timeline, *timeline_core, *timeline_ssl;
} Overrides;

/* clang-format off */
#define SECTION Overrides
static const Option override_rows[] = {
    { PAIRS("config.hive", hive), .help = "Keys for hive-site.xml" },
    { PAIRS("config.metastore", metastore), .help = "More keys for hive-site.xml; these win in the Metastore" },
    { PAIRS("config.core", core), .help = "Keys for the core-site.xml of Hive and Spark" },
    { PAIRS("config.s3", s3), .help = "More keys for that core-site.xml" },
    { PAIRS("config.hdfs", hdfs), .help = "More keys for that core-site.xml" },
    { PAIRS("config.mr3", mr3), .help = "Keys for Hive's mr3-site.xml" },
    { PAIRS("config.tez", tez), .help = "Keys for tez-site.xml" },
    { PAIRS("config.yarn", yarn), .help = "Keys for Hive's yarn-site.xml" },
    { PAIRS("config.hplsql", hplsql), .help = "Keys for hplsql-site.xml" },
    { PAIRS("config.rangerAudit", ranger_audit), .help = "Keys for ranger-hive-audit.xml" },
    { PAIRS("config.rangerSecurity", ranger_security), .help = "Keys for ranger-hive-security.xml" },
    { PAIRS("config.rangerSsl", ranger_ssl), .help = "Keys for ranger-hive-policymgr-ssl.xml" },
    { PAIRS("config.rangerAdmin", ranger_admin), .help = "Keys for ranger-admin-site.xml" },
    { PAIRS("config.rangerCore", ranger_core), .help = "Keys for Ranger's core-site.xml" },
    { PAIRS("config.spark", spark), .help = "Keys for spark-defaults.conf" },
    { PAIRS("config.sparkmr3", spark_mr3), .help = "Keys for Spark's mr3-site.xml" },
    { PAIRS("config.sparkHive", spark_hive), .help = "Keys for Spark's hive-site.xml" },
    { PAIRS("config.timeline", timeline), .help = "Keys for Timeline Server's yarn-site.xml" },
    { PAIRS("config.timelineCore", timeline_core), .help = "Keys for Timeline Server's core-site.xml" },
    { PAIRS("config.timelineSsl", timeline_ssl), .help = "Keys for Timeline Server's ssl-server.xml" },
};
/* clang-format on */

const OptionGroup config_overrides_group = OPTION_GROUP("Site keys", Overrides, override_rows);

void config_define_site_keys(const Options *options, Site *site)
{
    const Overrides *overrides = options_get(options, &config_overrides_group);
    const GPtrArray *const weakest_first[] = { overrides->s3, overrides->hdfs, overrides->core, overrides->hive };
    for (size_t i = 0; i < G_N_ELEMENTS(weakest_first); i++) {
        for (guint j = 0; j < weakest_first[i]->len; j++) {
            const OptionPair *pair = weakest_first[i]->pdata[j];
            site_define(site, pair->key, pair->value);
        }
    }
}

/* The keys for servers beside Hive that read the same tables. */
#include "config/rows.h"

const char *const config_engine_names[] = { "hive", "spark", "trino", NULL };

/* clang-format off */
#define SECTION ConfigEngineServers
static const Option rows[] = {
    { TEXT("engines.spark.url", spark.url), .help = "The jdbc:hive2:// URL of Spark's Thrift Server, for --engine spark" },
    { TEXT("engines.spark.userName", spark.user), .help = "The user as whom mr3ctl logs in to it" },
    { SECRET("engines.spark.password", spark.password), .help = "That user's password" },
    { TEXT("engines.trino.url", trino.url), .help = "Trino's jdbc:trino:// URL, or Presto's, for --engine trino" },
    { TEXT("engines.trino.userName", trino.user), .help = "The user as whom mr3ctl logs in to it" },
    { SECRET("engines.trino.password", trino.password), .help = "That user's password" },
};
/* clang-format on */

const OptionGroup config_engine_servers_group = OPTION_GROUP("Other engines", ConfigEngineServers, rows);

const ConfigEngineServer *config_engine_server(const ConfigEngineServers *engines, ConfigEngine engine)
{
    g_assert(engine != CONFIG_ENGINE_HIVE);
    return engine == CONFIG_ENGINE_SPARK ? &engines->spark : &engines->trino;
}

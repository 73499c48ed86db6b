#include "config/installation.h"

ConfigInstallation config_installation_read(const Options *options)
{
    const ConfigBasics *basics = options_get(options, &config_basics_group);
    return (ConfigInstallation){
        .basics = *basics,
        .metastore = *(const ConfigMetastore *)options_get(options, &config_metastore_group),
        .database = *(const ConfigDatabase *)options_get(options, &config_database_group),
        .hive = *(const ConfigHive *)options_get(options, &config_hive_group),
        .login = *(const ConfigLogin *)options_get(options, &config_login_group),
        .variables = *(const ConfigVariables *)options_get(options, &config_variables_group),
        .hive_release = basics->hive_version == CONFIG_HIVE_3 ? "3.1.3" : "4.0.0",
    };
}

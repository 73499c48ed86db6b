#include "sandbox/installation.h"

ConfigInstallation *sandbox_installation_new(const Sandbox *sandbox)
{
    /* The warehouse's URL has no other owner, so it is stored after the struct, in the same allocation. */
    size_t url_size = sizeof "file:" + strlen(sandbox->warehouse);
    ConfigInstallation *installation = g_malloc(sizeof *installation + url_size);
    char *warehouse_url = (char *)(installation + 1);
    g_snprintf(warehouse_url, url_size, "file:%s", sandbox->warehouse);

    *installation = (ConfigInstallation){
        .basics = { .hiveserver2_ip = SANDBOX_HOST,
                    .hiveserver2_port = sandbox_port(sandbox, SANDBOX_HIVESERVER2),
                    .warehouse_dir = warehouse_url },
        .metastore = { .kind = CONFIG_METASTORE_EXTERNAL,
                       .host = SANDBOX_HOST,
                       .port = sandbox_port(sandbox, SANDBOX_METASTORE) },
        .database = { .type = CONFIG_POSTGRES,
                      .host = SANDBOX_HOST,
                      .port = sandbox_port(sandbox, SANDBOX_POSTGRES),
                      .name = SANDBOX_DATABASE,
                      .user = SANDBOX_USER,
                      .password = (char *)sandbox_password(sandbox, SANDBOX_POSTGRES) },
        .login = { .user = SANDBOX_USER, .password = (char *)sandbox_password(sandbox, SANDBOX_HIVESERVER2) },
        .hive_release = SANDBOX_HIVE_VERSION,
        .metastore_password = sandbox->open_metastore ? NULL : sandbox_password(sandbox, SANDBOX_METASTORE),
    };
    return installation;
}

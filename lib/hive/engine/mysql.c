/* MySQL and MariaDB. */
#include "hive/engine/engine.h"

static const SqlSyntax syntax = {
    .backslash_escapes = true,
    .has_hash_comments = true,
    .dashes_need_blank = true,
    .has_directives = true,
};

const SqlEngine sql_engine_mysql = {
    .name = "MySQL",
    .products = (const char *const[]){ "mysql", "mariadb", NULL },
    .syntax = &syntax,
    .settings = &sql_engine_generic_settings,
};

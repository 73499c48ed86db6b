/* Apache Impala. Its scripts are read as Hive's are, and otherwise it is treated as any SQL server. */
#include "hive/engine/engine.h"

const SqlEngine sql_engine_impala = {
    .name = "Impala",
    .products = (const char *const[]){ "impala", NULL },
    .syntax = &sql_syntax_hive,
    .settings = &sql_engine_generic_settings,
};

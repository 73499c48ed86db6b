/* Trino, and Presto, from which it descends. */
#include "hive/engine/engine.h"

static char *properties_statement(const char *table)
{
    return g_strdup_printf("select * from \"%s$properties\"", table);
}

const SqlEngine sql_engine_trino = {
    .name = "Trino",
    .products = (const char *const[]){ "trino", "presto", NULL },
    .syntax = &sql_syntax_trino,
    .settings = &sql_engine_generic_settings,
    .properties_statement = properties_statement,
    .returns_deleted_rows = true,
};

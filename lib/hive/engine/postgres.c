/* PostgreSQL, and DuckDB, which uses its parser. */
#include "hive/engine/engine.h"

static const SqlSyntax syntax = {
    .has_escape_strings = true,
    .has_dollar_quotes = true,
    .has_directives = true,
};

const SqlEngine sql_engine_postgres = {
    .name = "PostgreSQL",
    .products = (const char *const[]){ "postgres", "duckdb", NULL },
    .syntax = &syntax,
    .settings = &sql_engine_generic_settings,
};

/* Any server that no other row recognises. Nothing is assumed of it beyond standard SQL. */
#include "hive/engine/engine.h"

static const SqlSyntax syntax = {
    .backslash_may_escape = true,
    .has_directives = true,
};

/* A value is SQL here, so the user may have quoted it. */
static bool needs_escaping(const char *value)
{
    return sql_value_breaks_sql(value) && !g_regex_match_simple("\\A'(?:[^'\\\\]++|'')*+'\\z", value, G_REGEX_RAW, 0);
}

const SqlEngineSettings sql_engine_generic_settings = {
    .set_command = "set",
    .syntax = { .standard = true, .time_zone_key = "timezone" },
    .keys_ignore_case = true,
    .needs_escaping = needs_escaping,
};

const SqlEngine sql_engine_generic = {
    .name = "the server",
    .syntax = &syntax,
    .settings = &sql_engine_generic_settings,
};

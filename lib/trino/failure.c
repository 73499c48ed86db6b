/* The error in a page. The servers give a name for it, and no SQLSTATE. */
#include "trino/page.h"

enum { LONGEST_MESSAGE = 16000, MOST_CAUSES = 16 };

/* The first row counts whose name matches, and its message too where it has a pattern for that. Presto calls most
 * mistakes in a statement SYNTAX_ERROR. */
static const struct {
    const char *name, *message, *state;
} states[] = {
    { "TABLE_NOT_FOUND|MISSING_TABLE", NULL, "42S02" },
    { "SYNTAX_ERROR", "Table .* does not exist", "42S02" },
    { "COLUMN_NOT_FOUND", NULL, "42S22" },
    { "SYNTAX_ERROR", "Column .* cannot be resolved", "42S22" },
    { "TABLE_ALREADY_EXISTS", NULL, "42S01" },
    { "SYNTAX_ERROR", "Table .* already exists", "42S01" },
    { "(MISSING_)?(CATALOG|SCHEMA)(_NOT_FOUND)?", NULL, "3D000" },
    { "SYNTAX_ERROR|NOT_FOUND", "(Catalog|Schema) .*(does not exist|not found)", "3D000" },
    { "DIVISION_BY_ZERO", NULL, "22012" },
    { "NUMERIC_VALUE_OUT_OF_RANGE", NULL, "22003" },
    { "INVALID_CAST_ARGUMENT", NULL, "22018" },
    { "CONSTRAINT_VIOLATION", NULL, "23000" },
    { "SYNTAX_ERROR|PERMISSION_DENIED|TYPE_MISMATCH|(FUNCTION|TYPE)_NOT_FOUND|AMBIGUOUS_NAME|MISSING_.*|EXPRESSION_NOT_"
      ".*",
      NULL, "42000" },
};

static const char *find_state(const char *name, const char *message)
{
    for (size_t i = 0; i < G_N_ELEMENTS(states); i++) {
        g_autofree char *whole = g_strdup_printf("\\A(%s)\\z", states[i].name);
        if (g_regex_match_simple(whole, name, G_REGEX_RAW, 0) &&
            (!states[i].message || g_regex_match_simple(states[i].message, message, G_REGEX_RAW, 0)))
            return states[i].state;
    }
    return "HY000";
}

static char *cut(const GString *text)
{
    return g_utf8_make_valid(text->str, (gssize)MIN(text->len, LONGEST_MESSAGE));
}

/* A message such as "Failed to list directory" leaves the reason to its causes. */
static char *describe(const json_t *failure)
{
    g_autoptr(GString) text = g_string_new(json_get_text(failure, "message"));
    const json_t *cause = json_get(failure, "failureInfo.cause");
    bool is_user_s = g_str_equal(json_get_text(failure, "errorType"), "USER_ERROR");
    for (int i = 0; cause && !is_user_s && i < MOST_CAUSES && text->len < LONGEST_MESSAGE; i++) {
        if (!strstr(text->str, json_get_text(cause, "message")))
            g_string_append_printf(text, ": %s", json_get_text(cause, "message"));
        cause = json_get(cause, "cause");
    }
    return cut(text);
}

/* NULL for a mistake of the user's, which the message explains. */
static char *format_trace(const json_t *failure)
{
    const json_t *stack = json_get(failure, "failureInfo.stack");
    if (json_array_size(stack) == 0 || g_str_equal(json_get_text(failure, "errorType"), "USER_ERROR"))
        return NULL;
    g_autoptr(GString) text = g_string_new(json_get_text(failure, "failureInfo.type"));
    for (size_t i = 0; i < json_array_size(stack) && text->len < LONGEST_MESSAGE; i++)
        g_string_append_printf(text, "\n\tat %s", json_string_value(json_array_get(stack, i)) ?: "");
    return cut(text);
}

bool trino_pages_report_failure(const TrinoPages *pages, WireFault *fault, GError **error)
{
    const char *name = json_get_text(pages->error, "errorName");
    g_autofree char *message = describe(pages->error);
    g_strlcpy(fault->state, find_state(name, message), sizeof fault->state);
    fault->code = json_get_int(pages->error, "errorCode");
    g_free(fault->trace);
    fault->trace = format_trace(pages->error);
    bool is_away = g_str_equal(name, "SERVER_STARTING_UP") || g_str_equal(name, "SERVER_SHUTTING_DOWN");
    return fail(error, is_away ? ERROR_LOST : ERROR_FAILED, "%s (%.100s)", message, name);
}

#include "results/plans.h"

#define PATH_PATTERN "\\b[a-z][a-z0-9]{1,9}:/[^\\s,\\])}]*"

struct PlanReader {
    GRegex *incidental;
    GRegex *features[SQL_PLAN_FEATURE_COUNT]; /* NULL where the engine has none */
};

static GRegex *compile(const char *pattern)
{
    return pattern ? g_regex_new(pattern, G_REGEX_RAW | G_REGEX_OPTIMIZE, 0, NULL) : NULL;
}

PlanReader *plan_reader_new(const RunHeader *header)
{
    const SqlEnginePlans *plans = run_header_engine(header)->plans;
    PlanReader *reader = g_new0(PlanReader, 1);
    g_autoptr(GString) pattern = g_string_new(PATH_PATTERN);
    const char *database = header->dataset.database;
    if (database && g_regex_match_simple("\\A\\w{1,128}\\z", database, G_REGEX_RAW, 0))
        g_string_append_printf(pattern, "|\\b%s(?=[.@:])", database);
    if (plans)
        g_string_append_printf(pattern, "|%s", plans->incidental);
    reader->incidental = compile(pattern->str);
    for (int i = 0; plans && i < SQL_PLAN_FEATURE_COUNT; i++)
        reader->features[i] = compile(plans->features[i]);
    return reader;
}

void plan_reader_free(PlanReader *reader)
{
    if (!reader)
        return;
    g_regex_unref(reader->incidental);
    for (int i = 0; i < SQL_PLAN_FEATURE_COUNT; i++)
        g_clear_pointer(&reader->features[i], g_regex_unref);
    g_free(reader);
}

char *plan_reader_normalize(const PlanReader *reader, const char *plan)
{
    g_autofree char *bytes = g_regex_replace_literal(reader->incidental, plan, -1, 0, "", 0, NULL);
    return g_utf8_make_valid(bytes ?: plan, -1);
}

static int count_matches(const GRegex *regex, const char *text)
{
    int count = 0;
    g_autoptr(GMatchInfo) match = NULL;
    for (g_regex_match(regex, text, 0, &match); g_match_info_matches(match); g_match_info_next(match, NULL))
        count++;
    return count;
}

void plan_reader_count(const PlanReader *reader, const char *plan, int counts[SQL_PLAN_FEATURE_COUNT])
{
    for (int i = 0; i < SQL_PLAN_FEATURE_COUNT; i++)
        counts[i] = reader->features[i] ? count_matches(reader->features[i], plan) : 0;
}

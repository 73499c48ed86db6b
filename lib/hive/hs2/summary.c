#include "hive/hs2/summary.h"

#include <string.h>

#define COUNTER_INDENT "   "

enum { LONGEST_LINE = 1000 };

/* ---- The table of vertices */

static GStrv split_words(const char *text)
{
    g_autofree char *trimmed = g_strstrip(g_strdup(text));
    return g_regex_split_simple(" +", trimmed, G_REGEX_RAW, 0);
}

/* Negative unless it is a number, with or without commas between its thousands. */
static double parse_figure(const char *word)
{
    g_autoptr(GString) digits = g_string_new(word);
    g_string_replace(digits, ",", "", 0);
    char *end;
    double value = g_ascii_strtod(digits->str, &end);
    return g_ascii_isdigit(*word) && !*end ? value : -1;
}

static void read_cell(Hs2Summary *summary, json_t *stage, const char *heading, const char *word)
{
    /* Only the duration has a fraction, always of zeros, and its point is that of the server's locale. */
    g_autofree char *whole = g_strndup(word, strcspn(word, ".,"));
    double value = parse_figure(word);
    if (g_str_equal(heading, "DURATION(ms)")) {
        wire_profile_set_figure(stage, "seconds", parse_figure(whole) / 1000);
    } else if (g_str_equal(heading, "CPU_TIME(ms)") && value > 0) {
        wire_profile_set_figure(stage, "cpu_seconds", value / 1000);
        summary->table_cpu_seconds += value / 1000;
    } else if (g_str_equal(heading, "GC_TIME(ms)") && value > 0) {
        summary->table_gc_seconds += value / 1000;
    } else if (g_str_equal(heading, "TOTAL_TASKS")) {
        wire_profile_set_figure(stage, "tasks", value);
    } else if (g_str_equal(heading, "INPUT_RECORDS")) {
        wire_profile_set_figure(stage, "rows_in", value);
    } else if (g_str_equal(heading, "OUTPUT_RECORDS")) {
        wire_profile_set_figure(stage, "rows_out", value);
    }
}

/* A vertex's name has blanks, so the cells are counted from the right. False when the line is no row. */
static bool read_row(Hs2Summary *summary, const char *text)
{
    g_auto(GStrv) words = split_words(text);
    guint count = g_strv_length(words), figures = g_strv_length(summary->headings) - 1;
    if (count <= figures || parse_figure(words[count - 1]) < 0)
        return false;
    g_autoptr(GString) name = g_string_new(words[0]);
    for (guint i = 1; i < count - figures; i++)
        g_string_append_printf(name, " %s", words[i]);
    json_t *stage = wire_profile_add_stage(summary->profile, name->str);
    for (guint i = 0; stage && i < figures; i++)
        read_cell(summary, stage, summary->headings[i + 1], words[count - figures + i]);
    return true;
}

/* ---- Counters */

static void read_counter(Hs2Summary *summary, const char *name, double value)
{
    static const struct {
        const char *pattern;
        DriverCounter counter;
        double unit;
    } counters[] = {
        { "RECORDS_IN_*", DRIVER_ROWS_READ, 1 },       { "INPUT_FILES_*", DRIVER_FILES_READ, 1 },
        { "SHUFFLE_BYTES", DRIVER_SHUFFLE_BYTES, 1 },  { "CPU_MILLISECONDS", DRIVER_CPU_SECONDS, 1e-3 },
        { "GC_TIME_MILLIS", DRIVER_GC_SECONDS, 1e-3 }, { "WALL_CLOCK_MILLIS", DRIVER_TASK_SECONDS, 1e-3 },
    };
    for (size_t i = 0; i < G_N_ELEMENTS(counters); i++) {
        if (g_pattern_match_simple(counters[i].pattern, name))
            wire_profile_count(summary->profile, counters[i].counter, value * counters[i].unit);
    }
    /* Each file system has SCHEME_BYTES_READ. That of FILE is mostly the shuffle's. */
    if (g_strcmp0(strchr(name, '_'), "_BYTES_READ") == 0 && !g_str_has_prefix(name, "FILE_"))
        wire_profile_count(summary->profile, DRIVER_BYTES_READ, value);
    else if (g_str_equal(name, "INPUT_SPLIT_LENGTH_BYTES"))
        summary->split_bytes += value;
    else if (g_str_equal(name, "ADDITIONAL_SPILLS_BYTES_WRITTEN"))
        summary->spilled_bytes += value;
    else if (g_str_equal(name, "ADDITIONAL_SPILL_COUNT") || g_str_equal(name, "NUM_MEM_TO_DISK_MERGES"))
        summary->spills += value;
}

static void read_line(Hs2Summary *summary, const char *text)
{
    if (summary->headings && (*text == '-' || read_row(summary, text)))
        return;
    g_clear_pointer(&summary->headings, g_strfreev);
    const char *colon = strstr(text, ": ");
    if (strstr(text, "VERTICES ") && strstr(text, "DURATION(ms)")) {
        summary->headings = split_words(text);
    } else if (!g_str_has_prefix(text, COUNTER_INDENT)) {
        summary->group_is_partial = g_str_has_prefix(text, "TaskCounter_");
    } else if (colon && !summary->group_is_partial && parse_figure(colon + 2) >= 0) {
        g_autofree char *name = g_strndup(text, (size_t)(colon - text));
        read_counter(summary, g_strchug(name), parse_figure(colon + 2));
    }
}

/* The log quotes the statement, whose further lines lack the level that starts each line of the server's own. */
void hs2_summary_read(const char *entry, void *summary)
{
    const char *level = strstr(entry, "INFO"), *colon = strstr(entry, ": ");
    if (level && colon && level < colon && strlen(entry) <= LONGEST_LINE)
        read_line(summary, colon + 2);
}

/* Uses another figure for a counter that the server lacks. */
static void count_instead(WireProfile *profile, DriverCounter counter, double amount)
{
    if (profile->counters[counter] <= 0 && amount > 0)
        wire_profile_count(profile, counter, amount);
}

void hs2_summary_finish(Hs2Summary *summary)
{
    WireProfile *profile = summary->profile;
    count_instead(profile, DRIVER_BYTES_READ, summary->split_bytes);
    count_instead(profile, DRIVER_CPU_SECONDS, summary->table_cpu_seconds);
    count_instead(profile, DRIVER_GC_SECONDS, summary->table_gc_seconds);
    /* Tez counts a task's only output among those bytes too, though nothing has overflowed. */
    if (profile->counters[DRIVER_SHUFFLE_BYTES] >= 0)
        wire_profile_count(profile, DRIVER_SPILL_BYTES, summary->spills > 0 ? summary->spilled_bytes : 0);
    g_clear_pointer(&summary->headings, g_strfreev);
}

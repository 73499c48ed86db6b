/* Two sets of rows are compared group by group, where a group is a stretch of expected rows that tie on the sort keys.
 * Within a group any order is right, so both sides are sorted, and each expected row looks for its match nearby.
 * tolerance.c compares single values. */
#include "results/rows.h"

#include <glib.h>
#include <stdint.h>
#include <xxhash.h>

#include "results/tolerance.h"

/* Rows that agree within the tolerance can sort a few places apart. */
enum { SEARCH_WINDOW = 64, MAX_SHOWN_CHARACTERS = 400 };

/* Hive and Spark give a quotient of decimals at least this many places. */
enum { MIN_QUOTIENT_SCALE = 6 };

/* How to compare rows, column by column. */
typedef struct {
    size_t width;
    char **names;
    Tolerance *tolerances;
    bool *keys; /* whether the rows are sorted by it */
    bool fixed; /* no row may move */
} Matcher;

typedef struct {
    size_t number; /* from 1 */
    char **values;
} Row;

/* What follows the first line of saved rows. */
static const char *rows_body(const char *saved)
{
    const char *end = strchr(saved, '\n');
    return end ? end + 1 : "";
}

bool rows_have_digest(const char *saved, const char *digest)
{
    uint64_t sum = 0;
    const char *line = rows_body(saved);
    for (const char *end; (end = strchr(line, '\n')); line = end + 1)
        sum += XXH3_64bits(line, (size_t)(end + 1 - line));
    return !*line && sum == g_ascii_strtoull(digest, NULL, 16);
}

static char *describe_missing(void)
{
    return g_strdup_printf(
        "the digests differ, and the saved rows are missing or damaged; only results up to %d MB are kept",
        ROWS_MAX_KEPT_BYTES >> 20);
}

static void clear_row(void *row)
{
    g_strfreev(((Row *)row)->values);
}

static void remove_padding(char *value)
{
    for (size_t length = strlen(value); length && value[length - 1] == ' '; length--)
        value[length - 1] = '\0';
}

static GArray *read_rows(const char *text)
{
    GArray *rows = g_array_new(false, false, sizeof(Row));
    g_array_set_clear_func(rows, clear_row);
    while (*text) {
        size_t length = strcspn(text, "\n");
        g_autofree char *line = g_strndup(text, length);
        /* An empty line is one empty value, where g_strsplit would find none. */
        Row row = { .number = rows->len + 1, .values = g_strsplit(length ? line : " ", "\t", -1) };
        for (char **value = row.values; *value; value++)
            remove_padding(*value);
        g_array_append_val(rows, row);
        text += length + (text[length] == '\n');
    }
    return rows;
}

/* Saved rows, taken apart. */
typedef struct {
    size_t width;
    char **names;
    ToleranceType *types;
    GArray *rows; /* Row */
} SavedRows;

static void clear_saved_rows(SavedRows *saved)
{
    g_strfreev(saved->names);
    g_free(saved->types);
    g_array_unref(saved->rows);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(SavedRows, clear_saved_rows)

static SavedRows read_saved_rows(const char *text)
{
    g_autofree char *header = g_strndup(text, strcspn(text, "\n"));
    SavedRows saved = { .names = g_strsplit(header, "\t", -1), .rows = read_rows(rows_body(text)) };
    saved.width = g_strv_length(saved.names);
    saved.types = g_new0(ToleranceType, saved.width);
    for (size_t i = 0; i < saved.width; i++) {
        char *colon = strrchr(saved.names[i], ':');
        if (colon) {
            *colon = '\0';
            saved.types[i] = tolerance_parse_type(colon + 1);
        }
    }
    return saved;
}

static bool rows_fit_header(const SavedRows *saved)
{
    for (guint i = 0; i < saved->rows->len; i++) {
        if (g_strv_length(g_array_index(saved->rows, Row, i).values) != saved->width)
            return false;
    }
    return true;
}

/* A column's type, with its scale raised to fit its values, since PostgreSQL's can have more places than its driver
 * says. A decimal that was saved with no scale has lost its final zeros, so its values cannot tell the scale. It is
 * taken to have the `other` side's, but no more than that of a quotient. */
static ToleranceType find_type(const SavedRows *saved, size_t column, ToleranceType other)
{
    ToleranceType type = saved->types[column];
    if (type.family != TOLERANCE_DECIMAL)
        return type;
    if (type.scale == TOLERANCE_SCALE_UNKNOWN) {
        bool other_has_scale = other.family == TOLERANCE_DECIMAL && other.scale != TOLERANCE_SCALE_UNKNOWN;
        type.scale = other_has_scale ? MIN(other.scale, MIN_QUOTIENT_SCALE) : MIN_QUOTIENT_SCALE;
    }
    for (guint i = 0; i < saved->rows->len; i++) {
        int places = tolerance_count_places(g_array_index(saved->rows, Row, i).values[column]);
        type.scale = MAX(type.scale, places);
    }
    return type;
}

/* A flag for each column, set for those in a list such as "3,1". */
static bool *read_columns(const char *list, size_t width)
{
    bool *listed = g_new0(bool, width);
    g_auto(GStrv) items = g_strsplit(list, ",", -1);
    for (char **item = items; width && *item; item++) {
        guint64 column;
        if (g_ascii_string_to_unsigned(*item, 10, 1, width, &column, NULL))
            listed[column - 1] = true;
    }
    return listed;
}

static Matcher make_matcher(const SavedRows *expected, const SavedRows *actual, const RowRules *rules)
{
    Matcher matcher = { .width = actual->width,
                        .names = actual->names,
                        .tolerances = g_new(Tolerance, actual->width),
                        .keys = read_columns(rules->order_by, actual->width),
                        .fixed = strchr(rules->order_by, '?') != NULL };
    g_autofree bool *quotients = read_columns(rules->quotients, matcher.width);
    for (size_t i = 0; i < matcher.width; i++) {
        ToleranceType wanted = find_type(expected, i, actual->types[i]), got = find_type(actual, i, expected->types[i]);
        if (rules->exact_decimals)
            wanted.scale = MAX(wanted.scale, got.scale);
        matcher.tolerances[i] = tolerance_between(wanted, got, quotients[i]);
    }
    return matcher;
}

static void clear_matcher(Matcher *matcher)
{
    g_free(matcher->tolerances);
    g_free(matcher->keys);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Matcher, clear_matcher)

/* The first column that differs, or the width when none does. */
static size_t first_difference(const Matcher *matcher, const Row *expected, const Row *actual)
{
    size_t i = 0;
    while (i < matcher->width && tolerance_allows(&matcher->tolerances[i], expected->values[i], actual->values[i]))
        i++;
    return i;
}

static bool keys_agree(const Matcher *matcher, const Row *a, const Row *b)
{
    for (size_t i = 0; i < matcher->width; i++) {
        if (matcher->keys[i] && !tolerance_allows(&matcher->tolerances[i], a->values[i], b->values[i]))
            return false;
    }
    return true;
}

/* Exact columns decide first, so that rounding moves a row as little as it can. */
static int compare_rows(const void *left, const void *right, void *context)
{
    const Matcher *matcher = context;
    const Row *a = left, *b = right;
    int order = 0;
    for (int exact = 1; exact >= 0; exact--) {
        for (size_t i = 0; !order && i < matcher->width; i++) {
            if (tolerance_is_exact(&matcher->tolerances[i]) == exact)
                order = tolerance_order(&matcher->tolerances[i], a->values[i], b->values[i]);
        }
    }
    return order;
}

static char *show_row(const Row *row)
{
    g_autofree char *joined = g_strjoinv(" | ", row->values);
    g_autofree char *valid = g_utf8_make_valid(joined, -1);
    if (g_utf8_strlen(valid, -1) <= MAX_SHOWN_CHARACTERS)
        return g_steal_pointer(&valid);
    g_autofree char *start = g_utf8_substring(valid, 0, MAX_SHOWN_CHARACTERS);
    return g_strconcat(start, "...", NULL);
}

static char *describe_difference(const Matcher *matcher, const Row *expected, const Row *actual)
{
    size_t column = first_difference(matcher, expected, actual);
    g_autofree char *wanted = show_row(expected);
    g_autofree char *got = show_row(actual);
    return g_strdup_printf("row %zu differs in column %zu (%s)\n  expected: %s\n  got:      %s", actual->number,
                           column + 1, matcher->names[column], wanted, got);
}

/* Compares two groups of rows as multisets. */
static char *group_difference(const Matcher *matcher, Row *expected, Row *actual, size_t count)
{
    qsort_r(expected, count, sizeof(Row), compare_rows, (void *)matcher);
    qsort_r(actual, count, sizeof(Row), compare_rows, (void *)matcher);
    for (size_t i = 0; i < count; i++) {
        size_t match = i, limit = MIN(count, i + SEARCH_WINDOW);
        while (match < limit && first_difference(matcher, &expected[i], &actual[match]) < matcher->width)
            match++;
        if (match == limit)
            return describe_difference(matcher, &expected[i], &actual[i]);
        Row matched = actual[match];
        memmove(&actual[i + 1], &actual[i], (match - i) * sizeof(Row));
        actual[i] = matched;
    }
    return NULL;
}

static char *common_difference(const Matcher *matcher, Row *expected, Row *actual, size_t count)
{
    char *difference = NULL;
    for (size_t start = 0, end = 0; !difference && start < count; start = end) {
        end = start + 1;
        while (end < count && !matcher->fixed && keys_agree(matcher, &expected[end - 1], &expected[end]))
            end++;
        difference = group_difference(matcher, expected + start, actual + start, end - start);
    }
    return difference;
}

char *rows_difference(const char *expected, const char *actual, const RowRules *rules)
{
    if (g_str_equal(expected, actual))
        return NULL;
    g_auto(SavedRows) expected_rows = read_saved_rows(expected);
    g_auto(SavedRows) actual_rows = read_saved_rows(actual);
    if (expected_rows.width != actual_rows.width)
        return g_strdup_printf("expected %zu columns, got %zu", expected_rows.width, actual_rows.width);
    if (!rows_fit_header(&expected_rows) || !rows_fit_header(&actual_rows))
        return g_strdup("the saved rows are damaged: one has another number of columns than the first line");
    g_auto(Matcher) matcher = make_matcher(&expected_rows, &actual_rows, rules);

    GArray *wanted = expected_rows.rows, *got = actual_rows.rows;
    guint common = MIN(wanted->len, got->len);
    g_autofree char *difference = common_difference(&matcher, (Row *)wanted->data, (Row *)got->data, common);
    if (wanted->len == got->len)
        return g_steal_pointer(&difference);
    if (!difference) {
        g_autofree char *row = show_row(&g_array_index(wanted->len > common ? wanted : got, Row, common));
        difference = g_strdup_printf("row %u is %s: %s", common + 1, wanted->len > common ? "missing" : "extra", row);
    }
    return g_strdup_printf("expected %u rows, got %u; %s", wanted->len, got->len, difference);
}

/* A key that is not a column may be made from any. */
static bool has_null_key(const Matcher *matcher, const GArray *rows)
{
    for (guint i = 0; i < rows->len; i++) {
        for (size_t column = 0; column < matcher->width; column++) {
            if ((matcher->keys[column] || matcher->fixed) &&
                g_str_equal(g_array_index(rows, Row, i).values[column], "\\N"))
                return true;
        }
    }
    return false;
}

bool rows_limit_explains_difference(const char *expected, const char *actual, const RowRules *rules, bool nulls_differ)
{
    size_t count = rules->limit;
    if (count == 0)
        return false;
    g_auto(SavedRows) expected_rows = read_saved_rows(expected);
    g_auto(SavedRows) actual_rows = read_saved_rows(actual);
    if (expected_rows.rows->len != count || actual_rows.rows->len != count)
        return false;
    if (expected_rows.width != actual_rows.width || !rows_fit_header(&expected_rows) || !rows_fit_header(&actual_rows))
        return false;
    g_auto(Matcher) matcher = make_matcher(&expected_rows, &actual_rows, rules);
    if (nulls_differ && (has_null_key(&matcher, expected_rows.rows) || has_null_key(&matcher, actual_rows.rows)))
        return true;

    Row *wanted = (Row *)expected_rows.rows->data, *got = (Row *)actual_rows.rows->data;
    const Row *last = &wanted[count - 1];
    size_t before_tie = count;
    while (before_tie > 0 && keys_agree(&matcher, last, &wanted[before_tie - 1]) &&
           keys_agree(&matcher, last, &got[before_tie - 1]))
        before_tie--;
    g_autofree char *before = group_difference(&matcher, wanted, got, before_tie);
    g_autofree char *within = group_difference(&matcher, wanted + before_tie, got + before_tie, count - before_tie);
    return within && !before;
}

RowsAgreement rows_judge(const char *first, const char *second, const RowRules *known, bool nulls_differ, bool in_order,
                         char **difference)
{
    if (!first || !second) {
        *difference = describe_missing();
        return ROWS_DIFFER;
    }
    RowRules rounded = *known;
    rounded.exact_decimals = false;
    /* Ties can be told from a wrong order only when all the sort keys are known, and are columns. */
    RowRules rules = rounded;
    if (!in_order || nulls_differ || strchr(known->order_by, '?'))
        rules.order_by = "-";
    g_autofree char *found = rows_difference(first, second, &rules);
    if (!found)
        return ROWS_AGREE;
    if (rows_limit_explains_difference(first, second, &rounded, nulls_differ))
        return ROWS_ARE_NOT_COMPARABLE;
    *difference = g_strconcat(found, nulls_differ ? "\n  the two servers sort NULLs differently" : "", NULL);
    return ROWS_DIFFER;
}

#include "runner/selection.h"

#include "base/log.h"
#include "base/spelling.h"
#include "runner/query_sources.h"

enum { WHOLE = 0 };

/* A query, or one of its timed statements. */
typedef struct {
    const QuerySource *source;
    int64_t part; /* from 1, or WHOLE */
} Choice;

typedef struct {
    const QuerySelection *selection;
    GPtrArray *sources;
    GPtrArray *offered; /* of QuerySource *: those that an item can name, which leaves out all streams but the first */
    GArray *streams;    /* of int64_t: the numbers of dsqgen's streams, in order */
    GArray *chosen, *skipped; /* of Choice */
} Chooser;

static void clear_chooser(Chooser *chooser)
{
    g_clear_pointer(&chooser->sources, g_ptr_array_unref);
    g_ptr_array_unref(chooser->offered);
    g_array_unref(chooser->streams);
    g_array_unref(chooser->chosen);
    g_array_unref(chooser->skipped);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Chooser, clear_chooser)

static int compare_numbers(const void *left, const void *right)
{
    uint64_t a = *(const uint64_t *)left, b = *(const uint64_t *)right; /* none sorts last */
    return (a > b) - (a < b);
}

static int compare_choices(const void *left, const void *right)
{
    return compare_numbers(&((const Choice *)left)->source->number, &((const Choice *)right)->source->number);
}

static void offer_sources(Chooser *chooser)
{
    for (guint i = 0; i < chooser->sources->len; i++) {
        const QuerySource *source = chooser->sources->pdata[i];
        if (source->stream >= 0 && !source->stray &&
            !g_array_binary_search(chooser->streams, &source->stream, compare_numbers, NULL)) {
            g_array_append_val(chooser->streams, source->stream);
            g_array_sort(chooser->streams, compare_numbers);
        }
    }
    for (guint i = 0; i < chooser->sources->len; i++) {
        QuerySource *source = chooser->sources->pdata[i];
        if (source->stream < 0 || (!source->stray && source->stream == g_array_index(chooser->streams, int64_t, 0)))
            g_ptr_array_add(chooser->offered, source);
    }
}

static void add_choice(GArray *choices, const QuerySource *source, int64_t part)
{
    g_array_append_vals(choices, &(Choice){ .source = source, .part = part }, 1);
}

/* Adds the queries with numbers from `low` to `high`, in order of number, and returns whether there are any. */
static bool add_range(const Chooser *chooser, int64_t low, int64_t high, GArray *choices)
{
    g_autoptr(GArray) found = g_array_new(false, false, sizeof(Choice));
    for (guint i = 0; i < chooser->offered->len; i++) {
        const QuerySource *source = chooser->offered->pdata[i];
        if (!source->stray && source->number >= low && source->number <= high)
            add_choice(found, source, WHOLE);
    }
    g_array_sort(found, compare_choices);
    g_array_append_vals(choices, found->data, found->len);
    return found->len > 0;
}

static const char *describe_folder(const Chooser *chooser)
{
    return chooser->selection->folder ? chooser->selection->folder : "the built-in queries, which go from 1 to 99";
}

static bool check_exists(const Chooser *chooser, int64_t number, GError **error)
{
    g_autoptr(GArray) found = g_array_new(false, false, sizeof(Choice));
    if (add_range(chooser, number, number, found))
        return true;
    return fail(error, ERROR_USAGE, "there is no query%" G_GINT64_FORMAT ".sql in %s", number,
                describe_folder(chooser));
}

/* By its label, or by its file's name with or without .sql. */
static const QuerySource *find_named(const Chooser *chooser, const char *name)
{
    const QuerySource *in_other_case = NULL;
    g_autofree char *as_file = g_strconcat(name, ".sql", NULL);
    for (guint i = 0; i < chooser->offered->len; i++) {
        const QuerySource *source = chooser->offered->pdata[i];
        g_autofree char *label = query_file_label(source->file);
        if (g_str_equal(name, label) || g_str_equal(name, source->file))
            return source;
        if (g_ascii_strcasecmp(name, label) == 0 || g_ascii_strcasecmp(name, source->file) == 0 ||
            g_ascii_strcasecmp(as_file, source->file) == 0)
            in_other_case = source;
    }
    return in_other_case;
}

static bool read_number(const char *text, int64_t *number)
{
    return g_ascii_isdigit(*text) && g_ascii_string_to_signed(text, 10, 0, INT64_MAX, number, NULL);
}

/* Splits 14a, 14-1 or daily-2 into the query's name, which it returns, and the statement's place. */
static char *split_part(const char *item, int64_t *part)
{
    size_t length = strlen(item);
    const char *dash = strrchr(item, '-');
    if (dash && read_number(dash + 1, part))
        return g_strndup(item, (size_t)(dash - item));
    if (length < 2 || !g_ascii_isalpha(item[length - 1]) || !g_ascii_isdigit(item[length - 2]))
        return NULL;
    *part = g_ascii_tolower(item[length - 1]) - 'a' + 1;
    return g_strndup(item, length - 1);
}

static bool refuse_unknown(const Chooser *chooser, const char *item, GError **error)
{
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    for (guint i = 0; i < chooser->offered->len; i++) {
        g_autofree char *label = query_file_label(((QuerySource *)chooser->offered->pdata[i])->file);
        if (!g_ascii_isdigit(*label))
            g_strv_builder_add(builder, label);
    }
    g_auto(GStrv) labels = g_strv_builder_end(builder);
    g_autofree char *suggestion = spelling_suggest(item, (const char *const *)labels);
    return fail(error, ERROR_USAGE, "there is no query \"%s\" in %s.%s", item, describe_folder(chooser), suggestion);
}

/* Numbers that are `optional` need not exist. */
static bool add_item(const Chooser *chooser, const char *item, bool optional, GArray *choices, GError **error)
{
    int64_t low, high = 0;
    bool is_number = read_number(item, &low);
    if (is_number && add_range(chooser, low, low, choices))
        return true;
    const QuerySource *source = find_named(chooser, item);
    if (source) {
        add_choice(choices, source, WHOLE);
        return true;
    }
    if (is_number)
        return optional || check_exists(chooser, low, error);

    g_autofree char *start = split_part(item, &high);
    if (start && strchr(item, '-') && read_number(start, &low) && low <= high) {
        add_range(chooser, low, high, choices);
        return optional || (check_exists(chooser, low, error) && check_exists(chooser, high, error));
    }
    source = start && high > 0 ? find_named(chooser, start) : NULL;
    if (!source)
        return refuse_unknown(chooser, item, error);
    add_choice(choices, source, high);
    return true;
}

static bool add_items(const Chooser *chooser, const GPtrArray *items, bool optional, GArray *choices, GError **error)
{
    for (guint i = 0; i < items->len; i++) {
        if (!add_item(chooser, items->pdata[i], optional, choices, error))
            return false;
    }
    return true;
}

static void add_all(Chooser *chooser)
{
    for (guint i = 0; i < chooser->offered->len; i++) {
        const QuerySource *source = chooser->offered->pdata[i];
        if (!source->stray)
            add_choice(chooser->chosen, source, WHOLE);
    }
}

static void warn_of_strays(const Chooser *chooser)
{
    const char *last = "";
    for (guint i = 0; i < chooser->sources->len; i++) {
        const QuerySource *source = chooser->sources->pdata[i];
        if (source->stray && !g_str_equal(source->path, last)) {
            g_autofree char *file = g_filename_display_basename(source->path);
            log_warning("%s is left out, since it is not named like query1.sql", file);
        }
        last = source->path;
    }
}

static bool choose(Chooser *chooser, GError **error)
{
    const QuerySelection *selection = chooser->selection;
    if (!add_items(chooser, selection->skip, true, chooser->skipped, error))
        return false;
    if (selection->list->len)
        return add_items(chooser, selection->list, false, chooser->chosen, error);

    warn_of_strays(chooser);
    int64_t start = selection->start, end = selection->end;
    if ((start >= 0 && !check_exists(chooser, start, error)) || (end >= 0 && !check_exists(chooser, end, error)))
        return false;
    if (start < 0 && end < 0) {
        add_all(chooser);
    } else if (end >= 0 && start > end) {
        add_range(chooser, start, INT64_MAX, chooser->chosen);
        add_range(chooser, 0, end, chooser->chosen);
    } else {
        add_range(chooser, start, end < 0 ? INT64_MAX : end, chooser->chosen);
    }
    return true;
}

/* How many of the choices take in that part of a query. */
static int count_covering(const GArray *choices, const QuerySource *source, int64_t part)
{
    int count = 0;
    for (guint i = 0; i < choices->len; i++) {
        const Choice *choice = &g_array_index(choices, Choice, i);
        count += choice->source == source && (choice->part == WHOLE || choice->part == part);
    }
    return count;
}

static bool check_parts(const GArray *choices, const QuerySource *source, int count, GError **error)
{
    for (guint i = 0; i < choices->len; i++) {
        const Choice *choice = &g_array_index(choices, Choice, i);
        if (choice->source == source && choice->part > count)
            return fail(error, ERROR_USAGE,
                        "%s has no statement %" G_GINT64_FORMAT "; for a range that wraps around, use --querystart and "
                        "--queryend",
                        source->file, choice->part);
    }
    return true;
}

/* Reads `version`, which is `source` or its like in another stream, and drops the statements that are not chosen. */
static Query *read_chosen(const Chooser *chooser, const QuerySource *source, const QuerySource *version, GError **error)
{
    g_autoptr(Query) query = query_source_read(version, chooser->selection->dialect, error);
    if (!query)
        return NULL;
    int count = query_count_timed(query);
    if (!check_parts(chooser->chosen, source, count, error) || !check_parts(chooser->skipped, source, count, error))
        return NULL;
    for (guint i = query->statements->len; i-- > 0;) {
        const Statement *statement = query->statements->pdata[i];
        if (!statement->name)
            continue;
        int part = count--;
        int times = count_covering(chooser->skipped, source, part) ? 0 : count_covering(chooser->chosen, source, part);
        if (times > 1) {
            error_set(error, ERROR_USAGE, "query %s (%s) is chosen twice; use --repeat or -n to run it again",
                      statement->name, query->file);
            return NULL;
        }
        if (times == 0)
            g_ptr_array_remove_index(query->statements, i);
    }
    return g_steal_pointer(&query);
}

static const QuerySource *find_version(const Chooser *chooser, const QuerySource *source, int64_t stream)
{
    for (guint i = 0; i < chooser->sources->len; i++) {
        const QuerySource *other = chooser->sources->pdata[i];
        if (other->stream == stream && g_str_equal(other->file, source->file))
            return other;
    }
    return NULL;
}

static bool have_same_shape(const Query *a, const Query *b)
{
    if (a->statements->len != b->statements->len)
        return false;
    for (guint i = 0; i < a->statements->len; i++) {
        const Statement *one = a->statements->pdata[i], *other = b->statements->pdata[i];
        if (one->number != other->number || g_strcmp0(one->name, other->name) != 0)
            return false;
    }
    return true;
}

/* The standard keeps the first stream for the sequential test. With no more streams than are run, it serves the last.
 */
static bool read_versions(const Chooser *chooser, const QuerySource *source, Query *query, GError **error)
{
    guint wanted = (guint)chooser->selection->streams, count = chooser->streams->len;
    if (source->stream < 0 || count < 2 || wanted == 0)
        return true;
    if (count < wanted)
        return fail(error, ERROR_USAGE, "%s has %u streams, and --streams asks for %u; give dsqgen -streams %u",
                    describe_folder(chooser), count, wanted, wanted + 1);
    for (guint i = 1; i <= wanted; i++) {
        int64_t stream = g_array_index(chooser->streams, int64_t, i % count);
        const QuerySource *other = find_version(chooser, source, stream);
        if (!other)
            return fail(error, ERROR_USAGE, "stream %" G_GINT64_FORMAT " lacks %s; leave it out with --queryskip",
                        stream, source->file);
        Query *version = read_chosen(chooser, source, other, error);
        if (!version)
            return false;
        g_ptr_array_add(query->versions, version);
        if (!have_same_shape(query, version))
            return fail(error, ERROR_USAGE, "%s and %s differ in their number of statements for %s", source->path,
                        other->path, source->file);
    }
    return true;
}

/* RunRecorder are kept by name, so two statements must not share one. */
static bool claim_names(GHashTable *names, const Query *query, GError **error)
{
    for (guint i = 0; i < query->statements->len; i++) {
        const Statement *statement = query->statements->pdata[i];
        if (statement->name && !g_hash_table_add(names, statement->name))
            return fail(error, ERROR_USAGE, "two statements are called %s, one of them in %s; rename it or remove it",
                        statement->name, query->file);
    }
    return true;
}

static bool read_all_chosen(const Chooser *chooser, GPtrArray *queries, GError **error)
{
    g_autoptr(GHashTable) done = g_hash_table_new(NULL, NULL);
    g_autoptr(GHashTable) names = g_hash_table_new(g_str_hash, g_str_equal);
    for (guint i = 0; i < chooser->chosen->len; i++) {
        const QuerySource *source = g_array_index(chooser->chosen, Choice, i).source;
        if (count_covering(chooser->skipped, source, WHOLE) || !g_hash_table_add(done, (void *)source))
            continue;
        g_autoptr(Query) query = read_chosen(chooser, source, source, error);
        if (!query)
            return false;
        if (query->statements->len == 0)
            continue;
        if (!read_versions(chooser, source, query, error) || !claim_names(names, query, error))
            return false;
        g_ptr_array_add(queries, g_steal_pointer(&query));
    }
    if (g_hash_table_size(names) == 0)
        return fail(error, ERROR_USAGE, "the selection leaves no query to run");
    return true;
}

GPtrArray *selection_load(const QuerySelection *selection, GError **error)
{
    g_auto(Chooser) chooser = { .selection = selection,
                                .sources = query_sources_list(selection->folder, error),
                                .offered = g_ptr_array_new(),
                                .streams = g_array_new(false, false, sizeof(int64_t)),
                                .chosen = g_array_new(false, false, sizeof(Choice)),
                                .skipped = g_array_new(false, false, sizeof(Choice)) };
    if (!chooser.sources)
        return NULL;
    if (chooser.sources->len == 0) {
        error_set(error, ERROR_USAGE, "%s has no .sql files", selection->folder);
        return NULL;
    }
    offer_sources(&chooser);
    g_autoptr(GPtrArray) queries = g_ptr_array_new_with_free_func((GDestroyNotify)query_free);
    if (!choose(&chooser, error) || !read_all_chosen(&chooser, queries, error))
        return NULL;
    return g_steal_pointer(&queries);
}

/* Any text as a file's name, a stream, a list of queries, a sweep or a SET statement, and any choice and order of
 * queries. */
#include "runner/assignment.h"
#include "runner/query_sources.h"
#include "runner/secrets.h"
#include "runner/selection.h"
#include "runner/sweep.h"
#include "tests/fuzz/fuzz.h"

enum { START, END, LISTED, SKIPPED, ORDER, STREAM, SELECTION_BYTES };

/* Loading queries is slow, so only inputs of one length are tried as an item, such as 14-2. */
enum { ITEM_BYTES = 4 };

/* Every stream has each chosen query once, and none that was skipped. */
static void check_sequence(const uint8_t *choice)
{
    g_autoptr(GPtrArray) list = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GPtrArray) skip = g_ptr_array_new_with_free_func(g_free);
    if (choice[LISTED] < 128)
        g_ptr_array_add(list, g_strdup_printf("%d-%d", choice[LISTED], choice[START]));
    g_ptr_array_add(skip, g_strdup_printf("%d", choice[SKIPPED]));
    QuerySelection selection = {
        .list = list, .start = choice[START] - 1, .end = choice[END] - 1, .skip = skip, .dialect = &sql_syntax_hive
    };
    g_autoptr(GPtrArray) queries = selection_load(&selection, NULL);
    if (!queries)
        return;
    g_autoptr(GPtrArray) ordered = queries_for_stream(queries, choice[ORDER] % (ORDER_ROTATED + 1), choice[STREAM]);
    g_assert_cmpuint(ordered->len, ==, queries->len);
    for (guint i = 0; i < queries->len; i++) {
        const Query *query = queries->pdata[i];
        g_assert_true(g_ptr_array_find(ordered, query, NULL) && query->number != choice[SKIPPED]);
    }
}

static void check_item(char *item)
{
    g_autoptr(GPtrArray) list = g_ptr_array_new();
    g_autoptr(GPtrArray) none = g_ptr_array_new();
    g_ptr_array_add(list, item);
    g_autoptr(GPtrArray) queries =
        selection_load(&(QuerySelection){ .list = list, .skip = none, .dialect = &sql_syntax_hive }, NULL);
    g_assert_true(!queries || queries->len > 0);
}

/* A stream's parts follow each other without a gap. */
static void check_stream(const char *text)
{
    g_autoptr(GPtrArray) parts = query_sources_new();
    if (!query_sources_add_stream(parts, "query_0.sql", text))
        return;
    size_t end = ((QuerySource *)parts->pdata[0])->preamble;
    for (guint i = 0; i < parts->len; i++) {
        const QuerySource *part = parts->pdata[i];
        g_assert_cmpuint(part->start, ==, end);
        end = part->end;
    }
    g_assert_cmpuint(end, ==, strlen(text));
}

static void check_sweep(char **words)
{
    g_autoptr(GPtrArray) texts = g_ptr_array_new();
    for (; *words; words++)
        g_ptr_array_add(texts, *words);
    g_autoptr(Sweep) sweep = sweep_parse(texts, NULL);
    for (guint i = 0; sweep && i < sweep->variants->len; i++)
        g_assert_cmpuint(g_strv_length(((SweepVariant *)sweep->variants->pdata[i])->values), ==, texts->len);
}

static void check_statement(const char *text)
{
    for (OdbcEngine engine = ENGINE_OTHER; engine <= ENGINE_SPARK; engine++)
        g_array_unref(assignments_parse(text, engine));
    const char *end = text + strlen(text);
    for (char *name; (name = odbc_next_reference(&text, end)); g_free(name))
        g_assert_true(*name && text <= end && text[-1] == '}');
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    if (size == SELECTION_BYTES)
        check_sequence(data);
    g_autofree char *text = g_strndup((const char *)data, size);
    g_free(query_file_label(text));
    g_auto(GStrv) words = g_strsplit(text, " ", -1);
    if (size == ITEM_BYTES)
        check_item(text);
    if (strstr(text, "using template"))
        check_stream(text);
    check_sweep(words);
    check_statement(text);
    g_free(secrets_command_line((int)g_strv_length(words), words, NULL));
    return 0;
}

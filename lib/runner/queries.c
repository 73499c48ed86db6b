#include "runner/queries.h"

#include <xxhash.h>

#include "base/embedded.h"
#include "base/file.h"
#include "hive/sql/script.h"

const char *const query_order_names[] = { "listed", "standard", "rotated", NULL };

static void free_statement(void *pointer)
{
    Statement *statement = pointer;
    g_free(statement->name);
    g_free(statement->text);
    g_free(statement->hash);
    g_free(statement);
}

void query_free(Query *query)
{
    if (!query)
        return;
    g_free(query->file);
    g_ptr_array_unref(query->statements);
    g_ptr_array_unref(query->versions);
    g_free(query);
}

static bool prepares_session(const char *text)
{
    return sqltext_starts_with(text, (const char *const[]){ "set", "reset", "use", "add", NULL });
}

static void name_statements(Query *query)
{
    g_autofree char *label = query_file_label(query->file);
    int total = 0, count = 0;
    for (guint i = 0; i < query->statements->len; i++)
        total += !prepares_session(((Statement *)query->statements->pdata[i])->text);
    for (guint i = 0; i < query->statements->len; i++) {
        Statement *statement = query->statements->pdata[i];
        if (!prepares_session(statement->text))
            statement->name = total == 1 ? g_strdup(label) : g_strdup_printf("%s-%d", label, ++count);
    }
}

Query *query_parse(const char *path, const char *file, const char *script, SqlDialect dialect, GError **error)
{
    g_autoptr(GPtrArray) parts = script_parse(script, path, dialect, QUERY_MAX_BYTES, NULL, error);
    if (!parts)
        return NULL;
    if (parts->len > QUERY_MAX_STATEMENTS) {
        error_set(error, ERROR_USAGE, "%s has more than %d statements; check that it is the right file", path,
                  QUERY_MAX_STATEMENTS);
        return NULL;
    }
    Query *query = g_new0(Query, 1);
    query->file = g_strdup(file);
    query->versions = g_ptr_array_new_with_free_func((GDestroyNotify)query_free);
    query->number = query_file_number(query->file);
    query->statements = g_ptr_array_new_with_free_func(free_statement);
    for (guint i = 0; i < parts->len; i++) {
        const ScriptStep *step = parts->pdata[i];
        if (step->kind != STEP_STATEMENT)
            continue;
        const char *text = step->text;
        Statement *statement = g_new(Statement, 1);
        *statement = (Statement){ .query = query, .number = (int)query->statements->len + 1, .text = g_strdup(text) };
        statement->hash = g_strdup_printf("%016" G_GINT64_MODIFIER "x", XXH3_64bits(text, strlen(text)));
        g_ptr_array_add(query->statements, statement);
    }
    name_statements(query);
    return query;
}

Query *query_read(const char *path, SqlDialect dialect, GError **error)
{
    g_autofree char *script = file_read_text(path, QUERY_MAX_BYTES, error);
    g_autofree char *file = g_filename_display_basename(path);
    return script ? query_parse(path, file, script, dialect, error) : NULL;
}

GPtrArray *queries_statements(const GPtrArray *queries)
{
    GPtrArray *statements = g_ptr_array_new();
    for (guint i = 0; i < queries->len; i++)
        g_ptr_array_extend(statements, ((Query *)queries->pdata[i])->statements, NULL, NULL);
    return statements;
}

GPtrArray *queries_every_statement(const GPtrArray *queries)
{
    GPtrArray *statements = queries_statements(queries);
    for (guint i = 0; i < queries->len; i++)
        g_ptr_array_extend_and_steal(statements, queries_statements(((Query *)queries->pdata[i])->versions));
    return statements;
}

bool queries_have_versions(const GPtrArray *queries)
{
    for (guint i = 0; i < queries->len; i++) {
        if (((Query *)queries->pdata[i])->versions->len)
            return true;
    }
    return false;
}

int query_count_timed(const Query *query)
{
    int count = 0;
    for (guint i = 0; i < query->statements->len; i++)
        count += ((Statement *)query->statements->pdata[i])->name != NULL;
    return count;
}

GPtrArray *queries_read_table(const char *path)
{
    GPtrArray *table = g_ptr_array_new_with_free_func((GDestroyNotify)g_strfreev);
    g_auto(GStrv) lines = g_strsplit(embedded_find(path)->text, "\n", -1);
    for (char **line = lines; *line && **line; line++)
        g_ptr_array_add(table, g_strsplit(*line, "\t", -1));
    return table;
}

/* Queries that the standard does not know go last. */
static int compare_places(const void *left, const void *right, void *numbers)
{
    int64_t a = (*(Query *const *)left)->number, b = (*(Query *const *)right)->number;
    for (char **number = numbers; *number && a != b; number++) {
        int64_t next = g_ascii_strtoll(*number, NULL, 10);
        if (next == a || next == b)
            return next == a ? -1 : 1;
    }
    return 0;
}

static int compare_places_in_stream(const void *left, const void *right)
{
    return (*(Query *const *)left)->place - (*(Query *const *)right)->place;
}

GPtrArray *queries_for_stream(const GPtrArray *queries, QueryOrder order, int stream)
{
    GPtrArray *ordered = g_ptr_array_new();
    guint shift = order == ORDER_ROTATED && stream > 0 ? (guint)stream - 1 : 0;
    for (guint i = 0; i < queries->len; i++) {
        Query *query = queries->pdata[(i + shift) % queries->len];
        g_ptr_array_add(ordered, stream > 0 && query->versions->len ? query->versions->pdata[stream - 1] : query);
    }
    if (order == ORDER_STANDARD && queries_have_versions(queries)) {
        g_ptr_array_sort(ordered, compare_places_in_stream);
    } else if (order == ORDER_STANDARD) {
        g_autoptr(GPtrArray) orders = queries_read_table("queries/stream-order.tsv");
        char **row = orders->pdata[(guint)stream % orders->len];
        g_ptr_array_sort_with_data(ordered, compare_places, row + 1);
    }
    return ordered;
}

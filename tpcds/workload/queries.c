#include "tpcds/workload/queries.h"

#include "base/embedded.h"
#include "runner/probe.h"
#include "runner/sources.h"

void tpcds_queries_list(GPtrArray *sources)
{
    for (const EmbeddedFile *file = embedded_files; file->path; file++) {
        if (g_str_has_prefix(file->path, "queries/query"))
            run_sources_add_text(sources, file->path, file->text);
    }
}

static int compare_in_permutation(const void *left, const void *right, void *permutation)
{
    int64_t a = (*(RunQuery *const *)left)->number, b = (*(RunQuery *const *)right)->number;
    for (char **number = permutation; *number && a != b; number++) {
        int64_t next = g_ascii_strtoll(*number, NULL, 10);
        if (next == a || next == b)
            return next == a ? -1 : 1;
    }
    return 0;
}

void tpcds_queries_sort_stream(GPtrArray *queries, int stream)
{
    /* A line has the number of a stream, and then those of its queries. Further streams use the lines again. */
    g_autoptr(GPtrArray) lines = embedded_read_table("queries/stream-order.tsv");
    char **line = lines->pdata[(guint)stream % lines->len];
    g_ptr_array_sort_with_data(queries, compare_in_permutation, line + 1);
}

static bool customer_has_column(OdbcConnection *connection, const char *column, bool *present, GError **error)
{
    g_autofree char *sql = g_strdup_printf("select %s from customer limit 1", column);
    g_autoptr(GPtrArray) rows = NULL;
    if (!run_probe_query(connection, sql, &rows, error))
        return false;
    *present = rows != NULL;
    return true;
}

/* Tables that other kits made may have another name for the last column of customer. */
bool tpcds_queries_adapt(const GPtrArray *queries, OdbcConnection *connection, GError **error)
{
    static const char ours[] = "c_last_review_date_sk", theirs[] = "c_last_review_date";
    g_autoptr(GPtrArray) statements = run_queries_list_statements(queries);
    for (guint i = 0; i < statements->len; i++) {
        RunStatement *statement = statements->pdata[i];
        if (!strstr(statement->text, ours))
            continue;
        bool has_ours, has_theirs = false;
        if (!customer_has_column(connection, ours, &has_ours, error))
            return false;
        if (!has_ours && !customer_has_column(connection, theirs, &has_theirs, error))
            return false;
        if (!has_theirs)
            continue;
        GString *text = g_string_new(statement->text);
        g_string_replace(text, ours, theirs, 0);
        g_free(statement->text);
        statement->text = g_string_free(text, false);
    }
    return true;
}

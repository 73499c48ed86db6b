#include "runner/answers.h"

#include "base/embedded.h"
#include "results/record_file.h"

/* The columns of queries/answers/index.tsv that are used here. */
enum { INDEX_STATEMENT = 0, INDEX_ORDER_BY = 3, INDEX_TYPES = 6, INDEX_QUOTIENTS = 7 };

struct Answers {
    GPtrArray *index;       /* the lines of the index, each as GStrv */
    RunRecord *other;       /* the other run's record; NULL for the built-in answers */
    GHashTable *executions; /* by name: the other run's first good execution */
    bool built_in_queries;
};

static GPtrArray *read_index(void)
{
    return queries_read_table("queries/answers/index.tsv");
}

/* The index's line for a statement such as 7, 14b or 14-2; NULL when it has none. */
static char **find_entry(const GPtrArray *index, const char *statement_name)
{
    char *part;
    guint64 number = g_ascii_strtoull(statement_name, &part, 10);
    const char *letter = part;
    if (g_str_equal(part, "-1"))
        letter = "a";
    else if (g_str_equal(part, "-2"))
        letter = "b";
    g_autofree char *name = g_strdup_printf("%02" G_GUINT64_FORMAT "%s", number, letter);
    for (guint i = 1; i < index->len; i++) {
        char **entry = index->pdata[i];
        if (g_str_equal(entry[INDEX_STATEMENT], name))
            return entry;
    }
    return NULL;
}

static void index_executions(Answers *answers)
{
    for (guint i = answers->other ? answers->other->executions->len : 0; i-- > 0;) {
        RunExecution *execution = run_record_execution(answers->other, i);
        if (execution->name && execution->digest && !run_execution_is_faulty(execution))
            g_hash_table_insert(answers->executions, (char *)execution->name, execution);
    }
}

static bool check_known(const Answers *answers, const Statement *statement, GError **error)
{
    const char *file = statement->query->file;
    if (answers->other)
        return g_hash_table_contains(answers->executions, statement->name) ||
               fail(error, ERROR_USAGE, "%s has no answer for query %s; leave %s out, as with --queryskip",
                    answers->other->folder, statement->name, file);
    return find_entry(answers->index, statement->name) ||
           fail(error, ERROR_USAGE, "there is no built-in answer for query %s in %s; use --validate-against",
                statement->name, file);
}

Answers *answers_open(const char *folder, const GPtrArray *queries, bool built_in_queries, GError **error)
{
    g_autoptr(Answers) answers = g_new(Answers, 1);
    *answers = (Answers){ read_index(), NULL, g_hash_table_new(g_str_hash, g_str_equal), built_in_queries };
    if (folder && !(answers->other = run_record_load(folder, error)))
        return NULL;
    index_executions(answers);
    g_autoptr(GPtrArray) statements = queries_statements(queries);
    for (guint i = 0; i < statements->len; i++) {
        const Statement *statement = statements->pdata[i];
        if (statement->name && !check_known(answers, statement, error))
            return NULL;
    }
    return g_steal_pointer(&answers);
}

void answers_free(Answers *answers)
{
    if (!answers)
        return;
    g_ptr_array_unref(answers->index);
    run_record_unref(answers->other);
    g_hash_table_unref(answers->executions);
    g_free(answers);
}

bool answers_detect_null_order(OdbcConnection *connection, bool *nulls_low, GError **error)
{
    g_autoptr(GPtrArray) rows = odbc_query_all(
        connection, "select x from (select 1 as x union all select cast(null as int) as x) t order by x", error);
    if (!rows) {
        g_prefix_error(error, "asking where the server sorts NULLs: ");
        return false;
    }
    *nulls_low = odbc_cell(rows, 0, 0) == NULL;
    return true;
}

/* A built-in answer, with the first line that saved rows have. */
static char *read_built_in(char **entry, bool nulls_low)
{
    g_autofree char *low = g_strdup_printf("queries/answers/nulls-low/%s.tsv", entry[INDEX_STATEMENT]);
    g_autofree char *high = g_strdup_printf("queries/answers/nulls-high/%s.tsv", entry[INDEX_STATEMENT]);
    GString *saved = g_string_new(entry[INDEX_TYPES]);
    g_string_replace(saved, ",", "\t:", 0);
    g_string_prepend_c(saved, ':');
    g_string_append_c(saved, '\n');
    g_string_append(saved, embedded_find(nulls_low && embedded_find(low) ? low : high)->text);
    return g_string_free(saved, false);
}

static char *check_built_in(char **entry, const Capture *capture, bool nulls_low)
{
    if (!capture->text)
        return g_strdup_printf("got %" G_GINT64_FORMAT " rows, which is far too many", capture->count);
    g_autofree char *expected = read_built_in(entry, nulls_low);
    RowRules rules = { .order_by = entry[INDEX_ORDER_BY], .quotients = entry[INDEX_QUOTIENTS], .exact_decimals = true };
    return rows_difference(expected, capture->text, &rules);
}

char *answers_check(const Answers *answers, const Statement *statement, const Capture *capture, bool nulls_low)
{
    char **entry = find_entry(answers->index, statement->name);
    if (!answers->other)
        return check_built_in(entry, capture, nulls_low);

    const RunExecution *execution = g_hash_table_lookup(answers->executions, statement->name);
    g_autofree char *expected = run_record_read_rows(answers->other, execution);
    if (!expected || !capture->text)
        return g_str_equal(execution->digest, capture->digest) ? NULL : rows_describe_missing();
    RowRules rules = { .order_by = "-", .quotients = "-" };
    if (entry && answers->built_in_queries) {
        rules.quotients = entry[INDEX_QUOTIENTS];
        /* Ties can be told from a wrong order only when all the sort keys are known, and are columns. */
        if (!strchr(entry[INDEX_ORDER_BY], '?'))
            rules.order_by = entry[INDEX_ORDER_BY];
    }
    char *difference = rows_difference(expected, capture->text, &rules);
    if (!difference || execution->validation == RUN_VALIDATION_NONE || execution->nulls_low == nulls_low)
        return difference;
    g_autofree char *plain = difference;
    return g_strconcat(plain, "\n  the two servers sort NULLs differently", NULL);
}

char *answers_quotient_columns(const char *statement_name)
{
    g_autoptr(GPtrArray) index = read_index();
    char **entry = find_entry(index, statement_name);
    return g_strdup(entry ? entry[INDEX_QUOTIENTS] : "-");
}

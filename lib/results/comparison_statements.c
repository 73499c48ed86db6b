/* Putting the statements of several runs side by side. */
#include "results/comparison_steps.h"
#include "results/query_name.h"

static const ComparisonAnswer unknown_answer = { .kind = COMPARISON_ANSWER_UNKNOWN };

static ComparisonStatement *new_statement(const char *name, size_t run_count)
{
    ComparisonStatement *statement = g_malloc(sizeof *statement + run_count * sizeof(ComparisonEntry));
    *statement = (ComparisonStatement){ .name = g_strdup(name), .entry_count = run_count };
    for (size_t run = 0; run < run_count; run++)
        statement->entries[run] = (ComparisonEntry){ .answer = &unknown_answer };
    return statement;
}

static void free_statement(void *pointer)
{
    ComparisonStatement *statement = pointer;
    for (size_t run = 0; run < statement->entry_count; run++) {
        SummaryStatement *sum = statement->entries[run].sum;
        if (sum)
            g_free(sum->pass_seconds);
        g_free(sum);
        why_free(statement->entries[run].why);
    }
    g_free(statement->name);
    g_free(statement);
}

/* Adds the next statement of a file to the file's entry. What cannot be added up stays that of its first statement. */
static void add_to_entry(ComparisonEntry *entry, const SummaryStatement *next, const ComparisonAnswer *answer)
{
    if (!entry->sum) {
        entry->sum = g_memdup2(entry->figures, sizeof *entry->figures);
        entry->sum->pass_seconds = g_memdup2(entry->figures->pass_seconds, entry->figures->passes * sizeof(double));
        entry->figures = entry->sum;
    }
    SummaryStatement *sum = entry->sum;
    if (run_status_is_completed(sum->status) && next->status != RUN_STATUS_SUCCEEDED)
        sum->status = next->status;
    if (answer->kind > entry->answer->kind)
        entry->answer = answer;
    sum->has_times = true;
    sum->seconds += next->seconds;
    sum->median += next->median;
    sum->min += next->min;
    sum->max += next->max;
    sum->passes = MIN(sum->passes, next->passes);
    for (size_t pass = 0; pass < sum->passes; pass++)
        sum->pass_seconds[pass] += next->pass_seconds[pass];
}

static bool is_completed_by_all(const ComparisonStatement *statement)
{
    for (size_t run = 0; run < statement->entry_count; run++) {
        const SummaryStatement *figures = statement->entries[run].figures;
        if (!figures || !run_status_is_completed(figures->status))
            return false;
    }
    return true;
}

GPtrArray *comparison_align_statements(const ComparisonRun *runs, size_t run_count)
{
    bool by_file = false;
    for (size_t run = 0; run < run_count; run++)
        by_file = by_file || runs[run].summary->header->imported;

    GPtrArray *statements = g_ptr_array_new_with_free_func(free_statement);
    g_autoptr(GHashTable) by_name = g_hash_table_new(g_str_hash, g_str_equal);
    for (size_t run = 0; run < run_count; run++) {
        for (size_t i = 0; i < runs[run].summary->statement_count; i++) {
            const SummaryStatement *figures = &runs[run].summary->statements[i];
            g_autofree char *name = by_file ? query_file_label(figures->file) : g_strdup(figures->name);
            ComparisonStatement *statement = g_hash_table_lookup(by_name, name);
            if (!statement) {
                statement = new_statement(name, run_count);
                g_ptr_array_add(statements, statement);
                g_hash_table_insert(by_name, statement->name, statement);
            }
            ComparisonEntry *entry = &statement->entries[run];
            if (entry->figures)
                add_to_entry(entry, figures, &runs[run].answers[i]);
            else
                *entry = (ComparisonEntry){ .figures = figures, .answer = &runs[run].answers[i] };
        }
    }
    for (guint i = 0; i < statements->len; i++) {
        ComparisonStatement *statement = statements->pdata[i];
        statement->common = is_completed_by_all(statement);
    }
    return statements;
}

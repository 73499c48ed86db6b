/* Comparing a run's answers with the baseline's. Digests come first, and saved rows are read only where they differ. */
#include "results/comparison_steps.h"
#include "results/record_file.h"
#include "results/rows.h"

static bool has_answer(const RunExecution *execution)
{
    return execution->name && execution->digest;
}

static guint hash_answer(const void *pointer)
{
    const RunExecution *execution = pointer;
    return g_str_hash(execution->digest) * 31 + g_str_hash(execution->name);
}

static gboolean is_same_answer(const void *left, const void *right)
{
    const RunExecution *a = left, *b = right;
    return g_str_equal(a->name, b->name) && g_str_equal(a->digest, b->digest);
}

static ComparisonAnswer changed_answer(const char *difference)
{
    return (ComparisonAnswer){ .kind = COMPARISON_ANSWER_CHANGED, .difference = g_utf8_make_valid(difference, -1) };
}

/* Compares the saved rows of two executions whose digests differ. They may come in any order. */
static ComparisonAnswer compare_rows(const RunRecord *base, const RunExecution *reference, const RunRecord *other,
                                     const RunExecution *execution, const ResultsWorkload *workload)
{
    g_autofree char *expected = run_record_read_rows(base, reference);
    g_autofree char *actual = run_record_read_rows(other, execution);
    if (!expected || !actual) {
        g_autofree char *missing = rows_describe_missing();
        return changed_answer(missing);
    }
    RowRules known = { .order_by = "-", .quotients = "-" };
    if (base->header->queries.built_in)
        workload->find_rules(reference->name, &known);
    known.exact_decimals = false;
    g_autofree char *difference =
        rows_difference(expected, actual, &(RowRules){ .order_by = "-", .quotients = known.quotients });
    if (!difference)
        return (ComparisonAnswer){ .kind = COMPARISON_ANSWER_CLOSE };
    bool nulls_differ = run_record_sorts_nulls_low(base, reference) != run_record_sorts_nulls_low(other, execution);
    if (rows_limit_explains_difference(expected, actual, &known, nulls_differ))
        return (ComparisonAnswer){ .kind = COMPARISON_ANSWER_NOT_COMPARABLE };
    return changed_answer(difference);
}

/* The run's ComparisonAnswer *, by the name of their statement. */
static GHashTable *index_answers(const ComparisonRun *run)
{
    GHashTable *answers = g_hash_table_new(g_str_hash, g_str_equal);
    for (size_t i = 0; i < run->summary->statement_count; i++)
        g_hash_table_insert(answers, (char *)run->summary->statements[i].name, &run->answers[i]);
    return answers;
}

/* An answer that the baseline gave in any pass is the same. Any other is compared with the first that it gave. */
void comparison_compare_answers(const ComparisonRun *base, ComparisonRun *run, const ResultsWorkload *workload)
{
    const RunRecord *base_record = base->summary->record, *record = run->summary->record;
    g_autoptr(GHashTable) seen = g_hash_table_new(hash_answer, is_same_answer);
    g_autoptr(GHashTable) references = g_hash_table_new(g_str_hash, g_str_equal);
    for (guint i = base_record->executions->len; i-- > 0;) {
        RunExecution *execution = run_record_execution(base_record, i);
        if (has_answer(execution)) {
            g_hash_table_add(seen, execution);
            g_hash_table_insert(references, (char *)execution->name, execution);
        }
    }
    g_autoptr(GHashTable) answers = index_answers(run);
    for (guint i = 0; i < record->executions->len; i++) {
        RunExecution *execution = run_record_execution(record, i);
        if (!has_answer(execution))
            continue;
        const RunExecution *reference = g_hash_table_lookup(references, execution->name);
        ComparisonAnswer *answer = g_hash_table_lookup(answers, execution->name);
        if (!reference || !answer || answer->kind == COMPARISON_ANSWER_CHANGED)
            continue;
        answer->kind = MAX(answer->kind, COMPARISON_ANSWER_SAME);
        bool is_new = g_hash_table_add(seen, execution);
        if (!is_new)
            continue;
        ComparisonAnswer found = compare_rows(base_record, reference, record, execution, workload);
        if (found.kind > answer->kind)
            *answer = found;
    }
}

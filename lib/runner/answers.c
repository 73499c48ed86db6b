#include "runner/answers.h"

#include "results/record_file.h"

struct RunAnswers {
    const WorkloadAnswers *built_in; /* NULL when the workload has none */
    bool built_in_queries;
    RunRecord *other;       /* the other run's record; NULL for the built-in answers */
    GHashTable *executions; /* by name: the other run's first good execution */
};

static bool find_built_in_rules(const RunAnswers *answers, const RunStatement *statement, RowRules *rules)
{
    return answers->built_in && answers->built_in->find_rules(statement->name, rules);
}

static bool load_other_run(RunAnswers *answers, const char *folder, GError **error)
{
    answers->other = run_record_load(folder, error);
    if (!answers->other)
        return false;
    for (guint i = answers->other->executions->len; i-- > 0;) {
        RunExecution *execution = run_record_execution(answers->other, i);
        if (execution->name && execution->digest && !run_execution_is_faulty(execution))
            g_hash_table_insert(answers->executions, (char *)execution->name, execution);
    }
    return true;
}

static bool check_known(const RunAnswers *answers, const RunStatement *statement, GError **error)
{
    const char *file = statement->query->file;
    if (answers->other && !g_hash_table_contains(answers->executions, statement->name))
        return fail(error, ERROR_USAGE, "%s has no answer for query %s; leave %s out, as with --queryskip",
                    answers->other->folder, statement->name, file);
    RowRules rules;
    if (!answers->other && !find_built_in_rules(answers, statement, &rules))
        return fail(error, ERROR_USAGE, "there is no built-in answer for query %s in %s; use --validate-against",
                    statement->name, file);
    return true;
}

RunAnswers *run_answers_open(const RunPlan *plan, GError **error)
{
    g_autoptr(RunAnswers) answers = g_new(RunAnswers, 1);
    *answers = (RunAnswers){ .built_in = plan->workload->answers,
                             .built_in_queries = plan->built_in_queries,
                             .executions = g_hash_table_new(g_str_hash, g_str_equal) };
    if (plan->validate_against && !load_other_run(answers, plan->validate_against, error))
        return NULL;
    g_autoptr(GPtrArray) statements = run_queries_list_statements(plan->queries);
    for (guint i = 0; i < statements->len; i++) {
        const RunStatement *statement = statements->pdata[i];
        if (statement->name && !check_known(answers, statement, error))
            return NULL;
    }
    return g_steal_pointer(&answers);
}

void run_answers_free(RunAnswers *answers)
{
    if (!answers)
        return;
    run_record_unref(answers->other);
    g_hash_table_unref(answers->executions);
    g_free(answers);
}

static char *check_built_in(const RunAnswers *answers, const RunStatement *statement, const RunCapture *capture,
                            bool nulls_low)
{
    if (!capture->text)
        return g_strdup_printf("got %" G_GINT64_FORMAT " rows, which is far too many", capture->count);
    RowRules rules;
    answers->built_in->find_rules(statement->name, &rules);
    g_autofree char *expected = answers->built_in->read(statement->name, nulls_low);
    return rows_difference(expected, capture->text, &rules);
}

static RunValidation check_against_run(const RunAnswers *answers, const RunStatement *statement,
                                       const RunCapture *capture, bool nulls_low, char **difference)
{
    const RunExecution *execution = g_hash_table_lookup(answers->executions, statement->name);
    g_autofree char *expected = run_record_read_rows(answers->other, execution);
    if ((!expected || !capture->text) && g_str_equal(execution->digest, capture->digest))
        return RUN_VALIDATION_RIGHT;
    /* The rows of a user's query may come in any order, since nothing is known of how it sorts them. */
    RowRules known = { .order_by = "-", .quotients = "-" };
    if (answers->built_in_queries)
        find_built_in_rules(answers, statement, &known);
    bool nulls_differ = run_record_sorts_nulls_low(answers->other, execution) != nulls_low;
    static const RunValidation validations[] = { [ROWS_AGREE] = RUN_VALIDATION_RIGHT,
                                                 [ROWS_ARE_NOT_COMPARABLE] = RUN_VALIDATION_NOT_COMPARABLE,
                                                 [ROWS_DIFFER] = RUN_VALIDATION_WRONG };
    return validations[rows_judge(expected, capture->text, &known, nulls_differ, true, difference)];
}

RunValidation run_answers_check(const RunAnswers *answers, const RunStatement *statement, const RunCapture *capture,
                                bool nulls_low, char **difference)
{
    *difference = NULL;
    if (answers->other)
        return check_against_run(answers, statement, capture, nulls_low, difference);
    *difference = check_built_in(answers, statement, capture, nulls_low);
    return *difference ? RUN_VALIDATION_WRONG : RUN_VALIDATION_RIGHT;
}

#include "runner/planning.h"

#include "base/log.h"
#include "runner/secret_variables.h"
#include "runner/secrets.h"

static void settle_choices(RunPlan *plan)
{
    if (plan->streams > 0)
        plan->session = true;
    if (plan->streams < 2)
        plan->baseline = false;
    if (plan->order == RUN_ORDER_UNSET)
        plan->order = plan->streams > 0 ? RUN_ORDER_STANDARD : RUN_ORDER_LISTED;
}

bool run_plan_load(RunPlan *plan, const RunInputs *inputs, GError **error)
{
    settle_choices(plan);
    RunSelection selection = inputs->selection;
    selection.workload = plan->workload;
    selection.streams = plan->streams;
    plan->built_in_queries = !selection.folder;
    plan->queries = run_selection_load(&selection, error);
    if (!plan->queries)
        return false;
    if (inputs->init_path) {
        plan->init = run_query_read(inputs->init_path, selection.syntax, error);
        if (!plan->init)
            return false;
    }
    if (inputs->sweeps && inputs->sweeps->len > 0) {
        plan->sweep = run_sweep_parse(inputs->sweeps, plan->workload, error);
        if (!plan->sweep)
            return false;
    }
    return true;
}

bool run_plan_set_target(RunPlan *plan, OdbcTarget *target, int argc, char **argv, GError **error)
{
    const WorkloadAnswers *answers = plan->workload->answers;
    if (plan->validate && !plan->built_in_queries && answers && answers->caveat)
        log_warning("%s", answers->caveat);

    plan->target = target;
    plan->secrets = run_secret_variables_find(plan, error);
    if (!plan->secrets)
        return false;
    target->secrets = plan->secrets;
    plan->command = run_secrets_mask_command_line(argc, argv, plan->secrets);
    return true;
}

void run_plan_clear(RunPlan *plan)
{
    g_clear_pointer(&plan->queries, g_ptr_array_unref);
    g_clear_pointer(&plan->init, run_query_free);
    g_clear_pointer(&plan->sweep, run_sweep_free);
    g_clear_pointer(&plan->secrets, g_ptr_array_unref);
    g_clear_pointer(&plan->command, g_free);
}

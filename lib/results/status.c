#include "results/status.h"

#include <glib.h>

static const char *const status_names[] = {
    [RUN_STATUS_NOT_RUN] = "not run", [RUN_STATUS_FAILED] = "failed",     [RUN_STATUS_TIMED_OUT] = "timeout",
    [RUN_STATUS_WRONG] = "wrong",     [RUN_STATUS_SUCCEEDED] = "success",
};

static const char *const validation_names[] = {
    [RUN_VALIDATION_RIGHT] = "right",
    [RUN_VALIDATION_NOT_COMPARABLE] = "not comparable",
    [RUN_VALIDATION_WRONG] = "wrong",
};

const char *run_status_name(RunStatus status)
{
    return status_names[status];
}

bool run_status_parse(const char *name, RunStatus *status)
{
    static const RunStatus allowed[] = { RUN_STATUS_SUCCEEDED, RUN_STATUS_FAILED, RUN_STATUS_TIMED_OUT };
    for (size_t i = 0; i < G_N_ELEMENTS(allowed); i++) {
        if (g_str_equal(name, status_names[allowed[i]])) {
            *status = allowed[i];
            return true;
        }
    }
    return false;
}

const char *run_validation_name(RunValidation validation)
{
    return validation_names[validation];
}

RunValidation run_validation_parse(const char *name)
{
    for (RunValidation validation = RUN_VALIDATION_RIGHT; validation <= RUN_VALIDATION_WRONG; validation++) {
        if (g_str_equal(name, validation_names[validation]))
            return validation;
    }
    return RUN_VALIDATION_NONE;
}

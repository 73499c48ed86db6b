/* What became of a statement, in one execution or in all of them. */
#pragma once

#include <stdbool.h>

/* From worst to best. */
typedef enum {
    RUN_STATUS_NOT_RUN,
    RUN_STATUS_FAILED,
    RUN_STATUS_TIMED_OUT,
    RUN_STATUS_WRONG, /* it completed, with a wrong answer */
    RUN_STATUS_SUCCEEDED,
} RunStatus;

/* As files and reports spell it. */
const char *run_status_name(RunStatus status);

/* Reads a status that an execution can have: success, failed or timeout. False for any other word. */
bool run_status_parse(const char *name, RunStatus *status);

/* Whether the statement has a time that counts: it never failed, though its answer may be wrong. */
static inline bool run_status_is_completed(RunStatus status)
{
    return status >= RUN_STATUS_WRONG;
}

/* Of several checks of one statement, the last in this order counts. */
typedef enum {
    RUN_VALIDATION_NONE,
    RUN_VALIDATION_RIGHT,
    RUN_VALIDATION_NOT_COMPARABLE, /* see rows_limit_explains_difference */
    RUN_VALIDATION_WRONG,
} RunValidation;

/* NULL for RUN_VALIDATION_NONE. */
const char *run_validation_name(RunValidation validation);

/* An unknown name gives RUN_VALIDATION_NONE. */
RunValidation run_validation_parse(const char *name);

/* What a run's rows are checked against: the workload's own answers, or the rows of another run. */
#pragma once

#include "results/status.h"
#include "runner/capture.h"
#include "runner/plan.h"

typedef struct RunAnswers RunAnswers;

/* Those of the plan's validate_against, or else the workload's. Fails unless every statement has an answer. */
MUST_CHECK RunAnswers *run_answers_open(const RunPlan *plan, GError **error);
void run_answers_free(RunAnswers *answers);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(RunAnswers, run_answers_free)

/* Sets *difference to what is wrong with a wrong answer, and otherwise to NULL. Safe from any thread. */
RunValidation run_answers_check(const RunAnswers *answers, const RunStatement *statement, const RunCapture *capture,
                                bool nulls_low, char **difference);

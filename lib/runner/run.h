/* Running the queries of a plan, and recording each statement as it ends. */
#pragma once

#include "results/recorder.h"
#include "runner/plan.h"

/* Statements that fail, or give wrong answers, are recorded and the run goes on. Fails when it had to stop early,
 * as on Ctrl-C. *recorder is set, even then, if the run began; until it is freed, no other run can use the folder. */
MUST_CHECK bool run_execute(const RunPlan *plan, RunRecorder **recorder, GError **error);

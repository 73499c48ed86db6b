/* Running the queries of a plan, and recording each statement as it ends. */
#pragma once

#include "results/recorder.h"
#include "runner/plan.h"

/* Statements that fail, or give wrong answers, are recorded and the run goes on. Fails when it had to stop early,
 * as on Ctrl-C. *recorder is set, even then, if the run began; until it is freed, no other run can use the folder. */
MUST_CHECK bool run_execute(const RunPlan *plan, RunRecorder **recorder, GError **error);

/* ---- The same in steps, for several runs that take turns */

typedef struct Run Run;

/* Checks all that can be checked before anything is timed, and writes nothing. The plan is borrowed. */
MUST_CHECK Run *run_prepare(const RunPlan *plan, GError **error);
void run_free(Run *run);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Run, run_free)

/* Takes the folder of results. The recorder belongs to the run. */
MUST_CHECK RunRecorder *run_begin(Run *run, GError **error);

/* That of a run that has begun. */
RunRecord *run_record_of(const Run *run);

/* Is asked after the plans' last round, and after each that it has added. */
typedef struct {
    bool (*wants_another)(void *context);
    void *context;
} RunRounds;

/* In each round, each variant of each run has a turn, so that a drifting machine favours none. It then saves the plans
 * and ends the records, and fails as run_execute does. The runs are Run * that have begun. `more` may be NULL. */
MUST_CHECK bool run_take_turns(const GPtrArray *runs, const RunRounds *more, GError **error);

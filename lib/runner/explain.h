/* Saving the server's plans of a run's queries. */
#pragma once

#include "results/recorder.h"
#include "runner/session.h"

/* A statement that the server cannot explain is passed over, and so is one whose plan is saved already. */
MUST_CHECK bool run_explain_queries(RunSession *session, RunRecorder *recorder, GError **error);

/* Deciding how a run's sessions keep filters on char columns from losing rows, on the engines that have that fault.
 * catalog/char_guard.h describes the fault and the setting that is its remedy. */
#pragma once

#include "catalog/char_guard.h"
#include "runner/plan.h"

typedef struct {
    const SqlEngineRemedy *remedy; /* the setting that every session needs; NULL for none */
    bool per_statement;            /* sessions must decide for each statement, with a CharGuard */
} RunCharPolicy;

/* The header must already describe the data set and the settings. The decision is added to those settings, and is
 * applied to this connection too. */
MUST_CHECK bool run_char_policy_decide(RunCharPolicy *policy, const RunPlan *plan, OdbcConnection *connection,
                                       RunHeader *header, GError **error);

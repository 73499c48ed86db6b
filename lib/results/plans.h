/* Comparing the plans that EXPLAIN gave. */
#pragma once

#include "results/header.h"

/* For the plans of one run. */
typedef struct PlanReader PlanReader;

PlanReader *plan_reader_new(const RunHeader *header);
void plan_reader_free(PlanReader *reader);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(PlanReader, plan_reader_free)

/* The plan without its ids, estimates, paths and database, and with the same number of lines. */
char *plan_reader_normalize(const PlanReader *reader, const char *plan);

/* How often the plan uses each SqlPlanFeature; 0 where the engine's plans do not tell. */
void plan_reader_count(const PlanReader *reader, const char *plan, int counts[SQL_PLAN_FEATURE_COUNT]);

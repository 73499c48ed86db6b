/* What a run keeps beside its record to show why a statement took its time: the SQL, the plan and the stages.
 * A run may lack any of them, so reading never fails. */
#pragma once

#include "results/record.h"

/* The file of a statement's plan, in one of the header's variants. */
char *run_details_plan_path(const RunRecord *record, const char *statement, int variant);

/* The plan in the record's own variant; NULL for none. */
char *run_details_read_plan(const RunRecord *record, const char *statement);

/* The text of RUN_SQL_FILE, for an object with the SQL of each statement by its name. */
char *run_details_render_sql(json_t *statements);

/* That object; NULL for none. */
json_t *run_details_read_sql(const RunRecord *record);

/* Appends a line of RUN_STAGES_FILE. `stages` is that of a DriverProfile. */
void run_details_append_stages(GString *lines, const RunExecution *execution, const char *stages);

/* An object with the stages of each statement's latest execution, by its name. */
json_t *run_details_read_stages(const RunRecord *record);

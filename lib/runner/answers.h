/* What a run's rows are checked against: the built-in answers at scale 1, or the rows of another run. */
#pragma once

#include "results/record.h"
#include "runner/capture.h"
#include "runner/queries.h"

typedef struct Answers Answers;

/* `folder` is the other run's, or NULL for the built-in answers. Fails unless every statement has an answer. */
MUST_CHECK Answers *answers_open(const char *folder, const GPtrArray *queries, bool built_in_queries, GError **error);
void answers_free(Answers *answers);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Answers, answers_free)

/* Asks the server where it sorts NULLs, which decides some of the answers. */
MUST_CHECK bool answers_detect_null_order(OdbcConnection *connection, bool *nulls_low, GError **error);

/* NULL for a right answer, else what is wrong with it. Safe from any thread. */
char *answers_check(const Answers *answers, const Statement *statement, const Capture *capture, bool nulls_low);

/* The columns of a built-in statement that are quotients, as in RowRules. */
char *answers_quotient_columns(const char *statement_name);

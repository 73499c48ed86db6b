/* Questions that a run asks before it times anything, and that not every server answers. */
#pragma once

#include "odbc/client/client.h"

/* Sets *rows to the answer, or to NULL when the server refuses the statement or takes too long over it. Fails only
 * when the session cannot go on. */
MUST_CHECK bool run_probe_query(OdbcConnection *connection, const char *sql, GPtrArray **rows, GError **error);

/* Judges in the same way the failure of a statement that the caller has sent itself. `cause` may be NULL. */
MUST_CHECK bool run_probe_allow_refusal(OdbcConnection *connection, const char *sql, const GError *cause,
                                        GError **error);

/* Sets *database to the one that the URL, the data source or a USE has selected, or to NULL for the default one. */
MUST_CHECK bool run_probe_current_database(OdbcConnection *connection, char **database, GError **error);

/* The code to fail with when the server refuses something of the user's before the run begins: ERROR_USAGE in place of
 * ERROR_FAILED, and otherwise the code of the cause. */
ErrorCode run_probe_error_code(const GError *cause);

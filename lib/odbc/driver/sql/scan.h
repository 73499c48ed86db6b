/* Simple questions about a statement's text. */
#pragma once

#include "hive/sql/text.h"

/* The end of the token at `at`. A quote or comment that is never closed runs to `end`, and the server will refuse it.
 */
const char *driver_sql_token_end(const SqlSyntax *syntax, const char *at, const char *end);

/* The offset of the next parameter marker, outside quotes and comments; the statement's length when there is none. */
size_t driver_sql_find_marker(const SqlSyntax *syntax, const GString *sql, size_t from);

/* Whether a statement is of a kind that changes nothing. */
bool driver_sql_only_reads(const SqlSyntax *syntax, const GString *sql);

bool driver_sql_updates_or_deletes(const SqlSyntax *syntax, const GString *sql);

/* Appends a blank, if inserted text could otherwise run into the neighbouring character and make one token with it. */
void driver_sql_separate(GString *sql, char neighbour);

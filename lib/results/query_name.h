/* What the name of a query's file says about the query. */
#pragma once

#include <stdint.h>

/* The first number in a file's name; -1 for none. */
int64_t query_file_number(const char *file);

/* What reports call a file: 12 for query12.sql, 14a for q14a.sql, daily for daily.sql. */
char *query_file_label(const char *file);

/* A SQL server's JDBC URL, of any kind that our driver takes: HiveServer2's, Trino's or Presto's. */
#pragma once

#include "hive/sql/text.h"

/* The URL up to the end of its address, which names the server and can hold no secret. A URL that does not parse is
 * ERROR_USAGE. */
MUST_CHECK char *endpoint_url_address(const char *text, GError **error);

/* The text, fit to print or record. One that does not parse gives a placeholder. */
char *endpoint_url_redact(const char *text);

bool endpoint_url_has_key(const char *text, const char *key);

/* The rules by which that kind of server's scripts are split. */
const SqlSyntax *endpoint_url_syntax(const char *text);

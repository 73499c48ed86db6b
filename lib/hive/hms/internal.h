/* What the files of lib/hive/hms share. Field numbers are those of Hive's hive_metastore.thrift. */
#pragma once

#include "hive/hms/hms.h"
#include "net/thrift/client.h"

ThriftWriter *hms_begin(Hms *hms, const char *method);

/* Sends the call and returns its result. The exception in field `missing`, if not 0, is ERROR_NOT_FOUND, and any
 * other is ERROR_FAILED. */
MUST_CHECK const ThriftValue *hms_call(Hms *hms, int missing, GError **error);

/* The same for a call that returns a list of strings. */
MUST_CHECK GStrv hms_call_for_texts(Hms *hms, int missing, GError **error);

/* Begins a call whose first two arguments name a table. */
ThriftWriter *hms_begin_table_call(Hms *hms, const char *method, const char *database, const char *table);

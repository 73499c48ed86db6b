/* What the files of lib/hive/hms share. */
#pragma once

#include "hive/hms/fields.h"
#include "hive/hms/hms.h"
#include "net/thrift/client.h"

/* Returns the writer for the method's arguments. */
ThriftWriter *hms_begin_call(Hms *hms, const char *method);

/* The same for a method whose first two arguments name a table. It writes those two. */
ThriftWriter *hms_begin_table_call(Hms *hms, const char *method, const char *database, const char *table);

/* Sends the call and returns its result. `not_found` is the HMS_EXCEPTION_* by which this method reports a missing
 * object, and becomes ERROR_NOT_FOUND. Any other exception is ERROR_FAILED. */
MUST_CHECK const ThriftValue *hms_call(Hms *hms, int not_found, GError **error);

/* The same for a call that returns a list of strings. */
MUST_CHECK GStrv hms_call_for_texts(Hms *hms, int not_found, GError **error);

/* Writes the list of those constraints that are of one kind. `constraints` may be NULL. */
void hms_write_constraints(ThriftWriter *w, int id, const GArray *constraints, HmsConstraintKind kind);

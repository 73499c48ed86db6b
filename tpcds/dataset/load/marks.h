/* A table's "marks": the table properties that say what data set it holds, where, and whether it was loaded in full. */
#pragma once

#include "catalog/properties.h"
#include "odbc/client/client.h"
#include "tpcds/dataset/dataset.h"

/* Its strings are borrowed from the properties. */
typedef struct {
    const char *description; /* for people; NULL when mr3ctl did not make the table */
    bool has_spec;           /* false when this version does not know the parameters, as with a later one's format */
    DatasetSpec spec;
    const char *location; /* of the data set; may be NULL */
    bool finished;
    TableSet finished_before; /* the tables that its loader knew to be finished, and so linked with foreign keys */
} DatasetMarks;

/* Sets every mark except `finished`, which the second function sets. */
void dataset_marks_write(GHashTable *properties, const DatasetSpec *spec, const char *location);
void dataset_marks_write_finished(GHashTable *properties, TableSet finished_before);

/* Understands the tables of every released version. It may add to the properties. */
DatasetMarks dataset_marks_read(GHashTable *properties);

/* Whether the table is of the data set with these parameters. */
bool dataset_marks_match(const DatasetMarks *marks, const DatasetSpec *spec);

/* Files can be replaced with no server at hand, as under --no-load, and the tables over them then keep the old marks.
 * This has the server read the manifest in the marks' location, and fails with ERROR_USAGE when that is of another data
 * set. A server that may not read the manifest gives no failure. */
MUST_CHECK bool dataset_marks_check_files(OdbcConnection *connection, const DatasetMarks *marks, GError **error);

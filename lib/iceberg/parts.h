/* What table.c, manifest.c and puffin.c share in encoding one table. */
#pragma once

#include "base/json.h"
#include "iceberg/table.h"

/* The table has one schema and one partition spec, each with the id 0, and one snapshot. */
enum { ICEBERG_FORMAT_VERSION = 2, ICEBERG_SEQUENCE_NUMBER = 1, ICEBERG_PARTITION_FIELD_ID = 1000 };

/* The table's columns and its list of partition fields, as the metadata file and each manifest's header hold them. */
json_t *iceberg_schema_json(const IcebergTable *table);
json_t *iceberg_partition_fields_json(const IcebergTable *table);

/* Such as "long" or "decimal(7, 2)". Free it with g_free. */
char *iceberg_type_name(const FormatField *field);

/* Adds a file to an array of IcebergMetadataFile *, and takes over both arguments. Returns the file's URI, which the
 * caller frees with g_free. */
char *iceberg_add_file(GPtrArray *files, const IcebergTable *table, char *path, GString *bytes);

/* Adds the manifests and their list. Returns the list's URI. */
char *iceberg_add_manifests(GPtrArray *files, const IcebergTable *table);

/* Adds the file of sketches. Returns its entry for the metadata file. */
json_t *iceberg_add_statistics(GPtrArray *files, const IcebergTable *table);

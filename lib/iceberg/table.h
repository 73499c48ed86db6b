/* The metadata that makes finished data files an Iceberg table, of version 2 and with one snapshot. It lies in the
 * folder `metadata` of the table, and is a tree of files:
 *
 *     metadata file    the columns, the partitioning and the properties, as JSON; a catalog points to this file
 *       statistics     a theta sketch of each column, in Iceberg's Puffin format
 *       manifest list  the snapshot: its manifests, with the range of partitions in each
 *         manifests    the data files, with their metrics (metrics.h)
 *
 * This module only makes and reads bytes; the caller stores them. identity.h tells our files from an engine's. */
#pragma once

#include "format/format.h"
#include "iceberg/identity.h"
#include "iceberg/theta.h"

typedef struct {
    const char *path; /* from the table's folder */
    int64_t rows, bytes;
    bool partition_is_null;
    int64_t partition;
    const char *metrics; /* as iceberg_metrics_take wrote them */
    size_t metrics_length;
} IcebergDataFile;

/* It borrows everything. Its strings must be UTF-8. */
typedef struct {
    const char *location; /* the URI of its folder */
    IcebergIdentity identity;
    int64_t timestamp_ms;
    const Format *format;
    const FormatField *fields; /* with ids that ascend */
    size_t field_count;
    const FormatField *partition_key; /* one of the fields, an int or a bigint; NULL for a table without partitions */
    ThetaSketch *const *sketches;     /* one for each field */
    GHashTable *properties;           /* of strings, in addition to those that every table gets */
    const IcebergDataFile *files;     /* in the order of their partitions, so that readers can skip whole manifests */
    size_t file_count;
} IcebergTable;

typedef struct {
    char *path; /* from the table's folder */
    GString *bytes;
} IcebergMetadataFile;

/* Returns all the files of the metadata, as IcebergMetadataFile *. The last is the metadata file, which must be stored
 * after the others. The same table gives the same bytes. */
GPtrArray *iceberg_table_encode(const IcebergTable *table);

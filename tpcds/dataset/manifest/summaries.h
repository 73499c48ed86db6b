/* What the manifest stores about the contents of each file, in the files of summaries. */
#pragma once

#include "iceberg/metrics.h"
#include "tpcds/dataset/manifest/manifest.h"

/* Appends the stored form for the file that the writer has just finished. `metrics` is NULL unless the table has
 * metadata. */
void dataset_summary_pack(const FormatWriter *writer, size_t field_count, IcebergMetrics *metrics, GString *out);

/* One file's stored form, taken apart. It is valid only during the consumer's call. */
typedef struct {
    const char *metrics; /* as iceberg_metrics_take wrote them; empty unless the table has metadata */
    size_t metrics_length;
    const uint8_t *columns, *end; /* for dataset_summary_unpack_columns */
} DatasetFileSummary;

/* Sets a summary for each of the file's columns. False when the bytes do not fit the record. */
MUST_CHECK bool dataset_summary_unpack_columns(const DatasetFileSummary *summary, const ManifestRecord *record,
                                               FormatColumnSummary *columns, size_t column_count);

/* Is called by one thread at a time. False when the summary does not fit the record. */
typedef bool (*DatasetSummaryConsumer)(void *context, const ManifestRecord *record, const DatasetFileSummary *summary);

/* Reads and checks the summaries of those ManifestRecord that are of these tables and have any, in any order. `consume`
 * may be NULL. */
MUST_CHECK bool dataset_summaries_read(Storage *storage, const Dataset *dataset, const GArray *records, TableSet tables,
                                       DatasetSummaryConsumer consume, void *context, GError **error);

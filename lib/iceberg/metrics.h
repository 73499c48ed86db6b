/* What Iceberg records about a data file, gathered as the file is written: each column's size, counts and bounds, and
 * the offsets at which the file can be split. The columns' values are added to the table's sketches on the way. */
#pragma once

#include "format/format.h"
#include "iceberg/theta.h"

/* Each thread needs one for each table, and reuses it from file to file. */
typedef struct IcebergMetrics IcebergMetrics;

/* There is a sketch for each field. Both arrays are borrowed. */
IcebergMetrics *iceberg_metrics_new(const FormatField *fields, size_t field_count, ThetaSketch *const *sketches);
void iceberg_metrics_free(IcebergMetrics *metrics);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(IcebergMetrics, iceberg_metrics_free)

/* A FormatObserver, whose context is the IcebergMetrics. */
void iceberg_metrics_observe(void *context, const FormatWrittenChunk *written);

/* Appends the metrics of the file just finished, and forgets them. They are the last fields of the file's entry in a
 * manifest, from column_sizes on, as Avro. Callers store these bytes, so data/manifest_entry.avsc must keep to them. */
void iceberg_metrics_take(IcebergMetrics *metrics, GString *out);

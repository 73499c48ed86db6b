/* A data set: the parameters that decide every byte of its files, and the columns of its tables. */
#pragma once

#include "format/format.h"
#include "tpcds/dataset/table_set.h"

typedef struct {
    double scale;
    const Format *format;
    FormatCompression compression;
    bool flat;
} DatasetSpec;

/* Such as "10" or "0.01", never with an exponent. Free it with g_free. */
char *dataset_scale_text(double scale);

/* A data set's identity, such as "scale 1, orc, zstd, partitioned". Equal texts mean equal parameters. No code takes it
 * apart, but manifests and the records of runs store it and compare it whole, so it must not be reworded. Free it with
 * g_free. */
char *dataset_spec_text(const DatasetSpec *spec);

/* Sets the format and the compression from their names, as flags spell them. False when either is unknown. */
MUST_CHECK bool dataset_spec_set_names(DatasetSpec *spec, const char *format, const char *compression);

/* The usual name of its database, such as tpcds_bin_partitioned_orc_10 or tpcds_flat_textfile_0_01. Free it with
 * g_free. */
char *dataset_spec_database_name(const DatasetSpec *spec);

/* The reverse, in any letter case. It leaves the compression alone. False when no data set has that name. */
MUST_CHECK bool dataset_spec_parse_database_name(const char *name, DatasetSpec *spec);

/* Any number of threads may share it. */
typedef struct {
    DatasetSpec spec;
    char *identity; /* from dataset_spec_text */
    Tpcds *tpcds;
} Dataset;

MUST_CHECK Dataset *dataset_new(const DatasetSpec *spec, GError **error);
void dataset_free(Dataset *dataset);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Dataset, dataset_free)

/* A partitioned table's first field is its partition key, and is absent from its files. */
bool dataset_partitions(const Dataset *dataset, const TpcdsTable *table);

/* The columns of a table's files, as Field. */
GArray *dataset_file_fields(const Dataset *dataset, const TpcdsTable *table);

/* The type that a table declares for a field. Free it with g_free. */
char *dataset_column_type(const FormatField *field);

/* The exact number of a table's rows, which takes about as long as generating them. */
MUST_CHECK bool dataset_count_rows(const Dataset *dataset, const TpcdsTable *table, int threads, int64_t *rows,
                                   GError **error);

/* A data set: the parameters that decide every byte of its files, and the columns of its tables. */
#pragma once

#include "catalog/table_format.h"
#include "tpcds/dataset/table_set.h"

typedef struct {
    double scale;
    const Format *format;
    FormatCompression compression;
    bool flat;
    TableFormat table_format;
} DatasetSpec;

/* In place of a FormatCompression, where none has been chosen. */
enum { DATASET_COMPRESSION_DEFAULT = -1 };

bool dataset_spec_equal(const DatasetSpec *one, const DatasetSpec *other);
bool dataset_spec_equal_but_for_codec(const DatasetSpec *one, const DatasetSpec *other);

/* Such as "10" or "0.01", never with an exponent. Free it with g_free. */
char *dataset_scale_text(double scale);

/* A data set's identity, such as "scale 1, orc, zstd, partitioned", to which any table format but the external one is
 * added. Equal texts mean equal parameters. No code takes it apart, but manifests and the records of runs store it and
 * compare it whole, so it must not be reworded. Free it with g_free. */
char *dataset_spec_text(const DatasetSpec *spec);

/* Sets the formats and the compression from their names, as flags spell them. A NULL table format is the external one.
 * False when one is unknown, or they do not go together. */
MUST_CHECK bool dataset_spec_set_names(DatasetSpec *spec, const char *format, const char *compression,
                                       const char *table_format);

/* The plain name of its database, such as tpcds_bin_partitioned_orc_10 or tpcds_flat_parquet_0_01_iceberg; and the same
 * with its codec, as in tpcds_flat_orc_1_zlib. naming.h says which it gets. Free them with g_free. */
char *dataset_spec_database_name(const DatasetSpec *spec);
char *dataset_spec_database_name_with_codec(const DatasetSpec *spec);

/* The reverse of both. Sets the compression only if the name has it, which *has_codec then says; that may be NULL.
 * False for any other name. */
MUST_CHECK bool dataset_spec_parse_database_name(const char *name, DatasetSpec *spec, bool *has_codec);

/* Any number of threads may share it. */
typedef struct {
    DatasetSpec spec;
    char *identity; /* from dataset_spec_text */
    Tpcds *tpcds;
} Dataset;

MUST_CHECK Dataset *dataset_new(const DatasetSpec *spec, GError **error);
void dataset_free(Dataset *dataset);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Dataset, dataset_free)

static inline const TableFormatTraits *dataset_traits(const Dataset *dataset)
{
    return table_format_traits(dataset->spec.table_format);
}

/* Whether the table's rows lie in a folder for each value of its first field. */
bool dataset_partitions(const Dataset *dataset, const TpcdsTable *table);

/* Whether that field is a partition key in Hive's sense, and so absent from the files. Iceberg keeps it in them. */
bool dataset_has_partition_key(const Dataset *dataset, const TpcdsTable *table);

/* The columns of a table's files, as FormatField. Iceberg's have ids, and no limit on the length of a string. */
GArray *dataset_file_fields(const Dataset *dataset, const TpcdsTable *table);

/* The type that a table declares for a field. Free it with g_free. */
char *dataset_column_type(const FormatField *field);

/* The exact number of a table's rows, which takes about as long as generating them. */
MUST_CHECK bool dataset_count_rows(const Dataset *dataset, const TpcdsTable *table, int threads, int64_t *rows,
                                   GError **error);

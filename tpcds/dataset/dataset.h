/* A data set: the parameters that decide every byte of its files, and the columns of its tables. */
#pragma once

#include "format/format.h"
#include "tpcds/dataset/naming.h"
#include "tpcds/dataset/table_set.h"

typedef struct {
    double scale;
    DatasetFormat format;
    Compression compression;
    bool flat;
} DatasetSpec;

/* A data set's identity, such as "scale 1, orc, zstd, partitioned". Equal texts mean equal parameters. It reads like a
 * phrase, but it is a stored key: manifests, table properties and the records of runs hold it, so it must never be
 * reworded. Free it with g_free. */
char *dataset_spec_text(const DatasetSpec *spec);

/* The reverse, and the only code that may take such a text apart. Fields after the fourth are ignored. */
MUST_CHECK bool dataset_spec_parse(const char *text, DatasetSpec *spec);

/* Sets the format and the compression from their names, as flags spell them. False when either is unknown. */
MUST_CHECK bool dataset_spec_set_names(DatasetSpec *spec, const char *format, const char *compression);

/* Whether the files of a format take a compression. */
static inline bool dataset_format_is_compressible(DatasetFormat format)
{
    const Format *writer = format_find(dataset_format_names[format]);
    return writer && writer->compressible;
}

/* Any number of threads may share it. */
typedef struct {
    DatasetSpec spec;
    char *identity;       /* from dataset_spec_text */
    const Format *format; /* NULL for rcfile, which the server writes */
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
char *dataset_column_type(const Field *field);

/* The exact number of a table's rows, which takes about as long as generating them. */
MUST_CHECK bool dataset_count_rows(const Dataset *dataset, const TpcdsTable *table, int threads, int64_t *rows,
                                   GError **error);

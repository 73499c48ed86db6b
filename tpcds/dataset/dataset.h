/* A data set: the parameters that decide every byte of its files, and the columns of its tables. */
#pragma once

#include "format/format.h"
#include "tpcds/dataset/naming.h"
#include "tpcds/generator/tpcds.h"

typedef struct {
    double scale;
    DatasetFormat format;
    Compression compression;
    bool flat;
} DatasetSpec;

/* Such as "scale 1, orc, zstd, partitioned". Equal texts mean equal parameters; manifests and tables store it. */
char *dataset_spec_text(const DatasetSpec *spec);

/* Any number of threads may share it. */
typedef struct {
    DatasetSpec spec;
    char *identity;       /* dataset_spec_text */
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

/* Bit i stands for tpcds_tables[i]. */
typedef uint32_t TableSet;

enum { ALL_TABLES = (1 << TPCDS_TABLE_COUNT) - 1 };

static inline size_t table_index(const TpcdsTable *table)
{
    return (size_t)(table - tpcds_tables);
}

static inline TableSet table_bit(const TpcdsTable *table)
{
    return 1U << table_index(table);
}

/* The first table of the set from `table` on; NULL when there is none. */
const TpcdsTable *table_set_next(TableSet set, const TpcdsTable *table);

/* Such as "item, reason". Free it with g_free. */
char *table_set_text(TableSet set);

#define FOR_EACH_TABLE(table, set)                                                                                     \
    for (const TpcdsTable *(table) = tpcds_tables; ((table) = table_set_next(set, table)); (table)++)

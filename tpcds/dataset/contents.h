/* A table as it is to be registered: its columns, its partitions, and the statistics of its files. */
#pragma once

#include "tpcds/dataset/manifest/files.h"

typedef struct {
    int32_t value; /* as in FileRange */
    DatasetTotals totals;
    ColumnSummary *summaries; /* one for each field */
} Partition;

typedef struct {
    const Dataset *dataset;
    const char *database;
    const TpcdsTable *table;
    char *location;
    bool partitioned;
    GArray *fields;     /* of Field: those of the files */
    GArray *partitions; /* of Partition: those with rows, in order */
    Partition whole;
} Contents;

/* A table with no files yet. All but the storage is borrowed. */
Contents *contents_new(const Dataset *dataset, const Storage *storage, const char *database, const TpcdsTable *table);
void contents_free(Contents *contents);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Contents, contents_free)

/* Adds up the table's records, and reads no summaries. */
Contents *contents_count(const DatasetFiles *files, const char *database, const TpcdsTable *table);

/* Adds up the table's records, and whatever summaries they have. */
MUST_CHECK Contents *contents_read(const DatasetFiles *files, const char *database, const TpcdsTable *table,
                                   GError **error);

/* Parameters are hash tables that own their keys and values, which are strings. */
GHashTable *parameters_new(void);

/* For the SerDe. */
GHashTable *contents_serde_parameters(const Contents *contents);

/* Row count and sizes under Hive's names, marked as accurate; with `columns`, the column statistics are marked too. */
void contents_add_hive_statistics(const Contents *contents, const Partition *partition, bool columns,
                                  GHashTable *parameters);

/* The table's and its columns' statistics, as Spark's ANALYZE stores them. */
void contents_add_spark_statistics(const Contents *contents, GHashTable *parameters);

/* A table's statistics in the forms in which Hive and Spark store them, with the values that their ANALYZE finds. */
#pragma once

#include "catalog/table.h"

/* Adds the row count and the sizes of the table or of a partition under Hive's names, and marks them as accurate. With
 * `with_columns`, the statistics of the columns are marked as accurate too. */
void catalog_statistics_add_hive(const CatalogTable *table, const CatalogStatistics *statistics, bool with_columns,
                                 GHashTable *properties);

/* Adds only the mark, which tells Hive that it may answer queries from the statistics. */
void catalog_statistics_mark_accurate(const CatalogTable *table, bool with_columns, GHashTable *properties);

/* Adds the statistics of the table and of its columns under Spark's names. */
void catalog_statistics_add_spark(const CatalogTable *table, GHashTable *properties);

/* An HmsDescribeColumn whose context is a CatalogTable. */
void catalog_statistics_describe_column(const void *context, size_t partition, size_t column,
                                        HmsColumnStatistics *statistics);

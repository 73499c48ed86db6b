/* The definition of a table that is to be registered: its columns, its files and their statistics.
 *
 * Make one with catalog_table_new, add the columns, and then add each file. It is plain data and talks to no server;
 * catalog/catalog.h registers it. */
#pragma once

#include "catalog/table_format.h"
#include "hive/hms/hms.h"

/* The value of the partition that holds the rows whose key is NULL. */
#define CATALOG_NULL_PARTITION "__HIVE_DEFAULT_PARTITION__"

typedef struct {
    FormatField field; /* as the files hold it */
    const char *type;  /* as the table declares it, such as "decimal(7,2)" or "string" */
} CatalogColumn;

/* Of a table, or of one of its partitions. */
typedef struct {
    int64_t files, rows, bytes;
    FormatColumnSummary *columns; /* one for each column of the files */
} CatalogStatistics;

typedef struct {
    const char *value; /* its folder is KEY=VALUE, so it must hold no character that Hive would escape */
    CatalogStatistics statistics;
} CatalogPartition;

typedef struct {
    const char *database, *name;
    const char *location; /* the URI of its folder */
    const Format *format;
    GArray *columns;              /* of CatalogColumn: those of the files, so without the partition key */
    CatalogColumn *partition_key; /* NULL when the table has no partitions */
    GHashTable *properties;       /* as in catalog/properties.h */
    GArray *constraints;          /* of HmsConstraint: its own, and the foreign keys that refer to it */
    GArray *partitions;           /* of CatalogPartition, in the order of their first files */
    CatalogStatistics statistics;

    bool bare_column_names; /* set this when no column's name needs quotes in SQL, and they are sent without */
    bool filled_by_server;  /* set this when the server writes the files, so that only the row count is known */

    /* A table format that has metadata needs the next two. The metadata knows the partitions, so the definition has no
     * partition key, and that column is among the others. The summaries of such a table have no sketches. */
    TableFormat table_format;
    const char *metadata_location; /* the URI of the metadata file; see catalog_table_set_metadata */
    int64_t *distinct;             /* the count of distinct values for each column of the files */

    GHashTable *partition_indexes; /* from a value to its index in `partitions` */
    GStringChunk *strings;
} CatalogTable;

/* The table keeps its own copy of every string that these calls are given, except where they say otherwise. */
CatalogTable *catalog_table_new(const char *database, const char *name, const char *location, const Format *format);
void catalog_table_free(CatalogTable *table);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(CatalogTable, catalog_table_free)

/* With a NULL type, the column is declared as format_field_hive_type spells it. Hive can compact a transactional table
 * only if each type is the one in the files, which rules out char. */
void catalog_table_add_column(CatalogTable *table, const FormatField *field, const char *type);
void catalog_table_set_partition_key(CatalogTable *table, const FormatField *field);

/* Call it after the columns have been added. `distinct` has a count for each. */
void catalog_table_set_metadata(CatalogTable *table, const char *metadata_location, const int64_t *distinct);

/* The constraint's lists of columns are borrowed. Its database is taken to be the table's. */
void catalog_table_add_constraint(CatalogTable *table, const HmsConstraint *constraint);

/* Counts a file that has rows. `partition` is the value of its partition, or NULL if the table has none. */
void catalog_table_add_file(CatalogTable *table, const char *partition, int64_t rows, int64_t bytes);

/* Merges in the summaries of a file that has been added, one for each column. Files may come in any order. */
void catalog_table_add_summaries(CatalogTable *table, const char *partition, const FormatColumnSummary *summaries);

static inline const CatalogColumn *catalog_table_column(const CatalogTable *table, size_t index)
{
    return &g_array_index(table->columns, CatalogColumn, index);
}

static inline const CatalogPartition *catalog_table_partition(const CatalogTable *table, size_t index)
{
    return &g_array_index(table->partitions, CatalogPartition, index);
}

static inline const TableFormatTraits *catalog_table_traits(const CatalogTable *table)
{
    return table_format_traits(table->table_format);
}

/* Whether the partition key is an integer. Its values are then written without quotes, and have bounds. */
bool catalog_table_has_integer_key(const CatalogTable *table);

/* The properties that the format gives to the table's SerDe, as a new hash table. */
GHashTable *catalog_table_serde_properties(const CatalogTable *table);

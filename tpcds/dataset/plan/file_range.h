/* File ranges: the rows that go into one file, with the file's path and its expected size. The path spells out the
 * range, so a listing of the folders shows which rows are there. */
#pragma once

#include "tpcds/dataset/dataset.h"

#define DATASET_NULL_PARTITION_TEXT "__HIVE_DEFAULT_PARTITION__"

/* A partition is one of these, or else the date key of its rows, which is greater. */
enum {
    DATASET_PARTITION_NONE = -1, /* all of a table that is not partitioned */
    DATASET_PARTITION_NULL = 0,  /* the rows whose date is NULL */
};

/* Positions first..end - 1 of a partition. In the partition of a date, a position is one of the near-equal parts into
 * which that date's rows are split, and each part is a file. Elsewhere, a position is a source row of the generator. */
typedef struct {
    const TpcdsTable *table;
    int32_t partition;
    int32_t shard; /* set by planning, and ignored by the comparisons */
    int64_t first, end;
    int64_t extent; /* the number of positions in the whole partition */
} FileRange;

/* The range of a whole partition. */
FileRange file_range_of_partition(const Dataset *dataset, const TpcdsTable *table, int32_t partition);

/* Into how many files a whole partition is split, for each to have at most about 256 MB. */
int64_t file_range_file_count(const Dataset *dataset, const FileRange *whole);

/* The range of one of those files, counted from 0. */
FileRange file_range_of_file(const FileRange *whole, int64_t index, int64_t count);

/* Estimates, which are the same on every machine. The cost is proportional to the time that writing takes. */
double file_range_expected_rows(const Dataset *dataset, const FileRange *range);
double file_range_expected_bytes(const Dataset *dataset, const FileRange *range);
double file_range_cost(const Dataset *dataset, const FileRange *range);

/* Orders two FileRange * by table, partition and first position. Of two that start together, the longer is first. */
int file_range_compare(const void *a, const void *b);

/* Whether `a` lies wholly before `b` in that order. */
bool file_range_precedes(const FileRange *a, const FileRange *b);

/* For searching sorted, disjoint ranges: 0 when the two overlap. */
int file_range_compare_overlap(const void *a, const void *b);

/* The tables of an array of FileRange. */
TableSet file_ranges_tables(const GArray *ranges);

/* A partition's value as Hive spells it, such as "2450816". Free it with g_free. */
char *dataset_partition_text(int32_t partition);

/* Such as store_sales/ss_sold_date_sk=2450816/part-0-1-of-1.orc. The names in a folder sort by position. A
 * transactional table's have Hive's form, 000000_0, and count the partition's files. Free it with g_free. */
char *file_range_path(const Dataset *dataset, const FileRange *range);

/* The reverse. False for any path that this data set cannot have. */
bool file_range_parse(const Dataset *dataset, const char *path, FileRange *range);

/* The table in whose folder any path lies, or NULL. */
const TpcdsTable *dataset_path_table(const char *path);

/* The rest of such a path, after the table's folder. */
const char *dataset_path_in_table(const char *path);

/* The URI of a table's folder, given the data set's. Free it with g_free. */
char *dataset_table_location(const char *location, const TpcdsTable *table);

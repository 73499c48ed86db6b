/* Pieces: the runs of rows that become files, with their paths and expected sizes. */
#pragma once

#include "tpcds/dataset/dataset.h"

#define DATASET_NULL_PARTITION_TEXT "__HIVE_DEFAULT_PARTITION__"

enum {
    DATASET_PARTITION_NONE = -1, /* of a table that has no partitions */
    DATASET_PARTITION_NULL = 0,  /* any greater value is a date key */
};

/* Positions first..end - 1 of a partition. They count near-equal shares of a date's rows, one to a file, and source
 * rows everywhere else. */
typedef struct {
    const TpcdsTable *table;
    int32_t partition;
    int32_t shard; /* set by planning; no part of the piece's identity */
    int64_t first, end;
    int64_t extent; /* the partition's number of positions */
} FileRange;

/* A whole partition. */
FileRange file_range_of_partition(const Dataset *dataset, const TpcdsTable *table, int32_t partition);

/* How many files of at most about 256 MB a piece should make. */
int64_t file_range_file_count(const Dataset *dataset, const FileRange *range);

/* Estimates, which are the same on every machine. The cost stands for time. */
double file_range_expected_rows(const Dataset *dataset, const FileRange *range);
double file_range_expected_bytes(const Dataset *dataset, const FileRange *range);
double file_range_cost(const Dataset *dataset, const FileRange *range);

/* Orders by table, partition and position, and the longer of two first. Takes two FileRange *. */
int file_range_compare(const void *a, const void *b);

/* Whether `a` lies wholly before `b` in that order. */
bool file_range_precedes(const FileRange *a, const FileRange *b);

/* For searching sorted, disjoint pieces: 0 when the two overlap. */
int file_range_compare_overlap(const void *a, const void *b);

/* Such as "2450816". Free it with g_free. */
char *dataset_partition_text(int32_t partition);

/* Such as store_sales/ss_sold_date_sk=2450816/part-0-1-of-1.orc. The names in a folder sort by position. */
char *file_range_path(const Dataset *dataset, const FileRange *range);

/* The reverse. False for any path that this data set cannot have. */
bool file_range_parse(const Dataset *dataset, const char *path, FileRange *range);

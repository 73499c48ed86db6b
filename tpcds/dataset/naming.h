/* The table formats, and the names of databases and table properties. */
#pragma once

#include <stdbool.h>

#define DATASET_PROPERTY_SPEC "mr3ctl.dataset" /* such as "scale 1, orc, zstd, partitioned" */
#define DATASET_PROPERTY_LOCATION "mr3ctl.location"
#define DATASET_PROPERTY_FINISHED "mr3ctl.finished" /* set last; lists the tables finished before */

typedef enum { DATASET_ORC, DATASET_PARQUET, DATASET_TEXTFILE, DATASET_RCFILE } DatasetFormat;

/* Indexed by DatasetFormat, as STORED AS spells them; ends in NULL. */
extern const char *const dataset_format_names[];

/* Such as "10" or "0.01", never with an exponent. Free it with g_free. */
char *dataset_scale_text(double scale);

/* Such as tpcds_bin_partitioned_orc_10 or tpcds_flat_textfile_0_01. Free it with g_free. */
char *dataset_database_name(double scale, DatasetFormat format, bool flat);

/* The reverse, in any letter case. False when no data set has that name. */
bool dataset_database_parse(const char *name, double *scale, DatasetFormat *format, bool *flat);

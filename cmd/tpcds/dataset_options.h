/* The flags that name a data set, for every command that writes, loads or queries one. */
#pragma once

#include "options/options.h"
#include "tpcds/dataset/dataset.h"

typedef struct {
    double scale;     /* 0 when not given */
    int format;       /* for format_at; ORC unless options_given says that it was chosen */
    int table_format; /* a TableFormat */
    bool flat;
    char *database; /* NULL when not given */
} DatasetOptions;

extern const OptionGroup dataset_group;

/* For a command's `check`: the scale is one that can be generated, and the database's name is one that Hive takes. */
void dataset_options_check(Options *options);

/* The database given, in lower case, or else the one that the scale, format and layout name. NULL when neither a
 * database nor a scale was given. Free it with g_free. */
char *dataset_options_database(const DatasetOptions *dataset);

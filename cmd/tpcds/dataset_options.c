#include "cmd/tpcds/dataset_options.h"

#include <math.h>

#include "tpcds/generator/tpcds.h"

#define AT(field) .offset = offsetof(DatasetOptions, field)

/* clang-format off */
static const Option rows[] = {
    { .name = "scale", .key = "tpcds.scale", .env = "HIVE_DS_SCALE_FACTOR", .type = OPTION_NUMBER, AT(scale),
      .min = 0.001, .max = TPCDS_MAX_SCALE, .placeholder = "N",
      .help = "Size of the data set, in gigabytes of text: a whole number, or a fraction below 1" },
    { .name = "format", .key = "tpcds.format", .env = "HIVE_DS_FORMAT", .type = OPTION_CHOICE, AT(format),
      .choice_name = format_name_at, .fallback = "orc", .help = "The format of the files" },
    { .name = "table-format", .key = "tpcds.tableFormat", .type = OPTION_CHOICE, AT(table_format),
      .choices = table_format_names, .fallback = "external",
      .help = "The kind of table: iceberg takes ORC and Parquet, and acid takes ORC" },
    { .name = "flat", .key = "tpcds.flat", .type = OPTION_FLAG, AT(flat),
      .help = "Sales and returns are not partitioned by date" },
    { .name = "database", .key = "tpcds.database", AT(database), .placeholder = "NAME",
      .help = "The database (default: tpcds_bin_partitioned_FORMAT_SCALE, or tpcds_flat_FORMAT_SCALE)" },
};
/* clang-format on */

const OptionGroup dataset_group = OPTION_GROUP("Data set", DatasetOptions, rows);

void dataset_options_check(Options *options)
{
    const DatasetOptions *dataset = options_get(options, &dataset_group);
    if (dataset->scale > 1 && dataset->scale != floor(dataset->scale))
        options_complain(options, &dataset->scale, "a scale above 1 must be a whole number");
    g_autoptr(GError) mismatch = NULL;
    if (!table_format_check((TableFormat)dataset->table_format, format_at(dataset->format), &mismatch))
        options_complain(options, &dataset->table_format, "%s", mismatch->message);
    if (dataset->database && !g_regex_match_simple("\\A[A-Za-z0-9_]{1,128}\\z", dataset->database, 0, 0))
        options_complain(options, &dataset->database, "a database's name has 1 to 128 letters, digits and underscores");
}

char *dataset_options_database(const DatasetOptions *dataset)
{
    if (dataset->database)
        return g_ascii_strdown(dataset->database, -1);
    if (dataset->scale == 0)
        return NULL;
    DatasetSpec spec = { .scale = dataset->scale,
                         .format = format_at(dataset->format),
                         .flat = dataset->flat,
                         .table_format = (TableFormat)dataset->table_format };
    return dataset_spec_database_name(&spec);
}

#include "tpcds/dataset/naming.h"

#include <glib.h>

const char *const dataset_format_names[] = { "orc", "parquet", "textfile", "rcfile", NULL };

char *dataset_scale_text(double scale)
{
    char *text = NULL;
    for (int decimals = 0; decimals < 40 && (!text || g_ascii_strtod(text, NULL) != scale); decimals++) {
        g_free(text);
        text = g_strdup_printf("%.*f", decimals, scale);
    }
    return text;
}

char *dataset_database_name(double scale, DatasetFormat format, bool flat)
{
    g_autofree char *number = g_strdelimit(dataset_scale_text(scale), ".", '_');
    return g_strjoin("_", "tpcds", flat ? "flat" : "bin_partitioned", dataset_format_names[format], number, NULL);
}

bool dataset_database_parse(const char *name, double *scale, DatasetFormat *format, bool *flat)
{
    g_autofree char *lower = g_ascii_strdown(name, -1);
    g_auto(GStrv) parts = g_regex_split_simple("^tpcds_(flat|bin_partitioned)_([a-z]+)_(\\d+(?:_\\d+)?)$", lower, 0, 0);
    if (g_strv_length(parts) < 4)
        return false;
    for (int i = 0; dataset_format_names[i]; i++) {
        if (g_str_equal(dataset_format_names[i], parts[2])) {
            *flat = g_str_equal(parts[1], "flat");
            *format = (DatasetFormat)i;
            *scale = g_ascii_strtod(g_strdelimit(parts[3], "_", '.'), NULL);
            return true;
        }
    }
    return false;
}

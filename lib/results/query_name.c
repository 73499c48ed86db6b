#include "results/query_name.h"

#include <glib.h>

int64_t query_file_number(const char *file)
{
    const char *digits = strpbrk(file, "0123456789");
    return digits ? g_ascii_strtoll(digits, NULL, 10) : -1;
}

static size_t prefix_length(const char *file)
{
    if (g_ascii_strncasecmp(file, "query", strlen("query")) == 0)
        return strlen("query");
    return g_ascii_tolower(*file) == 'q' ? 1 : 0;
}

char *query_file_label(const char *file)
{
    size_t prefix = prefix_length(file);
    const char *start = g_ascii_isdigit(file[prefix]) ? file + prefix : file;
    const char *dot = strrchr(start, '.');
    return dot ? g_strndup(start, (size_t)(dot - start)) : g_strdup(start);
}

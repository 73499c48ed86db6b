#include "base/embedded.h"

#include <string.h>

const EmbeddedFile *embedded_find(const char *path)
{
    for (const EmbeddedFile *file = embedded_files; file->path; file++) {
        if (strcmp(file->path, path) == 0)
            return file;
    }
    return NULL;
}

GPtrArray *embedded_read_table(const char *path)
{
    GPtrArray *table = g_ptr_array_new_with_free_func((GDestroyNotify)g_strfreev);
    g_auto(GStrv) lines = g_strsplit(embedded_find(path)->text, "\n", -1);
    for (char **line = lines; *line && **line; line++)
        g_ptr_array_add(table, g_strsplit(*line, "\t", -1));
    return table;
}

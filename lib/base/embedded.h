/* Data files built into the binary: all of queries/, sql/ and conf/, and every data/ folder. */
#pragma once

#include <glib.h>

typedef struct {
    const char *path; /* from the top of the source tree */
    const char *text; /* followed by a NUL */
    size_t length;
} EmbeddedFile;

/* Sorted by path; ends with a NULL path. */
extern const EmbeddedFile embedded_files[];

/* NULL when there is no such file. */
const EmbeddedFile *embedded_find(const char *path);

/* The lines of a tab-separated file, which must exist, up to the first empty one, as an array of GStrv. */
GPtrArray *embedded_read_table(const char *path);

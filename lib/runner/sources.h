/* Where queries come from: a workload's built-in files, a folder's files, and the parts of files that each hold a whole
 * stream. Listing the sources parses no SQL, so a fault in a file matters only if the file is chosen. */
#pragma once

#include "runner/queries.h"

typedef struct {
    char *file; /* the name that the query is known by; a part of a stream has one of its own */
    char *path;
    int64_t number; /* the first in `file`; -1 for none */
    bool stray;     /* it is not named like the folder's other files, and runs only when it is asked for */

    int64_t stream;    /* the number that the stream's file gives it; -1 for a file with one query */
    int position;      /* it rises from each query of a stream to the next */
    GRefString *text;  /* of the whole file; NULL when it is yet to be read */
    size_t preamble;   /* the length of what precedes a stream's first query */
    size_t start, end; /* of this query in `text` */
} RunSource;

/* The sources in a folder, or the workload's own for NULL, as RunSource *. The parts of streams come first, in their
 * own order, and then the files, in order of number. Every fault is ERROR_USAGE. */
MUST_CHECK GPtrArray *run_sources_list(const Workload *workload, const char *folder, GError **error);

MUST_CHECK RunQuery *run_source_read(const RunSource *source, const Workload *workload, const SqlSyntax *syntax,
                                     GError **error);

/* ---- For workloads */

/* An empty array that owns its sources. */
GPtrArray *run_sources_new(void);

/* Adds a source that is known by the last component of `name`, and returns it. */
RunSource *run_sources_add(GPtrArray *sources, const char *path, const char *name);

/* Adds a query whose text is at hand. */
void run_sources_add_text(GPtrArray *sources, const char *path, const char *text);

/* Moves the queries of a stream's file to `sources`, and frees `parts`. Each part must have its `stream`, and its
 * `start` in `text`; it ends where the next begins. */
void run_sources_add_parts(GPtrArray *sources, GPtrArray *parts, const char *text);

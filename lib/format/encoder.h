/* What a format implements, so that a FormatWriter can write its files.
 *
 * A row format, such as text, is handed each batch as it comes. A columnar format is handed whole columns: the writer
 * gathers batches into a row group (see columnar/row_group.h) and passes on its column chunks. For each file the calls
 * are:
 *
 *     row format:       begin_file, add_batch..., end_file
 *     columnar format:  begin_file, (add_column_chunk for each field, end_row_group)..., end_file
 *
 * None of them can fail. The writer gathers the Metastore's statistics and deals with the errors of storage. */
#pragma once

#include "format/columnar/column_chunk.h"
#include "format/format.h"

/* How files name the program that wrote them. */
#define FORMAT_WRITER_NAME "mr3ctl"

/* The file being written. */
typedef struct {
    GString *pending; /* bytes that have yet to be emitted; encoders append here, or call format_output_write */

    /* The rest belongs to the writer. */
    uint64_t emitted; /* the count of bytes before `pending` */
    FormatEmit *emit;
    void *context;
    GError *error; /* the first failure, after which bytes are dropped */
} FormatOutputFile;

/* Returns the offset in the file of the next byte to be written. */
static inline uint64_t format_output_offset(const FormatOutputFile *output)
{
    return output->emitted + output->pending->len;
}

/* Has the effect of appending to `pending`, but does not copy a large buffer. */
void format_output_write(FormatOutputFile *output, const GString *bytes);

struct FormatEncoder {
    /* Makes the state that the other calls take, which serves many files in turn. The arguments outlive it. */
    void *(*create)(FormatOutputFile *output, FormatCompression compression, const FormatField *fields,
                    size_t field_count);
    void (*destroy)(void *state);

    /* Both are optional. A file may be abandoned halfway, so begin_file must reset whatever is kept for one file. */
    void (*begin_file)(void *state);
    void (*end_file)(void *state);

    /* For a row format only. */
    void (*add_batch)(void *state, const FormatBatch *batch);

    /* For a columnar format only. */
    size_t page_rows; /* the rows of a ColumnPage; a multiple of 8 */
    size_t (*add_column_chunk)(void *state, size_t column,
                               const ColumnChunk *chunk); /* returns its bytes in the file */
    void (*end_row_group)(void *state, size_t rows);      /* optional */
};

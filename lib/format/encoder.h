/* What a format implements. */
#pragma once

#include "format/columnar/row_group.h"
#include "format/format.h"

#define FORMAT_WRITER_NAME "mr3ctl"

/* Bytes of unencoded values in a group of a column format. Encoded, they are about half as many. */
enum { FORMAT_ROW_GROUP_MEMORY = 64 << 20 };

/* The file being written. */
typedef struct {
    GString *pending; /* encoders append here, or call format_output_write */
    uint64_t emitted;
    FormatEmit *emit;
    void *context;
    GError *error; /* the first failure, after which bytes are dropped */
} FormatOutputFile;

static inline uint64_t format_output_offset(const FormatOutputFile *output)
{
    return output->emitted + output->pending->len;
}

/* As appending to `pending`, but large pieces are not copied. */
void format_output_write(FormatOutputFile *output, const GString *bytes);

/* A row format has `add_batch`. A column format has the calls after it, and gets each group's chunks in order. */
struct FormatEncoder {
    size_t page_rows, row_group_memory;
    void *(*create)(FormatOutputFile *output, FormatCompression compression, const FormatField *fields,
                    size_t field_count);
    void (*destroy)(void *state);

    void (*add_batch)(void *state, const FormatBatch *batch);

    void (*begin_file)(void *state);
    void (*add_column_chunk)(void *state, size_t column, const ColumnChunk *chunk);
    void (*end_row_group)(void *state, size_t rows); /* optional */
    void (*end_file)(void *state);
};

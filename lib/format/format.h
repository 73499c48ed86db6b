/* Writing column batches as the files of a Hive table. The same batches always give the same bytes. */
#pragma once

#include "base/error.h"
#include "format/column.h"
#include "format/compress.h"
#include "format/summary.h"

typedef struct FormatEncoder FormatEncoder;

typedef struct {
    const char *name;                                 /* as --format and STORED AS spell it */
    const char *extension;                            /* with its dot */
    const char *serde, *input_format, *output_format; /* Hive's classes */
    bool compressible;                                /* if not, the compression must be none */
    const FormatEncoder *encoder;
} Format;

/* Text is UTF-8 with this after every field, LF after each row, and nothing for NULL. */
#define FORMAT_TEXT_DELIMITER '|'

extern const Format format_textfile, format_orc, format_parquet;

/* In any letter case. NULL when we do not write that format. */
const Format *format_find(const char *name);

/* Takes the next bytes of a file, which are valid only during the call. */
typedef bool FormatEmit(void *context, const void *bytes, size_t length, GError **error);

/* One for each thread and table, reused from file to file. It holds at most about 120 MB, or 4 MB for text. */
typedef struct FormatWriter FormatWriter;

/* The fields are those of the files, so without the partition key. They are borrowed, and their types count
 * rather than those of the batches. */
FormatWriter *format_writer_new(const Format *format, Compression compression, const Field *fields, size_t field_count,
                                bool summarize);
void format_writer_free(FormatWriter *writer);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(FormatWriter, format_writer_free)

/* Starts a file, and forgets any that was not finished. Only `emit` can make the next two calls fail. */
void format_writer_begin(FormatWriter *writer, FormatEmit *emit, void *context);
MUST_CHECK bool format_writer_write(FormatWriter *writer, const Batch *batch, GError **error);
MUST_CHECK bool format_writer_finish(FormatWriter *writer, GError **error);

/* One for each field, of the file just finished; valid until the next begins. NULL without `summarize`. */
const ColumnSummary *format_writer_summaries(const FormatWriter *writer);

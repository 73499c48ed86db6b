/* Writing column batches as the files of a Hive table. The same batches always give the same bytes. */
#pragma once

#include "base/error.h"
#include "format/batch.h"
#include "format/compression.h"
#include "format/statistics/summary.h"

typedef struct FormatEncoder FormatEncoder;

typedef struct {
    const char *key, *value;
} FormatProperty;

/* A file format. Each is defined in a file of its own, and formats.c lists them. */
typedef struct {
    const char *name;             /* as --format and STORED AS spell it */
    const char *extension;        /* of its files, with the dot */
    const FormatEncoder *encoder; /* NULL when only a server can write it */

    bool compressible;                   /* if not, the compression must be none */
    FormatCompression hive3_compression; /* the default for Hive 3; for other servers it is zstd */
    bool hive3_lacks_zstd;               /* Hive 3 cannot read it at all when it is compressed with zstd */

    /* What a catalog needs to register it. */
    const char *input_format, *output_format; /* Hive's classes */
    const char *serde;                        /* the same; NULL when the server's settings choose it */
    const FormatProperty *serde_properties;   /* end with a NULL key; may be NULL */
    const char *input_format_word;            /* part of the name of any class that reads it, Hive's or another's */
    bool is_text;                             /* each row is a line */
} Format;

/* Other code names a format only where it needs that very one. */
extern const Format format_textfile, format_orc, format_parquet, format_rcfile;

/* Each format in turn, and NULL after the last. The first is the default. */
const Format *format_at(int index);

/* The same for their names, as an option's choices. */
const char *format_name_at(int index);

/* In any letter case. NULL when there is no such format. */
const Format *format_find(const char *name);

/* The format that a table with this InputFormat class has. NULL for any other class, such as Iceberg's. */
const Format *format_find_by_input_format(const char *class_name);

/* Takes the next bytes of a file, which are valid only during the call. */
typedef bool FormatEmit(void *context, const void *bytes, size_t length, GError **error);

/* One for each thread and table, reused from file to file. It holds at most about 120 MB, or 4 MB for text. */
typedef struct FormatWriter FormatWriter;

/* The fields are those of the files, so without the partition key. They are borrowed, and their types count
 * rather than those of the batches. */
FormatWriter *format_writer_new(const Format *format, FormatCompression compression, const FormatField *fields,
                                size_t field_count, bool summarize);
void format_writer_free(FormatWriter *writer);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(FormatWriter, format_writer_free)

/* Starts a file, and forgets any that was not finished. Only `emit` can make the next two calls fail. */
void format_writer_begin(FormatWriter *writer, FormatEmit *emit, void *context);
MUST_CHECK bool format_writer_write(FormatWriter *writer, const FormatBatch *batch, GError **error);
MUST_CHECK bool format_writer_finish(FormatWriter *writer, GError **error);

/* One for each field, of the file just finished; valid until the next begins. NULL without `summarize`. */
const FormatColumnSummary *format_writer_summaries(const FormatWriter *writer);

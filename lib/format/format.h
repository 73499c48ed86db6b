/* The file formats of Hive tables, and the writer that turns batches of rows into their files. The same rows always
 * give the same bytes.
 *
 * Other modules need only this header, and text/delimited.h for text that is not a table's. The rest is laid out so:
 *
 *     formats.c, writer.c    finding a format, and the writer that drives any of them through encoder.h
 *     orc/ parquet/ text/    a folder for each format; rcfile.c only describes one
 *     columnar/              row groups, column chunks and string dictionaries, which ORC and Parquet share
 *     statistics/            the column statistics that the Metastore keeps, which every format gathers
 *     vector/                arrays of integers, and the SIMD loops that scan and pack them */
#pragma once

#include "base/error.h"
#include "format/batch.h"
#include "format/columnar/column_chunk.h"
#include "format/compression.h"
#include "format/statistics/summary.h"

/* ---- Formats */

typedef struct FormatEncoder FormatEncoder;

typedef struct {
    const char *key, *value;
} FormatProperty;

/* A file format. Each is defined in a file of its own, and FORMAT_LIST names them. */
typedef struct {
    const char *name;             /* as --format and STORED AS spell it */
    const char *extension;        /* of its files, with the dot */
    const FormatEncoder *encoder; /* NULL when only a server can write it */

    bool compressible;                   /* if not, the compression must be none */
    FormatCompression hive3_compression; /* the default for Hive 3; for other servers it is zstd */
    bool hive3_lacks_zstd;               /* Hive 3 cannot read it at all when it is compressed with zstd */

    /* What a catalog needs to register it. A SerDe is the class with which Hive reads and writes a row. */
    const char *input_format, *output_format; /* Hive's classes */
    const char *serde;                        /* NULL when the server's settings choose it */
    const FormatProperty *serde_properties;   /* end with a NULL key; may be NULL */
    const char *input_format_word;            /* part of the name of any class that reads it, Hive's or another's */
    bool is_text;                             /* each row is a line */
} Format;

/* The list of formats, in the order of --help. The first is the default. Other code names a format only where it needs
 * that very one. */
#define FORMAT_LIST(X) X(format_orc) X(format_parquet) X(format_textfile) X(format_rcfile)

#define FORMAT_DECLARE(name) extern const Format name;
FORMAT_LIST(FORMAT_DECLARE)

/* Returns each format in turn, and NULL after the last. */
const Format *format_at(int index);

/* Returns each format's name in the same way, as the choices of an option. */
const char *format_name_at(int index);

/* Finds a format by its name, in any letter case. Returns NULL when there is none. */
const Format *format_find(const char *name);

/* Finds the first format that a table with this InputFormat class can have. Returns NULL for any other class, such as
 * Iceberg's. */
const Format *format_find_by_input_format(const char *class_name);

/* ---- Writing files */

/* Takes the next bytes of a file, which are valid only during the call. */
typedef bool FormatEmit(void *context, const void *bytes, size_t length, GError **error);

/* Each thread needs one for each table, and reuses it from file to file. It holds at most about 120 MB, or 4 MB for a
 * row format.
 *
 * The writers do not yet take every value that a batch can hold: a decimal must be held in 32 bits, and a value held in
 * 64 bits must not be negative. text/delimited.h has the further limits of text. */
typedef struct FormatWriter FormatWriter;

/* Which statistics of each column a writer gathers. */
typedef enum {
    FORMAT_SUMMARIES_NONE,
    FORMAT_SUMMARIES_WITHOUT_SKETCHES, /* for a table that counts its distinct values in another way */
    FORMAT_SUMMARIES_FULL,
} FormatSummaries;

/* The fields are those of the files, so they leave out the partition key. They are borrowed. Their types are the ones
 * written, and may differ from those of the batches if the values are held in the same way. */
FormatWriter *format_writer_new(const Format *format, FormatCompression compression, const FormatField *fields,
                                size_t field_count, FormatSummaries summaries);
void format_writer_free(FormatWriter *writer);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(FormatWriter, format_writer_free)

/* A column chunk that has just been encoded. It is valid only during the observer's call. */
typedef struct {
    size_t column;
    const ColumnChunk *chunk;
    size_t bytes;              /* that it takes in the file */
    uint64_t row_group_offset; /* in the file */
} FormatWrittenChunk;

typedef void FormatObserver(void *context, const FormatWrittenChunk *written);

/* Shows every further chunk of a columnar format to the observer, row group by row group and column by column. */
void format_writer_observe(FormatWriter *writer, FormatObserver *observe, void *context);

/* Starts a file, and forgets any that was not finished. Only `emit` can make the next two calls fail. */
void format_writer_begin(FormatWriter *writer, FormatEmit *emit, void *context);
MUST_CHECK bool format_writer_write(FormatWriter *writer, const FormatBatch *batch, GError **error);
MUST_CHECK bool format_writer_finish(FormatWriter *writer, GError **error);

/* Returns a summary for each field of the file just finished, or NULL if it gathers none. They are valid until the
 * next file begins. */
const FormatColumnSummary *format_writer_summaries(const FormatWriter *writer);

/* ORC's metadata, which is made of the Protocol Buffers messages in orc.proto.
 *
 * Two encoded messages, one after the other, read as one message with the repeated fields of both. So no message is
 * ever held whole: each call appends one item to the bytes of the message that its name starts with. */
#pragma once

#include "format/columnar/column_chunk.h"
#include "format/compression.h"
#include "format/orc/orc.pb-c.h"

#define ORC_MAGIC "ORC"

enum {
    ORC_INDEX_STRIDE = 10000,   /* the rows for each entry of the row index, and so the rows of a page */
    ORC_BLOCK_SIZE = 128 << 10, /* a stream is compressed in blocks of this many bytes */
    ORC_MAX_POSITIONS = 9,      /* a compressed column of strings or decimals with NULLs needs this many */
};

/* The numbers by which a reader finds a page in each stream of its column. */
typedef struct {
    size_t count;
    uint64_t numbers[ORC_MAX_POSITIONS];
} OrcPositions;

/* Where a stripe is in the file. */
typedef struct {
    uint64_t offset;
    size_t index_length, data_length, footer_length;
    size_t rows;
} OrcStripe;

/* In every call that takes a field, NULL stands for ORC's column 0: the struct that holds all the fields. */
void orc_index_add(GString *out, const FormatField *field, const ColumnStatistics *statistics, OrcPositions *positions);

void orc_stripe_footer_add_stream(GString *out, size_t column, Orc__Stream__Kind kind, size_t length);
void orc_stripe_footer_add_encoding(GString *out, Orc__Encoding__Kind kind, size_t dictionary_size);
void orc_stripe_statistics_add(GString *out, const FormatField *field, const ColumnStatistics *statistics);
void orc_metadata_add(GString *out, const GString *stripe_statistics);

void orc_footer_add_types(GString *out, const FormatField *fields, size_t field_count);
void orc_footer_add_stripe(GString *out, const OrcStripe *stripe);
void orc_footer_add_statistics(GString *out, const FormatField *field, const ColumnStatistics *statistics);
void orc_footer_add_totals(GString *out, uint64_t content_length, uint64_t rows);

/* Appends the postscript, and its length, which ends the file. */
void orc_postscript_append(GString *out, FormatCompression compression, size_t metadata_length, size_t footer_length);

/* ORC's metadata. Each call appends one item to the bytes of the message that its name starts with. */
#pragma once

#include "format/columnar/row_group.h"
#include "format/compression.h"
#include "format/orc/orc.pb-c.h"

#define ORC_MAGIC "ORC"

enum { ORC_INDEX_STRIDE = 10000, ORC_BLOCK_SIZE = 128 << 10 };

/* Where a reader finds a page in each stream of its column. */
typedef struct {
    size_t count;
    uint64_t numbers[9];
} OrcPositions;

/* Wherever there is a field, NULL stands for the struct that holds them all, which is column 0. */
void orc_index_add(GString *out, const FormatField *field, const ColumnStatistics *statistics, OrcPositions *positions);

void orc_stripe_footer_add_stream(GString *out, size_t column, Orc__Stream__Kind kind, size_t length);
void orc_stripe_footer_add_encoding(GString *out, Orc__Encoding__Kind kind, size_t dictionary_size);
void orc_stripe_statistics_add(GString *out, const FormatField *field, const ColumnStatistics *statistics);
void orc_metadata_add(GString *out, const GString *stripe_statistics);

void orc_footer_add_types(GString *out, const FormatField *fields, size_t field_count);
void orc_footer_add_stripe(GString *out, uint64_t offset, size_t index, size_t data, size_t footer, size_t rows);
void orc_footer_add_statistics(GString *out, const FormatField *field, const ColumnStatistics *statistics);
void orc_footer_add_totals(GString *out, uint64_t content_length, uint64_t rows);

/* Appends the postscript, and its length, which ends the file. */
void orc_postscript_append(GString *out, FormatCompression compression, size_t metadata_length, size_t footer_length);

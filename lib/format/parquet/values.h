/* The bodies of Parquet's pages, before compression: version 1, either plain or through a dictionary. */
#pragma once

#include "format/columnar/row_group.h"
#include "format/compression.h"

enum { PARQUET_PAGE_ROWS = 20000 };

/* The bytes that a number of this field takes. A decimal takes as few as hold its precision. */
size_t parquet_number_size(const FormatField *field);

/* Encodes one chunk after another. */
typedef struct ParquetValues ParquetValues;

ParquetValues *parquet_values_new(void);
void parquet_values_free(ParquetValues *values);

/* Chooses the chunk's encoding. Returns the count of entries in its dictionary, or 0 for plain values. */
size_t parquet_values_begin(ParquetValues *values, const ColumnChunk *chunk);

/* Each appends a page's body, and says what a compressor will find in it. */
FormatCompressionHint parquet_values_append_dictionary(const ParquetValues *values, GString *out);
FormatCompressionHint parquet_values_append_page(ParquetValues *values, const ColumnPage *page, GString *out);

/* Writes numbers as plain values of the field, in the manner of pack.h. */
uint8_t *parquet_put_numbers_unchecked(uint8_t *out, const FormatField *field, IntVector numbers);

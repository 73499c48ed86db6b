/* Encodes the bodies of Parquet's pages, before compression. Data pages are of version 1, and hold either plain values
 * or indexes into the column chunk's dictionary. */
#pragma once

#include "format/columnar/column_chunk.h"
#include "format/compression.h"

enum { PARQUET_PAGE_ROWS = 20000 };

/* Returns the bytes that a plain number of this field takes. A decimal takes as few as hold its precision. */
size_t parquet_number_size(const FormatField *field);

/* Writes numbers as plain values of the field and returns their end. `out` must come from bytes_reserve, or have as
 * much slack. */
uint8_t *parquet_put_numbers_unchecked(uint8_t *out, const FormatField *field, IntVector numbers);

/* Encodes one column chunk after another. */
typedef struct ParquetValues ParquetValues;

ParquetValues *parquet_values_new(void);
void parquet_values_free(ParquetValues *values);

/* Starts a chunk and chooses its encoding. Returns the count of entries in its dictionary, or 0 for plain values. */
size_t parquet_values_begin(ParquetValues *values, const ColumnChunk *chunk);

/* Each appends the body of a page of that chunk, and returns a hint for compressing it. */
FormatCompressionHint parquet_values_append_dictionary(const ParquetValues *values, GString *out);
FormatCompressionHint parquet_values_append_page(ParquetValues *values, const ColumnPage *page, GString *out);

/* ORC's run-length encodings. Each call appends whole runs, so a reader can start wherever a call did. */
#pragma once

#include "format/columnar/column_chunk.h"

/* Appends numbers, all from `min` to `max`, in version 2 of the integer encoding. It does not look for repeats. */
void orc_rle_append_integers(GString *out, IntVector numbers, int64_t min, int64_t max, bool is_signed);

/* Appends a page's values in the same encoding, making use of its runs if they are listed. */
void orc_rle_append_page(GString *out, const ColumnPage *page, bool is_signed);

/* Appends one value `count` times in the same encoding. */
void orc_rle_append_repeated(GString *out, int64_t value, size_t count, bool is_signed);

/* Appends a page's `present` bitmap in the boolean encoding. */
void orc_rle_append_present(GString *out, const ColumnPage *page);

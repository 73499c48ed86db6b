/* ORC's run-length encodings. Each call appends whole runs, so a reader can start where any call did. */
#pragma once

#include "format/columnar/row_group.h"

/* Version 2 of the integer encoding, of numbers between `min` and `max`. */
void orc_rle_append_integers(GString *out, IntVector numbers, int64_t min, int64_t max, bool is_signed);

/* The same of a page's values, making use of its runs. */
void orc_rle_append_page(GString *out, const ColumnPage *page, bool is_signed);

/* The same of `count` times one value. */
void orc_rle_append_repeated(GString *out, int64_t value, size_t count, bool is_signed);

/* The boolean encoding of which rows of a page have values. */
void orc_rle_append_present(GString *out, const ColumnPage *page);

/* The vector code behind text.h. */
#pragma once

#include "base/cpu.h"
#include "format/column.h"

enum {
    TEXT_CHUNK = 128, /* rows at a time, so that their pieces stay in the cache */
    TEXT_MAX_COLUMNS = 64,
    TEXT_MAX_NUMBER = 16, /* bytes of the longest number or date, delimiter included */
};

/* Up to eight characters for each row of a chunk, flush right. A number is one piece, or two when it is long. */
typedef struct {
    uint32_t characters[TEXT_CHUNK][2];
    int8_t negated_lengths[TEXT_CHUNK];
} TextPiece;

struct TextEncoder {
    _Alignas(64) TextPiece pieces[2 * TEXT_MAX_COLUMNS];
    char delimiter;
    bool terminate;
};

typedef struct {
    /* Writes the batch's lines, and up to BATCH_PADDING bytes past them. Returns their end. */
    char *(*write)(struct TextEncoder *encoder, const Batch *batch, char *out);
    /* The bytes in a column of strings. */
    size_t (*measure)(const Column *column, size_t rows);
} TextLines;

KERNEL_DECLARE(TextLines, text_lines);

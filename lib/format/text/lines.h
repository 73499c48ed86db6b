/* The vector code behind text.h. */
#pragma once

#include "base/cpu.h"
#include "format/batch.h"

enum {
    TEXT_LINE_BLOCK_ROWS = 128, /* rows at a time, so that their pieces stay in the cache */
    TEXT_LINE_MAX_COLUMNS = 64,
    TEXT_LINE_MAX_NUMBER_BYTES = 16, /* bytes of the longest number or date, delimiter included */
};

/* Up to eight characters for each row of a chunk, flush right. A number is one piece, or two when it is long. */
typedef struct {
    uint32_t characters[TEXT_LINE_BLOCK_ROWS][2];
    int8_t negated_lengths[TEXT_LINE_BLOCK_ROWS];
} TextLineFragment;

struct FormatTextEncoder {
    _Alignas(64) TextLineFragment fragments[2 * TEXT_LINE_MAX_COLUMNS];
    char delimiter;
    bool terminate;
};

typedef struct {
    /* Writes the batch's lines, and up to FORMAT_BATCH_PADDING bytes past them. Returns their end. */
    char *(*write)(struct FormatTextEncoder *encoder, const FormatBatch *batch, char *out);
    /* The bytes in a column of strings. */
    size_t (*measure)(const FormatColumn *column, size_t rows);
} TextLineKernels;

KERNEL_DECLARE(TextLineKernels, text_line_kernels);

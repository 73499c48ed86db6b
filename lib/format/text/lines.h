/* The SIMD code behind delimited.h. lines.kernel.c explains how it works. */
#pragma once

#include "base/cpu.h"
#include "format/batch.h"

enum {
    TEXT_LINE_BLOCK_ROWS = 128, /* rows are converted this many at a time, so that their fragments stay in the cache */
    TEXT_LINE_MAX_COLUMNS = 64,
    TEXT_LINE_MAX_NUMBER_BYTES = 16, /* of the longest number or date, with its delimiter */
    TEXT_LINE_DECIMAL_SCALE = 2,
};

/* Up to eight characters for each row of a block, aligned to the right. A column of numbers takes one fragment, or two
 * when some are long. The characters of a row start at their end plus its negated length. */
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
    /* Writes the batch's lines and returns their end. It may overwrite FORMAT_BATCH_PADDING bytes after that. */
    char *(*write_unchecked)(struct FormatTextEncoder *encoder, const FormatBatch *batch, char *out);

    /* Returns the total length of a column's strings. */
    size_t (*count_string_bytes)(const FormatColumn *column, size_t rows);
} TextLineKernels;

KERNEL_DECLARE(TextLineKernels, text_line_kernels);

/* The vector loops that turn numbers into a file's bytes. Each returns the end of what it wrote, and may spoil
 * BYTES_SLACK bytes after that. */
#pragma once

#include "format/vector/int_vector.h"

enum { INT_PACK_BLOCK = 512 };

typedef struct {
    unsigned width; /* in bits: up to 56, or 64 */
    int64_t base;   /* is subtracted first */
    bool zigzag;
    bool big_endian; /* the highest bit comes first */
} IntPackLayout;

typedef struct {
    /* At most INT_PACK_BLOCK numbers. Zeros follow them up to a multiple of 8 numbers, also beyond the returned end. */
    uint8_t *(*bits)(uint8_t *out, IntVector numbers, IntPackLayout layout);

    /* Zigzag varints of narrow numbers whose magnitude is at most `limit`. */
    uint8_t *(*varints)(uint8_t *out, IntVector numbers, int64_t limit);

    /* Two's complement in `size` bytes each: 4 or 8 when little-endian, from 1 to 8 when big-endian. */
    uint8_t *(*little_endian)(uint8_t *out, IntVector numbers, size_t size);
    uint8_t *(*big_endian)(uint8_t *out, IntVector numbers, size_t size);

    /* Copies bytes, with the bits of each in reverse order. */
    uint8_t *(*reverse_bits)(uint8_t *out, const uint8_t *bytes, size_t count);

    /* Writes the difference between each number and the next. */
    void (*steps)(int64_t *out, IntVector numbers);
} IntPackKernels;

KERNEL_DECLARE(IntPackKernels, int_pack_kernels);

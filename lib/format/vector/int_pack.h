/* The SIMD loops that turn integers into the bytes of a file.
 *
 * None checks for room. Each that writes bytes returns their end, and may overwrite up to BYTES_SLACK bytes after it,
 * which bytes_reserve allows for. */
#pragma once

#include "format/vector/int_vector.h"

enum { INT_PACK_BLOCK = 512 };

/* How numbers are bit-packed. */
typedef struct {
    unsigned width;  /* the bits for each number: up to 56, or 64 */
    int64_t base;    /* is first subtracted from each */
    bool zigzag;     /* each then goes through bytes_zigzag */
    bool big_endian; /* the highest bit comes first */
} IntPackLayout;

typedef struct {
    /* Bit-packs at most INT_PACK_BLOCK numbers. Zeros follow them up to a multiple of 8 numbers, even where that is
     * beyond the returned end. */
    uint8_t *(*bits_unchecked)(uint8_t *out, IntVector numbers, IntPackLayout layout);

    /* Writes 32-bit numbers as zigzag varints. None may have a magnitude above `limit`. */
    uint8_t *(*varints_unchecked)(uint8_t *out, IntVector numbers, int64_t limit);

    /* Write two's complement in `size` bytes each: 4 or 8 when little-endian, from 1 to 8 when big-endian. */
    uint8_t *(*little_endian_unchecked)(uint8_t *out, IntVector numbers, size_t size);
    uint8_t *(*big_endian_unchecked)(uint8_t *out, IntVector numbers, size_t size);

    /* Copies bytes, with the bits of each in reverse order. */
    uint8_t *(*reverse_bits_unchecked)(uint8_t *out, const uint8_t *bytes, size_t count);

    /* Writes the difference from each number to the next, so one fewer than there are numbers. */
    void (*deltas_unchecked)(int64_t *out, IntVector numbers);
} IntPackKernels;

KERNEL_DECLARE(IntPackKernels, int_pack_kernels);

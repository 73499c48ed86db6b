/* The SIMD loops behind hll.h. */
#pragma once

#include "format/statistics/hll.h"

/* Numbers are hashed this many at a time. */
enum { HLL_HASH_BLOCK = 512 };

typedef struct {
    /* Writes Hive's hash of each number. */
    void (*hash_numbers_unchecked)(uint64_t *hashes, IntVector numbers, const FormatField *field);

    /* Each raises the registers to the ranks of the values, and leaves the sparse list to its caller. */
    void (*raise_by_hashes)(uint8_t *registers, const uint64_t *hashes, size_t count);
    void (*raise_by_numbers)(uint8_t *registers, IntVector numbers, const FormatField *field);
} HllKernels;

KERNEL_DECLARE(HllKernels, hll_kernels);

static inline uint8_t hll_rank(uint64_t hash)
{
    return (uint8_t)(__builtin_ctzll(hash >> HLL_INDEX_BITS | 1ULL << 62) + 1);
}

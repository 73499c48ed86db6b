/* Hive's HyperLogLog sketch of a column's distinct values, with the precision and the hashes that ANALYZE uses. */
#pragma once

#include <glib.h>

#include "format/vector/int_vector.h"

enum {
    HLL_INDEX_BITS = 10,
    HLL_REGISTERS = 1 << HLL_INDEX_BITS,
    HLL_SPARSE_LIMIT = 153,
};

/* All zeros is empty. Up to HLL_SPARSE_LIMIT values are also listed by 25 bits of their hash, which counts them
 * all but exactly. */
typedef struct {
    uint8_t registers[HLL_REGISTERS];
    uint32_t sparse[HLL_SPARSE_LIMIT];
    uint32_t sparse_count;
    bool dense; /* the list overflowed */
} HllSketch;

/* Integers and dates, or decimals of scale 2. */
void hll_add_numbers(HllSketch *sketch, IntVector numbers, bool decimal);

/* Results of murmur_bytes_unchecked. */
void hll_add_hashes(HllSketch *sketch, const uint64_t *hashes, size_t count);

void hll_merge(HllSketch *into, const HllSketch *other);

/* Hive's estimate of the distinct values, which is never below 1. */
int64_t hll_estimate(const HllSketch *sketch);

/* Appends the bytes that the Metastore keeps as a column's `bitVectors`. */
void hll_serialize(const HllSketch *sketch, GString *out);

/* As format_summary_pack and format_summary_unpack. */
void hll_pack(const HllSketch *sketch, GString *out);
bool hll_unpack(HllSketch *sketch, const uint8_t **cursor, const uint8_t *end);

/* ---- For sketch.c */

enum { HLL_HASH_BLOCK = 512 }; /* hashes made at a time */

typedef struct {
    void (*hash_numbers)(uint64_t *hashes, IntVector numbers, bool decimal);
    void (*raise_by_hashes)(uint8_t *registers, const uint64_t *hashes, size_t count);
    void (*raise_by_numbers)(uint8_t *registers, IntVector numbers, bool decimal);
} HllKernels;

KERNEL_DECLARE(HllKernels, hll_kernels);

static inline uint8_t hll_rank(uint64_t hash)
{
    return (uint8_t)(__builtin_ctzll(hash >> HLL_INDEX_BITS | 1ULL << 62) + 1);
}

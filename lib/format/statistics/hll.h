/* Hive's HyperLogLog sketch, which estimates the number of distinct values in a column. The precision and the hashes
 * are those that ANALYZE uses, so Hive can merge these sketches with its own.
 *
 * The low bits of a value's hash choose one of 1,024 registers. The rank of the hash is one more than the count of
 * trailing zeros in its other bits, and a register keeps the highest rank that it has seen. High ranks are rare, so the
 * registers tell how many different hashes there were.
 *
 * That is imprecise for few values. So a sketch starts out sparse: it also lists 25 bits of each hash, which counts the
 * values almost exactly. When the list overflows the sketch becomes dense, and only the registers count. */
#pragma once

#include <glib.h>

#include "format/batch.h"
#include "format/vector/int_vector.h"

enum {
    HLL_INDEX_BITS = 10,
    HLL_REGISTERS = 1 << HLL_INDEX_BITS,
    HLL_SPARSE_LIMIT = 153,
};

/* A zeroed sketch is empty. */
typedef struct {
    uint8_t registers[HLL_REGISTERS];
    uint32_t sparse[HLL_SPARSE_LIMIT];
    uint32_t sparse_count;
    bool dense;
} HllSketch;

/* Adds values of a field of integers, dates or decimals. */
void hll_add_numbers(HllSketch *sketch, IntVector numbers, const FormatField *field);

/* Adds strings, by their hashes from murmur_bytes_unchecked. */
void hll_add_hashes(HllSketch *sketch, const uint64_t *hashes, size_t count);

void hll_merge(HllSketch *into, const HllSketch *other);

/* Returns Hive's estimate of the number of distinct values, which is never below 1. */
int64_t hll_estimate(const HllSketch *sketch);

/* Appends the bytes that the Metastore keeps as a column's `bitVectors`. */
void hll_serialize(const HllSketch *sketch, GString *out);

/* These write and read the sketch's part of a packed summary; see summary.h. */
void hll_pack(const HllSketch *sketch, GString *out);
bool hll_unpack(HllSketch *sketch, const uint8_t **cursor, const uint8_t *end);

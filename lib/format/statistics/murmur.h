/* The 64-bit variant of the Murmur3 hash that Hive uses for its HyperLogLog sketches. */
#pragma once

#include "base/bytes.h"

enum { MURMUR_SEED = 104729 };

static inline uint64_t murmur_rotate(uint64_t word, int bits)
{
    return word << bits | word >> (64 - bits);
}

static inline uint64_t murmur_scramble(uint64_t word)
{
    return murmur_rotate(word * 0x87c37b91114253d5, 31) * 0x4cf5ad432745937f;
}

static inline uint64_t murmur_absorb(uint64_t hash, uint64_t word)
{
    return murmur_rotate(hash ^ murmur_scramble(word), 27) * 5 + 0x52dce729;
}

static inline uint64_t murmur_finish(uint64_t hash, size_t length)
{
    hash ^= length;
    hash = (hash ^ hash >> 33) * 0xff51afd7ed558ccd;
    hash = (hash ^ hash >> 33) * 0xc4ceb9fe1a85ec53;
    return hash ^ hash >> 33;
}

/* Hive hashes a long by its big-endian bytes. */
static inline uint64_t murmur_long(uint64_t value)
{
    return murmur_finish(murmur_absorb(MURMUR_SEED, __builtin_bswap64(value)), sizeof value);
}

/* Reads up to 8 bytes past the end. */
static inline uint64_t murmur_bytes_unchecked(const char *bytes, size_t length)
{
    uint64_t hash = MURMUR_SEED;
    size_t whole = length & ~(size_t)7;
    for (size_t i = 0; i < whole; i += 8)
        hash = murmur_absorb(hash, bytes_load64_unchecked(bytes + i));
    uint64_t tail = bytes_load64_unchecked(bytes + whole) & ((1ULL << 8 * (length - whole)) - 1);
    return murmur_finish(hash ^ murmur_scramble(tail), length);
}

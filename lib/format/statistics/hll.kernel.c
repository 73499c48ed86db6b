#include "format/statistics/hll.h"

#include "format/statistics/murmur.h"

enum {
    MARKED_RANKS = 16,
    WORTH_MARKING = 1024, /* values that repay clearing and reading the marks */
    FLOAT_FRACTION_BITS = 23,
    FLOAT_BIAS = 127,
};

static void hash_numbers(uint64_t *restrict hashes, IntVector numbers, bool decimal)
{
    if (!decimal) {
        for (size_t i = 0; i < numbers.count; i++)
            hashes[i] = murmur_long((uint64_t)int_vector_get_unchecked(numbers, i));
        return;
    }
    /* Hive hashes a decimal as the nearest double. */
    const int32_t *cents = numbers.data;
    for (size_t i = 0; i < numbers.count; i++) {
        double value = cents[i] / 100.0;
        hashes[i] = murmur_long(bytes_load64_unchecked(&value));
    }
}

static void raise_by_hashes(uint8_t *restrict registers, const uint64_t *hashes, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        uint8_t *slot = &registers[hashes[i] % HLL_REGISTERS];
        *slot = MAX(*slot, hll_rank(hashes[i]));
    }
}

/* Marks each hash in a table with a row for each rank and a column for each register. Unlike raising a register, that
 * is a store which waits for no load. Returns false if a rank was too high, and was marked in the last row. */
static bool mark(uint8_t *restrict marks, const uint64_t *hashes, size_t count)
{
    const uint32_t last_row = 1U << (MARKED_RANKS - 1);
    _Alignas(64) uint32_t cells[HLL_HASH_BLOCK];
    uint32_t rows = 0;
    for (size_t i = 0; i < count; i++) {
        uint32_t hash = (uint32_t)hashes[i], rest = hash >> HLL_INDEX_BITS | last_row, lowest = rest & -rest;
        union {
            float number;
            uint32_t bits;
        } power = { (float)(int32_t)lowest }; /* its exponent counts the trailing zeros */
        cells[i] = ((power.bits >> FLOAT_FRACTION_BITS) - FLOAT_BIAS) * HLL_REGISTERS + hash % HLL_REGISTERS;
        rows |= lowest;
    }
#pragma GCC unroll 8
    for (size_t i = 0; i < count; i++)
        marks[cells[i]] = UINT8_MAX;
    return rows < last_row;
}

static void raise_by_marks(uint8_t *restrict registers, const uint8_t *marks)
{
    for (size_t rank = 1; rank <= MARKED_RANKS; rank++, marks += HLL_REGISTERS)
        for (size_t i = 0; i < HLL_REGISTERS; i++)
            registers[i] = MAX(registers[i], (uint8_t)(marks[i] & rank));
}

static void raise_by_numbers(uint8_t *registers, IntVector numbers, bool decimal)
{
    _Alignas(64) uint8_t marks[MARKED_RANKS * HLL_REGISTERS];
    bool marking = numbers.count >= WORTH_MARKING;
    if (marking)
        memset(marks, 0, sizeof marks);
    for (size_t first = 0; first < numbers.count; first += HLL_HASH_BLOCK) {
        _Alignas(64) uint64_t hashes[HLL_HASH_BLOCK];
        IntVector block = int_vector_slice(numbers, first, HLL_HASH_BLOCK);
        hash_numbers(hashes, block, decimal);
        if (!marking || !mark(marks, hashes, block.count))
            raise_by_hashes(registers, hashes, block.count);
    }
    if (marking)
        raise_by_marks(registers, marks);
}

const HllKernels KERNEL(hll_kernels) = {
    .hash_numbers = hash_numbers,
    .raise_by_hashes = raise_by_hashes,
    .raise_by_numbers = raise_by_numbers,
};

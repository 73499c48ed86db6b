/* Raising a register means loading it, comparing and storing, and each load may have to wait for an earlier store. For
 * many values it is quicker to mark each hash in a table with a row for each rank and a column for each register, which
 * takes only a store. The registers are raised from that table at the end. */
#include "format/statistics/hll_kernels.h"

#include "format/statistics/murmur.h"

enum {
    MARKED_RANKS = 16,
    WORTH_MARKING = 1024, /* fewer values do not repay clearing and reading the table */
    FLOAT_FRACTION_BITS = 23,
    FLOAT_BIAS = 127,
};

static void hash_numbers(uint64_t *restrict hashes, IntVector numbers, const FormatField *field)
{
    if (field->type != FORMAT_TYPE_DECIMAL) {
        for (size_t i = 0; i < numbers.count; i++)
            hashes[i] = murmur_long((uint64_t)int_vector_get_unchecked(numbers, i));
        return;
    }
    /* Hive hashes a decimal as the nearest double. */
    double divisor = 1;
    for (int i = 0; i < field->scale; i++)
        divisor *= 10;
    const int32_t *unscaled = numbers.data;
    for (size_t i = 0; i < numbers.count; i++) {
        double value = unscaled[i] / divisor;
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

/* Returns false if a rank may have been too high for the table. It is then marked in the last row, and the caller must
 * raise the registers from these hashes directly. */
static bool mark(uint8_t *restrict marks, const uint64_t *hashes, size_t count)
{
    const uint32_t last_row = 1U << (MARKED_RANKS - 1);
    _Alignas(64) uint32_t cells[HLL_HASH_BLOCK];
    uint32_t rows = 0;
    for (size_t i = 0; i < count; i++) {
        uint32_t hash = (uint32_t)hashes[i];
        uint32_t rest = hash >> HLL_INDEX_BITS | last_row;
        uint32_t lowest = rest & -rest;
        /* SIMD cannot count trailing zeros, but the exponent of the lowest set bit, as a float, is that count. */
        union {
            float number;
            uint32_t bits;
        } power = { .number = (float)(int32_t)lowest };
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

static void raise_by_numbers(uint8_t *registers, IntVector numbers, const FormatField *field)
{
    _Alignas(64) uint8_t marks[MARKED_RANKS * HLL_REGISTERS];
    bool marking = numbers.count >= WORTH_MARKING;
    if (marking)
        memset(marks, 0, sizeof marks);
    for (size_t first = 0; first < numbers.count; first += HLL_HASH_BLOCK) {
        _Alignas(64) uint64_t hashes[HLL_HASH_BLOCK];
        IntVector block = int_vector_slice(numbers, first, HLL_HASH_BLOCK);
        hash_numbers(hashes, block, field);
        if (!marking || !mark(marks, hashes, block.count))
            raise_by_hashes(registers, hashes, block.count);
    }
    if (marking)
        raise_by_marks(registers, marks);
}

const HllKernels KERNEL(hll_kernels) = {
    .hash_numbers_unchecked = hash_numbers,
    .raise_by_hashes = raise_by_hashes,
    .raise_by_numbers = raise_by_numbers,
};

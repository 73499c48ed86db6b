#include "format/vector/int_vector.h"

#include "base/bytes.h"
#include "format/vector/int_filter.h"

/* Runs are found in this many numbers at a time. */
enum { RUN_BLOCK = 1024 };

static size_t drop_nulls(void *out, IntVector numbers, const uint8_t *nulls)
{
    if (!numbers.is_int64)
        return int_filter_values_unchecked(out, numbers.data, nulls, numbers.count);
    /* Every number is stored, and the next overwrites it if it was NULL. That needs no branch. */
    size_t kept = 0;
    for (size_t i = 0; i < numbers.count; i++) {
        ((int64_t *)out)[kept] = int_vector_get_unchecked(numbers, i);
        kept += 1U - nulls[i];
    }
    return kept;
}

static void append_present(uint64_t *bitmap, size_t first, const uint8_t *nulls, size_t count)
{
    uint64_t *word = bitmap + first / 64;
    size_t shift = first % 64;
    uint64_t carry = shift ? *word : 0;
    for (size_t i = 0; i < count; i += 64) {
        uint64_t mask = int_filter_mask_unchecked(nulls, i, count);
        *word++ = carry | mask << shift;
        carry = mask >> 1 >> (63 - shift); /* in two steps, since a shift by 64 is undefined */
    }
    *word = carry;
}

static size_t count_bits(const uint8_t *bitmap, size_t bytes)
{
    size_t count = 0, i = 0;
    for (; i + 8 <= bytes; i += 8)
        count += (size_t)__builtin_popcountll(bytes_load64_unchecked(bitmap + i));
    for (; i < bytes; i++)
        count += (size_t)__builtin_popcount(bitmap[i]);
    return count;
}

/* This is a macro so that 32-bit numbers are compared as such, which fits twice as many in a SIMD register. */
#define MEASURE(Type)                                                                                                  \
    do {                                                                                                               \
        const Type *values = numbers.data;                                                                             \
        Type min = values[0], max = values[0], runs = 1;                                                               \
        for (size_t i = 1; i < numbers.count; i++) {                                                                   \
            min = MIN(min, values[i]);                                                                                 \
            max = MAX(max, values[i]);                                                                                 \
            runs += values[i] != values[i - 1];                                                                        \
        }                                                                                                              \
        return (IntVectorShape){ .min = min, .max = max, .runs = (size_t)runs };                                       \
    } while (0)

static IntVectorShape measure(IntVector numbers)
{
    if (numbers.is_int64)
        MEASURE(int64_t);
    MEASURE(int32_t);
}

/* A run ends wherever a number differs from the next one, and at the last number. */
static size_t find_runs(void *values, int32_t *ends, IntVector numbers)
{
    size_t runs = 0;
    for (size_t first = 0; first < numbers.count; first += RUN_BLOCK) {
        IntVector block = int_vector_slice(numbers, first, RUN_BLOCK);
        uint8_t continues[RUN_BLOCK];
        for (size_t i = 0; i < block.count; i++)
            continues[i] = int_vector_get_unchecked(block, i) == int_vector_get_unchecked(block, i + 1);
        if (first + block.count == numbers.count)
            continues[block.count - 1] = false;
        runs += int_filter_positions_unchecked(ends + runs, continues, block.count, (int32_t)first + 1);
    }
    for (size_t run = 0; run < runs; run++) {
        int64_t value = int_vector_get_unchecked(numbers, (size_t)ends[run] - 1);
        if (numbers.is_int64)
            ((int64_t *)values)[run] = value;
        else
            ((int32_t *)values)[run] = (int32_t)value;
    }
    return runs;
}

/* Clears the byte of each number that occurs, then lists the positions of the cleared bytes. */
static size_t find_distinct(int32_t *out, IntVector numbers, int32_t min, int32_t max, uint8_t *scratch)
{
    const int32_t *values = numbers.data;
    size_t range = (size_t)(max - min) + 1;
    memset(scratch, 1, range);
#pragma GCC unroll 8
    for (size_t i = 0; i < numbers.count; i++)
        scratch[(int64_t)values[i] - min] = 0;
    return int_filter_positions_unchecked(out, scratch, range, min);
}

const IntVectorKernels KERNEL(int_vector_kernels) = {
    .drop_nulls_unchecked = drop_nulls,
    .append_present_unchecked = append_present,
    .count_bits = count_bits,
    .measure = measure,
    .find_runs_unchecked = find_runs,
    .find_distinct_unchecked = find_distinct,
};

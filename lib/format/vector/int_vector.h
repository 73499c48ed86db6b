/* Arrays of integers, and the vector loops that sift them. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "base/cpu.h"

/* Every array here may be read, and every output spoilt, this many elements past its end. */
enum { INT_VECTOR_PADDING = 64 };

/* A view of int32_t or, if wide, int64_t. Compilers lift the test out of loops, so one body serves both. */
typedef struct {
    const void *data;
    size_t count;
    bool wide;
} IntVector;

static inline size_t int_vector_item_size(IntVector numbers)
{
    return numbers.wide ? sizeof(int64_t) : sizeof(int32_t);
}

static inline int64_t int_vector_get_unchecked(IntVector numbers, size_t index)
{
    return numbers.wide ? ((const int64_t *)numbers.data)[index] : ((const int32_t *)numbers.data)[index];
}

/* At most `count` of them. */
static inline IntVector int_vector_slice(IntVector numbers, size_t first, size_t count)
{
    return (IntVector){ (const char *)numbers.data + first * int_vector_item_size(numbers),
                        MIN(count, numbers.count - first), numbers.wide };
}

typedef struct {
    int64_t min, max;
    size_t runs; /* of equal neighbours */
} IntVectorShape;

typedef struct {
    /* Copies those whose byte in `skip` is 0, and returns their count. */
    size_t (*compact)(void *out, IntVector numbers, const uint8_t *skip);

    /* Sets bits from `first` on, lowest first, to 1 where the byte in `nulls` is 0, and clears the rest of the last
     * word. The bits from `first` on in its word must be 0. */
    void (*append_present)(uint64_t *bitmap, size_t first, const uint8_t *nulls, size_t count);

    size_t (*count_bits)(const uint8_t *bitmap, size_t bytes);

    /* Of at least one number. */
    IntVectorShape (*measure)(IntVector numbers);

    /* Writes each run's value, and the index after its end. Returns the count of runs. */
    size_t (*find_runs)(void *values, int32_t *ends, IntVector numbers);

    /* Writes the distinct values of narrow numbers in order, and returns their count. `scratch` has a byte for each
     * integer from min to max. */
    size_t (*find_distinct)(int32_t *out, IntVector numbers, int32_t min, int32_t max, uint8_t *scratch);
} IntVectorKernels;

KERNEL_DECLARE(IntVectorKernels, int_vector_kernels);

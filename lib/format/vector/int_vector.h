/* A view of an array of 32-bit or 64-bit integers, and the SIMD loops that scan one. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "base/cpu.h"

/* The loops may read any array, and overwrite any output, up to this many elements past its end. */
enum { INT_VECTOR_PADDING = 64 };

/* Compilers move the test of `is_int64` out of a loop, so one body serves both widths at full speed. */
typedef struct {
    const void *data;
    size_t count;
    bool is_int64; /* otherwise the elements are int32_t */
} IntVector;

static inline size_t int_vector_item_size(IntVector vector)
{
    return vector.is_int64 ? sizeof(int64_t) : sizeof(int32_t);
}

static inline int64_t int_vector_get_unchecked(IntVector vector, size_t index)
{
    return vector.is_int64 ? ((const int64_t *)vector.data)[index] : ((const int32_t *)vector.data)[index];
}

/* Returns `count` elements from `first` on, or as many as there are. */
static inline IntVector int_vector_slice(IntVector vector, size_t first, size_t count)
{
    return (IntVector){
        .data = (const char *)vector.data + first * int_vector_item_size(vector),
        .count = MIN(count, vector.count - first),
        .is_int64 = vector.is_int64,
    };
}

typedef struct {
    int64_t min, max;
    size_t runs; /* a run is one or more equal elements in a row */
} IntVectorShape;

/* The caller of an unchecked loop provides room for the largest possible result, and for the padding. */
typedef struct {
    /* Copies the elements whose byte in `nulls` is 0, and returns their count. */
    size_t (*drop_nulls_unchecked)(void *out, IntVector numbers, const uint8_t *nulls);

    /* Appends `count` bits to a bitmap that holds `first` bits, lowest first: 1 where the byte in `nulls` is 0. The
     * rest of the last word is cleared, and the next call relies on that. */
    void (*append_present_unchecked)(uint64_t *bitmap, size_t first, const uint8_t *nulls, size_t count);

    size_t (*count_bits)(const uint8_t *bitmap, size_t bytes);

    /* The vector must not be empty. */
    IntVectorShape (*measure)(IntVector numbers);

    /* Writes the value of each run, and the index after its end. Returns the count of runs. */
    size_t (*find_runs_unchecked)(void *values, int32_t *ends, IntVector numbers);

    /* Writes the distinct values of 32-bit numbers in ascending order, and returns their count. `scratch` needs a byte
     * for each integer from min to max. */
    size_t (*find_distinct_unchecked)(int32_t *out, IntVector numbers, int32_t min, int32_t max, uint8_t *scratch);
} IntVectorKernels;

KERNEL_DECLARE(IntVectorKernels, int_vector_kernels);

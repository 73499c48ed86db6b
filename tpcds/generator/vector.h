/* For arithmetic.kernel.c: the variant's widest vector of 32-bit numbers, and the generator's arithmetic on it. */
#pragma once

#include "tpcds/generator/arithmetic.h"

#ifdef __x86_64__
#include <immintrin.h>
#endif

#if defined __AVX512F__
enum { VECTOR_LANES = 16 };
#define MULTIPLY_EVEN(a, b) _mm512_mul_epu32((__m512i)(a), (__m512i)(b))
#define JOIN_HALVES(low, high) _mm512_mask_blend_epi32(0xAAAA, (__m512i)(low), (__m512i)(high))
#define LESSER(a, b) _mm512_min_epu32((__m512i)(a), (__m512i)(b))
#elif defined __AVX2__
enum { VECTOR_LANES = 8 };
#define MULTIPLY_EVEN(a, b) _mm256_mul_epu32((__m256i)(a), (__m256i)(b))
#define JOIN_HALVES(low, high) _mm256_blend_epi32((__m256i)(low), (__m256i)(high), 0xAA)
#define LESSER(a, b) _mm256_min_epu32((__m256i)(a), (__m256i)(b))
#else
enum { VECTOR_LANES = 4 };
#ifdef __x86_64__
#define MULTIPLY_EVEN(a, b) _mm_mul_epu32((__m128i)(a), (__m128i)(b))
#define JOIN_HALVES(low, high) ((low) | ((high) & ~(uint64_t)UINT32_MAX))
#endif
#endif

typedef uint32_t Vector __attribute__((vector_size(4 * VECTOR_LANES), aligned(4), may_alias));
typedef uint64_t VectorOfPairs __attribute__((vector_size(4 * VECTOR_LANES)));

/* A loop runs on into the arrays' padding, so it needs no code for the last few elements. */
#define EACH_VECTOR(i, count)                                                                                          \
    for (size_t i = 0; i < (count); i += VECTOR_LANES) /* NOLINT(bugprone-macro-parentheses) */
#define AT(array, i) (*(Vector *)((array) + (i)))

static inline Vector spread(uint32_t value)
{
    return (Vector){ 0 } + value;
}

/* All ones where a < b. */
static inline Vector below(Vector a, uint32_t b)
{
    return (Vector)(a < b);
}

/* Bits 31 to 62 of each product. Without the intrinsics, gcc widens both sides and multiplies all 64 bits. */
static inline Vector high_product(Vector a, Vector b)
{
#ifdef MULTIPLY_EVEN
    VectorOfPairs even = (VectorOfPairs)MULTIPLY_EVEN(a, b);
    VectorOfPairs odd = (VectorOfPairs)MULTIPLY_EVEN((VectorOfPairs)a >> 32, (VectorOfPairs)b >> 32);
    return (Vector)JOIN_HALVES(even >> 31, odd + odd);
#else
    for (int i = 0; i < VECTOR_LANES; i++)
        a[i] = (uint32_t)((uint64_t)a[i] * b[i] >> 31);
    return a;
#endif
}

/* As random_multiply. 2^31 is 1 modulo the modulus, so the product's two halves can be added. */
static inline Vector random_product(Vector a, Vector b)
{
    Vector sum = high_product(a, b) + (a * b & RANDOM_MODULUS);
#ifdef LESSER
    return (Vector)LESSER(sum, sum - RANDOM_MODULUS);
#else
    return (sum + (sum >> 31)) & RANDOM_MODULUS;
#endif
}

static inline Vector draw(Vector factors, uint32_t seed)
{
    return random_product(factors, spread(seed));
}

static inline Vector quotient(Vector x, GenDivisor divisor)
{
    return high_product(x, spread(divisor.magic)) >> divisor.shift;
}

static inline Vector modulo(Vector x, GenDivisor divisor)
{
    return x - quotient(x, divisor) * divisor.value;
}

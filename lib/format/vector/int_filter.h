/* SIMD filters, for use in kernels. Each keeps the elements of an array whose byte in `skip` is 0, and drops those
 * whose byte is 1. Inputs may be read, and outputs overwritten, up to 64 elements past their ends. */
#pragma once

#include <glib.h>
#include <stdint.h>
#include <string.h>

#ifdef __AVX2__
#include <immintrin.h>
#endif

/* Returns a bit for each of the 64 bytes from `first` on, which is set where the byte is 0 and lies before `count`. */
static inline uint64_t int_filter_mask_unchecked(const uint8_t *skip, size_t first, size_t count)
{
    const uint8_t *bytes = skip + first;
#if defined __AVX512BW__
    uint64_t ones = _mm512_cmpneq_epi8_mask(_mm512_loadu_si512(bytes), _mm512_setzero_si512());
#elif defined __AVX2__
    uint64_t low = (uint32_t)_mm256_movemask_epi8(_mm256_slli_epi16(_mm256_loadu_si256((const void *)bytes), 7));
    uint64_t high = (uint32_t)_mm256_movemask_epi8(_mm256_slli_epi16(_mm256_loadu_si256((const void *)&bytes[32]), 7));
    uint64_t ones = high << 32 | low;
#else
    uint64_t ones = 0;
    for (size_t i = 0; i < 64; i += 8) {
        uint64_t word;
        memcpy(&word, bytes + i, sizeof word);
        /* The multiplication gathers the low bit of each byte into the top byte. */
        ones |= ((GUINT64_FROM_LE(word) & 0x0101010101010101) * 0x0102040810204080 >> 56) << i;
    }
#endif
    return ~ones & (count - first < 64 ? (1ULL << (count - first)) - 1 : UINT64_MAX);
}

/* Copies those of 64 values whose bit is set, each plus `addend`, and returns how many. */
static inline size_t int_filter_64_unchecked(int32_t *out, const int32_t *values, int32_t addend, uint64_t mask)
{
    size_t kept = 0;
#if defined __AVX512F__
    for (size_t i = 0; i < 64; i += 16, mask >>= 16) {
        __m512i sums = _mm512_add_epi32(_mm512_loadu_si512(values + i), _mm512_set1_epi32(addend));
        _mm512_storeu_si512(out + kept, _mm512_maskz_compress_epi32((__mmask16)mask, sums));
        kept += (size_t)__builtin_popcount((uint16_t)mask);
    }
#elif defined __AVX2__
    for (size_t i = 0; i < 64; i += 8, mask >>= 8) {
        /* AVX2 cannot compress a vector, so list the lanes to keep, a byte each, and permute by that list. */
        uint64_t lanes = _pext_u64(0x0706050403020100, _pdep_u64(mask, 0x0101010101010101) * 0xff);
        __m256i order = _mm256_cvtepu8_epi32(_mm_cvtsi64_si128((int64_t)lanes));
        __m256i sums = _mm256_add_epi32(_mm256_loadu_si256((const void *)(values + i)), _mm256_set1_epi32(addend));
        _mm256_storeu_si256((void *)(out + kept), _mm256_permutevar8x32_epi32(sums, order));
        kept += (size_t)__builtin_popcount((uint8_t)mask);
    }
#else
    for (; mask; mask &= mask - 1)
        out[kept++] = values[__builtin_ctzll(mask)] + addend;
#endif
    return kept;
}

/* Copies the values that are kept, and returns their count. */
static inline size_t int_filter_values_unchecked(int32_t *out, const int32_t *values, const uint8_t *skip, size_t count)
{
    size_t kept = 0;
    for (size_t first = 0; first < count; first += 64)
        kept += int_filter_64_unchecked(out + kept, values + first, 0, int_filter_mask_unchecked(skip, first, count));
    return kept;
}

/* Writes base + i for each position i that is kept, and returns their count. */
static inline size_t int_filter_positions_unchecked(int32_t *out, const uint8_t *skip, size_t count, int32_t base)
{
    int32_t positions[64];
    for (int32_t i = 0; i < 64; i++)
        positions[i] = i;
    size_t kept = 0;
    for (size_t first = 0; first < count; first += 64)
        kept += int_filter_64_unchecked(out + kept, positions, base + (int32_t)first,
                                        int_filter_mask_unchecked(skip, first, count));
    return kept;
}

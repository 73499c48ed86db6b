#include "iceberg/theta_kernels.h"

#include "format/statistics/murmur.h"
#include "iceberg/value.h"

enum { SEED = 9001 };

/* The hash has two halves, which take a block's two words. murmur_scramble is that of the first half. */
static inline uint64_t scramble_second(uint64_t word)
{
    return murmur_rotate(word * 0x4cf5ad432745937f, 33) * 0x87c37b91114253d5;
}

static inline uint64_t finish(uint64_t first, uint64_t second, uint64_t length)
{
    first ^= length;
    second ^= length;
    first += second;
    second += first;
    return (murmur_finish(first, 0) + murmur_finish(second, 0)) >> 1;
}

static inline uint64_t hash_number(IcebergNumber number)
{
    return finish(SEED ^ murmur_scramble(number.bytes), SEED, number.length);
}

static inline uint64_t load_partial(const char *bytes, size_t length)
{
    uint64_t word = bytes_load64_unchecked(bytes);
    return length >= sizeof word ? word : word & ((1ULL << 8 * length) - 1);
}

static uint64_t hash_string(FormatString string)
{
    uint64_t first = SEED, second = SEED;
    const char *at = string.bytes;
    size_t left = string.length;
    for (; left >= 16; at += 16, left -= 16) {
        first = (murmur_rotate(first ^ murmur_scramble(bytes_load64_unchecked(at)), 27) + second) * 5 + 0x52dce729;
        second = (murmur_rotate(second ^ scramble_second(bytes_load64_unchecked(at + 8)), 31) + first) * 5 + 0x38495ab5;
    }
    first ^= murmur_scramble(load_partial(at, left));
    second ^= scramble_second(load_partial(at + 8, left > 8 ? left - 8 : 0));
    return finish(first, second, string.length);
}

/* Few hashes are below the limit once a column has shown many values. So they are marked in a word, by vector code, and
 * only the marked ones are visited. */
static size_t keep_below(uint64_t *hashes, size_t count, uint64_t limit)
{
    size_t kept = 0;
    for (size_t first = 0; first < count; first += 64) {
        uint64_t marks = 0;
        for (uint64_t i = 0; i < MIN(64, count - first); i++)
            marks |= (uint64_t)(hashes[first + i] < limit) << i;
        for (; marks != 0; marks &= marks - 1)
            hashes[kept++] = hashes[first + (size_t)__builtin_ctzll(marks)];
    }
    return kept;
}

static size_t hash_numbers(uint64_t *restrict hashes, IntVector numbers, FormatType type, uint64_t limit)
{
    const int32_t *small = numbers.data;
    if (type == FORMAT_TYPE_DECIMAL) {
        for (size_t i = 0; i < numbers.count; i++)
            hashes[i] = hash_number(iceberg_encode_decimal(small[i]));
    } else if (type == FORMAT_TYPE_BIGINT) {
        for (size_t i = 0; i < numbers.count; i++)
            hashes[i] = hash_number(iceberg_encode_number(FORMAT_TYPE_BIGINT, int_vector_get_unchecked(numbers, i)));
    } else {
        for (size_t i = 0; i < numbers.count; i++)
            hashes[i] = hash_number(iceberg_encode_number(FORMAT_TYPE_INT, small[i]));
    }
    return keep_below(hashes, numbers.count, limit);
}

static size_t hash_strings(uint64_t *restrict hashes, const FormatString *strings, size_t count, uint64_t limit)
{
    for (size_t i = 0; i < count; i++)
        hashes[i] = strings[i].length > 0 ? hash_string(strings[i]) : UINT64_MAX;
    return keep_below(hashes, count, limit);
}

const ThetaKernels KERNEL(theta_kernels) = { .hash_numbers = hash_numbers, .hash_strings_unchecked = hash_strings };

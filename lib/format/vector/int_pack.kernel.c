#include "format/vector/int_pack.h"

#include "base/bytes.h"

typedef uint32_t Unaligned32 __attribute__((aligned(1), may_alias));
typedef uint64_t Unaligned64 __attribute__((aligned(1), may_alias));

/* An item is one number or several joined. It must fit in 64 bits beside the up to 7 that are left of the last byte. */
enum { MAX_ITEM_BITS = 56 };

/* The zigzag varint of a smaller magnitude takes at most 4 bytes. */
enum { SHORT_VARINT_LIMIT = 1 << 27 };

/* Joins each two items into one of twice the width. */
static void join_pairs(uint64_t *restrict out, const uint64_t *restrict in, size_t pairs, IntPackLayout layout)
{
    unsigned first = layout.big_endian ? layout.width : 0, second = layout.width - first;
    for (size_t i = 0; i < pairs; i++)
        out[i] = in[2 * i] << first | in[2 * i + 1] << second;
}

/* Writes items one after another, with no gaps. `used` counts the bits of the byte at `out` that are already filled. */
static void put_items(uint8_t *out, const uint64_t *items, size_t count, IntPackLayout layout)
{
    uint64_t word = 0;
    unsigned used = 0;
    for (size_t i = 0; i < count; i++) {
        unsigned filled = used + layout.width;
        if (layout.big_endian) {
            word = word << layout.width | items[i];
            *(Unaligned64 *)out = __builtin_bswap64(word << (64 - filled));
        } else {
            word |= items[i] << used;
            *(Unaligned64 *)out = word;
            word >>= filled & ~7U;
        }
        out += filled / 8;
        used = filled % 8;
    }
}

/* Placing an item depends on the one before, so it cannot use SIMD. Joining neighbours can, so up to 8 numbers are
 * first joined into each item. */
static uint8_t *bits(uint8_t *out, IntVector numbers, IntPackLayout layout)
{
    _Alignas(64) uint64_t buffers[2][INT_PACK_BLOCK + 8];
    uint64_t *items = buffers[0], *spare = buffers[1];
    uint8_t *end = out + (numbers.count * layout.width + 7) / 8;
    for (size_t i = 0; i < numbers.count; i++) {
        int64_t value = int_vector_get_unchecked(numbers, i) - layout.base;
        items[i] = layout.zigzag ? bytes_zigzag(value) : (uint64_t)value;
    }
    memset(items + numbers.count, 0, 8 * sizeof *items);
    size_t count = (numbers.count + 7) & ~(size_t)7;

    for (int round = 0; round < 3 && 2 * layout.width <= MAX_ITEM_BITS; round++, layout.width *= 2) {
        uint64_t *joined = spare;
        count /= 2;
        join_pairs(joined, items, count, layout);
        spare = items;
        items = joined;
    }
    if (layout.width <= MAX_ITEM_BITS) {
        put_items(out, items, count, layout);
        return end;
    }
    for (size_t i = 0; i < count; i++)
        ((Unaligned64 *)out)[i] = layout.big_endian ? __builtin_bswap64(items[i]) : items[i];
    return end;
}

/* Writes an even count of varints of at most 4 bytes each. SIMD loops encode them and join them in pairs, which leaves
 * one store for each pair. */
static uint8_t *short_varints(uint8_t *out, const int32_t *values, size_t count)
{
    _Alignas(64) uint32_t codes[INT_PACK_BLOCK], widths[INT_PACK_BLOCK];
    for (size_t i = 0; i < count; i++) {
        uint32_t value = (uint32_t)values[i] << 1 ^ (uint32_t)(values[i] >> 31);
        /* Adding the upper bits to themselves moves them up by one, which leaves 7 bits in each byte. */
        uint32_t code = value + (value & ~0x7fU);
        code += code & ~0x7fffU;
        code += code & ~0x7fffffU;
        uint32_t nonzero = (code + 0x7f7f7f7f) & 0x80808080;          /* the top bit of each byte that is not 0 */
        uint32_t more = nonzero >> 8 | nonzero >> 16 | nonzero >> 24; /* the top bit of each byte before the last */
        codes[i] = code | more;
        widths[i] = 8 + (((more >> 4) + (more >> 12) + (more >> 20)) & 24); /* in bits: 8 for each byte */
    }
    _Alignas(64) uint64_t pairs[INT_PACK_BLOCK / 2], lengths[INT_PACK_BLOCK / 2];
    for (size_t i = 0; i < count / 2; i++) {
        uint64_t code = ((const Unaligned64 *)codes)[i], width = ((const Unaligned64 *)widths)[i];
        pairs[i] = (code & UINT32_MAX) | code >> 32 << (width & UINT32_MAX);
        lengths[i] = ((width & UINT32_MAX) + (width >> 32)) / 8;
    }
#pragma GCC unroll 8
    for (size_t i = 0; i < count / 2; i++)
        out = bytes_put_little_endian_unchecked(out, pairs[i], lengths[i]);
    return out;
}

static uint8_t *varints(uint8_t *out, IntVector numbers, int64_t limit)
{
    const int32_t *values = numbers.data;
    size_t short_count = limit < SHORT_VARINT_LIMIT ? numbers.count & ~(size_t)1 : 0;
    for (size_t first = 0; first < short_count; first += INT_PACK_BLOCK)
        out = short_varints(out, values + first, MIN(INT_PACK_BLOCK, short_count - first));
    for (size_t i = short_count; i < numbers.count; i++)
        out = bytes_put_varint_unchecked(out, bytes_zigzag(values[i]));
    return out;
}

static uint8_t *little_endian(uint8_t *restrict out, IntVector numbers, size_t size)
{
    if (size == int_vector_item_size(numbers))
        return bytes_put_unchecked(out, numbers.data, numbers.count * size);
    for (size_t i = 0; i < numbers.count; i++) {
        if (size == sizeof(uint64_t))
            ((Unaligned64 *)out)[i] = (uint64_t)int_vector_get_unchecked(numbers, i);
        else
            ((Unaligned32 *)out)[i] = (uint32_t)int_vector_get_unchecked(numbers, i);
    }
    return out + numbers.count * size;
}

static uint8_t *big_endian(uint8_t *restrict out, IntVector numbers, size_t size)
{
    for (size_t i = 0; i < numbers.count; i++) {
        if (size == sizeof(uint32_t))
            ((Unaligned32 *)out)[i] = __builtin_bswap32((uint32_t)int_vector_get_unchecked(numbers, i));
        else
            bytes_put_big_endian_unchecked(out + i * size, (uint64_t)int_vector_get_unchecked(numbers, i), size);
    }
    return out + numbers.count * size;
}

static uint8_t *reverse_bits(uint8_t *restrict out, const uint8_t *bytes, size_t count)
{
    for (size_t i = 0; i < (count + 7) / 8; i++) {
        uint64_t word = ((const Unaligned64 *)bytes)[i];
        word = (word & 0x0f0f0f0f0f0f0f0f) << 4 | (word >> 4 & 0x0f0f0f0f0f0f0f0f);
        word = (word & 0x3333333333333333) << 2 | (word >> 2 & 0x3333333333333333);
        ((Unaligned64 *)out)[i] = (word & 0x5555555555555555) << 1 | (word >> 1 & 0x5555555555555555);
    }
    return out + count;
}

static void deltas(int64_t *restrict out, IntVector numbers)
{
    for (size_t i = 1; i < numbers.count; i++)
        out[i - 1] = int_vector_get_unchecked(numbers, i) - int_vector_get_unchecked(numbers, i - 1);
}

const IntPackKernels KERNEL(int_pack_kernels) = {
    .bits_unchecked = bits,
    .varints_unchecked = varints,
    .little_endian_unchecked = little_endian,
    .big_endian_unchecked = big_endian,
    .reverse_bits_unchecked = reverse_bits,
    .deltas_unchecked = deltas,
};

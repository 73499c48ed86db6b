#include "format/vector/int_pack.h"

#include "base/bytes.h"

typedef uint32_t Loose32 __attribute__((aligned(1), may_alias));
typedef uint64_t Loose64 __attribute__((aligned(1), may_alias));

enum { FIELD_BITS = 56 }; /* what fits in a word beside the bits left over from the last byte */

static void join_pairs(uint64_t *restrict out, const uint64_t *restrict in, size_t pairs, IntPackLayout layout)
{
    unsigned first = layout.big_endian ? layout.width : 0, second = layout.width - first;
    for (size_t i = 0; i < pairs; i++)
        out[i] = in[2 * i] << first | in[2 * i + 1] << second;
}

static void put_fields(uint8_t *out, const uint64_t *fields, size_t count, IntPackLayout layout)
{
    uint64_t word = 0;
    unsigned used = 0;
    for (size_t i = 0; i < count; i++) {
        unsigned filled = used + layout.width;
        if (layout.big_endian) {
            word = word << layout.width | fields[i];
            *(Loose64 *)out = __builtin_bswap64(word << (64 - filled));
        } else {
            word |= fields[i] << used;
            *(Loose64 *)out = word;
            word >>= filled & ~7U;
        }
        out += filled / 8;
        used = filled % 8;
    }
}

/* Vectors join neighbours into fields as wide as can be, so that the serial loop has few to place. */
static uint8_t *bits(uint8_t *out, IntVector numbers, IntPackLayout layout)
{
    _Alignas(64) uint64_t buffers[2][INT_PACK_BLOCK + 8];
    uint64_t *fields = buffers[0], *spare = buffers[1];
    uint8_t *end = out + (numbers.count * layout.width + 7) / 8;
    for (size_t i = 0; i < numbers.count; i++) {
        int64_t value = int_vector_get_unchecked(numbers, i) - layout.base;
        fields[i] = layout.zigzag ? bytes_zigzag(value) : (uint64_t)value;
    }
    memset(fields + numbers.count, 0, 8 * sizeof *fields);
    size_t count = (numbers.count + 7) & ~(size_t)7;

    for (int round = 0; round < 3 && 2 * layout.width <= FIELD_BITS; round++, layout.width *= 2) {
        uint64_t *joined = spare;
        join_pairs(joined, fields, count /= 2, layout);
        spare = fields;
        fields = joined;
    }
    if (layout.width <= FIELD_BITS)
        put_fields(out, fields, count, layout);
    for (size_t i = 0; i < count && layout.width > FIELD_BITS; i++)
        ((Loose64 *)out)[i] = layout.big_endian ? __builtin_bswap64(fields[i]) : fields[i];
    return end;
}

/* Of an even count of values that take at most 4 bytes each. */
static uint8_t *short_varints(uint8_t *out, const int32_t *values, size_t count)
{
    _Alignas(64) uint32_t codes[INT_PACK_BLOCK], widths[INT_PACK_BLOCK];
    for (size_t i = 0; i < count; i++) {
        uint32_t value = (uint32_t)values[i] << 1 ^ (uint32_t)(values[i] >> 31);
        uint32_t code = value + (value & ~0x7fU);
        code += code & ~0x7fffU;
        code += code & ~0x7fffffU;
        uint32_t nonzero = (code + 0x7f7f7f7f) & 0x80808080; /* the top bit of each byte that has any other */
        uint32_t more = nonzero >> 8 | nonzero >> 16 | nonzero >> 24;
        codes[i] = code | more;
        widths[i] = 8 + (((more >> 4) + (more >> 12) + (more >> 20)) & 24);
    }
    _Alignas(64) uint64_t pairs[INT_PACK_BLOCK / 2], lengths[INT_PACK_BLOCK / 2];
    for (size_t i = 0; i < count / 2; i++) {
        uint64_t code = ((const Loose64 *)codes)[i], width = ((const Loose64 *)widths)[i];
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
    size_t quick = limit < 1 << 27 ? numbers.count & ~(size_t)1 : 0;
    for (size_t first = 0; first < quick; first += INT_PACK_BLOCK)
        out = short_varints(out, values + first, MIN(INT_PACK_BLOCK, quick - first));
    for (size_t i = quick; i < numbers.count; i++)
        out = bytes_put_varint_unchecked(out, bytes_zigzag(values[i]));
    return out;
}

static uint8_t *little_endian(uint8_t *restrict out, IntVector numbers, size_t size)
{
    if (size == int_vector_item_size(numbers))
        return bytes_put_unchecked(out, numbers.data, numbers.count * size);
    for (size_t i = 0; i < numbers.count; i++) {
        if (size == sizeof(uint64_t))
            ((Loose64 *)out)[i] = (uint64_t)int_vector_get_unchecked(numbers, i);
        else
            ((Loose32 *)out)[i] = (uint32_t)int_vector_get_unchecked(numbers, i);
    }
    return out + numbers.count * size;
}

static uint8_t *big_endian(uint8_t *restrict out, IntVector numbers, size_t size)
{
    for (size_t i = 0; i < numbers.count; i++) {
        if (size == sizeof(uint32_t))
            ((Loose32 *)out)[i] = __builtin_bswap32((uint32_t)int_vector_get_unchecked(numbers, i));
        else
            bytes_put_big_endian_unchecked(out + i * size, (uint64_t)int_vector_get_unchecked(numbers, i), size);
    }
    return out + numbers.count * size;
}

static uint8_t *reverse_bits(uint8_t *restrict out, const uint8_t *bytes, size_t count)
{
    for (size_t i = 0; i < (count + 7) / 8; i++) {
        uint64_t word = ((const Loose64 *)bytes)[i];
        word = (word & 0x0f0f0f0f0f0f0f0f) << 4 | (word >> 4 & 0x0f0f0f0f0f0f0f0f);
        word = (word & 0x3333333333333333) << 2 | (word >> 2 & 0x3333333333333333);
        ((Loose64 *)out)[i] = (word & 0x5555555555555555) << 1 | (word >> 1 & 0x5555555555555555);
    }
    return out + count;
}

static void steps(int64_t *restrict out, IntVector numbers)
{
    for (size_t i = 1; i < numbers.count; i++)
        out[i - 1] = int_vector_get_unchecked(numbers, i) - int_vector_get_unchecked(numbers, i - 1);
}

const IntPackKernels KERNEL(int_pack_kernels) = {
    .bits = bits,
    .varints = varints,
    .little_endian = little_endian,
    .big_endian = big_endian,
    .reverse_bits = reverse_bits,
    .steps = steps,
};

#include "format/orc/rle.h"

#include "base/bytes.h"
#include "format/vector/int_pack.h"

enum { SHORT_REPEAT, DIRECT, PATCHED_BASE, DELTA };

enum {
    MIN_RUN = 3,
    MAX_SHORT_REPEAT = 10,
    MAX_RUN = 512,
    MAX_BYTE_RUN = 130,
    MAX_BYTE_LITERALS = 128,
    WORST_BYTES = 12, /* for each value */
    BASE_BITS = 64,   /* about what a base and a patch add to a run */
    PROBED = 8,       /* so many rising values make a block worth testing for steps */
};

G_STATIC_ASSERT((int)MAX_RUN <= (int)INT_PACK_BLOCK);

typedef struct {
    const IntPackKernels *pack;
    int64_t min, max;
    bool is_signed;
} Integers;

/* The next width that the format can name. */
static unsigned allowed_width(uint64_t highest)
{
    unsigned width = bytes_bit_width(highest);
    return width <= 24 ? width : width <= 32 ? (width + 1) & ~1U : (width + 7) & ~7U;
}

static unsigned width_code(unsigned width)
{
    return width <= 24 ? width - 1 : width <= 32 ? 11 + width / 2 : 23 + width / 8;
}

static uint64_t stored(int64_t value, bool is_signed)
{
    return is_signed ? bytes_zigzag(value) : (uint64_t)value;
}

static uint8_t *put_header(uint8_t *out, unsigned kind, unsigned code, size_t count)
{
    return bytes_put_big_endian_unchecked(out, kind << 14 | code << 9 | (count - 1), 2);
}

static uint8_t *put_progression(uint8_t *out, uint64_t first, int64_t step, unsigned code, size_t count)
{
    out = bytes_put_varint_unchecked(put_header(out, DELTA, code, count), first);
    return bytes_put_varint_unchecked(out, bytes_zigzag(step));
}

/* At least MIN_RUN times. */
static inline uint8_t *put_repeat(uint8_t *out, uint64_t value, size_t count)
{
    while (count > MAX_SHORT_REPEAT) {
        size_t taken = count <= MAX_RUN ? count : MIN(MAX_RUN, count - MIN_RUN);
        out = put_progression(out, value, 0, 0, taken);
        count -= taken;
    }
    if (count == 0)
        return out;
    size_t size = (bytes_bit_width(value) + 7) / 8;
    *out = (uint8_t)(SHORT_REPEAT << 6 | (size - 1) << 3 | (count - MIN_RUN));
    return bytes_put_big_endian_unchecked(out + 1, value, size);
}

/* A base saves the bit of the sign and any that all values share. The format gives one only to runs with patches, so
 * this run has one patch that changes nothing. */
static uint8_t *put_based(uint8_t *out, const Integers *integers, IntVector block, unsigned width)
{
    size_t base_size = bytes_bit_width((uint64_t)integers->min) / 8 + 1;
    out = put_header(out, PATCHED_BASE, width_code(width), block.count);
    *out++ = (uint8_t)((base_size - 1) << 5); /* and patches of one bit */
    *out++ = 1;                               /* gaps of one bit, and one patch */
    out = bytes_put_big_endian_unchecked(out, (uint64_t)integers->min, base_size);
    out =
        integers->pack->bits(out, block, (IntPackLayout){ .width = width, .base = integers->min, .big_endian = true });
    *out++ = 0;
    return out;
}

static uint8_t *put_packed(uint8_t *out, const Integers *integers, IntVector block)
{
    bool is_signed = integers->is_signed;
    unsigned width = allowed_width(stored(integers->min, is_signed) | stored(integers->max, is_signed));
    unsigned based_width = allowed_width((uint64_t)(integers->max - integers->min));
    if (integers->min >= 0 && (width - based_width) * block.count > BASE_BITS)
        return put_based(out, integers, block, based_width);
    out = put_header(out, DIRECT, width_code(width), block.count);
    return integers->pack->bits(out, block, (IntPackLayout){ .width = width, .zigzag = is_signed, .big_endian = true });
}

static bool starts_rising(IntVector block)
{
    bool rising = block.count >= PROBED;
    for (size_t i = 1; i < PROBED; i++)
        rising &= int_vector_get_unchecked(block, i - 1) <= int_vector_get_unchecked(block, i);
    return rising;
}

/* Returns NULL if the block falls anywhere. */
static uint8_t *put_rising(uint8_t *out, const Integers *integers, IntVector block)
{
    int64_t steps[MAX_RUN];
    integers->pack->steps(steps, block);
    IntVector all_steps = { steps, block.count - 1, true };
    IntVectorShape shape = KERNEL_PICK(int_vector_kernels)->measure(all_steps);
    if (shape.min < 0)
        return NULL;
    if (shape.min == shape.max)
        return put_progression(out, stored(int_vector_get_unchecked(block, 0), integers->is_signed), steps[0], 0,
                               block.count);

    /* The first step gives the direction, so it may not be 0; and code 0 means even steps, so no width is 1. */
    size_t level = 0;
    while (steps[level] == 0)
        level++;
    if (block.count - level < MIN_RUN)
        return NULL;
    if (level > 0)
        out = put_packed(out, integers, int_vector_slice(block, 0, level));
    unsigned width = allowed_width((uint64_t)shape.max | 2);
    out = put_progression(out, stored(int_vector_get_unchecked(block, level), integers->is_signed), steps[level],
                          width_code(width), block.count - level);
    return integers->pack->bits(out, int_vector_slice(all_steps, level + 1, MAX_RUN),
                                (IntPackLayout){ .width = width, .big_endian = true });
}

static uint8_t *put_literals(uint8_t *out, const Integers *integers, IntVector numbers)
{
    for (size_t first = 0; first < numbers.count; first += MAX_RUN) {
        IntVector block = int_vector_slice(numbers, first, MAX_RUN);
        uint8_t *end = starts_rising(block) ? put_rising(out, integers, block) : NULL;
        out = end ? end : put_packed(out, integers, block);
    }
    return out;
}

static uint8_t *put_runs(uint8_t *out, const Integers *integers, const ColumnPage *page)
{
    size_t written = 0, start = 0;
    for (size_t run = 0; run < page->run_values.count; run++) {
        size_t end = (size_t)page->run_ends[run];
        if (end - start >= MIN_RUN) {
            if (written < start)
                out = put_literals(out, integers, int_vector_slice(page->values, written, start - written));
            out = put_repeat(out, stored(int_vector_get_unchecked(page->run_values, run), integers->is_signed),
                             end - start);
            written = end;
        }
        start = end;
    }
    return put_literals(out, integers, int_vector_slice(page->values, written, start - written));
}

void orc_rle_append_integers(GString *out, IntVector numbers, int64_t min, int64_t max, bool is_signed)
{
    Integers integers = { KERNEL_PICK(int_pack_kernels), min, max, is_signed };
    bytes_commit(out, put_literals(bytes_reserve(out, numbers.count * WORST_BYTES), &integers, numbers));
}

void orc_rle_append_page(GString *out, const ColumnPage *page, bool is_signed)
{
    Integers integers = { KERNEL_PICK(int_pack_kernels), page->statistics.min, page->statistics.max, is_signed };
    uint8_t *at = bytes_reserve(out, page->values.count * WORST_BYTES);
    bytes_commit(out, page->run_ends ? put_runs(at, &integers, page) : put_literals(at, &integers, page->values));
}

void orc_rle_append_repeated(GString *out, int64_t value, size_t count, bool is_signed)
{
    const int64_t few[PROBED] = { value, value };
    if (count < MIN_RUN)
        orc_rle_append_integers(out, (IntVector){ few, count, true }, value, value, is_signed);
    else
        bytes_commit(out, put_repeat(bytes_reserve(out, count * WORST_BYTES), stored(value, is_signed), count));
}

static uint8_t *put_byte_literals(uint8_t *out, const uint8_t *bytes, size_t count)
{
    const IntPackKernels *pack = KERNEL_PICK(int_pack_kernels);
    for (size_t first = 0; first < count; first += MAX_BYTE_LITERALS) {
        size_t taken = MIN(MAX_BYTE_LITERALS, count - first);
        *out = (uint8_t)-taken;
        out = pack->reverse_bits(out + 1, bytes + first, taken);
    }
    return out;
}

static uint8_t *put_ones(uint8_t *out, size_t count)
{
    for (size_t taken; count > 0; count -= taken) {
        taken = count <= MAX_BYTE_RUN ? count : MIN(MAX_BYTE_RUN, count - MIN_RUN);
        *out++ = (uint8_t)(taken - MIN_RUN);
        *out++ = UINT8_MAX;
    }
    return out;
}

void orc_rle_append_present(GString *out, const ColumnPage *page)
{
    size_t count = (page->statistics.rows + 7) / 8;
    uint8_t *at = bytes_reserve(out, 2 * count);
    for (size_t first = 0; first < count;) {
        size_t ones, start = column_page_find_present_run(page, first, &ones);
        at = put_ones(put_byte_literals(at, page->present + first, start - first), ones);
        first = start + ones;
    }
    bytes_commit(out, at);
}

/* Version 2 of ORC's integer encoding is a series of runs of up to 512 values. A run is of one of four kinds:
 *
 *     SHORT_REPEAT   one value, from 3 to 10 times
 *     DIRECT         bit-packed values
 *     PATCHED_BASE   a base, bit-packed distances from it, and patches for the distances that do not fit
 *     DELTA          a first value, a first delta, and the other deltas bit-packed, or left out if all are equal
 *
 * For speed, this encoder does not search for the shortest choice. It takes repeats from the runs that the row group
 * has listed, tries DELTA on values that start out rising, and packs the rest at a width that suits the whole page.
 *
 * The put_ functions write into room that their callers have reserved, and return the end of what they wrote. */
#include "format/orc/rle.h"

#include "base/bytes.h"
#include "format/vector/int_pack.h"

enum { SHORT_REPEAT, DIRECT, PATCHED_BASE, DELTA };

enum {
    /* Limits of the format. */
    MIN_RUN = 3,
    MAX_SHORT_REPEAT = 10,
    MAX_RUN = 512,
    MAX_BYTE_RUN = 130,
    MAX_BYTE_LITERALS = 128,
    FIXED_DELTA = 0, /* in place of a width's code, it says that all deltas equal the first */

    MAX_BYTES_PER_VALUE = 12,
    BASE_COST_BITS = 64, /* about what a base and a patch add to a run */
    RISING_SAMPLE = 8,   /* a block is tried as DELTA if this many of its first values never fall */
};

G_STATIC_ASSERT((int)MAX_RUN <= (int)INT_PACK_BLOCK);

/* What is known of all the values that one call encodes. */
typedef struct {
    const IntPackKernels *pack;
    int64_t min, max;
    bool is_signed;
} IntegerStream;

/* Returns the least width in bits that holds the value and that the format has a code for: 1 to 24, then 26, 28, 30 and
 * 32, then 40, 48, 56 and 64. */
static unsigned allowed_width(uint64_t highest)
{
    unsigned width = bytes_bit_width(highest);
    if (width <= 24)
        return width;
    if (width <= 32)
        return (width + 1) & ~1U;
    return (width + 7) & ~7U;
}

/* Those widths are numbered in order, from 0 to 31. */
static unsigned width_code(unsigned width)
{
    if (width <= 24)
        return width - 1;
    if (width <= 32)
        return 23 + (width - 24) / 2;
    return 27 + (width - 32) / 8;
}

static uint64_t stored_bits(int64_t value, bool is_signed)
{
    return is_signed ? bytes_zigzag(value) : (uint64_t)value;
}

/* Every run but a SHORT_REPEAT starts with 2 bits for its kind, 5 for the code of its width, and 9 for its count. */
static uint8_t *put_header(uint8_t *out, unsigned kind, unsigned code, size_t count)
{
    return bytes_put_big_endian_unchecked(out, kind << 14 | code << 9 | (count - 1), 2);
}

static uint8_t *put_delta_header(uint8_t *out, uint64_t first, int64_t delta, unsigned code, size_t count)
{
    out = bytes_put_varint_unchecked(put_header(out, DELTA, code, count), first);
    return bytes_put_varint_unchecked(out, bytes_zigzag(delta));
}

/* Returns how many of `count` equal values go into the next run, so that any left over are enough for another. */
static inline size_t next_run_length(size_t count, size_t longest)
{
    if (count <= longest)
        return count;
    return MIN(longest, count - MIN_RUN);
}

/* Writes a value at least MIN_RUN times. A long repeat is a DELTA run whose delta is 0. */
static inline uint8_t *put_repeat(uint8_t *out, uint64_t value, size_t count)
{
    while (count > MAX_SHORT_REPEAT) {
        size_t taken = next_run_length(count, MAX_RUN);
        out = put_delta_header(out, value, 0, FIXED_DELTA, taken);
        count -= taken;
    }
    if (count == 0)
        return out;
    size_t size = (bytes_bit_width(value) + 7) / 8;
    *out = (uint8_t)(SHORT_REPEAT << 6 | (size - 1) << 3 | (count - MIN_RUN));
    return bytes_put_big_endian_unchecked(out + 1, value, size);
}

/* Subtracting a base saves the sign bit, and any high bits that all values share. Only a run with patches can have a
 * base, so this run gets one patch that changes nothing. */
static uint8_t *put_patched_base(uint8_t *out, const IntegerStream *stream, IntVector block, unsigned width)
{
    size_t base_size = bytes_bit_width((uint64_t)stream->min) / 8 + 1;
    out = put_header(out, PATCHED_BASE, width_code(width), block.count);
    *out++ = (uint8_t)((base_size - 1) << 5); /* the size of the base; a patch has one bit */
    *out++ = 1;                               /* the gap before a patch has one bit; there is one patch */
    out = bytes_put_big_endian_unchecked(out, (uint64_t)stream->min, base_size);
    IntPackLayout layout = { .width = width, .base = stream->min, .big_endian = true };
    out = stream->pack->bits_unchecked(out, block, layout);
    *out++ = 0; /* the patch and its gap */
    return out;
}

/* Writes a DIRECT run, or a PATCHED_BASE run if that is shorter. */
static uint8_t *put_packed(uint8_t *out, const IntegerStream *stream, IntVector block)
{
    bool is_signed = stream->is_signed;
    unsigned width = allowed_width(stored_bits(stream->min, is_signed) | stored_bits(stream->max, is_signed));
    unsigned distance_width = allowed_width((uint64_t)(stream->max - stream->min));
    if (stream->min >= 0 && (width - distance_width) * block.count > BASE_COST_BITS)
        return put_patched_base(out, stream, block, distance_width);
    out = put_header(out, DIRECT, width_code(width), block.count);
    IntPackLayout layout = { .width = width, .zigzag = is_signed, .big_endian = true };
    return stream->pack->bits_unchecked(out, block, layout);
}

static bool starts_rising(IntVector block)
{
    bool rising = block.count >= RISING_SAMPLE;
    for (size_t i = 1; i < RISING_SAMPLE; i++)
        rising &= int_vector_get_unchecked(block, i - 1) <= int_vector_get_unchecked(block, i);
    return rising;
}

/* Writes the block as a DELTA run. Returns NULL, and writes nothing, if it falls anywhere or cannot be one. */
static uint8_t *put_rising(uint8_t *out, const IntegerStream *stream, IntVector block)
{
    int64_t deltas[MAX_RUN];
    stream->pack->deltas_unchecked(deltas, block);
    IntVector all_deltas = { .data = deltas, .count = block.count - 1, .is_int64 = true };
    IntVectorShape shape = KERNEL_PICK(int_vector_kernels)->measure(all_deltas);
    if (shape.min < 0)
        return NULL;
    if (shape.min == shape.max) {
        uint64_t first = stored_bits(int_vector_get_unchecked(block, 0), stream->is_signed);
        return put_delta_header(out, first, deltas[0], FIXED_DELTA, block.count);
    }

    /* The sign of the first delta gives the direction, so it may not be 0. Leading repeats go into a run of their own.
     */
    size_t start = 0;
    while (deltas[start] == 0)
        start++;
    if (block.count - start < MIN_RUN)
        return NULL;
    if (start > 0)
        out = put_packed(out, stream, int_vector_slice(block, 0, start));

    /* The code of width 1 would mean FIXED_DELTA, so the width is at least 2. */
    unsigned width = allowed_width((uint64_t)shape.max | 2);
    uint64_t first = stored_bits(int_vector_get_unchecked(block, start), stream->is_signed);
    out = put_delta_header(out, first, deltas[start], width_code(width), block.count - start);
    IntPackLayout layout = { .width = width, .big_endian = true };
    return stream->pack->bits_unchecked(out, int_vector_slice(all_deltas, start + 1, MAX_RUN), layout);
}

/* Writes any count of values, without looking for repeats. */
static uint8_t *put_literals(uint8_t *out, const IntegerStream *stream, IntVector numbers)
{
    for (size_t first = 0; first < numbers.count; first += MAX_RUN) {
        IntVector block = int_vector_slice(numbers, first, MAX_RUN);
        uint8_t *end = starts_rising(block) ? put_rising(out, stream, block) : NULL;
        out = end ? end : put_packed(out, stream, block);
    }
    return out;
}

/* Writes the page's long runs as repeats, and what lies between them as literals. */
static uint8_t *put_runs(uint8_t *out, const IntegerStream *stream, const ColumnPage *page)
{
    size_t written = 0, start = 0;
    for (size_t run = 0; run < page->run_values.count; run++) {
        size_t end = (size_t)page->run_ends[run];
        if (end - start >= MIN_RUN) {
            if (written < start)
                out = put_literals(out, stream, int_vector_slice(page->values, written, start - written));
            out = put_repeat(out, stored_bits(int_vector_get_unchecked(page->run_values, run), stream->is_signed),
                             end - start);
            written = end;
        }
        start = end;
    }
    return put_literals(out, stream, int_vector_slice(page->values, written, start - written));
}

void orc_rle_append_integers(GString *out, IntVector numbers, int64_t min, int64_t max, bool is_signed)
{
    IntegerStream stream = { .pack = KERNEL_PICK(int_pack_kernels), .min = min, .max = max, .is_signed = is_signed };
    bytes_commit(out, put_literals(bytes_reserve(out, numbers.count * MAX_BYTES_PER_VALUE), &stream, numbers));
}

void orc_rle_append_page(GString *out, const ColumnPage *page, bool is_signed)
{
    IntegerStream stream = {
        .pack = KERNEL_PICK(int_pack_kernels),
        .min = page->statistics.min,
        .max = page->statistics.max,
        .is_signed = is_signed,
    };
    uint8_t *at = bytes_reserve(out, page->values.count * MAX_BYTES_PER_VALUE);
    if (page->run_ends)
        at = put_runs(at, &stream, page);
    else
        at = put_literals(at, &stream, page->values);
    bytes_commit(out, at);
}

void orc_rle_append_repeated(GString *out, int64_t value, size_t count, bool is_signed)
{
    if (count < MIN_RUN) {
        const int64_t few[RISING_SAMPLE] = { value, value }; /* starts_rising reads a whole sample */
        orc_rle_append_integers(out, (IntVector){ .data = few, .count = count, .is_int64 = true }, value, value,
                                is_signed);
        return;
    }
    uint8_t *at = bytes_reserve(out, count * MAX_BYTES_PER_VALUE);
    bytes_commit(out, put_repeat(at, stored_bits(value, is_signed), count));
}

/* ---- Booleans. They are packed into bytes, highest bit first. The bytes are then written as literals, after their
 * negated count, or as a repeat, after its count less MIN_RUN. */

static uint8_t *put_byte_literals(uint8_t *out, const uint8_t *bytes, size_t count)
{
    const IntPackKernels *pack = KERNEL_PICK(int_pack_kernels);
    for (size_t first = 0; first < count; first += MAX_BYTE_LITERALS) {
        size_t taken = MIN(MAX_BYTE_LITERALS, count - first);
        *out = (uint8_t)-taken;
        out = pack->reverse_bits_unchecked(out + 1, bytes + first, taken);
    }
    return out;
}

static uint8_t *put_ones(uint8_t *out, size_t count)
{
    while (count > 0) {
        size_t taken = next_run_length(count, MAX_BYTE_RUN);
        *out++ = (uint8_t)(taken - MIN_RUN);
        *out++ = UINT8_MAX;
        count -= taken;
    }
    return out;
}

void orc_rle_append_present(GString *out, const ColumnPage *page)
{
    size_t count = (page->statistics.rows + 7) / 8;
    uint8_t *at = bytes_reserve(out, 2 * count);
    for (size_t first = 0; first < count;) {
        ColumnPresentRun run = column_page_find_present_run(page, first);
        at = put_byte_literals(at, page->present + first, run.start - first);
        at = put_ones(at, run.length);
        first = run.start + run.length;
    }
    bytes_commit(out, at);
}

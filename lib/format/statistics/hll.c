#include "format/statistics/hll.h"

#include <math.h>
#include <stdlib.h>

#include "base/bytes.h"
#include "format/statistics/hll_bias.h"
#include "format/statistics/hll_kernels.h"

/* An entry of the sparse list is a key, which is the low bits of a hash, followed by the rank of that hash. */
enum { KEY_BITS = 25, RANK_BITS = 6, RANK_MASK = (1 << RANK_BITS) - 1 };

/* ---- Adding values */

static void add_entry(HllSketch *sketch, uint32_t entry)
{
    uint8_t *slot = &sketch->registers[(entry >> RANK_BITS) % HLL_REGISTERS];
    bool maybe_listed = *slot != 0; /* a listed key has raised its register */
    *slot = MAX(*slot, (uint8_t)(entry & RANK_MASK));
    if (sketch->dense)
        return;
    for (size_t i = 0; maybe_listed && i < sketch->sparse_count; i++) {
        if (sketch->sparse[i] >> RANK_BITS == entry >> RANK_BITS) {
            sketch->sparse[i] = MAX(sketch->sparse[i], entry);
            return;
        }
    }
    if (sketch->sparse_count < HLL_SPARSE_LIMIT)
        sketch->sparse[sketch->sparse_count++] = entry;
    else
        sketch->dense = true;
}

void hll_add_hashes(HllSketch *sketch, const uint64_t *hashes, size_t count)
{
    size_t i = 0;
    for (; i < count && !sketch->dense; i++)
        add_entry(sketch, (uint32_t)(hashes[i] % (1 << KEY_BITS)) << RANK_BITS | hll_rank(hashes[i]));
    KERNEL_PICK(hll_kernels)->raise_by_hashes(sketch->registers, hashes + i, count - i);
}

static size_t count_raised(const HllSketch *sketch)
{
    uint16_t raised = 0;
    for (size_t i = 0; i < HLL_REGISTERS; i++)
        raised = (uint16_t)(raised + (sketch->registers[i] != 0));
    return raised;
}

void hll_add_numbers(HllSketch *sketch, IntVector numbers, const FormatField *field)
{
    const HllKernels *kernels = KERNEL_PICK(hll_kernels);
    /* This many numbers will probably overflow the sparse list. Raising the registers is much quicker than filling the
     * list, and if more are raised than the list could hold, it has overflowed. Otherwise the list is filled below. */
    if (sketch->dense || numbers.count > HLL_SPARSE_LIMIT * 5 / 4) {
        kernels->raise_by_numbers(sketch->registers, numbers, field);
        sketch->dense |= count_raised(sketch) > HLL_SPARSE_LIMIT;
        if (sketch->dense)
            return;
    }
    for (size_t first = 0; first < numbers.count; first += HLL_HASH_BLOCK) {
        _Alignas(64) uint64_t hashes[HLL_HASH_BLOCK];
        IntVector block = int_vector_slice(numbers, first, HLL_HASH_BLOCK);
        kernels->hash_numbers_unchecked(hashes, block, field);
        hll_add_hashes(sketch, hashes, block.count);
    }
}

static void merge_registers(uint8_t *restrict into, const uint8_t *restrict other)
{
    for (size_t i = 0; i < HLL_REGISTERS; i++)
        into[i] = MAX(into[i], other[i]);
}

void hll_merge(HllSketch *into, const HllSketch *other)
{
    if (other->dense) {
        into->dense = true;
        merge_registers(into->registers, other->registers);
        return;
    }
    for (size_t i = 0; i < other->sparse_count; i++)
        add_entry(into, other->sparse[i]);
}

/* ---- Estimating. This is HyperLogLog++, with Hive's rounding, so that the results equal Hive's. */

enum {
    LINEAR_COUNTING_LIMIT = 900, /* below this, the count of empty registers gives the better estimate */
    BIAS_NEIGHBOURS = 6,
};

/* Estimates how many values were thrown into the slots at random, from how many slots stayed empty. */
static int64_t linear_count(double slots, double empty)
{
    return llround(slots * log(slots / empty));
}

/* Returns the mean bias of the tabulated estimates that are nearest to `raw`. Of two that are equally near, only the
 * later counts, as in Hive. */
static int64_t estimate_bias(int64_t raw)
{
    double sum = 0, passed = -1;
    for (int neighbour = 0; neighbour < BIAS_NEIGHBOURS; neighbour++) {
        double least = INFINITY, bias = 0;
        for (size_t i = 0; i < G_N_ELEMENTS(hll_raw_estimates); i++) {
            double distance = fabs((double)raw - hll_raw_estimates[i]);
            if (distance > passed && distance <= least) {
                least = distance;
                bias = hll_biases[i];
            }
        }
        passed = least;
        sum += bias;
    }
    return (int64_t)trunc(sum / BIAS_NEIGHBOURS + 0.5);
}

int64_t hll_estimate(const HllSketch *sketch)
{
    if (!sketch->dense)
        return MAX(1, linear_count(1 << KEY_BITS, (1 << KEY_BITS) - sketch->sparse_count));

    unsigned counts[RANK_MASK + 1] = { 0 };
    for (size_t i = 0; i < HLL_REGISTERS; i++)
        counts[sketch->registers[i]]++;
    int64_t linear = counts[0] ? linear_count(HLL_REGISTERS, counts[0]) : LINEAR_COUNTING_LIMIT;
    if (linear < LINEAR_COUNTING_LIMIT)
        return MAX(1, linear);

    /* The raw estimate comes from the sum of 2^-rank over the registers. */
    double sum = 0;
    for (int rank = RANK_MASK; rank >= 0; rank--)
        sum = sum / 2 + counts[rank];
    const float registers = HLL_REGISTERS, alpha = 0.7213F / (1 + 1.079F / registers);
    int64_t raw = (int64_t)MIN((double)(alpha * registers * registers) * (1 / sum), 0x1p62);
    return raw <= 5 * HLL_REGISTERS ? raw - estimate_bias(raw) : raw;
}

/* ---- Hive's form: "HLL", a byte for the precision and the width of a register (0 when sparse), the estimate, and then
 * the sparse list or the registers. */

static int compare_entries(const void *left, const void *right)
{
    uint32_t a = *(const uint32_t *)left, b = *(const uint32_t *)right;
    return (a > b) - (a < b);
}

/* Hive writes the entries in the order of its hash map, and reads them in any order. Each is stored as its difference
 * from the one before, so sorting makes them shorter. */
static uint8_t *put_sparse(uint8_t *out, const HllSketch *sketch)
{
    uint32_t entries[HLL_SPARSE_LIMIT];
    memcpy(entries, sketch->sparse, sizeof entries);
    qsort(entries, sketch->sparse_count, sizeof *entries, compare_entries);
    out = bytes_put_varint_unchecked(out, sketch->sparse_count);
    for (size_t i = 0; i < sketch->sparse_count; i++)
        out = bytes_put_varint_unchecked(out, entries[i] - (i ? entries[i - 1] : 0));
    return out;
}

/* Bit-packs the registers. Eight of them fill exactly `width` bytes. */
static uint8_t *put_dense(uint8_t *out, const HllSketch *sketch, unsigned width)
{
    for (size_t first = 0; first < HLL_REGISTERS; first += 8) {
        uint64_t word = 0;
        for (size_t i = first; i < first + 8; i++)
            word = word << width | sketch->registers[i];
        out = bytes_put_big_endian_unchecked(out, word, width);
    }
    return out;
}

static uint8_t highest_register(const HllSketch *sketch)
{
    uint8_t highest = 0;
    for (size_t i = 0; i < HLL_REGISTERS; i++)
        highest = MAX(highest, sketch->registers[i]);
    return highest;
}

void hll_serialize(const HllSketch *sketch, GString *out)
{
    unsigned width = sketch->dense ? bytes_bit_width(highest_register(sketch)) : 0;
    uint8_t *at = bytes_put_unchecked(bytes_reserve(out, HLL_REGISTERS), "HLL", 3);
    *at++ = (uint8_t)(HLL_INDEX_BITS << 4 | width);
    at = bytes_put_varint_unchecked(at, (uint64_t)hll_estimate(sketch));
    bytes_commit(out, sketch->dense ? put_dense(at, sketch, width) : put_sparse(at, sketch));
}

/* ---- The packed form, which is quicker than Hive's since it needs no sorting or estimating.
 *
 * A sparse sketch is a byte for the count, then the entries. A dense one is PACKED_DENSE, then 4 bits (a nibble) for
 * each register, then a whole byte for each register whose nibble is NIBBLE_MAX. */

enum { PACKED_DENSE = 0xff, NIBBLE_MAX = 15, HALF = HLL_REGISTERS / 2 };

static uint8_t *put_nibbles(uint8_t *restrict out, const uint8_t *restrict registers)
{
    for (size_t i = 0; i < HALF; i++)
        out[i] = (uint8_t)(MIN(registers[i], NIBBLE_MAX) | MIN(registers[HALF + i], NIBBLE_MAX) << 4);
    return out + HALF;
}

static void take_nibbles(uint8_t *restrict registers, const uint8_t *restrict nibbles)
{
    for (size_t i = 0; i < HALF; i++) {
        registers[i] = nibbles[i] & NIBBLE_MAX;
        registers[HALF + i] = nibbles[i] >> 4;
    }
}

void hll_pack(const HllSketch *sketch, GString *out)
{
    uint8_t *at = bytes_reserve(out, HALF + HLL_REGISTERS);
    *at++ = sketch->dense ? PACKED_DENSE : (uint8_t)sketch->sparse_count;
    if (!sketch->dense) {
        bytes_commit(out, bytes_put_unchecked(at, sketch->sparse, sketch->sparse_count * sizeof *sketch->sparse));
        return;
    }
    at = put_nibbles(at, sketch->registers);
    if (highest_register(sketch) >= NIBBLE_MAX) {
        for (size_t i = 0; i < HLL_REGISTERS; i++)
            if (sketch->registers[i] >= NIBBLE_MAX)
                *at++ = sketch->registers[i];
    }
    bytes_commit(out, at);
}

static bool unpack_dense(HllSketch *sketch, const uint8_t **cursor, const uint8_t *end)
{
    if (end - *cursor < HALF)
        return false;
    sketch->dense = true;
    take_nibbles(sketch->registers, *cursor);
    *cursor += HALF;
    uint8_t *full = sketch->registers, *last = full + HLL_REGISTERS;
    for (; (full = memchr(full, NIBBLE_MAX, (size_t)(last - full))); full++) {
        if (*cursor == end || **cursor > RANK_MASK)
            return false;
        *full = *(*cursor)++;
    }
    return true;
}

bool hll_unpack(HllSketch *sketch, const uint8_t **cursor, const uint8_t *end)
{
    if (*cursor == end)
        return false;
    *sketch = (HllSketch){ 0 };
    size_t count = *(*cursor)++;
    if (count == PACKED_DENSE)
        return unpack_dense(sketch, cursor, end);
    uint32_t entry;
    if (count > HLL_SPARSE_LIMIT || (size_t)(end - *cursor) < count * sizeof entry)
        return false;
    for (; count > 0; count--, *cursor += sizeof entry) {
        memcpy(&entry, *cursor, sizeof entry);
        add_entry(sketch, entry);
    }
    return true;
}

#include "iceberg/theta.h"

#include <pthread.h>
#include <stdatomic.h>

#include "base/bytes.h"
#include "iceberg/theta_kernels.h"

#define NO_THETA ((uint64_t)INT64_MAX)

enum { CAPACITY = 2 * THETA_KEPT };

/* Hashes below theta are appended as they come. When the array is full, it is trimmed to those that are kept. */
struct ThetaSketch {
    _Atomic uint64_t theta; /* only ever falls, so it may be read without the lock */
    pthread_mutex_t lock;
    size_t count;
    bool is_trimmed;
    uint64_t hashes[CAPACITY];
};

ThetaSketch *theta_new(void)
{
    ThetaSketch *sketch = g_new(ThetaSketch, 1); /* The array is left untouched, and so costs nothing until used. */
    atomic_init(&sketch->theta, NO_THETA);
    pthread_mutex_init(&sketch->lock, NULL);
    sketch->count = 0;
    sketch->is_trimmed = true;
    return sketch;
}

void theta_free(ThetaSketch *sketch)
{
    g_free(sketch);
}

static uint64_t read_theta(const ThetaSketch *sketch)
{
    return atomic_load_explicit(&sketch->theta, memory_order_relaxed);
}

/* ---- Keeping the smallest. The caller holds the lock. */

/* Hashes are spread evenly below theta. So sorting them by their leading bits alone leaves each close to its place. */
static void sort_roughly(const ThetaSketch *sketch, uint64_t *sorted)
{
    unsigned bucket_bits = bytes_bit_width(sketch->count - 1) + 1, theta_bits = bytes_bit_width(read_theta(sketch));
    unsigned shift = theta_bits > bucket_bits ? theta_bits - bucket_bits : 0;
    size_t buckets = (size_t)1 << bucket_bits;
    uint16_t starts[2 * CAPACITY + 1];
    memset(starts, 0, (buckets + 1) * sizeof *starts);
    for (size_t i = 0; i < sketch->count; i++)
        starts[(sketch->hashes[i] >> shift) + 1]++;
    for (size_t i = 1; i < buckets; i++)
        starts[i] += starts[i - 1];
    for (size_t i = 0; i < sketch->count; i++)
        sorted[starts[sketch->hashes[i] >> shift]++] = sketch->hashes[i];
}

/* An insertion sort of nearly sorted hashes, which drops repeats and most of those that come after the next theta.
 * Returns the count of those that are left. */
static size_t sort_exactly(uint64_t *out, const uint64_t *hashes, size_t count)
{
    size_t distinct = 0;
    for (size_t i = 0; i < count; i++) {
        if (distinct > THETA_KEPT && hashes[i] >= out[THETA_KEPT])
            continue;
        size_t place = distinct;
        while (place > 0 && out[place - 1] > hashes[i])
            place--;
        if (place > 0 && out[place - 1] == hashes[i])
            continue;
        for (size_t later = distinct++; later > place; later--)
            out[later] = out[later - 1];
        out[place] = hashes[i];
    }
    return distinct;
}

static void trim(ThetaSketch *sketch)
{
    if (sketch->is_trimmed)
        return;
    uint64_t sorted[CAPACITY];
    sort_roughly(sketch, sorted);
    sketch->count = sort_exactly(sketch->hashes, sorted, sketch->count);
    if (sketch->count > THETA_KEPT) {
        sketch->count = THETA_KEPT;
        atomic_store_explicit(&sketch->theta, sketch->hashes[THETA_KEPT], memory_order_relaxed);
    }
    sketch->is_trimmed = true;
}

/* DataSketches keeps the hash 0 for an empty slot. */
static void add_hash(ThetaSketch *sketch, uint64_t hash)
{
    if (hash == 0 || hash >= read_theta(sketch))
        return;
    sketch->hashes[sketch->count++] = hash;
    sketch->is_trimmed = false;
    if (sketch->count == CAPACITY)
        trim(sketch);
}

/* ---- Adding */

static void add_hashes(ThetaSketch *sketch, const void *hashes, size_t count)
{
    if (count == 0)
        return;
    pthread_mutex_lock(&sketch->lock);
    for (size_t i = 0; i < count; i++)
        add_hash(sketch, bytes_load64_unchecked((const uint8_t *)hashes + i * sizeof(uint64_t)));
    pthread_mutex_unlock(&sketch->lock);
}

void theta_add_numbers(ThetaSketch *sketch, IntVector numbers, FormatType type)
{
    const ThetaKernels *kernels = KERNEL_PICK(theta_kernels);
    _Alignas(64) uint64_t hashes[THETA_HASH_BLOCK];
    for (size_t first = 0; first < numbers.count; first += THETA_HASH_BLOCK) {
        IntVector block = int_vector_slice(numbers, first, THETA_HASH_BLOCK);
        add_hashes(sketch, hashes, kernels->hash_numbers(hashes, block, type, read_theta(sketch)));
    }
}

void theta_add_strings(ThetaSketch *sketch, const FormatString *strings, size_t count)
{
    const ThetaKernels *kernels = KERNEL_PICK(theta_kernels);
    _Alignas(64) uint64_t hashes[THETA_HASH_BLOCK];
    for (size_t first = 0; first < count; first += THETA_HASH_BLOCK) {
        size_t block = MIN(THETA_HASH_BLOCK, count - first);
        add_hashes(sketch, hashes, kernels->hash_strings_unchecked(hashes, strings + first, block, read_theta(sketch)));
    }
}

int64_t theta_estimate(ThetaSketch *sketch)
{
    pthread_mutex_lock(&sketch->lock);
    trim(sketch);
    double estimate = (double)sketch->count / ((double)read_theta(sketch) / (double)NO_THETA);
    pthread_mutex_unlock(&sketch->lock);
    return (int64_t)MIN(estimate, 0x1p62);
}

/* ---- The serialized form: a header of one to three words, and the hashes in ascending order */

enum { WORD = sizeof(uint64_t), WORDS_IF_EMPTY = 1, WORDS_IF_EXACT = 2, WORDS_WITH_THETA = 3 };

typedef struct {
    uint8_t words, version, family, unused[2], flags;
    uint16_t seed_hash;
    uint32_t count;
    float sampling;
    uint64_t theta;
} Header;
G_STATIC_ASSERT(sizeof(Header) == (size_t)WORDS_WITH_THETA * WORD);

static Header make_header(size_t count, uint64_t theta)
{
    enum { VERSION = 3, FAMILY_COMPACT = 3, READ_ONLY = 2, EMPTY = 4, COMPACT = 8, ORDERED = 16, SEED_HASH = 0x93CC };
    uint8_t words = theta == NO_THETA ? WORDS_IF_EXACT : WORDS_WITH_THETA;
    return (Header){
        .words = count == 0 ? WORDS_IF_EMPTY : words,
        .version = VERSION,
        .family = FAMILY_COMPACT,
        .flags = READ_ONLY | COMPACT | ORDERED | (count == 0 ? EMPTY : 0),
        .seed_hash = SEED_HASH,
        .count = (uint32_t)count,
        .sampling = 1,
        .theta = theta,
    };
}

void theta_serialize(ThetaSketch *sketch, GString *out)
{
    pthread_mutex_lock(&sketch->lock);
    trim(sketch);
    Header header = make_header(sketch->count, read_theta(sketch));
    bytes_append(out, &header, (size_t)header.words * WORD);
    bytes_append(out, sketch->hashes, sketch->count * WORD);
    pthread_mutex_unlock(&sketch->lock);
}

bool theta_merge_serialized(ThetaSketch *sketch, const uint8_t **cursor, const uint8_t *end)
{
    size_t left = (size_t)(end - *cursor);
    size_t header_length = left > 0 ? (size_t) * *cursor * WORD : 0;
    if (header_length == 0 || header_length > MIN(left, sizeof(Header)))
        return false;
    Header header = { .theta = NO_THETA };
    memcpy(&header, *cursor, header_length);
    Header expected = make_header(header.count, header.theta);
    size_t length = header_length + (size_t)header.count * WORD;
    bool count_fits = header.theta == NO_THETA ? header.count <= THETA_KEPT : header.count == THETA_KEPT;
    if (memcmp(&header, &expected, header_length) != 0 || !count_fits || length > left)
        return false;
    add_hashes(sketch, *cursor + header_length, header.count);
    /* Our theta is the hash of a value too. With it, the merged sketch is the one that all the values would give. */
    add_hashes(sketch, &header.theta, 1);
    *cursor += length;
    return true;
}

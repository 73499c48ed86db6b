/* The shared library is built for SSE2, which would take a fifth as long as generating the text itself. */
#define XXH_INLINE_ALL
#include <xxhash.h>

#include "tpcds/dataset/manifest/checksum.h"

struct Checksum {
    XXH3_state_t state;
};

static Checksum *begin(void)
{
    Checksum *checksum = g_aligned_alloc0(1, sizeof(Checksum), _Alignof(Checksum));
    XXH3_64bits_reset(&checksum->state);
    return checksum;
}

static void add(Checksum *checksum, const void *bytes, size_t length)
{
    XXH3_64bits_update(&checksum->state, bytes, length);
}

static uint64_t end(Checksum *checksum)
{
    uint64_t digest = XXH3_64bits_digest(&checksum->state);
    g_aligned_free(checksum);
    return digest;
}

const ChecksumKernels KERNEL(checksum_kernels) = { .begin = begin, .add = add, .end = end };

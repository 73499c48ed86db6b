/* The hashing behind theta.h. A value's hash is the first half of MurmurHash3 x64-128 over its bytes, without the
 * lowest bit. Engines merge their sketches with ours, so nothing here is a matter of choice. */
#pragma once

#include "format/batch.h"
#include "format/vector/int_vector.h"

/* The most values that one call takes. */
enum { THETA_HASH_BLOCK = 512 };

/* Each writes those hashes of its values that are below `limit`, and returns their count. */
typedef struct {
    size_t (*hash_numbers)(uint64_t *hashes, IntVector numbers, FormatType type, uint64_t limit);

    /* An empty string has no hash. It reads up to 16 bytes past the end of each string. */
    size_t (*hash_strings_unchecked)(uint64_t *hashes, const FormatString *strings, size_t count, uint64_t limit);
} ThetaKernels;

KERNEL_DECLARE(ThetaKernels, theta_kernels);

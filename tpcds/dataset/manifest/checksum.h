/* The 64-bit XXH3 of a stream of bytes, as `xxhsum -H3` prints it. */
#pragma once

#include <stdint.h>

#include "base/cpu.h"

typedef struct Checksum Checksum;

typedef struct {
    Checksum *(*begin)(void);
    void (*add)(Checksum *checksum, const void *bytes, size_t length);
    uint64_t (*end)(Checksum *checksum); /* frees it */
} ChecksumKernels;

KERNEL_DECLARE(ChecksumKernels, checksum_kernels);

#define checksum_begin() KERNEL_PICK(checksum_kernels)->begin()
#define checksum_add(checksum, bytes, length) KERNEL_PICK(checksum_kernels)->add(checksum, bytes, length)
#define checksum_end(checksum) KERNEL_PICK(checksum_kernels)->end(checksum)

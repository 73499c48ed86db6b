/* The checksums that go with an upload to S3. A bucket with Object Lock takes no upload without one. */
#pragma once

#include "base/cpu.h"
#include "storage/storage.h"

/* Indexed by S3Checksum, and spelt as S3 and Hadoop do. It ends in NULL. */
extern const char *const s3_checksum_names[];

/* The checksum in base 64. `algorithm` is not S3_CHECKSUM_AUTO. Free it with g_free. */
char *s3_checksum_compute(S3Checksum algorithm, const void *data, size_t length);

/* The header that carries such a value, as aws_sign takes it. Free it with g_free. */
char *s3_checksum_header(S3Checksum algorithm, const char *value);

typedef struct {
    uint32_t (*crc32c)(const uint8_t *data, size_t length);
} S3ChecksumKernels;

KERNEL_DECLARE(S3ChecksumKernels, s3_checksum_kernels);

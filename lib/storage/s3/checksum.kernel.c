/* CRC-32C, which none of our libraries offers. */
#include "storage/s3/checksum.h"

#ifdef __SSE4_2__
#include <nmmintrin.h>

static uint32_t crc32c(const uint8_t *data, size_t length)
{
    uint64_t crc = UINT32_MAX;
    size_t done = 0;
    for (uint64_t word; length - done >= sizeof word; done += sizeof word) {
        memcpy(&word, data + done, sizeof word);
        crc = _mm_crc32_u64(crc, word);
    }
    for (; done < length; done++)
        crc = _mm_crc32_u8((uint32_t)crc, data[done]);
    return ~(uint32_t)crc;
}
#else
#include <pthread.h>

#define REFLECTED_POLYNOMIAL 0x82f63b78u

static uint32_t crc_of_byte[256];

static void fill_table(void)
{
    for (uint32_t byte = 0; byte < G_N_ELEMENTS(crc_of_byte); byte++) {
        uint32_t crc = byte;
        for (int bit = 0; bit < 8; bit++)
            crc = (crc >> 1) ^ (crc & 1 ? REFLECTED_POLYNOMIAL : 0);
        crc_of_byte[byte] = crc;
    }
}

static uint32_t crc32c(const uint8_t *data, size_t length)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, fill_table);
    uint32_t crc = UINT32_MAX;
    for (size_t i = 0; i < length; i++)
        crc = (crc >> 8) ^ crc_of_byte[(crc ^ data[i]) & 0xff];
    return ~crc;
}
#endif

const S3ChecksumKernels KERNEL(s3_checksum_kernels) = { .crc32c = crc32c };

#include "storage/s3/checksum.h"

#include <libdeflate.h>
#include <openssl/evp.h>

const char *const s3_checksum_names[] = { "auto", "CRC32", "CRC32C", "SHA1", "SHA256", "MD5", NULL };

static char *encode_crc(uint32_t crc)
{
    uint32_t big_endian = GUINT32_TO_BE(crc);
    return g_base64_encode((const guchar *)&big_endian, sizeof big_endian);
}

static char *encode_digest(const EVP_MD *type, const void *data, size_t length)
{
    guchar digest[EVP_MAX_MD_SIZE];
    unsigned size = 0;
    EVP_Digest(data, length, digest, &size, type, NULL);
    return g_base64_encode(digest, size);
}

char *s3_checksum_compute(S3Checksum algorithm, const void *data, size_t length)
{
    switch (algorithm) {
    case S3_CHECKSUM_CRC32:
        return encode_crc(libdeflate_crc32(0, data, length));
    case S3_CHECKSUM_CRC32C:
        return encode_crc(KERNEL_PICK(s3_checksum_kernels)->crc32c(data, length));
    case S3_CHECKSUM_SHA1:
        return encode_digest(EVP_sha1(), data, length);
    case S3_CHECKSUM_SHA256:
        return encode_digest(EVP_sha256(), data, length);
    default:
        return encode_digest(EVP_md5(), data, length);
    }
}

char *s3_checksum_header(S3Checksum algorithm, const char *value)
{
    if (algorithm == S3_CHECKSUM_MD5)
        return g_strconcat("content-md5:", value, NULL);
    g_autofree char *name = g_ascii_strdown(s3_checksum_names[algorithm], -1);
    return g_strconcat("x-amz-checksum-", name, ":", value, NULL);
}

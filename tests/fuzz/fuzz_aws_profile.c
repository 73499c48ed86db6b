/* Bytes as AWS's config and credentials files, and as a KMS key and its encryption context. */
#include "tests/fuzz/fuzz.h"

#include "storage/s3/aws_profile.h"
#include "storage/s3/encryption.h"

static void use_profile(const char *text, AwsFileKind kind)
{
    g_autoptr(AwsProfile) profile = aws_profile_new("lab");
    g_autoptr(GError) error = NULL;
    const char *url = NULL;
    bool read =
        aws_profile_parse(profile, text, kind, "file", &error) && aws_profile_endpoint(profile, "s3", &url, &error);
    g_assert_true(read == !error);
    g_assert_true(!url || (*url && !strchr(url, '\n') && strstr(text, url)));
}

static void use_encryption(const S3Encryption *encryption)
{
    g_auto(GStrv) headers = s3_encryption_headers(encryption, NULL);
    for (char **header = headers; header && *header; header++)
        g_assert_null(strpbrk(*header, " \r\n"));
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    g_autofree char *text = g_utf8_make_valid(size ? (const char *)data : "", (gssize)size);
    use_profile(text, AWS_CONFIG_FILE);
    use_profile(text, AWS_CREDENTIALS_FILE);
    use_encryption(&(S3Encryption){ .method = "SSE-KMS", .key = text });
    use_encryption(&(S3Encryption){ .method = "SSE-KMS", .context = text });
    return 0;
}

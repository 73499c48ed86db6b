#include "tests/unit/unit.h"

#include "storage/s3/aws.h"
#include "storage/s3/aws_profile.h"
#include "storage/s3/checksum.h"

static void assert_checksum(S3Checksum algorithm, const char *expected)
{
    g_autofree char *value = s3_checksum_compute(algorithm, "123456789", 9);
    g_autofree char *header = s3_checksum_header(algorithm, value);
    assert_string_equal(header, expected);
}

/* The two CRCs are their published check values, cbf43926 and e3069283. */
static void checksums_have_their_known_values(void **state G_GNUC_UNUSED)
{
    assert_checksum(S3_CHECKSUM_CRC32, "x-amz-checksum-crc32:y/Q5Jg==");
    assert_checksum(S3_CHECKSUM_CRC32C, "x-amz-checksum-crc32c:4waSgw==");
    assert_checksum(S3_CHECKSUM_MD5, "content-md5:JfnnlDI7RTiF9RgfG2JNCw==");
}

static void crc32c_is_the_same_in_every_variant(void **state G_GNUC_UNUSED)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    uint8_t bytes[300];
    for (size_t i = 0; i < sizeof bytes; i++)
        bytes[i] = (uint8_t)g_rand_int(random);
    for (size_t length = 0; length < 256; length++) {
        const uint8_t *start = bytes + g_rand_int_range(random, 0, 32);
        assert_int_equal(KERNEL_PICK(s3_checksum_kernels)->crc32c(start, length),
                         s3_checksum_kernels_portable.crc32c(start, length));
    }
}

static void a_profile_takes_only_its_own_sections(void **state G_GNUC_UNUSED)
{
    g_autoptr(AwsProfile) profile = aws_profile_new("lab");
    const char *config = "[ profile  lab ] # ours\n"
                         "  Region : one\n"
                         "  s3 =\n"
                         "     addressing_style = path\n"
                         "\n"
                         "     region = nested\n"
                         "  output = a\n"
                         "     long value\n"
                         "[lab]\n"
                         "region = two\n";
    assert_true(aws_profile_parse(profile, config, AWS_CONFIG_FILE, "config", NULL));
    assert_string_equal(aws_profile_get(profile, "region"), "one");
    assert_string_equal(aws_profile_get(profile, "s3.addressing_style"), "path");
    assert_null(aws_profile_get(profile, "s3"));
    assert_true(aws_profile_parse(profile, config, AWS_CREDENTIALS_FILE, "credentials", NULL));
    assert_string_equal(aws_profile_get(profile, "region"), "two");
}

/* Choosing a provider contacts nothing. */
static bool accepts_container_address(const char *variable, const char *value)
{
    g_unsetenv("AWS_CONTAINER_CREDENTIALS_RELATIVE_URI");
    g_unsetenv("AWS_CONTAINER_CREDENTIALS_FULL_URI");
    g_setenv(variable, value, true);
    AwsCredentials *credentials =
        aws_credentials_new(&(S3Settings){ .provider = S3_PROVIDER_CONTAINER }, &(HttpSettings){ 0 }, NULL);
    bool accepted = credentials != NULL;
    aws_credentials_free(credentials);
    return accepted;
}

static void a_containers_token_goes_in_clear_only_to_its_agent(void **state G_GNUC_UNUSED)
{
    const char *full = "AWS_CONTAINER_CREDENTIALS_FULL_URI", *relative = "AWS_CONTAINER_CREDENTIALS_RELATIVE_URI";
    assert_true(accepts_container_address(full, "http://169.254.170.23/v1/credentials"));
    assert_true(accepts_container_address(full, "http://[fd00:ec2::23]/v1/credentials"));
    assert_true(accepts_container_address(full, "http://127.0.0.2:80/keys?id=1"));
    assert_true(accepts_container_address(full, "https://keys.invalid/"));
    assert_true(accepts_container_address(relative, "/v2/credentials/id"));
    assert_false(accepts_container_address(full, "http://keys.invalid/"));
    assert_false(accepts_container_address(full, "http://127.0.0.1.invalid/"));
    assert_false(accepts_container_address(full, "keys"));
    assert_false(accepts_container_address(relative, "@keys.invalid/"));
    assert_false(accepts_container_address(relative, ".keys.invalid/"));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(checksums_have_their_known_values),
        cmocka_unit_test(crc32c_is_the_same_in_every_variant),
        cmocka_unit_test(a_profile_takes_only_its_own_sections),
        cmocka_unit_test(a_containers_token_goes_in_clear_only_to_its_agent),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

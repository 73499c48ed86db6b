#include "tests/unit/unit.h"

#include "storage/s3/aws.h"

/* The worked examples in Amazon S3's API reference, under "Signature Calculations for the Authorization Header". */
static void assert_signature(const char *path, const char *query, const char *header, const char *expected)
{
    AwsKeys keys = { .access_key = "AKIAIOSFODNN7EXAMPLE", .secret_key = "wJalrXUtnFEMI/K7MDENG/bPxRfiCYEXAMPLEKEY" };
    g_autoptr(GDateTime) time = g_date_time_new_utc(2013, 5, 24, 0, 0, 0);
    g_autofree char *hash = aws_sha256("", 0);
    AwsRequest request = { .method = "GET",
                           .host = "examplebucket.s3.amazonaws.com",
                           .path = path,
                           .query = query,
                           .payload_hash = hash,
                           .region = "us-east-1",
                           .time = time };
    g_autoptr(GPtrArray) headers = g_ptr_array_new_with_free_func(g_free);
    if (header)
        g_ptr_array_add(headers, g_strdup(header));
    aws_sign(&request, &keys, headers);
    assert_contains(headers->pdata[headers->len - 1], expected);
}

static void signatures_match_amazons_examples(void **state G_GNUC_UNUSED)
{
    assert_signature("/test.txt", "", "range:bytes=0-9",
                     "f0e8bdb87c964420e857bd35b5d6ed310bd44f0170aba48dd91039c6036bdb41");
    assert_signature("/", "lifecycle=", NULL, "fea454ca298b7da1c68078a5d1bdbfbbe0d65c699e0f91ac7a200a0136783543");
    assert_signature("/", "max-keys=2&prefix=J", NULL,
                     "34b48302e7b5fa45bde8084f4b7868a86f0a534bc59db6670ed5711ef69dc6f7");
}

static void a_header_sorts_before_those_that_extend_its_name(void **state G_GNUC_UNUSED)
{
    assert_signature("/", "", "x-amz-date-like:1",
                     "SignedHeaders=host;x-amz-content-sha256;x-amz-date;x-amz-date-like,");
}

static void assert_fault(int status, const char *body, ErrorCode expected, const char *message)
{
    g_autoptr(GString) text = g_string_new(body);
    HttpReply reply = { .status = status, .body = text };
    g_autoptr(GError) error = NULL;
    assert_true(aws_reply_failed(&reply));
    g_free(aws_reply_error(&reply, &error));
    assert_true(error_is(error, expected));
    assert_string_equal(error->message, message);
}

static void faults_are_told_apart(void **state G_GNUC_UNUSED)
{
    assert_fault(200, "  \n<?xml version='1.0'?><Error><Code>InternalError</Code><Message>a &amp; b</Message></Error>",
                 ERROR_LOST, "a & b (InternalError, status 200)");
    assert_fault(403, "<Error><Code>SignatureDoesNotMatch</Code><CanonicalRequest>token</CanonicalRequest></Error>",
                 ERROR_LOGIN, "the server refused (SignatureDoesNotMatch, status 403)");
    assert_fault(502, "<html>Bad gateway", ERROR_LOST, "the server answered with status 502");
    assert_fault(507, "", ERROR_FAILED, "the server answered with status 507");
}

static Storage *open_s3(const char *location, const char *endpoint, S3Addressing addressing, GError **error)
{
    StorageSettings settings = {
        .s3 = { .endpoint = endpoint,
                .region = "eu-west-1",
                .addressing = addressing,
                .access_key = "a",
                .secret_key = "b" },
    };
    g_unsetenv("AWS_ACCESS_KEY_ID");
    return storage_open(location, &settings, error);
}

/* Opening contacts nothing. */
static void the_bucket_goes_in_the_host_name_only_where_that_works(void **state G_GNUC_UNUSED)
{
    const struct {
        const char *location, *endpoint;
        S3Addressing addressing;
        const char *uri, *server;
    } cases[] = {
        { "S3A://b//x/./y z/", NULL, S3_ADDRESSING_AUTO, "s3a://b/x/y z",
          "S3 at https://b.s3.eu-west-1.amazonaws.com" },
        { "s3://b.c/", NULL, S3_ADDRESSING_AUTO, "s3://b.c", "S3 at https://s3.eu-west-1.amazonaws.com" },
        { "s3a://b/x", "http://[::1]:9000/", S3_ADDRESSING_AUTO, "s3a://b/x", "S3 at http://[::1]:9000" },
        { "s3a://b/x", "HTTPS://localhost", S3_ADDRESSING_VIRTUAL, "s3a://b/x", "S3 at https://b.localhost" },
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(Storage) storage = open_s3(cases[i].location, cases[i].endpoint, cases[i].addressing, NULL);
        assert_string_equal(storage_uri(storage), cases[i].uri);
        assert_string_equal(storage_server(storage), cases[i].server);
    }
}

static void bad_addresses_are_refused_without_showing_a_secret(void **state G_GNUC_UNUSED)
{
    const char *cases[][2] = {
        { "s3a://key:hush@b/x", NULL },
        { "s3a://key:hush/hush@b/x", NULL },
        { "s3a:///x", NULL },
        { "s3a://host:9000/b", NULL },
        { "s3a://b/\xff", NULL },
        { "s3a://b/x", "http://key:hush@localhost" },
        { "s3a://b/x", "localhost:9000" },
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(GError) error = NULL;
        assert_null(open_s3(cases[i][0], cases[i][1], S3_ADDRESSING_AUTO, &error));
        assert_true(error_is(error, ERROR_USAGE));
        assert_null(strstr(error->message, "hush"));
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(signatures_match_amazons_examples),
        cmocka_unit_test(a_header_sorts_before_those_that_extend_its_name),
        cmocka_unit_test(faults_are_told_apart),
        cmocka_unit_test(the_bucket_goes_in_the_host_name_only_where_that_works),
        cmocka_unit_test(bad_addresses_are_refused_without_showing_a_secret),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

#include "tests/unit/unit.h"

#include "net/internal.h"
#include "tests/unit/net/recording.h"

#define BYTES(text) text, sizeof(text) - 1

static const NetWait forever = { NET_FOREVER, -1 };
static const NetSettings settings = { .login = NET_LOGIN_PLAIN, .user = "u" };

static void test_login_and_frames_a_byte_at_a_time(void **state G_GNUC_UNUSED)
{
    g_autoptr(GString) sent = g_string_new(NULL);
    NetTransport *server = recording_open(BYTES("\5\0\0\0\0\0\0\0\2hi\0\0\0\0\0\0\0\1!"), 1, false, sent);
    g_autoptr(NetTransport) sasl = net_sasl_open(server, &settings, forever, NULL);
    assert_true(sasl->send(sasl, "x", 1, forever, NULL));
    static const char expected[] = "\1\0\0\0\5PLAIN\5\0\0\0\x0c\0u\0anonymous\0\0\0\1x";
    assert_int_equal(sent->len, sizeof expected - 1);
    assert_memory_equal(sent->str, expected, sent->len);

    NetBuffer read = { 0 };
    assert_true(net_buffer_fill(&read, sasl, 3, true, forever, NULL));
    assert_memory_equal(read.data, "hi!", 3);
    g_free(read.data);
}

static void assert_fails(const char *bytes, size_t length, ErrorCode code, const char *words)
{
    g_autoptr(GError) error = NULL;
    g_autoptr(NetTransport) sasl =
        net_sasl_open(recording_open(bytes, length, length, false, NULL), &settings, forever, &error);
    assert_true(!sasl || !sasl->read(sasl, &(char){ 0 }, 1, forever, &error));
    assert_true(error_is(error, code));
    assert_contains(error->message, words);
}

static void test_bad_answers(void **state G_GNUC_UNUSED)
{
    assert_fails(BYTES("\3\0\0\0\2no"), ERROR_LOGIN, "(no); check the user and password");
    assert_fails(BYTES("\2\0\0\0\0"), ERROR_PROTOCOL, "out of order");
    assert_fails(BYTES("HTTP/1.1"), ERROR_PROTOCOL, "not SASL");
    assert_fails(BYTES("\5\x10\0\0\0"), ERROR_PROTOCOL, "the limit is");
    assert_fails(BYTES("\5\0\0\0\0\xff\xff\xff\xff"), ERROR_PROTOCOL, "the limit is");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_login_and_frames_a_byte_at_a_time),
        cmocka_unit_test(test_bad_answers),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

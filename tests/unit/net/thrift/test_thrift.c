#include "tests/unit/unit.h"

#include "net/thrift/client.h"
#include "tests/unit/net/recording.h"

#define BYTES(text) text, sizeof(text) - 1
#define REPLY(sequence) "\x80\x01\x00\x02\0\0\0\0\0\0\0" sequence

static const NetWait forever = { NET_FOREVER, -1 };

/* Worked out by hand from Thrift's specification. */
static void test_compact_bytes(void **state G_GNUC_UNUSED)
{
    g_autoptr(GString) out = g_string_new(NULL);
    ThriftWriter w = { .out = out, .compact = true };
    thrift_begin_struct(&w, THRIFT_ITEM);
    thrift_write_i32(&w, 1, -65);
    thrift_write_bool(&w, 2, false);
    thrift_begin_struct(&w, 20);
    thrift_write_string(&w, 1, "a");
    thrift_end_struct(&w);
    thrift_write_double(&w, 21, 1.0);
    thrift_begin_map(&w, 22, THRIFT_STRING, THRIFT_I32, 0);
    thrift_begin_list(&w, 23, THRIFT_I64, 15);
    static const char expected[] = "\x15\x81\x01\x12\x0c\x28\x18\x01\x61\0\x17\0\0\0\0\0\0\xf0\x3f\x1b\0\x19\xf6\x0f";
    assert_int_equal(out->len, sizeof expected - 1);
    assert_memory_equal(out->str, expected, out->len);
}

static GString *random_reply(GRand *chance, GPtrArray *texts, int64_t number)
{
    ThriftWriter w = { .out = g_string_new_len(BYTES(REPLY("\1"))) };
    for (int count = g_rand_int_range(chance, 0, 40); count > 0; count--)
        g_ptr_array_add(texts, g_strnfill((size_t)g_rand_int_range(chance, 0, 900), (char)('a' + count % 26)));
    thrift_begin_struct(&w, THRIFT_ITEM);
    thrift_begin_list(&w, 1, THRIFT_STRING, texts->len);
    for (unsigned i = 0; i < texts->len; i++)
        thrift_write_string(&w, THRIFT_ITEM, texts->pdata[i]);
    thrift_begin_map(&w, 2, THRIFT_STRING, THRIFT_STRUCT, 1);
    thrift_write_string(&w, THRIFT_ITEM, "key");
    thrift_begin_struct(&w, THRIFT_ITEM);
    thrift_write_i64(&w, 300, number);
    thrift_end_struct(&w);
    thrift_write_double(&w, 3, 0.25);
    thrift_end_struct(&w);
    g_ptr_array_add(texts, NULL);
    return w.out;
}

static void test_replies_survive_any_pieces_and_time_outs(void **state G_GNUC_UNUSED)
{
    g_autoptr(GRand) chance = g_rand_new_with_seed(1);
    for (int round = 0; round < 200; round++) {
        g_autoptr(GPtrArray) texts = g_ptr_array_new_with_free_func(g_free);
        int64_t number = (int32_t)g_rand_int(chance) * (int64_t)G_MAXINT32;
        g_autoptr(GString) reply = random_reply(chance, texts, number);
        size_t piece = (size_t)g_rand_int_range(chance, 1, 3000);
        g_autoptr(ThriftClient) client = thrift_client_new(recording_open(reply->str, reply->len, piece, true, NULL));
        thrift_call_begin(client, "m");
        const ThriftValue *body = thrift_call(client, forever, NULL);
        while (thrift_client_pending(client))
            body = thrift_call_receive(client, forever, NULL);
        g_auto(GStrv) read = thrift_texts(thrift_field(body, 1));
        assert_true(g_strv_equal((const char **)read, (const char **)texts->pdata));
        assert_int_equal(thrift_int(thrift_field(thrift_lookup(thrift_field(body, 2), "key"), 300)), number);
        assert_true(thrift_double(thrift_field(body, 3)) == 0.25);
        assert_null(thrift_text(thrift_field(body, 3)));
    }
}

static void assert_fails(const char *reply, size_t length, ErrorCode code, const char *words, bool breaks)
{
    g_autoptr(GError) error = NULL;
    g_autoptr(ThriftClient) client = thrift_client_new(recording_open(reply, length, length, false, NULL));
    thrift_call_begin(client, "m");
    assert_null(thrift_call(client, forever, &error));
    assert_true(error_is(error, code));
    assert_contains(error->message, words);
    assert_int_equal(thrift_client_broken(client), breaks);
}

static void test_bad_replies(void **state G_GNUC_UNUSED)
{
    assert_fails(BYTES("HTTP/1.1 400"), ERROR_PROTOCOL, "binary protocol", true);
    assert_fails(BYTES(REPLY("\2") "\0"), ERROR_PROTOCOL, "another call", true);
    assert_fails(BYTES(REPLY("\1") "\x0b\0\1\xff\xff\xff\xff"), ERROR_PROTOCOL, "1 GiB", true);
    assert_fails(BYTES(REPLY("\1") "\x0f\0\1\x0b\x7f\0\0\0"), ERROR_PROTOCOL, "1 GiB", true);
    assert_fails(BYTES(REPLY("\1") "\x0d\0\1\x08\x08\x7f\0\0\0"), ERROR_PROTOCOL, "more values", true);
    assert_fails(BYTES(REPLY("\1") "\x07\0\1"), ERROR_PROTOCOL, "unknown type", true);
    assert_fails(BYTES(REPLY("\1") "\x0b\0\1\x3f\0\0\0"), ERROR_LOST, "play back", true);
    assert_fails(BYTES("\x80\x01\0\3\0\0\0\0\0\0\0\1\x0b\0\1\0\0\0\2no\x08\0\2\0\0\0\1\0"), ERROR_NOT_FOUND, "no",
                 false);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_compact_bytes),
        cmocka_unit_test(test_replies_survive_any_pieces_and_time_outs),
        cmocka_unit_test(test_bad_replies),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

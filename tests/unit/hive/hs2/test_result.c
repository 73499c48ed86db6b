#include "hive/hs2/internal.h"
#include "tests/unit/net/recording.h"
#include "tests/unit/unit.h"

enum { ROWS = 3, ONLY_THE_SECOND_ROW = 1 << 1 };

static void begin_vector(ThriftWriter *out, ThriftType item, size_t rows)
{
    thrift_begin_struct(out, THRIFT_ITEM);
    thrift_begin_struct(out, 1); /* the client does not look at which alternative of the union it is */
    thrift_begin_list(out, TCLI_VECTOR_VALUES, item, rows);
}

static void end_vector(ThriftWriter *out, uint8_t nulls)
{
    thrift_write_binary(out, TCLI_VECTOR_NULLS, &nulls, nulls ? 1 : 0);
    thrift_end_struct(out);
    thrift_end_struct(out);
}

/* Reads a TRowSet with ROWS integers and that many strings. */
static const ThriftValue *read_row_set(ThriftMessage *message, size_t string_count)
{
    static const char header[] = "\x80\x01\x00\x02\0\0\0\0\0\0\0\0";
    static const char *const strings[ROWS] = { "one", "", "three" };
    g_autoptr(GString) bytes = g_string_new_len(header, sizeof header - 1);
    ThriftWriter out = { .out = bytes };
    thrift_begin_struct(&out, THRIFT_ITEM);
    thrift_begin_list(&out, TCLI_ROW_SET_COLUMNS, THRIFT_STRUCT, 2);
    begin_vector(&out, THRIFT_I32, ROWS);
    for (int row = 0; row < ROWS; row++)
        thrift_write_i32(&out, THRIFT_ITEM, -1000 * row);
    end_vector(&out, 0);
    begin_vector(&out, THRIFT_STRING, string_count);
    for (size_t row = 0; row < string_count; row++)
        thrift_write_string(&out, THRIFT_ITEM, strings[row]);
    end_vector(&out, ONLY_THE_SECOND_ROW);
    thrift_end_struct(&out);

    g_autoptr(NetTransport) from = recording_open(bytes->str, bytes->len, bytes->len, false, NULL);
    return thrift_message_read(message, from, net_wait(0, -1), NULL);
}

static void vectors_point_into_the_reply(G_GNUC_UNUSED void **state)
{
    ThriftMessage message = { 0 };
    WireColumn columns[2] = { 0 };
    WireResult result = { .columns = columns, .width = G_N_ELEMENTS(columns) };
    assert_true(hs2_result_load(&result, read_row_set(&message, ROWS), NULL));
    assert_int_equal(result.rows, ROWS);

    const WireVector *numbers = &columns[0].values, *strings = &columns[1].values;
    assert_int_equal(numbers->item, WIRE_ITEM_INT32);
    assert_true(wire_vector_int_unchecked(numbers, numbers->item, 2) == -2000);
    assert_int_equal(wire_vector_next_null(numbers, 0, ROWS), ROWS);

    assert_int_equal(strings->item, WIRE_ITEM_STRING);
    assert_int_equal(wire_vector_next_null(strings, 0, ROWS), 1);
    assert_false(wire_vector_is_null(strings, 2));
    size_t length;
    const char *text = wire_vector_string_unchecked(strings, 2, &length);
    assert_int_equal(length, strlen("three"));
    assert_ptr_equal(text, memmem(message.bytes.data, message.bytes.length, "three", length));
    thrift_message_clear(&message);
}

static void columns_of_different_lengths_are_refused(G_GNUC_UNUSED void **state)
{
    ThriftMessage message = { 0 };
    WireColumn columns[2] = { 0 };
    WireResult result = { .columns = columns, .width = G_N_ELEMENTS(columns) };
    g_autoptr(GError) error = NULL;
    assert_false(hs2_result_load(&result, read_row_set(&message, ROWS - 1), &error));
    assert_true(error_is(error, ERROR_PROTOCOL));
    assert_int_equal(result.rows, 0);
    thrift_message_clear(&message);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(vectors_point_into_the_reply),
        cmocka_unit_test(columns_of_different_lengths_are_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

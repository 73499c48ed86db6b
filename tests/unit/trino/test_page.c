/* Pages that Jansson has written must decode to the values that it was given. */
#include "tests/unit/unit.h"

#include "trino/page.h"
#include "trino/types.h"

enum { PADDING = 32 };

static bool read_page(TrinoPages *pages, const char *text, WireResult *result)
{
    g_autofree char *padded = g_malloc0(strlen(text) + PADDING);
    memcpy(padded, text, strlen(text) + 1);
    return trino_pages_read(pages, padded, strlen(text), result, NULL);
}

static json_t *draw_text(GRand *random)
{
    static const gunichar letters[] = { 'a', 'b', ' ', ']', '"', '\\', '/', '\n', 0, 0x1F, 0xE9, 0xD55C, 0x1F600 };
    g_autoptr(GString) text = g_string_new(NULL);
    int kinds = g_rand_boolean(random) ? 4 : (int)G_N_ELEMENTS(letters);
    for (int left = g_rand_int_range(random, 0, 40); left > 0; left--)
        g_string_append_unichar(text, letters[g_rand_int_range(random, 0, kinds)]);
    return json_stringn(text->str, text->len);
}

static json_t *draw_row(GRand *random)
{
    int64_t large =
        (int64_t)((uint64_t)g_rand_int(random) << 32 | g_rand_int(random)) >> g_rand_int_range(random, 0, 64);
    json_t *row = json_pack("[I i f b o]", (json_int_t)large, (int)g_rand_int(random),
                            g_rand_double(random) * (double)large, g_rand_boolean(random), draw_text(random));
    if (g_rand_int_range(random, 0, 4) == 0)
        json_array_set_new(row, (size_t)g_rand_int_range(random, 0, 5), json_null());
    return row;
}

static json_t *value_at(const WireVector *vector, size_t row)
{
    size_t length;
    if (wire_vector_is_null(vector, row))
        return json_null();
    if (vector->item == WIRE_ITEM_DOUBLE)
        return json_real(wire_vector_double_unchecked(vector, row));
    if (vector->item == WIRE_ITEM_BOOLEAN)
        return json_boolean(wire_vector_int_unchecked(vector, vector->item, row));
    if (vector->item != WIRE_ITEM_STRING)
        return json_integer(wire_vector_int_unchecked(vector, vector->item, row));
    const char *text = wire_vector_string_unchecked(vector, row, &length);
    return json_stringn(text, length);
}

static void test_random_pages_decode_exactly(void **state G_GNUC_UNUSED)
{
    static const size_t layouts[] = { JSON_COMPACT, JSON_COMPACT | JSON_ENSURE_ASCII,
                                      JSON_INDENT(1) | JSON_ESCAPE_SLASH };
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    TrinoPages pages = { 0 };
    WireResult result = { 0 };
    for (size_t round = 0; round < 200; round++) {
        json_t *rows = json_array();
        for (int left = g_rand_int_range(random, 0, 100); left > 0; left--)
            json_array_append_new(rows, draw_row(random));
        g_autoptr(json_t) page =
            json_pack("{ss s[{ss}{ss}{ss}{ss}{ss}] so}", "id", "q", "columns", "type", "bigint", "type", "integer",
                      "type", "double", "type", "boolean", "type", "varchar", "data", rows);
        g_autofree char *text = json_dumps(page, layouts[round % G_N_ELEMENTS(layouts)]);
        assert_true(read_page(&pages, text, &result));
        assert_int_equal(result.rows, json_array_size(rows));
        for (size_t i = 0; i < result.rows * result.width; i++) {
            g_autoptr(json_t) value = value_at(&result.columns[i % result.width].values, i / result.width);
            assert_true(json_equal(value, json_array_get(json_array_get(rows, i / result.width), i % result.width)));
        }
        text[g_rand_int_range(random, 0, (int)strlen(text))] = '\0';
        assert_false(read_page(&pages, text, &result));
    }
    trino_pages_clear(&pages);
    wire_result_clear(&result);
}

static void test_half_a_surrogate_pair_is_replaced(void **state G_GNUC_UNUSED)
{
    TrinoPages pages = { 0 };
    WireResult result = { 0 };
    assert_true(
        read_page(&pages, "{\"id\":\"q\",\"columns\":[{\"type\":\"json\"}],\"data\":[[\"\\ud83dx\"]]}", &result));
    g_autoptr(json_t) value = value_at(&result.columns[0].values, 0);
    assert_string_equal(json_string_value(value), "\xEF\xBF\xBDx");
    trino_pages_clear(&pages);
    wire_result_clear(&result);
}

static void test_types(void **state G_GNUC_UNUSED)
{
    static const struct {
        const char *name;
        WireType type;
        int size, scale;
    } cases[] = {
        { "decimal(7, 2)", WIRE_DECIMAL, 7, 2 },
        { "decimal(7,2)", WIRE_DECIMAL, 7, 2 },
        { "varchar", WIRE_STRING },
        { "varchar(2147483647)", WIRE_STRING },
        { "char(16)", WIRE_CHAR, 16 },
        { "timestamp(9)", WIRE_TIMESTAMP },
        { "timestamp(10)", WIRE_USER_DEFINED },
        { "timestamp(3) with time zone", WIRE_USER_DEFINED },
        { "time with time zone", WIRE_USER_DEFINED },
        { "array(timestamp(3) with time zone)", WIRE_ARRAY },
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        WireColumn column = trino_type_parse(cases[i].name);
        assert_true(column.type == cases[i].type && column.size == cases[i].size && column.scale == cases[i].scale);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_random_pages_decode_exactly),
        cmocka_unit_test(test_half_a_surrogate_pair_is_replaced),
        cmocka_unit_test(test_types),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

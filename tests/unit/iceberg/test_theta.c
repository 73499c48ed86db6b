/* The fixed figures are those of the Apache DataSketches library for the same values. */
#include "tests/unit/unit.h"

#include "iceberg/theta.h"
#include "iceberg/value.h"

static void add_longs(ThetaSketch *sketch, const int64_t *values, size_t count)
{
    theta_add_numbers(sketch, (IntVector){ .data = values, .count = count, .is_int64 = true }, FORMAT_TYPE_BIGINT);
}

static GString *serialize(ThetaSketch *sketch)
{
    GString *bytes = g_string_new(NULL);
    theta_serialize(sketch, bytes);
    return bytes;
}

static void assert_same_sketch(ThetaSketch *one, ThetaSketch *other)
{
    g_autoptr(GString) first = serialize(one), second = serialize(other);
    assert_true(g_string_equal(first, second));
}

/* The first two words are left out, since the library's languages differ in a field that no reader uses. */
static void assert_hashes(ThetaSketch *sketch, const char *sha256)
{
    g_autoptr(GString) bytes = serialize(sketch);
    g_autofree char *found = g_compute_checksum_for_string(G_CHECKSUM_SHA256, bytes->str + 16, (gssize)bytes->len - 16);
    assert_string_equal(found, sha256);
}

static void test_an_empty_sketch(void **state G_GNUC_UNUSED)
{
    g_autoptr(ThetaSketch) sketch = theta_new();
    g_autoptr(GString) bytes = serialize(sketch);
    assert_int_equal(theta_estimate(sketch), 0);
    assert_int_equal(bytes->len, 8);
    assert_memory_equal(bytes->str, "\x01\x03\x03\x00\x00\x1e\xcc\x93", 8);
}

static void test_longs_give_the_library_s_sketch(void **state G_GNUC_UNUSED)
{
    enum { COUNT = 100000 };
    g_autofree int64_t *values = g_new0(int64_t, COUNT + INT_VECTOR_PADDING);
    for (int i = 0; i < COUNT; i++)
        values[i] = i;
    g_autoptr(ThetaSketch) sketch = theta_new();
    add_longs(sketch, values, COUNT);
    assert_int_equal(theta_estimate(sketch), 98045);
    assert_hashes(sketch, "7aa9d43947dc24e150cf0d11fdfd60e2cc4599dc040a6cb7461137d54f3a32ab");
}

static void test_strings_of_every_length_give_the_library_s_sketch(void **state G_GNUC_UNUSED)
{
    enum { LONGEST = 40 };
    g_autofree char *text = g_strnfill(LONGEST + FORMAT_BATCH_PADDING, 'x');
    FormatString strings[LONGEST + 1];
    for (size_t length = 0; length <= LONGEST; length++)
        strings[length] = (FormatString){ text, length };
    g_autoptr(ThetaSketch) sketch = theta_new();
    theta_add_strings(sketch, strings, G_N_ELEMENTS(strings));
    assert_int_equal(theta_estimate(sketch), LONGEST);
    assert_hashes(sketch, "a1b99a7e56bcaadce5ac5a2e9aa83c653d2c7678f2ff127d56d861090a08d012");
}

static void test_decimals_take_the_fewest_bytes(void **state G_GNUC_UNUSED)
{
    static const struct {
        int32_t unscaled;
        size_t length;
        const char *bytes;
    } cases[] = {
        { 0, 1, "\x00" },
        { -1, 1, "\xff" },
        { 127, 1, "\x7f" },
        { 128, 2, "\x00\x80" },
        { -128, 1, "\x80" },
        { -129, 2, "\xff\x7f" },
        { 32768, 3, "\x00\x80\x00" },
        { -8388608, 3, "\x80\x00\x00" },
        { 8388608, 4, "\x00\x80\x00\x00" },
        { INT32_MIN, 4, "\x80\x00\x00\x00" },
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        IcebergNumber number = iceberg_encode_number(FORMAT_TYPE_DECIMAL, cases[i].unscaled);
        assert_int_equal(number.length, cases[i].length);
        assert_memory_equal(&number.bytes, cases[i].bytes, cases[i].length);
    }
}

static void test_a_number_hashes_as_the_string_of_its_bytes(void **state G_GNUC_UNUSED)
{
    enum { COUNT = 1500 };
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    static const FormatType types[] = { FORMAT_TYPE_INT, FORMAT_TYPE_BIGINT, FORMAT_TYPE_DECIMAL, FORMAT_TYPE_DATE };
    for (size_t type = 0; type < G_N_ELEMENTS(types); type++) {
        int32_t values[COUNT + INT_VECTOR_PADDING] = { 0 };
        IcebergNumber encoded[COUNT + FORMAT_BATCH_PADDING] = { 0 };
        FormatString strings[COUNT];
        for (size_t i = 0; i < COUNT; i++) {
            values[i] = (int32_t)g_rand_int(random) >> g_rand_int_range(random, 0, 32);
            encoded[i] = iceberg_encode_number(types[type], values[i]);
            strings[i] = (FormatString){ (const char *)&encoded[i].bytes, encoded[i].length };
        }
        g_autoptr(ThetaSketch) of_numbers = theta_new(), of_strings = theta_new();
        theta_add_numbers(of_numbers, (IntVector){ .data = values, .count = COUNT }, types[type]);
        theta_add_strings(of_strings, strings, COUNT);
        assert_same_sketch(of_numbers, of_strings);
    }
}

static void merge_into(ThetaSketch *sketch, ThetaSketch *part)
{
    g_autoptr(GString) bytes = serialize(part);
    const uint8_t *cursor = (const uint8_t *)bytes->str, *end = cursor + bytes->len;
    assert_true(theta_merge_serialized(sketch, &cursor, end));
    assert_ptr_equal(cursor, end);
}

static void test_overlapping_parts_merge_to_the_sketch_of_the_whole(void **state G_GNUC_UNUSED)
{
    static const int counts[] = { 1, 2, THETA_KEPT, THETA_KEPT + 1, THETA_KEPT + 2, 9000, 60000 };
    g_autoptr(GRand) random = g_rand_new_with_seed(2);
    for (size_t round = 0; round < 5 * G_N_ELEMENTS(counts); round++) {
        int count = counts[round % G_N_ELEMENTS(counts)];
        g_autofree int64_t *values = g_new0(int64_t, (size_t)count + INT_VECTOR_PADDING);
        for (int i = 0; i < count; i++)
            values[i] = (int64_t)round * 1000000 + i;
        g_autoptr(ThetaSketch) whole = theta_new(), merged = theta_new();
        add_longs(whole, values, (size_t)count);
        for (int end = count; end > 0;) {
            int first = g_rand_int_range(random, 0, end), overlap = g_rand_int_range(random, 0, count - end + 1);
            g_autoptr(ThetaSketch) part = theta_new();
            add_longs(part, values + first, (size_t)end - (size_t)first + (size_t)overlap);
            merge_into(merged, part);
            end = first;
        }
        assert_same_sketch(whole, merged);
        assert_in_range(theta_estimate(merged), count <= THETA_KEPT ? count : count * 0.93,
                        count <= THETA_KEPT ? count : count * 1.07);
    }
}

static void test_a_sketch_cut_short_is_refused(void **state G_GNUC_UNUSED)
{
    int64_t values[3 + INT_VECTOR_PADDING] = { 1, 2, 3 };
    g_autoptr(ThetaSketch) sketch = theta_new();
    add_longs(sketch, values, 3);
    g_autoptr(GString) bytes = serialize(sketch);
    for (size_t length = 0; length < bytes->len; length++) {
        const uint8_t *cursor = (const uint8_t *)bytes->str;
        assert_false(theta_merge_serialized(sketch, &cursor, cursor + length));
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_an_empty_sketch),
        cmocka_unit_test(test_longs_give_the_library_s_sketch),
        cmocka_unit_test(test_strings_of_every_length_give_the_library_s_sketch),
        cmocka_unit_test(test_decimals_take_the_fewest_bytes),
        cmocka_unit_test(test_a_number_hashes_as_the_string_of_its_bytes),
        cmocka_unit_test(test_overlapping_parts_merge_to_the_sketch_of_the_whole),
        cmocka_unit_test(test_a_sketch_cut_short_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

/* Column summaries against Hive's own classes, and their merging and packing. */
#include "tests/unit/unit.h"

#include <stdio.h>

#include "format/format.h"

static bool discard(G_GNUC_UNUSED void *context, G_GNUC_UNUSED const void *bytes, G_GNUC_UNUSED size_t length,
                    G_GNUC_UNUSED GError **error)
{
    return true;
}

static int32_t number_of_row(int row)
{
    return row * 31 - 500;
}

/* Of the rows from `first` to before `end`, each followed by a NULL. Text ends in `suffix`. */
static FormatColumnSummary summarize(const Format *format, FormatType type, int first, int end, const char *suffix)
{
    static char strings[FORMAT_BATCH_CAPACITY][2 * FORMAT_BATCH_PADDING];
    const FormatField field = { "c", type, type >= FORMAT_TYPE_CHAR ? FORMAT_VALUES_STRING : FORMAT_VALUES_INT32, 9,
                                2 };
    g_autoptr(FormatWriter) writer =
        format_writer_new(format, FORMAT_COMPRESSION_NONE, &field, 1, FORMAT_SUMMARIES_FULL);
    FormatBatch *batch = format_batch_new(&field, 1);
    FormatColumn *column = batch->columns;
    column->has_nulls = true;
    format_writer_begin(writer, discard, NULL);
    for (int row = first; row < end; row++) {
        size_t i = batch->rows;
        if (field.kind == FORMAT_VALUES_STRING) {
            int length = sprintf(strings[i], "É%.*s%d%s", row % 20, "xxxxxxxxxxxxxxxxxxxx", number_of_row(row), suffix);
            column->strings[i] = (FormatString){ strings[i], (size_t)length };
        } else {
            column->int32[i] = number_of_row(row);
        }
        column->nulls[i + 1] = 1;
        batch->rows += 2;
        if (batch->rows == FORMAT_BATCH_CAPACITY || row == end - 1) {
            assert_true(format_writer_write(writer, batch, NULL));
            batch->rows = 0;
        }
    }
    assert_true(format_writer_finish(writer, NULL));
    format_batch_free(batch);
    return *format_writer_summaries(writer);
}

static char *sketch_digest(const FormatColumnSummary *summary)
{
    g_autoptr(GString) bytes = g_string_new(NULL);
    hll_serialize(&summary->sketch, bytes);
    return g_compute_checksum_for_data(G_CHECKSUM_MD5, (const uint8_t *)bytes->str, bytes->len);
}

static void assert_same(const FormatColumnSummary *one, const FormatColumnSummary *other)
{
    g_autofree char *one_digest = sketch_digest(one), *other_digest = sketch_digest(other);
    assert_string_equal(one_digest, other_digest);
    assert_memory_equal(one, other, offsetof(FormatColumnSummary, sketch));
}

/* What Hive 4.0.1's HyperLogLog class gives for the same values. A sparse list in Hive's order has no digest here. */
static void sketches_equal_hives(G_GNUC_UNUSED void **state)
{
    static const struct {
        FormatType type;
        int rows, estimate;
        const char *digest;
    } cases[] = {
        { FORMAT_TYPE_BIGINT, 1, 1, "eb50628093e4ddd218b894cb95204fc9" },
        { FORMAT_TYPE_BIGINT, 153, 153 },
        { FORMAT_TYPE_BIGINT, 154, 151, "43e37151371229f13d8314421b4a9e13" },
        { FORMAT_TYPE_BIGINT, 900, 912, "01cad64716926e46781eade8c835912c" },
        { FORMAT_TYPE_BIGINT, 1100, 1145, "7e46572a3e0eb3c40f8663ad099e1bba" },
        { FORMAT_TYPE_BIGINT, 3000, 3073, "5c923b930a9e9f268d7bb4a15ceea931" },
        { FORMAT_TYPE_BIGINT, 5200, 5286, "645d3e0d144912f7d1073692cd3ea5f1" },
        { FORMAT_TYPE_BIGINT, 300000, 284310, "67068977d83561b30a46dd52d2e31ee2" },
        { FORMAT_TYPE_DECIMAL, 1, 1, "1ed2f53a81951f6322d9cbe9a780cd74" },
        { FORMAT_TYPE_DECIMAL, 153, 153 },
        { FORMAT_TYPE_DECIMAL, 154, 160, "bb8ef18ad35e9aa07039ef0e8d87e849" },
        { FORMAT_TYPE_DECIMAL, 900, 886, "b352c0e475e367d3285a4135eabdb32c" },
        { FORMAT_TYPE_DECIMAL, 1100, 1083, "fa0ef0289b9edd84a8287029c276c14b" },
        { FORMAT_TYPE_DECIMAL, 3000, 3036, "58da3a28a925e1f6766aec706f313e1a" },
        { FORMAT_TYPE_DECIMAL, 5200, 5134, "13d9efbe26129e22dd8acc1094467153" },
        { FORMAT_TYPE_DECIMAL, 300000, 294762, "03e4fccce6e942c5060b8b79899549d2" },
        { FORMAT_TYPE_VARCHAR, 1, 1, "0e6c3512e363d85cc794a60d02ce86d3" },
        { FORMAT_TYPE_VARCHAR, 153, 153 },
        { FORMAT_TYPE_VARCHAR, 154, 155, "562bd1d105097e65e82bac9d54e9fd52" },
        { FORMAT_TYPE_VARCHAR, 900, 937, "b8aeb297f0d8e900d45b07bc1f3673c5" },
        { FORMAT_TYPE_VARCHAR, 1100, 1147, "003bbc1cdc2339ee9bb0fcfaaf0f3696" },
        { FORMAT_TYPE_VARCHAR, 3000, 3096, "54565e09354e743470c2ddb823912076" },
        { FORMAT_TYPE_VARCHAR, 5200, 5321, "1385b17ca5c031ade28482cf42182f23" },
        { FORMAT_TYPE_VARCHAR, 300000, 293007, "5ec7a8c3f6bea712e00d8d45f253c672" },
    };
    for (CpuVariant variant = CPU_PORTABLE; variant <= CPU_AVX512; variant++) {
        cpu_limit_variant(variant);
        for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
            FormatColumnSummary summary = summarize(&format_orc, cases[i].type, 0, cases[i].rows, "");
            g_autofree char *digest = sketch_digest(&summary);
            assert_int_equal(format_summary_distinct(&summary), cases[i].estimate);
            if (cases[i].digest)
                assert_string_equal(digest, cases[i].digest);
        }
    }
}

static void counts_bounds_and_lengths_are_exact(G_GNUC_UNUSED void **state)
{
    FormatColumnSummary numbers = summarize(&format_textfile, FORMAT_TYPE_DECIMAL, 3, 200001, "");
    assert_int_equal(numbers.values, 199998);
    assert_int_equal(numbers.nulls, 199998);
    assert_int_equal(numbers.min, number_of_row(3));
    assert_int_equal(numbers.max, number_of_row(200000));

    FormatColumnSummary strings =
        summarize(&format_parquet, FORMAT_TYPE_VARCHAR, 0, 2, "  "); /* "É-500  " and "Éx-469  " */
    assert_int_equal(strings.total_length, 7 + 8);
    assert_int_equal(strings.max_length, 8);
}

static void trailing_spaces_of_char_do_not_count(G_GNUC_UNUSED void **state)
{
    FormatColumnSummary padded = summarize(&format_orc, FORMAT_TYPE_CHAR, 0, 50, "  ");
    FormatColumnSummary bare = summarize(&format_orc, FORMAT_TYPE_VARCHAR, 0, 50, "");
    assert_same(&padded, &bare);
}

static void packed_parts_merge_into_the_whole(G_GNUC_UNUSED void **state)
{
    static const FormatType types[] = { FORMAT_TYPE_INT, FORMAT_TYPE_DECIMAL, FORMAT_TYPE_VARCHAR };
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    for (int round = 0; round < 60; round++) {
        FormatType type = types[round % 3];
        int rows = g_rand_int_range(random, 0, 1 << (round % 17 + 1)), cut = g_rand_int_range(random, 0, rows + 1);
        FormatColumnSummary parts[] = { summarize(&format_textfile, type, cut, rows, ""),
                                        summarize(&format_parquet, type, 0, cut, "") };
        g_autoptr(GString) packed = g_string_new(NULL);
        format_summary_pack(&parts[0], packed);
        format_summary_pack(&parts[1], packed);

        FormatColumnSummary merged = { 0 }, part, whole = summarize(&format_orc, type, 0, rows, "");
        const uint8_t *cursor = (const uint8_t *)packed->str, *end = cursor + packed->len;
        for (size_t i = 0; i < G_N_ELEMENTS(parts); i++) {
            assert_true(format_summary_unpack(&part, &cursor, end));
            format_summary_merge(&merged, &part);
        }
        assert_ptr_equal(cursor, end);
        assert_same(&merged, &whole);
    }
}

/* Hive hashes a decimal by its value, so 5, 5.0 and 5.00 are one. */
static void a_decimal_is_hashed_alike_at_any_scale(G_GNUC_UNUSED void **state)
{
    HllSketch sketches[4] = { 0 };
    for (int scale = 0, unit = 1; scale < 4; scale++, unit *= 10) {
        const FormatField field = { .type = FORMAT_TYPE_DECIMAL, .width = 9, .scale = scale };
        const int32_t values[3 + INT_VECTOR_PADDING] = { 5 * unit, -17 * unit, 12345 * unit };
        hll_add_numbers(&sketches[scale], (IntVector){ .data = values, .count = 3 }, &field);
        assert_int_equal(sketches[scale].sparse_count, 3);
        assert_memory_equal(sketches[scale].sparse, sketches[0].sparse, sizeof sketches[0].sparse);
    }
}

static void a_cut_summary_is_refused(G_GNUC_UNUSED void **state)
{
    for (int rows = 10; rows <= 100000; rows *= 100) {
        FormatColumnSummary summary = summarize(&format_orc, FORMAT_TYPE_INT, 0, rows, "");
        g_autoptr(GString) packed = g_string_new(NULL);
        format_summary_pack(&summary, packed);
        for (size_t length = 1; length < packed->len; length++) {
            g_autofree uint8_t *start = g_memdup2(packed->str, length);
            const uint8_t *cursor = start;
            assert_false(format_summary_unpack(&summary, &cursor, start + length));
        }
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(sketches_equal_hives),
        cmocka_unit_test(counts_bounds_and_lengths_are_exact),
        cmocka_unit_test(trailing_spaces_of_char_do_not_count),
        cmocka_unit_test(packed_parts_merge_into_the_whole),
        cmocka_unit_test(a_decimal_is_hashed_alike_at_any_scale),
        cmocka_unit_test(a_cut_summary_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

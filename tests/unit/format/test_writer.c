/* The writers on random columns of every shape. Real readers check their files in tests/e2e and tests/long; this adds
 * the values that TPC-DS seldom or never has. */
#include "tests/unit/unit.h"

#include "format/format.h"
#include "tests/unit/format/draw.h"

enum { MOST_ROWS = 45000, ROOM = MOST_ROWS + FORMAT_BATCH_PADDING, FIELDS = 5 };

static const FormatField fields[FIELDS] = {
    { "integer", FORMAT_TYPE_INT, FORMAT_VALUES_INT32 },          { "ticket", FORMAT_TYPE_BIGINT, FORMAT_VALUES_INT64 },
    { "money", FORMAT_TYPE_DECIMAL, FORMAT_VALUES_INT32, 15, 2 }, { "key", FORMAT_TYPE_BIGINT, FORMAT_VALUES_INT32 },
    { "name", FORMAT_TYPE_CHAR, FORMAT_VALUES_STRING, 40 },
};

typedef struct {
    size_t count;
    int64_t wide[FIELDS][ROOM];
    int32_t narrow[FIELDS][ROOM];
    FormatString strings[ROOM];
    uint8_t nulls[FIELDS][ROOM];
    char letters[4096];
} Rows;

static void draw_rows(GRand *random, Rows *rows)
{
    static const double null_shares[] = { 0, 0, 0.001, 0.05, 0.999, 1 };
    rows->count = (size_t)g_rand_int_range(random, 0, g_rand_boolean(random) ? MOST_ROWS : 70);
    for (size_t i = 0; i < sizeof rows->letters; i++)
        rows->letters[i] = (char)g_rand_int_range(random, 'a', 'e');
    for (size_t field = 0; field < FIELDS; field++) {
        double null_share = null_shares[g_rand_int_range(random, 0, G_N_ELEMENTS(null_shares))];
        draw_numbers(random, rows->wide[field], rows->count, fields[field].kind == FORMAT_VALUES_INT64 ? 63 : 32);
        for (size_t i = 0; i < rows->count; i++) {
            int64_t value = rows->wide[field][i];
            rows->narrow[field][i] = (int32_t)value;
            rows->strings[i] = (FormatString){ rows->letters + value % 3001, (size_t)(1 + value % 40) };
            rows->nulls[field][i] = g_rand_double(random) < null_share;
        }
    }
}

static bool collect(void *context, const void *bytes, size_t length, G_GNUC_UNUSED GError **error)
{
    g_string_append_len(context, bytes, (gssize)length);
    return true;
}

static bool write_rows(FormatWriter *writer, Rows *rows, size_t batch_rows, GError **error)
{
    for (size_t first = 0; first < rows->count; first += batch_rows) {
        FormatColumn columns[FIELDS];
        for (size_t i = 0; i < FIELDS; i++) {
            columns[i] = (FormatColumn){ &fields[i], { rows->narrow[i] + first }, rows->nulls[i] + first, true };
            if (fields[i].kind == FORMAT_VALUES_INT64)
                columns[i].int64 = rows->wide[i] + first;
            if (fields[i].kind == FORMAT_VALUES_STRING)
                columns[i].strings = rows->strings + first;
        }
        if (!format_writer_write(writer, &(FormatBatch){ MIN(batch_rows, rows->count - first), FIELDS, columns },
                                 error))
            return false;
    }
    return true;
}

static GString *write_file(FormatWriter *writer, Rows *rows, size_t batch_rows)
{
    GString *file = g_string_new(NULL);
    format_writer_begin(writer, collect, file);
    assert_true(write_rows(writer, rows, batch_rows, NULL) && format_writer_finish(writer, NULL));
    return file;
}

static void bytes_depend_on_the_rows_alone(G_GNUC_UNUSED void **state)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(2);
    g_autofree Rows *rows = g_new0(Rows, 1);
    for (int round = 0; round < 40; round++) {
        const Format *format = round % 2 ? &format_orc : &format_parquet;
        FormatCompression compression = (FormatCompression)(round % 5);
        cpu_limit_variant(CPU_AVX512);
        g_autoptr(FormatWriter) used = format_writer_new(format, compression, fields, FIELDS, FORMAT_SUMMARIES_FULL);
        draw_rows(random, rows);
        g_autoptr(GString) earlier = write_file(used, rows, 1000);
        format_writer_begin(used, collect, earlier);
        assert_true(write_rows(used, rows, 1000, NULL)); /* and never finished */

        draw_rows(random, rows);
        g_autoptr(GString) expected = write_file(used, rows, FORMAT_BATCH_CAPACITY);
        for (CpuVariant variant = CPU_PORTABLE; variant <= CPU_AVX512; variant++) {
            cpu_limit_variant(variant);
            g_autoptr(FormatWriter) fresh =
                format_writer_new(format, compression, fields, FIELDS, FORMAT_SUMMARIES_FULL);
            g_autoptr(GString) file =
                write_file(fresh, rows, (size_t)g_rand_int_range(random, 1, FORMAT_BATCH_CAPACITY));
            assert_true(g_string_equal(file, expected));
        }
    }
}

static bool refuse(void *calls, G_GNUC_UNUSED const void *bytes, G_GNUC_UNUSED size_t length, GError **error)
{
    ++*(int *)calls;
    return fail(error, ERROR_FAILED, "the disk is full");
}

static void a_failure_to_emit_is_reported_and_ends_the_file(G_GNUC_UNUSED void **state)
{
    static const char *const names[] = { "ORC", "parquet", "TextFile" };
    g_autoptr(GRand) random = g_rand_new_with_seed(3);
    g_autofree Rows *rows = g_new0(Rows, 1);
    while (rows->count < MOST_ROWS / 2)
        draw_rows(random, rows);
    for (size_t i = 0; i < G_N_ELEMENTS(names); i++) {
        g_autoptr(FormatWriter) writer =
            format_writer_new(format_find(names[i]), FORMAT_COMPRESSION_NONE, fields, FIELDS, FORMAT_SUMMARIES_FULL);
        g_autoptr(GError) error = NULL;
        int calls = 0;
        format_writer_begin(writer, refuse, &calls);
        assert_false(write_rows(writer, rows, FORMAT_BATCH_CAPACITY, &error) && format_writer_finish(writer, &error));
        assert_contains(error->message, "the disk is full");
        assert_int_equal(calls, 1);
        g_autoptr(GString) next = write_file(writer, rows, FORMAT_BATCH_CAPACITY);
        assert_true(next->len > rows->count);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(bytes_depend_on_the_rows_alone),
        cmocka_unit_test(a_failure_to_emit_is_reported_and_ends_the_file),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

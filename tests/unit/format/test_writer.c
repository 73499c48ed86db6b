/* The writers on random columns of every shape. Real readers check their files in tests/e2e and tests/long; this adds
 * the values that TPC-DS seldom or never has. */
#include "tests/unit/unit.h"

#include "base/bytes.h"
#include "format/format.h"
#include "format/orc/rle.h"
#include "format/vector/int_pack.h"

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

static uint64_t draw_bits(GRand *random, int bits)
{
    return ((uint64_t)g_rand_int(random) << 32 | g_rand_int(random)) >> (64 - bits);
}

/* Noise, runs or rising steps, of any width up to `most_bits` and not negative. */
static void draw_numbers(GRand *random, int64_t *numbers, size_t count, int most_bits)
{
    int bits = g_rand_int_range(random, 1, most_bits + 1), spread = g_rand_int_range(random, 1, bits + 1);
    int run = 1 << 2 * g_rand_int_range(random, 0, 6), shape = g_rand_int_range(random, 0, 4);
    uint64_t base = draw_bits(random, bits), value = base;
    for (size_t i = 0; i < count; i++) {
        if (shape == 0 || (shape == 1 && g_rand_int_range(random, 0, run) == 0))
            value = base ^ draw_bits(random, spread);
        else if (shape > 1)
            value += shape == 2 ? (uint64_t)run : draw_bits(random, MAX(1, spread - 12));
        numbers[i] = (int64_t)(value & UINT64_MAX >> (64 - most_bits));
    }
}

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
        g_autoptr(FormatWriter) used = format_writer_new(format, compression, fields, FIELDS, true);
        draw_rows(random, rows);
        g_autoptr(GString) earlier = write_file(used, rows, 1000);
        format_writer_begin(used, collect, earlier);
        assert_true(write_rows(used, rows, 1000, NULL)); /* and never finished */

        draw_rows(random, rows);
        g_autoptr(GString) expected = write_file(used, rows, FORMAT_BATCH_CAPACITY);
        for (CpuVariant variant = CPU_PORTABLE; variant <= CPU_AVX512; variant++) {
            cpu_limit_variant(variant);
            g_autoptr(FormatWriter) fresh = format_writer_new(format, compression, fields, FIELDS, true);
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
            format_writer_new(format_find(names[i]), FORMAT_COMPRESSION_NONE, fields, FIELDS, true);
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

/* ---- A plain reader of ORC's integer encodings, from the specification */

typedef struct {
    const uint8_t *bytes;
    size_t bit;
} Reader;

static uint64_t take(Reader *reader, uint64_t bits)
{
    uint64_t value = 0;
    for (; bits > 0; bits--, reader->bit++)
        value = value << 1 | ((uint64_t)reader->bytes[reader->bit / 8] >> (7 - reader->bit % 8) & 1);
    return value;
}

static int64_t unzigzag(uint64_t value)
{
    return (int64_t)(value >> 1 ^ -(value & 1));
}

static int64_t take_varint(Reader *reader)
{
    uint64_t value = 0, more = 1;
    for (int shift = 0; more; shift += 7) {
        more = take(reader, 1);
        value |= take(reader, 7) << shift;
    }
    return unzigzag(value);
}

static size_t take_run(Reader *reader, int64_t *out)
{
    static const uint8_t wide_widths[] = { 26, 28, 30, 32, 40, 48, 56, 64 };
    uint64_t kind = take(reader, 2), code = take(reader, kind ? 5 : 3);
    uint64_t count = kind ? take(reader, 9) + 1 : take(reader, 3) + 3;
    uint64_t width = code < 24 ? code + 1 : wide_widths[code - 24];
    int64_t base = 0, step = 0;
    if (kind == 0) {
        base = unzigzag(take(reader, 8 * width));
    } else if (kind == 2) {
        uint64_t base_size = take(reader, 3) + 1;
        assert_int_equal(take(reader, 13), 1); /* one patch of two bits */
        assert_int_equal(take(reader, 1), 0);
        base = (int64_t)take(reader, 8 * base_size - 1);
    } else if (kind == 3) {
        base = take_varint(reader);
        step = take_varint(reader);
        assert_true(step > 0 || code == 0);
    }
    for (size_t i = 0; i < count; i++) {
        if (kind == 1)
            out[i] = unzigzag(take(reader, width));
        else if (kind == 3 && i > 0)
            out[i] = out[i - 1] + (i > 1 && code ? (int64_t)take(reader, width) : step);
        else
            out[i] = base + (kind == 2 ? (int64_t)take(reader, width) : 0);
    }
    reader->bit = (reader->bit + 7) / 8 * 8;
    assert_int_equal(take(reader, kind == 2 ? 8 : 0), 0);
    return count;
}

static void assert_page_decodes(const ColumnPage *page)
{
    g_autoptr(GString) bytes = g_string_new(NULL);
    orc_rle_append_page(bytes, page, true);
    Reader reader = { (const uint8_t *)bytes->str };
    for (size_t done = 0; done < page->values.count;) {
        int64_t run[512];
        for (size_t i = 0, count = take_run(&reader, run); i < count; i++)
            assert_int_equal(run[i], int_vector_get_unchecked(page->values, done++));
    }
    assert_int_equal(reader.bit, 8 * bytes->len);
}

static void assert_varints_decode(IntVector numbers, int64_t limit)
{
    g_autoptr(GString) bytes = g_string_new(NULL);
    Reader reader = { bytes_reserve(bytes, 5 * numbers.count) };
    const uint8_t *end = KERNEL_PICK(int_pack_kernels)->varints((uint8_t *)bytes->str, numbers, limit);
    for (size_t i = 0; i < numbers.count; i++)
        assert_int_equal(take_varint(&reader), int_vector_get_unchecked(numbers, i));
    assert_ptr_equal(reader.bytes + reader.bit / 8, end);
}

static void orc_numbers_decode_to_themselves(G_GNUC_UNUSED void **state)
{
    enum { MOST = 1500 };
    static int64_t wide[MOST + INT_VECTOR_PADDING], run_values[MOST + INT_VECTOR_PADDING];
    static int32_t narrow[MOST + INT_VECTOR_PADDING], ends[MOST + INT_VECTOR_PADDING];
    g_autoptr(GRand) random = g_rand_new_with_seed(4);
    for (int round = 0; round < 1500; round++) {
        cpu_limit_variant((CpuVariant)(round % 3));
        IntVector numbers = { round % 2 ? (void *)wide : narrow, (size_t)g_rand_int_range(random, 1, MOST), round % 2 };
        draw_numbers(random, wide, numbers.count, numbers.wide ? 63 : 32);
        for (size_t i = 0; i < numbers.count; i++)
            narrow[i] = (int32_t)(wide[i] - round % 5 * 40);

        IntVectorShape shape = KERNEL_PICK(int_vector_kernels)->measure(numbers);
        ColumnPage page = { .statistics = { .min = shape.min, .max = shape.max }, .values = numbers };
        assert_page_decodes(&page);
        page.run_values =
            (IntVector){ run_values, KERNEL_PICK(int_vector_kernels)->find_runs(run_values, ends, numbers),
                         numbers.wide };
        page.run_ends = ends;
        assert_int_equal(page.run_values.count, shape.runs);
        assert_page_decodes(&page);
        if (!numbers.wide)
            assert_varints_decode(numbers, MAX(shape.max, -shape.min));
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(bytes_depend_on_the_rows_alone),
        cmocka_unit_test(a_failure_to_emit_is_reported_and_ends_the_file),
        cmocka_unit_test(orc_numbers_decode_to_themselves),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

/* ORC's integer encodings, against a plain reader written from the specification. */
#include "tests/unit/unit.h"

#include "base/bytes.h"
#include "format/orc/rle.h"
#include "format/vector/int_pack.h"
#include "tests/unit/format/draw.h"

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
    const uint8_t *end = KERNEL_PICK(int_pack_kernels)->varints_unchecked((uint8_t *)bytes->str, numbers, limit);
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
        draw_numbers(random, wide, numbers.count, numbers.is_int64 ? 63 : 32);
        for (size_t i = 0; i < numbers.count; i++)
            narrow[i] = (int32_t)(wide[i] - round % 5 * 40);

        IntVectorShape shape = KERNEL_PICK(int_vector_kernels)->measure(numbers);
        ColumnPage page = { .statistics = { .min = shape.min, .max = shape.max }, .values = numbers };
        assert_page_decodes(&page);
        page.run_values =
            (IntVector){ run_values, KERNEL_PICK(int_vector_kernels)->find_runs_unchecked(run_values, ends, numbers),
                         numbers.is_int64 };
        page.run_ends = ends;
        assert_int_equal(page.run_values.count, shape.runs);
        assert_page_decodes(&page);
        if (!numbers.is_int64)
            assert_varints_decode(numbers, MAX(shape.max, -shape.min));
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(orc_numbers_decode_to_themselves),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

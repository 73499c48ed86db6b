/* Numbers become characters a column at a time, in vector loops without branches. Lines are then put together with
 * one load and one store for each piece. */
#include "format/text/lines.h"

#include "base/date.h"

G_STATIC_ASSERT(G_BYTE_ORDER == G_LITTLE_ENDIAN);

#define EACH_ROW(i) for (size_t i = 0; i < TEXT_LINE_BLOCK_ROWS; i++) /* NOLINT(bugprone-macro-parentheses) */

enum { ZEROS = 0x30303030, INTEGER_TAIL = 10000000, DECIMAL_TAIL = 1000000 };

/* A chunk of a column as magnitudes, cut where the last piece starts. */
typedef struct {
    uint32_t heads[TEXT_LINE_BLOCK_ROWS], tails[TEXT_LINE_BLOCK_ROWS], negative[TEXT_LINE_BLOCK_ROWS];
} Cut;

/* The characters of a number below 100, in the low two bytes; works on both halves of a word at once. */
static inline uint32_t digit_pairs(uint32_t pairs)
{
    uint32_t tens = pairs * 103 >> 10 & 0x000F000F;
    return (pairs << 8) - tens * (10 * 256 - 1) + ZEROS;
}

static inline uint32_t four_digits(uint32_t number)
{
    uint32_t hundreds = number * 5243 >> 19;
    return digit_pairs((number << 16) - hundreds * (100 * 65536 - 1));
}

/* The sign and up to four digits; nothing where the tail says it all. */
static void write_heads(const Cut *restrict cut, TextLineFragment *restrict fragment)
{
    EACH_ROW (i) {
        uint32_t head = cut->heads[i];
        uint32_t digits = (uint32_t)(head > 0) + (head > 9) + (head > 99) + (head > 999);
        /* The sign replaces the zero before the first digit. */
        uint32_t sign_place = digits == 0 ? 1u << 24 : digits == 1 ? 1u << 16 : digits == 2 ? 1u << 8 : digits == 3;
        fragment->characters[i][0] = (uint32_t)'-' << 24;
        fragment->characters[i][1] = four_digits(head) - sign_place * ('0' - '-');
        fragment->negated_lengths[i] = (int8_t)(0 - digits - cut->negative[i]);
    }
}

/* `heads` is NULL, at compile time, for a chunk without any. */
static inline void write_integer_tails(const uint32_t *restrict tails, const uint32_t *restrict heads,
                                       const uint8_t *restrict nulls, uint32_t delimiter,
                                       TextLineFragment *restrict fragment)
{
    EACH_ROW (i) {
        /* Exact below 2^24, and far cheaper in vectors than an integer division. */
        int32_t tail = (int32_t)tails[i], thousands = (int32_t)(((float)(tail >> 3) + 0.5f) * (1.0f / 125));
        fragment->characters[i][0] = four_digits((uint32_t)thousands);
        fragment->characters[i][1] = four_digits((uint32_t)(tail - thousands * 1000)) >> 8 | delimiter << 24;
        int32_t length = 2 + (tail > 9) + (tail > 99) + (tail > 999) + (tail > 9999) + (tail > 99999) + (tail > 999999);
        length = heads && heads[i] ? 8 : length;
        fragment->negated_lengths[i] = (int8_t)(nulls[i] ? -1 : -length);
    }
}

static inline void write_decimal_tails(const uint32_t *restrict tails, const uint32_t *restrict heads,
                                       const uint8_t *restrict nulls, uint32_t delimiter,
                                       TextLineFragment *restrict fragment)
{
    EACH_ROW (i) {
        int32_t tail = (int32_t)tails[i], units = (int32_t)(((float)tail + 0.5f) * (1.0f / 100));
        fragment->characters[i][0] = four_digits((uint32_t)units);
        fragment->characters[i][1] =
            '.' | (digit_pairs((uint32_t)(tail - units * 100)) & 0xFFFF) << 8 | delimiter << 24;
        int32_t length = 5 + (units > 9) + (units > 99) + (units > 999);
        length = heads && heads[i] ? 8 : length;
        fragment->negated_lengths[i] = (int8_t)(nulls[i] ? -1 : -length);
    }
}

static void write_small_integers(const uint32_t *restrict numbers, const uint8_t *restrict nulls, uint32_t delimiter,
                                 TextLineFragment *restrict fragment)
{
    EACH_ROW (i) {
        int32_t number = (int32_t)numbers[i], length = 2 + (number > 9) + (number > 99);
        fragment->characters[i][0] = 0;
        fragment->characters[i][1] = four_digits(numbers[i]) >> 8 | delimiter << 24;
        fragment->negated_lengths[i] = (int8_t)(nulls[i] ? -1 : -length);
    }
}

static inline void cut_int32(const int32_t *restrict values, const uint8_t *restrict nulls, uint32_t unit,
                             uint32_t limit, Cut *restrict cut)
{
    EACH_ROW (i) {
        int32_t present = values[i], value = nulls[i] ? 0 : present;
        uint32_t magnitude = (value < 0 ? 0 - (uint32_t)value : (uint32_t)value) / unit;
        cut->negative[i] = value < 0;
        cut->heads[i] = magnitude / limit;
        cut->tails[i] = magnitude % limit;
    }
}

/* Returns whether any row has a head. */
static bool cut_int64(const int64_t *restrict values, const uint8_t *restrict nulls, Cut *restrict cut)
{
    uint32_t any = 0;
    EACH_ROW (i) {
        /* 10^7 is 2^7 * 78125, and what is left after the shift fits 32 bits. */
        uint32_t head = (uint32_t)(values[i] >> 7) / (INTEGER_TAIL >> 7);
        cut->negative[i] = 0;
        cut->tails[i] = (uint32_t)values[i] - head * INTEGER_TAIL;
        any |= cut->heads[i] = nulls[i] ? 0 : head;
    }
    return any;
}

static void write_dates(const int32_t *restrict days, const uint8_t *restrict nulls, uint32_t delimiter,
                        TextLineFragment *restrict fragments)
{
    EACH_ROW (i) {
        Date date = date_from_days(nulls[i] ? 0 : days[i]);
        fragments[0].characters[i][0] = four_digits((uint32_t)date.year);
        fragments[0].characters[i][1] = '-' | (digit_pairs((uint32_t)date.month) & 0xFFFF) << 8 | (uint32_t)'-' << 24;
        fragments[0].negated_lengths[i] = nulls[i] ? 0 : -8;
        fragments[1].characters[i][1] = (digit_pairs((uint32_t)date.day) & 0xFFFF) << 8 | delimiter << 24;
        fragments[1].negated_lengths[i] = nulls[i] ? -1 : -3;
    }
}

/* A negative value counts as a huge one. */
static uint32_t largest(const uint32_t *values)
{
    uint32_t most = 0;
    EACH_ROW (i)
        most = MAX(most, values[i]);
    return most;
}

/* Returns the count of pieces. Rows past the end of the batch hold stale values, which at worst cost a piece. */
static size_t write_numbers(const FormatColumn *column, size_t first, uint32_t delimiter, TextLineFragment *fragments)
{
    const FormatField *field = column->field;
    const uint8_t *nulls = column->nulls + first;
    Cut cut;
    if (field->kind == FORMAT_VALUES_INT64) {
        bool headed = cut_int64(column->int64 + first, nulls, &cut);
        if (headed)
            write_heads(&cut, fragments);
        write_integer_tails(cut.tails, cut.heads, nulls, delimiter, fragments + headed);
        return 1 + (size_t)headed;
    }

    const int32_t *values = column->int32 + first;
    uint32_t most = largest((const uint32_t *)values);
    if (field->type == FORMAT_TYPE_DATE) {
        write_dates(values, nulls, delimiter, fragments);
    } else if (field->type == FORMAT_TYPE_DECIMAL && !field->text_omits_fraction) {
        if (most < DECIMAL_TAIL) {
            write_decimal_tails((const uint32_t *)values, NULL, nulls, delimiter, fragments);
            return 1;
        }
        cut_int32(values, nulls, 1, DECIMAL_TAIL, &cut);
        write_heads(&cut, fragments);
        write_decimal_tails(cut.tails, cut.heads, nulls, delimiter, fragments + 1);
    } else if (most < INTEGER_TAIL && !field->text_omits_fraction) {
        if (most < 1000)
            write_small_integers((const uint32_t *)values, nulls, delimiter, fragments);
        else
            write_integer_tails((const uint32_t *)values, NULL, nulls, delimiter, fragments);
        return 1;
    } else {
        if (field->text_omits_fraction)
            cut_int32(values, nulls, 100, INTEGER_TAIL, &cut);
        else
            cut_int32(values, nulls, 1, INTEGER_TAIL, &cut);
        write_heads(&cut, fragments);
        write_integer_tails(cut.tails, cut.heads, nulls, delimiter, fragments + 1);
    }
    return 2;
}

/* A line is a series of runs: some pieces, then a string, except in the last. */
typedef struct {
    const TextLineFragment *end;
    const FormatString *strings;
    const uint8_t *nulls;
} Run;

static inline char *copy_fragment(const char *characters, const int8_t *negated_lengths, size_t fragment, char *out)
{
    ptrdiff_t negated = negated_lengths[fragment * sizeof(TextLineFragment)]; /* NOLINT(bugprone-signed-char-misuse) */
    memcpy(out, characters + fragment * sizeof(TextLineFragment) + negated, 8);
    return out - negated;
}

/* Four at a time, with one test of the end: these few instructions are half the cost of text. */
static inline char *copy_fragments(const TextLineFragment *fragment, const TextLineFragment *end, size_t row, char *out)
{
    const char *characters = (const char *)fragment + 8 * (row + 1);
    const int8_t *lengths = (const int8_t *)fragment + offsetof(TextLineFragment, negated_lengths) + row;
    for (; fragment + 4 <= end; fragment += 4, characters += 4 * sizeof *fragment, lengths += 4 * sizeof *fragment) {
        for (size_t i = 0; i < 4; i++)
            out = copy_fragment(characters, lengths, i, out);
    }
    for (; fragment < end; fragment++, characters += sizeof *fragment, lengths += sizeof *fragment)
        out = copy_fragment(characters, lengths, 0, out);
    return out;
}

static inline char *copy_string(FormatString text, char *out)
{
    size_t done = 0;
    do {
        memcpy(out + done, text.bytes + done, 32);
        done += 32;
    } while (done < text.length);
    return out + text.length;
}

static char *write_block(struct FormatTextEncoder *encoder, const FormatBatch *batch, size_t first, char *out)
{
    Run runs[TEXT_LINE_MAX_COLUMNS], *last = runs;
    TextLineFragment *const fragments = encoder->fragments, *end = fragments;
    const char delimiter = encoder->delimiter;
    for (const FormatColumn *column = batch->columns; column < batch->columns + batch->column_count; column++) {
        if (column->field->kind == FORMAT_VALUES_STRING)
            *last++ = (Run){ end, column->strings + first, column->nulls + first };
        else
            end += write_numbers(column, first, (uint8_t)delimiter, end);
    }

    const size_t rows = MIN(batch->rows - first, TEXT_LINE_BLOCK_ROWS), unwanted_delimiter = !encoder->terminate;
    for (size_t row = 0; row < rows; row++) {
        const TextLineFragment *fragment = fragments;
        for (const Run *run = runs; run < last; fragment = run++->end) {
            out = copy_fragments(fragment, run->end, row, out);
            if (!run->nulls[row])
                out = copy_string(run->strings[row], out);
            *out++ = delimiter;
        }
        out = copy_fragments(fragment, end, row, out) - unwanted_delimiter;
        *out++ = '\n';
    }
    return out;
}

static char *write_lines(struct FormatTextEncoder *encoder, const FormatBatch *batch, char *out)
{
    for (size_t first = 0; first < batch->rows; first += TEXT_LINE_BLOCK_ROWS)
        out = write_block(encoder, batch, first, out);
    return out;
}

static size_t measure(const FormatColumn *column, size_t rows)
{
    size_t bytes = 0;
    for (size_t i = 0; i < rows; i++)
        bytes += column->strings[i].length & (column->nulls[i] - (size_t)1);
    return bytes;
}

const TextLineKernels KERNEL(text_line_kernels) = { .write = write_lines, .measure = measure };

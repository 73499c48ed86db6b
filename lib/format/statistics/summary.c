#include "format/statistics/summary.h"

#include "base/bytes.h"

void format_summary_merge(FormatColumnSummary *into, const FormatColumnSummary *other)
{
    if (other->values > 0) {
        if (into->values == 0 || other->min < into->min)
            into->min = other->min;
        if (into->values == 0 || other->max > into->max)
            into->max = other->max;
    }
    into->values += other->values;
    into->nulls += other->nulls;
    into->total_length += other->total_length;
    into->max_length = MAX(into->max_length, other->max_length);
    hll_merge(&into->sketch, &other->sketch);
}

int64_t format_summary_distinct(const FormatColumnSummary *summary)
{
    return hll_estimate(&summary->sketch);
}

/* ---- The packed form: six numbers as zigzag varints, then the sketch */

static void append_number(GString *out, int64_t number)
{
    uint8_t *at = bytes_reserve(out, BYTES_VARINT_MAX);
    bytes_commit(out, bytes_put_varint_unchecked(at, bytes_zigzag(number)));
}

void format_summary_pack(const FormatColumnSummary *summary, GString *out)
{
    const int64_t numbers[] = { summary->values, summary->nulls,        summary->min,
                                summary->max,    summary->total_length, summary->max_length };
    for (size_t i = 0; i < G_N_ELEMENTS(numbers); i++)
        append_number(out, numbers[i]);
    hll_pack(&summary->sketch, out);
}

static bool take_number(int64_t *number, const uint8_t **cursor, const uint8_t *end)
{
    uint64_t bits = 0;
    for (unsigned shift = 0; shift < 64 && *cursor < end; shift += 7) {
        uint8_t byte = *(*cursor)++;
        bits |= (uint64_t)(byte & 0x7f) << shift;
        if (byte < 0x80) {
            *number = (int64_t)(bits >> 1 ^ -(bits & 1));
            return true;
        }
    }
    return false;
}

bool format_summary_unpack(FormatColumnSummary *summary, const uint8_t **cursor, const uint8_t *end)
{
    int64_t *numbers[] = { &summary->values, &summary->nulls,        &summary->min,
                           &summary->max,    &summary->total_length, &summary->max_length };
    for (size_t i = 0; i < G_N_ELEMENTS(numbers); i++)
        if (!take_number(numbers[i], cursor, end))
            return false;
    return hll_unpack(&summary->sketch, cursor, end);
}

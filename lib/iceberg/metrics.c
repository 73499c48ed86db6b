#include "iceberg/metrics.h"

#include "iceberg/avro.h"
#include "iceberg/value.h"

enum {
    /* Longer strings would swell the manifests, so a column with such a bound gets none. */
    LONGEST_BOUND = 256,
    /* Prices and keys repeat in every file. Numbers nearer to 0 than this are remembered, and hashed only once. */
    SEEN_LIMIT = 1 << 22,
    SEEN_SPREAD = 128, /* the widest mean gap between a chunk's numbers */
    SEEN_BLOCK = 2048,
};

typedef struct {
    ColumnStatistics statistics;
    size_t bytes;
    uint32_t *seen; /* a bit for each number from -SEEN_LIMIT on; NULL until it is needed */
} Column;

struct IcebergMetrics {
    const FormatField *fields;
    size_t field_count;
    ThetaSketch *const *sketches;
    Column *columns;
    GArray *split_offsets; /* of uint64_t */
    GStringChunk *strings; /* holds the columns' bounds */
};

IcebergMetrics *iceberg_metrics_new(const FormatField *fields, size_t field_count, ThetaSketch *const *sketches)
{
    IcebergMetrics *metrics = g_new(IcebergMetrics, 1);
    *metrics = (IcebergMetrics){
        .fields = fields,
        .field_count = field_count,
        .sketches = sketches,
        .columns = g_new0(Column, field_count),
        .split_offsets = g_array_new(false, false, sizeof(uint64_t)),
        .strings = g_string_chunk_new(1024),
    };
    return metrics;
}

void iceberg_metrics_free(IcebergMetrics *metrics)
{
    if (!metrics)
        return;
    for (size_t i = 0; i < metrics->field_count; i++)
        g_free(metrics->columns[i].seen);
    g_free(metrics->columns);
    g_array_unref(metrics->split_offsets);
    g_string_chunk_free(metrics->strings);
    g_free(metrics);
}

/* ---- Observing */

/* Marking waits for a loop of its own, so that no lookup waits for a store. A number that is new and comes twice in the
 * block is kept twice, which does no harm. */
static size_t keep_unseen(int32_t *restrict unseen, const int32_t *numbers, size_t count, uint32_t *restrict seen)
{
    size_t kept = 0;
#pragma GCC unroll 4
    for (size_t i = 0; i < count; i++) {
        uint32_t place = (uint32_t)(numbers[i] + SEEN_LIMIT);
        unseen[kept] = numbers[i];
        kept += ~seen[place / 32] >> place % 32 & 1;
    }
    for (size_t i = 0; i < kept; i++) {
        uint32_t place = (uint32_t)(unseen[i] + SEEN_LIMIT);
        seen[place / 32] |= 1U << place % 32;
    }
    return kept;
}

/* A few numbers that lie far apart would each miss the CPU's cache, which costs more than their hashes. */
static bool is_worth_remembering(IntVector numbers, const ColumnStatistics *statistics)
{
    if (numbers.is_int64 || statistics->min <= -SEEN_LIMIT || statistics->max >= SEEN_LIMIT)
        return false;
    return statistics->max - statistics->min < (int64_t)numbers.count * SEEN_SPREAD;
}

static void sketch_small_numbers(ThetaSketch *sketch, Column *column, IntVector numbers, FormatType type)
{
    if (!column->seen)
        column->seen = g_new0(uint32_t, 2 * SEEN_LIMIT / 32);
    int32_t unseen[SEEN_BLOCK];
    for (size_t first = 0; first < numbers.count; first += SEEN_BLOCK) {
        IntVector block = int_vector_slice(numbers, first, SEEN_BLOCK);
        size_t count = keep_unseen(unseen, block.data, block.count, column->seen);
        theta_add_numbers(sketch, (IntVector){ .data = unseen, .count = count }, type);
    }
}

static void sketch_chunk(ThetaSketch *sketch, Column *column, const ColumnChunk *chunk)
{
    if (chunk->field->kind == FORMAT_VALUES_STRING) {
        theta_add_strings(sketch, chunk->strings, chunk->string_count);
        return;
    }
    IntVector numbers = column_chunk_fewest_numbers(chunk);
    if (is_worth_remembering(numbers, &chunk->statistics))
        sketch_small_numbers(sketch, column, numbers, chunk->field->type);
    else
        theta_add_numbers(sketch, numbers, chunk->field->type);
}

void iceberg_metrics_observe(void *context, const FormatWrittenChunk *written)
{
    IcebergMetrics *metrics = context;
    Column *column = &metrics->columns[written->column];
    if (written->column == 0)
        g_array_append_vals(metrics->split_offsets, &written->row_group_offset, 1);
    column->bytes += written->bytes;
    column_statistics_merge(&column->statistics, &written->chunk->statistics);
    column_statistics_copy_strings(&column->statistics, metrics->strings);
    if (written->chunk->statistics.values > 0)
        sketch_chunk(metrics->sketches[written->column], column, written->chunk);
}

/* ---- Encoding. Each map is an optional array of pairs, whose keys are the fields' ids. */

static size_t column_size(const Column *column)
{
    return column->bytes;
}

/* Iceberg's count of values includes the NULLs. */
static size_t value_count(const Column *column)
{
    return column->statistics.rows;
}

static size_t null_count(const Column *column)
{
    return column->statistics.rows - column->statistics.values;
}

static void put_counts(const IcebergMetrics *metrics, size_t (*count)(const Column *), GString *out)
{
    avro_put_present(out, true);
    avro_begin_items(out, metrics->field_count);
    for (size_t i = 0; i < metrics->field_count; i++) {
        avro_put_number(out, metrics->fields[i].id);
        avro_put_number(out, (int64_t)count(&metrics->columns[i]));
    }
    avro_end_items(out);
}

static bool has_bounds(const Column *column)
{
    const ColumnStatistics *statistics = &column->statistics;
    return statistics->values > 0 && MAX(statistics->min_string.length, statistics->max_string.length) <= LONGEST_BOUND;
}

static void put_bound(const FormatField *field, const ColumnStatistics *statistics, bool upper, GString *out)
{
    avro_put_number(out, field->id);
    if (field->kind == FORMAT_VALUES_STRING) {
        FormatString string = upper ? statistics->max_string : statistics->min_string;
        avro_put_bytes(out, string.bytes, string.length);
    } else {
        IcebergNumber number = iceberg_encode_number(field->type, upper ? statistics->max : statistics->min);
        avro_put_bytes(out, &number.bytes, number.length);
    }
}

static void put_bounds(const IcebergMetrics *metrics, bool upper, GString *out)
{
    size_t count = 0;
    for (size_t i = 0; i < metrics->field_count; i++)
        count += has_bounds(&metrics->columns[i]);
    avro_put_present(out, true);
    avro_begin_items(out, count);
    for (size_t i = 0; i < metrics->field_count; i++) {
        if (has_bounds(&metrics->columns[i]))
            put_bound(&metrics->fields[i], &metrics->columns[i].statistics, upper, out);
    }
    avro_end_items(out);
}

static void put_split_offsets(const GArray *offsets, GString *out)
{
    avro_put_present(out, true);
    avro_begin_items(out, offsets->len);
    for (guint i = 0; i < offsets->len; i++)
        avro_put_number(out, (int64_t)g_array_index(offsets, uint64_t, i));
    avro_end_items(out);
}

void iceberg_metrics_take(IcebergMetrics *metrics, GString *out)
{
    put_counts(metrics, column_size, out);
    put_counts(metrics, value_count, out);
    put_counts(metrics, null_count, out);
    put_bounds(metrics, false, out);
    put_bounds(metrics, true, out);
    put_split_offsets(metrics->split_offsets, out);

    for (size_t i = 0; i < metrics->field_count; i++)
        metrics->columns[i] = (Column){ .seen = metrics->columns[i].seen };
    g_array_set_size(metrics->split_offsets, 0);
    g_string_chunk_clear(metrics->strings);
}

/* Storing the statistics of columns. */
#include "hive/hms/internal.h"

/* Hive 4 keeps each engine's statistics apart. */
#define ENGINE "hive"

/* Keeps the server's memory small, and each of its transactions short. */
enum { PARTITIONS_PER_CALL = 250 };

/* Writes a decimal as Hive does: without trailing zeros, in the fewest bytes of two's complement. */
static void write_decimal(ThriftWriter *w, int id, int64_t unscaled, int scale)
{
    for (; scale > 0 && unscaled % 10 == 0; scale--)
        unscaled /= 10;
    uint64_t big_endian = GUINT64_TO_BE((uint64_t)unscaled);
    size_t spare = (size_t)__builtin_clrsbll(unscaled) / 8;
    thrift_begin_struct(w, id);
    thrift_write_binary(w, HMS_DECIMAL_UNSCALED, (const char *)&big_endian + spare, sizeof big_endian - spare);
    thrift_write_i16(w, HMS_DECIMAL_SCALE, (int16_t)scale);
    thrift_end_struct(w);
}

static void write_bound(ThriftWriter *w, int id, const HmsColumnStatistics *statistics, int64_t value)
{
    if (statistics->kind == HMS_DECIMAL) {
        write_decimal(w, id, value, statistics->scale);
    } else if (statistics->kind == HMS_DATE) {
        thrift_begin_struct(w, id);
        thrift_write_i64(w, HMS_DATE_DAYS, value);
        thrift_end_struct(w);
    } else {
        thrift_write_i64(w, id, value);
    }
}

static void write_column(ThriftWriter *w, const HmsColumn *column, const HmsColumnStatistics *statistics)
{
    thrift_begin_struct(w, THRIFT_ITEM);
    thrift_write_string(w, HMS_COLUMN_STATISTICS_NAME, column->name);
    thrift_write_string(w, HMS_COLUMN_STATISTICS_TYPE, column->type);
    thrift_begin_struct(w, HMS_COLUMN_STATISTICS_DATA);
    thrift_begin_struct(w, (int)statistics->kind);
    if (statistics->kind == HMS_STRING) {
        thrift_write_i64(w, HMS_DATA_MAX_LENGTH, statistics->max_length);
        thrift_write_double(w, HMS_DATA_MEAN_LENGTH, statistics->mean_length);
    } else if (statistics->bounded) {
        write_bound(w, HMS_DATA_LOW, statistics, statistics->low);
        write_bound(w, HMS_DATA_HIGH, statistics, statistics->high);
    }
    thrift_write_i64(w, HMS_DATA_NULLS, statistics->nulls);
    thrift_write_i64(w, HMS_DATA_DISTINCT, statistics->distinct);
    if (statistics->sketch->len > 0)
        thrift_write_binary(w, HMS_DATA_SKETCH, statistics->sketch->str, statistics->sketch->len);
    thrift_end_struct(w);
    thrift_end_struct(w);
    thrift_end_struct(w);
}

static void write_subject(ThriftWriter *w, const HmsTable *table, const HmsPartition *partition)
{
    g_autofree char *name = partition ? g_strconcat(table->partition_key->name, "=", partition->value, NULL) : NULL;
    thrift_begin_struct(w, HMS_STATISTICS_SUBJECT);
    thrift_write_bool(w, HMS_SUBJECT_IS_TABLE, !partition);
    thrift_write_string(w, HMS_SUBJECT_DATABASE, table->database);
    thrift_write_string(w, HMS_SUBJECT_TABLE, table->name);
    thrift_write_string(w, HMS_SUBJECT_PARTITION, name);
    thrift_end_struct(w);
}

typedef struct {
    const HmsTable *table;
    const HmsPartition *partitions;
    HmsDescribeColumn *describe;
    const void *context;
} Source;

static bool send_partitions(Hms *hms, const Source *source, size_t first, size_t end, GError **error)
{
    const HmsTable *table = source->table;
    g_autoptr(GString) sketch = g_string_new(NULL);
    ThriftWriter *w = hms_begin_call(hms, "set_aggr_stats_for");
    thrift_begin_struct(w, HMS_ARGUMENT_1);
    thrift_begin_list(w, HMS_SET_STATISTICS_LIST, THRIFT_STRUCT, end - first);
    for (size_t i = first; i < end; i++) {
        thrift_begin_struct(w, THRIFT_ITEM);
        write_subject(w, table, source->partitions ? &source->partitions[i] : NULL);
        thrift_begin_list(w, HMS_STATISTICS_COLUMNS, THRIFT_STRUCT, table->column_count);
        for (size_t column = 0; column < table->column_count; column++) {
            HmsColumnStatistics statistics = { .sketch = g_string_truncate(sketch, 0) };
            source->describe(source->context, i, column, &statistics);
            write_column(w, &table->columns[column], &statistics);
        }
        thrift_write_string(w, HMS_STATISTICS_ENGINE, ENGINE);
        thrift_end_struct(w);
    }
    thrift_write_string(w, HMS_SET_STATISTICS_ENGINE, ENGINE);
    thrift_end_struct(w);
    return hms_call(hms, HMS_EXCEPTION_1, error) != NULL;
}

bool hms_set_column_statistics(Hms *hms, const HmsTable *table, const HmsPartition *partitions, size_t count,
                               HmsDescribeColumn *describe, const void *context, GError **error)
{
    Source source = { .table = table, .partitions = partitions, .describe = describe, .context = context };
    for (size_t first = 0; first < count; first += PARTITIONS_PER_CALL) {
        size_t end = MIN(first + PARTITIONS_PER_CALL, count);
        g_autoptr(GError) failure = NULL;
        if (send_partitions(hms, &source, first, end, &failure))
            continue;
        /* The first statistics that a Metastore ever stores create a counter. On PostgreSQL, Hive 4 fails the calls
         * that lose the race for it. Sending again is harmless. */
        if (!error_is(failure, ERROR_FAILED)) {
            g_propagate_error(error, g_steal_pointer(&failure));
            return false;
        }
        if (!send_partitions(hms, &source, first, end, error))
            return false;
    }
    return true;
}

#include "format/batch.h"

#include <glib.h>

/* The padding has a second use: arrays whose size is a power of two would compete for the same sets of the cache. */
enum { ALLOCATED_ROWS = FORMAT_BATCH_CAPACITY + FORMAT_BATCH_PADDING, ALIGNMENT = 64 };

FormatBatch *format_batch_new(const FormatField *fields, size_t field_count)
{
    static const size_t sizes[] = {
        [FORMAT_VALUES_INT32] = sizeof(int32_t),
        [FORMAT_VALUES_INT64] = sizeof(int64_t),
        [FORMAT_VALUES_STRING] = sizeof(FormatString),
    };
    FormatBatch *batch = g_new(FormatBatch, 1);
    *batch = (FormatBatch){ .column_count = field_count, .columns = g_new(FormatColumn, field_count) };
    for (size_t i = 0; i < field_count; i++) {
        batch->columns[i] = (FormatColumn){
            .field = &fields[i],
            .int32 = g_aligned_alloc0(ALLOCATED_ROWS, sizes[fields[i].kind], ALIGNMENT),
            .nulls = g_aligned_alloc0(ALLOCATED_ROWS, 1, ALIGNMENT),
        };
    }
    return batch;
}

void format_batch_free(FormatBatch *batch)
{
    if (!batch)
        return;
    for (size_t i = 0; i < batch->column_count; i++) {
        g_aligned_free(batch->columns[i].int32);
        g_aligned_free(batch->columns[i].nulls);
    }
    g_free(batch->columns);
    g_free(batch);
}

char *format_field_hive_type(const FormatField *field)
{
    switch (field->type) {
    case FORMAT_TYPE_INT:
        return g_strdup("int");
    case FORMAT_TYPE_BIGINT:
        return g_strdup("bigint");
    case FORMAT_TYPE_DECIMAL:
        return g_strdup_printf("decimal(%d,%d)", field->width, field->scale);
    case FORMAT_TYPE_DATE:
        return g_strdup("date");
    case FORMAT_TYPE_CHAR:
        return g_strdup_printf("char(%d)", field->width);
    case FORMAT_TYPE_VARCHAR:
        return g_strdup_printf("varchar(%d)", field->width);
    case FORMAT_TYPE_STRING:
        return g_strdup("string");
    }
    g_assert_not_reached();
}

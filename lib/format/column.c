#include "format/column.h"

#include <glib.h>

/* The padding also keeps the arrays of different columns off each other's cache sets. */
enum { ALLOCATED_ROWS = BATCH_CAPACITY + BATCH_PADDING, ALIGNMENT = 64 };

Batch *batch_new(const Field *fields, size_t field_count)
{
    static const size_t sizes[] = {
        [VALUES_INT32] = sizeof(int32_t),
        [VALUES_INT64] = sizeof(int64_t),
        [VALUES_TEXT] = sizeof(Text),
    };
    Batch *batch = g_new(Batch, 1);
    *batch = (Batch){ .column_count = field_count, .columns = g_new(Column, field_count) };
    for (size_t i = 0; i < field_count; i++) {
        batch->columns[i] = (Column){
            .field = &fields[i],
            .int32 = g_aligned_alloc0(ALLOCATED_ROWS, sizes[fields[i].kind], ALIGNMENT),
            .nulls = g_aligned_alloc0(ALLOCATED_ROWS, 1, ALIGNMENT),
        };
    }
    return batch;
}

void batch_free(Batch *batch)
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

char *field_hive_type(const Field *field)
{
    switch (field->type) {
    case TYPE_INT:
        return g_strdup("int");
    case TYPE_BIGINT:
        return g_strdup("bigint");
    case TYPE_DECIMAL:
        return g_strdup_printf("decimal(%d,%d)", field->width, field->scale);
    case TYPE_DATE:
        return g_strdup("date");
    case TYPE_CHAR:
        return g_strdup_printf("char(%d)", field->width);
    case TYPE_VARCHAR:
        return g_strdup_printf("varchar(%d)", field->width);
    }
    g_assert_not_reached();
}

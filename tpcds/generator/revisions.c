#include "tpcds/generator/revisions.h"

#include "tpcds/generator/words.h"

static const struct {
    int32_t number; /* within its entity, from 0 */
    int32_t start, end;
} cycle[6] = {
    { 0, FIRST_DATE, 0 },
    { 0, FIRST_DATE, HALF_WAY_DATE },
    { 1, HALF_WAY_DATE + 1, 0 },
    { 0, FIRST_DATE, FIRST_THIRD_DATE },
    { 1, FIRST_THIRD_DATE + 1, SECOND_THIRD_DATE },
    { 2, SECOND_THIRD_DATE + 1, 0 },
};

const int32_t *put_revisions(Fill *fill, Stream stream, int32_t days_early)
{
    Lanes *rows = fill->rows;
    const int32_t *keys = put(fill, row_keys(fill));
    int32_t *keeps = draw_raw(rows, stream), *entities = lanes_array(rows);
    int32_t *starts = lanes_array(rows), *ends = lanes_array(rows);
    for (size_t i = 0; i < rows->count; i++) {
        keeps[i] = cycle[i % 6].number > 0 ? keeps[i] | INT32_MIN : 0;
        entities[i] = keys[i] - cycle[i % 6].number;
        starts[i] = cycle[i % 6].start - days_early - UNIX_EPOCH_DATE;
        ends[i] = cycle[i % 6].end ? cycle[i % 6].end - days_early : -1;
    }
    fill->keeps = keeps;
    put_business_key(fill, entities);
    put(fill, starts);
    put_optional(fill, lanes_add(rows, ends, lanes_constant(rows, -UNIX_EPOCH_DATE)));
    return ends;
}

int32_t *keep(const Fill *fill, int attribute, int32_t *values)
{
    for (size_t i = 1; i < fill->batch->rows; i++)
        values[i] = values[i - ((uint32_t)fill->keeps[i] >> attribute & 1)];
    return values;
}

Text *keep_text(const Fill *fill, int attribute, Text *values)
{
    for (size_t i = 1; i < fill->batch->rows; i++)
        values[i] = values[i - ((uint32_t)fill->keeps[i] >> attribute & 1)];
    return values;
}

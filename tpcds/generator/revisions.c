#include "tpcds/generator/revisions.h"

#include "tpcds/generator/words.h"

static const struct {
    int32_t number;     /* within its entity, from 0 */
    int32_t start, end; /* the last revision has no end */
} cycle[6] = {
    { .number = 0, .start = GEN_FIRST_DATE },
    { .number = 0, .start = GEN_FIRST_DATE, .end = GEN_HALF_WAY_DATE },
    { .number = 1, .start = GEN_HALF_WAY_DATE + 1 },
    { .number = 0, .start = GEN_FIRST_DATE, .end = GEN_FIRST_THIRD_DATE },
    { .number = 1, .start = GEN_FIRST_THIRD_DATE + 1, .end = GEN_SECOND_THIRD_DATE },
    { .number = 2, .start = GEN_SECOND_THIRD_DATE + 1 },
};

const int32_t *revisions_add_columns(GenFill *fill, GenStream stream, int32_t days_early)
{
    GenLanes *rows = fill->rows;
    const int32_t *keys = fill_add_numbers(fill, fill_row_keys(fill));
    int32_t *inherited = lanes_draw_raw(rows, stream), *entities = lanes_array(rows);
    int32_t *starts = lanes_array(rows), *ends = lanes_array(rows);
    for (size_t i = 0; i < rows->count; i++) {
        inherited[i] = cycle[i % 6].number > 0 ? inherited[i] | INT32_MIN : 0;
        entities[i] = keys[i] - cycle[i % 6].number;
        starts[i] = cycle[i % 6].start - days_early - GEN_UNIX_EPOCH_DATE;
        ends[i] = cycle[i % 6].end ? cycle[i % 6].end - days_early : -1;
    }
    fill->inherited = inherited;
    words_add_business_key(fill, entities);
    fill_add_numbers(fill, starts);
    fill_add_optional(fill, lanes_add(rows, ends, lanes_constant(rows, -GEN_UNIX_EPOCH_DATE)));
    return ends;
}

int32_t *revisions_inherit(const GenFill *fill, int attribute, int32_t *values)
{
    for (size_t i = 1; i < fill->batch->rows; i++)
        values[i] = values[i - ((uint32_t)fill->inherited[i] >> attribute & 1)];
    return values;
}

FormatString *revisions_inherit_text(const GenFill *fill, int attribute, FormatString *values)
{
    for (size_t i = 1; i < fill->batch->rows; i++)
        values[i] = values[i - ((uint32_t)fill->inherited[i] >> attribute & 1)];
    return values;
}

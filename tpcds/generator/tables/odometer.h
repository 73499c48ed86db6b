/* Columns that count through every combination of their values, each turning once the one before has gone round. */
#pragma once

#include "tpcds/generator/words.h"

typedef struct {
    GenFill *fill;
    int offset; /* the reading at the table's first row */
    int32_t step;
} GenOdometer;

static inline GenOdometer odometer_new(GenFill *fill, int offset)
{
    return (GenOdometer){ .fill = fill, .offset = offset, .step = 1 };
}

/* The next wheel, which shows `count` numbers from `min` on. */
static inline int32_t *odometer_turn(GenOdometer *odometer, int32_t count, int32_t min)
{
    odometer->step *= count;
    return fill_count_rows(odometer->fill, odometer->offset, odometer->step / count, count, min);
}

static inline void odometer_add_name(GenOdometer *odometer, const char *file)
{
    words_add_cells(odometer->fill, file, "name", odometer_turn(odometer, distribution_column(file, "name")->count, 0));
}

static inline void odometer_add_value(GenOdometer *odometer, const char *file)
{
    const int32_t *rows = odometer_turn(odometer, distribution_column(file, "value")->count, 0);
    fill_add_numbers(odometer->fill, lanes_look_up(odometer->fill->rows, file, "value", rows));
}

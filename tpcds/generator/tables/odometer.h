/* Columns that count through every combination of their values, each turning once the one before has gone round. */
#pragma once

#include "tpcds/generator/words.h"

typedef struct {
    Fill *fill;
    int offset; /* the reading at the table's first row */
    int32_t step;
} Odometer;

static inline Odometer odometer_new(Fill *fill, int offset)
{
    return (Odometer){ fill, offset, 1 };
}

/* The next wheel, which shows `count` numbers from `min` on. */
static inline int32_t *odometer_turn(Odometer *odometer, int32_t count, int32_t min)
{
    odometer->step *= count;
    return count_rows(odometer->fill, odometer->offset, odometer->step / count, count, min);
}

static inline void put_turned_name(Odometer *odometer, const char *file)
{
    put_cells(odometer->fill, file, "name", odometer_turn(odometer, distribution_series(file, "name")->count, 0));
}

static inline void put_turned_value(Odometer *odometer, const char *file)
{
    const int32_t *rows = odometer_turn(odometer, distribution_series(file, "value")->count, 0);
    put(odometer->fill, lanes_look_up(odometer->fill->rows, file, "value", rows));
}

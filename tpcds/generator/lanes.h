/* dsdgen's random streams, read at many positions at once.
 *
 * Each numbered stream is x <- 16807x mod (2^31 - 1), from a seed of its own, and spends a fixed budget of draws on
 * each position: a row, a ticket, or a ticket's line. So draw j at position p is
 *
 *     seed * 16807^(j + 1)  *  (16807^p)^budget
 *
 * The first term is one number for a whole batch. The second, the factor, is shared by all streams of that budget.
 * A column of random values therefore costs one multiplication a row, wherever the rows lie. */
#pragma once

#include "tpcds/generator/arithmetic.h"
#include "tpcds/generator/distribution.h"

enum { MAX_BUDGET = 200 };
#define RANDOM_MULTIPLIER 16807u

/* One of the draws that a stream makes at each position. */
typedef struct {
    int id, budget, draw;
} Stream;

#define STREAM(id, budget) ((Stream){ (id), (budget), 0 })

static inline Stream later(Stream stream, int draws)
{
    stream.draw += draws;
    return stream;
}

/* A stream's state before its first draw. `base_seed` is that of stream 0. */
uint32_t stream_origin(uint32_t base_seed, int id);

/* One thread's temporary arrays. What it hands out stays valid until workspace_reset. */
typedef struct {
    const Arithmetic *arithmetic;
    uint32_t seed; /* of stream 0 */
    Numbers *arrays;
    size_t used;
} Workspace;

void workspace_open(Workspace *workspace, uint32_t seed);
void workspace_close(Workspace *workspace);
void workspace_reset(Workspace *workspace);
Numbers *workspace_take(Workspace *workspace, size_t arrays);

/* Up to BATCH_CAPACITY positions. Its arrays, and all that the functions below return, are in the workspace. */
typedef struct {
    Workspace *workspace;
    size_t count;
    uint32_t *factors[MAX_BUDGET + 1]; /* by budget, made on demand */
} Lanes;

void lanes_from(Lanes *lanes, Workspace *workspace, int64_t first, size_t count);
void lanes_at(Lanes *lanes, Workspace *workspace, const int64_t *positions, size_t count);

/* Lanes starts[i] up to starts[i + 1] belong to lane i of `outer`. Lane k is at stride * its position + steps[k]. */
void lanes_within(Lanes *lanes, Lanes *outer, int stride, const int32_t *starts, const uint8_t *steps);

const uint32_t *lanes_factors(Lanes *lanes, int budget);

/* The term that all lanes share, for `count` draws that lie `spacing` apart. */
void lanes_seeds(const Lanes *lanes, Stream stream, int spacing, uint32_t *seeds, int count);

void numbers_fill(int32_t *numbers, int32_t value, size_t count);

int32_t *lanes_array(Lanes *lanes);
int32_t *lanes_constant(Lanes *lanes, int32_t value);
int32_t *lanes_add(Lanes *lanes, const int32_t *a, const int32_t *b);

/* test < limit ? below : otherwise */
int32_t *lanes_choose(Lanes *lanes, const int32_t *test, int32_t limit, const int32_t *below, const int32_t *otherwise);

/* The draw itself, from 1 to 2^31 - 2. */
int32_t *draw_raw(Lanes *lanes, Stream stream);

/* From min to max, both included. */
int32_t *draw_uniform(Lanes *lanes, Stream stream, int32_t min, int32_t max);
int32_t *draw_between(Lanes *lanes, Stream stream, const int32_t *min, const int32_t *max);

/* 1 with the given chance, else 0. */
int32_t *draw_chance(Lanes *lanes, Stream stream, int32_t percent);

/* A row of a distribution, from 0, by the weights in one of its columns. */
int32_t *draw_row(Lanes *lanes, Stream stream, const char *file, const char *weights);

/* The numbers in a column of a distribution, at the given rows. */
int32_t *lanes_look_up(Lanes *lanes, const char *file, const char *column, const int32_t *rows);

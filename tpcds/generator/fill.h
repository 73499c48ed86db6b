/* How a table's definition writes a batch: each put_ function fills the next column, in the order of schema.c. */
#pragma once

#include "tpcds/generator/lanes.h"
#include "tpcds/generator/tables.h"

typedef struct Channel Channel;
typedef struct Ledger Ledger;
typedef struct Sales Sales;

enum { CHANNEL_COUNT = 3 };

struct Tpcds {
    double scale;
    uint32_t seed;
    int64_t sizes[SIZE_COUNT];
    Ledger *ledgers[CHANNEL_COUNT];
};

typedef struct {
    const Tpcds *tpcds;
    Workspace workspace;
    Batch *batch;
    size_t next_column;
    char *text_start, *text_end; /* holds the strings that are made for this batch */

    /* For the tables whose source rows are rows: */
    int64_t first;
    Lanes *rows;
    const int32_t *keeps; /* versioned tables: bit n says that attribute n keeps the value of the revision before */
} Fill;

/* A row draws twice: whether it has NULLs at all, then a mask of the columns that are NULL. */
typedef struct {
    Stream stream;
    uint32_t per_10000;
    uint32_t never;      /* the bits that are cleared */
    const uint8_t *bits; /* each column's bit; NULL when that is its position */
} NullRule;

typedef struct {
    NullRule nulls;
    void (*fill_rows)(Fill *fill); /* for a table of rows */
    bool versioned;                /* a batch must then start at a multiple of six rows */

    void (*fill_lines)(Sales *sales); /* for a table of ticket lines */
    const Channel *channel;
    bool returns;
} TableDefinition;

const TableDefinition *table_definition(TableId table);

void fill_open(Fill *fill, const Tpcds *tpcds, const TpcdsTable *table);
void fill_close(Fill *fill);

/* Starts a batch with a row for each lane, and draws its NULLs. */
void fill_begin(Fill *fill, Lanes *lanes, const NullRule *rule);

int32_t fill_size(const Fill *fill, TableId table);

/* A key of a plain table; or of a versioned one, in the revision that holds on each date. */
int32_t *draw_key(Fill *fill, Lanes *lanes, Stream stream, TableId table);
int32_t *draw_key_on(Fill *fill, Lanes *lanes, Stream stream, TableId table, const int32_t *dates);
int32_t *revise_keys(Fill *fill, Lanes *lanes, TableId table, const int32_t *entities, const int32_t *dates);

/* min + (source row + offset) / step % range. A range of 0 is no limit. */
int32_t *count_rows(Fill *fill, int offset, int32_t step, int32_t range, int32_t min);

/* The source rows, counted from 1. */
int32_t *row_keys(Fill *fill);

/* The next column, for a definition that writes it itself. */
Column *put_column(Fill *fill);

/* These return the values in the column, which may still be changed. */
int32_t *put(Fill *fill, const int32_t *values);
int32_t *put_optional(Fill *fill, const int32_t *values); /* negative values are NULL */

void put_nulls(Fill *fill);

/* Appends to the batch's own strings. A definition adds pieces, then takes the Text that ends with them. */
static inline void text_add(Fill *fill, Text piece)
{
    /* Nearly every piece is short, and a fixed size needs no call. */
    if (piece.length <= 32)
        memmove(fill->text_end, piece.bytes, 32);
    else
        memmove(fill->text_end, piece.bytes, piece.length);
    fill->text_end += piece.length;
}

static inline void text_add_char(Fill *fill, char character)
{
    *fill->text_end++ = character;
}

static inline void text_add_string(Fill *fill, const char *string)
{
    fill->text_end = mempcpy(fill->text_end, string, strlen(string));
}

void text_add_number(Fill *fill, int32_t number, int min_digits);

static inline Text text_since(const Fill *fill, const char *start)
{
    return (Text){ start, (size_t)(fill->text_end - start) };
}

/* Reading the index of a window of dates. */
#pragma once

#include "tpcds/generator/sales.h"

/* A cursor's position in one date's entries. An entry is a ticket, or for a returns table one line of a ticket. */
typedef struct {
    const TpcdsIndex *index;
    int32_t day; /* within the window */
    size_t segment;
    int64_t offset; /* within the segment's entries for the day */
    int64_t remaining;
} GenIndexReader;

/* Positions the reader at one share of a date's entries. In catalog_sales a date is a range of tickets, which needs no
 * entries; this then returns false, and sets `offset` and `remaining` to the range. */
bool index_reader_seek(GenIndexReader *reader, const TpcdsIndex *index, int32_t date, int part, int parts);

/* Sets `set` to the next entries. Its masks are right only for a returns table. */
void index_reader_read(GenIndexReader *reader, GenLineSet *set);

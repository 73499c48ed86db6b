/* Sets of TPC-DS tables, as bit masks.
 *
 * Sets are stored: in the names of a manifest's segments, in the table property mr3ctl.finished, and in the folder of
 * a YARN job. So a table's bit comes from its frozen id, and never from its position in tpcds_tables. */
#pragma once

#include "tpcds/generator/tpcds.h"

typedef uint64_t TableSet;

#define TABLE_SET_ALL (((TableSet)1 << TPCDS_TABLE_COUNT) - 1)

/* The set of this table alone. */
static inline TableSet table_set_of(const TpcdsTable *table)
{
    return (TableSet)1 << table->id;
}

static inline bool table_set_contains(TableSet set, const TpcdsTable *table)
{
    return (set & table_set_of(table)) != 0;
}

static inline size_t table_set_count(TableSet set)
{
    return (size_t)__builtin_popcountll(set);
}

/* The first table of the set from `table` on, in the order of tpcds_tables; NULL when there is none. */
const TpcdsTable *table_set_next(TableSet set, const TpcdsTable *table);

#define TABLE_SET_FOREACH(table, set)                                                                                  \
    for (const TpcdsTable *(table) = tpcds_tables; ((table) = table_set_next(set, table)); (table)++)

/* For people, such as "item, reason". Free it with g_free. */
char *table_set_text(TableSet set);

/* The stored form: six or more hexadecimal digits. Free it with g_free. */
char *table_set_encode(TableSet set);

/* The reverse. Other text gives the empty set. */
TableSet table_set_decode(const char *text);

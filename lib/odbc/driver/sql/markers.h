/* What the text of a statement tells about its parameter markers. */
#pragma once

#include "hive/sql/text.h"

enum {
    DRIVER_MARKER_ANYWHERE = -1,  /* the text says nothing of its type */
    DRIVER_MARKER_ROW_COUNT = -2, /* it follows LIMIT or OFFSET */
};

typedef struct {
    /* An int for each marker: one of the above, or the index of its column in the query below. A marker has a column if
     * it is a whole value in INSERT ... VALUES, or is compared with a column in the outermost WHERE. */
    GArray *places;
    /* A query without rows, which tells the types of those columns; NULL when there are none. */
    char *column_query;
    bool is_insert;
    /* How many of that query's last columns are partition keys, which the INSERT's values may leave out. */
    size_t partition_keys;
} DriverMarkers;

DriverMarkers driver_markers_locate(const SqlSyntax *syntax, const GString *sql);
void driver_markers_clear(DriverMarkers *markers);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(DriverMarkers, driver_markers_clear)

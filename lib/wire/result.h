/* A statement's result, whichever protocol brought it: the description of its columns, and one batch of its rows.
 *
 * A batch owns no memory. Each column's values are a vector that points into the protocol's own buffer, and readers
 * index it directly, so a value costs neither a copy nor a call. The layout is one that a binary protocol can use as it
 * arrives: big-endian numbers, and strings with a gap between them where a length can be. A protocol that has to decode
 * its rows anyway, such as one in JSON, writes this layout as it does so. */
#pragma once

#include "base/big_endian.h"

#include <stdbool.h>

/* The SQL type of a column. */
typedef enum {
    WIRE_BOOLEAN,
    WIRE_TINYINT,
    WIRE_SMALLINT,
    WIRE_INT,
    WIRE_BIGINT,
    WIRE_FLOAT,
    WIRE_DOUBLE,
    /* The values of the remaining types are sent as strings. */
    WIRE_STRING,
    WIRE_CHAR,
    WIRE_VARCHAR,
    WIRE_BINARY,
    WIRE_DECIMAL,
    WIRE_DATE,
    WIRE_TIME,
    WIRE_TIMESTAMP,
    /* ODBC has no usable counterpart for the remaining types. */
    WIRE_TIMESTAMP_LOCAL,
    WIRE_INTERVAL_YEAR_MONTH,
    WIRE_INTERVAL_DAY_TIME,
    WIRE_ARRAY,
    WIRE_MAP,
    WIRE_STRUCT,
    WIRE_UNION,
    WIRE_USER_DEFINED,
    WIRE_NULL,
    WIRE_TYPE_COUNT,
} WireType;

/* Whether it is a boolean, an integer or a floating-point type. */
static inline bool wire_type_is_machine_number(WireType type)
{
    return type <= WIRE_DOUBLE;
}

static inline bool wire_type_is_primitive(WireType type)
{
    return type <= WIRE_TIMESTAMP;
}

static inline bool wire_type_is_date_or_time(WireType type)
{
    return type == WIRE_DATE || type == WIRE_TIME || type == WIRE_TIMESTAMP;
}

/* Whether the size of such a column is a number of characters. */
static inline bool wire_type_counts_characters(WireType type)
{
    return type == WIRE_CHAR || type == WIRE_VARCHAR;
}

/* How a vector's values are laid out. The server chooses it for each batch, so do not infer it from the SQL type. */
typedef enum {
    WIRE_ITEM_BOOLEAN, /* a byte, which is true unless it is 0 */
    WIRE_ITEM_INT8,
    WIRE_ITEM_INT16,
    WIRE_ITEM_INT32,
    WIRE_ITEM_INT64,
    WIRE_ITEM_DOUBLE,
    WIRE_ITEM_STRING,
} WireItem;

enum {
    WIRE_STRING_GAP = 4,      /* the bytes before each string, which readers ignore */
    WIRE_STRING_PADDING = 16, /* the bytes after any string that may be read; the first may be overwritten with a NUL */
};

/* One column's values in a batch. A NULL takes a place in `data` like any other value. */
typedef struct {
    WireItem item;
    const uint8_t *data;
    const uint32_t *starts; /* for strings: the offset in `data` of the gap before each, and then that of the end */
    const uint8_t *nulls;   /* a bit for each row, the lowest first, which is set for NULL */
    size_t null_bytes;      /* the bitmap may stop after the last NULL */
} WireVector;

typedef struct {
    char *name;
    char *table; /* "" when it is not known */
    WireType type;
    char *type_name; /* the server's own, where it gives one for a type that is not primitive; otherwise NULL */
    int size;        /* a decimal's precision, or the characters of a char or varchar; otherwise 0 */
    int scale;
    WireVector values; /* in the current batch */
} WireColumn;

typedef struct {
    WireColumn *columns;
    size_t width; /* the number of columns; 0 when the statement has no result set */
    size_t rows;  /* in the current batch */
} WireResult;

/* Frees the description, and leaves a result without columns. */
void wire_result_clear(WireResult *result);

static inline bool wire_vector_is_null(const WireVector *vector, size_t row)
{
    return row / 8 < vector->null_bytes && vector->nulls[row / 8] >> row % 8 & 1;
}

/* The first row from `row` on that is NULL, or `end` if there is none before that. */
static inline size_t wire_vector_next_null(const WireVector *vector, size_t row, size_t end)
{
    for (; row < end && row / 8 < vector->null_bytes; row += 8 - row % 8) {
        unsigned bits = (unsigned)vector->nulls[row / 8] >> row % 8;
        if (bits)
            return MIN(row + (size_t)__builtin_ctz(bits), end);
    }
    return end;
}

/* These three check neither the row nor the vector's item. A loop that passes `item` as a constant has no branch. */

static inline int64_t wire_vector_int_unchecked(const WireVector *vector, WireItem item, size_t row)
{
    switch (item) {
    case WIRE_ITEM_INT16:
        return big_endian_load_int16(vector->data + row * sizeof(int16_t));
    case WIRE_ITEM_INT32:
        return big_endian_load_int32(vector->data + row * sizeof(int32_t));
    case WIRE_ITEM_INT64:
        return big_endian_load_int64(vector->data + row * sizeof(int64_t));
    case WIRE_ITEM_BOOLEAN:
        return vector->data[row] != 0;
    default:
        return (int8_t)vector->data[row];
    }
}

static inline double wire_vector_double_unchecked(const WireVector *vector, size_t row)
{
    return big_endian_load_double(vector->data + row * sizeof(double));
}

/* The string is not terminated. */
static inline const char *wire_vector_string_unchecked(const WireVector *vector, size_t row, size_t *length)
{
    *length = vector->starts[row + 1] - vector->starts[row] - WIRE_STRING_GAP;
    return (const char *)vector->data + vector->starts[row] + WIRE_STRING_GAP;
}

/* Typed batches of rows, stored by column: what the generator fills and the file formats read. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum {
    BATCH_CAPACITY = 2048, /* most rows in a batch */
    BATCH_PADDING = 64,    /* every array may be read this many elements past its end, and a Text this many bytes */
};

typedef enum { TYPE_INT, TYPE_BIGINT, TYPE_DECIMAL, TYPE_DATE, TYPE_CHAR, TYPE_VARCHAR } FieldType;

/* How a field's values are held in memory. */
typedef enum {
    VALUES_INT32, /* integers and most keys; decimals unscaled; dates as days since 1970-01-01 */
    VALUES_INT64, /* keys that outgrow 31 bits: from 0 to 10^11 - 1 */
    VALUES_TEXT,
} ValueKind;

typedef struct {
    const char *name;
    FieldType type;
    ValueKind kind;
    int width;          /* a decimal's precision, or the n of char(n) and varchar(n) */
    int scale;          /* of a decimal; always 2 */
    bool whole_in_text; /* a decimal that text files show without its fraction */
} Field;

/* UTF-8, unpadded, not terminated, and never empty: an empty string is a NULL. */
typedef struct {
    const char *bytes;
    size_t length;
} Text;

typedef struct {
    const Field *field;
    union { /* by field->kind; the value of a NULL row is unspecified */
        int32_t *int32;
        int64_t *int64;
        Text *text;
    };
    uint8_t *nulls; /* 1 for a NULL row, else 0; always filled */
    bool has_nulls; /* false promises that there is none; true promises nothing */
} Column;

/* A view: copying one and stepping `columns` forward leaves out leading columns. */
typedef struct {
    size_t rows;
    size_t column_count;
    Column *columns;
} Batch;

/* An empty batch with zeroed arrays for BATCH_CAPACITY rows, aligned to 64 bytes. The fields are borrowed. */
Batch *batch_new(const Field *fields, size_t field_count);
void batch_free(Batch *batch);

/* The type as Hive spells it, such as "decimal(7,2)". Free it with g_free. */
char *field_hive_type(const Field *field);

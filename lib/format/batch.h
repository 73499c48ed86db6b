/* A batch is a few thousand typed rows, stored by column. It is what the file formats take as input.
 *
 * A field describes a column: its name, its SQL type, and the kind of array that holds its values. format.h says which
 * values the writers accept. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum {
    /* The most rows in a batch. */
    FORMAT_BATCH_CAPACITY = 2048,
    /* Vector code reads past the end of its input. Whoever fills a batch must leave this many readable elements after
     * each array, and this many readable bytes after each string. */
    FORMAT_BATCH_PADDING = 64,
};

/* The SQL type of a field. */
typedef enum {
    FORMAT_TYPE_INT,
    FORMAT_TYPE_BIGINT,
    FORMAT_TYPE_DECIMAL, /* held unscaled: 1.25 is 125 when the scale is 2 */
    FORMAT_TYPE_DATE,    /* held as days since 1970-01-01 */
    FORMAT_TYPE_CHAR,
    FORMAT_TYPE_VARCHAR,
    FORMAT_TYPE_STRING, /* of any length */
} FormatType;

/* How a field's values are held in memory. A bigint whose values are known to fit may use 32 bits, which is faster. */
typedef enum { FORMAT_VALUES_INT32, FORMAT_VALUES_INT64, FORMAT_VALUES_STRING } FormatValueKind;

typedef struct {
    const char *name;
    FormatType type;
    FormatValueKind kind;
    int width;                /* a decimal's precision, or the n of char(n) and varchar(n) */
    int scale;                /* a decimal's digits after the point */
    bool text_omits_fraction; /* delimited text shows only the whole part of this decimal */
    int id; /* the number by which Iceberg knows the column, whatever it is later called; 0 for none */
} FormatField;

/* Borrowed bytes of UTF-8, with no NUL at the end. A char(n) need not be padded with spaces. */
typedef struct {
    const char *bytes;
    size_t length;
} FormatString;

typedef struct {
    const FormatField *field;
    union { /* field->kind says which one is in use; the value of a NULL row is unspecified */
        int32_t *int32;
        int64_t *int64;
        FormatString *strings;
    };
    uint8_t *nulls; /* 1 for a NULL row, else 0; filled even when has_nulls is false */
    bool has_nulls; /* false promises that no row is NULL; true promises nothing */
} FormatColumn;

/* To leave out the first columns of a batch, copy this structure and step `columns` forward. */
typedef struct {
    size_t rows;
    size_t column_count;
    FormatColumn *columns;
} FormatBatch;

/* Returns an empty batch with zeroed arrays for FORMAT_BATCH_CAPACITY rows, aligned to 64 bytes. The fields are
 * borrowed. */
FormatBatch *format_batch_new(const FormatField *fields, size_t field_count);
void format_batch_free(FormatBatch *batch);

/* Returns the type as Hive spells it, such as "decimal(7,2)". Free it with g_free. */
char *format_field_hive_type(const FormatField *field);

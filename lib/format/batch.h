/* Typed batches of rows, stored by column: what the generator fills and the file formats read. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum {
    FORMAT_BATCH_CAPACITY = 2048, /* most rows in a batch */
    FORMAT_BATCH_PADDING =
        64, /* every array may be read this many elements past its end, and a FormatString this many bytes */
};

typedef enum {
    FORMAT_TYPE_INT,
    FORMAT_TYPE_BIGINT,
    FORMAT_TYPE_DECIMAL,
    FORMAT_TYPE_DATE,
    FORMAT_TYPE_CHAR,
    FORMAT_TYPE_VARCHAR
} FormatType;

/* How a field's values are held in memory. */
typedef enum {
    FORMAT_VALUES_INT32, /* integers and most keys; decimals unscaled; dates as days since 1970-01-01 */
    FORMAT_VALUES_INT64, /* keys that outgrow 31 bits: from 0 to 10^11 - 1 */
    FORMAT_VALUES_STRING,
} FormatValueKind;

typedef struct {
    const char *name;
    FormatType type;
    FormatValueKind kind;
    int width;                /* a decimal's precision, or the n of char(n) and varchar(n) */
    int scale;                /* of a decimal; always 2 */
    bool text_omits_fraction; /* a decimal that text files show without its fraction */
} FormatField;

/* UTF-8, unpadded, not terminated, and never empty: an empty string is a NULL. */
typedef struct {
    const char *bytes;
    size_t length;
} FormatString;

typedef struct {
    const FormatField *field;
    union { /* by field->kind; the value of a NULL row is unspecified */
        int32_t *int32;
        int64_t *int64;
        FormatString *strings;
    };
    uint8_t *nulls; /* 1 for a NULL row, else 0; always filled */
    bool has_nulls; /* false promises that there is none; true promises nothing */
} FormatColumn;

/* A view: copying one and stepping `columns` forward leaves out leading columns. */
typedef struct {
    size_t rows;
    size_t column_count;
    FormatColumn *columns;
} FormatBatch;

/* An empty batch with zeroed arrays for FORMAT_BATCH_CAPACITY rows, aligned to 64 bytes. The fields are borrowed. */
FormatBatch *format_batch_new(const FormatField *fields, size_t field_count);
void format_batch_free(FormatBatch *batch);

/* The type as Hive spells it, such as "decimal(7,2)". Free it with g_free. */
char *format_field_hive_type(const FormatField *field);

/* Single values: Hive's types as ODBC sees them, and conversions to and from applications' buffers. */
#pragma once

#include "base/decimal.h"
#include "hive/hs2/hs2.h"

#include <sql.h>
#include <sqlext.h>

/* ---- types.c */

typedef struct {
    const char *name;
    SQLSMALLINT sql_type, c_type;
    SQLLEN size, display_size, octets; /* a size of 0 is unknown */
    int digits, radix;                 /* the radix is 0 for what is not a number */
    const char *prefix, *suffix;       /* around a literal */
} ColumnType;

/* `string_length` is the size to claim for text of unknown length, or 0. */
ColumnType column_type(const Hs2Column *column, int string_length);

static inline bool column_counts_characters(const Hs2Column *column)
{
    return column->type == HS2_CHAR || column->type == HS2_VARCHAR;
}

/* From a name such as "decimal(7,2)"; one that is not known is a string. */
Hs2Type type_named(const char *name);

/* ODBC also names a date or time type by a general type and a code. The code is 0 for other types. */
SQLSMALLINT type_general(SQLSMALLINT concise);
SQLSMALLINT type_code(SQLSMALLINT concise);

/* ODBC 3's number for a date or time type; any other type as it is. */
static inline SQLSMALLINT type_modern(SQLSMALLINT type)
{
    return (SQLSMALLINT)(type >= SQL_DATE && type <= SQL_TIMESTAMP ? type - SQL_DATE + SQL_TYPE_DATE : type);
}

/* The type that SQL_C_DEFAULT stands for. */
SQLSMALLINT type_default_c(SQLSMALLINT sql_type);

/* The SQL type that holds any value of a C type. */
SQLSMALLINT type_natural_sql(SQLSMALLINT c_type);

/* The bytes of a C type, or 0 when the application decides. */
size_t type_c_size(SQLSMALLINT c_type);

bool type_c_is_integer(SQLSMALLINT c_type);
bool type_c_is_unsigned(SQLSMALLINT c_type);

/* ---- scalar.c */

enum { INTEGER_TEXT_SIZE = sizeof "-9223372036854775808", NUMBER_TEXT_SIZE = 48 };
G_STATIC_ASSERT((int)NUMBER_TEXT_SIZE >= (int)DECIMAL_TEXT_SIZE);

/* These write no NUL, and return the length. An integer may touch 20 bytes, the others NUMBER_TEXT_SIZE. A real
 * reads back exactly. */
size_t format_long_integer(char *text, int64_t value);
size_t format_real(char *text, double value);

/* Writes two digits for each byte, and no NUL. Returns the length. */
size_t format_hexadecimal(char *text, const char *bytes, size_t count);

#define EIGHT_DIGITS 100000000U
#define EIGHT_ZEROS 0x3030303030303030U

/* For each number below 10,000, a digit in each byte, the first in the lowest. */
extern uint32_t four_digits[10000] __attribute__((visibility("hidden")));

static inline uint64_t eight_digits(uint64_t value)
{
    return four_digits[(uint32_t)value / 10000] | (uint64_t)four_digits[(uint32_t)value % 10000] << 32;
}

/* Of what eight_digits gives. The last digit never counts. */
static inline size_t leading_zeros(uint64_t digits)
{
    return (size_t)__builtin_ctzll(digits | 1ULL << 56) / 8;
}

/* format_long_integer, with the usual case inline. */
G_ALWAYS_INLINE static inline size_t format_integer(char *text, int64_t value)
{
    if (G_UNLIKELY((uint64_t)value >= EIGHT_DIGITS))
        return format_long_integer(text, value);
    uint64_t digits = eight_digits((uint64_t)value);
    size_t zeros = leading_zeros(digits);
    memcpy(text, &(uint64_t){ GUINT64_TO_LE((digits | EIGHT_ZEROS) >> zeros * 8) }, 8);
    return 8 - zeros;
}

/* Worse ones come later, and those from OUTCOME_OUT_OF_RANGE on are errors. */
typedef enum {
    OUTCOME_EXACT,
    OUTCOME_CUT,
    OUTCOME_FRACTION_LOST,
    OUTCOME_OUT_OF_RANGE,
    OUTCOME_MALFORMED,
    OUTCOME_NO_CONVERSION,
    OUTCOME_NO_INDICATOR,
    OUTCOME_NO_MEMORY,
    OUTCOME_SIZE_MISLED, /* cut, in a buffer of the size that the driver gave */
    /* The rest are for parameters alone. */
    OUTCOME_UNFIT_FOR_COLUMN,
    OUTCOME_DIGITS_LOST,
    OUTCOME_TIME_LOST,
    OUTCOME_BAD_MOMENT,
    OUTCOME_BAD_LENGTH,
    OUTCOME_NO_DEFAULT,
} Outcome;

/* Reads a number such as -1.5e3, multiplied by ten to the power of `scale`. One that is cut to 0 keeps its sign. */
Outcome parse_decimal(const char *text, size_t length, int scale, DecimalUnscaled *value);

/* Reads a date, a time or both; what is missing is 0. Digits beyond nanoseconds are lost. */
Outcome parse_moment(const char *text, size_t length, SQL_TIMESTAMP_STRUCT *moment);

/* ---- convert.c */

typedef enum { VALUE_NULL, VALUE_INTEGER, VALUE_REAL, VALUE_TEXT } ValueKind;

typedef struct {
    ValueKind kind;
    uint32_t length;
    union {
        int64_t integer;
        double real;
        const char *text; /* borrowed, and without a NUL */
    };
} Value;

static inline Value value_at(const Hs2Column *column, size_t row)
{
    const ThriftValue *list = &column->values;
    if (hs2_is_null(column, row))
        return (Value){ VALUE_NULL };
    if (list->item == THRIFT_DOUBLE)
        return (Value){ VALUE_REAL, .real = thrift_load_double(list->data, row) };
    if (list->item != THRIFT_STRING)
        return (Value){ VALUE_INTEGER, .integer = thrift_load_int(list->data, list->item, row) };
    size_t length;
    const char *text = thrift_load_string(list, row, &length);
    return (Value){ VALUE_TEXT, (uint32_t)length, .text = text };
}

/* An application's buffer for one value. Any pointer may be NULL. */
typedef struct {
    SQLSMALLINT c_type;   /* never SQL_C_DEFAULT */
    int precision, scale; /* for SQL_C_NUMERIC */
    char *data;
    SQLLEN capacity;
    SQLLEN *length, *indicator;
} Target;

/* How far a value has been read. Clear `started` to begin another, and free scratch.data at the end. */
typedef struct {
    bool started, finished;
    const char *rest;
    size_t left;
    NetBuffer scratch;
} Pieces;

/* Stores the value, or its next piece. */
Outcome value_store(Value value, Hs2Type type, const Target *target, Pieces *pieces);

/* Appends UTF-8. Fails on half of a surrogate pair. */
MUST_CHECK bool utf8_append_wide(GString *text, const void *wide, size_t units);

size_t wide_length(const void *wide);

/* ---- literal.c */

/* Where the next parameter marker lies, outside quotes and comments; the length when there is none. */
size_t marker_find(const GString *sql, size_t from);

/* Whether a statement is of a kind that changes nothing. */
bool sql_only_reads(const GString *sql);

bool sql_updates_or_deletes(const GString *sql);

/* Appends a blank if a value could otherwise run into the word, number or string beside it. */
void literal_separate(GString *sql, char neighbour);

/* Whether a column can hold an application's value, apart from rounding a decimal or real number. */
bool literal_fits_column(const void *data, size_t length, SQLSMALLINT c_type, const Hs2Column *column);

/* Drops the zeros at the end of the fraction. */
void numeric_shorten(SQL_NUMERIC_STRUCT *numeric);

/* Appends an application's value, of `length` bytes, as an expression that no content can break out of. */
Outcome literal_append(GString *sql, const void *data, size_t length, SQLSMALLINT c_type, SQLSMALLINT sql_type);

/* Whether one SQL type can hold the values of another. */
#pragma once

#include <stdint.h>

#include "db/dialect.h"

/* How a column's type compares with the one that is wanted. The first two hold every value. */
typedef enum { DB_TYPE_SAME, DB_TYPE_WIDER, DB_TYPE_NARROWER, DB_TYPE_OTHER } DbTypeFit;

DbTypeFit db_type_compare(const DbDialect *dialect, const char *found, const char *wanted);

/* Whether the type holds text, and so has a collation. */
bool db_type_is_text(const char *type);

typedef enum {
    DB_FAMILY_NONE,
    DB_FAMILY_BOOLEAN,
    DB_FAMILY_INTEGER,
    DB_FAMILY_REAL,
    DB_FAMILY_TEXT,
    DB_FAMILY_BYTES,
    DB_FAMILY_TIME,
} DbTypeFamily;

/* Types are compared only within a family, by their capacity in bits, characters or bytes. */
typedef struct {
    const char *name;
    DbTypeFamily family;
    int64_t capacity; /* 0 when it is the length in brackets after the name, or unlimited without one */
} DbTypeSize;

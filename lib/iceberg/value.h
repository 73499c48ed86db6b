/* A number as Iceberg spells it in the bounds of a column, and as it is hashed for a sketch. An int or a date takes
 * four bytes and a long eight, lowest first. A decimal is unscaled, and takes the fewest bytes, highest first. */
#pragma once

#include "format/batch.h"

typedef struct {
    uint64_t bytes; /* the first is the lowest of this word, and those past the length are 0 */
    uint64_t length;
} IcebergNumber;

/* It has no branches, so that a loop over many values becomes vector code. */
static inline IcebergNumber iceberg_encode_decimal(int32_t unscaled)
{
    int32_t magnitude = unscaled ^ (unscaled >> 31);
    uint32_t length = 1U + (magnitude > INT8_MAX) + (magnitude > INT16_MAX) + (magnitude >= 1 << 23);
    return (IcebergNumber){ .bytes = __builtin_bswap32((uint32_t)unscaled) >> (32 - 8 * length), .length = length };
}

/* A decimal must fit in 32 bits, as in the file formats. */
static inline IcebergNumber iceberg_encode_number(FormatType type, int64_t value)
{
    if (type == FORMAT_TYPE_DECIMAL)
        return iceberg_encode_decimal((int32_t)value);
    if (type == FORMAT_TYPE_BIGINT)
        return (IcebergNumber){ .bytes = (uint64_t)value, .length = sizeof(int64_t) };
    return (IcebergNumber){ .bytes = (uint32_t)value, .length = sizeof(int32_t) };
}

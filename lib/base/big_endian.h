/* Reads big-endian integers at any alignment. */
#pragma once

#include <glib.h>
#include <stdint.h>

static inline int16_t big_endian_load_int16(const uint8_t *bytes)
{
    uint16_t value;
    memcpy(&value, bytes, sizeof value);
    return (int16_t)GUINT16_FROM_BE(value);
}

static inline int32_t big_endian_load_int32(const uint8_t *bytes)
{
    uint32_t value;
    memcpy(&value, bytes, sizeof value);
    return (int32_t)GUINT32_FROM_BE(value);
}

static inline int64_t big_endian_load_int64(const uint8_t *bytes)
{
    uint64_t value;
    memcpy(&value, bytes, sizeof value);
    return (int64_t)GUINT64_FROM_BE(value);
}

static inline double big_endian_load_double(const uint8_t *bytes)
{
    int64_t bits = big_endian_load_int64(bytes);
    double value;
    memcpy(&value, &bits, sizeof value);
    return value;
}

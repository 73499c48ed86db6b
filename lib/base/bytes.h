/* Fast writing of bytes into a GString, in three steps: reserve room once, write through a pointer with the unchecked
 * calls, and commit the end. Each bytes_put call returns the end of what it wrote. The string is not NUL-terminated. */
#pragma once

#include <glib.h>
#include <stdint.h>
#include <string.h>

G_STATIC_ASSERT(G_BYTE_ORDER == G_LITTLE_ENDIAN);

enum { BYTES_SLACK = 128, BYTES_VARINT_MAX = 10 };

/* Returns the string's end, with room for `length` bytes and for BYTES_SLACK more that wide stores may overwrite. */
static inline uint8_t *bytes_reserve(GString *string, size_t length)
{
    size_t used = string->len;
    if (used + length + BYTES_SLACK >= string->allocated_len)
        g_string_set_size(string, used + length + BYTES_SLACK)->len = used;
    return (uint8_t *)string->str + used;
}

static inline void bytes_commit(GString *string, const uint8_t *end)
{
    string->len = (size_t)(end - (const uint8_t *)string->str);
}

static inline uint8_t *bytes_put_unchecked(uint8_t *out, const void *data, size_t length)
{
    memcpy(out, data, length);
    return out + length;
}

static inline void bytes_append(GString *string, const void *data, size_t length)
{
    bytes_commit(string, bytes_put_unchecked(bytes_reserve(string, length), data, length));
}

/* Writes the low `length` bytes of the value, from 0 to 8. It always overwrites 8. */
static inline uint8_t *bytes_put_little_endian_unchecked(uint8_t *out, uint64_t value, size_t length)
{
    memcpy(out, &value, sizeof value);
    return out + length;
}

/* Does the same with the highest of those bytes first. `length` is from 1 to 8. */
static inline uint8_t *bytes_put_big_endian_unchecked(uint8_t *out, uint64_t value, size_t length)
{
    return bytes_put_little_endian_unchecked(out, __builtin_bswap64(value << (64 - 8 * length)), length);
}

/* Writes 7 bits to a byte, lowest first. The top bit of a byte says that another follows. */
static inline uint8_t *bytes_put_varint_unchecked(uint8_t *out, uint64_t value)
{
    for (; value >= 0x80; value >>= 7)
        *out++ = (uint8_t)(value | 0x80);
    *out++ = (uint8_t)value;
    return out;
}

static inline uint64_t bytes_load64_unchecked(const void *data)
{
    uint64_t value;
    memcpy(&value, data, sizeof value);
    return value;
}

/* Maps 0, -1, 1, -2... to 0, 1, 2, 3..., so that a small negative number has few bits. */
static inline uint64_t bytes_zigzag(int64_t value)
{
    return (uint64_t)value << 1 ^ (uint64_t)(value >> 63);
}

/* Returns the bits that a value needs, which is at least one. */
static inline unsigned bytes_bit_width(uint64_t value)
{
    return 64 - (unsigned)__builtin_clzll(value | 1);
}

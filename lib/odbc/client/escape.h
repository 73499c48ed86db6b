/* The inner loop of whatever escapes a result's values. */
#pragma once

#include "odbc/client/client.h"

/* Copies a value's text until a byte that needs escaping, and returns how many bytes came before it. Such bytes are
 * `one`, `other`, the control characters, among them the final NUL, and with `ascii` every byte from 0x80 on. It copies
 * in wide moves, so `to` needs room for ODBC_READABLE_BYTES more. */
G_ALWAYS_INLINE static inline size_t odbc_copy_plain(void *to, const char *text, char one, char other, bool ascii)
{
    typedef int8_t Signed __attribute__((vector_size(ODBC_READABLE_BYTES)));
    typedef uint8_t Unsigned __attribute__((vector_size(ODBC_READABLE_BYTES)));
    typedef uint64_t Halves __attribute__((vector_size(ODBC_READABLE_BYTES)));
    for (size_t done = 0;; done += sizeof(Signed)) {
        Signed bytes;
        memcpy(&bytes, text + done, sizeof bytes);
        memcpy((char *)to + done, &bytes, sizeof bytes);
        Signed unprintable = ascii ? bytes < ' ' : (Unsigned)bytes < ' ';
        Halves stops = (Halves)(unprintable | (bytes == (int8_t)one) | (bytes == (int8_t)other));
        if (stops[0] | stops[1])
            return done + (stops[0] ? 0 : 8) +
                   (size_t)__builtin_ctzll(GUINT64_FROM_LE(stops[0] ? stops[0] : stops[1])) / 8;
    }
}

/* Writes a value's first `length` bytes as a field of TSV, and returns the end. There must be room for
 * twice the whole value's length, and ODBC_READABLE_BYTES more. */
static inline uint8_t *odbc_put_field(uint8_t *at, const char *text, size_t length)
{
    static const uint8_t letters[256] = { ['\t'] = 't', ['\n'] = 'n', ['\r'] = 'r', ['\\'] = '\\', ['\0'] = '0' };
    for (size_t done = 0;; done++) {
        size_t plain = odbc_copy_plain(at, text + done, '\\', '\\', false);
        if (done + plain >= length)
            return at + length - done;
        at += plain;
        uint8_t byte = (uint8_t)text[done += plain];
        if (letters[byte])
            *at++ = '\\';
        *at++ = letters[byte] ? letters[byte] : byte;
    }
}

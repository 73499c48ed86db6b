/* The inner loop of whatever escapes a result's values. */
#pragma once

#include "odbc/client/odbcclient.h"

/* Copies part of a value's text up to the first control character, which its final NUL is, or the first `one` or
 * `other`; with `ascii`, also up to the first byte from 0x80 on. Returns how many bytes came before that. It spoils up
 * to ODBC_READABLE_BYTES more at `to`. */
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

/* Writes a value's first `length` bytes as a field of TSV, and returns the end. It may spoil twice the
 * whole value's length, and ODBC_READABLE_BYTES more. */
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

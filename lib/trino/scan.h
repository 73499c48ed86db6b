/* Stepping through JSON text without building a tree, which for a page of rows would cost twenty times as much. The
 * text must be followed by TRINO_SCAN_PADDING zeros. Each call returns where it ended, or NULL for text that is not
 * JSON, and never passes the first zero. */
#pragma once

#include "base/bytes.h"

enum { TRINO_SCAN_PADDING = 16 };

static inline const char *trino_scan_blanks(const char *at)
{
    while (G_UNLIKELY((guchar)*at <= ' ') && g_ascii_isspace(*at))
        at++;
    return at;
}

/* The first quote, backslash or control character from `at` on. */
static inline const char *trino_scan_plain_text(const char *at)
{
    typedef uint8_t Bytes __attribute__((vector_size(TRINO_SCAN_PADDING)));
    typedef uint64_t Words __attribute__((vector_size(TRINO_SCAN_PADDING)));
    for (;; at += sizeof(Bytes)) {
        Bytes bytes;
        memcpy(&bytes, at, sizeof bytes);
        Words stops = (Words)((bytes == '"') | (bytes == '\\') | (bytes < ' '));
        if (stops[0] | stops[1])
            return at + (stops[0] ? 0 : 8) + __builtin_ctzll(stops[0] ? stops[0] : stops[1]) / 8;
    }
}

/* From the opening quote to after the closing one. */
const char *trino_scan_string(const char *at);

/* Over any value. Brackets are only counted, so it needs no stack, and finds few faults inside them. */
const char *trino_scan_value(const char *at);

/* Decodes the text between a string's quotes, which trino_scan_string has accepted. It never grows. Returns the end of
 * the output, or NULL for a bad escape. */
uint8_t *trino_scan_unescape(const char *at, const char *end, uint8_t *out);

/* Stepping through JSON text without building a tree, which for a long list would cost twenty times as much. The
 * text must be followed by JSON_SCAN_PADDING zeros. Each call returns where it ended, or NULL for text that is not
 * JSON, and never passes the first zero. */
#pragma once

#include <stdbool.h>

#include "base/bytes.h"

enum { JSON_SCAN_PADDING = 16 };

static inline const char *json_scan_blanks(const char *at)
{
    while (G_UNLIKELY((guchar)*at <= ' ') && g_ascii_isspace(*at))
        at++;
    return at;
}

/* The first quote, backslash or control character from `at` on. */
static inline const char *json_scan_plain_text(const char *at)
{
    typedef uint8_t Bytes __attribute__((vector_size(JSON_SCAN_PADDING)));
    typedef uint64_t Words __attribute__((vector_size(JSON_SCAN_PADDING)));
    for (;; at += sizeof(Bytes)) {
        Bytes bytes;
        memcpy(&bytes, at, sizeof bytes);
        Words stops = (Words)((bytes == '"') | (bytes == '\\') | (bytes < ' '));
        if (stops[0] | stops[1])
            return at + (stops[0] ? 0 : 8) + __builtin_ctzll(stops[0] ? stops[0] : stops[1]) / 8;
    }
}

/* From the opening quote to after the closing one. */
const char *json_scan_string(const char *at);

/* Over any value. Brackets are only counted, so it needs no stack, and finds few faults inside them. */
const char *json_scan_value(const char *at);

/* Decodes the text between a string's quotes, which json_scan_string has accepted. It never grows. Returns the end of
 * the output, or NULL for a bad escape. */
uint8_t *json_scan_unescape(const char *at, const char *end, uint8_t *out);

/* Over a number, which it stores. */
const char *json_scan_number(const char *at, double *value);

/* Goes through the members of an object, or the elements of an array:
 *
 *     JsonCursor cursor = { .at = text };
 *     while (json_cursor_next_member(&cursor))
 *         cursor.at = json_scan_value(cursor.at);
 *
 * Inside the loop, `at` is where a value starts, and the caller moves it to that value's end. Afterwards it follows the
 * closing bracket, or is NULL for text that is not JSON. */
typedef struct {
    const char *at;
    const char *key; /* as it is written between its quotes */
    size_t key_length;
    bool is_inside;
} JsonCursor;

bool json_cursor_next_member(JsonCursor *cursor);
bool json_cursor_next_element(JsonCursor *cursor);

static inline bool json_cursor_has_key(const JsonCursor *cursor, const char *key)
{
    return cursor->key_length == strlen(key) && memcmp(cursor->key, key, cursor->key_length) == 0;
}

/* Takes over a text of this length, and gives it back with the padding. */
char *json_scan_pad(char *text, size_t length);

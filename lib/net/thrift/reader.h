/* Reads a message in Thrift's binary protocol into a tree of values.
 *
 * Every accessor takes NULL or a value of another type, and then gives NULL, zero or nothing. So a path needs one
 * check at most, at its end: thrift_int(thrift_field(thrift_field(reply, 1), 2)). */
#pragma once

#include "net/thrift/writer.h"
#include "net/transport.h"

/* A message is refused when it is longer than NET_MAX_MESSAGE, deeper than THRIFT_MAX_DEPTH, or has more values than
 * this. The items of a list of numbers or strings do not count. */
enum { THRIFT_MAX_VALUES = 1 << 22 };

typedef struct {
    uint8_t type; /* a ThriftType */
    uint8_t item; /* the type of a list's items */
    int16_t id;
    uint32_t count; /* a string's bytes, a list's items or a map's pairs */
    uint32_t span;  /* this value and those inside it, which follow it in memory */
    union {
        const uint8_t *data; /* the bytes on the wire, after any header */
        size_t data_offset;  /* until the message is whole */
    };
    union {
        const uint32_t *starts; /* in a list of strings, where each item's length lies from `data`; then the end */
        size_t starts_offset;
    };
} ThriftValue;

/* Start from all zeros. Values point into the message, which can be reused to keep its memory. */
typedef struct {
    NetBuffer bytes, values, starts;
    bool exception; /* the body is a TApplicationException */
    int32_t sequence;
} ThriftMessage;

/* Reads on from the bytes that the message already holds, and returns its body. If the wait ends early, call again. */
MUST_CHECK const ThriftValue *thrift_message_read(ThriftMessage *message, Transport *from, NetWait wait,
                                                  GError **error);

void thrift_message_clear(ThriftMessage *message);

/* Visits a struct's fields, a map's keys and values in turn, or a list's items unless they are numbers or strings. */
#define THRIFT_FOREACH(child, parent)                                                                                  \
    for (const ThriftValue *parent_##child = (parent), *(child) = parent_##child ? parent_##child + 1 : NULL;          \
         (child) && (child) < parent_##child + parent_##child->span; (child) += (child)->span)

const ThriftValue *thrift_field(const ThriftValue *structure, int id);

/* The value under a key, in a map whose keys are strings. */
const ThriftValue *thrift_lookup(const ThriftValue *map, const char *key);

/* A boolean or an integer of any width. */
int64_t thrift_int(const ThriftValue *value);
double thrift_double(const ThriftValue *value);

/* Copies of a string, and of a list of strings, for the caller to free. Bytes that are not UTF-8 are replaced. */
char *thrift_text(const ThriftValue *value);
GStrv thrift_texts(const ThriftValue *list);

/* The same for at most `limit` bytes of a string. The driver copies no text otherwise: it lives in others' processes,
 * which GLib would end if memory ran out. */
char *thrift_excerpt(const ThriftValue *value, size_t limit);

/* The items of a list of strings; 0 for any other value. */
size_t thrift_string_count(const ThriftValue *list);

/* The rest are for inner loops, and check nothing. */

static inline int64_t thrift_load_int(const uint8_t *data, ThriftType type, size_t index)
{
    uint16_t half;
    uint32_t word;
    uint64_t whole;
    switch (type) {
    case THRIFT_I16:
        memcpy(&half, data + index * sizeof half, sizeof half);
        return (int16_t)GUINT16_FROM_BE(half);
    case THRIFT_I32:
        memcpy(&word, data + index * sizeof word, sizeof word);
        return (int32_t)GUINT32_FROM_BE(word);
    case THRIFT_I64:
        memcpy(&whole, data + index * sizeof whole, sizeof whole);
        return (int64_t)GUINT64_FROM_BE(whole);
    case THRIFT_BOOL:
        return data[index] != 0;
    default:
        return (int8_t)data[index];
    }
}

static inline double thrift_load_double(const uint8_t *data, size_t index)
{
    int64_t bits = thrift_load_int(data, THRIFT_I64, index);
    double value;
    memcpy(&value, &bits, sizeof value);
    return value;
}

/* An item of a list of strings. It has no NUL after it, but THRIFT_PADDING bytes there may be read. */
static inline const char *thrift_load_string(const ThriftValue *list, size_t index, size_t *length)
{
    *length = list->starts[index + 1] - list->starts[index] - 4;
    return (const char *)list->data + list->starts[index] + 4;
}

enum { THRIFT_PADDING = 16 };

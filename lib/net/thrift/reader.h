/* Reads a message in Thrift's binary protocol into a tree of values.
 *
 * The protocol does not say how long a message is, so the reader parses the bytes as they arrive. They stay in one
 * buffer, and the tree is a flat array of ThriftValues that point into it, each followed by its descendants. A list of
 * numbers or strings is a single ThriftValue however long it is, which makes a batch of rows cheap to read.
 *
 * Every accessor takes NULL or a value of another type, and then gives NULL, zero or nothing. So a path needs one
 * check at most, at its end: thrift_int(thrift_field(thrift_field(reply, 1), 2)). */
#pragma once

#include "base/big_endian.h"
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
    uint32_t span;  /* the number of ThriftValues that this one and its descendants take */
    union {
        const uint8_t *data; /* the bytes on the wire, after any header */
        size_t data_offset;  /* until the message is whole */
    };
    union {
        const uint32_t *starts; /* in a list of strings, the offset of each item's length; then that of the end */
        size_t starts_offset;
    };
} ThriftValue;

/* Start from all zeros. Values point into the message, which can be reused to keep its memory. */
typedef struct {
    NetBuffer bytes, values, starts;
    bool exception; /* the body is a TApplicationException */
    int32_t sequence;
} ThriftMessage;

/* Parses the bytes that the message already holds, reads the rest, and returns the body. If the wait ends early,
 * nothing is lost, and it can be called again. */
MUST_CHECK const ThriftValue *thrift_message_read(ThriftMessage *message, NetTransport *from, NetWait wait,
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

/* Like thrift_text, but copies at most `limit` bytes. Code in the ODBC driver must use this one: it runs in other
 * people's processes, which GLib would abort if a huge string exhausted the memory. */
char *thrift_excerpt(const ThriftValue *value, size_t limit);

/* The items of a list of strings; 0 for any other value. */
size_t thrift_string_count(const ThriftValue *list);

enum {
    THRIFT_LENGTH_BYTES = 4, /* before a string */
    THRIFT_PADDING = 16,     /* this many bytes after any string may be read */
};

/* These read an item of a list, or with an index of 0 a single value. They check neither the type nor the index. */

static inline int64_t thrift_int_unchecked(const uint8_t *data, ThriftType type, size_t index)
{
    switch (type) {
    case THRIFT_I16:
        return big_endian_load_int16(data + index * sizeof(int16_t));
    case THRIFT_I32:
        return big_endian_load_int32(data + index * sizeof(int32_t));
    case THRIFT_I64:
        return big_endian_load_int64(data + index * sizeof(int64_t));
    case THRIFT_BOOL:
        return data[index] != 0;
    default:
        return (int8_t)data[index];
    }
}

static inline double thrift_double_unchecked(const uint8_t *data, size_t index)
{
    return big_endian_load_double(data + index * sizeof(double));
}

/* The string is not terminated. */
static inline const char *thrift_string_unchecked(const ThriftValue *list, size_t index, size_t *length)
{
    *length = list->starts[index + 1] - list->starts[index] - THRIFT_LENGTH_BYTES;
    return (const char *)list->data + list->starts[index] + THRIFT_LENGTH_BYTES;
}

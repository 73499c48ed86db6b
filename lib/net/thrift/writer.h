/* Writes Thrift values, in the binary protocol (servers) or the compact one (Parquet). Nothing here can fail.
 *
 *     ThriftWriter w = { .out = bytes, .compact = true };
 *     thrift_begin_struct(&w, THRIFT_ITEM);
 *     thrift_write_i32(&w, 1, version);
 *     thrift_begin_list(&w, 2, THRIFT_STRING, 1);
 *     thrift_write_string(&w, THRIFT_ITEM, name);
 *     thrift_end_struct(&w);
 */
#pragma once

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>

typedef enum {
    THRIFT_STOP = 0,
    THRIFT_BOOL = 2,
    THRIFT_BYTE = 3,
    THRIFT_DOUBLE = 4,
    THRIFT_I16 = 6,
    THRIFT_I32 = 8,
    THRIFT_I64 = 10,
    THRIFT_STRING = 11,
    THRIFT_STRUCT = 12,
    THRIFT_MAP = 13,
    THRIFT_SET = 14,
    THRIFT_LIST = 15,
} ThriftType;

enum {
    THRIFT_ITEM = -1, /* in place of a field's id: an item of a list or map, or the outermost struct */
    THRIFT_MAX_DEPTH = 32,
};

typedef struct {
    GString *out; /* borrowed, and appended to */
    bool compact;
    int depth;
    int last_id[THRIFT_MAX_DEPTH + 1];
} ThriftWriter;

void thrift_write_bool(ThriftWriter *writer, int id, bool value);
void thrift_write_i16(ThriftWriter *writer, int id, int16_t value);
void thrift_write_i32(ThriftWriter *writer, int id, int32_t value);
void thrift_write_i64(ThriftWriter *writer, int id, int64_t value);
void thrift_write_double(ThriftWriter *writer, int id, double value);
void thrift_write_binary(ThriftWriter *writer, int id, const void *data, size_t length);

/* A NULL text leaves the field out. */
void thrift_write_string(ThriftWriter *writer, int id, const char *text);

void thrift_begin_struct(ThriftWriter *writer, int id);
void thrift_end_struct(ThriftWriter *writer);

/* The items follow, each with THRIFT_ITEM; a map's keys and values alternate. Neither has an end mark. */
void thrift_begin_list(ThriftWriter *writer, int id, ThriftType item, size_t count);
void thrift_begin_map(ThriftWriter *writer, int id, ThriftType key, ThriftType value, size_t count);

#include "net/thrift/writer.h"

enum { COMPACT_TRUE = 1, COMPACT_FALSE = 2, COMPACT_SHORT_LIMIT = 15 };

static const uint8_t compact_types[] = {
    [THRIFT_BOOL] = 1, [THRIFT_BYTE] = 3,   [THRIFT_I16] = 4,     [THRIFT_I32] = 5,
    [THRIFT_I64] = 6,  [THRIFT_DOUBLE] = 7, [THRIFT_STRING] = 8,  [THRIFT_LIST] = 9,
    [THRIFT_SET] = 10, [THRIFT_MAP] = 11,   [THRIFT_STRUCT] = 12,
};

static void put_byte(ThriftWriter *writer, uint64_t byte)
{
    g_string_append_c(writer->out, (char)byte);
}

static void put_big_endian(ThriftWriter *writer, uint64_t value, int width)
{
    uint64_t bytes = GUINT64_TO_BE(value);
    g_string_append_len(writer->out, (const char *)&bytes + 8 - width, width);
}

static void put_varint(ThriftWriter *writer, uint64_t value)
{
    for (; value >= 0x80; value >>= 7)
        put_byte(writer, value | 0x80);
    put_byte(writer, value);
}

static void put_integer(ThriftWriter *writer, int64_t value, int width)
{
    if (writer->compact)
        put_varint(writer, ((uint64_t)value << 1) ^ (uint64_t)(value >> 63));
    else
        put_big_endian(writer, (uint64_t)value, width);
}

static void put_size(ThriftWriter *writer, size_t size)
{
    if (writer->compact)
        put_varint(writer, size);
    else
        put_big_endian(writer, size, 4);
}

static void put_compact_field(ThriftWriter *writer, int id, unsigned compact_type)
{
    int step = id - writer->last_id[writer->depth];
    writer->last_id[writer->depth] = id;
    if (step > 0 && step <= COMPACT_SHORT_LIMIT) {
        put_byte(writer, (unsigned)step << 4 | compact_type);
    } else {
        put_byte(writer, compact_type);
        put_integer(writer, id, 2);
    }
}

static void put_field(ThriftWriter *writer, int id, ThriftType type)
{
    if (id == THRIFT_ITEM)
        return;
    if (writer->compact) {
        put_compact_field(writer, id, compact_types[type]);
    } else {
        put_byte(writer, type);
        put_integer(writer, id, 2);
    }
}

void thrift_write_bool(ThriftWriter *writer, int id, bool value)
{
    if (!writer->compact) {
        put_field(writer, id, THRIFT_BOOL);
        put_byte(writer, value);
    } else if (id == THRIFT_ITEM) {
        put_byte(writer, value ? COMPACT_TRUE : COMPACT_FALSE);
    } else {
        put_compact_field(writer, id, value ? COMPACT_TRUE : COMPACT_FALSE);
    }
}

void thrift_write_i16(ThriftWriter *writer, int id, int16_t value)
{
    put_field(writer, id, THRIFT_I16);
    put_integer(writer, value, 2);
}

void thrift_write_i32(ThriftWriter *writer, int id, int32_t value)
{
    put_field(writer, id, THRIFT_I32);
    put_integer(writer, value, 4);
}

void thrift_write_i64(ThriftWriter *writer, int id, int64_t value)
{
    put_field(writer, id, THRIFT_I64);
    put_integer(writer, value, 8);
}

void thrift_write_double(ThriftWriter *writer, int id, double value)
{
    uint64_t bits;
    memcpy(&bits, &value, sizeof bits);
    put_field(writer, id, THRIFT_DOUBLE);
    put_big_endian(writer, writer->compact ? GUINT64_SWAP_LE_BE(bits) : bits, 8);
}

void thrift_write_binary(ThriftWriter *writer, int id, const void *data, size_t length)
{
    put_field(writer, id, THRIFT_STRING);
    put_size(writer, length);
    g_string_append_len(writer->out, data, (gssize)length);
}

void thrift_write_string(ThriftWriter *writer, int id, const char *text)
{
    if (text)
        thrift_write_binary(writer, id, text, strlen(text));
}

void thrift_begin_struct(ThriftWriter *writer, int id)
{
    put_field(writer, id, THRIFT_STRUCT);
    writer->last_id[++writer->depth] = 0;
}

void thrift_end_struct(ThriftWriter *writer)
{
    put_byte(writer, THRIFT_STOP);
    writer->depth--;
}

void thrift_begin_list(ThriftWriter *writer, int id, ThriftType item, size_t count)
{
    put_field(writer, id, THRIFT_LIST);
    put_byte(writer, writer->compact ? MIN(count, COMPACT_SHORT_LIMIT) << 4 | compact_types[item] : item);
    if (!writer->compact || count >= COMPACT_SHORT_LIMIT)
        put_size(writer, count);
}

void thrift_begin_map(ThriftWriter *writer, int id, ThriftType key, ThriftType value, size_t count)
{
    put_field(writer, id, THRIFT_MAP);
    if (!writer->compact) {
        put_byte(writer, key);
        put_byte(writer, value);
    }
    put_size(writer, count);
    if (writer->compact && count > 0)
        put_byte(writer, (unsigned)compact_types[key] << 4 | compact_types[value]);
}

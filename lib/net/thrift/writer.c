#include "net/thrift/writer.h"

enum { COMPACT_TRUE = 1, COMPACT_FALSE = 2 };

/* The compact protocol packs the step from the last field's id, or a short list's length, into four bits. */
enum { COMPACT_SHORT_LIMIT = 15 };

static const uint8_t compact_types[] = {
    [THRIFT_BOOL] = 1, [THRIFT_BYTE] = 3,   [THRIFT_I16] = 4,     [THRIFT_I32] = 5,
    [THRIFT_I64] = 6,  [THRIFT_DOUBLE] = 7, [THRIFT_STRING] = 8,  [THRIFT_LIST] = 9,
    [THRIFT_SET] = 10, [THRIFT_MAP] = 11,   [THRIFT_STRUCT] = 12,
};

static void write_byte(ThriftWriter *writer, uint64_t byte)
{
    g_string_append_c(writer->out, (char)byte);
}

static void write_big_endian(ThriftWriter *writer, uint64_t value, int width)
{
    uint64_t bytes = GUINT64_TO_BE(value);
    g_string_append_len(writer->out, (const char *)&bytes + 8 - width, width);
}

static void write_varint(ThriftWriter *writer, uint64_t value)
{
    for (; value >= 0x80; value >>= 7)
        write_byte(writer, value | 0x80);
    write_byte(writer, value);
}

/* The compact protocol has zigzag varints, and the binary one `width` bytes. */
static void write_integer(ThriftWriter *writer, int64_t value, int width)
{
    if (writer->compact)
        write_varint(writer, ((uint64_t)value << 1) ^ (uint64_t)(value >> 63));
    else
        write_big_endian(writer, (uint64_t)value, width);
}

static void write_size(ThriftWriter *writer, size_t size)
{
    if (writer->compact)
        write_varint(writer, size);
    else
        write_big_endian(writer, size, 4);
}

static void write_compact_field_header(ThriftWriter *writer, int id, unsigned compact_type)
{
    int step = id - writer->last_id[writer->depth];
    writer->last_id[writer->depth] = id;
    if (step > 0 && step <= COMPACT_SHORT_LIMIT) {
        write_byte(writer, (unsigned)step << 4 | compact_type);
    } else {
        write_byte(writer, compact_type);
        write_integer(writer, id, 2);
    }
}

static void write_field_header(ThriftWriter *writer, int id, ThriftType type)
{
    if (id == THRIFT_ITEM)
        return;
    if (writer->compact) {
        write_compact_field_header(writer, id, compact_types[type]);
    } else {
        write_byte(writer, type);
        write_integer(writer, id, 2);
    }
}

void thrift_write_bool(ThriftWriter *writer, int id, bool value)
{
    if (!writer->compact) {
        write_field_header(writer, id, THRIFT_BOOL);
        write_byte(writer, value);
    } else if (id == THRIFT_ITEM) {
        write_byte(writer, value ? COMPACT_TRUE : COMPACT_FALSE);
    } else {
        write_compact_field_header(writer, id, value ? COMPACT_TRUE : COMPACT_FALSE);
    }
}

void thrift_write_i16(ThriftWriter *writer, int id, int16_t value)
{
    write_field_header(writer, id, THRIFT_I16);
    write_integer(writer, value, 2);
}

void thrift_write_i32(ThriftWriter *writer, int id, int32_t value)
{
    write_field_header(writer, id, THRIFT_I32);
    write_integer(writer, value, 4);
}

void thrift_write_i64(ThriftWriter *writer, int id, int64_t value)
{
    write_field_header(writer, id, THRIFT_I64);
    write_integer(writer, value, 8);
}

void thrift_write_double(ThriftWriter *writer, int id, double value)
{
    uint64_t bits;
    memcpy(&bits, &value, sizeof bits);
    write_field_header(writer, id, THRIFT_DOUBLE);
    write_big_endian(writer, writer->compact ? GUINT64_SWAP_LE_BE(bits) : bits, 8);
}

void thrift_write_binary(ThriftWriter *writer, int id, const void *data, size_t length)
{
    write_field_header(writer, id, THRIFT_STRING);
    write_size(writer, length);
    g_string_append_len(writer->out, data, (gssize)length);
}

void thrift_write_string(ThriftWriter *writer, int id, const char *text)
{
    if (text)
        thrift_write_binary(writer, id, text, strlen(text));
}

void thrift_begin_struct(ThriftWriter *writer, int id)
{
    write_field_header(writer, id, THRIFT_STRUCT);
    writer->last_id[++writer->depth] = 0;
}

void thrift_end_struct(ThriftWriter *writer)
{
    write_byte(writer, THRIFT_STOP);
    writer->depth--;
}

void thrift_begin_list(ThriftWriter *writer, int id, ThriftType item, size_t count)
{
    write_field_header(writer, id, THRIFT_LIST);
    write_byte(writer, writer->compact ? MIN(count, COMPACT_SHORT_LIMIT) << 4 | compact_types[item] : item);
    if (!writer->compact || count >= COMPACT_SHORT_LIMIT)
        write_size(writer, count);
}

void thrift_begin_map(ThriftWriter *writer, int id, ThriftType key, ThriftType value, size_t count)
{
    write_field_header(writer, id, THRIFT_MAP);
    if (!writer->compact) {
        write_byte(writer, key);
        write_byte(writer, value);
    }
    write_size(writer, count);
    if (writer->compact && count > 0)
        write_byte(writer, (unsigned)compact_types[key] << 4 | compact_types[value]);
}

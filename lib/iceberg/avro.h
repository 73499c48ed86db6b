/* Writing Avro, the format of Iceberg's manifests. A record is its fields' values one after another, so the caller
 * keeps to the order of the schema. Avro's own C library will not do, since it drops Iceberg's field ids. */
#pragma once

#include <stdbool.h>

#include "base/bytes.h"
#include "base/json.h"

/* An int or a long. */
static inline void avro_put_number(GString *out, int64_t number)
{
    bytes_commit(out, bytes_put_varint_unchecked(bytes_reserve(out, BYTES_VARINT_MAX), bytes_zigzag(number)));
}

static inline void avro_put_boolean(GString *out, bool value)
{
    bytes_append(out, &(uint8_t){ value }, 1);
}

static inline void avro_put_bytes(GString *out, const void *bytes, size_t length)
{
    avro_put_number(out, (int64_t)length);
    bytes_append(out, bytes, length);
}

static inline void avro_put_string(GString *out, const char *text)
{
    avro_put_bytes(out, text, strlen(text));
}

/* Starts an optional field, which is a union with null first. If it is present, its value comes next. */
static inline void avro_put_present(GString *out, bool present)
{
    avro_put_number(out, present);
}

/* The items of an array or a map come between these two calls. */
static inline void avro_begin_items(GString *out, size_t count)
{
    if (count > 0)
        avro_put_number(out, (int64_t)count);
}

static inline void avro_end_items(GString *out)
{
    avro_put_number(out, 0);
}

/* A whole file of `count` encoded records, compressed with deflate. `metadata` is an object for the file's header; a
 * value that is not a string is stored as JSON text. The same arguments give the same bytes. */
GString *avro_file_new(const json_t *schema, json_t *metadata, const GString *records, size_t count);

#include "trino/rows.h"

#include "base/json_scan.h"
#include "net/transport.h"

enum { FIRST_CAPACITY = 8, MOST_INTEGER_DIGITS = 19 };

typedef struct {
    WireItem item;
    bool is_base64;
    bool has_nulls;
    NetBuffer data; /* its length counts only for strings */
    NetBuffer starts, nulls;
} Column;

struct TrinoRows {
    size_t width;
    size_t capacity; /* the rows for which every column has room, apart from its strings' bytes */
    bool lacks_memory;
    Column columns[];
};

/* ---- Memory */

static WireItem item_of(WireType type)
{
    if (type == WIRE_BOOLEAN)
        return WIRE_ITEM_BOOLEAN;
    if (type == WIRE_BIGINT)
        return WIRE_ITEM_INT64;
    if (type == WIRE_FLOAT || type == WIRE_DOUBLE)
        return WIRE_ITEM_DOUBLE;
    return wire_type_is_machine_number(type) ? WIRE_ITEM_INT32 : WIRE_ITEM_STRING;
}

static size_t item_size(WireItem item)
{
    if (item == WIRE_ITEM_BOOLEAN)
        return sizeof(uint8_t);
    return item == WIRE_ITEM_INT32 ? sizeof(int32_t) : sizeof(int64_t);
}

TrinoRows *trino_rows_new(const WireResult *result)
{
    TrinoRows *rows = g_malloc0(sizeof *rows + result->width * sizeof(Column));
    rows->width = result->width;
    for (size_t i = 0; i < result->width; i++) {
        WireType type = result->columns[i].type;
        rows->columns[i] = (Column){ .item = item_of(type), .is_base64 = type == WIRE_BINARY };
    }
    return rows;
}

void trino_rows_free(TrinoRows *rows)
{
    for (size_t i = 0; rows && i < rows->width; i++) {
        g_free(rows->columns[i].data.data);
        g_free(rows->columns[i].starts.data);
        g_free(rows->columns[i].nulls.data);
    }
    g_free(rows);
}

static void free_memory(void *rows)
{
    trino_rows_free(rows);
}

WireBatchMemory trino_rows_hand_over(TrinoRows *rows)
{
    WireBatchMemory memory = { .memory = rows, .free = free_memory };
    for (size_t i = 0; rows && i < rows->width; i++)
        memory.bytes += rows->columns[i].data.capacity + rows->columns[i].starts.capacity;
    return memory;
}

static bool reserve(TrinoRows *rows, NetBuffer *buffer, size_t bytes)
{
    if (G_LIKELY(bytes <= buffer->capacity) || net_buffer_reserve(buffer, bytes, NULL))
        return true;
    rows->lacks_memory = true;
    return false;
}

/* The capacity stays a multiple of 8, so the bitmaps have whole bytes. */
static bool grow(TrinoRows *rows)
{
    size_t capacity = MAX(FIRST_CAPACITY, 2 * rows->capacity);
    for (Column *column = rows->columns; column < rows->columns + rows->width; column++) {
        bool has_room = column->item == WIRE_ITEM_STRING
                            ? reserve(rows, &column->starts, (capacity + 1) * sizeof(uint32_t))
                            : reserve(rows, &column->data, capacity * item_size(column->item));
        if (!has_room || !reserve(rows, &column->nulls, capacity / 8))
            return false;
        memset(column->nulls.data + rows->capacity / 8, 0, (capacity - rows->capacity) / 8);
    }
    rows->capacity = capacity;
    return true;
}

/* ---- Values. Each function returns the value's end, or NULL. */

static inline bool starts_with(const char *at, const char *word)
{
    return memcmp(at, word, strlen(word)) == 0;
}

static inline const char *read_integer(const char *at, int64_t *value)
{
    bool is_negative = *at == '-';
    const char *first = at + is_negative;
    uint64_t magnitude = 0;
    for (at = first; (unsigned)(*at - '0') < 10; at++)
        magnitude = magnitude * 10 + (unsigned)(*at - '0');
    *value = (int64_t)(is_negative ? -magnitude : magnitude);
    bool fits = at - first <= MOST_INTEGER_DIGITS && magnitude <= (uint64_t)INT64_MAX + is_negative;
    return at > first && fits ? at : NULL;
}

/* NaN and the infinities come as strings. */
static const char *read_real(const char *at, double *value)
{
    if (*at != '"')
        return json_scan_number(at, value);
    char *end;
    *value = g_ascii_strtod(at + 1, &end);
    return end > at + 1 && *end == '"' ? end + 1 : NULL;
}

static inline void store64(Column *column, size_t row, const void *value)
{
    uint64_t bits = GUINT64_TO_BE(bytes_load64_unchecked(value));
    memcpy(column->data.data + row * sizeof bits, &bits, sizeof bits);
}

/* Returns where the string's bytes go, with room for `length` and for the padding. */
static inline uint8_t *begin_string(TrinoRows *rows, Column *column, size_t length)
{
    if (!reserve(rows, &column->data, column->data.length + WIRE_STRING_GAP + length + WIRE_STRING_PADDING))
        return NULL;
    return column->data.data + column->data.length + WIRE_STRING_GAP;
}

static inline void end_string(Column *column, size_t row, uint8_t *end)
{
    *end = '\0';
    column->data.length = (size_t)(end - column->data.data);
    ((uint32_t *)column->starts.data)[row + 1] = (uint32_t)column->data.length;
}

/* Strings with escapes, binary values, and the arrays, maps and rows that Trino sends as bare JSON. */
static const char *decode_unusual_text(TrinoRows *rows, Column *column, size_t row, const char *at)
{
    const char *end = json_scan_value(at);
    uint8_t *start = end ? begin_string(rows, column, (size_t)(end - at)) : NULL;
    if (!start)
        return NULL;
    uint8_t *stop =
        *at == '"' ? json_scan_unescape(at + 1, end - 1, start) : bytes_put_unchecked(start, at, (size_t)(end - at));
    if (!stop)
        return NULL;
    if (column->is_base64)
        stop = start + g_base64_decode_step((char *)start, (size_t)(stop - start), start, &(int){ 0 }, &(guint){ 0 });
    end_string(column, row, stop);
    return end;
}

static inline const char *decode_text(TrinoRows *rows, Column *column, size_t row, const char *at)
{
    if (*at != '"' || column->is_base64)
        return decode_unusual_text(rows, column, row, at);
    const char *end = json_scan_plain_text(at + 1);
    if (G_UNLIKELY(*end != '"'))
        return decode_unusual_text(rows, column, row, at);
    size_t length = (size_t)(end - at - 1);
    uint8_t *start = begin_string(rows, column, length);
    if (G_UNLIKELY(!start))
        return NULL;
    /* A copy of fixed size needs no call, and both sides are padded for it. */
    if (length <= JSON_SCAN_PADDING)
        memcpy(start, at + 1, JSON_SCAN_PADDING);
    else
        memcpy(start, at + 1, length);
    end_string(column, row, start + length);
    return end + 1;
}

static const char *decode_null(TrinoRows *rows, Column *column, size_t row, const char *at)
{
    column->nulls.data[row / 8] |= (uint8_t)(1 << row % 8);
    column->has_nulls = true;
    if (column->item == WIRE_ITEM_STRING) {
        uint8_t *start = begin_string(rows, column, 0);
        if (!start)
            return NULL;
        end_string(column, row, start);
    } else {
        size_t size = item_size(column->item);
        memset(column->data.data + row * size, 0, size);
    }
    return starts_with(at, "null") ? at + strlen("null") : NULL;
}

static inline const char *decode_value(TrinoRows *rows, Column *column, size_t row, const char *at)
{
    int64_t integer;
    double real;
    if (G_UNLIKELY(*at == 'n'))
        return decode_null(rows, column, row, at);
    switch (column->item) {
    case WIRE_ITEM_STRING:
        return decode_text(rows, column, row, at);
    case WIRE_ITEM_INT64:
        at = read_integer(at, &integer);
        store64(column, row, &integer);
        return at;
    case WIRE_ITEM_INT32:
        at = read_integer(at, &integer);
        ((uint32_t *)column->data.data)[row] = GUINT32_TO_BE((uint32_t)integer);
        return integer == (int32_t)integer ? at : NULL;
    case WIRE_ITEM_DOUBLE:
        at = read_real(at, &real);
        store64(column, row, &real);
        return at;
    default:
        column->data.data[row] = *at == 't';
        if (starts_with(at, "true"))
            return at + strlen("true");
        return starts_with(at, "false") ? at + strlen("false") : NULL;
    }
}

/* ---- Rows */

/* Steps over the sign and the blanks around it. */
static inline const char *expect(const char *at, char sign)
{
    at = json_scan_blanks(at);
    return *at == sign ? json_scan_blanks(at + 1) : NULL;
}

static inline const char *decode_row(TrinoRows *rows, size_t row, const char *at)
{
    char sign = '[';
    for (Column *column = rows->columns, *end = column + rows->width; column < end; column++) {
        if (!(at = expect(at, sign)) || !(at = decode_value(rows, column, row, at)))
            return NULL;
        sign = ',';
    }
    return expect(at, ']');
}

static const char *decode_rows(TrinoRows *rows, const char *at, size_t *count)
{
    if (!(at = expect(at, '[')))
        return NULL;
    for (*count = 0; *at != ']'; ++*count) {
        if (*count == rows->capacity && !grow(rows))
            return NULL;
        if ((*count > 0 && !(at = expect(at, ','))) || !(at = decode_row(rows, *count, at)))
            return NULL;
    }
    return at + 1;
}

static void forget_batch(TrinoRows *rows)
{
    for (Column *column = rows->columns; column < rows->columns + rows->width; column++) {
        if (column->has_nulls)
            memset(column->nulls.data, 0, rows->capacity / 8);
        column->has_nulls = false;
        column->data.length = 0;
    }
    rows->lacks_memory = false;
}

const char *trino_rows_decode(TrinoRows *rows, const char *at, WireResult *result, GError **error)
{
    size_t count = 0;
    result->rows = 0;
    forget_batch(rows);
    const char *end = decode_rows(rows, at, &count);
    if (rows->lacks_memory)
        error_set(error, ERROR_FAILED, "out of memory for a page of rows");
    else if (!end)
        error_set(error, ERROR_PROTOCOL, "row %zu of a page is not JSON, or does not fit the columns", count + 1);
    for (size_t i = 0; end && count > 0 && i < rows->width; i++) {
        const Column *column = &rows->columns[i];
        if (column->item == WIRE_ITEM_STRING)
            *(uint32_t *)column->starts.data = 0;
        result->columns[i].values = (WireVector){
            .item = column->item,
            .data = column->data.data,
            .starts = (const uint32_t *)column->starts.data,
            .nulls = column->nulls.data,
            .null_bytes = column->has_nulls ? (count + 7) / 8 : 0,
        };
    }
    result->rows = end ? count : 0;
    return end;
}

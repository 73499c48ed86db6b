/* Lends rows as text, for DRIVER_ATTR_BLOCK. Strings stay where they arrived, and only other values are written. */
#include "odbc/driver/driver.h"

/* A block of this size stays in the processor's first cache until it has been read. */
enum { BLOCK_VALUES = 1024 };

G_STATIC_ASSERT((int)DRIVER_READABLE_BYTES <= (int)THRIFT_PADDING);

/* One column's rows in the batch, and where the first one goes. */
typedef struct {
    size_t row, end, width;
    DriverText *out;
} Span;

static inline DriverText terminated(char *text, size_t length)
{
    text[length] = '\0';
    return (DriverText){ text, length };
}

/* The usual number is written with its leading zeros, so that no store's address waits for the arithmetic. */
G_ALWAYS_INLINE static inline DriverText integer_text(char *slot, int64_t value)
{
    if (G_UNLIKELY((uint64_t)value >= EIGHT_DIGITS))
        return terminated(slot, format_long_integer(slot, value));
    uint64_t digits = eight_digits((uint64_t)value);
    memcpy(slot, &(uint64_t){ GUINT64_TO_LE(digits | EIGHT_ZEROS) }, 8);
    slot[8] = '\0';
    size_t zeros = leading_zeros(digits);
    return (DriverText){ slot + zeros, 8 - zeros };
}

static inline char *take(char **room, size_t bytes)
{
    return (*room += bytes) - bytes;
}

/* `item` is the column's, or a constant for it. */
G_ALWAYS_INLINE static inline DriverText text_at(const Hs2Column *column, ThriftType item, size_t row, char **room)
{
    if (item == THRIFT_DOUBLE) {
        char *slot = take(room, NUMBER_TEXT_SIZE);
        return terminated(slot, format_real(slot, thrift_load_double(column->values.data, row)));
    }
    if (item != THRIFT_STRING)
        return integer_text(take(room, INTEGER_TEXT_SIZE), thrift_load_int(column->values.data, item, row));
    size_t length;
    char *bytes = (char *)thrift_load_string(&column->values, row, &length);
    if (column->type == HS2_BINARY) {
        char *slot = take(room, 2 * length + 1);
        return terminated(slot, format_hexadecimal(slot, bytes, length));
    }
    /* What follows is a header that has been parsed. It is nearly always the zero that starts a length. */
    return G_LIKELY(!bytes[length]) ? (DriverText){ bytes, length } : terminated(bytes, length);
}

G_ALWAYS_INLINE static inline char *lend_items(const Hs2Column *source, ThriftType item, Span span, char *room)
{
    /* Stores through char pointers would otherwise make the compiler load this again for every value. */
    const Hs2Column column = *source;
    while (span.row < span.end) {
        for (size_t end = hs2_next_null(&column, span.row, span.end); span.row < end; span.out += span.width)
            *span.out = text_at(&column, item, span.row++, &room);
        if (span.row++ < span.end) {
            *span.out = (DriverText){ 0 };
            span.out += span.width;
        }
    }
    return room;
}

/* The usual items get a loop of their own. */
static char *lend_column(const Hs2Column *column, Span span, char *room)
{
    switch (column->values.item) {
    case THRIFT_STRING:
        return lend_items(column, THRIFT_STRING, span, room);
    case THRIFT_I32:
        return lend_items(column, THRIFT_I32, span, room);
    case THRIFT_I64:
        return lend_items(column, THRIFT_I64, span, room);
    default:
        return lend_items(column, column->values.item, span, room);
    }
}

static size_t room_needed(const Hs2Column *column, size_t first, size_t count)
{
    const ThriftValue *list = &column->values;
    if (list->item != THRIFT_STRING)
        return count * NUMBER_TEXT_SIZE;
    return column->type == HS2_BINARY ? 2 * (size_t)(list->starts[first + count] - list->starts[first]) : 0;
}

bool block_lend(DriverBlock *block, NetBuffer *memory, const Hs2Result *batch, size_t first, size_t most,
                GError **error)
{
    size_t width = batch->width, count = MIN(MIN(most, batch->rows - first), BLOCK_VALUES / width + 1);
    *block = (DriverBlock){ 0 };
    if (count == 0)
        return true;
    size_t bytes = count * width * sizeof(DriverText) + DRIVER_READABLE_BYTES;
    for (size_t i = 0; i < width; i++)
        bytes += room_needed(&batch->columns[i], first, count);
    if (!net_buffer_reserve(memory, bytes, error))
        return false;
    DriverText *values = (DriverText *)memory->data;
    char *room = (char *)(values + count * width);
    for (size_t i = 0; i < width; i++)
        room = lend_column(&batch->columns[i], (Span){ first, first + count, width, values + i }, room);
    *block = (DriverBlock){ values, count };
    return true;
}

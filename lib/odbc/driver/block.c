#include "odbc/driver/block.h"

#include "odbc/driver/values/format.h"

/* A block of this size stays in the processor's first cache until it has been read. */
enum { BLOCK_VALUES = 1024 };

G_STATIC_ASSERT((int)DRIVER_READABLE_BYTES <= (int)WIRE_STRING_PADDING);

/* One column's rows in the batch, and where the first one goes. */
typedef struct {
    size_t row, end, width;
    DriverText *out;
} Span;

static inline DriverText terminated(char *text, size_t length)
{
    text[length] = '\0';
    return (DriverText){ .text = text, .length = length };
}

/* A number of up to eight digits is written with its leading zeros, and the text starts after them. So the address of
 * no store depends on the arithmetic. */
G_ALWAYS_INLINE static inline DriverText integer_text(char *slot, int64_t value)
{
    if (G_UNLIKELY((uint64_t)value >= DRIVER_EIGHT_DIGITS))
        return terminated(slot, driver_format_long_integer(slot, value));
    uint64_t digits = driver_eight_digits((uint64_t)value);
    memcpy(slot, &(uint64_t){ GUINT64_TO_LE(digits | DRIVER_EIGHT_ZEROS) }, 8);
    slot[8] = '\0';
    size_t zeros = driver_leading_zeros(digits);
    return (DriverText){ .text = slot + zeros, .length = 8 - zeros };
}

static inline char *take_room(char **room, size_t bytes)
{
    return (*room += bytes) - bytes;
}

/* `item` is that of the column's vector. Passing it as a constant removes the branches. */
G_ALWAYS_INLINE static inline DriverText text_at(const WireColumn *column, WireItem item, size_t row, char **room)
{
    if (item == WIRE_ITEM_DOUBLE) {
        char *slot = take_room(room, DRIVER_NUMBER_TEXT_SIZE);
        return terminated(slot, driver_format_real(slot, wire_vector_double_unchecked(&column->values, row)));
    }
    if (item != WIRE_ITEM_STRING)
        return integer_text(take_room(room, DRIVER_INTEGER_TEXT_SIZE),
                            wire_vector_int_unchecked(&column->values, item, row));
    size_t length;
    char *bytes = (char *)wire_vector_string_unchecked(&column->values, row, &length);
    if (column->type == WIRE_BINARY) {
        char *slot = take_room(room, 2 * length + 1);
        return terminated(slot, driver_format_hexadecimal(slot, bytes, length));
    }
    /* The byte after a string may be overwritten. It is nearly always 0 already, as the start of the next length. */
    return G_LIKELY(!bytes[length]) ? (DriverText){ .text = bytes, .length = length } : terminated(bytes, length);
}

G_ALWAYS_INLINE static inline char *lend_items(const WireColumn *source, WireItem item, Span span, char *room)
{
    /* Stores through char pointers would otherwise make the compiler load this again for every value. */
    const WireColumn column = *source;
    while (span.row < span.end) {
        for (size_t end = wire_vector_next_null(&column.values, span.row, span.end); span.row < end;
             span.out += span.width)
            *span.out = text_at(&column, item, span.row++, &room);
        if (span.row++ < span.end) {
            *span.out = (DriverText){ 0 };
            span.out += span.width;
        }
    }
    return room;
}

/* The usual items get a loop of their own. */
static char *lend_column(const WireColumn *column, Span span, char *room)
{
    switch (column->values.item) {
    case WIRE_ITEM_STRING:
        return lend_items(column, WIRE_ITEM_STRING, span, room);
    case WIRE_ITEM_INT32:
        return lend_items(column, WIRE_ITEM_INT32, span, room);
    case WIRE_ITEM_INT64:
        return lend_items(column, WIRE_ITEM_INT64, span, room);
    default:
        return lend_items(column, column->values.item, span, room);
    }
}

static size_t room_needed(const WireColumn *column, size_t first, size_t count)
{
    const WireVector *vector = &column->values;
    if (vector->item != WIRE_ITEM_STRING)
        return count * DRIVER_NUMBER_TEXT_SIZE;
    return column->type == WIRE_BINARY ? 2 * (size_t)(vector->starts[first + count] - vector->starts[first]) : 0;
}

bool driver_block_lend(DriverBlock *block, NetBuffer *memory, const WireResult *batch, size_t first, size_t most,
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
    for (size_t i = 0; i < width; i++) {
        Span span = { .row = first, .end = first + count, .width = width, .out = values + i };
        room = lend_column(&batch->columns[i], span, room);
    }
    *block = (DriverBlock){ .values = values, .rows = count };
    return true;
}

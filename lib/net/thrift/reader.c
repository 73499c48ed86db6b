#include "net/thrift/reader.h"

enum { VERSION_1 = 0x8001, MESSAGE_REPLY = 2, MESSAGE_EXCEPTION = 3, MAX_NAME = 256, PREFETCH_BYTES = 2048 };

/* The buffers move as they grow, so the parser holds offsets and never pointers. */
typedef struct {
    ThriftMessage *message;
    NetTransport *from;
    NetWait wait;
    size_t position;
    GError **error;
} Parser;

static size_t fixed_width(unsigned type)
{
    static const uint8_t widths[] = {
        [THRIFT_BOOL] = 1, [THRIFT_BYTE] = 1, [THRIFT_DOUBLE] = 8, [THRIFT_I16] = 2, [THRIFT_I32] = 4, [THRIFT_I64] = 8
    };
    return type < G_N_ELEMENTS(widths) ? widths[type] : 0;
}

static bool check_length(Parser *parser, uint64_t length)
{
    if (parser->position + length > NET_MAX_MESSAGE)
        return fail(parser->error, ERROR_PROTOCOL, "the reply claims to be longer than the limit of 1 GiB");
    return true;
}

/* Moves past that many bytes, and waits for those that have not arrived. */
static bool take(Parser *parser, uint64_t length)
{
    if (!check_length(parser, length))
        return false;
    parser->position += (size_t)length;
    return net_buffer_fill(&parser->message->bytes, parser->from, parser->position, true, parser->wait, parser->error);
}

static bool take_unsigned(Parser *parser, size_t width, uint32_t *value)
{
    if (!take(parser, width))
        return false;
    *value = 0;
    for (size_t i = parser->position - width; i < parser->position; i++)
        *value = *value << 8 | parser->message->bytes.data[i];
    return true;
}

static bool take_string(Parser *parser, ThriftValue *value)
{
    if (!take_unsigned(parser, THRIFT_LENGTH_BYTES, &value->count))
        return false;
    value->data_offset = parser->position;
    return take(parser, value->count);
}

/* Notes the start of each string that has arrived whole, up to `limit` of them, and returns how many. */
static size_t index_arrived_strings(Parser *parser, size_t base, uint32_t *starts, size_t limit)
{
    const uint8_t *data = parser->message->bytes.data;
    uint64_t position = parser->position, end = parser->message->bytes.length;
    size_t count = 0;
    while (count < limit && position + THRIFT_LENGTH_BYTES <= end) {
        uint64_t next = position + THRIFT_LENGTH_BYTES + (uint32_t)thrift_int_unchecked(data + position, THRIFT_I32, 0);
        /* Each length leads to the next, so a miss in the cache would otherwise stall them all. */
        __builtin_prefetch(data + MIN(position + PREFETCH_BYTES, end));
        if (next > end)
            break;
        starts[count++] = (uint32_t)(position - base);
        position = next;
    }
    parser->position = (size_t)position;
    return count;
}

/* Indexes a list of strings. Those that have arrived are done in a tight loop, and then it waits for one more. */
static bool take_strings(Parser *parser, ThriftValue *list)
{
    NetBuffer *index = &parser->message->starts;
    size_t first = list->starts_offset = index->length / sizeof(uint32_t);
    for (size_t done = 0;; done++) {
        size_t most_arrived =
            MIN(list->count - done, (parser->message->bytes.length - parser->position) / THRIFT_LENGTH_BYTES);
        if (!net_buffer_reserve(index, (first + done + most_arrived + 1) * sizeof(uint32_t), parser->error))
            return false;
        uint32_t *starts = (uint32_t *)index->data + first;
        done += index_arrived_strings(parser, list->data_offset, starts + done, most_arrived);
        starts[done] = (uint32_t)(parser->position - list->data_offset);
        if (done == list->count) {
            index->length += (done + 1) * sizeof(uint32_t);
            return true;
        }
        if (!take_string(parser, &(ThriftValue){ 0 }))
            return false;
    }
}

static bool parse_value(Parser *parser, uint32_t type, uint32_t id, int depth);

static bool parse_fields(Parser *parser, int depth)
{
    for (uint32_t type, id; take_unsigned(parser, 1, &type);) {
        if (type == THRIFT_STOP)
            return true;
        if (!take_unsigned(parser, 2, &id) || !parse_value(parser, type, id, depth))
            break;
    }
    return false;
}

static bool check_value_count(Parser *parser, uint64_t values)
{
    if (parser->message->values.length / sizeof(ThriftValue) + values > THRIFT_MAX_VALUES)
        return fail(parser->error, ERROR_PROTOCOL, "the reply claims more values than the limit of %d",
                    THRIFT_MAX_VALUES);
    return true;
}

/* A map's keys and values alternate; for a list the two types are the same. */
static bool parse_items(Parser *parser, uint64_t count, uint32_t even_type, uint32_t odd_type, int depth)
{
    bool ok = check_value_count(parser, count);
    for (uint64_t i = 0; ok && i < count; i++)
        ok = parse_value(parser, i % 2 ? odd_type : even_type, 0, depth);
    return ok;
}

static bool parse_list(Parser *parser, ThriftValue *list, int depth)
{
    uint32_t item;
    if (!take_unsigned(parser, 1, &item) || !take_unsigned(parser, 4, &list->count))
        return false;
    list->item = (uint8_t)item;
    list->data_offset = parser->position;
    if (fixed_width(item))
        return take(parser, (uint64_t)list->count * fixed_width(item));
    if (item == THRIFT_STRING)
        return check_length(parser, (uint64_t)list->count * THRIFT_LENGTH_BYTES) && take_strings(parser, list);
    return parse_items(parser, list->count, item, item, depth);
}

static bool parse_contents(Parser *parser, ThriftValue *value, int depth)
{
    uint32_t types;
    switch (value->type) {
    case THRIFT_STRING:
        return take_string(parser, value);
    case THRIFT_STRUCT:
        return parse_fields(parser, depth);
    case THRIFT_LIST:
    case THRIFT_SET:
        return parse_list(parser, value, depth);
    case THRIFT_MAP:
        return take_unsigned(parser, 2, &types) && take_unsigned(parser, 4, &value->count) &&
               parse_items(parser, (uint64_t)value->count * 2, types >> 8, types & 0xFF, depth);
    default:
        if (!fixed_width(value->type))
            return fail(parser->error, ERROR_PROTOCOL, "the reply holds a value of unknown type %u", value->type);
        return take(parser, fixed_width(value->type));
    }
}

static bool parse_value(Parser *parser, uint32_t type, uint32_t id, int depth)
{
    if (depth > THRIFT_MAX_DEPTH)
        return fail(parser->error, ERROR_PROTOCOL, "the reply is nested deeper than the limit of %d", THRIFT_MAX_DEPTH);
    NetBuffer *values = &parser->message->values;
    size_t slot = values->length;
    ThriftValue value = { .type = (uint8_t)type, .id = (int16_t)id, .data_offset = parser->position };
    if (!check_value_count(parser, 1) || !net_buffer_reserve(values, slot + sizeof value, parser->error))
        return false;
    values->length += sizeof value;
    if (!parse_contents(parser, &value, depth + 1))
        return false;
    value.span = (uint32_t)((values->length - slot) / sizeof value);
    memcpy(values->data + slot, &value, sizeof value);
    return true;
}

static bool parse_header(Parser *parser)
{
    uint32_t version, kind, name_length, sequence;
    if (!take_unsigned(parser, 2, &version))
        return false;
    if (version != VERSION_1)
        return fail(parser->error, ERROR_PROTOCOL, "the reply is not in Thrift's binary protocol");
    if (!take_unsigned(parser, 2, &kind) || !take_unsigned(parser, 4, &name_length))
        return false;
    if ((kind != MESSAGE_REPLY && kind != MESSAGE_EXCEPTION) || name_length > MAX_NAME)
        return fail(parser->error, ERROR_PROTOCOL, "the server's message is not a reply");
    if (!take(parser, name_length) || !take_unsigned(parser, 4, &sequence))
        return false;
    parser->message->exception = kind == MESSAGE_EXCEPTION;
    parser->message->sequence = (int32_t)sequence;
    return true;
}

const ThriftValue *thrift_message_read(ThriftMessage *message, NetTransport *from, NetWait wait, GError **error)
{
    Parser parser = { .message = message, .from = from, .wait = wait, .error = error };
    message->values.length = message->starts.length = 0;
    if (!parse_header(&parser) || !parse_value(&parser, THRIFT_STRUCT, 0, 1) ||
        !net_buffer_reserve(&message->bytes, parser.position + THRIFT_PADDING, error))
        return NULL;
    ThriftValue *body = (ThriftValue *)message->values.data;
    for (ThriftValue *value = body; value < body + body->span; value++) {
        value->data = message->bytes.data + value->data_offset;
        if (value->item == THRIFT_STRING)
            value->starts = (const uint32_t *)message->starts.data + value->starts_offset;
    }
    return body;
}

void thrift_message_clear(ThriftMessage *message)
{
    g_free(message->bytes.data);
    g_free(message->values.data);
    g_free(message->starts.data);
    *message = (ThriftMessage){ 0 };
}

static bool has_type(const ThriftValue *value, ThriftType type)
{
    return value && value->type == type;
}

const ThriftValue *thrift_field(const ThriftValue *structure, int id)
{
    THRIFT_FOREACH (field, has_type(structure, THRIFT_STRUCT) ? structure : NULL) {
        if (field->id == id)
            return field;
    }
    return NULL;
}

const ThriftValue *thrift_lookup(const ThriftValue *map, const char *key)
{
    size_t position = 0;
    THRIFT_FOREACH (item, has_type(map, THRIFT_MAP) ? map : NULL) {
        if (position++ % 2 == 0 && item->type == THRIFT_STRING && item->count == strlen(key) &&
            memcmp(item->data, key, item->count) == 0)
            return item + item->span;
    }
    return NULL;
}

int64_t thrift_int(const ThriftValue *value)
{
    bool is_integer = value && fixed_width(value->type) && value->type != THRIFT_DOUBLE;
    return is_integer ? thrift_int_unchecked(value->data, value->type, 0) : 0;
}

double thrift_double(const ThriftValue *value)
{
    return has_type(value, THRIFT_DOUBLE) ? thrift_double_unchecked(value->data, 0) : 0;
}

char *thrift_excerpt(const ThriftValue *value, size_t limit)
{
    if (!has_type(value, THRIFT_STRING))
        return NULL;
    return g_utf8_make_valid((const char *)value->data, (gssize)MIN(value->count, limit));
}

char *thrift_text(const ThriftValue *value)
{
    return thrift_excerpt(value, SIZE_MAX);
}

size_t thrift_string_count(const ThriftValue *list)
{
    return list && list->item == THRIFT_STRING ? list->count : 0;
}

GStrv thrift_texts(const ThriftValue *list)
{
    size_t count = MIN(thrift_string_count(list), THRIFT_MAX_VALUES);
    GStrv texts = g_new0(char *, count + 1);
    for (size_t i = 0, length; i < count; i++) {
        const char *text = thrift_string_unchecked(list, i, &length);
        texts[i] = g_utf8_make_valid(text, (gssize)length);
    }
    return texts;
}

#include "format/orc/metadata.h"

#include "base/bytes.h"
#include "base/decimal.h"
#include "format/encoder.h"

enum {
    /* Apache ORC has given us no number. Readers take an unknown writer to have none of the old writers' faults. */
    WRITER_ID = 0x6d7233,
    WRITER_VERSION = 6, /* the first that a writer other than the Java one may have */
    ITEM_ROOM = 256,    /* enough bytes for any item, apart from its strings */
};

/* A Statistics message, with room for the parts that it points to. */
typedef struct {
    Orc__Statistics message;
    Orc__NumberRange numbers;
    Orc__TextRange strings;
    char digits[2][DECIMAL_TEXT_SIZE];
} StatisticsMessage;

/* `string_bytes` is the total length of the message's strings. */
static void append(GString *out, const ProtobufCMessage *message, size_t string_bytes)
{
    uint8_t *at = bytes_reserve(out, ITEM_ROOM + string_bytes);
    bytes_commit(out, at + protobuf_c_message_pack(message, at));
}

static size_t string_bounds_length(const ColumnStatistics *statistics)
{
    return statistics->min_string.length + statistics->max_string.length;
}

static ProtobufCBinaryData binary_data(const char *bytes, size_t length)
{
    return (ProtobufCBinaryData){ .len = length, .data = (uint8_t *)bytes };
}

static ProtobufCBinaryData decimal_digits(char room[DECIMAL_TEXT_SIZE], int64_t value, int scale)
{
    return binary_data(room, decimal_format(room, decimal_from_int64(value), scale));
}

static Orc__Statistics *statistics_message(StatisticsMessage *parts, const FormatField *field,
                                           const ColumnStatistics *statistics)
{
    Orc__Statistics *message = &parts->message;
    Orc__NumberRange *numbers = &parts->numbers;
    Orc__TextRange *strings = &parts->strings;
    orc__statistics__init(message);
    message->values = field ? statistics->values : statistics->rows;
    message->has_null = message->values < statistics->rows;
    if (!field || statistics->values == 0)
        return message;

    orc__number_range__init(numbers);
    orc__text_range__init(strings);
    if (field->kind == FORMAT_VALUES_STRING) {
        strings->minimum = binary_data(statistics->min_string.bytes, statistics->min_string.length);
        strings->maximum = binary_data(statistics->max_string.bytes, statistics->max_string.length);
        strings->has_total_length = true;
        strings->total_length = (int64_t)statistics->string_bytes;
        message->strings = strings;
    } else if (field->type == FORMAT_TYPE_DECIMAL) {
        strings->minimum = decimal_digits(parts->digits[0], statistics->min, field->scale);
        strings->maximum = decimal_digits(parts->digits[1], statistics->max, field->scale);
        message->decimals = strings;
    } else {
        numbers->minimum = statistics->min;
        numbers->maximum = statistics->max;
        if (field->type == FORMAT_TYPE_DATE)
            message->dates = numbers;
        else
            message->integers = numbers;
    }
    return message;
}

void orc_index_add(GString *out, const FormatField *field, const ColumnStatistics *statistics, OrcPositions *positions)
{
    StatisticsMessage parts;
    Orc__IndexEntry entry = ORC__INDEX_ENTRY__INIT;
    entry.n_positions = positions->count;
    entry.positions = positions->numbers;
    entry.statistics = statistics_message(&parts, field, statistics);
    Orc__RowIndex index = ORC__ROW_INDEX__INIT;
    index.entry = &entry;
    append(out, &index.base, string_bounds_length(statistics));
}

void orc_stripe_footer_add_stream(GString *out, size_t column, Orc__Stream__Kind kind, size_t length)
{
    Orc__Stream stream = ORC__STREAM__INIT;
    stream.kind = kind;
    stream.column = (uint32_t)column;
    stream.length = length;
    Orc__StripeFooter footer = ORC__STRIPE_FOOTER__INIT;
    footer.stream = &stream;
    append(out, &footer.base, 0);
}

void orc_stripe_footer_add_encoding(GString *out, Orc__Encoding__Kind kind, size_t dictionary_size)
{
    Orc__Encoding encoding = ORC__ENCODING__INIT;
    encoding.kind = kind;
    encoding.has_dictionary_size = kind == ORC__ENCODING__KIND__DICTIONARY_V2;
    encoding.dictionary_size = (uint32_t)dictionary_size;
    Orc__StripeFooter footer = ORC__STRIPE_FOOTER__INIT;
    footer.encoding = &encoding;
    append(out, &footer.base, 0);
}

void orc_stripe_statistics_add(GString *out, const FormatField *field, const ColumnStatistics *statistics)
{
    StatisticsMessage parts;
    Orc__StripeStatistics stripe = ORC__STRIPE_STATISTICS__INIT;
    stripe.column = statistics_message(&parts, field, statistics);
    append(out, &stripe.base, string_bounds_length(statistics));
}

void orc_metadata_add(GString *out, const GString *stripe_statistics)
{
    Orc__Metadata metadata = ORC__METADATA__INIT;
    metadata.stripe = binary_data(stripe_statistics->str, stripe_statistics->len);
    append(out, &metadata.base, stripe_statistics->len);
}

static void add_type(GString *out, Orc__Type *type)
{
    Orc__Footer footer = ORC__FOOTER__INIT;
    footer.type = type;
    append(out, &footer.base, orc__type__get_packed_size(type));
}

static Orc__Attribute attribute(const char *key, const char *value)
{
    Orc__Attribute pair = ORC__ATTRIBUTE__INIT;
    pair.key = (char *)key;
    pair.value = (char *)value;
    return pair;
}

static void add_field_type(GString *out, const FormatField *field)
{
    /* Readers expect ORC's own char type to be padded, in the index too, and would skip rows that are not. */
    static const Orc__Type__Kind kinds[] = {
        [FORMAT_TYPE_INT] = ORC__TYPE__KIND__INT,         [FORMAT_TYPE_BIGINT] = ORC__TYPE__KIND__LONG,
        [FORMAT_TYPE_DECIMAL] = ORC__TYPE__KIND__DECIMAL, [FORMAT_TYPE_DATE] = ORC__TYPE__KIND__DATE,
        [FORMAT_TYPE_CHAR] = ORC__TYPE__KIND__STRING,     [FORMAT_TYPE_VARCHAR] = ORC__TYPE__KIND__VARCHAR,
        [FORMAT_TYPE_STRING] = ORC__TYPE__KIND__STRING,
    };
    Orc__Type type = ORC__TYPE__INIT;
    type.kind = kinds[field->type];
    type.has_maximum_length = field->type == FORMAT_TYPE_VARCHAR;
    type.has_precision = type.has_scale = field->type == FORMAT_TYPE_DECIMAL;
    type.maximum_length = type.precision = (uint32_t)field->width;
    type.scale = (uint32_t)field->scale;

    g_autofree char *number = g_strdup_printf("%d", field->id);
    Orc__Attribute id = attribute("iceberg.id", number), required = attribute("iceberg.required", "false");
    Orc__Attribute *attributes[] = { &id, &required };
    type.attributes = attributes;
    type.n_attributes = field->id ? G_N_ELEMENTS(attributes) : 0;
    add_type(out, &type);
}

void orc_footer_add_types(GString *out, const FormatField *fields, size_t field_count)
{
    g_autofree uint32_t *children = g_new(uint32_t, field_count);
    g_autofree char **names = g_new(char *, field_count);
    for (size_t i = 0; i < field_count; i++) {
        children[i] = (uint32_t)i + 1;
        names[i] = (char *)fields[i].name;
    }
    Orc__Type root = ORC__TYPE__INIT;
    root.kind = ORC__TYPE__KIND__STRUCT;
    root.n_children = root.n_names = field_count;
    root.children = children;
    root.names = names;
    add_type(out, &root);
    for (size_t i = 0; i < field_count; i++)
        add_field_type(out, &fields[i]);
}

void orc_footer_add_stripe(GString *out, const OrcStripe *stripe)
{
    Orc__Stripe item = ORC__STRIPE__INIT;
    item.offset = stripe->offset;
    item.index_length = stripe->index_length;
    item.data_length = stripe->data_length;
    item.footer_length = stripe->footer_length;
    item.rows = stripe->rows;
    Orc__Footer footer = ORC__FOOTER__INIT;
    footer.stripe = &item;
    append(out, &footer.base, 0);
}

void orc_footer_add_statistics(GString *out, const FormatField *field, const ColumnStatistics *statistics)
{
    StatisticsMessage parts;
    Orc__Footer footer = ORC__FOOTER__INIT;
    footer.statistics = statistics_message(&parts, field, statistics);
    append(out, &footer.base, string_bounds_length(statistics));
}

void orc_footer_add_totals(GString *out, uint64_t content_length, uint64_t rows)
{
    Orc__Footer footer = ORC__FOOTER__INIT;
    footer.has_header_length = footer.has_content_length = footer.has_rows = true;
    footer.has_row_index_stride = footer.has_writer = footer.has_calendar = true;
    footer.header_length = strlen(ORC_MAGIC);
    footer.content_length = content_length;
    footer.rows = rows;
    footer.row_index_stride = ORC_INDEX_STRIDE;
    footer.writer = WRITER_ID;
    footer.calendar = ORC__FOOTER__CALENDAR__PROLEPTIC_GREGORIAN;
    footer.software_version = (char *)FORMAT_WRITER_NAME " " MR3CTL_VERSION;
    append(out, &footer.base, 0);
}

void orc_postscript_append(GString *out, FormatCompression compression, size_t metadata_length, size_t footer_length)
{
    static const Orc__PostScript__Compression kinds[] = {
        [FORMAT_COMPRESSION_NONE] = ORC__POST_SCRIPT__COMPRESSION__NONE,
        [FORMAT_COMPRESSION_ZSTD] = ORC__POST_SCRIPT__COMPRESSION__ZSTD,
        [FORMAT_COMPRESSION_ZLIB] = ORC__POST_SCRIPT__COMPRESSION__ZLIB,
        [FORMAT_COMPRESSION_SNAPPY] = ORC__POST_SCRIPT__COMPRESSION__SNAPPY,
        [FORMAT_COMPRESSION_LZ4] = ORC__POST_SCRIPT__COMPRESSION__LZ4,
    };
    uint32_t version[] = { 0, 12 };
    Orc__PostScript postscript = ORC__POST_SCRIPT__INIT;
    postscript.footer_length = footer_length;
    postscript.compression = kinds[compression];
    postscript.block_size = ORC_BLOCK_SIZE;
    postscript.n_version = G_N_ELEMENTS(version);
    postscript.version = version;
    postscript.metadata_length = metadata_length;
    postscript.writer_version = WRITER_VERSION;
    postscript.magic = (char *)ORC_MAGIC;
    size_t start = out->len;
    append(out, &postscript.base, 0);
    g_string_append_c(out, (char)(out->len - start));
}

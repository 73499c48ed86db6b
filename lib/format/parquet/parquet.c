/* Writes Parquet. A file is laid out so:
 *
 *     "PAR1"
 *     for each row group, for each column: a dictionary page if there is a dictionary, then the data pages
 *     the column index of each column chunk, with the bounds and the count of NULLs of each page
 *     the offset index of each column chunk, with the place of each page
 *     the footer, with the schema, and the place and statistics of each column chunk
 *     the footer's length, and "PAR1"
 *
 * Pages go to the file at once, and values.h encodes their bodies. The indexes, and a record of each column chunk for
 * the footer, are kept until the file ends. All metadata is Thrift in the compact protocol, with the ids of fields.h.
 */
#include "base/bytes.h"
#include "format/encoder.h"
#include "format/parquet/fields.h"
#include "format/parquet/values.h"
#include "net/thrift/writer.h"

#define MAGIC "PAR1"

enum { FILE_VERSION = 1 };

/* Parquet's older LZ4 codec is deprecated, since readers disagree on its framing. */
static const int32_t codecs[] = {
    [FORMAT_COMPRESSION_NONE] = PARQUET_CODEC_UNCOMPRESSED, [FORMAT_COMPRESSION_SNAPPY] = PARQUET_CODEC_SNAPPY,
    [FORMAT_COMPRESSION_ZLIB] = PARQUET_CODEC_GZIP,         [FORMAT_COMPRESSION_ZSTD] = PARQUET_CODEC_ZSTD,
    [FORMAT_COMPRESSION_LZ4] = PARQUET_CODEC_LZ4_RAW,
};

typedef struct {
    size_t start, length;
} Span;

/* What the footer says of a column chunk. */
typedef struct {
    ColumnStatistics statistics;
    bool has_dictionary;
    uint64_t start, data_start, end; /* offsets in the file; a dictionary page lies between the first two */
    size_t uncompressed;             /* the bytes of its pages with their headers, were they not compressed */
    Span column_index, offset_index; /* within the writer's buffers of indexes */
} ChunkRecord;

typedef enum { BOUND_MIN, BOUND_MAX } Bound;

typedef struct {
    FormatOutputFile *output;
    FormatCompression compression;
    FormatCompressor *compressor;
    ParquetValues *values;
    const FormatField *fields;
    size_t field_count;
    GString *body, *compressed; /* of one page */
    GString *column_indexes, *offset_indexes;
    GArray *records; /* of ChunkRecord, by row group and then by column */
    GStringChunk *record_strings;
    ThriftWriter schema; /* the start of the footer, which every file shares */
} ParquetWriter;

static ParquetType physical_type(const FormatField *field)
{
    if (field->kind == FORMAT_VALUES_STRING)
        return PARQUET_TYPE_BYTE_ARRAY;
    /* Hive 3 reads decimals only from byte arrays. */
    if (field->type == FORMAT_TYPE_DECIMAL)
        return PARQUET_TYPE_FIXED_LEN_BYTE_ARRAY;
    return field->type == FORMAT_TYPE_BIGINT ? PARQUET_TYPE_INT64 : PARQUET_TYPE_INT32;
}

static int32_t value_encoding(const ChunkRecord *record)
{
    return record->has_dictionary ? PARQUET_ENCODING_PLAIN_DICTIONARY : PARQUET_ENCODING_PLAIN;
}

static int64_t null_count(const ColumnStatistics *statistics)
{
    return (int64_t)(statistics->rows - statistics->values);
}

static ThriftWriter begin_message(GString *out)
{
    ThriftWriter thrift = { .out = out, .compact = true };
    thrift_begin_struct(&thrift, THRIFT_ITEM);
    return thrift;
}

/* ---- The schema */

/* Says what a physical type stands for, twice: as a converted type for old readers, and as a logical type. */
static void write_annotation(ThriftWriter *thrift, const FormatField *field, int converted, int logical)
{
    bool decimal = field->type == FORMAT_TYPE_DECIMAL;
    thrift_write_i32(thrift, PARQUET_SCHEMA_CONVERTED_TYPE, converted);
    if (decimal) {
        thrift_write_i32(thrift, PARQUET_SCHEMA_SCALE, field->scale);
        thrift_write_i32(thrift, PARQUET_SCHEMA_PRECISION, field->width);
    }
    thrift_begin_struct(thrift, PARQUET_SCHEMA_LOGICAL_TYPE);
    thrift_begin_struct(thrift, logical);
    if (decimal) {
        thrift_write_i32(thrift, PARQUET_DECIMAL_SCALE, field->scale);
        thrift_write_i32(thrift, PARQUET_DECIMAL_PRECISION, field->width);
    }
    thrift_end_struct(thrift);
    thrift_end_struct(thrift);
}

static void write_schema_element(ThriftWriter *thrift, const FormatField *field)
{
    thrift_begin_struct(thrift, THRIFT_ITEM);
    thrift_write_i32(thrift, PARQUET_SCHEMA_TYPE, (int32_t)physical_type(field));
    if (field->type == FORMAT_TYPE_DECIMAL)
        thrift_write_i32(thrift, PARQUET_SCHEMA_TYPE_LENGTH, (int32_t)parquet_number_size(field));
    thrift_write_i32(thrift, PARQUET_SCHEMA_REPETITION_TYPE, PARQUET_REPETITION_OPTIONAL);
    thrift_write_string(thrift, PARQUET_SCHEMA_NAME, field->name);
    if (field->kind == FORMAT_VALUES_STRING)
        write_annotation(thrift, field, PARQUET_CONVERTED_UTF8, PARQUET_LOGICAL_STRING);
    else if (field->type == FORMAT_TYPE_DECIMAL)
        write_annotation(thrift, field, PARQUET_CONVERTED_DECIMAL, PARQUET_LOGICAL_DECIMAL);
    else if (field->type == FORMAT_TYPE_DATE)
        write_annotation(thrift, field, PARQUET_CONVERTED_DATE, PARQUET_LOGICAL_DATE);
    if (field->id)
        thrift_write_i32(thrift, PARQUET_SCHEMA_FIELD_ID, field->id);
    thrift_end_struct(thrift);
}

/* The schema is a list of elements: a root, and then its children. */
static void write_schema(ThriftWriter *thrift, const FormatField *fields, size_t field_count)
{
    thrift_write_i32(thrift, PARQUET_FILE_VERSION, FILE_VERSION);
    thrift_begin_list(thrift, PARQUET_FILE_SCHEMA, THRIFT_STRUCT, field_count + 1);
    thrift_begin_struct(thrift, THRIFT_ITEM);
    thrift_write_string(thrift, PARQUET_SCHEMA_NAME, "hive_schema");
    thrift_write_i32(thrift, PARQUET_SCHEMA_NUM_CHILDREN, (int32_t)field_count);
    thrift_end_struct(thrift);
    for (size_t i = 0; i < field_count; i++)
        write_schema_element(thrift, &fields[i]);
}

static void *create(FormatOutputFile *output, FormatCompression compression, const FormatField *fields,
                    size_t field_count)
{
    ParquetWriter *writer = g_new(ParquetWriter, 1);
    *writer = (ParquetWriter){
        .output = output,
        .compression = compression,
        .compressor = format_compressor_new(compression, true),
        .values = parquet_values_new(),
        .fields = fields,
        .field_count = field_count,
        .body = g_string_new(NULL),
        .compressed = g_string_new(NULL),
        .column_indexes = g_string_new(NULL),
        .offset_indexes = g_string_new(NULL),
        .records = g_array_new(false, false, sizeof(ChunkRecord)),
        .record_strings = g_string_chunk_new(4096),
        .schema = begin_message(g_string_new(NULL)),
    };
    write_schema(&writer->schema, fields, field_count);
    return writer;
}

static void destroy(void *state)
{
    ParquetWriter *writer = state;
    format_compressor_free(writer->compressor);
    parquet_values_free(writer->values);
    g_string_free(writer->body, true);
    g_string_free(writer->compressed, true);
    g_string_free(writer->column_indexes, true);
    g_string_free(writer->offset_indexes, true);
    g_array_unref(writer->records);
    g_string_chunk_free(writer->record_strings);
    g_string_free(writer->schema.out, true);
    g_free(writer);
}

/* ---- Pages and their indexes */

/* `count` is that of the rows, or of the dictionary's entries. */
static void write_page_header(GString *out, const ChunkRecord *record, ParquetPageType type, size_t count,
                              size_t uncompressed_size, size_t compressed_size)
{
    ThriftWriter thrift = begin_message(out);
    thrift_write_i32(&thrift, PARQUET_HEADER_TYPE, (int32_t)type);
    thrift_write_i32(&thrift, PARQUET_HEADER_UNCOMPRESSED_SIZE, (int32_t)uncompressed_size);
    thrift_write_i32(&thrift, PARQUET_HEADER_COMPRESSED_SIZE, (int32_t)compressed_size);
    if (type == PARQUET_DATA_PAGE) {
        thrift_begin_struct(&thrift, PARQUET_HEADER_DATA_PAGE);
        thrift_write_i32(&thrift, PARQUET_DATA_PAGE_NUM_VALUES, (int32_t)count);
        thrift_write_i32(&thrift, PARQUET_DATA_PAGE_ENCODING, value_encoding(record));
        thrift_write_i32(&thrift, PARQUET_DATA_PAGE_DEFINITION_LEVEL_ENCODING, PARQUET_ENCODING_RLE);
        thrift_write_i32(&thrift, PARQUET_DATA_PAGE_REPETITION_LEVEL_ENCODING, PARQUET_ENCODING_RLE);
    } else {
        thrift_begin_struct(&thrift, PARQUET_HEADER_DICTIONARY_PAGE);
        thrift_write_i32(&thrift, PARQUET_DICTIONARY_PAGE_NUM_VALUES, (int32_t)count);
        thrift_write_i32(&thrift, PARQUET_DICTIONARY_PAGE_ENCODING, value_encoding(record));
    }
    thrift_end_struct(&thrift);
    thrift_end_struct(&thrift);
}

/* Compresses the writer's `body` into the file as a page, and empties it. */
static void write_page(ParquetWriter *writer, ChunkRecord *record, ParquetPageType type, size_t count,
                       FormatCompressionHint hint)
{
    GString *body = writer->body, *out = writer->output->pending;
    uint8_t *compressed = bytes_reserve(writer->compressed, format_compress_bound(body->len));
    size_t size = format_compress_unchecked(writer->compressor, hint, body->str, body->len, compressed);

    size_t header_start = out->len;
    write_page_header(out, record, type, count, body->len, size);
    record->uncompressed += out->len - header_start + body->len;
    bytes_append(out, compressed, size);
    body->len = 0;
}

/* Writes the chunk's data pages, and its offset index as their places become known. */
static void write_data_pages(ParquetWriter *writer, ChunkRecord *record, const ColumnChunk *chunk)
{
    record->offset_index.start = writer->offset_indexes->len;
    ThriftWriter index = begin_message(writer->offset_indexes);
    thrift_begin_list(&index, PARQUET_OFFSET_INDEX_PAGE_LOCATIONS, THRIFT_STRUCT, chunk->page_count);
    for (size_t i = 0; i < chunk->page_count; i++) {
        uint64_t offset = format_output_offset(writer->output);
        FormatCompressionHint hint = parquet_values_append_page(writer->values, &chunk->pages[i], writer->body);
        write_page(writer, record, PARQUET_DATA_PAGE, chunk->pages[i].statistics.rows, hint);
        thrift_begin_struct(&index, THRIFT_ITEM);
        thrift_write_i64(&index, PARQUET_LOCATION_OFFSET, (int64_t)offset);
        thrift_write_i32(&index, PARQUET_LOCATION_COMPRESSED_SIZE,
                         (int32_t)(format_output_offset(writer->output) - offset));
        thrift_write_i64(&index, PARQUET_LOCATION_FIRST_ROW_INDEX, (int64_t)i * PARQUET_PAGE_ROWS);
        thrift_end_struct(&index);
    }
    thrift_end_struct(&index);
    record->offset_index.length = writer->offset_indexes->len - record->offset_index.start;
}

/* Writes the least or greatest value in the plain encoding, but with no length before a string. It is empty if there
 * are no values. */
static void write_bound(ThriftWriter *thrift, int id, const FormatField *field, const ColumnStatistics *statistics,
                        Bound bound)
{
    if (statistics->values == 0) {
        thrift_write_string(thrift, id, "");
    } else if (field->kind == FORMAT_VALUES_STRING) {
        FormatString string = bound == BOUND_MAX ? statistics->max_string : statistics->min_string;
        thrift_write_binary(thrift, id, string.bytes, string.length);
    } else {
        int64_t number = bound == BOUND_MAX ? statistics->max : statistics->min;
        IntVector one = { .data = &number, .count = 1, .is_int64 = true };
        uint8_t bytes[BYTES_SLACK];
        const uint8_t *end = parquet_put_numbers_unchecked(bytes, field, one);
        thrift_write_binary(thrift, id, bytes, (size_t)(end - bytes));
    }
}

static void write_page_bounds(ThriftWriter *thrift, int id, const ColumnChunk *chunk, Bound bound)
{
    thrift_begin_list(thrift, id, THRIFT_STRING, chunk->page_count);
    for (size_t i = 0; i < chunk->page_count; i++)
        write_bound(thrift, THRIFT_ITEM, chunk->field, &chunk->pages[i].statistics, bound);
}

static void write_column_index(ParquetWriter *writer, ChunkRecord *record, const ColumnChunk *chunk)
{
    const ColumnPage *first = chunk->pages, *end = first + chunk->page_count;
    record->column_index.start = writer->column_indexes->len;
    ThriftWriter thrift = begin_message(writer->column_indexes);
    thrift_begin_list(&thrift, PARQUET_COLUMN_INDEX_NULL_PAGES, THRIFT_BOOL, chunk->page_count);
    for (const ColumnPage *page = first; page < end; page++)
        thrift_write_bool(&thrift, THRIFT_ITEM, page->statistics.values == 0);
    write_page_bounds(&thrift, PARQUET_COLUMN_INDEX_MIN_VALUES, chunk, BOUND_MIN);
    write_page_bounds(&thrift, PARQUET_COLUMN_INDEX_MAX_VALUES, chunk, BOUND_MAX);
    thrift_write_i32(&thrift, PARQUET_COLUMN_INDEX_BOUNDARY_ORDER, PARQUET_BOUNDARY_UNORDERED);
    thrift_begin_list(&thrift, PARQUET_COLUMN_INDEX_NULL_COUNTS, THRIFT_I64, chunk->page_count);
    for (const ColumnPage *page = first; page < end; page++)
        thrift_write_i64(&thrift, THRIFT_ITEM, null_count(&page->statistics));
    thrift_end_struct(&thrift);
    record->column_index.length = writer->column_indexes->len - record->column_index.start;
}

static void begin_file(void *state)
{
    ParquetWriter *writer = state;
    writer->column_indexes->len = writer->offset_indexes->len = 0;
    g_array_set_size(writer->records, 0);
    g_string_chunk_clear(writer->record_strings);
    g_string_append(writer->output->pending, MAGIC);
}

static size_t add_column_chunk(void *state, G_GNUC_UNUSED size_t column, const ColumnChunk *chunk)
{
    ParquetWriter *writer = state;
    size_t entries = parquet_values_begin(writer->values, chunk);
    ChunkRecord record = {
        .statistics = chunk->statistics,
        .has_dictionary = entries > 0,
        .start = format_output_offset(writer->output),
    };
    column_statistics_copy_strings(&record.statistics, writer->record_strings);
    if (record.has_dictionary) {
        FormatCompressionHint hint = parquet_values_append_dictionary(writer->values, writer->body);
        write_page(writer, &record, PARQUET_DICTIONARY_PAGE, entries, hint);
    }
    record.data_start = format_output_offset(writer->output);
    write_data_pages(writer, &record, chunk);
    record.end = format_output_offset(writer->output);
    write_column_index(writer, &record, chunk);
    g_array_append_val(writer->records, record);
    return record.end - record.start;
}

/* ---- The footer */

/* Presto reads only the deprecated bounds, and its old versions take missing ones for 0. Those bounds are compared as
 * signed, which is wrong for byte arrays, so only integers get them. */
static void write_statistics(ThriftWriter *thrift, const FormatField *field, const ColumnStatistics *statistics)
{
    thrift_begin_struct(thrift, PARQUET_COLUMN_STATISTICS);
    bool is_integer = physical_type(field) == PARQUET_TYPE_INT32 || physical_type(field) == PARQUET_TYPE_INT64;
    if (statistics->values > 0 && is_integer) {
        write_bound(thrift, PARQUET_STATISTICS_DEPRECATED_MAX, field, statistics, BOUND_MAX);
        write_bound(thrift, PARQUET_STATISTICS_DEPRECATED_MIN, field, statistics, BOUND_MIN);
    }
    thrift_write_i64(thrift, PARQUET_STATISTICS_NULL_COUNT, null_count(statistics));
    if (statistics->values > 0) {
        write_bound(thrift, PARQUET_STATISTICS_MAX_VALUE, field, statistics, BOUND_MAX);
        write_bound(thrift, PARQUET_STATISTICS_MIN_VALUE, field, statistics, BOUND_MIN);
    }
    thrift_end_struct(thrift);
}

static void write_column_metadata(const ParquetWriter *writer, ThriftWriter *thrift, const FormatField *field,
                                  const ChunkRecord *record)
{
    thrift_write_i32(thrift, PARQUET_COLUMN_TYPE, (int32_t)physical_type(field));
    thrift_begin_list(thrift, PARQUET_COLUMN_ENCODINGS, THRIFT_I32, 2);
    thrift_write_i32(thrift, THRIFT_ITEM, value_encoding(record));
    thrift_write_i32(thrift, THRIFT_ITEM, PARQUET_ENCODING_RLE);
    thrift_begin_list(thrift, PARQUET_COLUMN_PATH_IN_SCHEMA, THRIFT_STRING, 1);
    thrift_write_string(thrift, THRIFT_ITEM, field->name);
    thrift_write_i32(thrift, PARQUET_COLUMN_CODEC, codecs[writer->compression]);
    thrift_write_i64(thrift, PARQUET_COLUMN_NUM_VALUES, (int64_t)record->statistics.rows);
    thrift_write_i64(thrift, PARQUET_COLUMN_TOTAL_UNCOMPRESSED_SIZE, (int64_t)record->uncompressed);
    thrift_write_i64(thrift, PARQUET_COLUMN_TOTAL_COMPRESSED_SIZE, (int64_t)(record->end - record->start));
    thrift_write_i64(thrift, PARQUET_COLUMN_DATA_PAGE_OFFSET, (int64_t)record->data_start);
    if (record->has_dictionary)
        thrift_write_i64(thrift, PARQUET_COLUMN_DICTIONARY_PAGE_OFFSET, (int64_t)record->start);
    write_statistics(thrift, field, &record->statistics);
}

/* The column indexes start at `indexes_start` in the file, and the offset indexes follow them. */
static void write_column_chunk(const ParquetWriter *writer, ThriftWriter *thrift, const FormatField *field,
                               const ChunkRecord *record, uint64_t indexes_start)
{
    uint64_t column_index_start = indexes_start + record->column_index.start;
    uint64_t offset_index_start = indexes_start + writer->column_indexes->len + record->offset_index.start;
    thrift_begin_struct(thrift, THRIFT_ITEM);
    thrift_write_i64(thrift, PARQUET_CHUNK_FILE_OFFSET, 0); /* it is required, but deprecated */
    thrift_begin_struct(thrift, PARQUET_CHUNK_META_DATA);
    write_column_metadata(writer, thrift, field, record);
    thrift_end_struct(thrift);
    thrift_write_i64(thrift, PARQUET_CHUNK_OFFSET_INDEX_OFFSET, (int64_t)offset_index_start);
    thrift_write_i32(thrift, PARQUET_CHUNK_OFFSET_INDEX_LENGTH, (int32_t)record->offset_index.length);
    thrift_write_i64(thrift, PARQUET_CHUNK_COLUMN_INDEX_OFFSET, (int64_t)column_index_start);
    thrift_write_i32(thrift, PARQUET_CHUNK_COLUMN_INDEX_LENGTH, (int32_t)record->column_index.length);
    thrift_end_struct(thrift);
}

/* `records` has one for each field. */
static void write_row_group(const ParquetWriter *writer, ThriftWriter *thrift, const ChunkRecord *records,
                            uint64_t indexes_start)
{
    const ChunkRecord *first = &records[0], *last = &records[writer->field_count - 1];
    size_t uncompressed = 0;
    thrift_begin_struct(thrift, THRIFT_ITEM);
    thrift_begin_list(thrift, PARQUET_ROW_GROUP_COLUMNS, THRIFT_STRUCT, writer->field_count);
    for (size_t i = 0; i < writer->field_count; i++) {
        write_column_chunk(writer, thrift, &writer->fields[i], &records[i], indexes_start);
        uncompressed += records[i].uncompressed;
    }
    thrift_write_i64(thrift, PARQUET_ROW_GROUP_TOTAL_BYTE_SIZE, (int64_t)uncompressed);
    thrift_write_i64(thrift, PARQUET_ROW_GROUP_NUM_ROWS, (int64_t)first->statistics.rows);
    thrift_write_i64(thrift, PARQUET_ROW_GROUP_FILE_OFFSET, (int64_t)first->start);
    thrift_write_i64(thrift, PARQUET_ROW_GROUP_TOTAL_COMPRESSED_SIZE, (int64_t)(last->end - first->start));
    thrift_end_struct(thrift);
}

/* Readers ignore the bounds of strings and decimals unless each column is said to have its type's order. */
static void write_column_orders(ThriftWriter *thrift, size_t field_count)
{
    thrift_begin_list(thrift, PARQUET_FILE_COLUMN_ORDERS, THRIFT_STRUCT, field_count);
    for (size_t i = 0; i < field_count; i++) {
        thrift_begin_struct(thrift, THRIFT_ITEM);
        thrift_begin_struct(thrift, PARQUET_COLUMN_ORDER_TYPE_ORDER);
        thrift_end_struct(thrift);
        thrift_end_struct(thrift);
    }
}

static void end_file(void *state)
{
    ParquetWriter *writer = state;
    uint64_t indexes_start = format_output_offset(writer->output);
    format_output_write(writer->output, writer->column_indexes);
    format_output_write(writer->output, writer->offset_indexes);

    GString *out = writer->output->pending;
    size_t start = out->len, rows = 0;
    /* The footer goes on from where the schema stopped, so it takes both its bytes and the state of its writer. */
    ThriftWriter thrift = writer->schema;
    thrift.out = g_string_append_len(out, writer->schema.out->str, (gssize)writer->schema.out->len);
    for (size_t first = 0; first < writer->records->len; first += writer->field_count)
        rows += g_array_index(writer->records, ChunkRecord, first).statistics.rows;
    thrift_write_i64(&thrift, PARQUET_FILE_NUM_ROWS, (int64_t)rows);
    thrift_begin_list(&thrift, PARQUET_FILE_ROW_GROUPS, THRIFT_STRUCT, writer->records->len / writer->field_count);
    for (size_t first = 0; first < writer->records->len; first += writer->field_count)
        write_row_group(writer, &thrift, &g_array_index(writer->records, ChunkRecord, first), indexes_start);
    thrift_write_string(&thrift, PARQUET_FILE_CREATED_BY, FORMAT_WRITER_NAME " version " MR3CTL_VERSION);
    write_column_orders(&thrift, writer->field_count);
    thrift_end_struct(&thrift);

    uint32_t length = (uint32_t)(out->len - start);
    bytes_append(out, &length, sizeof length);
    g_string_append(out, MAGIC);
}

static const FormatEncoder encoder = {
    .page_rows = PARQUET_PAGE_ROWS,
    .create = create,
    .destroy = destroy,
    .begin_file = begin_file,
    .add_column_chunk = add_column_chunk,
    .end_file = end_file,
};

const Format format_parquet = {
    .name = "parquet",
    .extension = ".parquet",
    .serde = "org.apache.hadoop.hive.ql.io.parquet.serde.ParquetHiveSerDe",
    .input_format = "org.apache.hadoop.hive.ql.io.parquet.MapredParquetInputFormat",
    .output_format = "org.apache.hadoop.hive.ql.io.parquet.MapredParquetOutputFormat",
    .input_format_word = "ParquetInputFormat",
    .compressible = true,
    .hive3_compression = FORMAT_COMPRESSION_SNAPPY,
    .encoder = &encoder,
};

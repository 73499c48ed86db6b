/* Writes Parquet: a row group for each group, then the page indexes and the footer. The numbers before Thrift values
 * are field ids from the specification's parquet.thrift, and the comments name them. */
#include "base/bytes.h"
#include "format/encoder.h"
#include "format/parquet/values.h"
#include "net/thrift/writer.h"

#define MAGIC "PAR1"

enum { INT32 = 1, INT64 = 2, BYTE_ARRAY = 6, FIXED_LEN_BYTE_ARRAY = 7 };
enum { CONVERTED_UTF8 = 0, CONVERTED_DECIMAL = 5, CONVERTED_DATE = 6 };
enum { LOGICAL_STRING = 1, LOGICAL_DECIMAL = 5, LOGICAL_DATE = 6 };
enum { PLAIN = 0, PLAIN_DICTIONARY = 2, RLE = 3 };
enum { DATA_PAGE = 0, DICTIONARY_PAGE = 2 };
enum { OPTIONAL = 1, UNORDERED = 0 };

/* Number 7 is LZ4_RAW. The older LZ4 is deprecated, since readers disagree on its framing. */
static const int32_t codecs[] = {
    [FORMAT_COMPRESSION_NONE] = 0, [FORMAT_COMPRESSION_SNAPPY] = 1, [FORMAT_COMPRESSION_ZLIB] = 2,
    [FORMAT_COMPRESSION_ZSTD] = 6, [FORMAT_COMPRESSION_LZ4] = 7,
};

typedef struct {
    size_t start, length;
} Span;

/* What the footer says of a column chunk. */
typedef struct {
    ColumnStatistics statistics;
    bool dictionary;
    uint64_t start, data_start, end;
    size_t uncompressed;
    Span column_index, offset_index; /* within their buffers */
} ChunkRecord;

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

/* Hive 3 reads decimals only from byte arrays. */
static int32_t physical_type(const FormatField *field)
{
    if (field->kind == FORMAT_VALUES_STRING)
        return BYTE_ARRAY;
    return field->type == FORMAT_TYPE_DECIMAL  ? FIXED_LEN_BYTE_ARRAY
           : field->type == FORMAT_TYPE_BIGINT ? INT64
                                               : INT32;
}

static ThriftWriter begin_message(GString *out)
{
    ThriftWriter thrift = { .out = out, .compact = true };
    thrift_begin_struct(&thrift, THRIFT_ITEM);
    return thrift;
}

/* ---- The schema */

static void write_annotation(ThriftWriter *thrift, const FormatField *field, int converted, int logical)
{
    bool decimal = field->type == FORMAT_TYPE_DECIMAL;
    thrift_write_i32(thrift, 6, converted);
    if (decimal) {
        thrift_write_i32(thrift, 7, field->scale);
        thrift_write_i32(thrift, 8, field->width);
    }
    thrift_begin_struct(thrift, 10); /* logicalType */
    thrift_begin_struct(thrift, logical);
    if (decimal) {
        thrift_write_i32(thrift, 1, field->scale);
        thrift_write_i32(thrift, 2, field->width);
    }
    thrift_end_struct(thrift);
    thrift_end_struct(thrift);
}

static void write_schema_element(ThriftWriter *thrift, const FormatField *field)
{
    thrift_begin_struct(thrift, THRIFT_ITEM);
    thrift_write_i32(thrift, 1, physical_type(field));
    if (field->type == FORMAT_TYPE_DECIMAL)
        thrift_write_i32(thrift, 2, (int32_t)parquet_number_size(field)); /* type_length */
    thrift_write_i32(thrift, 3, OPTIONAL);
    thrift_write_string(thrift, 4, field->name);
    if (field->kind == FORMAT_VALUES_STRING)
        write_annotation(thrift, field, CONVERTED_UTF8, LOGICAL_STRING);
    else if (field->type == FORMAT_TYPE_DECIMAL)
        write_annotation(thrift, field, CONVERTED_DECIMAL, LOGICAL_DECIMAL);
    else if (field->type == FORMAT_TYPE_DATE)
        write_annotation(thrift, field, CONVERTED_DATE, LOGICAL_DATE);
    thrift_end_struct(thrift);
}

static void write_schema(ThriftWriter *thrift, const FormatField *fields, size_t field_count)
{
    thrift_write_i32(thrift, 1, 1); /* version */
    thrift_begin_list(thrift, 2, THRIFT_STRUCT, field_count + 1);
    thrift_begin_struct(thrift, THRIFT_ITEM);
    thrift_write_string(thrift, 4, "hive_schema");
    thrift_write_i32(thrift, 5, (int32_t)field_count); /* num_children */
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

/* Moves the body to the file. `count` is of rows or of the dictionary's entries. */
static void write_page(ParquetWriter *writer, ChunkRecord *record, int type, size_t count, FormatCompressionHint hint)
{
    GString *body = writer->body, *out = writer->output->pending;
    uint8_t *compressed = bytes_reserve(writer->compressed, format_compress_bound(body->len));
    size_t size = format_compress_unchecked(writer->compressor, hint, body->str, body->len, compressed),
           start = out->len;

    ThriftWriter thrift = begin_message(out);
    thrift_write_i32(&thrift, 1, type);
    thrift_write_i32(&thrift, 2, (int32_t)body->len); /* uncompressed_page_size */
    thrift_write_i32(&thrift, 3, (int32_t)size);
    thrift_begin_struct(&thrift, type == DATA_PAGE ? 5 : 7); /* the header of that type */
    thrift_write_i32(&thrift, 1, (int32_t)count);
    thrift_write_i32(&thrift, 2, record->dictionary ? PLAIN_DICTIONARY : PLAIN);
    if (type == DATA_PAGE) {
        thrift_write_i32(&thrift, 3, RLE); /* definition_level_encoding */
        thrift_write_i32(&thrift, 4, RLE); /* repetition_level_encoding */
    }
    thrift_end_struct(&thrift);
    thrift_end_struct(&thrift);

    record->uncompressed += out->len - start + body->len;
    bytes_append(out, compressed, size);
    body->len = 0;
}

static void write_data_pages(ParquetWriter *writer, ChunkRecord *record, const ColumnChunk *chunk)
{
    record->offset_index.start = writer->offset_indexes->len;
    ThriftWriter index = begin_message(writer->offset_indexes);
    thrift_begin_list(&index, 1, THRIFT_STRUCT, chunk->page_count); /* page_locations */
    for (size_t i = 0; i < chunk->page_count; i++) {
        uint64_t offset = format_output_offset(writer->output);
        FormatCompressionHint hint = parquet_values_append_page(writer->values, &chunk->pages[i], writer->body);
        write_page(writer, record, DATA_PAGE, chunk->pages[i].statistics.rows, hint);
        thrift_begin_struct(&index, THRIFT_ITEM);
        thrift_write_i64(&index, 1, (int64_t)offset);
        thrift_write_i32(&index, 2, (int32_t)(format_output_offset(writer->output) - offset));
        thrift_write_i64(&index, 3, (int64_t)i * PARQUET_PAGE_ROWS); /* first_row_index */
        thrift_end_struct(&index);
    }
    thrift_end_struct(&index);
    record->offset_index.length = writer->offset_indexes->len - record->offset_index.start;
}

/* The least or greatest value, plain and without a length; empty if there is none. */
static void write_bound(ThriftWriter *thrift, int id, const FormatField *field, const ColumnStatistics *statistics,
                        bool greatest)
{
    uint8_t bytes[BYTES_SLACK];
    int64_t number = greatest ? statistics->max : statistics->min;
    FormatString string = greatest ? statistics->max_string : statistics->min_string;
    if (statistics->values == 0)
        thrift_write_string(thrift, id, "");
    else if (field->kind == FORMAT_VALUES_STRING)
        thrift_write_binary(thrift, id, string.bytes, string.length);
    else
        thrift_write_binary(
            thrift, id, bytes,
            (size_t)(parquet_put_numbers_unchecked(bytes, field, (IntVector){ &number, 1, true }) - bytes));
}

static void write_column_index(ParquetWriter *writer, ChunkRecord *record, const ColumnChunk *chunk)
{
    const ColumnPage *first = chunk->pages, *end = first + chunk->page_count;
    record->column_index.start = writer->column_indexes->len;
    ThriftWriter thrift = begin_message(writer->column_indexes);
    thrift_begin_list(&thrift, 1, THRIFT_BOOL, chunk->page_count); /* null_pages */
    for (const ColumnPage *page = first; page < end; page++)
        thrift_write_bool(&thrift, THRIFT_ITEM, page->statistics.values == 0);
    for (int greatest = 0; greatest <= 1; greatest++) {
        thrift_begin_list(&thrift, 2 + greatest, THRIFT_STRING, chunk->page_count); /* min_values, max_values */
        for (const ColumnPage *page = first; page < end; page++)
            write_bound(&thrift, THRIFT_ITEM, chunk->field, &page->statistics, greatest);
    }
    thrift_write_i32(&thrift, 4, UNORDERED);                      /* boundary_order */
    thrift_begin_list(&thrift, 5, THRIFT_I64, chunk->page_count); /* null_counts */
    for (const ColumnPage *page = first; page < end; page++)
        thrift_write_i64(&thrift, THRIFT_ITEM, (int64_t)(page->statistics.rows - page->statistics.values));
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

static void add_column_chunk(void *state, G_GNUC_UNUSED size_t column, const ColumnChunk *chunk)
{
    ParquetWriter *writer = state;
    size_t entries = parquet_values_begin(writer->values, chunk);
    ChunkRecord record = { chunk->statistics, .dictionary = entries > 0,
                           .start = format_output_offset(writer->output) };
    column_statistics_copy_strings(&record.statistics, writer->record_strings);
    if (record.dictionary)
        write_page(writer, &record, DICTIONARY_PAGE, entries,
                   parquet_values_append_dictionary(writer->values, writer->body));
    record.data_start = format_output_offset(writer->output);
    write_data_pages(writer, &record, chunk);
    record.end = format_output_offset(writer->output);
    write_column_index(writer, &record, chunk);
    g_array_append_val(writer->records, record);
}

/* ---- The footer */

/* Presto reads only the deprecated bounds, and old versions take missing ones for 0. They are in signed order, which
 * is wrong for byte arrays. */
static void write_statistics(ThriftWriter *thrift, const FormatField *field, const ColumnStatistics *statistics)
{
    thrift_begin_struct(thrift, 12);
    if (statistics->values > 0 && (physical_type(field) == INT32 || physical_type(field) == INT64)) {
        write_bound(thrift, 1, field, statistics, true);  /* max */
        write_bound(thrift, 2, field, statistics, false); /* min */
    }
    thrift_write_i64(thrift, 3, (int64_t)(statistics->rows - statistics->values)); /* null_count */
    if (statistics->values > 0) {
        write_bound(thrift, 5, field, statistics, true);  /* max_value */
        write_bound(thrift, 6, field, statistics, false); /* min_value */
    }
    thrift_end_struct(thrift);
}

static void write_column_metadata(const ParquetWriter *writer, ThriftWriter *thrift, const FormatField *field,
                                  const ChunkRecord *record)
{
    thrift_write_i32(thrift, 1, physical_type(field));
    thrift_begin_list(thrift, 2, THRIFT_I32, 2); /* encodings */
    thrift_write_i32(thrift, THRIFT_ITEM, record->dictionary ? PLAIN_DICTIONARY : PLAIN);
    thrift_write_i32(thrift, THRIFT_ITEM, RLE);
    thrift_begin_list(thrift, 3, THRIFT_STRING, 1); /* path_in_schema */
    thrift_write_string(thrift, THRIFT_ITEM, field->name);
    thrift_write_i32(thrift, 4, codecs[writer->compression]);
    thrift_write_i64(thrift, 5, (int64_t)record->statistics.rows); /* num_values */
    thrift_write_i64(thrift, 6, (int64_t)record->uncompressed);
    thrift_write_i64(thrift, 7, (int64_t)(record->end - record->start)); /* total_compressed_size */
    thrift_write_i64(thrift, 9, (int64_t)record->data_start);
    if (record->dictionary)
        thrift_write_i64(thrift, 11, (int64_t)record->start); /* dictionary_page_offset */
    write_statistics(thrift, field, &record->statistics);
}

/* An index's offset, and under the next id its length. */
static void write_span(ThriftWriter *thrift, int id, uint64_t origin, Span span)
{
    thrift_write_i64(thrift, id, (int64_t)(origin + span.start));
    thrift_write_i32(thrift, id + 1, (int32_t)span.length);
}

static void write_row_group(const ParquetWriter *writer, ThriftWriter *thrift, const ChunkRecord *records,
                            uint64_t indexes_start)
{
    size_t uncompressed = 0;
    thrift_begin_struct(thrift, THRIFT_ITEM);
    thrift_begin_list(thrift, 1, THRIFT_STRUCT, writer->field_count); /* columns */
    for (size_t i = 0; i < writer->field_count; i++) {
        thrift_begin_struct(thrift, THRIFT_ITEM);
        thrift_write_i64(thrift, 2, 0); /* file_offset, which is deprecated */
        thrift_begin_struct(thrift, 3);
        write_column_metadata(writer, thrift, &writer->fields[i], &records[i]);
        thrift_end_struct(thrift);
        write_span(thrift, 4, indexes_start + writer->column_indexes->len, records[i].offset_index);
        write_span(thrift, 6, indexes_start, records[i].column_index);
        thrift_end_struct(thrift);
        uncompressed += records[i].uncompressed;
    }
    thrift_write_i64(thrift, 2, (int64_t)uncompressed); /* total_byte_size */
    thrift_write_i64(thrift, 3, (int64_t)records->statistics.rows);
    thrift_write_i64(thrift, 5, (int64_t)records->start);                                          /* file_offset */
    thrift_write_i64(thrift, 6, (int64_t)(records[writer->field_count - 1].end - records->start)); /* compressed */
    thrift_end_struct(thrift);
}

/* Readers ignore the bounds of strings and decimals unless each column is said to have its type's order. */
static void write_column_orders(ThriftWriter *thrift, size_t field_count)
{
    thrift_begin_list(thrift, 7, THRIFT_STRUCT, field_count);
    for (size_t i = 0; i < field_count; i++) {
        thrift_begin_struct(thrift, THRIFT_ITEM);
        thrift_begin_struct(thrift, 1); /* TYPE_ORDER */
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
    ThriftWriter thrift = writer->schema;
    thrift.out = g_string_append_len(out, writer->schema.out->str, (gssize)writer->schema.out->len);
    for (size_t first = 0; first < writer->records->len; first += writer->field_count)
        rows += g_array_index(writer->records, ChunkRecord, first).statistics.rows;
    thrift_write_i64(&thrift, 3, (int64_t)rows);
    thrift_begin_list(&thrift, 4, THRIFT_STRUCT, writer->records->len / writer->field_count); /* row_groups */
    for (size_t first = 0; first < writer->records->len; first += writer->field_count)
        write_row_group(writer, &thrift, &g_array_index(writer->records, ChunkRecord, first), indexes_start);
    thrift_write_string(&thrift, 6, FORMAT_WRITER_NAME " version " MR3CTL_VERSION); /* created_by */
    write_column_orders(&thrift, writer->field_count);
    thrift_end_struct(&thrift);

    uint32_t length = (uint32_t)(out->len - start);
    bytes_append(out, &length, sizeof length);
    g_string_append(out, MAGIC);
}

static const FormatEncoder encoder = {
    .page_rows = PARQUET_PAGE_ROWS,
    .row_group_memory = FORMAT_ROW_GROUP_MEMORY,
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

/* Writes ORC 0.12: a stripe for each group, and in it the streams of each column. */
#include "base/bytes.h"
#include "format/encoder.h"
#include "format/orc/metadata.h"
#include "format/orc/rle.h"
#include "format/vector/int_pack.h"

enum {
    MAX_PAGES = ROW_GROUP_MAX_ROWS / ORC_INDEX_STRIDE,
    BLOCK_HEADER = 3,
    WORTH_MATCHING = 256, /* bytes, below which the compressor's fixed cost buys too little */
    WORTH_CODING = 4096,
    LENGTH_BLOCK = 2048,
};

/* Buffers, by what they gather. */
enum {
    RAW, /* one stream, before compression */
    INDEX,
    DATA,
    INDEX_STREAMS, /* three parts of the stripe's footer */
    DATA_STREAMS,
    ENCODINGS,
    STRIPE_STATISTICS,
    METADATA,
    FOOTER,
    TYPES, /* the part of the footer that every file shares */
    BUFFERS
};

typedef struct {
    FormatOutputFile *output;
    FormatCompression compression;
    FormatCompressor *compressor;
    const FormatField *fields;
    size_t field_count;
    GString *buffers[BUFFERS];
    uint64_t rows;
    ColumnStatistics *totals; /* of the file, by field */
    GStringChunk *total_strings;

    /* The column being written. */
    size_t column;
    const ColumnChunk *chunk;
    OrcPositions positions[MAX_PAGES];
} OrcWriter;

/* A stream that has something for each page. */
typedef struct {
    Orc__Stream__Kind kind;
    void (*encode)(GString *out, const ColumnChunk *chunk, const ColumnPage *page);
    size_t decoder_positions; /* how many numbers locate a value within a run; a page starts a run, so they are 0 */
    FormatCompressionHint hint;
} StreamType;

static void *create(FormatOutputFile *output, FormatCompression compression, const FormatField *fields,
                    size_t field_count)
{
    OrcWriter *writer = g_new0(OrcWriter, 1);
    writer->output = output;
    writer->compression = compression;
    writer->compressor = format_compressor_new(compression, false);
    writer->fields = fields;
    writer->field_count = field_count;
    for (size_t i = 0; i < BUFFERS; i++)
        writer->buffers[i] = g_string_new(NULL);
    writer->totals = g_new(ColumnStatistics, field_count);
    writer->total_strings = g_string_chunk_new(4096);
    orc_footer_add_types(writer->buffers[TYPES], fields, field_count);
    return writer;
}

static void destroy(void *state)
{
    OrcWriter *writer = state;
    format_compressor_free(writer->compressor);
    for (size_t i = 0; i < BUFFERS; i++)
        g_string_free(writer->buffers[i], true);
    g_free(writer->totals);
    g_string_chunk_free(writer->total_strings);
    g_free(writer);
}

/* ---- Compression */

static bool worth_compressing(FormatCompressionHint hint, size_t length)
{
    return hint != FORMAT_HINT_RANDOM && length >= (hint == FORMAT_HINT_SKEWED ? WORTH_CODING : WORTH_MATCHING);
}

/* A block that shrinks by less than a sixteenth is stored, which spares its readers the work. */
static void put_block(OrcWriter *writer, GString *out, const char *bytes, size_t length, FormatCompressionHint hint)
{
    uint8_t *header = bytes_reserve(out, BLOCK_HEADER + format_compress_bound(length)), *body = header + BLOCK_HEADER;
    size_t size = worth_compressing(hint, length)
                      ? format_compress_unchecked(writer->compressor, hint, bytes, length, body)
                      : length;
    bool stored = size >= length - length / 16;
    if (stored)
        memcpy(body, bytes, size = length);
    size_t word = size << 1 | stored;
    memcpy(header, &word, BLOCK_HEADER);
    bytes_commit(out, body + size);
}

static void add_position(OrcPositions *positions, uint64_t number)
{
    positions->numbers[positions->count++] = number;
}

/* Moves `raw` to `out` and returns the length it has there. The column's pages start at `starts` in it. */
static size_t put_stream(OrcWriter *writer, GString *out, GString *raw, FormatCompressionHint hint,
                         const size_t *starts, size_t pages)
{
    size_t origin = out->len, page = 0;
    if (writer->compression == FORMAT_COMPRESSION_NONE) {
        for (; page < pages; page++)
            add_position(&writer->positions[page], starts[page]);
        bytes_append(out, raw->str, raw->len);
    }
    for (size_t first = 0; writer->compression != FORMAT_COMPRESSION_NONE && (first < raw->len || page < pages);
         first += ORC_BLOCK_SIZE) {
        for (; page < pages && starts[page] < first + ORC_BLOCK_SIZE; page++) {
            add_position(&writer->positions[page], out->len - origin);
            add_position(&writer->positions[page], starts[page] - first);
        }
        if (first < raw->len)
            put_block(writer, out, raw->str + first, MIN(ORC_BLOCK_SIZE, raw->len - first), hint);
    }
    raw->len = 0;
    return out->len - origin;
}

static size_t put_message(OrcWriter *writer, GString *out, GString *raw)
{
    return put_stream(writer, out, raw, FORMAT_HINT_REPEATING, NULL, 0);
}

/* ---- Streams */

static void encode_present(GString *out, G_GNUC_UNUSED const ColumnChunk *chunk, const ColumnPage *page)
{
    orc_rle_append_present(out, page);
}

static void encode_integers(GString *out, const ColumnChunk *chunk, const ColumnPage *page)
{
    orc_rle_append_page(out, page, !chunk->dictionary);
}

static void encode_decimals(GString *out, G_GNUC_UNUSED const ColumnChunk *chunk, const ColumnPage *page)
{
    uint8_t *at = bytes_reserve(out, page->values.count * 5);
    bytes_commit(
        out,
        KERNEL_PICK(int_pack_kernels)->varints(at, page->values, MAX(page->statistics.max, -page->statistics.min)));
}

static void encode_scales(GString *out, const ColumnChunk *chunk, const ColumnPage *page)
{
    orc_rle_append_repeated(out, chunk->field->scale, page->values.count, true);
}

/* The chunk's texts that `numbers` picks, or all of them. */
static void append_strings(GString *out, const FormatString *strings, const int32_t *numbers, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        FormatString string = strings[numbers ? (size_t)numbers[i] : i];
        bytes_append(out, string.bytes, string.length);
    }
}

static void append_lengths(GString *out, const FormatString *strings, const int32_t *numbers, size_t count)
{
    for (size_t first = 0; first < count; first += LENGTH_BLOCK) {
        int32_t lengths[LENGTH_BLOCK + INT_VECTOR_PADDING];
        IntVector block = { lengths, MIN(LENGTH_BLOCK, count - first) };
        for (size_t i = 0; i < block.count; i++)
            lengths[i] = (int32_t)strings[numbers ? (size_t)numbers[first + i] : first + i].length;
        IntVectorShape shape = KERNEL_PICK(int_vector_kernels)->measure(block);
        orc_rle_append_integers(out, block, shape.min, shape.max, false);
    }
}

static void encode_strings(GString *out, const ColumnChunk *chunk, const ColumnPage *page)
{
    append_strings(out, chunk->strings, page->values.data, page->values.count);
}

static void encode_lengths(GString *out, const ColumnChunk *chunk, const ColumnPage *page)
{
    append_lengths(out, chunk->strings, page->values.data, page->values.count);
}

static const StreamType present_stream = { ORC__STREAM__KIND__PRESENT, encode_present, 2, FORMAT_HINT_SKEWED };
static const StreamType integer_stream = { ORC__STREAM__KIND__DATA, encode_integers, 1, FORMAT_HINT_REPEATING };
static const StreamType decimal_stream = { ORC__STREAM__KIND__DATA, encode_decimals, 0, FORMAT_HINT_RANDOM };
static const StreamType scale_stream = { ORC__STREAM__KIND__SECONDARY, encode_scales, 1, FORMAT_HINT_REPEATING };
static const StreamType string_stream = { ORC__STREAM__KIND__DATA, encode_strings, 0, FORMAT_HINT_TEXT };
static const StreamType length_stream = { ORC__STREAM__KIND__LENGTH, encode_lengths, 1, FORMAT_HINT_TEXT };

static void end_stream(OrcWriter *writer, Orc__Stream__Kind kind, FormatCompressionHint hint, const size_t *starts,
                       size_t pages)
{
    size_t length = put_stream(writer, writer->buffers[DATA], writer->buffers[RAW], hint, starts, pages);
    orc_stripe_footer_add_stream(writer->buffers[DATA_STREAMS], writer->column, kind, length);
}

/* Amounts are noise, unless they repeat or most are so small that they must be zeros. */
static FormatCompressionHint decimal_hint(const ColumnChunk *chunk, size_t length)
{
    return chunk->has_runs                         ? FORMAT_HINT_TEXT
           : length < 2 * chunk->statistics.values ? FORMAT_HINT_SKEWED
                                                   : FORMAT_HINT_RANDOM;
}

static void write_stream(OrcWriter *writer, const StreamType *type)
{
    const ColumnChunk *chunk = writer->chunk;
    GString *raw = writer->buffers[RAW];
    size_t starts[MAX_PAGES];
    for (size_t page = 0; page < chunk->page_count; page++) {
        starts[page] = raw->len;
        type->encode(raw, chunk, &chunk->pages[page]);
    }
    FormatCompressionHint hint = type == &decimal_stream ? decimal_hint(chunk, raw->len) : type->hint;
    end_stream(writer, type->kind, hint, starts, chunk->page_count);
    for (size_t page = 0; page < chunk->page_count; page++)
        for (size_t i = 0; i < type->decoder_positions; i++)
            add_position(&writer->positions[page], 0);
}

static void write_dictionary(OrcWriter *writer)
{
    append_lengths(writer->buffers[RAW], writer->chunk->strings, NULL, writer->chunk->string_count);
    end_stream(writer, ORC__STREAM__KIND__LENGTH, FORMAT_HINT_TEXT, NULL, 0);
    append_strings(writer->buffers[RAW], writer->chunk->strings, NULL, writer->chunk->string_count);
    end_stream(writer, ORC__STREAM__KIND__DICTIONARY_DATA, FORMAT_HINT_TEXT, NULL, 0);
}

static void write_streams(OrcWriter *writer)
{
    const ColumnChunk *chunk = writer->chunk;
    if (chunk->statistics.values < chunk->statistics.rows)
        write_stream(writer, &present_stream);
    if (chunk->field->type == FORMAT_TYPE_DECIMAL) {
        write_stream(writer, &decimal_stream);
        write_stream(writer, &scale_stream);
    } else if (chunk->field->kind == FORMAT_VALUES_STRING && !chunk->dictionary) {
        write_stream(writer, &string_stream);
        write_stream(writer, &length_stream);
    } else {
        write_stream(writer, &integer_stream);
    }
    if (chunk->dictionary)
        write_dictionary(writer);
}

/* ---- Columns, stripes and the file */

/* Without a field, writes the struct of all columns, which has only their count of rows. */
static void write_column(OrcWriter *writer, size_t column, const FormatField *field, const ColumnChunk *chunk)
{
    GString **buffers = writer->buffers;
    writer->column = column;
    writer->chunk = chunk;
    for (size_t page = 0; page < chunk->page_count; page++)
        writer->positions[page].count = 0;
    if (field)
        write_streams(writer);

    for (size_t page = 0; page < chunk->page_count; page++)
        orc_index_add(buffers[RAW], field, &chunk->pages[page].statistics, &writer->positions[page]);
    size_t length = put_message(writer, buffers[INDEX], buffers[RAW]);
    orc_stripe_footer_add_stream(buffers[INDEX_STREAMS], column, ORC__STREAM__KIND__ROW_INDEX, length);
    Orc__Encoding__Kind encoding =
        chunk->dictionary ? ORC__ENCODING__KIND__DICTIONARY_V2 : ORC__ENCODING__KIND__DIRECT_V2;
    orc_stripe_footer_add_encoding(buffers[ENCODINGS], field ? encoding : ORC__ENCODING__KIND__DIRECT,
                                   chunk->string_count);
    orc_stripe_statistics_add(buffers[STRIPE_STATISTICS], field, &chunk->statistics);
}

static void begin_file(void *state)
{
    OrcWriter *writer = state;
    for (size_t i = 0; i < TYPES; i++)
        writer->buffers[i]->len = 0;
    writer->rows = 0;
    memset(writer->totals, 0, writer->field_count * sizeof *writer->totals);
    g_string_chunk_clear(writer->total_strings);
    g_string_append(writer->output->pending, ORC_MAGIC);
}

static void add_column_chunk(void *state, size_t column, const ColumnChunk *chunk)
{
    OrcWriter *writer = state;
    if (column == 0)
        write_column(writer, 0, NULL, chunk);
    write_column(writer, column + 1, chunk->field, chunk);
    column_statistics_merge(&writer->totals[column], &chunk->statistics);
    column_statistics_copy_strings(&writer->totals[column], writer->total_strings);
}

static void end_row_group(void *state, size_t rows)
{
    OrcWriter *writer = state;
    GString **buffers = writer->buffers;
    uint64_t offset = format_output_offset(writer->output);
    format_output_write(writer->output, buffers[INDEX]);
    format_output_write(writer->output, buffers[DATA]);
    for (size_t part = INDEX_STREAMS; part <= ENCODINGS; part++)
        bytes_append(buffers[RAW], buffers[part]->str, buffers[part]->len);
    size_t footer_length = put_message(writer, writer->output->pending, buffers[RAW]);

    orc_footer_add_stripe(buffers[FOOTER], offset, buffers[INDEX]->len, buffers[DATA]->len, footer_length, rows);
    orc_metadata_add(buffers[METADATA], buffers[STRIPE_STATISTICS]);
    writer->rows += rows;
    for (size_t i = INDEX; i <= STRIPE_STATISTICS; i++)
        buffers[i]->len = 0;
}

static void end_file(void *state)
{
    OrcWriter *writer = state;
    GString *footer = writer->buffers[FOOTER], *out = writer->output->pending;
    bytes_append(footer, writer->buffers[TYPES]->str, writer->buffers[TYPES]->len);
    orc_footer_add_statistics(footer, NULL, &(ColumnStatistics){ .rows = writer->rows });
    for (size_t i = 0; i < writer->field_count; i++)
        orc_footer_add_statistics(footer, &writer->fields[i], &writer->totals[i]);
    orc_footer_add_totals(footer, format_output_offset(writer->output), writer->rows);

    size_t metadata_length = put_message(writer, out, writer->buffers[METADATA]);
    size_t footer_length = put_message(writer, out, footer);
    orc_postscript_append(out, writer->compression, metadata_length, footer_length);
}

static const FormatEncoder encoder = {
    .page_rows = ORC_INDEX_STRIDE,
    .row_group_memory = FORMAT_ROW_GROUP_MEMORY,
    .create = create,
    .destroy = destroy,
    .begin_file = begin_file,
    .add_column_chunk = add_column_chunk,
    .end_row_group = end_row_group,
    .end_file = end_file,
};

const Format format_orc = {
    .name = "orc",
    .extension = ".orc",
    .serde = "org.apache.hadoop.hive.ql.io.orc.OrcSerde",
    .input_format = "org.apache.hadoop.hive.ql.io.orc.OrcInputFormat",
    .output_format = "org.apache.hadoop.hive.ql.io.orc.OrcOutputFormat",
    .input_format_word = "OrcInputFormat",
    .compressible = true,
    .hive3_compression = FORMAT_COMPRESSION_ZLIB,
    .hive3_lacks_zstd = true,
    .encoder = &encoder,
};

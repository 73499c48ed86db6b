/* Writes ORC, version 0.12. A file is laid out so:
 *
 *     "ORC"
 *     for each row group, a stripe:
 *         a row index for each column, with the statistics and the positions of each page
 *         the data streams of each column
 *         the stripe's footer, which lists those streams and each column's encoding
 *     the metadata, which is the statistics of each stripe
 *     the footer, with the places of the stripes, the types, and the statistics of the file
 *     the postscript, which says how the rest is compressed, and then one byte for its length
 *
 * A stream is one aspect of a column, such as its bitmap of NULLs or the lengths of its strings. Columns arrive one at
 * a time but all indexes must come before all data, so the parts of a stripe are gathered in buffers until it ends. */
#include "base/bytes.h"
#include "format/encoder.h"
#include "format/orc/metadata.h"
#include "format/orc/rle.h"
#include "format/vector/int_pack.h"

enum {
    MAX_PAGES = COLUMN_CHUNK_MAX_ROWS / ORC_INDEX_STRIDE,
    BLOCK_HEADER_BYTES = 3,
    MAX_VARINT32_BYTES = 5,
    LENGTH_BLOCK = 2048, /* the lengths of strings are encoded this many at a time */

    /* A shorter block does not repay the fixed cost of a search for repeats, or of building a Huffman code. */
    MIN_BYTES_TO_SEARCH = 256,
    MIN_BYTES_TO_CODE = 4096,
};

/* The writer's buffers, by what they gather. Code relies on this order. */
enum {
    RAW, /* one stream or message, before compression */

    /* These are emptied after each stripe. */
    INDEX,
    DATA,
    INDEX_STREAMS, /* this and the next two make up the stripe's footer */
    DATA_STREAMS,
    ENCODINGS,
    STRIPE_STATISTICS,

    /* These are emptied for each file. */
    METADATA,
    FOOTER,

    TYPES, /* the part of the footer that every file shares */
    BUFFER_COUNT
};

typedef struct {
    FormatOutputFile *output;
    FormatCompression compression;
    FormatCompressor *compressor;
    const FormatField *fields;
    size_t field_count;
    GString *buffers[BUFFER_COUNT];
    uint64_t rows;
    ColumnStatistics *totals; /* of the file, by field */
    GStringChunk *total_strings;

    /* The column being written. */
    size_t column;
    const ColumnChunk *chunk;
    OrcPositions positions[MAX_PAGES];
} OrcWriter;

/* A kind of stream that is encoded page by page. */
typedef struct {
    Orc__Stream__Kind kind;
    void (*encode)(GString *out, const ColumnChunk *chunk, const ColumnPage *page);
    /* How many positions the index needs to locate a value within a run. Each page starts a run, so all are 0. */
    size_t run_positions;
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
    for (size_t i = 0; i < BUFFER_COUNT; i++)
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
    for (size_t i = 0; i < BUFFER_COUNT; i++)
        g_string_free(writer->buffers[i], true);
    g_free(writer->totals);
    g_string_chunk_free(writer->total_strings);
    g_free(writer);
}

/* ---- Compression */

static bool worth_compressing(FormatCompressionHint hint, size_t length)
{
    if (hint == FORMAT_HINT_RANDOM)
        return false;
    if (hint == FORMAT_HINT_SKEWED)
        return length >= MIN_BYTES_TO_CODE;
    return length >= MIN_BYTES_TO_SEARCH;
}

/* Appends a block with its header. One that would shrink by less than a sixteenth is stored uncompressed, which spares
 * its readers the work. */
static void append_block(OrcWriter *writer, GString *out, const char *bytes, size_t length, FormatCompressionHint hint)
{
    uint8_t *header = bytes_reserve(out, BLOCK_HEADER_BYTES + format_compress_bound(length));
    uint8_t *body = header + BLOCK_HEADER_BYTES;
    size_t size = length;
    if (worth_compressing(hint, length))
        size = format_compress_unchecked(writer->compressor, hint, bytes, length, body);
    bool uncompressed = size >= length - length / 16;
    if (uncompressed) {
        size = length;
        memcpy(body, bytes, length);
    }
    size_t header_bits = size << 1 | uncompressed;
    memcpy(header, &header_bits, BLOCK_HEADER_BYTES);
    bytes_commit(out, body + size);
}

static void add_position(OrcPositions *positions, uint64_t number)
{
    positions->numbers[positions->count++] = number;
}

/* A page's position in a compressed stream is the offset of its block, and its own offset in that block once it is
 * decompressed. Pages with no values may start at the very end, even where no block does. */
static void append_blocks(OrcWriter *writer, GString *out, const GString *raw, FormatCompressionHint hint,
                          const size_t *starts, size_t pages)
{
    size_t origin = out->len, page = 0;
    for (size_t first = 0; first < raw->len || page < pages; first += ORC_BLOCK_SIZE) {
        for (; page < pages && starts[page] < first + ORC_BLOCK_SIZE; page++) {
            add_position(&writer->positions[page], out->len - origin);
            add_position(&writer->positions[page], starts[page] - first);
        }
        if (first < raw->len)
            append_block(writer, out, raw->str + first, MIN(ORC_BLOCK_SIZE, raw->len - first), hint);
    }
}

/* Compresses `raw` onto the end of `out`, empties it, and returns the length that it has there. `starts` has the offset
 * in `raw` of each of the column's pages, whose positions are recorded for the index. */
static size_t move_stream(OrcWriter *writer, GString *out, GString *raw, FormatCompressionHint hint,
                          const size_t *starts, size_t pages)
{
    size_t origin = out->len;
    if (writer->compression == FORMAT_COMPRESSION_NONE) {
        for (size_t page = 0; page < pages; page++)
            add_position(&writer->positions[page], starts[page]);
        bytes_append(out, raw->str, raw->len);
    } else {
        append_blocks(writer, out, raw, hint, starts, pages);
    }
    raw->len = 0;
    return out->len - origin;
}

/* Does the same for a message of metadata, which has no pages. */
static size_t move_message(OrcWriter *writer, GString *out, GString *raw)
{
    return move_stream(writer, out, raw, FORMAT_HINT_REPEATING, NULL, 0);
}

/* ---- Streams */

static void encode_present(GString *out, G_GNUC_UNUSED const ColumnChunk *chunk, const ColumnPage *page)
{
    orc_rle_append_present(out, page);
}

static void encode_integers(GString *out, const ColumnChunk *chunk, const ColumnPage *page)
{
    bool is_signed = !chunk->has_dictionary; /* indexes into a dictionary are unsigned */
    orc_rle_append_page(out, page, is_signed);
}

static void encode_decimals(GString *out, G_GNUC_UNUSED const ColumnChunk *chunk, const ColumnPage *page)
{
    int64_t magnitude = MAX(page->statistics.max, -page->statistics.min);
    uint8_t *at = bytes_reserve(out, page->values.count * MAX_VARINT32_BYTES);
    bytes_commit(out, KERNEL_PICK(int_pack_kernels)->varints_unchecked(at, page->values, magnitude));
}

/* ORC stores a scale for each decimal. */
static void encode_scales(GString *out, const ColumnChunk *chunk, const ColumnPage *page)
{
    orc_rle_append_repeated(out, chunk->field->scale, page->values.count, true);
}

/* Appends the strings that `indexes` picks. If it is NULL, the first `count` are taken in order. */
static void append_strings(GString *out, const FormatString *strings, const int32_t *indexes, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        FormatString string = strings[indexes ? (size_t)indexes[i] : i];
        bytes_append(out, string.bytes, string.length);
    }
}

/* Appends the lengths of the same strings. */
static void append_lengths(GString *out, const FormatString *strings, const int32_t *indexes, size_t count)
{
    for (size_t first = 0; first < count; first += LENGTH_BLOCK) {
        int32_t lengths[LENGTH_BLOCK + INT_VECTOR_PADDING];
        IntVector block = { .data = lengths, .count = MIN(LENGTH_BLOCK, count - first) };
        for (size_t i = 0; i < block.count; i++)
            lengths[i] = (int32_t)strings[indexes ? (size_t)indexes[first + i] : first + i].length;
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

static const StreamType present_stream = {
    .kind = ORC__STREAM__KIND__PRESENT,
    .encode = encode_present,
    .run_positions = 2,
    .hint = FORMAT_HINT_SKEWED,
};

static const StreamType integer_stream = {
    .kind = ORC__STREAM__KIND__DATA,
    .encode = encode_integers,
    .run_positions = 1,
    .hint = FORMAT_HINT_REPEATING,
};

static const StreamType decimal_stream = {
    .kind = ORC__STREAM__KIND__DATA,
    .encode = encode_decimals,
    .run_positions = 0,
    .hint = FORMAT_HINT_RANDOM,
};

static const StreamType scale_stream = {
    .kind = ORC__STREAM__KIND__SECONDARY,
    .encode = encode_scales,
    .run_positions = 1,
    .hint = FORMAT_HINT_REPEATING,
};

static const StreamType string_stream = {
    .kind = ORC__STREAM__KIND__DATA,
    .encode = encode_strings,
    .run_positions = 0,
    .hint = FORMAT_HINT_TEXT,
};

static const StreamType length_stream = {
    .kind = ORC__STREAM__KIND__LENGTH,
    .encode = encode_lengths,
    .run_positions = 1,
    .hint = FORMAT_HINT_TEXT,
};

/* Moves the RAW buffer to the stripe's data, and lists it in the stripe's footer. */
static void end_stream(OrcWriter *writer, Orc__Stream__Kind kind, FormatCompressionHint hint, const size_t *starts,
                       size_t pages)
{
    size_t length = move_stream(writer, writer->buffers[DATA], writer->buffers[RAW], hint, starts, pages);
    orc_stripe_footer_add_stream(writer->buffers[DATA_STREAMS], writer->column, kind, length);
}

/* The digits of decimals are taken to be random, with two exceptions: values that come in runs, and values so short on
 * average that many must be zero. `length` is that of the encoded stream. */
static FormatCompressionHint decimal_hint(const ColumnChunk *chunk, size_t length)
{
    if (chunk->has_runs)
        return FORMAT_HINT_TEXT;
    if (length < 2 * chunk->statistics.values)
        return FORMAT_HINT_SKEWED;
    return FORMAT_HINT_RANDOM;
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
        for (size_t i = 0; i < type->run_positions; i++)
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
    } else if (chunk->field->kind == FORMAT_VALUES_STRING && !chunk->has_dictionary) {
        write_stream(writer, &string_stream);
        write_stream(writer, &length_stream);
    } else {
        write_stream(writer, &integer_stream);
    }
    if (chunk->has_dictionary)
        write_dictionary(writer);
}

/* ---- Columns, stripes and the file */

static Orc__Encoding__Kind column_encoding(const FormatField *field, const ColumnChunk *chunk)
{
    if (!field)
        return ORC__ENCODING__KIND__DIRECT;
    return chunk->has_dictionary ? ORC__ENCODING__KIND__DICTIONARY_V2 : ORC__ENCODING__KIND__DIRECT_V2;
}

/* ORC's column 0 is the struct that holds all the fields. It is written with a NULL field and any column's chunk, of
 * which only the counts of rows are used. */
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
    size_t length = move_message(writer, buffers[INDEX], buffers[RAW]);
    orc_stripe_footer_add_stream(buffers[INDEX_STREAMS], column, ORC__STREAM__KIND__ROW_INDEX, length);
    orc_stripe_footer_add_encoding(buffers[ENCODINGS], column_encoding(field, chunk), chunk->string_count);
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

/* The bytes of the streams that the stripe has so far. */
static size_t stripe_length(const OrcWriter *writer)
{
    return writer->buffers[INDEX]->len + writer->buffers[DATA]->len;
}

static size_t add_column_chunk(void *state, size_t column, const ColumnChunk *chunk)
{
    OrcWriter *writer = state;
    if (column == 0)
        write_column(writer, 0, NULL, chunk);
    size_t start = stripe_length(writer);
    write_column(writer, column + 1, chunk->field, chunk);
    column_statistics_merge(&writer->totals[column], &chunk->statistics);
    column_statistics_copy_strings(&writer->totals[column], writer->total_strings);
    return stripe_length(writer) - start;
}

static void end_row_group(void *state, size_t rows)
{
    OrcWriter *writer = state;
    GString **buffers = writer->buffers;
    OrcStripe stripe = {
        .offset = format_output_offset(writer->output),
        .index_length = buffers[INDEX]->len,
        .data_length = buffers[DATA]->len,
        .rows = rows,
    };
    format_output_write(writer->output, buffers[INDEX]);
    format_output_write(writer->output, buffers[DATA]);
    for (size_t part = INDEX_STREAMS; part <= ENCODINGS; part++)
        bytes_append(buffers[RAW], buffers[part]->str, buffers[part]->len);
    stripe.footer_length = move_message(writer, writer->output->pending, buffers[RAW]);

    orc_footer_add_stripe(buffers[FOOTER], &stripe);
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

    size_t metadata_length = move_message(writer, out, writer->buffers[METADATA]);
    size_t footer_length = move_message(writer, out, footer);
    orc_postscript_append(out, writer->compression, metadata_length, footer_length);
}

static const FormatEncoder encoder = {
    .page_rows = ORC_INDEX_STRIDE,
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

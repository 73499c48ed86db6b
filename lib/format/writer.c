/* The FormatWriter: it passes rows to a format's encoder, gathers their statistics, and emits the bytes. */
#include "format/encoder.h"

#include "base/bytes.h"
#include "format/columnar/row_group.h"

enum {
    /* Bytes are emitted once there are this many: enough for few system calls, but few enough to be in the cache. */
    EMIT_BYTES = 256 << 10,

    /* The bytes of unencoded values in a row group of a columnar format. Encoded, they are about half as many. */
    COLUMNAR_GROUP_MEMORY = 64 << 20,

    /* The rows of a row format pass through a row group only to be summarized, so it can be small. */
    SUMMARY_GROUP_MEMORY = 1 << 20,
    SUMMARY_PAGE_ROWS = 4096,
};

struct FormatWriter {
    const FormatEncoder *encoder;
    void *state;
    size_t field_count;
    bool summarize;
    RowGroup *group;
    FormatColumnSummary *summaries;
    FormatOutputFile output;
    FormatObserver *observe; /* may be NULL */
    void *observer_context;
};

static bool is_columnar(const FormatWriter *writer)
{
    return writer->encoder->add_column_chunk != NULL;
}

static void emit_bytes(FormatOutputFile *output, const GString *bytes)
{
    if (bytes->len > 0 && !output->error)
        (void)output->emit(output->context, bytes->str, bytes->len, &output->error);
    output->emitted += bytes->len;
}

static void emit_pending(FormatOutputFile *output, size_t at_least)
{
    if (output->pending->len < at_least)
        return;
    emit_bytes(output, output->pending);
    output->pending->len = 0;
}

void format_output_write(FormatOutputFile *output, const GString *bytes)
{
    if (bytes->len < EMIT_BYTES) {
        bytes_append(output->pending, bytes->str, bytes->len);
        return;
    }
    emit_pending(output, 0);
    emit_bytes(output, bytes);
}

static bool output_check(const FormatOutputFile *output, GError **error)
{
    if (output->error)
        g_propagate_error(error, g_error_copy(output->error));
    return !output->error;
}

FormatWriter *format_writer_new(const Format *format, FormatCompression compression, const FormatField *fields,
                                size_t field_count, FormatSummaries summaries)
{
    FormatWriter *writer = g_new0(FormatWriter, 1);
    writer->encoder = format->encoder;
    writer->field_count = field_count;
    writer->summarize = summaries != FORMAT_SUMMARIES_NONE;
    bool sketches = summaries == FORMAT_SUMMARIES_FULL;
    if (is_columnar(writer))
        writer->group = row_group_new(fields, field_count, writer->encoder->page_rows, COLUMNAR_GROUP_MEMORY, sketches);
    else
        writer->group = row_group_new(fields, field_count, SUMMARY_PAGE_ROWS, SUMMARY_GROUP_MEMORY, sketches);
    writer->summaries = g_new(FormatColumnSummary, field_count);
    writer->output.pending = g_string_new(NULL);
    writer->state = writer->encoder->create(&writer->output, compression, fields, field_count);
    return writer;
}

void format_writer_free(FormatWriter *writer)
{
    if (!writer)
        return;
    writer->encoder->destroy(writer->state);
    row_group_free(writer->group);
    g_free(writer->summaries);
    g_string_free(writer->output.pending, true);
    g_clear_error(&writer->output.error);
    g_free(writer);
}

void format_writer_observe(FormatWriter *writer, FormatObserver *observe, void *context)
{
    writer->observe = observe;
    writer->observer_context = context;
}

void format_writer_begin(FormatWriter *writer, FormatEmit *emit, void *context)
{
    g_clear_error(&writer->output.error);
    writer->output =
        (FormatOutputFile){ .pending = g_string_truncate(writer->output.pending, 0), .emit = emit, .context = context };
    memset(writer->summaries, 0, writer->field_count * sizeof *writer->summaries);
    row_group_reset(writer->group);
    if (writer->encoder->begin_file)
        writer->encoder->begin_file(writer->state);
}

static void encode_column(FormatWriter *writer, size_t column, uint64_t row_group_offset)
{
    const ColumnChunk *chunk = row_group_analyze_column(writer->group, column, &writer->summaries[column]);
    FormatWrittenChunk written = {
        .column = column,
        .chunk = chunk,
        .bytes = writer->encoder->add_column_chunk(writer->state, column, chunk),
        .row_group_offset = row_group_offset,
    };
    if (writer->observe)
        writer->observe(writer->observer_context, &written);
}

/* Empties the row group into the summaries and, for a columnar format, into the file. */
static void flush_row_group(FormatWriter *writer)
{
    uint64_t offset = format_output_offset(&writer->output);
    for (size_t i = 0; i < writer->field_count; i++) {
        if (is_columnar(writer))
            encode_column(writer, i, offset);
        else
            row_group_summarize_column(writer->group, i, &writer->summaries[i]);
        emit_pending(&writer->output, EMIT_BYTES);
    }
    if (writer->encoder->end_row_group)
        writer->encoder->end_row_group(writer->state, row_group_rows(writer->group));
    row_group_reset(writer->group);
}

static void add_to_row_groups(FormatWriter *writer, const FormatBatch *batch)
{
    size_t first = 0;
    while (first < batch->rows) {
        size_t taken = row_group_add(writer->group, batch, first);
        if (taken == 0)
            flush_row_group(writer);
        first += taken;
    }
}

bool format_writer_write(FormatWriter *writer, const FormatBatch *batch, GError **error)
{
    g_assert(batch->column_count == writer->field_count);
    if (writer->summarize || is_columnar(writer))
        add_to_row_groups(writer, batch);
    if (!is_columnar(writer))
        writer->encoder->add_batch(writer->state, batch);
    emit_pending(&writer->output, EMIT_BYTES);
    return output_check(&writer->output, error);
}

bool format_writer_finish(FormatWriter *writer, GError **error)
{
    if (row_group_rows(writer->group) > 0)
        flush_row_group(writer);
    if (writer->encoder->end_file)
        writer->encoder->end_file(writer->state);
    emit_pending(&writer->output, 0);
    return output_check(&writer->output, error);
}

const FormatColumnSummary *format_writer_summaries(const FormatWriter *writer)
{
    return writer->summarize ? writer->summaries : NULL;
}

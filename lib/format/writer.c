#include "format/encoder.h"

#include "base/bytes.h"

/* Few calls of the system for each file, on pieces that are still in the processor's cache. */
enum { EMIT_BYTES = 256 << 10 };

struct FormatWriter {
    const FormatEncoder *encoder;
    void *state;
    size_t field_count;
    bool summarize;
    RowGroup *group;
    FormatColumnSummary *summaries;
    FormatOutputFile output;
};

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
                                size_t field_count, bool summarize)
{
    FormatWriter *writer = g_new0(FormatWriter, 1);
    writer->encoder = format->encoder;
    writer->field_count = field_count;
    writer->summarize = summarize;
    writer->group = row_group_new(fields, field_count, writer->encoder->page_rows, writer->encoder->row_group_memory);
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

static bool by_column(const FormatWriter *writer)
{
    return !writer->encoder->add_batch;
}

void format_writer_begin(FormatWriter *writer, FormatEmit *emit, void *context)
{
    g_clear_error(&writer->output.error);
    writer->output =
        (FormatOutputFile){ .pending = g_string_truncate(writer->output.pending, 0), .emit = emit, .context = context };
    memset(writer->summaries, 0, writer->field_count * sizeof *writer->summaries);
    row_group_reset(writer->group);
    if (by_column(writer))
        writer->encoder->begin_file(writer->state);
}

static void write_row_group(FormatWriter *writer)
{
    for (size_t i = 0; i < writer->field_count; i++) {
        const ColumnChunk *chunk = row_group_analyze_column(writer->group, i, by_column(writer), &writer->summaries[i]);
        if (by_column(writer))
            writer->encoder->add_column_chunk(writer->state, i, chunk);
        emit_pending(&writer->output, EMIT_BYTES);
    }
    if (writer->encoder->end_row_group)
        writer->encoder->end_row_group(writer->state, row_group_rows(writer->group));
    row_group_reset(writer->group);
}

bool format_writer_write(FormatWriter *writer, const FormatBatch *batch, GError **error)
{
    g_assert(batch->column_count == writer->field_count);
    bool grouped = writer->summarize || by_column(writer);
    for (size_t first = 0, taken; grouped && first < batch->rows; first += taken)
        if ((taken = row_group_add(writer->group, batch, first)) == 0)
            write_row_group(writer);
    if (!by_column(writer))
        writer->encoder->add_batch(writer->state, batch);
    emit_pending(&writer->output, EMIT_BYTES);
    return output_check(&writer->output, error);
}

bool format_writer_finish(FormatWriter *writer, GError **error)
{
    if (row_group_rows(writer->group) > 0)
        write_row_group(writer);
    if (by_column(writer))
        writer->encoder->end_file(writer->state);
    emit_pending(&writer->output, 0);
    return output_check(&writer->output, error);
}

const FormatColumnSummary *format_writer_summaries(const FormatWriter *writer)
{
    return writer->summarize ? writer->summaries : NULL;
}

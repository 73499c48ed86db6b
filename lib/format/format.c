#include "format/encoder.h"

#include "format/bytes.h"

/* Few calls of the system for each file, on pieces that are still in the processor's cache. */
enum { EMIT_BYTES = 256 << 10 };

struct FormatWriter {
    const FormatEncoder *encoder;
    void *state;
    size_t field_count;
    bool summarize;
    Group *group;
    ColumnSummary *summaries;
    Output output;
};

static void emit_bytes(Output *output, const GString *bytes)
{
    if (bytes->len > 0 && !output->error)
        (void)output->emit(output->context, bytes->str, bytes->len, &output->error);
    output->emitted += bytes->len;
}

static void emit_pending(Output *output, size_t at_least)
{
    if (output->pending->len < at_least)
        return;
    emit_bytes(output, output->pending);
    output->pending->len = 0;
}

void output_write(Output *output, const GString *bytes)
{
    if (bytes->len < EMIT_BYTES) {
        bytes_append(output->pending, bytes->str, bytes->len);
        return;
    }
    emit_pending(output, 0);
    emit_bytes(output, bytes);
}

static bool output_check(const Output *output, GError **error)
{
    if (output->error)
        g_propagate_error(error, g_error_copy(output->error));
    return !output->error;
}

FormatWriter *format_writer_new(const Format *format, Compression compression, const Field *fields, size_t field_count,
                                bool summarize)
{
    FormatWriter *writer = g_new0(FormatWriter, 1);
    writer->encoder = format->encoder;
    writer->field_count = field_count;
    writer->summarize = summarize;
    writer->group = group_new(fields, field_count, writer->encoder->page_rows, writer->encoder->group_memory);
    writer->summaries = g_new(ColumnSummary, field_count);
    writer->output.pending = g_string_new(NULL);
    writer->state = writer->encoder->create(&writer->output, compression, fields, field_count);
    return writer;
}

void format_writer_free(FormatWriter *writer)
{
    if (!writer)
        return;
    writer->encoder->destroy(writer->state);
    group_free(writer->group);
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
        (Output){ .pending = g_string_truncate(writer->output.pending, 0), .emit = emit, .context = context };
    memset(writer->summaries, 0, writer->field_count * sizeof *writer->summaries);
    group_reset(writer->group);
    if (by_column(writer))
        writer->encoder->begin_file(writer->state);
}

static void write_group(FormatWriter *writer)
{
    for (size_t i = 0; i < writer->field_count; i++) {
        const Chunk *chunk = group_study(writer->group, i, by_column(writer), &writer->summaries[i]);
        if (by_column(writer))
            writer->encoder->add_chunk(writer->state, i, chunk);
        emit_pending(&writer->output, EMIT_BYTES);
    }
    if (writer->encoder->end_group)
        writer->encoder->end_group(writer->state, group_rows(writer->group));
    group_reset(writer->group);
}

bool format_writer_write(FormatWriter *writer, const Batch *batch, GError **error)
{
    g_assert(batch->column_count == writer->field_count);
    bool grouped = writer->summarize || by_column(writer);
    for (size_t first = 0, taken; grouped && first < batch->rows; first += taken)
        if ((taken = group_add(writer->group, batch, first)) == 0)
            write_group(writer);
    if (!by_column(writer))
        writer->encoder->add_batch(writer->state, batch);
    emit_pending(&writer->output, EMIT_BYTES);
    return output_check(&writer->output, error);
}

bool format_writer_finish(FormatWriter *writer, GError **error)
{
    if (group_rows(writer->group) > 0)
        write_group(writer);
    if (by_column(writer))
        writer->encoder->end_file(writer->state);
    emit_pending(&writer->output, 0);
    return output_check(&writer->output, error);
}

const ColumnSummary *format_writer_summaries(const FormatWriter *writer)
{
    return writer->summarize ? writer->summaries : NULL;
}

#include "format/text/delimited.h"

#include "format/text/lines.h"

FormatTextEncoder *format_text_encoder_new(char delimiter, bool terminate)
{
    FormatTextEncoder *encoder = g_aligned_alloc0(1, sizeof *encoder, _Alignof(FormatTextEncoder));
    encoder->delimiter = delimiter;
    encoder->terminate = terminate;
    return encoder;
}

void format_text_encoder_free(FormatTextEncoder *encoder)
{
    g_aligned_free(encoder);
}

void format_text_encoder_append(FormatTextEncoder *encoder, const FormatBatch *batch, GString *out)
{
    g_assert(batch->column_count <= TEXT_LINE_MAX_COLUMNS);
    const TextLineKernels *lines = KERNEL_PICK(text_line_kernels);
    size_t before = out->len, room = batch->rows + FORMAT_BATCH_PADDING;
    for (const FormatColumn *column = batch->columns; column < batch->columns + batch->column_count; column++) {
        bool text = column->field->kind == FORMAT_VALUES_STRING;
        room += text ? lines->measure(column, batch->rows) + batch->rows : batch->rows * TEXT_LINE_MAX_NUMBER_BYTES;
    }
    g_string_set_size(out, before + room);
    g_string_truncate(out, (size_t)(lines->write(encoder, batch, out->str + before) - out->str));
}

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

/* Returns the most bytes that a column can take, with its delimiters. */
static size_t column_room(const TextLineKernels *lines, const FormatColumn *column, size_t rows)
{
    const FormatField *field = column->field;
    if (field->kind == FORMAT_VALUES_STRING)
        return lines->count_string_bytes(column, rows) + rows;
    g_assert(field->type != FORMAT_TYPE_DECIMAL || field->scale == TEXT_LINE_DECIMAL_SCALE);
    return rows * TEXT_LINE_MAX_NUMBER_BYTES;
}

void format_text_encoder_append(FormatTextEncoder *encoder, const FormatBatch *batch, GString *out)
{
    g_assert(batch->column_count <= TEXT_LINE_MAX_COLUMNS);
    const TextLineKernels *lines = KERNEL_PICK(text_line_kernels);
    size_t room = batch->rows + FORMAT_BATCH_PADDING; /* for the line ends, and for what wide stores overwrite */
    for (size_t i = 0; i < batch->column_count; i++)
        room += column_room(lines, &batch->columns[i], batch->rows);

    size_t start = out->len;
    g_string_set_size(out, start + room);
    const char *end = lines->write_unchecked(encoder, batch, out->str + start);
    g_string_truncate(out, (size_t)(end - out->str));
}

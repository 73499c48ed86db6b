/* Hive's textfile format: UTF-8, with the delimiter after every field, a line feed after each row, and nothing for
 * NULL. */
#include "format/encoder.h"
#include "format/text/delimited.h"

#define DELIMITER "|"

typedef struct {
    FormatTextEncoder *encoder;
    FormatOutputFile *output;
} TextFile;

static void *create(FormatOutputFile *output, FormatCompression compression, G_GNUC_UNUSED const FormatField *fields,
                    G_GNUC_UNUSED size_t field_count)
{
    g_assert(compression == FORMAT_COMPRESSION_NONE);
    TextFile *file = g_new(TextFile, 1);
    *file = (TextFile){ .encoder = format_text_encoder_new(DELIMITER[0], true), .output = output };
    return file;
}

static void destroy(void *state)
{
    TextFile *file = state;
    format_text_encoder_free(file->encoder);
    g_free(file);
}

static void add_batch(void *state, const FormatBatch *batch)
{
    TextFile *file = state;
    format_text_encoder_append(file->encoder, batch, file->output->pending);
}

static const FormatEncoder encoder = {
    .create = create,
    .destroy = destroy,
    .add_batch = add_batch,
};

static const FormatProperty serde_properties[] = {
    { .key = "field.delim", .value = DELIMITER },
    { .key = "serialization.null.format", .value = "" },
    { 0 },
};

const Format format_textfile = {
    .name = "textfile",
    .extension = ".txt",
    .serde = "org.apache.hadoop.hive.serde2.lazy.LazySimpleSerDe",
    .input_format = "org.apache.hadoop.mapred.TextInputFormat",
    .output_format = "org.apache.hadoop.hive.ql.io.HiveIgnoreKeyTextOutputFormat",
    .serde_properties = serde_properties,
    .input_format_word = "TextInputFormat",
    .is_text = true,
    .encoder = &encoder,
};

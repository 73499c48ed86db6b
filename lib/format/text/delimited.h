/* Batches as delimited text, the way dsdgen prints it: no quoting, and NULL as an empty field. */
#pragma once

#include <glib.h>

#include "format/batch.h"

typedef struct FormatTextEncoder FormatTextEncoder;

/* One for each thread. With `terminate`, the last field of a line is followed by the delimiter too. */
FormatTextEncoder *format_text_encoder_new(char delimiter, bool terminate);
void format_text_encoder_free(FormatTextEncoder *encoder);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(FormatTextEncoder, format_text_encoder_free)

/* Appends the batch's lines to `out`. */
void format_text_encoder_append(FormatTextEncoder *encoder, const FormatBatch *batch, GString *out);

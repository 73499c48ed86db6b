/* Batches as delimited text, the way dsdgen prints it: no quoting, and NULL as an empty field. */
#pragma once

#include <glib.h>

#include "format/column.h"

typedef struct TextEncoder TextEncoder;

/* One for each thread. With `terminate`, the last field of a line is followed by the delimiter too. */
TextEncoder *text_encoder_new(char delimiter, bool terminate);
void text_encoder_free(TextEncoder *encoder);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TextEncoder, text_encoder_free)

/* Appends the batch's lines to `out`. */
void text_encoder_append(TextEncoder *encoder, const Batch *batch, GString *out);

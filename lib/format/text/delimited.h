/* Turns batches into delimited text: a line for each row, and an empty field for NULL.
 *
 * It is built for speed, and has these limits:
 *   - Nothing is quoted or escaped, so a string must hold neither the delimiter nor a line end.
 *   - An empty string looks the same as NULL.
 *   - A decimal must have a scale of 2, and a value held in 64 bits must be from 0 to 10^11 - 1.
 *   - A batch may have at most 64 columns. */
#pragma once

#include <glib.h>

#include "format/batch.h"

/* Each thread needs its own. */
typedef struct FormatTextEncoder FormatTextEncoder;

/* With `terminate`, the last field of a line is followed by the delimiter too. */
FormatTextEncoder *format_text_encoder_new(char delimiter, bool terminate);
void format_text_encoder_free(FormatTextEncoder *encoder);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(FormatTextEncoder, format_text_encoder_free)

/* Appends the batch's lines to `out`. */
void format_text_encoder_append(FormatTextEncoder *encoder, const FormatBatch *batch, GString *out);

/* Text in the CSV files that hold results. */
#pragma once

#include <glib.h>

/* Appends a cell, which is empty for NULL. Only the text's first line is written, so that a row stays on one line for
 * grep and awk. */
void results_csv_append_text(GString *csv, const char *text);

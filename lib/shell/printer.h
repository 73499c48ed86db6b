/* Prints one result's rows as they come, in memory that does not grow with their number. The formats are described in
 * docs/sql.md. */
#pragma once

#include "odbc/client/client.h"

typedef struct ShellFormat ShellFormat;

/* The name of each output format in turn, and NULL after the last. */
const char *shell_format_name(int index);

/* NULL when no format has that name. */
const ShellFormat *shell_format_find(const char *name);

/* How CSV and TSV spell NULL: each in its own way, as nothing, or as the word NULL. */
typedef enum { SHELL_NULL_USUAL, SHELL_NULL_EMPTY, SHELL_NULL_WORD } ShellNullStyle;

typedef struct {
    const ShellFormat *format;
    bool header;
    int descriptor;
    ShellNullStyle null;
} ShellPrintSettings;

typedef struct ShellPrinter ShellPrinter;

/* There is at least one column. The columns must outlive the printer. */
ShellPrinter *shell_printer_new(const ShellPrintSettings *settings, const OdbcColumn *columns, size_t width);
void shell_printer_free(ShellPrinter *printer);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(ShellPrinter, shell_printer_free)

MUST_CHECK bool shell_printer_add(ShellPrinter *printer, const OdbcValue *row, GError **error);

/* Writes what is still held back. */
MUST_CHECK bool shell_printer_finish(ShellPrinter *printer, GError **error);

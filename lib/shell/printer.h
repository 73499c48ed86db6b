/* Prints one result's rows as they come, in memory that does not grow with their number. docs/sql.md has the formats.
 */
#pragma once

#include "odbc/client/odbcclient.h"

typedef enum { PRINT_TABLE, PRINT_CSV, PRINT_TSV, PRINT_JSON } PrintFormat;

/* Indexed by PrintFormat; ends in NULL. */
extern const char *const print_format_names[];

/* How CSV and TSV spell NULL: each in its own way, as nothing, or as the word NULL. */
typedef enum { PRINT_NULL_USUAL, PRINT_NULL_EMPTY, PRINT_NULL_WORD } PrintNull;

typedef struct {
    PrintFormat format;
    bool header;
    int descriptor;
    PrintNull null;
} PrintSettings;

typedef struct Printer Printer;

/* There is at least one column. The columns must outlive the printer. */
Printer *printer_new(const PrintSettings *settings, const OdbcColumn *columns, size_t width);
void printer_free(Printer *printer);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Printer, printer_free)

MUST_CHECK bool printer_add(Printer *printer, const OdbcValue *row, GError **error);

/* Writes what is still held back. */
MUST_CHECK bool printer_finish(Printer *printer, GError **error);

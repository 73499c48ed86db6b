#include "results/csv.h"

#include <stdbool.h>

void results_csv_append_text(GString *csv, const char *text)
{
    if (!text)
        return;
    g_autoptr(GString) cell = g_string_new_len(text, (gssize)strcspn(text, "\r\n"));
    char *after_number;
    g_ascii_strtod(cell->str, &after_number);
    bool is_number = *after_number == '\0';
    /* A spreadsheet would run it as a formula. */
    if (!is_number && strchr("=+-@\t", cell->str[strspn(cell->str, " ")]))
        g_string_prepend_c(cell, '\'');
    if (!strpbrk(cell->str, ",;\t\"")) {
        g_string_append(csv, cell->str);
        return;
    }
    g_string_replace(cell, "\"", "\"\"", 0);
    g_string_append_printf(csv, "\"%s\"", cell->str);
}

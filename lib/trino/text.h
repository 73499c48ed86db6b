/* Users' text in Trino's SQL. */
#pragma once

#include <glib.h>

/* Appends UTF-8, which may hold NULs, as a string literal. Only a quote means anything inside one. */
static inline void trino_text_append_string(GString *sql, const char *text, size_t length)
{
    g_string_append_c(sql, '\'');
    for (const char *c = text; c < text + length; c++) {
        if (*c == '\'')
            g_string_append_c(sql, '\'');
        g_string_append_c(sql, *c);
    }
    g_string_append_c(sql, '\'');
}

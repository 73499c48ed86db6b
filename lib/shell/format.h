/* What each output format provides, and what they share. */
#pragma once

#include "format/bytes.h"
#include "odbc/client/plain.h"
#include "shell/printer.h"

typedef struct Layout Layout;

struct Printer {
    PrintSettings settings;
    const Layout *layout;
    const OdbcColumn *columns;
    size_t width;
    uint64_t rows; /* added so far */
    GString *out;  /* not yet written */
    void *state;   /* the layout's */
};

/* Each call appends to `out`. Only `begin` and `add` are required. */
struct Layout {
    /* `names` is a row of the columns' names. */
    void (*begin)(Printer *printer, const OdbcValue *names);
    void (*add)(Printer *printer, const OdbcValue *row);
    void (*end)(Printer *printer);
    GDestroyNotify free_state;
};

extern const Layout layout_table, layout_csv, layout_tsv, layout_json;

/* A string literal as a value. */
#define LAYOUT_WORD(word) ((OdbcValue){ word "\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0", sizeof(word) - 1 })

/* A value that is not NULL, as users know it from Hive: ODBC spells booleans 1 and 0. */
static inline OdbcValue layout_spell(OdbcValue value, OdbcKind kind)
{
    if (G_LIKELY(kind != VALUE_BOOLEAN))
        return value;
    return *value.text == '0' ? LAYOUT_WORD("false") : LAYOUT_WORD("true");
}

/* Most values are short, and one move is faster than a call. */
static inline uint8_t *layout_put(uint8_t *at, OdbcValue value)
{
    if (value.length > ODBC_READABLE_BYTES)
        return bytes_put(at, value.text, value.length);
    memcpy(at, value.text, ODBC_READABLE_BYTES);
    return at + value.length;
}

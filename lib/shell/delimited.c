/* CSV and TSV, as PostgreSQL's COPY writes them: by default both keep NULL apart from the empty string. */
#include "shell/format.h"

/* Writes a value that is not NULL, in at most twice its length and two bytes more, and returns the end. */
typedef uint8_t *Escape(uint8_t *at, OdbcValue value);

static uint8_t *write_quoted(uint8_t *at, OdbcValue value)
{
    *at++ = '"';
    for (size_t done = 0;; done++) {
        size_t plain = odbc_copy_plain(at, value.text + done, '"', '"', false);
        at += plain;
        if ((done += plain) == value.length)
            return bytes_put_unchecked(at, "\"", 1);
        if (value.text[done] == '"')
            *at++ = '"';
        *at++ = (uint8_t)value.text[done];
    }
}

static inline uint8_t *escape_csv(uint8_t *at, OdbcValue value)
{
    bool is_plain = odbc_copy_plain(at, value.text, ',', '"', false) == value.length;
    return is_plain && value.length ? at + value.length : write_quoted(at, value);
}

static inline uint8_t *escape_tsv(uint8_t *at, OdbcValue value)
{
    return odbc_put_field(at, value.text, value.length);
}

static inline OdbcValue spell_null(const ShellPrintSettings *settings, uint8_t separator)
{
    if (settings->null == SHELL_NULL_WORD)
        return SHELL_LITERAL("NULL");
    if (settings->null == SHELL_NULL_USUAL && separator == '\t')
        return SHELL_LITERAL("\\N");
    return SHELL_LITERAL("");
}

G_ALWAYS_INLINE static inline void add_row(ShellPrinter *printer, const OdbcValue *row, bool is_header,
                                           uint8_t separator, Escape *escape)
{
    const OdbcColumn *columns = printer->columns;
    OdbcValue null = spell_null(&printer->settings, separator);
    size_t width = printer->width, bytes = 0;
    for (size_t i = 0; i < width; i++)
        bytes += row[i].length;
    uint8_t *at = bytes_reserve(printer->out, 2 * bytes + sizeof "false" * width);
    for (size_t i = 0; i < width; i++) {
        if (!row[i].text)
            at = shell_value_copy_unchecked(at, null);
        else if (is_header || columns[i].kind == ODBC_KIND_TEXT)
            at = escape(at, row[i]);
        else
            at = shell_value_copy_unchecked(at, shell_value_spell(row[i], columns[i].kind));
        *at++ = separator;
    }
    at[-1] = '\n';
    bytes_commit(printer->out, at);
}

static void begin_csv(ShellPrinter *printer, const OdbcValue *names)
{
    if (printer->settings.header)
        add_row(printer, names, true, ',', escape_csv);
}

static void add_csv(ShellPrinter *printer, const OdbcValue *row)
{
    /* Readers skip a line that is empty or has only blanks. */
    if (printer->width == 1) {
        OdbcValue only = row->text ? *row : spell_null(&printer->settings, ',');
        if (strspn(only.text, " ") == only.length) {
            g_string_append_printf(printer->out, "\"%s\"\n", only.text);
            return;
        }
    }
    add_row(printer, row, false, ',', escape_csv);
}

static void begin_tsv(ShellPrinter *printer, const OdbcValue *names)
{
    if (printer->settings.header)
        add_row(printer, names, true, '\t', escape_tsv);
}

static void add_tsv(ShellPrinter *printer, const OdbcValue *row)
{
    add_row(printer, row, false, '\t', escape_tsv);
}

const ShellFormat shell_format_csv = { .name = "csv", .begin = begin_csv, .add = add_csv };
const ShellFormat shell_format_tsv = { .name = "tsv", .begin = begin_tsv, .add = add_tsv };

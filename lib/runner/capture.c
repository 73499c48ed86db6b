#include "runner/capture.h"

#include <xxhash.h>

#include "base/bytes.h"
#include "odbc/client/escape.h"

static void append_name(GString *text, const char *name)
{
    size_t length = strlen(name);
    g_autofree char *padded = memcpy(g_malloc0(length + ODBC_READABLE_BYTES), name, length);
    bytes_commit(text, odbc_put_field(bytes_reserve(text, 2 * length), padded, length));
}

/* Servers pad char(n) and decimals differently, so the padding is dropped. */
static size_t significant_length(OdbcValue value, OdbcKind kind)
{
    size_t length = value.length;
    while (length && value.text[length - 1] == ' ')
        length--;
    bool may_be_padded = (kind == ODBC_KIND_DECIMAL || kind == ODBC_KIND_FLOAT) && length &&
                         (value.text[length - 1] == '0' || value.text[length - 1] == '.');
    if (may_be_padded && strchr(value.text, '.') && !strpbrk(value.text, "eE")) {
        while (value.text[length - 1] == '0')
            length--;
        length -= value.text[length - 1] == '.';
    }
    return length;
}

static void append_row(GString *text, const OdbcValue *row, const OdbcColumn *columns, size_t width)
{
    size_t bytes = 0;
    for (size_t i = 0; i < width; i++)
        bytes += 2 * row[i].length + sizeof "\\N";
    uint8_t *at = bytes_reserve(text, bytes);
    for (size_t i = 0; i < width; i++) {
        at = row[i].text ? odbc_put_field(at, row[i].text, significant_length(row[i], columns[i].kind))
                         : bytes_put_unchecked(at, "\\N", 2);
        *at++ = '\t';
    }
    at[-1] = '\n';
    *at = '\0';
    bytes_commit(text, at);
}

static bool has_only_nulls_and_zeros(const OdbcValue *row, size_t width)
{
    for (size_t i = 0; i < width; i++) {
        if (row[i].text && row[i].text[strspn(row[i].text, "0.")])
            return false;
    }
    return true;
}

/* Spells the type as results/tolerance.h reads it. */
static void append_type(GString *text, const OdbcColumn *column)
{
    static const char *const names[] = {
        [ODBC_KIND_TEXT] = "text",       [ODBC_KIND_BOOLEAN] = "boolean", [ODBC_KIND_INTEGER] = "integer",
        [ODBC_KIND_DECIMAL] = "decimal", [ODBC_KIND_FLOAT] = "double",
    };
    g_string_append(text, column->single_precision ? "real" : names[column->kind]);
    if (column->kind == ODBC_KIND_DECIMAL && column->scale >= 0)
        g_string_append_printf(text, "(%d)", column->scale);
}

bool run_capture_rows(RunCapture *capture, OdbcResult *result, GError **error)
{
    size_t width = odbc_result_width(result);
    const OdbcColumn *columns = odbc_result_columns(result);
    g_autoptr(GString) text = g_string_new(NULL);
    for (size_t i = 0; i < width; i++) {
        append_name(text, columns[i].name);
        append_type(g_string_append_c(text, ':'), &columns[i]);
        g_string_append(text, i + 1 < width ? "\t" : "");
    }
    g_string_append_c(text, '\n');

    *capture = (RunCapture){ .empty = width > 0 };
    uint64_t digest = 0;
    bool kept = true;
    for (const OdbcValue *row;; capture->count++) {
        if (!odbc_result_next(result, &row, error))
            return false;
        if (!row)
            break;
        size_t start = text->len;
        append_row(text, row, columns, width);
        digest += XXH3_64bits(text->str + start, text->len - start);
        capture->empty = capture->count == 0 && has_only_nulls_and_zeros(row, width);
        kept = kept && text->len <= ROWS_MAX_KEPT_BYTES;
        if (!kept)
            g_string_truncate(text, 0);
    }
    g_snprintf(capture->digest, sizeof capture->digest, "%016" G_GINT64_MODIFIER "x", digest);
    capture->text = kept ? g_string_free(g_steal_pointer(&text), false) : NULL;
    return true;
}

void run_capture_clear(RunCapture *capture)
{
    g_clear_pointer(&capture->text, g_free);
}

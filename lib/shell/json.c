/* An array of objects, one a line. Numbers keep the server's digits, which a double would round. */
#include "shell/format.h"

/* The most that one byte can become, as in \u001f. */
enum { ESCAPE_BYTES = 6 };

typedef struct {
    GString *text; /* what comes before each column's value, one after another */
    size_t lengths[];
} Keys;

/* Writes what starts at a byte that is not plain, and moves `text` past it. */
static uint8_t *write_special(uint8_t *at, const char **text)
{
    const char *start = *text;
    uint8_t byte = (uint8_t) * (*text)++;
    if (byte == '"' || byte == '\\')
        return bytes_put_unchecked(at, (uint8_t[]){ '\\', byte }, 2);
    if (byte < ' ')
        return bytes_put_unchecked(at, (char[]){ '\\', 'u', '0', '0', "01"[byte >> 4], "0123456789abcdef"[byte & 15] },
                                   6);
    size_t run = 1;
    while ((uint8_t)start[run] >= 0x80 && run < 256)
        run++;
    const char *valid_end;
    g_utf8_validate_len(start, run, &valid_end);
    if (valid_end == start)
        return bytes_put_unchecked(at, "\\ufffd", 6);
    *text = valid_end;
    return bytes_put_unchecked(at, start, (size_t)(valid_end - start));
}

static inline uint8_t *write_string(uint8_t *at, OdbcValue value)
{
    *at++ = '"';
    for (const char *text = value.text;; at = write_special(at, &text)) {
        size_t plain = odbc_copy_plain(at, text, '"', '\\', true);
        at += plain;
        if ((text += plain) == value.text + value.length)
            return bytes_put_unchecked(at, "\"", 1);
    }
}

/* JSON has no NaN or Infinity, nor the ".5" that some drivers give. A number starts and ends with a digit. */
static bool is_json_number(OdbcValue value)
{
    return (unsigned)(value.text[*value.text == '-'] - '0') <= 9 && (unsigned)(value.text[value.length - 1] - '0') <= 9;
}

static uint8_t *write_value(uint8_t *at, OdbcValue value, OdbcKind kind)
{
    if (!value.text)
        return bytes_put_unchecked(at, "null", 4);
    bool is_bare = kind != ODBC_KIND_TEXT && (kind == ODBC_KIND_BOOLEAN || is_json_number(value));
    return is_bare ? shell_value_copy_unchecked(at, shell_value_spell(value, kind)) : write_string(at, value);
}

/* Readers drop all but one of a repeated key, so a second `id` becomes `id_2`. `copies` has the last number that each
 * name was given. */
static char *choose_key(GHashTable *copies, const char *name)
{
    char *key = g_strdup(name);
    unsigned copy = MAX(GPOINTER_TO_UINT(g_hash_table_lookup(copies, name)), 1);
    while (g_hash_table_contains(copies, key)) {
        g_free(key);
        key = g_strdup_printf("%s_%u", name, ++copy);
    }
    g_hash_table_insert(copies, g_strdup(key), NULL);
    g_hash_table_insert(copies, g_strdup(name), GUINT_TO_POINTER(copy));
    return key;
}

/* Writes each key once, with the punctuation around it, so that a row only has to copy them. */
static void begin(ShellPrinter *printer, const OdbcValue *names)
{
    Keys *keys = printer->state = g_malloc(sizeof(Keys) + printer->width * sizeof(size_t));
    keys->text = g_string_new(NULL);
    g_autoptr(GHashTable) copies = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (size_t i = 0; i < printer->width; i++) {
        g_autofree char *key = choose_key(copies, names[i].text);
        uint8_t *start = bytes_reserve(keys->text, ESCAPE_BYTES * strlen(key));
        uint8_t *at =
            write_string(shell_value_copy_unchecked(start, i ? SHELL_LITERAL(", ") : SHELL_LITERAL("\n{")), names[i]);
        /* Any suffix, such as _2, goes over the name's closing quote. */
        at = bytes_put_unchecked(at - 1, key + names[i].length, strlen(key) - names[i].length);
        at = bytes_put_unchecked(at, "\": ", 3);
        keys->lengths[i] = (size_t)(at - start);
        bytes_commit(keys->text, at);
    }
    bytes_append(printer->out, "[", 1);
}

static void add(ShellPrinter *printer, const OdbcValue *row)
{
    const Keys *keys = printer->state;
    const OdbcColumn *columns = printer->columns;
    size_t width = printer->width, bytes = 0;
    for (size_t i = 0; i < width; i++)
        bytes += row[i].length + 1;
    uint8_t *at = bytes_reserve(printer->out, keys->text->len + ESCAPE_BYTES * bytes);
    if (printer->rows)
        *at++ = ',';
    const char *key = keys->text->str;
    for (size_t i = 0; i < width; key += keys->lengths[i++]) {
        size_t length = keys->lengths[i];
        for (size_t done = 0; done < length; done += 32)
            memcpy(at + done, key + done, 32);
        at = write_value(at + length, row[i], columns[i].kind);
    }
    bytes_commit(printer->out, bytes_put_unchecked(at, "}", 1));
}

static void end(ShellPrinter *printer)
{
    g_string_append(printer->out, printer->rows ? "\n]\n" : "]\n");
}

static void free_keys(void *keys)
{
    g_string_free(((Keys *)keys)->text, true);
    g_free(keys);
}

const ShellFormat shell_format_json = {
    .name = "json", .begin = begin, .add = add, .end = end, .free_state = free_keys
};

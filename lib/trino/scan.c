#include "trino/scan.h"

const char *trino_scan_string(const char *at)
{
    for (at = trino_scan_plain_text(at + 1); *at == '\\' && at[1]; at = trino_scan_plain_text(at + 2))
        continue;
    return *at == '"' ? at + 1 : NULL;
}

static const char *scan_bracketed(const char *at)
{
    size_t depth = 0;
    do {
        if (*at == '"') {
            at = trino_scan_string(at);
            continue;
        }
        if (!*at)
            return NULL;
        depth += *at == '[' || *at == '{';
        depth -= *at == ']' || *at == '}';
        at++;
    } while (at && depth > 0);
    return at;
}

const char *trino_scan_value(const char *at)
{
    if (*at == '"')
        return trino_scan_string(at);
    if (*at == '[' || *at == '{')
        return scan_bracketed(at);
    const char *start = at;
    while (g_ascii_isalnum(*at) || *at == '-' || *at == '+' || *at == '.')
        at++;
    return at > start ? at : NULL;
}

/* The UTF-16 unit of the \uXXXX at `at`, or -1 when there is none. */
static int read_unit(const char *at)
{
    if (at[0] != '\\' || at[1] != 'u')
        return -1;
    int unit = 0;
    for (const char *digit = at + 2; digit < at + 6; digit++) {
        if (!g_ascii_isxdigit(*digit))
            return -1;
        unit = unit * 16 + g_ascii_xdigit_value(*digit);
    }
    return unit;
}

/* Half of a surrogate pair on its own becomes the replacement character. */
static const char *unescape_unicode(const char *at, uint8_t **out)
{
    enum { ESCAPE_LENGTH = 6, HIGH = 0xD800, LOW = 0xDC00, HALF_BITS = 10, REPLACEMENT = 0xFFFD };
    int unit = read_unit(at);
    if (unit < 0)
        return NULL;
    at += ESCAPE_LENGTH;
    if (unit >> HALF_BITS == HIGH >> HALF_BITS && read_unit(at) >> HALF_BITS == LOW >> HALF_BITS) {
        unit = 0x10000 + ((unit - HIGH) << HALF_BITS) + read_unit(at) - LOW;
        at += ESCAPE_LENGTH;
    }
    *out += g_unichar_to_utf8(g_unichar_validate((gunichar)unit) ? (gunichar)unit : REPLACEMENT, (char *)*out);
    return at;
}

uint8_t *trino_scan_unescape(const char *at, const char *end, uint8_t *out)
{
    static const char letters[] = "\"\\/bfnrt", meanings[] = "\"\\/\b\f\n\r\t";
    while (at && at < end) {
        const char *stop = trino_scan_plain_text(at);
        out = bytes_put_unchecked(out, at, (size_t)(stop - at));
        if (stop == end)
            break;
        const char *letter = strchr(letters, stop[1]);
        if (letter)
            *out++ = (uint8_t)meanings[letter - letters];
        at = letter ? stop + 2 : unescape_unicode(stop, &out);
    }
    return at ? out : NULL;
}

#include "base/json_scan.h"

const char *json_scan_string(const char *at)
{
    for (at = json_scan_plain_text(at + 1); *at == '\\' && at[1]; at = json_scan_plain_text(at + 2))
        continue;
    return *at == '"' ? at + 1 : NULL;
}

static const char *scan_bracketed(const char *at)
{
    size_t depth = 0;
    do {
        if (*at == '"') {
            at = json_scan_string(at);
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

const char *json_scan_value(const char *at)
{
    if (*at == '"')
        return json_scan_string(at);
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

uint8_t *json_scan_unescape(const char *at, const char *end, uint8_t *out)
{
    static const char letters[] = "\"\\/bfnrt", meanings[] = "\"\\/\b\f\n\r\t";
    while (at && at < end) {
        const char *stop = json_scan_plain_text(at);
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

/* A number of few digits is one exact integer over another, so a division rounds it as strtod would. */
const char *json_scan_number(const char *at, double *value)
{
    enum { EXACT_DIGITS = 15 };
    const char *first = at + (*at == '-'), *end = first;
    uint64_t digits = 0, divisor = 1;
    for (; g_ascii_isdigit(*end); end++)
        digits = digits * 10 + (unsigned)(*end - '0');
    if (end == first)
        return NULL;
    if (*end == '.') {
        for (end++; g_ascii_isdigit(*end); end++, divisor *= 10)
            digits = digits * 10 + (unsigned)(*end - '0');
    }
    if (end - first > EXACT_DIGITS || g_ascii_tolower(*end) == 'e')
        *value = g_ascii_strtod(at, (char **)&end);
    else
        *value = (*at == '-' ? -(double)digits : (double)digits) / (double)divisor;
    return end;
}

/* Steps over the opening bracket or a comma. False at the closing bracket, and at anything else. */
static bool next_item(JsonCursor *cursor, char opening, char closing)
{
    if (!cursor->at)
        return false;
    const char *at = json_scan_blanks(cursor->at);
    bool is_first = !cursor->is_inside;
    cursor->is_inside = true;
    if (*at != (is_first ? opening : ',')) {
        cursor->at = !is_first && *at == closing ? at + 1 : NULL;
        return false;
    }
    at = json_scan_blanks(at + 1);
    bool is_empty = is_first && *at == closing;
    cursor->at = at + is_empty;
    return !is_empty;
}

bool json_cursor_next_element(JsonCursor *cursor)
{
    return next_item(cursor, '[', ']');
}

bool json_cursor_next_member(JsonCursor *cursor)
{
    if (!next_item(cursor, '{', '}'))
        return false;
    const char *start = cursor->at, *end = *start == '"' ? json_scan_string(start) : NULL;
    if (!end || *json_scan_blanks(end) != ':') {
        cursor->at = NULL;
        return false;
    }
    cursor->key = start + 1;
    cursor->key_length = (size_t)(end - start) - 2;
    cursor->at = json_scan_blanks(json_scan_blanks(end) + 1);
    return true;
}

char *json_scan_pad(char *text, size_t length)
{
    char *padded = g_realloc(text, length + JSON_SCAN_PADDING);
    memset(padded + length, 0, JSON_SCAN_PADDING);
    return padded;
}

#include "results/scan.h"

bool scan_ended(Scan *scan)
{
    while (scan->at < scan->end && g_ascii_isspace(*scan->at))
        scan->at++;
    return scan->at == scan->end;
}

bool scan_take(Scan *scan, const char *token)
{
    size_t length = strlen(token);
    if (scan_ended(scan) || strncmp(scan->at, token, length) != 0)
        return false;
    scan->at += length;
    return true;
}

json_t *scan_value(Scan *scan)
{
    json_error_t outcome;
    json_t *value =
        json_loadb(scan->at, (size_t)(scan->end - scan->at), JSON_DECODE_ANY | JSON_DISABLE_EOF_CHECK, &outcome);
    scan->at += outcome.position;
    return value;
}

bool scan_text(Scan *scan, GString *text)
{
    if (!scan_take(scan, "\""))
        return false;
    const char *start = scan->at, *end = start;
    while (g_ascii_isprint(*end) && *end != '"' && *end != '\\')
        end++;
    if (*end == '"') {
        g_string_append_len(g_string_truncate(text, 0), start, end - start);
        scan->at = end + 1;
        return true;
    }
    /* Escapes and other alphabets are Jansson's job. */
    scan->at--;
    g_autoptr(json_t) value = scan_value(scan);
    if (value)
        g_string_assign(text, json_string_value(value));
    return value != NULL;
}

bool scan_number(Scan *scan, double *number)
{
    if (scan_ended(scan) || !g_ascii_isdigit(*scan->at))
        return false;
    *number = g_ascii_strtod(scan->at, (char **)&scan->at);
    return true;
}

bool scan_object(Scan *scan, bool (*read)(Scan *scan, GString *key, void *context), void *context)
{
    if (!scan_take(scan, "{"))
        return false;
    g_autoptr(GString) key = g_string_new(NULL);
    for (bool first = true; !scan_take(scan, "}"); first = false) {
        if (!(first || scan_take(scan, ",")) || !scan_text(scan, key) || !scan_take(scan, ":") ||
            !read(scan, key, context))
            return false;
    }
    return true;
}

#include "options/scalar.h"

#include <errno.h>
#include <math.h>
#include <stdbool.h>

static bool matches(const char *pattern, const char *text)
{
    return g_regex_match_simple(pattern, text, G_REGEX_RAW | G_REGEX_DOLLAR_ENDONLY, 0);
}

json_t *options_scalar_parse(const char *text)
{
    static const char *const truths[] = { "true", "True", "TRUE", "false", "False", "FALSE", NULL };
    if (g_strv_contains(truths, text))
        return json_boolean(g_ascii_tolower(*text) == 't');
    if (!strchr("+-." G_CSET_DIGITS, *text))
        return json_string(text);

    /* A number that is too large for its type stays text, which loses no digit. */
    bool prefixed_octal = matches("^0o[0-7]+$", text);
    if (prefixed_octal || matches("^[-+]?(0[0-7]*|[1-9]\\d*|0x[[:xdigit:]]+)$", text)) {
        errno = 0;
        gint64 whole = prefixed_octal ? g_ascii_strtoll(text + 2, NULL, 8) : g_ascii_strtoll(text, NULL, 0);
        return errno == 0 ? json_integer(whole) : json_string(text);
    }
    if (matches("^[-+]?(\\d+\\.\\d*|\\.\\d+|\\d+(?=[eE]))([eE][-+]?\\d+)?$", text)) {
        double real = g_ascii_strtod(text, NULL);
        return isfinite(real) ? json_real(real) : json_string(text);
    }
    return json_string(text);
}

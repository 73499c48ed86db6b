#include "base/text.h"

#include <glib.h>
#include <stdbool.h>

char *text_replace_controls(const char *text, char replacement, const char *kept)
{
    char *valid = g_utf8_make_valid(text, -1);
    for (char *at = valid, *next; *at; at = next) {
        next = g_utf8_next_char(at);
        if (g_unichar_iscntrl(g_utf8_get_char(at)) && !strchr(kept, *at))
            memset(at, replacement, (size_t)(next - at));
    }
    return valid;
}

char *text_to_hex(const void *bytes, size_t length)
{
    static const char digits[] = "0123456789abcdef";
    const unsigned char *values = bytes;
    char *hex = g_malloc0(2 * length + 1);
    for (size_t i = 0; i < length; i++) {
        hex[2 * i] = digits[values[i] >> 4];
        hex[2 * i + 1] = digits[values[i] & 15];
    }
    return hex;
}

char *text_format_count(int64_t number)
{
    GString *text = g_string_new(NULL);
    g_string_printf(text, "%" G_GINT64_FORMAT, number);
    for (gssize at = (gssize)text->len - 3; at > 0; at -= 3)
        g_string_insert_c(text, at, ',');
    return g_string_free(text, false);
}

char *text_format_size(int64_t bytes)
{
    /* GLib puts a no-break space before the unit. */
    g_autofree char *text = g_format_size((guint64)bytes);
    g_auto(GStrv) words = g_strsplit(text, "\xC2\xA0", -1);
    return g_strjoinv(" ", words);
}

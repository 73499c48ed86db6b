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
    GString *text = g_string_new(NULL);
    for (size_t i = 0; i < length; i++)
        g_string_append_printf(text, "%02x", ((const unsigned char *)bytes)[i]);
    return g_string_free(text, false);
}

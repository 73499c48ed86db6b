#include "base/text.h"

#include <glib.h>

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

#include "odbc/driver/values/utf16.h"

size_t driver_utf16_from_utf8(const char *text, size_t length, SQLWCHAR *wide)
{
    size_t units = 0;
    for (const char *end = text + length; text < end;) {
        gunichar character = (guchar)*text;
        if (character >= 0x80)
            character = g_utf8_get_char_validated(text, end - text);
        if (character > 0x10FFFF) {
            wide[units++] = 0xFFFD;
            text++;
            continue;
        }
        text += character < 0x80 ? 1 : g_utf8_skip[(guchar)*text];
        if (character > 0xFFFF) {
            wide[units++] = (SQLWCHAR)(0xD800 + ((character - 0x10000) >> 10));
            character = 0xDC00 + (character & 0x3FF);
        }
        wide[units++] = (SQLWCHAR)character;
    }
    return units;
}

static gunichar unit_at(const void *wide, size_t index)
{
    SQLWCHAR unit;
    memcpy(&unit, (const char *)wide + index * sizeof unit, sizeof unit);
    return unit;
}

size_t driver_utf16_length(const void *wide)
{
    size_t units = 0;
    while (unit_at(wide, units))
        units++;
    return units;
}

/* GLib's own conversion stops at a NUL, which a value may hold. */
bool driver_utf16_append_as_utf8(GString *text, const void *wide, size_t units)
{
    for (size_t i = 0; i < units; i++) {
        gunichar character = unit_at(wide, i);
        if ((character & 0xFC00) == 0xD800 && i + 1 < units && (unit_at(wide, i + 1) & 0xFC00) == 0xDC00)
            character = 0x10000 + ((character & 0x3FF) << 10 | (unit_at(wide, ++i) & 0x3FF));
        if (!g_unichar_validate(character))
            return false;
        g_string_append_unichar(text, character);
    }
    return true;
}

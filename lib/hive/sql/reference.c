#include "hive/sql/reference.h"

static bool is_name_byte(char c)
{
    return g_ascii_isalnum(c) || (unsigned char)c >= 0x80 || (c && strchr("_.:-", c));
}

static char *next_reference(const char **text, const char *end, bool any_name, const char **start)
{
    const char *at = *text;
    while ((*start = memmem(at, (size_t)(end - at), "${", 2))) {
        const char *name = *start + 2;
        at = name;
        while (at < end && *at != '}' && (any_name || is_name_byte(*at)))
            at++;
        if (at < end && *at == '}' && (any_name || at > name)) {
            *text = at + 1;
            return g_strndup(name, (size_t)(at - name));
        }
    }
    return NULL;
}

char *sql_reference_next(const char **text, const char *end)
{
    const char *start;
    return next_reference(text, end, false, &start);
}

char *sql_reference_next_any(const char **text, const char *end, const char **start)
{
    return next_reference(text, end, true, start);
}

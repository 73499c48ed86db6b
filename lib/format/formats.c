/* Finding a format in the list. */
#include "format/format.h"

#define ADDRESS_OF(name) &(name),
static const Format *const formats[] = { FORMAT_LIST(ADDRESS_OF) };

const Format *format_at(int index)
{
    return index >= 0 && index < (int)G_N_ELEMENTS(formats) ? formats[index] : NULL;
}

const char *format_name_at(int index)
{
    const Format *format = format_at(index);
    return format ? format->name : NULL;
}

const Format *format_find(const char *name)
{
    for (size_t i = 0; i < G_N_ELEMENTS(formats); i++) {
        if (g_ascii_strcasecmp(name, formats[i]->name) == 0)
            return formats[i];
    }
    return NULL;
}

const Format *format_find_by_input_format(const char *class_name)
{
    for (size_t i = 0; i < G_N_ELEMENTS(formats); i++) {
        if (strstr(class_name, formats[i]->input_format_word))
            return formats[i];
    }
    return NULL;
}

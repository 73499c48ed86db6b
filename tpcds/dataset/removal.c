#include "tpcds/dataset/removal.h"

#include "base/log.h"
#include "base/text.h"

const char *const removal_action_names[] = {
    [REMOVAL_DELETE] = "delete", [REMOVAL_MOVE_ASIDE] = "move aside", [REMOVAL_DROP] = "drop", [REMOVAL_KEEP] = "keep"
};

static void removal_free(void *pointer)
{
    Removal *removal = pointer;
    g_free(removal->name);
    g_free(removal->detail);
    g_free(removal);
}

GPtrArray *removals_new(void)
{
    return g_ptr_array_new_with_free_func(removal_free);
}

/* The names of others' files and tables go into JSON and to the terminal. */
static char *printable(const char *text)
{
    return text_replace_controls(text, '?', "");
}

void removals_add(GPtrArray *removals, RemovalAction action, const char *name, const char *detail_format, ...)
{
    va_list arguments;
    va_start(arguments, detail_format);
    g_autofree char *detail = g_strdup_vprintf(detail_format, arguments);
    va_end(arguments);
    Removal *removal = g_new(Removal, 1);
    *removal = (Removal){ .action = action, .name = printable(name), .detail = printable(detail) };
    g_ptr_array_add(removals, removal);
}

char *removals_text(const GPtrArray *removals)
{
    GString *text = g_string_new(NULL);
    for (guint i = 0; i < removals->len; i++) {
        const Removal *removal = removals->pdata[i];
        g_string_append_printf(text, "\n  %s %s: %s", removal_action_names[removal->action], removal->name,
                               removal->detail);
    }
    return g_string_free(text, false);
}

void removals_announce(const GPtrArray *removals, const char *place)
{
    g_autofree char *text = removals_text(removals);
    if (removals->len)
        log_warning("clearing the way in %s:%s", place, text);
}

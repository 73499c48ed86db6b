#include "results/notice.h"

static void clear_notice(void *notice)
{
    g_free(((ResultsNotice *)notice)->text);
}

GArray *results_notices_new(void)
{
    GArray *notices = g_array_new(false, false, sizeof(ResultsNotice));
    g_array_set_clear_func(notices, clear_notice);
    return notices;
}

void results_notices_add(GArray *notices, bool grave, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    ResultsNotice notice = { .grave = grave, .text = g_strdup_vprintf(format, arguments) };
    va_end(arguments);
    g_array_append_val(notices, notice);
}

char *results_join_names(const GPtrArray *names)
{
    enum { MOST_NAMES = 8 };
    GString *text = g_string_new(NULL);
    for (guint i = 0; i < MIN(names->len, MOST_NAMES); i++) {
        if (i > 0)
            g_string_append(text, i + 1 == names->len ? " and " : ", ");
        g_string_append(text, names->pdata[i]);
    }
    if (names->len > MOST_NAMES)
        g_string_append_printf(text, " and %u more", names->len - MOST_NAMES);
    return g_string_free(text, false);
}

char *results_name_queries(const GPtrArray *names)
{
    g_autofree char *list = results_join_names(names);
    return g_strconcat(names->len == 1 ? "query " : "queries ", list, NULL);
}

json_t *results_notices_to_json(const GArray *notices)
{
    json_t *array = json_array();
    for (guint i = 0; i < notices->len; i++) {
        const ResultsNotice *notice = &g_array_index(notices, ResultsNotice, i);
        json_array_append_new(array, json_pack("{sb ss}", "grave", notice->grave, "text", notice->text));
    }
    return array;
}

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

json_t *results_notices_to_json(const GArray *notices)
{
    json_t *array = json_array();
    for (guint i = 0; i < notices->len; i++) {
        const ResultsNotice *notice = &g_array_index(notices, ResultsNotice, i);
        json_array_append_new(array, json_pack("{sb ss}", "grave", notice->grave, "text", notice->text));
    }
    return array;
}

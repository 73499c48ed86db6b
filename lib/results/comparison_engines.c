/* What was done differently for each engine of a comparison. */
#include "results/comparison_steps.h"

static void note_engine(Comparison *comparison, const ComparisonRun *run)
{
    const RunHeader *header = run->summary->header;
    const RecordedSettings *settings = run_record_settings(run->summary->record);
    g_autofree char *workers = run_header_describe_workers(header);
    g_autoptr(GString) text = g_string_new(NULL);
    g_string_printf(text, "%s ran on %s %s", run->label, header->server.name, header->server.version ?: "");
    if (workers)
        g_string_append_printf(text, ", with %s", workers);
    for (const SqlEngineFairSetting *fair = run_header_engine(header)->settings->fair; fair && fair->key; fair++) {
        bool is_fair = recorded_settings_has_value(settings, fair->key, fair->value);
        g_string_append_printf(text, ", %s %s (%s)", is_fair ? "with" : "WITHOUT", fair->effect, fair->key);
    }
    results_notices_add(comparison->notices, false, "%s.", text->str);
}

bool comparison_has_several_engines(const Comparison *comparison)
{
    const SqlEngine *first = NULL;
    for (size_t i = 0; i < comparison->run_count; i++) {
        const RunHeader *header = comparison->runs[i].summary->header;
        if (header->server.name && first && run_header_engine(header) != first)
            return true;
        if (header->server.name)
            first = run_header_engine(header);
    }
    return false;
}

void comparison_note_engines(Comparison *comparison)
{
    if (!comparison_has_several_engines(comparison))
        return;
    for (size_t i = 0; i < comparison->run_count; i++) {
        if (comparison->runs[i].summary->header->server.name)
            note_engine(comparison, &comparison->runs[i]);
    }
}

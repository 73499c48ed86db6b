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
    const char *key = run_header_engine(header)->settings->statistics_key;
    if (key) {
        const char *value = recorded_settings_get(settings, key) ?: recorded_settings_get(header->server_settings, key);
        bool is_on = value && g_ascii_strcasecmp(value, "true") == 0;
        g_string_append_printf(text, ", planning from the statistics of %s (%s)",
                               is_on ? "tables and columns" : "tables but not of columns", key);
    }
    results_notices_add(comparison->notices, false, "%s.", text->str);
}

void comparison_note_engines(Comparison *comparison)
{
    for (size_t i = 0; i < comparison->run_count; i++) {
        if (comparison->runs[i].summary->header->server.name)
            note_engine(comparison, &comparison->runs[i]);
    }
}

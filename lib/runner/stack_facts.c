#include "runner/stack_facts.h"

/* What follows KEY= in the assignment; NULL when it sets another key. */
static const char *value_of(const char *assignment, const char *key)
{
    size_t length = strlen(key);
    return g_str_has_prefix(assignment, key) && assignment[length] == '=' ? assignment + length + 1 : NULL;
}

/* 0 unless the text is a positive number. */
static int read_count(const char *text)
{
    gint64 number;
    return text && g_ascii_string_to_signed(text, 10, 1, INT_MAX, &number, NULL) ? (int)number : 0;
}

void run_stack_facts_note(RunHeader *header, const char *assignment)
{
    const char *image = value_of(assignment, "mr3ctl.stack.image");
    const char *worker_image = value_of(assignment, "mr3ctl.stack.worker.image");
    const char *workers = value_of(assignment, "mr3ctl.stack.worker.count");
    if (image)
        header->stack.image = run_header_copy_text(header, image);
    else if (worker_image)
        header->stack.worker_image = run_header_copy_text(header, worker_image);
    else if (workers)
        header->stack.workers = read_count(workers);
}

/* These are the keys by which MR3 itself sizes the workers, so they also show what `config.hive` has overridden. */
void run_stack_facts_complete(RunHeader *header)
{
    if (!header->stack.image)
        return;
    const RecordedSettings *settings = header->server_settings;
    int vcores = read_count(recorded_settings_get(settings, "hive.mr3.all-in-one.containergroup.vcores"));
    int vcores_per_core = read_count(recorded_settings_get(settings, "hive.mr3.resource.vcores.divisor"));
    header->stack.worker_cores = (double)vcores / MAX(vcores_per_core, 1);
    header->stack.worker_memory_mb =
        read_count(recorded_settings_get(settings, "hive.mr3.all-in-one.containergroup.memory.mb"));
}

#include "results/header.h"

enum { TEXT_BLOCK_BYTES = 1024 };

RunHeader *run_header_new(void)
{
    RunHeader *header = g_rc_box_new(RunHeader);
    *header = (RunHeader){
        .plan = { .sweep_keys = g_ptr_array_new(), .variant_names = g_ptr_array_new() },
        .statements = g_array_new(false, false, sizeof(RunHeaderStatement)),
        .dataset = { .empty_tables = g_ptr_array_new(), .not_generated = g_ptr_array_new() },
        .variant_settings = g_ptr_array_new_with_free_func((GDestroyNotify)recorded_settings_free),
        .texts = g_string_chunk_new(TEXT_BLOCK_BYTES),
    };
    return header;
}

RunHeader *run_header_ref(RunHeader *header)
{
    return g_rc_box_acquire(header);
}

static void clear_header(void *pointer)
{
    RunHeader *header = pointer;
    g_ptr_array_unref(header->plan.sweep_keys);
    g_ptr_array_unref(header->plan.variant_names);
    g_array_unref(header->statements);
    g_ptr_array_unref(header->dataset.empty_tables);
    g_ptr_array_unref(header->dataset.not_generated);
    recorded_settings_free(header->tags);
    recorded_settings_free(header->settings);
    recorded_settings_free(header->server_settings);
    g_ptr_array_unref(header->variant_settings);
    g_string_chunk_free(header->texts);
}

void run_header_unref(RunHeader *header)
{
    if (header)
        g_rc_box_release_full(header, clear_header);
}

const char *run_header_copy_text(RunHeader *header, const char *text)
{
    if (!text)
        return NULL;
    g_autofree char *valid = g_utf8_make_valid(text, -1);
    return g_string_chunk_insert(header->texts, valid);
}

void run_header_add_text(RunHeader *header, GPtrArray *texts, const char *text)
{
    g_ptr_array_add(texts, (char *)run_header_copy_text(header, text));
}

const SqlEngine *run_header_engine(const RunHeader *header)
{
    return header->server.name ? sql_engine_find(header->server.name) : &sql_engine_generic;
}

char *run_header_describe_workers(const RunHeader *header)
{
    if (header->server.workers)
        return g_strdup_printf("%d worker%s", header->server.workers, header->server.workers == 1 ? "" : "s");
    const RunHeaderStack *stack = &header->stack;
    if (!stack->image)
        return NULL;
    return g_strdup_printf("up to %d worker%s of %g core%s and %d MiB", stack->workers, stack->workers == 1 ? "" : "s",
                           stack->worker_cores, stack->worker_cores == 1 ? "" : "s", stack->worker_memory_mb);
}

RunHeaderStatement *run_header_add_statement(RunHeader *header, const char *name, const char *file, const char *hash)
{
    RunHeaderStatement statement = { .name = run_header_copy_text(header, name),
                                     .file = run_header_copy_text(header, file),
                                     .hash = run_header_copy_text(header, hash) };
    g_array_append_val(header->statements, statement);
    return &g_array_index(header->statements, RunHeaderStatement, header->statements->len - 1);
}

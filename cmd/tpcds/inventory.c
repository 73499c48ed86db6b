#include "cmd/tpcds/inventory.h"

#include "base/interrupt.h"

#define AT(field) .offset = offsetof(InventoryOptions, field)

/* clang-format off */
static const Option rows[] = {
    { .name = "database", AT(database), .placeholder = "NAME", .help = "The data set's database" },
    { .name = "warehouse", AT(warehouse), .placeholder = "DIR_OR_URI",
      .help = "Where to look for data sets that have no tables (default: the configuration file's, or the server's)" },
};
/* clang-format on */

const OptionGroup inventory_group = OPTION_GROUP("Data set", InventoryOptions, rows);

void inventory_command_check(const CommandInvocation *invocation)
{
    Options *options = invocation->options;
    const InventoryOptions *flags = options_get(options, &inventory_group);
    dataset_options_check_database(options, &flags->database);
    data_check_warehouse(options, &flags->warehouse);
    servers_check(options);
    pod_flags_check(options, true);
}

static CatalogServers *choose_servers(void *context, bool sql_only, GError **error)
{
    InventoryCommand *command = context;
    command->servers = servers_choose(command->invocation, sql_only, error);
    return command->servers ? &command->servers->servers : NULL;
}

static Storage *open_storage(void *context, const char *location, int threads, GError **error)
{
    const InventoryCommand *command = context;
    return storage_options_open(command->invocation, location, threads, error);
}

InventoryCommand *inventory_command_new(const CommandInvocation *invocation)
{
    const InventoryOptions *flags = options_get(invocation->options, &inventory_group);
    InventoryCommand *command = g_new(InventoryCommand, 1);
    *command = (InventoryCommand){
        .invocation = invocation,
        .database = flags->database ? g_ascii_strdown(flags->database, -1) : NULL,
        .inventory = { .access = { .choose_servers = choose_servers, .open_storage = open_storage, .context = command },
                       .warehouse = flags->warehouse ?: data_configured_warehouse(invocation) },
    };
    interrupt_catch();
    return command;
}

void inventory_command_free(InventoryCommand *command)
{
    if (!command)
        return;
    inventory_disconnect(&command->inventory);
    servers_free(command->servers);
    g_free(command->database);
    g_free(command);
}

bool inventory_command_needs_job(const InventoryCommand *command, const char *location)
{
    return data_job_is_needed_for(command->invocation, location ?: command->inventory.warehouse);
}

char *inventory_command_run_job(const InventoryCommand *command, const char *name, const char *location,
                                const char *const *flags, GError **error)
{
    const ConfigBasics *basics = options_get(command->invocation->options, &config_basics_group);
    g_autofree char *folder = launch_volume_folder(basics, location ?: command->inventory.warehouse);
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    g_strv_builder_add_many(builder, "tpcds", name, NULL);
    pod_flags_add(builder, "database", command->database);
    pod_flags_add(builder, location ? "location" : "warehouse", folder);
    g_strv_builder_addv(builder, (const char **)flags);
    DataJob job = { .command = name, .location = folder, .threads = 1, .uses_servers = true, .words = builder };
    return data_job_run_words(command->invocation, &job, error);
}

/* mr3ctl tpcds drop */
#include "tpcds/dataset/inventory/drop.h"
#include "base/log.h"
#include "base/text.h"
#include "cmd/cli/confirm.h"
#include "cmd/tpcds/inventory.h"

typedef struct {
    char *location;
    bool keep_files, yes, dry_run;
} DropOptions;

#define AT(field) .offset = offsetof(DropOptions, field)

/* clang-format off */
static const Option rows[] = {
    { .name = "location", AT(location), .placeholder = "DIR_OR_URI",
      .help = "In place of --database: the folder of a data set that has no tables" },
    { .name = "keep-files", .type = OPTION_FLAG, AT(keep_files), .help = "Only drop the tables" },
    { .name = "yes", .letter = 'y', .type = OPTION_FLAG, AT(yes), .help = "Do not ask" },
    { .name = "dry-run", .type = OPTION_FLAG, AT(dry_run), .help = "Print what would go, and change nothing" },
};
/* clang-format on */

static const OptionGroup drop_group = OPTION_GROUP("Dropping", DropOptions, rows);

static void check(const CommandInvocation *invocation)
{
    Options *options = invocation->options;
    const InventoryOptions *named = options_get(options, &inventory_group);
    const DropOptions *flags = options_get(options, &drop_group);
    inventory_command_check(invocation);
    if (!named->database && !flags->location)
        options_complain(options, &named->database, "name the data set to drop; `mr3ctl tpcds list` shows them");
    if (named->database && flags->location)
        options_complain(options, &flags->location, "give either this or --database");
    if (flags->location && flags->keep_files)
        options_complain(options, &flags->keep_files, "this goes with --database");
}

/* ---- Output */

/* Such as "24 tables and 12,034 files (1.2 GB)". */
static char *describe_amount(const DatasetDrop *drop)
{
    g_autofree char *files = text_format_count(drop->files.files), *size = text_format_size(drop->files.bytes);
    return g_strdup_printf("%zu table%s and %s file%s (%s)", drop->tables, drop->tables == 1 ? "" : "s", files,
                           drop->files.files == 1 ? "" : "s", size);
}

static char *describe_plan(const DatasetDrop *drop)
{
    g_autofree char *removals = removals_text(drop->removals), *kept = removals_text(drop->kept);
    g_autofree char *amount = describe_amount(drop);
    return g_strdup_printf("To be removed:%s\n%s%s%sIn all, %s.\n", removals, *kept ? "To stay:" : "", kept,
                           *kept ? "\n" : "", amount);
}

/* With --json, standard output is kept for the result. */
static void show_plan(const CommandInvocation *invocation, const char *plan)
{
    log_progress_clear();
    FILE *stream = invocation->json ? stderr : stdout;
    fputs(plan, stream);
    fflush(stream);
}

static void print_json(const DatasetDrop *drop, bool dry_run)
{
    command_print_json(json_pack("{ss? sb sI sI sI so so}", "database", drop->request.database, "dry_run", dry_run,
                                 "tables", (json_int_t)drop->tables, "files", (json_int_t)drop->files.files, "bytes",
                                 (json_int_t)drop->files.bytes, "removals", data_removals_json(drop->removals), "kept",
                                 data_removals_json(drop->kept)));
}

/* ---- Asking */

static bool ask(const CommandInvocation *invocation, const char *plan, GError **error)
{
    show_plan(invocation, plan);
    return confirm_or_fail("Remove them?", "drop it", error);
}

/* The question may have waited for long, so the plan is made again. */
static bool check_same_plan(const char *shown, const char *current, GError **error)
{
    return g_str_equal(shown, current) ||
           fail(error, ERROR_FAILED, "the data set has changed meanwhile, so nothing was removed; run this again");
}

/* ---- On a stack's volume */

static char *run_job(const InventoryCommand *command, const DropOptions *flags, bool dry_run, bool json, GError **error)
{
    const char *words[] = { dry_run ? "--dry-run" : "--yes", json ? "--json" : NULL, NULL };
    return inventory_command_run_job(command, "drop", flags->location, words, error);
}

static bool confirm_through_jobs(const InventoryCommand *command, const DropOptions *flags, GError **error)
{
    g_autofree char *shown = run_job(command, flags, true, false, error);
    if (!shown || !ask(command->invocation, shown, error))
        return false;
    g_autofree char *current = run_job(command, flags, true, false, error);
    return current && check_same_plan(shown, current, error);
}

static bool drop_through_jobs(const InventoryCommand *command, const DropOptions *flags, GError **error)
{
    if (!flags->dry_run && !flags->yes && !confirm_through_jobs(command, flags, error))
        return false;
    g_autofree char *output = run_job(command, flags, flags->dry_run, command->invocation->json, error);
    return output && data_job_print(command->invocation, output, error);
}

/* ---- From this machine */

/* Returns the plan that may be carried out. */
static DatasetDrop *plan_and_confirm(InventoryCommand *command, const DropOptions *flags, GError **error)
{
    DatasetDropRequest request = { .database = command->database,
                                   .location = flags->location,
                                   .keep_files = flags->keep_files };
    g_autoptr(DatasetDrop) drop = dataset_drop_plan(&command->inventory, &request, error);
    if (!drop)
        return NULL;
    g_autofree char *shown = describe_plan(drop);
    if (flags->yes || flags->dry_run) {
        if (!command->invocation->json)
            show_plan(command->invocation, shown);
        return g_steal_pointer(&drop);
    }
    inventory_disconnect(&command->inventory);
    if (!ask(command->invocation, shown, error))
        return NULL;
    g_autoptr(DatasetDrop) again = dataset_drop_plan(&command->inventory, &request, error);
    g_autofree char *current = again ? describe_plan(again) : NULL;
    return current && check_same_plan(shown, current, error) ? g_steal_pointer(&again) : NULL;
}

static bool run_drop(const CommandInvocation *invocation, GError **error)
{
    const DropOptions *flags = options_get(invocation->options, &drop_group);
    g_autoptr(InventoryCommand) command = inventory_command_new(invocation);
    if (!flags->keep_files && inventory_command_needs_job(command, flags->location))
        return drop_through_jobs(command, flags, error);

    g_autoptr(DatasetDrop) drop = plan_and_confirm(command, flags, error);
    if (!drop || (!flags->dry_run && !dataset_drop_run(&command->inventory, drop, error)))
        return false;
    log_progress_clear();
    g_autofree char *amount = describe_amount(drop);
    if (invocation->json)
        print_json(drop, flags->dry_run);
    else if (!flags->dry_run)
        printf("Removed %s.\n", amount);
    return true;
}

const Command command_tpcds_drop = {
    .name = "drop",
    .summary = "Remove a data set's tables and files",
    .description =
        "Shows what will go, and asks. The folders of its tables go with whatever engines wrote there. Other "
        "tables and their files stay.",
    .examples = "mr3ctl tpcds drop --database tpcds_flat_orc_1\n"
                "mr3ctl tpcds drop --database tpcds_flat_orc_1_zlib --keep-files --yes",
    .groups = COMMAND_GROUPS(&inventory_group, &drop_group, INVENTORY_GROUPS),
    .check = check,
    .run = run_drop,
};

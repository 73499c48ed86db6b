/* What `tpcds list` and `tpcds drop` share: the server and warehouse that their flags describe, and the Job that does
 * their work when the files are on a stack's volume. */
#pragma once

#include "cmd/tpcds/data_job.h"
#include "tpcds/dataset/inventory/inventory.h"

/* The configuration file's database is not the default here, so that no drop takes a name that was not typed. */
typedef struct {
    char *database, *warehouse;
} InventoryOptions;

extern const OptionGroup inventory_group;

#define INVENTORY_GROUPS SERVERS_GROUPS, STORAGE_GROUPS, POD_GROUPS

void inventory_command_check(const CommandInvocation *invocation);

typedef struct {
    const CommandInvocation *invocation;
    char *database;        /* in lower case; NULL when none was given */
    ServerChoice *servers; /* NULL until the inventory asks for them */
    Inventory inventory;
} InventoryCommand;

/* Contacts nothing. From here on, Ctrl-C is caught. */
InventoryCommand *inventory_command_new(const CommandInvocation *invocation);
void inventory_command_free(InventoryCommand *command);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(InventoryCommand, inventory_command_free)

/* Whether only a Job can reach the location, or with NULL the warehouse. */
bool inventory_command_needs_job(const InventoryCommand *command, const char *location);

/* Runs `tpcds NAME` in that Job, with the flags of inventory_group and `flags`, and returns its output. */
MUST_CHECK char *inventory_command_run_job(const InventoryCommand *command, const char *name, const char *location,
                                           const char *const *flags, GError **error);

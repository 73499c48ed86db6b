/* What the subcommands of `stack` share. */
#pragma once

#include "cmd/cli/command.h"
#include "stack/stack.h"

/* For Command.check. */
void command_stack_check(const CommandInvocation *invocation);

/* Fails when no configuration file was found. */
MUST_CHECK bool command_stack_has_config(const CommandInvocation *invocation, GError **error);

/* Builds the stack, as stack_build does, and prints its warnings. */
MUST_CHECK Stack *command_stack_build(const CommandInvocation *invocation, bool save_secrets, GError **error);

/* Prints the paths of files that were written. They end in NULL. */
void command_stack_print_files(const CommandInvocation *invocation, char *const *paths);

/* The subcommands of `stack` that have files of their own, and what they share. */
#pragma once

#include "cmd/cli/command.h"
#include "stack/stack.h"

extern const Command command_stack_apply, command_stack_diff, command_stack_status, command_stack_delete;
extern const Command command_stack_client_config;

/* For Command.check. */
void command_stack_check(const Invocation *invocation);

/* Fails when no configuration file was found. */
MUST_CHECK bool command_stack_has_config(const Invocation *invocation, GError **error);

/* Builds the stack, as stack_build does, and prints its warnings. */
MUST_CHECK Stack *command_stack_build(const Invocation *invocation, bool keep_secrets, GError **error);

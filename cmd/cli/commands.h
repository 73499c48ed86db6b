/* The commands that the tree in commands.c is built from. */
#pragma once

#include "cmd/cli/command.h"

extern const Command command_local, command_schema, command_stack, command_sql, command_config;
extern const Command command_tpcds_gen, command_tpcds_load, command_tpcds_verify, command_tpcds_dsdgen;
extern const Command command_tpcds_run, command_tpcds_report, command_tpcds_compare;
extern const Command command_completion, command_manual;

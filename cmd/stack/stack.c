/* mr3ctl stack */
#include "cmd/cli/command.h"

/* In the order of --help. */
/* clang-format off */
#define STACK_COMMANDS(COMMAND) \
    COMMAND(command_stack_init) \
    COMMAND(command_stack_validate) \
    COMMAND(command_stack_generate) \
    COMMAND(command_stack_apply) \
    COMMAND(command_stack_diff) \
    COMMAND(command_stack_status) \
    COMMAND(command_stack_logs) \
    COMMAND(command_stack_restart) \
    COMMAND(command_stack_delete) \
    COMMAND(command_stack_client_config) \
    COMMAND(command_stack_json_schema)
/* clang-format on */
COMMAND_LIST(children, STACK_COMMANDS);

const Command command_stack = {
    .name = "stack",
    .summary = "Deploy Hive on MR3, and the services around it, on Kubernetes",
    .examples = "mr3ctl stack init\n"
                "mr3ctl stack validate\n"
                "mr3ctl stack apply --wait",
    .children = children,
};

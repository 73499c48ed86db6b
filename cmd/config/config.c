/* mr3ctl config */
#include "cmd/cli/command.h"

/* clang-format off */
#define CONFIG_COMMANDS(COMMAND) \
    COMMAND(command_config_import)
/* clang-format on */
COMMAND_LIST(children, CONFIG_COMMANDS);

const Command command_config = {
    .name = "config",
    .summary = "Make a configuration file from an existing installation",
    .children = children,
};

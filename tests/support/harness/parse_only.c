/* mr3ctl with the work taken out of each command: it reads and checks flags, arguments and configuration, and stops. */
#include "cmd/cli/command.h"

static bool run_nothing(const CommandInvocation *invocation G_GNUC_UNUSED, GError **error G_GNUC_UNUSED)
{
    return true;
}

static int imitate_nothing(int argc G_GNUC_UNUSED, char **argv G_GNUC_UNUSED)
{
    return 0;
}

static Command *copy_idle(const Command *command, GPtrArray *owned)
{
    Command *copy = g_memdup2(command, sizeof *command);
    g_ptr_array_add(owned, copy);
    copy->run = command->run ? run_nothing : NULL;
    copy->imitate = command->imitate ? imitate_nothing : NULL;
    if (command->children) {
        GPtrArray *children = g_ptr_array_new();
        for (const Command *const *child = command->children; *child; child++)
            g_ptr_array_add(children, copy_idle(*child, owned));
        g_ptr_array_add(children, NULL);
        g_ptr_array_add(owned, children->pdata);
        copy->children = (const Command *const *)g_ptr_array_free(children, false);
    }
    return copy;
}

int main(int argc, char **argv)
{
    g_autoptr(GPtrArray) owned = g_ptr_array_new_with_free_func(g_free);
    return command_main(copy_idle(&command_root, owned), argc, argv);
}

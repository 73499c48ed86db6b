/* mr3ctl manual: the man page, from the tree of commands. */
#include "cmd/cli/command.h"
#include "cmd/cli/global.h"

/* Prints lines of text so that roff takes nothing in them for a request or an escape. */
static void print_text(const char *text)
{
    for (const char *c = text; *c; c++) {
        if ((c == text || c[-1] == '\n') && (*c == '.' || *c == '\''))
            fputs("\\&", stdout);
        if (*c == '-')
            fputs("\\-", stdout);
        else if (*c == '\\')
            fputs("\\e", stdout);
        else
            putchar(*c);
    }
    putchar('\n');
}

static void print_flags(const OptionGroup *group)
{
    for (const Option *row = group->rows; row < group->rows + group->count; row++) {
        g_autofree char *name = option_flag_name(row);
        if (!name)
            continue;
        g_autoptr(GString) usage = g_string_new(NULL);
        if (row->letter)
            g_string_printf(usage, "-%c, ", row->letter);
        g_string_append_printf(usage, "--%s", name);
        if (option_placeholder(row))
            g_string_append_printf(usage, " %s", option_placeholder(row));
        g_autofree char *explanation = option_explain(row);
        fputs(".TP\n.B ", stdout);
        print_text(usage->str);
        print_text(explanation);
    }
}

static void print_command(const Command *command, const char *path)
{
    for (const Command *const *child = command->children; child && *child; child++) {
        g_autofree char *child_path = g_strjoin(" ", path, (*child)->name, NULL);
        print_command(*child, child_path);
    }
    if (command->children)
        return;
    printf(".SS %s %s\n", path, command->arguments ? command->arguments : "");
    g_autofree char *summary = g_strconcat(command->summary, command->run ? "." : ". Run it with -help.", NULL);
    print_text(summary);
    if (command->description) {
        puts(".PP");
        print_text(command->description);
    }
    g_autofree const OptionGroup **groups = command_groups(command);
    for (const OptionGroup **group = groups; *group != &global_group; group++)
        print_flags(*group);
    if (command->examples) {
        puts(".PP\n.EX");
        print_text(command->examples);
        puts(".EE");
    }
}

static bool run(const CommandInvocation *invocation, GError **error G_GNUC_UNUSED)
{
    printf(".TH MR3CTL 1 \"\" \"mr3ctl " MR3CTL_VERSION "\"\n.nh\n.ad l\n.SH NAME\nmr3ctl \\- %s\n",
           invocation->root->summary);
    puts(".SH SYNOPSIS\n.B mr3ctl\n.I COMMAND\n.RI [ FLAGS ]\n"
         ".SH DESCRIPTION\nFlags beat the environment, which beats the configuration file.\n"
         "The variable and the key of each flag stand in brackets after it.\n"
         "Results go to standard output; progress and errors go to standard error.\n.SH COMMON FLAGS");
    print_flags(&global_group);
    puts(".SH COMMANDS");
    print_command(invocation->root, "mr3ctl");
    puts(".SH ENVIRONMENT\nBesides the variables of flags:\n"
         ".TP\n.B MR3CTL_HOME\nThe folder for the sandbox, in place of mr3ctl/ in the XDG data folder.\n"
         ".TP\n.B MR3CTL_CPU\nThe widest vector instructions to use: portable, avx2 or avx512.\n"
         ".TP\n.B NO_COLOR\nTurns colour off.");
    puts(".SH EXIT STATUS\n.TP\n.B 0\nDone.\n.TP\n.B 1\nThe job failed, or a check found errors.\n"
         ".TP\n.B 2\nBad usage or configuration.\n.TP\n.B 3\nCannot connect or log in.\n"
         ".TP\n.B 4\nA comparison cannot tell whether there is a regression.\n.TP\n.B 130\nInterrupted.\n"
         ".SH SEE ALSO\nThe pages in\n.IR share/doc/mr3ctl/docs .");
    return true;
}

const Command command_manual = {
    .name = "manual",
    .summary = "Print the man page",
    .examples = "mr3ctl manual | man -l -",
    .ignores_config = true,
    .run = run,
};

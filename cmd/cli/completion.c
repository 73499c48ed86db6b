/* mr3ctl completion: a script for bash or zsh, from the tree of commands. */
#include "cmd/cli/command.h"

/* Prints the branches of a `case` that both shells run. It matches "TYPED|LAST|CURRENT": the words before the cursor,
 * the last of them again, and the word under the cursor. Each branch sets `offers` to the possible words, or leaves it
 * empty where a file name or free text is expected. */
static void print_cases(const Command *command, const char *path)
{
    g_autoptr(GString) offers = g_string_new(NULL);
    for (const Command *const *child = command->children; child && *child; child++) {
        g_autofree char *child_path = g_strjoin(" ", path, (*child)->name, NULL);
        print_cases(*child, child_path);
        g_string_append_printf(offers, " %s", (*child)->name);
    }
    if (command->children) {
        printf("    '%s|'*) offers='%s' ;;\n", path, offers->str + 1);
        return;
    }
    g_autofree const OptionGroup **groups = command_groups(command);
    for (const OptionGroup **group = groups; command->run && *group; group++) {
        for (const Option *row = (*group)->rows; row < (*group)->rows + (*group)->count; row++) {
            g_autofree char *name = option_flag_name(row);
            if (!name)
                continue;
            g_string_append_printf(offers, " --%s", name);
            g_auto(GStrv) names = option_choices(row);
            g_autofree char *choices = names ? g_strjoinv(" ", names) : g_strdup("");
            if (option_placeholder(row))
                printf("    '%s'*'|--%s|'*) offers='%s' ;;\n", path, name, choices);
        }
    }
    if (command->arguments) {
        /* The usage line has the words to choose from as a|b, and anything else in capitals. */
        g_autofree char *words = g_strdelimit(g_strdup(command->arguments), "[|]", ' ');
        printf("    '%s'*'|'*'|' | '%s'*'|'*'|'[!-]*) offers='%s' ;;\n", path, path,
               strchr(command->arguments, '|') ? words : "");
    }
    printf("    '%s'*) offers='%s' ;;\n", path, offers->str + (offers->len > 0));
}

static const char bash_tail[] = "_mr3ctl() {\n"
                                "    local offers current=${COMP_WORDS[COMP_CWORD]#=}\n"
                                "    _mr3ctl_offers \"$current\" \"${COMP_WORDS[@]:1:COMP_CWORD-1}\"\n"
                                "    mapfile -t COMPREPLY < <(compgen -W \"$offers\" -- \"$current\")\n"
                                "}\n"
                                "complete -o default -F _mr3ctl mr3ctl\n";

static const char zsh_tail[] = "_mr3ctl() {\n"
                               "    local offers\n"
                               "    _mr3ctl_offers \"$words[CURRENT]\" \"${(@)words[2,CURRENT-1]}\"\n"
                               "    compadd -- ${=offers} || _files\n"
                               "}\n"
                               "if [[ $funcstack[1] == _mr3ctl ]]; then _mr3ctl; else compdef _mr3ctl mr3ctl; fi\n";

static bool run(const CommandInvocation *invocation, GError **error)
{
    const char *shell = invocation->arguments[0];
    bool zsh = g_ascii_strcasecmp(shell, "zsh") == 0;
    if (!zsh && g_ascii_strcasecmp(shell, "bash") != 0)
        return fail(error, ERROR_USAGE, "there is no completion for \"%s\"; use bash or zsh", shell);
    printf("%s_mr3ctl_offers() {\n"
           "    local word typed='' last=''\n"
           "    for word in \"${@:2}\"; do [[ $word == '=' ]] || typed=\"$typed $word\" last=$word; done\n"
           "    case \"$typed|$last|$1\" in\n",
           zsh ? "#compdef mr3ctl\n" : "");
    print_cases(invocation->root, "");
    printf("    esac\n}\n%s", zsh ? zsh_tail : bash_tail);
    return true;
}

const Command command_completion = {
    .name = "completion",
    .summary = "Print the completion script for a shell",
    .arguments = "bash|zsh",
    .min_arguments = 1,
    .max_arguments = 1,
    .examples = "source <(mr3ctl completion bash)",
    .ignores_config = true,
    .run = run,
};

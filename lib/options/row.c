/* What follows from a row of an option table alone: its flag, its choices and its lines in --help. */
#include "options/options.h"

enum { HELP_COLUMN = 30, HELP_WIDTH = 100 };

bool option_is_list(const Option *row)
{
    return row->type >= OPTION_STRINGS;
}

bool option_is_negated(const Option *row)
{
    return row->type == OPTION_FLAG && g_strcmp0(row->fallback, "true") == 0;
}

char *option_flag_name(const Option *row)
{
    if (!row->name)
        return NULL;
    return g_strconcat(option_is_negated(row) ? "no-" : "", row->name, row->secret ? "-file" : "", NULL);
}

GStrv option_choices(const Option *row)
{
    if (!row->choice_name)
        return g_strdupv((char **)row->choices);
    g_autoptr(GStrvBuilder) names = g_strv_builder_new();
    for (int i = 0; row->choice_name(i); i++)
        g_strv_builder_add(names, row->choice_name(i));
    return g_strv_builder_end(names);
}

const char *option_placeholder(const Option *row)
{
    static const char *const by_type[] = {
        [OPTION_STRING] = "TEXT",   [OPTION_PATH] = "PATH",       [OPTION_INTEGER] = "N",    [OPTION_NUMBER] = "N",
        [OPTION_DURATION] = "TIME", [OPTION_CHOICE] = "CHOICE",   [OPTION_STRINGS] = "TEXT", [OPTION_WORDS] = "A,B",
        [OPTION_INTEGERS] = "N",    [OPTION_PAIRS] = "KEY=VALUE", [OPTION_RECORDS] = NULL,
    };
    if (row->secret)
        return "FILE";
    return row->placeholder ?: by_type[row->type];
}

char *option_explain(const Option *row)
{
    GString *text = g_string_new(row->help);
    g_auto(GStrv) names = option_choices(row);
    if (names) {
        g_autofree char *choices = g_strjoinv(", ", names);
        g_string_append_printf(text, ": %s", choices);
    }
    if (row->fallback && row->type != OPTION_FLAG)
        g_string_append_printf(text, " (default: %s)", row->fallback);
    if (row->env)
        g_string_append_printf(text, " [$%s]", row->env);
    if (row->key)
        g_string_append_printf(text, " [%s]", row->key);
    return g_string_free(text, false);
}

static void describe_row(const Option *row, GString *help)
{
    size_t line_start = help->len;
    g_autofree char *name = option_flag_name(row);
    if (row->letter)
        g_string_append_printf(help, "  -%c, --%s", row->letter, name);
    else
        g_string_append_printf(help, "  --%s", name);
    if (option_placeholder(row))
        g_string_append_printf(help, " %s", option_placeholder(row));

    g_autofree char *text = option_explain(row);
    g_auto(GStrv) words = g_strsplit(text, " ", -1);
    for (char **word = words; *word; word++) {
        size_t column = help->len - line_start;
        bool is_first = word == words;
        bool needs_new_line = is_first ? column >= HELP_COLUMN : column + 1 + strlen(*word) > HELP_WIDTH;
        if (needs_new_line) {
            line_start = g_string_append_c(help, '\n')->len;
            column = 0;
        }
        g_string_append_printf(help, "%*s %s", column < HELP_COLUMN ? HELP_COLUMN - (int)column : 0, "", *word);
    }
    g_string_append_c(help, '\n');
}

void options_describe(const OptionGroup *group, GString *help)
{
    bool titled = false;
    for (const Option *row = group->rows; row < group->rows + group->count; row++) {
        if (!row->name)
            continue;
        if (!titled)
            g_string_append_printf(help, "\n%s:\n", group->title);
        titled = true;
        describe_row(row, help);
    }
}

#include "runner/secrets.h"

#include "base/secret.h"
#include "endpoint/url.h"

char *run_secrets_mask_shell_command(const char *command)
{
    size_t length = strcspn(command, " \t\n=");
    return g_strdup_printf("%.*s%s", (int)length, command, command[length] ? " " SECRET_HIDDEN : "");
}

static char *show_value(const char *flag, const char *value)
{
    if (g_str_equal(flag, "--url"))
        return endpoint_url_redact(value);
    if (g_str_equal(flag, "--odbc"))
        return g_strdup(SECRET_HIDDEN);
    if (g_str_equal(flag, "--before"))
        return run_secrets_mask_shell_command(value);
    const char *equals = strchr(value, '=');
    if (!equals)
        return secret_mask(value, NULL);
    g_autofree char *key = g_strndup(value, (size_t)(equals - value));
    g_autofree char *shown = g_strconcat(key, "=", secret_show(key, equals + 1), NULL);
    return secret_mask(shown, NULL);
}

static void append_word(GString *line, const char *word)
{
    bool plain = *word && !word[strspn(word, G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "-_=.,/:")];
    g_autofree char *quoted = plain ? g_strdup(word) : g_shell_quote(word);
    g_string_append_printf(line, " %s", quoted);
}

char *run_secrets_mask_command_line(int argc, char **argv, const GPtrArray *known)
{
    GString *line = g_string_new("mr3ctl");
    for (int i = 1; i < argc; i++) {
        const char *equals = g_str_has_prefix(argv[i], "--") ? strchr(argv[i], '=') : NULL;
        bool is_value = g_str_has_prefix(argv[i - 1], "--") && !strchr(argv[i - 1], '=') && *argv[i] != '-';
        g_autofree char *shown = NULL;
        if (equals) {
            g_autofree char *flag = g_strndup(argv[i], (size_t)(equals - argv[i]));
            append_word(line, flag);
            shown = show_value(flag, equals + 1);
        } else {
            shown = show_value(is_value ? argv[i - 1] : "", argv[i]);
        }
        g_autofree char *masked = secret_mask(shown, known);
        append_word(line, masked);
    }
    return g_string_free(line, false);
}

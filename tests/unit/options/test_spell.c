#include "tests/unit/unit.h"

#include "options/spell.h"

typedef struct {
    char *text;
    bool on, usual;
    int64_t count, untouched;
    double time;
    int colour;
    GPtrArray *words;
} Values;

#define AT(field) .offset = offsetof(Values, field)

static const Option rows[] = {
    { .name = "text", AT(text) },
    { .name = "on", .type = OPTION_FLAG, AT(on) },
    { .name = "usual", .type = OPTION_FLAG, AT(usual), .fallback = "true" },
    { .name = "count", .letter = 'n', .type = OPTION_INTEGER, AT(count), .fallback = "1" },
    { .name = "untouched", .type = OPTION_INTEGER, AT(untouched), .fallback = "5" },
    { .name = "time", .type = OPTION_DURATION, AT(time) },
    { .name = "colour", .type = OPTION_CHOICE, AT(colour), .choices = (const char *const[]){ "red", "blue", NULL } },
    { .name = "words", .type = OPTION_WORDS, AT(words) },
};

static const OptionGroup group = OPTION_GROUP("Test", Values, rows);

/* Reads a command line, and spells it without its first word. */
static char *respell(const char *line)
{
    g_auto(GStrv) words = g_strsplit(line, " ", -1);
    g_autoptr(Options) options = options_new((const OptionGroup *const[]){ &group, NULL });
    g_strfreev(options_read_flags(options, (int)g_strv_length(words), words));
    assert_true(options_check(options, NULL));
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    options_spell_group(options, &group, NULL, builder);
    g_auto(GStrv) flags = g_strv_builder_end(builder);
    return g_strjoinv(" ", flags);
}

static void what_was_given_is_spelt_and_defaults_are_not(void **state G_GNUC_UNUSED)
{
    g_autofree char *spelt = respell("x --words a,b --colour BLUE --time 100ms -n 0 --no-usual --on --text --a=b");
    assert_string_equal(spelt, "--text=--a=b --on --no-usual --count=0 --time=0.1 --colour=blue --words=a --words=b");
    g_autofree char *line = g_strconcat("x ", spelt, NULL);
    g_autofree char *again = respell(line);
    assert_string_equal(again, spelt);
    g_autofree char *nothing = respell("x --on=false");
    assert_string_equal(nothing, "");
}

int main(void)
{
    const struct CMUnitTest tests[] = { cmocka_unit_test(what_was_given_is_spelt_and_defaults_are_not) };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

#include "base/text.h"
#include "tests/unit/unit.h"

static void controls_are_replaced_unless_they_are_kept(void **state G_GNUC_UNUSED)
{
    g_autofree char *line = text_replace_controls("é\033[2J\xC2\x9B\x7F\t\n", '?', "\t");
    assert_string_equal(line, "é?[2J???\t?");
}

/* A terminal in an 8-bit locale takes the lone byte 0x9B for the start of a command. */
static void bytes_that_are_no_character_do_not_pass(void **state G_GNUC_UNUSED)
{
    g_autofree char *line = text_replace_controls("a\x9B", ' ', "");
    assert_string_equal(line, "a\uFFFD");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(controls_are_replaced_unless_they_are_kept),
        cmocka_unit_test(bytes_that_are_no_character_do_not_pass),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

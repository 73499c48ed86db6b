#include "tests/unit/unit.h"

#include "base/embedded.h"
#include "base/template.h"

static const char *template;

/* Takes the place of the built-in files. */
const EmbeddedFile *embedded_find(const char *path)
{
    static EmbeddedFile file;
    file.text = g_str_has_suffix(path, "/data/inner") ? "inner <<name>>\n" : template;
    return &file;
}

static void assert_filled(const char *path, const char *text, const char *expected)
{
    g_autoptr(json_t) values = json_pack("{s:s, s:[ii], s:n}", "name", "a <<b>>", "pair", 1, 2, "none");
    template = text;
    g_autofree char *filled = template_fill(path, values);
    assert_string_equal(filled, expected);
}

static void a_value_is_escaped_for_the_kind_of_file(void **state G_GNUC_UNUSED)
{
    assert_filled("/data/t.txt", "<<name>>;<<pair>>;<<none>>\n", "a <<b>>;1,2;\n");
    assert_filled("/data/t.sh", "x=<<name>>\n", "x='a <<b>>'\n");
    assert_filled("/data/t.xml", "<<name>>\n", "a &lt;&lt;b&gt;&gt;\n");
}

static void directives_choose_repeat_and_include_lines(void **state G_GNUC_UNUSED)
{
    assert_filled("/data/t", "#if none\nno\n#else\n#each pair\n<<item>>\n#end\n#end\n", "1\n2\n");
    assert_filled("/data/t", "  #include inner name=x\n<<file inner>>\n", "  inner x\ninner a <<b>>\n\n");
}

static char *echo_path(const char *path, json_t *values G_GNUC_UNUSED)
{
    return g_strdup(path);
}

static void deferred_values_stay_out_of_the_text(void **state G_GNUC_UNUSED)
{
    static const TemplateFunction echo = { .name = "echo", .fill = echo_path };
    g_autoptr(json_t) values = json_pack("{s:i}", "count", 7);
    g_autoptr(json_t) deferred = json_array();
    template = "#set word n<<count>>\n[<<count>>, <<word>>, <<echo other>>]\n";
    g_autofree char *text = template_fill_deferred("/data/t", values, &echo, deferred);
    g_autoptr(json_t) expected = json_pack("[iss]", 7, "n7", "/data/other");
    assert_string_equal(text, "[<<0>>, <<1>>, <<2>>]\n");
    assert_true(json_equal(deferred, expected));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_value_is_escaped_for_the_kind_of_file),
        cmocka_unit_test(directives_choose_repeat_and_include_lines),
        cmocka_unit_test(deferred_values_stay_out_of_the_text),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

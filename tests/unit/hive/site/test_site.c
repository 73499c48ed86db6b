#include "tests/unit/unit.h"

#include <glib/gstdio.h>

#include "hive/site/site.h"

#define PROPERTY(name, value) "<property><name>" name "</name><value>" value "</value></property>"
#define SITE(body) "<configuration xmlns:xi='http://www.w3.org/2001/XInclude'>" body "</configuration>"

static char *write_file(const char *text)
{
    char *path = NULL;
    g_close(g_file_open_tmp(NULL, &path, NULL), NULL);
    assert_true(g_file_set_contents(path, text, -1, NULL));
    return path;
}

static bool read_text(Site *site, const char *text, GError **error)
{
    g_autofree char *path = write_file(text);
    bool done = site_read(site, path, error);
    g_unlink(path);
    return done;
}

static void assert_value(const Site *site, const char *name, const char *expected)
{
    g_autofree char *value = NULL;
    assert_true(site_get(site, name, &value, NULL));
    assert_string_equal(value ? value : "(none)", expected);
}

static void reads_files_as_people_save_them(void **state G_GNUC_UNUSED)
{
    g_autoptr(Site) site = site_new();
    assert_true(read_text(site,
                          "\xef\xbb\xbf<?xml version='1.0'?>\r\n<?xml-stylesheet href='configuration.xsl'?>\r\n" SITE(
                              PROPERTY("\r\n a ", "\r\n x&amp;y\r\n") PROPERTY(
                                  "b", "<![CDATA[<&>]]>") "<property name='c' value='3'/>"
                                                          "<!-- " PROPERTY("d", "4") " -->" PROPERTY("empty", "")),
                          NULL));
    assert_value(site, "a", "x&y");
    assert_value(site, "b", "<&>");
    assert_value(site, "c", "3");
    g_autofree const char **names = site_names(site);
    assert_true(g_strv_equal(names, (const char *[]){ "a", "b", "c", NULL }));
}

static void later_values_win_unless_final(void **state G_GNUC_UNUSED)
{
    g_autoptr(Site) site = site_new();
    g_autofree char *included = write_file(SITE(PROPERTY("a", "2") PROPERTY("b", "2")));
    g_autofree char *text = g_strdup_printf(
        SITE(PROPERTY("a", "1") "<property name='b' value='1' final='true'/>"
                                "<xi:include href='%s'/><xi:include href='absent'><xi:fallback/></xi:include>"),
        strrchr(included, '/') + 1);
    assert_true(read_text(site, text, NULL));
    assert_value(site, "a", "2");
    assert_value(site, "b", "1");

    g_autofree char *loop = g_strdup_printf(SITE("<xi:include href='%s'/>"), included);
    g_autoptr(GError) error = NULL;
    assert_true(g_file_set_contents(included, loop, -1, NULL));
    assert_false(site_read(site, included, &error));
    assert_contains(error->message, "include itself");
    g_unlink(included);
}

static void fills_references(void **state G_GNUC_UNUSED)
{
    g_autoptr(Site) site = site_new();
    g_setenv("SITE_TEST_EMPTY", "", true);
    assert_true(
        read_text(site,
                  SITE(PROPERTY("host", "file") PROPERTY("which", "host") PROPERTY("url", "//${${which}}/")
                           PROPERTY("env", "${env.SITE_TEST_EMPTY:-a}${env.SITE_TEST_EMPTY-b}${env.SITE_TEST_UNSET-c}")
                               PROPERTY("loop", "${loop}") PROPERTY("password", " p${x} ")),
                  NULL));
    assert_value(site, "url", "//file/");
    site_define(site, "host", "defined");
    assert_value(site, "url", "//defined/");
    assert_value(site, "env", "ac");
    assert_value(site, "absent", "(none)");

    g_autofree char *value = NULL;
    assert_false(site_get(site, "loop", &value, NULL));
    assert_false(site_get(site, "password", &value, NULL));
    assert_true(site_get_secret(site, "password", &value, NULL));
    assert_string_equal(value, " p${x} ");
}

static void faults_give_the_line_and_not_the_text(void **state G_GNUC_UNUSED)
{
    static const char *const cases[][2] = {
        { SITE("\n" PROPERTY("a", "x&secret=1")), ":2: there is a bare &" },
        { SITE("\n\n" PROPERTY("a", "x&secret;")), ":3: there is a bare &" },
        { "<!DOCTYPE configuration [<!ENTITY e 'secret'>]>" SITE(PROPERTY("a", "&e;")), "entities are not read" },
        { SITE("<xi:include href='http://127.0.0.1/a.xml'/>"), "local file" },
        { "<configuration><property></configuration>", "not closed" },
        { "<!DOCTYPE configuration SYSTEM 'absent'>" SITE(PROPERTY("a", "x&secret;")), "bare &" },
        { "<configuration><xi:include href='a'/></configuration>", "xmlns:xi" },
        { "<?xml version='1.0' encoding='UTF-16'?>" SITE(""), "encoding" },
        { "<?xml version='1.0' encoding='EUC-KR'?>" SITE(PROPERTY("a", "\xff\xffsecret")), "encoding" },
        { SITE(PROPERTY("a", "\xe9secret")), "UTF-8" },
        { "\n<?xml version='1.0'?>" SITE(""), "blank line" },
        { "<project/>", "<configuration>" },
        { "", "empty" },
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(Site) site = site_new();
        g_autoptr(GError) error = NULL;
        assert_false(read_text(site, cases[i][0], &error));
        assert_contains(error->message, cases[i][1]);
        assert_null(strstr(error->message, "secret"));
    }
}

static void properties_count_wherever_hadoop_finds_them(void **state G_GNUC_UNUSED)
{
    g_autoptr(Site) site = site_new();
    assert_true(read_text(site, SITE("<group>" PROPERTY("a", "1</value><value>2") "</group>"), NULL));
    assert_value(site, "a", "2");
}

static void assert_refused(const char *unit, unsigned count, const char *cause)
{
    g_autoptr(GString) body = g_string_new(NULL);
    for (unsigned i = 0; i < count; i++)
        g_string_append(body, unit);
    g_autofree char *text = g_strdup_printf(SITE("%s"), body->str);
    g_autoptr(Site) site = site_new();
    g_autoptr(GError) error = NULL;
    assert_false(read_text(site, text, &error));
    assert_contains(error->message, cause);
}

static void limits_are_named(void **state G_GNUC_UNUSED)
{
    g_autofree char *blanks = g_strnfill(1 << 20, ' ');
    g_autofree char *large = g_strconcat("<configuration/>", blanks, NULL);
    g_autofree char *included = write_file(large);
    g_autofree char *include = g_strdup_printf("<xi:include href='%s'/>", included);
    assert_refused(blanks, 9, "limit of 8");
    assert_refused(include, 9, "8 MiB in all");
    assert_refused("<xi:include href='absent'><xi:fallback/></xi:include>", 257, "256 in all");
    assert_refused("<a>", 100000, "nested over 255 deep");
    g_unlink(included);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(reads_files_as_people_save_them),
        cmocka_unit_test(later_values_win_unless_final),
        cmocka_unit_test(fills_references),
        cmocka_unit_test(properties_count_wherever_hadoop_finds_them),
        cmocka_unit_test(limits_are_named),
        cmocka_unit_test(faults_give_the_line_and_not_the_text),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

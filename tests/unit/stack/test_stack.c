#include "tests/unit/unit.h"

#include <glib/gstdio.h>

#include "stack/live.h"

static char *example, *folder, *config_path, *secrets_path;

typedef struct {
    Options *options;
    Stack *stack; /* NULL when the configuration was refused */
} Built;

static void built_clear(Built *built)
{
    stack_free(built->stack);
    options_free(built->options);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Built, built_clear)

static Built build(const char *text)
{
    Built built = { options_new((const OptionGroup *const[]){ STACK_GROUPS, NULL }) };
    g_unlink(config_path);
    assert_true(g_file_set_contents(config_path, text, -1, NULL));
    if (!options_read_file(built.options, config_path, NULL, NULL))
        return built;
    stack_check(built.options);
    if (options_check(built.options, NULL))
        assert_non_null(built.stack = stack_build(built.options, config_path, true, NULL));
    return built;
}

static Built build_changed(const char *from, const char *to)
{
    g_autoptr(GString) text = g_string_new(example);
    assert_int_equal(g_string_replace(text, from, to, 1), 1);
    return build(text->str);
}

/* Whatever stands in a field, the configuration is refused or gives objects that can be written. */
static void any_value_is_refused_or_built(void **state G_GNUC_UNUSED)
{
    static const char *const values[] = {
        "",   "''",     "0",  "-1", "1",   "0.01",    "1e30",      "99999",
        "[]", "[a, a]", "{}", "x",  "' '", "'<<a>>'", "\"a\\nb\"", "é",
    };
    g_autoptr(GRand) random = g_rand_new_with_seed(6);
    int accepted = 0;
    for (int round = 0; round < 150; round++) {
        g_auto(GStrv) lines = g_strsplit(example, "\n", -1);
        char **line = lines + g_rand_int_range(random, 0, (int)g_strv_length(lines));
        g_autofree char *old = *line;
        *line = g_strdup_printf("%.*s: %s", (int)strcspn(old, ":"), old,
                                values[g_rand_int_range(random, 0, G_N_ELEMENTS(values))]);
        g_autofree char *text = g_strjoinv("\n", lines);
        g_auto(Built) built = build(text);
        if (built.stack) {
            g_autofree char *yaml = kube_to_yaml(built.stack->objects);
            assert_contains(yaml, "kind: Deployment");
            accepted++;
        }
    }
    assert_in_range(accepted, 10, 140);
}

static void add_live(json_t *live, const char *kind, json_t *name)
{
    json_array_append_new(live, json_pack("{s:s, s:{s:o}}", "kind", kind, "metadata", "name", name));
}

/* The cluster once the stack runs and MR3 has started both engines. */
static json_t *running(const Stack *stack)
{
    g_autoptr(json_t) live = kube_list(stack->all);
    for (StackEngine engine = 0; engine < STACK_ENGINE_COUNT; engine++)
        add_live(live, "Pod", json_sprintf("mr3master-%d-0-abc", (int)stack_master_id(stack, engine)));
    add_live(live, "Pod", json_string("mr3worker-1"));
    add_live(live, "Pod", json_string("mr3executor-1"));
    add_live(live, "Service", json_string("service-worker"));
    add_live(live, "Pod", json_string("stranger"));
    return kube_index(live);
}

static void only_the_changed_engine_is_replaced(void **state G_GNUC_UNUSED)
{
    g_auto(Built) before = build(example);
    g_auto(Built) hive = build_changed("numMaxWorkers: 10", "numMaxWorkers: 9");
    g_auto(Built) spark = build_changed("numMaxWorkers: 16", "numMaxWorkers: 9");
    g_auto(Built) both = build_changed("value: accesskey", "value: other");
    g_autoptr(json_t) live = running(before.stack);
    assert_int_equal(stack_live_stale_engines(live, before.stack), 0);
    assert_int_equal(stack_live_stale_engines(live, hive.stack), 1 << STACK_ENGINE_HIVE);
    assert_int_equal(stack_live_stale_engines(live, spark.stack), 1 << STACK_ENGINE_SPARK);
    assert_int_equal(stack_live_stale_engines(live, both.stack), STACK_ALL_ENGINES);

    g_autoptr(json_t) of_hive = stack_live_engine_objects(live, 1 << STACK_ENGINE_HIVE);
    assert_int_equal(json_object_size(of_hive), 4);
    assert_non_null(json_object_get(of_hive, "deployment/hiveserver2-internal"));
    assert_non_null(json_object_get(of_hive, "pod/mr3worker-1"));
    g_autoptr(json_t) of_both = stack_live_engine_objects(live, STACK_ALL_ENGINES);
    assert_int_equal(json_object_size(of_both), 8);
    assert_non_null(json_object_get(of_both, "service/service-worker"));
}

static void data_and_strangers_are_never_unwanted(void **state G_GNUC_UNUSED)
{
    g_auto(Built) built = build(example);
    g_autoptr(json_t) live = running(built.stack);
    g_autoptr(json_t) unwanted = stack_live_unwanted(live, NULL);
    assert_non_null(json_object_get(unwanted, "statefulset/metastore"));
    assert_null(json_object_get(unwanted, "persistentvolumeclaim/workdir-pvc"));
    assert_null(json_object_get(unwanted, "persistentvolume/workdir-pv-hivemr3"));
    assert_null(json_object_get(unwanted, "namespace/hivemr3"));
    assert_null(json_object_get(unwanted, "pod/stranger"));
}

static void passwords_that_were_not_saved_are_not_shown(void **state G_GNUC_UNUSED)
{
    g_auto(Built) saved = build(example);
    g_autoptr(Stack) unsaved = stack_build(saved.options, "/nonexistent/mr3ctl.yaml", false, NULL);
    g_autoptr(json_t) hidden = stack_urls(saved.stack, false);
    g_autoptr(json_t) shown = stack_urls(saved.stack, true);
    g_autoptr(json_t) made_up = stack_urls(unsaved, true);
    assert_false(json_equal(shown, hidden));
    assert_true(json_equal(made_up, hidden));
}

static int set_up(void **state G_GNUC_UNUSED)
{
    folder = g_dir_make_tmp(NULL, NULL);
    config_path = g_build_filename(folder, "mr3ctl.yaml", NULL);
    secrets_path = g_build_filename(folder, "mr3ctl.secrets.json", NULL);
    return !g_file_get_contents("tests/fixtures/stack/cluster.yaml", &example, NULL, NULL);
}

static int tear_down(void **state G_GNUC_UNUSED)
{
    return g_unlink(config_path) || g_unlink(secrets_path) || g_rmdir(folder);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(any_value_is_refused_or_built),
        cmocka_unit_test(only_the_changed_engine_is_replaced),
        cmocka_unit_test(data_and_strangers_are_never_unwanted),
        cmocka_unit_test(passwords_that_were_not_saved_are_not_shown),
    };
    return cmocka_run_group_tests(tests, set_up, tear_down);
}

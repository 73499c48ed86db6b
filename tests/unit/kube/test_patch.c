#include "tests/unit/unit.h"

#include "kube/patch.h"

/* The tests write JSON with single quotes. */
static json_t *parse(const char *text)
{
    g_autofree char *quoted = g_strdelimit(g_strdup(text), "'", '"');
    json_t *value = json_loads(quoted, 0, NULL);
    assert_non_null(value);
    return value;
}

#define POD "{'spec': {'containers': [{'name': 'a', 'args': ['x'], 'env': [{'name': 'A', 'value': '1'}]}]}}"

static void a_patch_merges_as_kubernetes_would(void **state G_GNUC_UNUSED)
{
    static const struct {
        const char *object, *patch, *expected;
    } cases[] = {
        { "{'a': {'b': 1, 'c': 2}}", "{'a': {'b': null, 'd': 3}}", "{'a': {'c': 2, 'd': 3}}" },
        { "{'a': {'b': 1}}", "{'a': {'$patch': 'replace', 'd': 3}}", "{'a': {'d': 3}}" },
        { "{'a': {'b': 1}}", "{'a': {'$patch': 'delete'}}", "{}" },
        { "{'rules': [{'name': 'a'}]}", "{'rules': [{'name': 'b'}]}", "{'rules': [{'name': 'b'}]}" },
        { "{'spec': {'ports': [{'port': 1, 'name': 'a'}]}}", "{'spec': {'ports': [{'port': 1, 'nodePort': 2}]}}",
          "{'spec': {'ports': [{'port': 1, 'name': 'a', 'nodePort': 2}]}}" },
        { POD, "{'spec': {'containers': [{'name': 'a', 'args': [], 'env': [{'name': 'B'}]}]}}",
          "{'spec': {'containers': [{'name': 'a', 'args': [], 'env': [{'name': 'A', 'value': '1'}, {'name': "
          "'B'}]}]}}" },
        { POD, "{'spec': {'containers': [{'name': 'a', '$patch': 'delete'}]}}", "{'spec': {'containers': []}}" },
        { POD, "{'spec': {'containers': [{'name': 'b', 'image': 'i'}, {'$patch': 'replace'}]}}",
          "{'spec': {'containers': [{'name': 'b', 'image': 'i'}]}}" },
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(json_t) object = parse(cases[i].object);
        g_autoptr(json_t) untouched = parse(cases[i].object);
        g_autoptr(json_t) patch = parse(cases[i].patch);
        g_autoptr(json_t) expected = parse(cases[i].expected);
        g_autoptr(json_t) merged = kube_patch_merge(object, patch, NULL);
        assert_true(json_equal(merged, expected));
        assert_true(json_equal(object, untouched));
    }
}

static void a_likely_slip_is_refused_with_its_path(void **state G_GNUC_UNUSED)
{
    static const struct {
        const char *patch, *message;
    } cases[] = {
        { "{'$patch': 'delete'}", "$patch: the only directives" },
        { "{'spec': 'x'}", "spec: this must be a mapping" },
        { "{'spec': {'containers': {}}}", "spec.containers: this must be a list" },
        { "{'spec': {'containers': [{'image': 'i'}]}}", "spec.containers: each item needs its name" },
        { "{'spec': {'containers': [{'name': 'b', '$patch': 'delete'}]}}", "containers[b]: there is nothing" },
        { "{'spec': {'containers': [{'name': 'a', 'args': [null]}]}}", "args[0]: this list is replaced whole" },
        { "{'spec': {'containers': [{'name': 'a', 'env': [{'name': 'A', 'value': 1}]}]}}", "env[A].value: this must" },
    };
    g_autoptr(json_t) pod = parse(POD);
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(json_t) patch = parse(cases[i].patch);
        g_autoptr(GError) error = NULL;
        assert_null(kube_patch_merge(pod, patch, &error));
        assert_true(error_is(error, ERROR_USAGE));
        assert_contains(error->message, cases[i].message);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_patch_merges_as_kubernetes_would),
        cmocka_unit_test(a_likely_slip_is_refused_with_its_path),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

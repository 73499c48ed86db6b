/* Any JSON as a patch of a Pod, and as a Helm template; and any text as an unquoted YAML scalar. */
#include "kube/object.h"
#include "kube/patch.h"
#include "options/scalar.h"
#include "tests/fuzz/fuzz.h"

static const char pod_text[] =
    "{\"metadata\": {\"labels\": {\"a\": \"b\"}}, \"spec\": {\"volumes\": [{\"name\": \"a\"}], \"containers\": "
    "[{\"name\": \"a\", \"args\": [\"a\"], \"env\": [{\"name\": \"a\"}], \"ports\": [{\"containerPort\": 1}]}]}}";

static void check_patch(const json_t *patch)
{
    static json_t *pod, *untouched;
    if (!pod) {
        pod = json_loads(pod_text, 0, NULL);
        untouched = json_deep_copy(pod);
    }
    g_autoptr(GError) error = NULL;
    g_autoptr(json_t) merged = kube_patch_merge(pod, patch, &error);
    g_assert(json_equal(pod, untouched));
    g_assert(merged || error_is(error, ERROR_USAGE));
}

static void check_template(json_t *object)
{
    g_autoptr(json_t) objects = json_pack("[O]", object);
    g_autofree char *template = kube_to_helm_template(objects);
    g_assert(!strstr(template, "<no value>"));
    for (const char *action = template; (action = strstr(action, "{{")); action += strlen("{{\"{{\"}}"))
        g_assert(g_str_has_prefix(action, "{{\"{{\"}}"));
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    g_autofree char *text = g_utf8_make_valid(size ? (const char *)data : "", (gssize)size);
    g_autoptr(json_t) scalar = options_scalar_parse(text);
    g_assert(scalar && (!json_is_string(scalar) || g_str_equal(json_string_value(scalar), text)));

    /* Few inputs are JSON, so the text is tried as a value too, and any JSON also where the lists are. */
    g_autoptr(json_t) value = json_loads(text, JSON_DECODE_ANY, NULL) ?: json_incref(scalar);
    g_autoptr(json_t) in_spec = json_pack("{s:O}", "spec", value);
    g_autoptr(json_t) in_container = json_pack("{s:{s:[{s:s, s:O}]}}", "spec", "containers", "name", "a", "env", value);
    g_autoptr(json_t) in_new_field = json_pack("{s:O}", "new", value);
    check_patch(value);
    check_patch(in_spec);
    check_patch(in_container);
    check_template(in_new_field);
    return 0;
}

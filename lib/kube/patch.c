#include "kube/patch.h"

#define DIRECTIVE "$patch"

/* The lists that are merged by a key, with that key. The first row whose pattern fits a list's path counts. */
static const struct {
    const char *pattern, *key;
} keyed_lists[] = {
    { "*.containers", "name" },
    { "*.initContainers", "name" },
    { "*ontainers[*].env", "name" },
    { "*ontainers[*].ports", "containerPort" },
    { "*ontainers[*].volumeMounts", "mountPath" },
    { "*spec.volumes", "name" },
    { "*.imagePullSecrets", "name" },
    { "*spec.hostAliases", "ip" },
    { "*spec.topologySpreadConstraints", "topologyKey" },
    { ".spec.ports", "port" },
};

/* The mappings in which the API server takes only text. */
static const char *const text_mappings[] = { "*metadata.labels", "*metadata.annotations", ".data", ".stringData",
                                             "*spec.nodeSelector" };

static const char *find_merge_key(const char *path)
{
    for (size_t i = 0; i < G_N_ELEMENTS(keyed_lists); i++) {
        if (g_pattern_match_simple(keyed_lists[i].pattern, path))
            return keyed_lists[i].key;
    }
    return NULL;
}

static bool takes_only_text(const char *path, const char *name)
{
    for (size_t i = 0; i < G_N_ELEMENTS(text_mappings); i++) {
        if (g_pattern_match_simple(text_mappings[i], path))
            return true;
    }
    return g_str_equal(name, "value") && g_pattern_match_simple("*.env[*]", path);
}

/* A path starts with a dot, which messages leave out. */
static json_t *refuse(GError **error, const char *path, const char *reason)
{
    error_set(error, ERROR_USAGE, "%s: %s", *path ? path + 1 : "the top level", reason);
    return NULL;
}

static bool has_directive(const json_t *patch, const char *directive)
{
    return g_strcmp0(json_string_value(json_object_get(patch, DIRECTIVE)), directive) == 0;
}

static json_t *merge_value(const json_t *old, const json_t *patch, const char *path, GError **error);

static json_t *merge_mapping(const json_t *old, const json_t *patch, const char *path, GError **error)
{
    bool replaces = has_directive(patch, "replace");
    g_autoptr(json_t) merged = old && !replaces ? json_copy((json_t *)old) : json_object();
    const char *name;
    json_t *value;
    json_object_foreach ((json_t *)patch, name, value) {
        g_autofree char *inner = g_strconcat(path, ".", name, NULL);
        if (replaces && g_str_equal(name, DIRECTIVE))
            continue;
        if (*name == '$')
            return refuse(error, inner, "the only directives are $patch: delete and $patch: replace");
        if (json_is_null(value) || has_directive(value, "delete")) {
            if (json_object_del(merged, name) != 0)
                return refuse(error, inner, "there is nothing to remove; write {} for an empty mapping");
            continue;
        }
        if (!json_is_string(value) && takes_only_text(path, name))
            return refuse(error, inner, "this must be text; put it in quotes");
        json_t *changed = merge_value(json_object_get(merged, name), value, inner, error);
        if (!changed)
            return NULL;
        json_object_set_new(merged, name, changed);
    }
    return g_steal_pointer(&merged);
}

/* The index of the item whose `key` is `id`; the list's size when there is none. */
static size_t find_item(const json_t *list, const char *key, const json_t *id)
{
    size_t index = 0;
    while (index < json_array_size(list) && !json_equal(json_object_get(json_array_get(list, index), key), id))
        index++;
    return index;
}

/* Merges one item of a patch into the list at `path`, whose items are known by `key`. */
static bool merge_item(json_t *list, const json_t *patch, const char *path, const char *key, GError **error)
{
    const json_t *id = json_object_get(patch, key);
    if (!json_is_string(id) && !json_is_integer(id))
        return fail(error, ERROR_USAGE, "%s: each item needs its %s", path + 1, key);
    g_autofree char *inner = json_is_string(id)
                                 ? g_strdup_printf("%s[%s]", path, json_string_value(id))
                                 : g_strdup_printf("%s[%" JSON_INTEGER_FORMAT "]", path, json_integer_value(id));
    size_t index = find_item(list, key, id);
    const json_t *old = json_array_get(list, index);
    if (has_directive(patch, "delete"))
        return json_array_remove(list, index) == 0 || refuse(error, inner, "there is nothing to remove");
    if (!old && g_str_has_suffix(path, "ontainers") && !json_object_get(patch, "image"))
        return refuse(error, inner, "there is no such container; a new one needs an image");

    json_t *changed = merge_mapping(old, patch, inner, error);
    if (!changed)
        return false;
    if (old)
        json_array_set_new(list, index, changed);
    else
        json_array_append_new(list, changed);
    return true;
}

/* An item that is only {$patch: replace} stands for its whole list. */
static bool replaces_list(const json_t *item)
{
    return has_directive(item, "replace") && json_object_size(item) == 1;
}

static json_t *merge_list(const json_t *old, const json_t *patch, const char *path, GError **error)
{
    const char *key = find_merge_key(path);
    bool keeps_old = old && key;
    for (size_t i = 0; i < json_array_size(patch); i++)
        keeps_old = keeps_old && !replaces_list(json_array_get(patch, i));

    g_autoptr(json_t) merged = keeps_old ? json_copy((json_t *)old) : json_array();
    for (size_t i = 0; i < json_array_size(patch); i++) {
        const json_t *item = json_array_get(patch, i);
        if (replaces_list(item))
            continue;
        if (key) {
            if (!merge_item(merged, item, path, key, error))
                return NULL;
            continue;
        }
        g_autofree char *inner = g_strdup_printf("%s[%zu]", path, i);
        if (json_is_null(item) || has_directive(item, "delete"))
            return refuse(error, inner, "this list is replaced whole, so write out the items that stay");
        json_t *copy = merge_value(NULL, item, inner, error);
        if (!copy)
            return NULL;
        json_array_append_new(merged, copy);
    }
    return g_steal_pointer(&merged);
}

/* `old` is NULL for a new field. It is never changed, since objects share parts with one another. */
static json_t *merge_value(const json_t *old, const json_t *patch, const char *path, GError **error)
{
    if (json_is_object(old) && !json_is_object(patch))
        return refuse(error, path, "this must be a mapping");
    if (json_is_array(old) && !json_is_array(patch))
        return refuse(error, path, "this must be a list");
    bool old_is_scalar = old && !json_is_object(old) && !json_is_array(old);
    if (old_is_scalar && (json_is_object(patch) || json_is_array(patch)))
        return refuse(error, path, "this must be a single value");
    if (json_is_object(patch))
        return merge_mapping(old, patch, path, error);
    if (json_is_array(patch))
        return merge_list(old, patch, path, error);
    return json_deep_copy(patch);
}

json_t *kube_patch_merge(const json_t *object, const json_t *patch, GError **error)
{
    g_autoptr(json_t) merged = merge_value(object, patch, "", error);
    return json_deep_copy(merged);
}

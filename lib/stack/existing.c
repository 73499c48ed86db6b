#include "stack/existing.h"

struct StackExisting {
    const StackDesign *design;
    json_t *needs;
    json_t *meanings; /* what each key holds */
    json_t *seen;     /* under the name of each Secret that has keys, the {name, key} of those that are elsewhere */
};

/* ---- What the configuration says */

static bool group_has_reference(const Options *options, const OptionGroup *group, const char *values)
{
    for (const Option *row = group->rows; row < group->rows + group->count; row++) {
        if (options_reference(options, values + row->offset))
            return true;
        const GPtrArray *records = row->type == OPTION_RECORDS ? *(GPtrArray *const *)(values + row->offset) : NULL;
        for (guint i = 0; records && i < records->len; i++) {
            if (group_has_reference(options, row->fields, records->pdata[i]))
                return true;
        }
    }
    return false;
}

bool stack_existing_any(const StackDesign *design)
{
    const OptionGroup *const groups[] = { STACK_GROUPS };
    for (size_t i = 0; i < G_N_ELEMENTS(groups); i++) {
        if (group_has_reference(design->options, groups[i], options_get(design->options, groups[i])))
            return true;
    }
    return design->manifests->external_secrets || design->manifests->existing_secrets->len > 0;
}

const char *stack_existing_name(const StackDesign *design, const char *secret)
{
    return config_existing_secret(design->manifests, secret);
}

bool stack_existing_holds(const StackDesign *design, char *const *field, const char *secret)
{
    return options_reference(design->options, field) || stack_existing_name(design, secret);
}

json_t *stack_existing_value(const StackDesign *design, char *const *field, const char *secret)
{
    const OptionReference *reference = options_reference(design->options, field);
    if (reference)
        return json_pack("{s:s, s:s}", "name", reference->secret, "key", reference->key);
    return stack_existing_name(design, secret) ? json_true() : json_string(*field);
}

/* One file may belong in several Secrets, of which some are ours. If it is missing, those complain later. */
bool stack_existing_reads_file(const StackDesign *design, const StackKeyFile *file)
{
    if (design->manifests->external_secrets)
        return false;
    return design->manifests->existing_secrets->len == 0 || *file->data || g_file_test(*file->path, G_FILE_TEST_EXISTS);
}

/* ---- Rewriting the objects */

StackExisting *stack_existing_new(const StackDesign *design, json_t *needs)
{
    StackExisting *existing = g_new(StackExisting, 1);
    *existing = (StackExisting){ .design = design, .needs = needs, .seen = json_object() };
    return existing;
}

void stack_existing_free(StackExisting *existing)
{
    if (!existing)
        return;
    json_decref(existing->meanings);
    json_decref(existing->seen);
    g_free(existing);
}

static json_t *read_meanings(const StackDesign *design)
{
    g_autoptr(json_t) values = json_object();
    json_t *meanings = kube_template_fill(STACK_DATA "secret-keys.yaml", values);
    g_autoptr(GArray) files = stack_key_files_list(design);
    for (const StackKeyFile *file = (StackKeyFile *)files->data; file->name; file++) {
        if (!file->used || !*file->path)
            continue;
        g_autofree char *name = g_path_get_basename(*file->path);
        const char *principal = file->principal ? *file->principal ?: file->expected : NULL;
        json_object_set_new(meanings, name,
                            principal ? json_sprintf("The keytab of %s", principal)
                                      : json_string("The key store of that name"));
    }
    return meanings;
}

/* Notes that the key which our Secret would have had is at `place`. */
static void add_need(StackExisting *existing, const char *our_key, const json_t *place)
{
    if (!existing->meanings)
        existing->meanings = read_meanings(existing->design);
    const char *name = json_get_text(place, "name");
    if (!json_object_get(existing->needs, name))
        json_object_set_new(existing->needs, name, json_object());
    json_t *meaning = json_incref(json_object_get(existing->meanings, our_key));
    json_object_set_new(json_object_get(existing->needs, name), json_get_text(place, "key"),
                        meaning ?: json_sprintf("The variable %s", our_key));
}

/* Moves into `moved` what is kept elsewhere of `entries`, which are a Secret's data or stringData. */
static void take_entries(StackExisting *existing, const char *secret, json_t *entries, json_t *moved)
{
    const StackDesign *design = existing->design;
    const char *stand_in = stack_existing_name(design, secret), *key;
    json_t *value;
    void *next;
    json_object_foreach_safe(entries, next, key, value)
    {
        if (!json_is_object(value) && !stand_in) {
            if (json_is_true(value))
                options_complain(
                    design->options, &design->manifests->existing_secrets,
                    "the Secret %s needs the file %s, which is missing; supply it, or list that Secret too", secret,
                    key);
            continue;
        }
        json_t *place =
            json_is_object(value) ? json_incref(value) : json_pack("{s:s, s:s}", "name", stand_in, "key", key);
        add_need(existing, key, place);
        json_object_set_new(moved, key, place);
        json_object_del(entries, key);
    }
}

static size_t count_entries(const json_t *secret)
{
    return json_object_size(json_get(secret, "data")) + json_object_size(json_get(secret, "stringData"));
}

static bool rewrite_secret(StackExisting *existing, json_t *secret)
{
    const char *name = json_get_text(secret, "metadata.name");
    if (count_entries(secret) == 0)
        return !stack_existing_name(existing->design, name);
    json_t *moved = json_object();
    json_object_set_new(existing->seen, name, moved);
    take_entries(existing, name, json_get(secret, "data"), moved);
    take_entries(existing, name, json_get(secret, "stringData"), moved);
    return count_entries(secret) > 0;
}

static void rewrite_variables(const StackExisting *existing, const json_t *containers)
{
    for (size_t i = 0; i < json_array_size(containers); i++) {
        const json_t *env = json_get(json_array_get(containers, i), "env");
        for (size_t j = 0; j < json_array_size(env); j++) {
            json_t *source = json_get(json_array_get(env, j), "valueFrom.secretKeyRef");
            const json_t *moved = json_object_get(existing->seen, json_get_text(source, "name"));
            json_object_update(source, json_object_get(moved, json_get_text(source, "key")));
        }
    }
}

static void rewrite_volume(const StackExisting *existing, json_t *volume)
{
    const char *secret = json_get_text(volume, "secret.secretName");
    const char *stand_in = *secret ? stack_existing_name(existing->design, secret) : NULL;
    if (!stand_in)
        return;
    if (json_object_get(existing->seen, secret)) {
        json_object_set_new(json_get(volume, "secret"), "secretName", json_string(stand_in));
        return;
    }
    /* Nobody is asked to make a Secret with no keys. */
    json_object_del(volume, "secret");
    json_object_set_new(volume, "emptyDir", json_object());
}

/* The only objects that our roles name are Secrets. */
static void rewrite_rule(const StackExisting *existing, const json_t *rule)
{
    json_t *names = json_get(rule, "resourceNames");
    for (size_t i = 0; i < json_array_size(names); i++) {
        const char *stand_in = stack_existing_name(existing->design, json_string_value(json_array_get(names, i)));
        if (stand_in)
            json_array_set_new(names, i, json_string(stand_in));
    }
}

bool stack_existing_rewrite(StackExisting *existing, json_t *object)
{
    if (kube_is(object, "Secret"))
        return rewrite_secret(existing, object);
    const json_t *pod = stack_pod_of(object), *volumes = json_get(pod, "spec.volumes");
    rewrite_variables(existing, json_get(pod, "spec.initContainers"));
    rewrite_variables(existing, json_get(pod, "spec.containers"));
    for (size_t i = 0; i < json_array_size(volumes); i++)
        rewrite_volume(existing, json_array_get(volumes, i));
    const json_t *rules = json_get(object, "rules");
    for (size_t i = 0; i < json_array_size(rules); i++)
        rewrite_rule(existing, json_array_get(rules, i));
    return true;
}

void stack_existing_check_used(const StackExisting *existing)
{
    const ConfigManifests *manifests = existing->design->manifests;
    g_autoptr(GString) names = g_string_new(NULL);
    const char *name;
    json_t *moved;
    json_object_foreach (existing->seen, name, moved)
        g_string_append_printf(names, "%s%s", names->len ? ", " : "", name);
    for (guint i = 0; i < manifests->existing_secrets->len; i++) {
        const OptionPair *pair = manifests->existing_secrets->pdata[i];
        if (!json_object_get(existing->seen, pair->key))
            options_complain(existing->design->options, &manifests->existing_secrets,
                             "this stack needs no Secret %s; it needs %s", pair->key, names->str);
    }
}

char *stack_needs_describe(const Stack *stack, const char *indent)
{
    GString *text = g_string_new(NULL);
    if (json_object_size(stack->needs) > 0)
        g_string_printf(text, "%sThese Secrets must exist in the namespace %s, with these keys:\n", indent,
                        stack->namespace);
    const char *name, *key;
    json_t *keys, *meaning;
    json_object_foreach (stack->needs, name, keys) {
        g_string_append_printf(text, "%s  %s\n", indent, name);
        json_object_foreach (keys, key, meaning)
            g_string_append_printf(text, "%s    %-27s %s\n", indent, key, json_string_value(meaning));
    }
    return g_string_free(text, false);
}

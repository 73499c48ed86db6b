/* Fills the templates in data/objects/, and gives every object a namespace, labels, its patches and a checksum.
 *
 * The checksums carry a change of settings to the Pods. A Pod's checksum covers those of the ConfigMaps and Secrets
 * that it reads, so it is replaced when they change. MR3 starts its DAGAppMaster and workers itself, and these would go
 * on with old settings. So an engine's settings are rendered first, and their digest picks the number in the name of
 * its DAGAppMaster: one with another number is stale. */
#include "stack/existing.h"
#include "stack/patches.h"

enum { DATA_LIMIT = 1024 * 1024 };

/* A DAGAppMaster's number has four digits. */
enum { FIRST_MASTER_ID = 1000, MASTER_ID_COUNT = 9000 };

static const char *const engine_names[STACK_ENGINE_COUNT] = { "hive", "spark" };

typedef struct {
    const Stack *stack;
    const StackDesign *design;
    StackExisting *existing;
} Builder;

json_t *stack_pod_of(json_t *object)
{
    return kube_is(object, "Pod") ? object : json_get(object, "spec.template");
}

/* The field `name` of `object`, which is made an empty object if it is missing. */
static json_t *ensure_object(json_t *object, const char *name)
{
    if (!json_object_get(object, name))
        json_object_set_new(object, name, json_object());
    return json_object_get(object, name);
}

/* Adds our labels, and the user's labels and annotations. `workload` is NULL for an object that has no Pods. */
static void add_metadata(json_t *object, const Stack *stack, const char *workload)
{
    json_t *metadata = ensure_object(object, "metadata"), *labels = ensure_object(metadata, "labels");
    json_object_update_new(labels, json_pack("{s:s, s:s, s:s, s:s*}", STACK_OWNER_LABEL, "mr3ctl",
                                             "app.kubernetes.io/part-of", "hive-on-mr3", "app.kubernetes.io/instance",
                                             stack->namespace, "app.kubernetes.io/name", workload));
    json_object_update_missing(labels, json_object_get(stack->values, "basics.labels"));
    json_t *annotations = json_object_get(stack->values, "basics.annotations");
    if (json_object_size(annotations) > 0)
        json_object_update_missing(ensure_object(metadata, "annotations"), annotations);
}

static void add_checksum(json_t *object, const json_t *values, const json_t *content)
{
    g_autofree char *checksum = stack_secrets_digest(values, content);
    json_object_set_new(ensure_object(ensure_object(object, "metadata"), "annotations"), STACK_CHECKSUM,
                        json_string(checksum));
}

/* Moves stringData into data. Otherwise the server would keep a key after it had been removed from stringData. */
static void encode_secret(json_t *secret)
{
    const char *name;
    json_t *text;
    json_object_foreach (json_object_get(secret, "stringData"), name, text) {
        g_autofree char *encoded = g_base64_encode((const guchar *)json_string_value(text), json_string_length(text));
        json_object_set_new(ensure_object(secret, "data"), name, json_string(encoded));
    }
    json_object_del(secret, "stringData");
    if (!json_object_get(secret, "type"))
        json_object_set_new(secret, "type", json_string("Opaque"));
}

/* What is not ours has no checksum, such as an existing Secret. */
static void add_source(json_t *sources, const json_t *objects, const char *kind, const char *name)
{
    const json_t *source = *name ? kube_find(objects, kind, name) : NULL;
    if (source)
        json_array_append(sources, json_get(source, "metadata.annotations"));
}

static void add_variable_sources(json_t *sources, const json_t *objects, const json_t *containers)
{
    for (size_t i = 0; i < json_array_size(containers); i++) {
        const json_t *env = json_get(json_array_get(containers, i), "env");
        for (size_t j = 0; j < json_array_size(env); j++) {
            const json_t *from = json_get(json_array_get(env, j), "valueFrom");
            add_source(sources, objects, "Secret", json_get_text(from, "secretKeyRef.name"));
            add_source(sources, objects, "ConfigMap", json_get_text(from, "configMapKeyRef.name"));
        }
    }
}

/* The checksums of the ConfigMaps and Secrets that a Pod reads. Kubernetes does not restart it when they change. */
static json_t *sources_of(const json_t *pod, const json_t *objects)
{
    json_t *sources = json_array();
    const json_t *volumes = json_get(pod, "spec.volumes");
    for (size_t i = 0; i < json_array_size(volumes); i++) {
        add_source(sources, objects, "ConfigMap", json_get_text(json_array_get(volumes, i), "configMap.name"));
        add_source(sources, objects, "Secret", json_get_text(json_array_get(volumes, i), "secret.secretName"));
    }
    add_variable_sources(sources, objects, json_get(pod, "spec.containers"));
    add_variable_sources(sources, objects, json_get(pod, "spec.initContainers"));
    return sources;
}

static void finish_object(const Builder *builder, json_t *object)
{
    static const char *const cluster_kinds[] = { "PersistentVolume", "ClusterRole", "ClusterRoleBinding", NULL };
    const Stack *stack = builder->stack;
    /* The namespace may hold other things, so it is never marked as ours. */
    if (kube_is(object, "Namespace")) {
        stack_patches_apply(builder->design, object);
        return;
    }
    if (!g_strv_contains(cluster_kinds, json_get_text(object, "kind")))
        json_object_set_new(ensure_object(object, "metadata"), "namespace", json_string(stack->namespace));
    if (kube_is(object, "Secret"))
        encode_secret(object);
    const char *workload = stack_pod_of(object) ? json_get_text(object, "metadata.name") : NULL;
    add_metadata(object, stack, workload);
    if (workload)
        add_metadata(stack_pod_of(object), stack, workload);

    /* A patch may give a Secret more stringData. The checksums come last, so that they cover the patches. */
    stack_patches_apply(builder->design, object);
    if (kube_is(object, "Secret"))
        encode_secret(object);
    json_t *pod = stack_pod_of(object);
    if (pod) {
        g_autoptr(json_t) sources = sources_of(pod, stack->objects);
        add_checksum(pod, stack->values, sources);
    }
    add_checksum(object, stack->values, object);
}

/* Appends the objects of a template to `objects`. An item {component: NAME} in it is no object: it starts that
 * component, which goes on until the next such item. */
static void render(const Builder *builder, const char *name, json_t *objects)
{
    const Stack *stack = builder->stack;
    g_autofree char *path = g_strconcat(STACK_DATA "objects/", name, ".yaml", NULL);
    g_autoptr(json_t) items = kube_template_fill(path, stack->values);
    g_autoptr(json_t) made = json_array();
    const char *component = NULL;
    for (size_t i = 0; i < json_array_size(items); i++) {
        json_t *object = json_array_get(items, i);
        if (json_object_get(object, "component")) {
            component = json_get_text(object, "component");
            continue;
        }
        if (!stack_existing_rewrite(builder->existing, object))
            continue;
        finish_object(builder, object);
        g_assert(component);
        if (!json_object_get(stack->components, component))
            json_object_set_new(stack->components, component, json_array());
        json_array_append(json_object_get(stack->components, component), object);
        json_array_append(objects, object);
        json_array_append(made, object);
    }
    json_object_update_new(stack->all, kube_index(made));
}

/* Renders an engine's settings, and sets ENGINE.settings to their digest and ENGINE.masterId to a number from it. */
static void render_settings(const Builder *builder, StackEngine engine)
{
    const Stack *stack = builder->stack;
    g_autofree char *name = g_strconcat(engine_names[engine], "-settings", NULL);
    g_autoptr(json_t) checksums = json_array();
    size_t first = json_array_size(stack->objects);
    render(builder, name, stack->objects);
    for (size_t i = first; i < json_array_size(stack->objects); i++)
        json_array_append(checksums, json_get(json_array_get(stack->objects, i), "metadata.annotations"));
    /* MR3 hands these variables on to its own Pods, and no object above says where they come from. */
    if (json_is_true(json_object_get(stack->values, "plainSecrets"))) {
        json_array_append(checksums, json_object_get(stack->values, "secretVariables"));
        json_array_append_new(checksums, json_string(stack_existing_name(builder->design, "env-secret") ?: ""));
    }

    g_autofree char *digest = stack_secrets_digest(stack->values, checksums);
    guint number = g_str_hash(digest) % (MASTER_ID_COUNT / STACK_ENGINE_COUNT);
    g_autofree char *digest_name = g_strconcat(engine_names[engine], ".settings", NULL);
    g_autofree char *id_name = g_strconcat(engine_names[engine], ".masterId", NULL);
    json_object_set_new(stack->values, digest_name, json_string(digest));
    json_object_set_new(stack->values, id_name, json_integer(FIRST_MASTER_ID + number * STACK_ENGINE_COUNT + engine));
}

int64_t stack_master_id(const Stack *stack, StackEngine engine)
{
    g_autofree char *name = g_strconcat(engine_names[engine], ".masterId", NULL);
    return json_integer_value(json_object_get(stack->values, name));
}

/* The server would refuse an object that is too large, but only after the others had been applied. */
static bool check_sizes(const json_t *objects, GError **error)
{
    for (size_t i = 0; i < json_array_size(objects); i++) {
        json_t *object = json_array_get(objects, i), *text;
        const char *name;
        size_t bytes = 0;
        json_object_foreach (json_object_get(object, "data"), name, text)
            bytes += kube_is(object, "Secret") ? json_string_length(text) / 4 * 3 : json_string_length(text);
        if (bytes > DATA_LIMIT)
            return fail(error, ERROR_USAGE,
                        "the %s %s would hold %zu bytes, and Kubernetes allows 1 MiB; give fewer or shorter %s",
                        json_get_text(object, "kind"), json_get_text(object, "metadata.name"), bytes,
                        kube_is(object, "Secret") ? "secret variables" : "site keys, host aliases or paths");
    }
    return true;
}

static char *secrets_path_of(const StackDesign *design, const char *config_path)
{
    if (design->keys->generated_file)
        return g_strdup(design->keys->generated_file);
    size_t ending = g_str_has_suffix(config_path, ".yaml") ? strlen(".yaml") : 0;
    return g_strdup_printf("%.*s.secrets.json", (int)(strlen(config_path) - ending), config_path);
}

static bool load_secrets(Stack *stack, const StackDesign *design, const char *config_path, bool save, GError **error)
{
    if (design->manifests->external_secrets) {
        stack_secrets_withhold(stack->values);
        return true;
    }
    bool piped = g_regex_match_simple("^/(dev/(?!shm/)|proc/)", config_path, G_REGEX_RAW, 0);
    if (save && piped && !design->keys->generated_file)
        return fail(error, ERROR_USAGE, "generated passwords cannot be kept beside a pipe; set secret.generatedFile");
    stack->secrets_path = secrets_path_of(design, config_path);
    if (!stack_secrets_load(stack->values, stack->secrets_path, save, error))
        return false;
    stack->has_secrets_file = g_file_test(stack->secrets_path, G_FILE_TEST_EXISTS);
    return true;
}

/* A Secret of ours would be applied over the user's, and deleted with the stack. */
static void check_needs_are_not_ours(const Stack *stack, const StackDesign *design)
{
    const char *name;
    json_t *keys;
    json_object_foreach (stack->needs, name, keys) {
        if (kube_find(stack->objects, "Secret", name))
            options_complain(
                design->options, &design->manifests->existing_secrets,
                "the stack both refers to an existing Secret %s and writes one; rename yours, or list it here", name);
    }
}

static bool render_all(Stack *stack, const StackDesign *design, GError **error)
{
    g_autoptr(StackExisting) existing = stack_existing_new(design, stack->needs);
    const Builder builder = { .stack = stack, .design = design, .existing = existing };
    render(&builder, "foundation", stack->objects);
    render_settings(&builder, STACK_ENGINE_HIVE);
    if (design->spark)
        render_settings(&builder, STACK_ENGINE_SPARK);
    render(&builder, "servers", stack->objects);
    if (!check_sizes(stack->objects, error))
        return false;
    for (guint i = 0; i < design->engines->spark.drivers->len; i++) {
        const char *name = design->engines->spark.drivers->pdata[i];
        json_object_set_new(stack->values, "driver", json_string(name));
        json_object_set_new(stack->drivers, name, json_array());
        render(&builder, "driver", json_object_get(stack->drivers, name));
    }

    g_autoptr(json_t) objects = stack_all_objects(stack);
    stack_patches_check_used(design, objects);
    stack_existing_check_used(existing);
    check_needs_are_not_ours(stack, design);
    return options_check(design->options, error);
}

Stack *stack_build(Options *options, const char *config_path, bool save_secrets, GError **error)
{
    StackDesign design = stack_design_read(options);
    g_autoptr(Stack) stack = g_new(Stack, 1);
    *stack = (Stack){
        .namespace = design.basics->namespace,
        .objects = json_array(),
        .drivers = json_object(),
        .all = json_object(),
        .components = json_object(),
        .needs = json_object(),
        .values = stack_values_new(&design, error),
    };
    if (!stack->values || !load_secrets(stack, &design, config_path, save_secrets, error))
        return NULL;
    return render_all(stack, &design, error) ? g_steal_pointer(&stack) : NULL;
}

json_t *stack_all_objects(const Stack *stack)
{
    json_t *all = json_copy(stack->objects);
    const char *name;
    json_t *objects;
    json_object_foreach (stack->drivers, name, objects)
        json_array_extend(all, objects);
    return all;
}

void stack_free(Stack *stack)
{
    if (!stack)
        return;
    g_free(stack->secrets_path);
    json_decref(stack->objects);
    json_decref(stack->drivers);
    json_decref(stack->all);
    json_decref(stack->components);
    json_decref(stack->needs);
    json_decref(stack->values);
    g_free(stack);
}

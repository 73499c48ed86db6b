/* Fills the templates in data/objects/, and gives every object a namespace, labels and a checksum.
 *
 * The checksums carry a change of settings to the Pods. A Pod's checksum covers those of the ConfigMaps and Secrets
 * that it reads, so it is replaced when they change. MR3 starts its DAGAppMaster and workers itself, and these would go
 * on with old settings. So an engine's settings are rendered first, and their digest picks the number in the name of
 * its DAGAppMaster: one with another number is stale. */
#include "stack/internal.h"

enum { DATA_LIMIT = 1024 * 1024 };

/* A DAGAppMaster's number has four digits. */
enum { FIRST_MASTER_ID = 1000, MASTER_ID_COUNT = 9000 };

static const char *const engine_names[STACK_ENGINE_COUNT] = { "hive", "spark" };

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

static void add_labels(json_t *object, const char *namespace, const char *component)
{
    json_object_update_new(ensure_object(ensure_object(object, "metadata"), "labels"),
                           json_pack("{s:s, s:s, s:s, s:s*}", STACK_OWNER_LABEL, "mr3ctl", "app.kubernetes.io/part-of",
                                     "hive-on-mr3", "app.kubernetes.io/instance", namespace, "app.kubernetes.io/name",
                                     component));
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
    json_object_set_new(secret, "type", json_string("Opaque"));
}

static void add_source(json_t *sources, const json_t *objects, const char *kind, const char *name)
{
    if (!*name)
        return;
    const json_t *source = kube_find(objects, kind, name);
    g_assert(source);
    json_array_append(sources, json_get(source, "metadata.annotations"));
}

/* The checksums of the ConfigMaps and Secrets that a Pod reads. Kubernetes does not restart it when they change. */
static json_t *sources_of(const json_t *pod, const json_t *objects)
{
    json_t *sources = json_array();
    const json_t *volumes = json_get(pod, "spec.volumes"), *containers = json_get(pod, "spec.containers");
    for (size_t i = 0; i < json_array_size(volumes); i++) {
        add_source(sources, objects, "ConfigMap", json_get_text(json_array_get(volumes, i), "configMap.name"));
        add_source(sources, objects, "Secret", json_get_text(json_array_get(volumes, i), "secret.secretName"));
    }
    for (size_t i = 0; i < json_array_size(containers); i++) {
        const json_t *env = json_get(json_array_get(containers, i), "env");
        for (size_t j = 0; j < json_array_size(env); j++)
            add_source(sources, objects, "Secret",
                       json_get_text(json_array_get(env, j), "valueFrom.secretKeyRef.name"));
    }
    return sources;
}

static void finish_object(const Stack *stack, json_t *object)
{
    static const char *const cluster_kinds[] = { "PersistentVolume", "ClusterRole", "ClusterRoleBinding", NULL };
    if (!g_strv_contains(cluster_kinds, json_get_text(object, "kind")))
        json_object_set_new(ensure_object(object, "metadata"), "namespace", json_string(stack->namespace));
    if (kube_is(object, "Secret"))
        encode_secret(object);
    json_t *pod = stack_pod_of(object);
    const char *component = pod ? json_get_text(object, "metadata.name") : NULL;
    add_labels(object, stack->namespace, component);
    if (pod) {
        g_autoptr(json_t) sources = sources_of(pod, stack->objects);
        add_labels(pod, stack->namespace, component);
        add_checksum(pod, stack->values, sources);
    }
    add_checksum(object, stack->values, object);
}

/* Appends the objects of a template to `objects`. */
static void render(const Stack *stack, const char *name, json_t *objects)
{
    g_autofree char *path = g_strconcat(STACK_DATA "objects/", name, ".yaml", NULL);
    g_autoptr(json_t) made = kube_template_fill(path, stack->values);
    for (size_t i = 0; i < json_array_size(made); i++) {
        json_t *object = json_array_get(made, i);
        /* The namespace may hold other things, so it is never marked as ours. */
        if (!kube_is(object, "Namespace"))
            finish_object(stack, object);
        json_array_append(objects, object);
    }
    json_object_update_new(stack->all, kube_index(made));
}

/* Renders an engine's settings, and sets ENGINE.settings to their digest and ENGINE.masterId to a number from it. */
static void render_settings(const Stack *stack, StackEngine engine)
{
    g_autofree char *name = g_strconcat(engine_names[engine], "-settings", NULL);
    g_autoptr(json_t) checksums = json_array();
    size_t first = json_array_size(stack->objects);
    render(stack, name, stack->objects);
    for (size_t i = first; i < json_array_size(stack->objects); i++)
        json_array_append(checksums, json_get(json_array_get(stack->objects, i), "metadata.annotations"));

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

Stack *stack_build(Options *options, const char *config_path, bool save_secrets, GError **error)
{
    StackDesign design = stack_design_read(options);
    bool piped = g_regex_match_simple("^/(dev/(?!shm/)|proc/)", config_path, G_REGEX_RAW, 0);
    if (save_secrets && piped && !design.keys->generated_file) {
        error_set(error, ERROR_USAGE, "generated passwords cannot be kept beside a pipe; set secret.generatedFile");
        return NULL;
    }
    g_autoptr(Stack) stack = g_new(Stack, 1);
    *stack = (Stack){
        .namespace = design.basics->namespace,
        .secrets_path = secrets_path_of(&design, config_path),
        .objects = json_array(),
        .drivers = json_object(),
        .all = json_object(),
        .values = stack_values_new(&design, error),
    };
    if (!stack->values || !stack_secrets_load(stack->values, stack->secrets_path, save_secrets, error))
        return NULL;
    stack->has_secrets_file = g_file_test(stack->secrets_path, G_FILE_TEST_EXISTS);

    render(stack, "foundation", stack->objects);
    render_settings(stack, STACK_ENGINE_HIVE);
    if (design.spark)
        render_settings(stack, STACK_ENGINE_SPARK);
    render(stack, "servers", stack->objects);
    if (!check_sizes(stack->objects, error))
        return NULL;
    for (guint i = 0; i < design.engines->spark.drivers->len; i++) {
        const char *name = design.engines->spark.drivers->pdata[i];
        json_object_set_new(stack->values, "driver", json_string(name));
        json_object_set_new(stack->drivers, name, json_array());
        render(stack, "driver", json_object_get(stack->drivers, name));
    }
    return g_steal_pointer(&stack);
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
    json_decref(stack->values);
    g_free(stack);
}

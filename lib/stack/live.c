#include "stack/live.h"

/* The object in a set that holds the number of an engine's DAGAppMaster. Its checksum follows all the engine's
 * settings. It is the Secret with that DAGAppMaster's keys, unless secrets are kept elsewhere. */
static const json_t *find_master_record(const json_t *set, StackEngine engine)
{
    bool hive = engine == STACK_ENGINE_HIVE;
    const json_t *map = json_object_get(set, hive ? "configmap/client-am-config" : "configmap/client-am-config-spark");
    if (map && stack_live_is_ours(map))
        return map;
    return json_object_get(set, hive ? "secret/client-am-config" : "secret/client-am-config-spark");
}

json_t *stack_live_fetch(const Kubectl *kubectl, GError **error)
{
    static const char kinds[] =
        "deployments.apps,statefulsets.apps,replicasets.apps,cronjobs.batch,pods,services,ingresses.networking.k8s.io,"
        "networkpolicies.networking.k8s.io,poddisruptionbudgets.policy,rolebindings.rbac.authorization.k8s.io,"
        "roles.rbac.authorization.k8s.io,serviceaccounts,configmaps,secrets,persistentvolumeclaims";
    g_autofree char *namespace = g_strconcat("namespace/", kubectl->namespace, NULL);
    g_autofree char *binding = g_strconcat("clusterrolebinding/node-reader-", kubectl->namespace, NULL);
    g_autofree char *role = g_strconcat("clusterrole/node-reader-", kubectl->namespace, NULL);
    g_autofree char *volume = g_strconcat("persistentvolume/workdir-pv-", kubectl->namespace, NULL);
    g_autoptr(json_t) outside = kubectl_get(kubectl, KUBECTL_ARGUMENTS(namespace, binding, role, volume), error);
    if (!outside)
        return NULL;
    g_autoptr(json_t) inside = kubectl_get(kubectl, KUBECTL_ARGUMENTS(kinds), error);
    if (!inside)
        return NULL;
    json_array_extend(inside, outside);
    return kube_index(inside);
}

static const char *name_of(const json_t *object)
{
    return json_get_text(object, "metadata.name");
}

json_t *stack_live_select(json_t *set, bool (*test)(const json_t *object))
{
    json_t *found = json_object(), *object;
    const char *name;
    json_object_foreach (set, name, object) {
        if (test(object))
            json_object_set(found, name, object);
    }
    return found;
}

static const char *annotation(const json_t *object, const char *name)
{
    return json_string_value(json_object_get(json_get(object, "metadata.annotations"), name)) ?: "";
}

bool stack_live_same_checksum(const json_t *one, const json_t *other)
{
    return g_str_equal(annotation(one, STACK_CHECKSUM), annotation(other, STACK_CHECKSUM));
}

static bool has_our_label(const json_t *object)
{
    const json_t *owner = json_object_get(json_get(object, "metadata.labels"), STACK_OWNER_LABEL);
    return g_strcmp0(json_string_value(owner), "mr3ctl") == 0;
}

/* Helm puts its own name in that label when it installs our chart. */
bool stack_live_is_from_helm(const json_t *object)
{
    const json_t *owner = json_object_get(json_get(object, "metadata.labels"), STACK_OWNER_LABEL);
    return g_strcmp0(json_string_value(owner), "Helm") == 0 && *annotation(object, STACK_CHECKSUM);
}

bool stack_live_is_ours(const json_t *object)
{
    return (has_our_label(object) || stack_live_is_from_helm(object)) && *annotation(object, STACK_CHECKSUM) &&
           !json_get(object, "metadata.ownerReferences");
}

bool stack_live_is_our_data(const json_t *object)
{
    return stack_live_is_ours(object) &&
           (kube_is(object, "PersistentVolume") || kube_is(object, "PersistentVolumeClaim"));
}

bool stack_live_is_terminating(const json_t *object)
{
    return json_is_string(json_get(object, "metadata.deletionTimestamp"));
}

bool stack_live_has_stack(json_t *live)
{
    g_autoptr(json_t) ours = stack_live_unwanted(live, NULL);
    return json_object_size(ours) > 0;
}

bool stack_live_has_other_keys(const json_t *live, const Stack *stack)
{
    const char *theirs = annotation(find_master_record(live, STACK_ENGINE_HIVE), "mr3ctl/keys");
    const char *ours = json_string_value(json_object_get(stack->values, "generated.fingerprint"));
    return *theirs && ours && !g_str_equal(theirs, ours);
}

/* ---- What MR3 makes, known by its names */

typedef struct {
    int64_t id; /* -1 when the object is no part of a DAGAppMaster */
    StackEngine engine;
} Master;

/* The DAGAppMaster that the object is part of. Spark's workloads say so in their names, but its Service need not: there
 * the number tells. */
static Master master_of(const json_t *object)
{
    bool runs = kube_is(object, "Pod") || json_get(object, "spec.template");
    const char *prefix = NULL;
    if (kube_is(object, "Service"))
        prefix = "service-master-";
    else if (runs)
        prefix = "mr3master-";
    if (!prefix || !g_str_has_prefix(name_of(object), prefix))
        return (Master){ .id = -1 };
    const char *rest = name_of(object) + strlen(prefix);
    bool says_spark = g_str_has_prefix(rest, "spark-");
    if (says_spark)
        rest += strlen("spark-");
    if (!g_ascii_isdigit(*rest))
        return (Master){ .id = -1 };
    int64_t id = g_ascii_strtoll(rest, NULL, 10);
    return (Master){ .id = id, .engine = says_spark ? STACK_ENGINE_SPARK : (StackEngine)(id % STACK_ENGINE_COUNT) };
}

/* The engine whose DAGAppMaster or worker the object is, as a set. */
static StackEngineSet mr3_engine(const json_t *object)
{
    Master master = master_of(object);
    if (master.id >= 0)
        return 1U << master.engine;
    if (kube_is(object, "Pod") && g_str_has_prefix(name_of(object), "mr3worker-"))
        return 1U << STACK_ENGINE_HIVE;
    if (kube_is(object, "Pod") && g_str_has_prefix(name_of(object), "mr3executor-"))
        return 1U << STACK_ENGINE_SPARK;
    return 0;
}

static bool is_shared_by_masters(const json_t *object)
{
    return (kube_is(object, "Service") && g_str_equal(name_of(object), "service-worker")) ||
           (kube_is(object, "ConfigMap") && g_str_has_prefix(name_of(object), "mr3conf-configmap-"));
}

bool stack_live_is_mr3(const json_t *object)
{
    return mr3_engine(object) || is_shared_by_masters(object);
}

/* The engine that the object is a client of, as a set. */
static StackEngineSet client_engine(json_t *object)
{
    const json_t *pod = stack_pod_of(object), *labels = json_get(pod, "metadata.labels");
    if (json_get(labels, "hivemr3_hive_source") &&
        g_str_equal(json_get_text(pod, "spec.serviceAccountName"), "hive-service-account"))
        return 1U << STACK_ENGINE_HIVE;
    return json_get(labels, "sparkmr3_app") && stack_live_is_ours(object) ? 1U << STACK_ENGINE_SPARK : 0;
}

StackEngineSet stack_live_stale_engines(json_t *live, const Stack *stack)
{
    StackEngineSet stale = 0;
    for (StackEngine engine = 0; engine < STACK_ENGINE_COUNT; engine++) {
        if (!stack_live_same_checksum(find_master_record(live, engine), find_master_record(stack->all, engine)))
            stale |= 1U << engine;
    }
    const char *name;
    json_t *object;
    json_object_foreach (live, name, object) {
        Master master = master_of(object);
        if (master.id >= 0 && master.id != stack_master_id(stack, master.engine))
            stale |= 1U << master.engine;
    }
    return stale;
}

json_t *stack_live_engine_objects(json_t *live, StackEngineSet engines)
{
    StackEngineSet running = 0;
    const char *name;
    json_t *object;
    json_object_foreach (live, name, object)
        running |= mr3_engine(object);
    /* What the DAGAppMasters share goes only with the last of them. */
    bool none_survives = engines && !(running & ~engines);

    json_t *found = json_object();
    json_object_foreach (live, name, object) {
        if (((mr3_engine(object) | client_engine(object)) & engines) || (none_survives && is_shared_by_masters(object)))
            json_object_set(found, name, object);
    }
    return found;
}

json_t *stack_live_stale_pods(json_t *live, const json_t *wanted)
{
    json_t *found = json_object(), *pod;
    const char *name;
    json_object_foreach (live, name, pod) {
        const json_t *counterpart = kube_is(pod, "Pod") ? json_object_get(wanted, name) : NULL;
        const char *phase = json_get_text(pod, "status.phase");
        if (counterpart && (!stack_live_same_checksum(pod, counterpart) || stack_live_is_terminating(pod) ||
                            g_str_equal(phase, "Succeeded") || g_str_equal(phase, "Failed")))
            json_object_set(found, name, pod);
    }
    return found;
}

json_t *stack_live_unwanted(json_t *live, const json_t *wanted)
{
    json_t *found = json_object(), *object;
    const char *name;
    json_object_foreach (live, name, object) {
        if (stack_live_is_ours(object) && !stack_live_is_our_data(object) && !json_object_get(wanted, name))
            json_object_set(found, name, object);
    }
    return found;
}

json_t *stack_live_leftovers(json_t *live, const Stack *stack)
{
    json_t *found = stack_live_unwanted(live, stack->all), *keys;
    const char *name;
    json_object_foreach (stack->needs, name, keys) {
        g_autofree char *reference = g_strconcat("secret/", name, NULL);
        json_object_del(found, reference);
    }
    return found;
}

/* ---- Components */

const char *stack_live_component(json_t *object)
{
    const json_t *pod = stack_pod_of(object);
    if (!pod || kube_is(object, "ReplicaSet"))
        return NULL;
    bool is_spark = mr3_engine(object) == 1U << STACK_ENGINE_SPARK;
    if (master_of(object).id >= 0)
        return is_spark ? "spark-master" : "master";
    if (mr3_engine(object))
        return is_spark ? "spark-workers" : "workers";
    const json_t *label = json_get(pod, "metadata.labels.hivemr3_app") ?: json_get(pod, "metadata.labels.sparkmr3_app");
    const char *app = has_our_label(pod) ? json_string_value(label) : NULL;
    if (g_strcmp0(app, "apache") == 0)
        return "gateway";
    return g_strcmp0(app, "supersetbi") == 0 ? "superset" : app;
}

json_t *stack_live_find_component(json_t *live, const char *wanted, GError **error)
{
    if (!stack_live_has_stack(live)) {
        error_set(error, ERROR_FAILED, "the namespace has no stack; run mr3ctl stack apply");
        return NULL;
    }
    g_autoptr(json_t) found = json_object();
    g_autoptr(GPtrArray) present = g_ptr_array_new();
    const char *name;
    json_t *object;
    json_object_foreach (live, name, object) {
        const char *component = stack_live_component(object);
        if (!component)
            continue;
        if (kube_is(object, "Pod") && g_str_equal(name_of(object), wanted))
            return json_pack("{s:O}", name, object);
        if (g_str_equal(component, wanted))
            json_object_set(found, name, object);
        if (!g_ptr_array_find_with_equal_func(present, component, g_str_equal, NULL))
            g_ptr_array_add(present, (char *)component);
    }
    if (json_object_size(found) > 0)
        return g_steal_pointer(&found);
    g_ptr_array_add(present, NULL);
    g_autofree char *list = present->len > 1 ? g_strjoinv(", ", (char **)present->pdata) : g_strdup("none");
    error_set(error, ERROR_USAGE, "the stack has no component or Pod named \"%s\" now; its components are: %s", wanted,
              list);
    return NULL;
}

/* ---- Who holds the volume */

static bool mounts_our_claim(const json_t *pod, const json_t *live)
{
    const json_t *volumes = json_get(pod, "spec.volumes");
    for (size_t i = 0; i < json_array_size(volumes); i++) {
        const char *claim = json_get_text(json_array_get(volumes, i), "persistentVolumeClaim.claimName");
        g_autofree char *reference = g_strconcat("persistentvolumeclaim/", claim, NULL);
        if (stack_live_is_our_data(json_object_get(live, reference)))
            return true;
    }
    return false;
}

/* All that belongs to one of mr3ctl's Jobs has a label such as mr3ctl-gen=NAME. Returns it in that form, or NULL. */
static char *job_label_of(const json_t *object)
{
    static const char *const keys[] = { "mr3ctl-gen", "mr3ctl-run", "mr3ctl-task", "mr3ctl-fetch", NULL };
    const char *key;
    json_t *value;
    json_object_foreach (json_get(object, "metadata.labels"), key, value) {
        if (g_strv_contains(keys, key))
            return g_strconcat(key, "=", json_string_value(value), NULL);
    }
    return NULL;
}

static const json_t *owner_of(const json_t *object)
{
    return json_array_get(json_get(object, "metadata.ownerReferences"), 0);
}

json_t *stack_live_our_jobs_on_volume(json_t *live)
{
    g_autoptr(json_t) objects = json_array();
    g_autoptr(json_t) labels = json_object();
    const char *name;
    json_t *object;
    json_object_foreach (live, name, object) {
        g_autofree char *label = job_label_of(object);
        if (!label || !mounts_our_claim(json_get(object, "spec.jobTemplate.spec.template") ?: object, live))
            continue;
        json_array_append(objects, object);
        const json_t *owner = owner_of(object);
        if (kube_is(owner, "Job"))
            json_array_append_new(objects, json_pack("{s:s, s:s, s:{s:s}}", "apiVersion", "batch/v1", "kind", "Job",
                                                     "metadata", "name", json_get_text(owner, "name")));
        json_object_set_new(labels, label, json_true());
    }
    /* A CronJob that has moved to S3 stays and needs its Secret, whatever its earlier Jobs held. One that goes takes
     * its Secret along. */
    json_object_foreach (live, name, object) {
        g_autofree char *label = job_label_of(object);
        if (label && json_object_get(labels, label) && kube_is(object, "Secret") &&
            !kube_is(owner_of(object), "CronJob"))
            json_array_append(objects, object);
    }
    return kube_index(objects);
}

json_t *stack_live_others_on_volume(json_t *live)
{
    json_t *found = json_object(), *pod;
    bool has_stack = stack_live_has_stack(live);
    const char *name;
    json_object_foreach (live, name, pod) {
        g_autofree char *job_label = job_label_of(pod);
        bool will_go =
            has_our_label(pod) || job_label || (has_stack && stack_live_is_mr3(pod)) || stack_live_is_terminating(pod);
        /* Kubernetes does not count a Pod that has no node yet. */
        if (!will_go && mounts_our_claim(pod, live) && *json_get_text(pod, "spec.nodeName"))
            json_object_set(found, name, pod);
    }
    return found;
}

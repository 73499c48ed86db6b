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
        "deployments.apps,statefulsets.apps,replicasets.apps,pods,services,ingresses.networking.k8s.io,"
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

bool stack_live_is_ours(const json_t *object)
{
    const json_t *owner = json_object_get(json_get(object, "metadata.labels"), STACK_OWNER_LABEL);
    return g_strcmp0(json_string_value(owner), "mr3ctl") == 0 && *annotation(object, STACK_CHECKSUM) &&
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

/* The number of the DAGAppMaster that the object is part of; -1 for none. */
static int64_t master_id(const json_t *object)
{
    bool runs = kube_is(object, "Pod") || json_get(object, "spec.template");
    const char *prefix = NULL;
    if (kube_is(object, "Service"))
        prefix = "service-master-";
    else if (runs)
        prefix = "mr3master-";
    const char *name = name_of(object);
    if (!prefix || !g_str_has_prefix(name, prefix) || !g_ascii_isdigit(name[strlen(prefix)]))
        return -1;
    return g_ascii_strtoll(name + strlen(prefix), NULL, 10);
}

/* The engine whose DAGAppMaster or worker the object is, as a set. */
static StackEngineSet mr3_engine(const json_t *object)
{
    if (master_id(object) >= 0)
        return 1U << master_id(object) % STACK_ENGINE_COUNT;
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
        int64_t id = master_id(object);
        if (id >= 0 && id != stack_master_id(stack, (StackEngine)(id % STACK_ENGINE_COUNT)))
            stale |= 1U << id % STACK_ENGINE_COUNT;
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

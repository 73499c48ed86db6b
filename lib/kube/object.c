#include "kube/object.h"

const json_t *kube_condition(const json_t *object, const char *type, const char *status)
{
    const json_t *conditions = json_get(object, "status.conditions");
    for (size_t i = 0; i < json_array_size(conditions); i++) {
        const json_t *one = json_array_get(conditions, i);
        if (g_str_equal(json_get_text(one, "type"), type) && g_str_equal(json_get_text(one, "status"), status))
            return one;
    }
    return NULL;
}

bool kube_is(const json_t *object, const char *kind)
{
    return g_str_equal(json_get_text(object, "kind"), kind);
}

int64_t kube_time(const json_t *object, const char *path)
{
    g_autoptr(GDateTime) time = g_date_time_new_from_iso8601(json_get_text(object, path), NULL);
    return time ? g_date_time_to_unix(time) : 0;
}

bool kube_is_observed(const json_t *controller)
{
    return json_get_int(controller, "status.observedGeneration") >= json_get_int(controller, "metadata.generation");
}

bool kube_is_pod_of(const json_t *object, const json_t *controller)
{
    json_t *selector = json_get(controller, "spec.selector.matchLabels"), *value;
    const char *key;
    json_object_foreach (selector, key, value) {
        if (!json_equal(value, json_object_get(json_get(object, "metadata.labels"), key)))
            return false;
    }
    return selector && kube_is(object, "Pod");
}

static const char *deployment_revision(const json_t *object)
{
    const json_t *annotations = json_get(object, "metadata.annotations");
    return json_string_value(json_object_get(annotations, "deployment.kubernetes.io/revision")) ?: "";
}

bool kube_is_current_pod(const json_t *pod, const json_t *controller, const json_t *set)
{
    if (!kube_is_observed(controller))
        return false;
    if (kube_is(controller, "StatefulSet"))
        return g_str_equal(json_get_text(pod, "metadata.labels.controller-revision-hash"),
                           json_get_text(controller, "status.updateRevision"));
    const json_t *owner = json_array_get(json_get(pod, "metadata.ownerReferences"), 0);
    g_autofree char *reference = g_strconcat("replicaset/", json_get_text(owner, "name"), NULL);
    return g_str_equal(deployment_revision(json_object_get(set, reference)), deployment_revision(controller));
}

json_t *kube_find(const json_t *objects, const char *kind, const char *name)
{
    for (size_t i = 0; i < json_array_size(objects); i++) {
        json_t *object = json_array_get(objects, i);
        if (kube_is(object, kind) && g_str_equal(json_get_text(object, "metadata.name"), name))
            return object;
    }
    return NULL;
}

static char *reference_of(const json_t *object)
{
    g_autofree char *kind = g_ascii_strdown(json_get_text(object, "kind"), -1);
    return g_strconcat(kind, "/", json_get_text(object, "metadata.name"), NULL);
}

json_t *kube_index(const json_t *objects)
{
    json_t *set = json_object();
    for (size_t i = 0; i < json_array_size(objects); i++) {
        g_autofree char *reference = reference_of(json_array_get(objects, i));
        json_object_set(set, reference, json_array_get(objects, i));
    }
    return set;
}

json_t *kube_list(json_t *set)
{
    json_t *objects = json_array(), *object;
    const char *reference;
    json_object_foreach (set, reference, object)
        json_array_append(objects, object);
    return objects;
}

json_t *kube_from_json(const char *text)
{
    if (!*text)
        return json_array();
    /* Anyone's ConfigMap may hold a NUL. */
    g_autoptr(json_t) reply = json_loads(text, JSON_ALLOW_NUL, NULL);
    json_t *items = json_object_get(reply, "items");
    if (json_is_array(items))
        return json_incref(items);
    if (json_is_null(items))
        return json_array();
    return json_is_object(reply) && !items ? json_pack("[O]", reply) : NULL;
}

/* `taint` is KEY[=VALUE]:EFFECT. */
static json_t *toleration(const char *taint)
{
    g_auto(GStrv) parts = g_strsplit_set(taint, "=:", 3);
    const char *value = parts[1] && parts[2] ? parts[1] : NULL;
    return json_pack("{s:s, s:s, s:s*, s:s*}", "key", parts[0], "operator", value ? "Equal" : "Exists", "value", value,
                     "effect", value ? parts[2] : parts[1]);
}

static void append_to(json_t *spec, const char *list, json_t *item)
{
    if (!json_object_get(spec, list))
        json_object_set_new(spec, list, json_array());
    json_array_append_new(json_object_get(spec, list), item);
}

/* Merges the entries of each address, since server-side apply refuses a list that has one address twice. */
static json_t *host_aliases(const GPtrArray *aliases)
{
    g_autoptr(json_t) by_address = json_object();
    for (guint i = 0; i < aliases->len; i++) {
        const ConfigHostAlias *alias = aliases->pdata[i];
        if (!json_object_get(by_address, alias->ip))
            json_object_set_new(by_address, alias->ip, json_pack("{s:s}", "ip", alias->ip));
        for (guint j = 0; j < alias->hostnames->len; j++)
            append_to(json_object_get(by_address, alias->ip), "hostnames", json_string(alias->hostnames->pdata[j]));
    }
    return kube_list(by_address);
}

json_t *kube_placement(const ConfigBasics *basics, const ConfigDocker *docker, KubeNodes nodes)
{
    const ConfigLabel *selector = nodes == KUBE_ON_MASTERS ? &basics->master_selector : &basics->worker_selector;
    const GPtrArray *taints = nodes == KUBE_ON_MASTERS ? basics->master_tolerations : basics->worker_tolerations;
    json_t *spec = json_object();
    if (selector->key)
        json_object_set_new(spec, "nodeSelector", json_pack("{s:s}", selector->key, selector->value ?: ""));
    for (guint i = 0; i < taints->len; i++)
        append_to(spec, "tolerations", toleration(taints->pdata[i]));
    if (basics->host_aliases->len > 0)
        json_object_set_new(spec, "hostAliases", host_aliases(basics->host_aliases));
    const char *priority_class = nodes == KUBE_ON_MASTERS ? basics->priority_class : basics->job_priority_class;
    if (priority_class)
        json_object_set_new(spec, "priorityClassName", json_string(priority_class));
    if (docker->pull_secret)
        append_to(spec, "imagePullSecrets", json_pack("{s:s}", "name", docker->pull_secret));
    return spec;
}

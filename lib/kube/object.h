/* Kubernetes objects, held as JSON. */
#pragma once

#include "config/deployment.h"
#include "kube/template.h"

/* The condition of that type and status in the object's status, or NULL. */
const json_t *kube_condition(const json_t *object, const char *type, const char *status);

bool kube_is(const json_t *object, const char *kind);

/* The time at a dotted path, in seconds since 1970; 0 when there is none. */
int64_t kube_time(const json_t *object, const char *path);

/* Whether the controller's status is about its latest spec. */
bool kube_is_observed(const json_t *controller);

/* Whether the object is a Pod that the Deployment or StatefulSet selects. */
bool kube_is_pod_of(const json_t *object, const json_t *controller);

/* Whether that Pod was made from the controller's latest template. `set` has the ReplicaSets, as kube_index gives. */
bool kube_is_current_pod(const json_t *pod, const json_t *controller, const json_t *set);

/* The object of that kind and name in an array, or NULL. */
json_t *kube_find(const json_t *objects, const char *kind, const char *name);

/* An array of objects as a set: a JSON object that holds each under "kind/name", as kubectl spells it. */
json_t *kube_index(const json_t *objects);

/* A set's objects as an array, in the same order. */
json_t *kube_list(json_t *set);

/* The array of objects in what kubectl prints as JSON: a list, one object or nothing. NULL for anything else. */
json_t *kube_from_json(const char *text);

/* An array of objects as YAML documents. */
char *kube_to_yaml(const json_t *objects);

/* The same as a template of Helm's, in which nothing is taken for an action. */
char *kube_to_helm_template(const json_t *objects);

typedef enum { KUBE_ON_MASTERS, KUBE_ON_WORKERS } KubeNodes;

/* The fields of a Pod's spec that the configuration decides for all Pods on those nodes:
 * nodeSelector, tolerations, hostAliases, priorityClassName and imagePullSecrets. */
json_t *kube_placement(const ConfigBasics *basics, const ConfigDocker *docker, KubeNodes nodes);

/* Kubernetes objects, held as JSON. */
#pragma once

#include "config/deployment.h"
#include "kube/template.h"

/* The condition of that type and status in the object's status, or NULL. */
const json_t *kube_condition(const json_t *object, const char *type, const char *status);

bool kube_is(const json_t *object, const char *kind);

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

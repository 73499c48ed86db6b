/* What is in the cluster, and what of it is out of date. Objects come in sets, as kube_index makes them. */
#pragma once

#include "kube/kubectl.h"
#include "stack/internal.h"

/* The objects that could belong to the stack or to MR3. */
MUST_CHECK json_t *stack_live_fetch(const Kubectl *kubectl, GError **error);

/* The objects of `set` that pass the test. */
json_t *stack_live_select(json_t *set, bool (*test)(const json_t *object));

/* Whether two objects came from the same configuration. Either may be NULL. */
bool stack_live_same_checksum(const json_t *one, const json_t *other);

/* Whether Helm installed the object from a chart of ours. */
bool stack_live_is_from_helm(const json_t *object);

/* Whether we generated the object, whoever applied it, rather than a controller from one of our templates. */
bool stack_live_is_ours(const json_t *object);

/* Whether it is our volume or its claim. */
bool stack_live_is_our_data(const json_t *object);

/* Whether it has been deleted, and only waits for its finalizers or containers. */
bool stack_live_is_terminating(const json_t *object);

/* Whether any object of ours exists, besides the volume and its claim. */
bool stack_live_has_stack(json_t *live);

/* Whether MR3 made the object. */
bool stack_live_is_mr3(const json_t *object);

/* Whether the stack in the cluster was made with another secrets file. */
bool stack_live_has_other_keys(const json_t *live, const Stack *stack);

/* A set of engines, with bit 1 << StackEngine for each. */
typedef unsigned StackEngineSet;
enum { STACK_ALL_ENGINES = (1 << STACK_ENGINE_COUNT) - 1 };

/* Those whose settings have changed, or that have a DAGAppMaster from other settings. */
StackEngineSet stack_live_stale_engines(json_t *live, const Stack *stack);

/* What must go for those engines to start afresh: their DAGAppMasters and workers, and the clients that would bring
 * them back. */
json_t *stack_live_engine_objects(json_t *live, StackEngineSet engines);

/* Our Pods that have ended or changed; a Pod cannot be updated. */
json_t *stack_live_stale_pods(json_t *live, const json_t *wanted);

/* Our objects that are not wanted and hold no data. */
json_t *stack_live_unwanted(json_t *live, const json_t *wanted);

/* Our objects that the stack no longer has, except a Secret that it still refers to as an existing one. */
json_t *stack_live_leftovers(json_t *live, const Stack *stack);

/* The name by which users know the part that a Pod, Deployment or StatefulSet belongs to, such as "metastore",
 * "workers" or a Spark driver's name. NULL for any other object. */
const char *stack_live_component(json_t *object);

/* The Pod of that name, or else the component's Pods and controllers. A name that has none is ERROR_USAGE. */
MUST_CHECK json_t *stack_live_find_component(json_t *live, const char *name, GError **error);

/* A claim is not deleted while any Pod names it, even one that has ended. These give the Jobs of ours that hold our
 * claim, with their Pods and Secrets and any CronJob that would start more; and the Pods that hold it and are not ours
 * to delete. */
json_t *stack_live_our_jobs_on_volume(json_t *live);
json_t *stack_live_others_on_volume(json_t *live);

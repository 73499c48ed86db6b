/* Applying takes these steps, of which the first two change nothing:
 *   1. Fetch the live objects, and refuse to overwrite someone else's.
 *   2. Have the server check the new objects in a dry run.
 *   3. Delete what runs on old settings, and wait until it has gone.
 *   4. Apply the objects.
 *   5. Delete our objects that the stack no longer has.
 * Every step starts from what is in the cluster, so no state is kept between runs. */
#include "stack/cluster.h"

#include "base/interrupt.h"
#include "base/log.h"
#include "stack/live.h"

/* The first few names of a set, as in "a, b, c, d and 4 more". */
static char *list_some(json_t *set)
{
    enum { SHOWN = 4 };
    GString *text = g_string_new(NULL);
    size_t count = 0;
    const char *name;
    json_t *object;
    json_object_foreach (set, name, object) {
        if (count++ < SHOWN)
            g_string_append_printf(text, "%s%s", text->len ? ", " : "", name);
    }
    if (count > SHOWN)
        g_string_append_printf(text, " and %zu more", count - SHOWN);
    return g_string_free(text, false);
}

static bool was_installed_by_helm(json_t *live)
{
    g_autoptr(json_t) installed = stack_live_select(live, stack_live_is_from_helm);
    return json_object_size(installed) > 0;
}

/* ---- Deleting */

/* Which live objects are to go. */
typedef struct {
    StackEngineSet engines; /* these engines, with their clients */
    const json_t *wanted;   /* the Pods of this set that are stale; may be NULL */
    bool ours;              /* all that we made, except data */
    bool data;              /* the volume and its claim, and our Jobs that hold the claim */
    json_t *pods;           /* these very objects, and no successors of the same names; may be NULL */
} Removal;

static json_t *select_removed(const Removal *removal, json_t *live)
{
    json_t *found = stack_live_engine_objects(live, removal->engines);
    json_object_update_new(found, stack_live_stale_pods(live, removal->wanted));
    if (removal->ours)
        json_object_update_new(found, stack_live_unwanted(live, NULL));
    if (removal->data) {
        json_object_update_new(found, stack_live_our_jobs_on_volume(live));
        json_object_update_new(found, stack_live_select(live, stack_live_is_our_data));
    }
    const char *name;
    json_t *pod;
    json_object_foreach (removal->pods, name, pod) {
        json_t *current = json_object_get(live, name);
        if (current && g_str_equal(json_get_text(current, "metadata.uid"), json_get_text(pod, "metadata.uid")))
            json_object_set(found, name, current);
    }
    return found;
}

static bool delete_set(const Kubectl *kubectl, json_t *set, GError **error)
{
    g_autoptr(json_t) objects = kube_list(set);
    return kubectl_delete(kubectl, objects, error);
}

static bool is_undeleted(const json_t *object)
{
    return !stack_live_is_terminating(object);
}

/* Deletes and looks again until nothing is left, since a dying HiveServer2 or DAGAppMaster may still make Pods.
 * Keeps `live` up to date, and adds what it deletes to `removed`. */
static bool remove_all(const Kubectl *kubectl, const Removal *removal, double timeout, json_t **live, json_t *removed,
                       GError **error)
{
    g_autoptr(GTimer) timer = g_timer_new();
    for (int round = 0;; round++) {
        g_autoptr(json_t) left = select_removed(removal, *live);
        if (json_object_size(left) == 0)
            return true;
        g_autofree char *names = list_some(left);
        if (round > 0 && g_timer_elapsed(timer, NULL) > timeout)
            return fail(error, ERROR_FAILED,
                        "still there after %g s: %s; see why with kubectl describe, then run again", timeout, names);
        if (round == 0)
            log_info("Deleting %s", names);
        else
            log_progress("Waiting for the end of %s", names);
        json_object_update(removed, left);
        /* Deleting again by name could hit a successor. */
        g_autoptr(json_t) undeleted = stack_live_select(left, is_undeleted);
        if ((json_object_size(undeleted) > 0 && !delete_set(kubectl, undeleted, error)) ||
            !interrupt_sleep(MIN(round, 2), error))
            return false;
        json_decref(*live);
        *live = stack_live_fetch(kubectl, error);
        if (!*live)
            return false;
    }
}

json_t *stack_cluster_delete(const Kubectl *kubectl, bool with_data, double timeout, GError **error)
{
    g_autoptr(json_t) live = stack_live_fetch(kubectl, error);
    if (!live)
        return NULL;
    g_autoptr(json_t) holders = stack_live_others_on_volume(live);
    g_autofree char *holder_names = list_some(holders);
    if (with_data && *holder_names) {
        error_set(error, ERROR_FAILED,
                  "the volume is held by %s, which mr3ctl did not make; delete that first. Nothing was deleted",
                  holder_names);
        return NULL;
    }
    g_autoptr(json_t) jobs = stack_live_our_jobs_on_volume(live);
    g_autofree char *job_names = list_some(jobs);
    if (with_data && *job_names)
        log_info("These hold the volume, and go with it: %s", job_names);
    /* MR3's Pods go first: once our own objects have gone, they could not be told from someone else's. */
    Removal engines = { .engines = stack_live_has_stack(live) ? STACK_ALL_ENGINES : 0 };
    Removal rest = { .ours = true, .data = with_data };
    g_autoptr(json_t) removed = json_object();
    if (!remove_all(kubectl, &engines, timeout, &live, removed, error) ||
        !remove_all(kubectl, &rest, timeout, &live, removed, error))
        return NULL;
    json_t *names = json_array(), *object;
    const char *name;
    json_object_foreach (removed, name, object)
        json_array_append_new(names, json_string(name));
    return names;
}

/* ---- Applying */

static bool check_ownership(const Stack *stack, json_t *live, GError **error)
{
    g_autoptr(json_t) foreign = json_object();
    bool deployed = stack_live_has_stack(live);
    const char *name;
    json_t *object;
    json_object_foreach (live, name, object) {
        bool in_the_way =
            json_object_get(stack->all, name) && !kube_is(object, "Namespace") && !stack_live_is_ours(object);
        if (in_the_way || (!deployed && stack_live_is_mr3(object)))
            json_object_set(foreign, name, object);
    }
    g_autofree char *names = list_some(foreign);
    if (*names)
        return fail(error, ERROR_FAILED,
                    "mr3ctl did not make %s; choose another namespace, or take them over with apply --force", names);
    if (was_installed_by_helm(live))
        return fail(error, ERROR_FAILED,
                    "Helm installed this stack; change it with helm upgrade, or take it over with apply --force");
    if (stack_live_has_other_keys(live, stack))
        return fail(error, ERROR_FAILED,
                    "the stack in the cluster was made with other generated secrets; copy that file to %s. "
                    "apply --force replaces them, and Superset and Grafana then lose the passwords they stored",
                    stack->secrets_path);
    return true;
}

static bool is_load_balancer(const json_t *object)
{
    return kube_is(object, "Service") && g_str_equal(json_get_text(object, "spec.type"), "LoadBalancer");
}

/* A load balancer's address does not come back. Closing a server says that it may go; leaving one open does not. */
static bool check_load_balancers(const Stack *stack, const json_t *live, GError **error)
{
    const char *name;
    json_t *object;
    json_object_foreach (stack->all, name, object) {
        bool stays_open = json_array_size(json_get(object, "spec.externalIPs")) > 0;
        if (stays_open && !is_load_balancer(object) && is_load_balancer(json_object_get(live, name)))
            return fail(error, ERROR_FAILED,
                        "%s would lose its load balancer; keep it with basics.loadBalancerSourceRanges, or give it up "
                        "with apply --force",
                        name);
    }
    return true;
}

/* The server accepts a change to an object that is being deleted, and then deletes it anyway. */
static bool check_none_terminating(const Stack *stack, json_t *live, const json_t *to_delete, GError **error)
{
    const char *name;
    json_t *object;
    json_object_foreach (live, name, object) {
        if (stack_live_is_terminating(object) && json_object_get(stack->all, name) && !json_object_get(to_delete, name))
            return fail(error, ERROR_FAILED, "%s is being deleted; apply again when it has gone", name);
    }
    return true;
}

/* Without an existing Secret, the Pods that replace the running ones could not start. */
static bool check_existing_secrets(const Stack *stack, const json_t *live, GError **error)
{
    g_autoptr(GString) missing = g_string_new(NULL);
    const char *name, *key;
    json_t *keys, *meaning;
    json_object_foreach (stack->needs, name, keys) {
        g_autofree char *reference = g_strconcat("secret/", name, NULL);
        const json_t *data = json_get(json_object_get(live, reference), "data");
        json_object_foreach (keys, key, meaning) {
            if (!json_object_get(data, key))
                g_string_append_printf(missing, "\n  %s in the Secret %s: %s", key, name, json_string_value(meaning));
        }
    }
    return missing->len == 0 ||
           fail(error, ERROR_FAILED, "the namespace %s lacks these keys; make them, then apply again:%s",
                stack->namespace, missing->str);
}

/* A dry run would refuse any change to a Pod, and a binding to a role that does not exist yet. */
static bool allows_dry_run(const json_t *object)
{
    return !kube_is(object, "Pod") && !json_get(object, "roleRef");
}

static bool apply_dry_run(const Kubectl *kubectl, const Stack *stack, GError **error)
{
    g_autoptr(json_t) checked = stack_live_select(stack->all, allows_dry_run);
    g_autoptr(json_t) objects = kube_list(checked);
    return kubectl_apply(kubectl, objects, true, error);
}

/* The cluster adds volumes and tolerations to a Pod when it admits it, so sending the Pod again would be refused. */
static bool is_sent_once(const json_t *object)
{
    return kube_is(object, "Pod") || kube_is(object, "Namespace");
}

static bool apply_objects(const Kubectl *kubectl, const Stack *stack, const json_t *live, GError **error)
{
    g_autoptr(json_t) sent = json_array();
    const char *name;
    json_t *object;
    json_object_foreach (stack->all, name, object) {
        if (!is_sent_once(object) || !json_object_get(live, name))
            json_array_append(sent, object);
    }
    log_info("Applying %zu objects", json_array_size(sent));
    return kubectl_apply(kubectl, sent, false, error);
}

bool stack_cluster_apply(const Kubectl *kubectl, const Stack *stack, bool force, double timeout, GError **error)
{
    g_autoptr(json_t) live = stack_live_fetch(kubectl, error);
    if (!live)
        return false;
    if (!force && (!check_ownership(stack, live, error) || !check_load_balancers(stack, live, error)))
        return false;
    Removal stale = { .engines = stack_live_stale_engines(live, stack), .wanted = stack->all };
    g_autoptr(json_t) to_delete = select_removed(&stale, live);
    if (!check_none_terminating(stack, live, to_delete, error) || !check_existing_secrets(stack, live, error))
        return false;

    /* kubectl goes on after an object that is refused. So nothing that runs is touched until the server has agreed to
     * all of them, which it can do only in a namespace that exists. */
    g_autofree char *namespace = g_strconcat("namespace/", stack->namespace, NULL);
    if (json_object_get(live, namespace) && !apply_dry_run(kubectl, stack, error))
        return false;
    if (!remove_all(kubectl, &stale, timeout, &live, to_delete, error) || !apply_objects(kubectl, stack, live, error))
        return false;

    g_autoptr(json_t) unwanted = stack_live_leftovers(live, stack);
    g_autofree char *names = list_some(unwanted);
    if (!*names)
        return true;
    log_info("Deleting %s, which the stack no longer has", names);
    return delete_set(kubectl, unwanted, error);
}

/* ---- Restarting */

static bool is_pod(const json_t *object)
{
    return kube_is(object, "Pod");
}

static bool is_made_by_mr3_or_a_controller(const json_t *object)
{
    return stack_live_is_mr3(object) || (is_pod(object) && !stack_live_is_ours(object));
}

static bool check_up_to_date(const Stack *stack, const json_t *live, GError **error)
{
    const char *name;
    json_t *object;
    json_object_foreach (stack->all, name, object) {
        if (!stack_live_same_checksum(object, json_object_get(live, name)))
            return fail(error, ERROR_FAILED, "%s differs from the configuration; run mr3ctl stack apply first", name);
    }
    return true;
}

/* MR3's objects that are older than the Pods of its clients, and so were not made by those. */
static json_t *select_orphans(json_t *objects)
{
    int64_t clients_since = INT64_MAX;
    const char *name;
    json_t *object, *orphans = json_object();
    json_object_foreach (objects, name, object) {
        if (is_pod(object) && !stack_live_is_mr3(object))
            clients_since = MIN(clients_since, kube_time(object, "metadata.creationTimestamp"));
    }
    json_object_foreach (objects, name, object) {
        if (stack_live_is_mr3(object) && kube_time(object, "metadata.creationTimestamp") < clients_since)
            json_object_set(orphans, name, object);
    }
    return orphans;
}

/* Leaves the objects that Helm owns alone, since it would refuse to upgrade any that we had made again. The first round
 * ends the clients' Pods, and the second what they started in their last moments. */
static bool restart_engine_in_place(const Kubectl *kubectl, StackEngine engine, double timeout, json_t **live,
                                    GError **error)
{
    g_autoptr(json_t) removed = json_object();
    g_autoptr(json_t) running = stack_live_engine_objects(*live, 1U << engine);
    g_autoptr(json_t) first = stack_live_select(running, is_made_by_mr3_or_a_controller);
    if (!remove_all(kubectl, &(Removal){ .pods = first }, timeout, live, removed, error))
        return false;
    g_autoptr(json_t) left = stack_live_engine_objects(*live, 1U << engine);
    g_autoptr(json_t) second = select_orphans(left);
    return remove_all(kubectl, &(Removal){ .pods = second }, timeout, live, removed, error);
}

/* Does what applying does when an engine's settings have changed. A DAGAppMaster keeps the keys that it was made with,
 * so only this gives it new ones. */
static bool restart_engine(const Kubectl *kubectl, const Stack *stack, StackEngine engine, double timeout,
                           GError **error)
{
    g_autoptr(json_t) live = stack_live_fetch(kubectl, error);
    g_autoptr(json_t) removed = json_object();
    if (!live || !check_up_to_date(stack, live, error) || !check_existing_secrets(stack, live, error))
        return false;
    if (was_installed_by_helm(live))
        return restart_engine_in_place(kubectl, engine, timeout, &live, error);
    return remove_all(kubectl, &(Removal){ .engines = 1U << engine }, timeout, &live, removed, error) &&
           apply_objects(kubectl, stack, live, error);
}

bool stack_cluster_restart(const Kubectl *kubectl, const Stack *stack, const StackRestart *restart, GError **error)
{
    bool names_driver = json_object_get(stack->drivers, restart->component) != NULL;
    if (!names_driver && g_str_equal(restart->component, "hive"))
        return restart_engine(kubectl, stack, STACK_ENGINE_HIVE, restart->timeout, error);
    if (!names_driver && g_str_equal(restart->component, "spark") && stack_master_id(stack, STACK_ENGINE_SPARK))
        return restart_engine(kubectl, stack, STACK_ENGINE_SPARK, restart->timeout, error);
    g_autoptr(json_t) live = stack_live_fetch(kubectl, error);
    g_autoptr(json_t) found = live ? stack_live_find_component(live, restart->component, error) : NULL;
    if (!found)
        return false;
    /* Of a component's objects we made one at most: its controller, or a Spark driver's Pod. */
    g_autoptr(json_t) ours = stack_live_select(found, stack_live_is_ours);
    const char *name = json_object_iter_key(json_object_iter(ours));
    bool is_driver = name && is_pod(json_object_get(ours, name));
    if ((restart->needs_current_stack || is_driver) && !check_up_to_date(stack, live, error))
        return false;
    if (name && !is_driver) {
        log_info("Restarting %s", name);
        g_autofree char *output = kubectl_run(kubectl, KUBECTL_ARGUMENTS("rollout", "restart", name), NULL, error);
        return output != NULL;
    }
    json_t *driver = is_driver ? json_object_get(stack->all, name) : NULL;
    if (is_driver && !driver)
        return fail(error, ERROR_FAILED, "the configuration no longer has %s; run mr3ctl stack apply", name);

    g_autoptr(json_t) pods = stack_live_select(found, is_pod);
    g_autoptr(json_t) removed = json_object();
    if (!remove_all(kubectl, &(Removal){ .pods = pods }, restart->timeout, &live, removed, error))
        return false;
    g_autoptr(json_t) replacement = driver ? json_pack("[O]", driver) : NULL;
    return !replacement || kubectl_apply(kubectl, replacement, false, error);
}

/* ---- Comparing */

/* Takes `set` over. */
static void describe_each(GString *text, const char *verb, json_t *set)
{
    const char *name;
    json_t *object;
    json_object_foreach (set, name, object)
        g_string_append_printf(text, "%s %s\n", verb, name);
    json_decref(set);
}

static bool same_data(const json_t *one, const json_t *other)
{
    json_t *data = json_get(one, "data"), *others = json_get(other, "data");
    return json_object_size(data) + json_object_size(others) == 0 || json_equal(data, others);
}

char *stack_cluster_diff(const Kubectl *kubectl, const Stack *stack, GError **error)
{
    g_autoptr(json_t) live = stack_live_fetch(kubectl, error);
    if (!live || !check_ownership(stack, live, error))
        return NULL;

    json_t *missing = json_object(), *secrets = json_object(), *object;
    g_autoptr(json_t) comparable = json_array();
    const char *name;
    json_object_foreach (stack->all, name, object) {
        const json_t *counterpart = json_object_get(live, name);
        if (!counterpart)
            json_object_set(missing, name, object);
        else if (kube_is(object, "Secret") &&
                 !(stack_live_same_checksum(object, counterpart) && same_data(object, counterpart)))
            json_object_set(secrets, name, object);
        else if (!kube_is(object, "Secret") && !is_sent_once(object))
            json_array_append(comparable, object);
    }
    g_autoptr(GString) text = g_string_new(NULL);
    Removal stale = { .engines = stack_live_stale_engines(live, stack), .wanted = stack->all };
    describe_each(text, "create", missing);
    describe_each(text, "change", secrets);
    describe_each(text, "replace", select_removed(&stale, live));
    describe_each(text, "delete", stack_live_leftovers(live, stack));
    g_autofree char *lines = json_array_size(comparable) ? kubectl_diff(kubectl, comparable, error) : g_strdup("");
    return lines ? g_strconcat(lines, text->str, NULL) : NULL;
}

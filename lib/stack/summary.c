/* What users are told about a stack before and after they run it. */
#include "stack/internal.h"

enum { UNLICENSED_GIGABYTES = 512 };

static double number(const Stack *stack, const char *prefix, const char *name)
{
    g_autofree char *key = g_strconcat(prefix, name, NULL);
    return json_number_value(json_object_get(stack->values, key));
}

static bool holds(const Stack *stack, const char *name)
{
    return json_is_true(json_object_get(stack->values, name));
}

static void add_request(json_t *requests, const char *name, double pods, double cpu, double memory_mb)
{
    json_array_append_new(requests, json_pack("{s:s, s:I, s:f, s:I}", "name", name, "pods", (json_int_t)pods, "cpu",
                                              cpu, "memory_mb", (json_int_t)memory_mb));
}

static void add_workload(json_t *requests, json_t *object)
{
    const json_t *containers = json_get(stack_pod_of(object), "spec.containers");
    double pods = MAX(json_number_value(json_get(object, "spec.replicas")), 1), cpu = 0, memory_mb = 0;
    for (size_t i = 0; i < json_array_size(containers); i++) {
        const json_t *amounts = json_get(json_array_get(containers, i), "resources.requests");
        cpu += json_number_value(json_get(amounts, "cpu"));
        memory_mb += g_ascii_strtod(json_get_text(amounts, "memory"), NULL);
    }
    add_request(requests, json_get_text(object, "metadata.name"), pods, pods * cpu, pods * memory_mb);
}

static void add_engine(json_t *requests, const Stack *stack, const char *prefix, const char *master,
                       const char *workers)
{
    add_request(requests, master, 1, number(stack, prefix, "cores"), number(stack, prefix, "resources.memoryInMb"));
    add_request(requests, workers, number(stack, prefix, "workers"), number(stack, prefix, "allCores"),
                number(stack, prefix, "allGigabytes") * 1024);
}

json_t *stack_requests(const Stack *stack)
{
    json_t *requests = json_array();
    const char *name;
    json_t *object;
    json_object_foreach (stack->all, name, object) {
        if (stack_pod_of(object))
            add_workload(requests, object);
    }
    add_engine(requests, stack, "master.", "Hive's DAGAppMaster", "Hive's workers, at most");
    if (holds(stack, "spark"))
        add_engine(requests, stack, "sparkmr3.", "Spark's DAGAppMaster", "Spark's workers, at most");
    return requests;
}

static void check_licence(json_t *warnings, const Stack *stack, const char *prefix, const char *whose)
{
    double gigabytes = number(stack, prefix, "allGigabytes");
    if (gigabytes > UNLICENSED_GIGABYTES)
        json_array_append_new(warnings, json_sprintf("%s workers may ask for %.0f GB, but without a commercial licence "
                                                     "MR3 stops at %d GB",
                                                     whose, gigabytes, UNLICENSED_GIGABYTES));
}

json_t *stack_warnings(const Stack *stack)
{
    json_t *warnings = json_array();
    check_licence(warnings, stack, "master.", "Hive's");
    if (holds(stack, "spark"))
        check_licence(warnings, stack, "sparkmr3.", "Spark's");
    if (holds(stack, "worker.useShuffleHandlerProcess") ||
        (holds(stack, "spark") && holds(stack, "sparkmr3.useShuffleHandlerProcess")))
        json_array_append_new(warnings, json_string("useShuffleHandlerProcess has no effect, since MR3 2 runs shuffle "
                                                    "handlers inside the workers; remove it"));
    if (!holds(stack, "volume") && (holds(stack, "superset") || holds(stack, "ranger")))
        json_array_append_new(warnings, json_string("with no volume, Superset's dashboards and Ranger's audit records "
                                                    "last only as long as their Pods"));
    if (json_string_value(json_object_get(stack->values, "basics.hiveserver2Ip")) &&
        !json_string_value(json_object_get(stack->values, "hiveserver2.address")))
        json_array_append_new(warnings, json_string("HiveServer2 has no login, so it stays inside the cluster. To open "
                                                    "basics.hiveserver2Ip, set hive.authentication: LDAP, KERBEROS, "
                                                    "or NONE to admit anyone"));
    return warnings;
}

json_t *stack_urls(const Stack *stack, bool show_secrets)
{
    json_t *urls = template_tree(STACK_DATA "urls.yaml", stack->values);
    for (size_t i = 0; show_secrets && i < json_array_size(urls); i++) {
        json_t *url = json_array_get(urls, i);
        g_autofree char *name = g_strconcat("generated.", json_get_text(url, "password_name"), NULL);
        if (json_object_get(stack->values, name))
            json_object_set(url, "password", json_object_get(stack->values, name));
    }
    return urls;
}

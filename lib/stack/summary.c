/* What users are told about a stack before and after they run it. */
#include "stack/internal.h"

enum { UNLICENSED_GIGABYTES = 512 };

static double get_number(const Stack *stack, const char *prefix, const char *name)
{
    g_autofree char *key = g_strconcat(prefix, name, NULL);
    return json_number_value(json_object_get(stack->values, key));
}

static bool is_true(const Stack *stack, const char *name)
{
    return json_is_true(json_object_get(stack->values, name));
}

static void add_request(GArray *requests, const char *name, double pods, double cpu, double memory_mb)
{
    StackRequest request = { .name = name, .pods = (int64_t)pods, .cpu = cpu, .memory_mb = (int64_t)memory_mb };
    g_array_append_val(requests, request);
}

static void add_workload(GArray *requests, json_t *object)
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

static void add_engine(GArray *requests, const Stack *stack, const char *prefix, const char *master,
                       const char *workers)
{
    add_request(requests, master, 1, get_number(stack, prefix, "cores"),
                get_number(stack, prefix, "resources.memoryInMb"));
    add_request(requests, workers, get_number(stack, prefix, "workers"), get_number(stack, prefix, "allCores"),
                get_number(stack, prefix, "allGigabytes") * 1024);
}

GArray *stack_requests(const Stack *stack)
{
    GArray *requests = g_array_new(false, false, sizeof(StackRequest));
    const char *name;
    json_t *object;
    json_object_foreach (stack->all, name, object) {
        if (stack_pod_of(object))
            add_workload(requests, object);
    }
    add_engine(requests, stack, "master.", "Hive's DAGAppMaster", "Hive's workers, at most");
    if (is_true(stack, "spark"))
        add_engine(requests, stack, "sparkmr3.", "Spark's DAGAppMaster", "Spark's workers, at most");
    return requests;
}

StackRequest stack_requests_total(const GArray *requests)
{
    StackRequest total = { .name = "Total" };
    for (guint i = 0; i < requests->len; i++) {
        const StackRequest *request = &g_array_index(requests, StackRequest, i);
        total.pods += request->pods;
        total.cpu += request->cpu;
        total.memory_mb += request->memory_mb;
    }
    return total;
}

static void check_licence(json_t *warnings, const Stack *stack, const char *prefix, const char *whose)
{
    double gigabytes = get_number(stack, prefix, "allGigabytes");
    if (gigabytes > UNLICENSED_GIGABYTES)
        json_array_append_new(warnings, json_sprintf("%s workers may ask for %.0f GB, but without a commercial licence "
                                                     "MR3 stops at %d GB",
                                                     whose, gigabytes, UNLICENSED_GIGABYTES));
}

json_t *stack_warnings(const Stack *stack)
{
    json_t *warnings = json_array();
    check_licence(warnings, stack, "master.", "Hive's");
    if (is_true(stack, "spark"))
        check_licence(warnings, stack, "sparkmr3.", "Spark's");
    if (is_true(stack, "worker.useShuffleHandlerProcess") ||
        (is_true(stack, "spark") && is_true(stack, "sparkmr3.useShuffleHandlerProcess")))
        json_array_append_new(warnings, json_string("useShuffleHandlerProcess has no effect, since MR3 2 runs shuffle "
                                                    "handlers inside the workers; remove it"));
    if (!is_true(stack, "volume") && (is_true(stack, "superset") || is_true(stack, "ranger")))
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
    json_t *urls = kube_template_fill(STACK_DATA "urls.yaml", stack->values);
    if (!show_secrets || !stack->has_secrets_file)
        return urls;
    for (size_t i = 0; i < json_array_size(urls); i++) {
        json_t *url = json_array_get(urls, i);
        g_autofree char *name = g_strconcat("generated.", json_get_text(url, "password_name"), NULL);
        if (json_object_get(stack->values, name))
            json_object_set(url, "password", json_object_get(stack->values, name));
    }
    return urls;
}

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

/* A quantity of Kubernetes's, such as 500m or 2Gi, as a plain number. A patch may use any of these units. */
static double parse_quantity(const json_t *quantity)
{
    static const struct {
        const char *suffix;
        double factor;
    } units[] = { { "m", 1e-3 },    { "k", 1e3 },     { "M", 1e6 },     { "G", 1e9 },    { "T", 1e12 },
                  { "Ki", 0x1p10 }, { "Mi", 0x1p20 }, { "Gi", 0x1p30 }, { "Ti", 0x1p40 } };
    if (!json_is_string(quantity))
        return json_number_value(quantity);
    char *suffix;
    double number = g_ascii_strtod(json_string_value(quantity), &suffix);
    for (size_t i = 0; i < G_N_ELEMENTS(units); i++) {
        if (g_str_equal(suffix, units[i].suffix))
            return number * units[i].factor;
    }
    return number;
}

static void add_workload(GArray *requests, json_t *object)
{
    const json_t *containers = json_get(stack_pod_of(object), "spec.containers");
    double pods = MAX(json_number_value(json_get(object, "spec.replicas")), 1), cpu = 0, memory_mb = 0;
    for (size_t i = 0; i < json_array_size(containers); i++) {
        const json_t *amounts = json_get(json_array_get(containers, i), "resources.requests");
        cpu += parse_quantity(json_get(amounts, "cpu"));
        memory_mb += parse_quantity(json_get(amounts, "memory")) / (1024 * 1024);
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

static const char *get_text(const Stack *stack, const char *name)
{
    return json_string_value(json_object_get(stack->values, name)) ?: "";
}

/* MR3's images, and Apache's, have Hive's version at the start of their tag. Of other images nothing is known. */
static void check_hive_of_image(json_t *warnings, const Stack *stack, const char *key)
{
    g_autoptr(GRegex) regex = g_regex_new("hive[^/:]*:([34]\\.\\d+)\\.\\d", G_REGEX_RAW, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    if (!g_regex_match(regex, get_text(stack, key), 0, &match))
        return;
    g_autofree char *found = g_match_info_fetch(match, 1);
    const char *major = get_text(stack, "basics.hiveVersion");
    const char *expected = g_str_equal(major, "3") ? "3.1" : "4.0";
    if (!g_str_equal(found, expected))
        json_array_append_new(warnings, json_sprintf("%s looks like Hive %s, but the schema and settings of "
                                                     "basics.hiveVersion: %s are those of Hive %s; change one of them",
                                                     key, found, major, expected));
}

json_t *stack_warnings(const Stack *stack)
{
    json_t *warnings = json_array();
    check_hive_of_image(warnings, stack, "docker.image");
    if (!g_str_equal(get_text(stack, "docker.containerWorkerImage"), get_text(stack, "docker.image")))
        check_hive_of_image(warnings, stack, "docker.containerWorkerImage");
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

/* A login's password is not ours to give when the Secret that holds it is not. */
static void drop_password_kept_elsewhere(const Stack *stack, json_t *url)
{
    static const struct {
        const char *password_name, *secret;
    } holders[] = { { "gatewayPassword", "apache-secret" },
                    { "grafanaPassword", "grafana-secret" },
                    { "supersetPassword", "superset-secret" } };
    for (size_t i = 0; i < G_N_ELEMENTS(holders); i++) {
        if (g_str_equal(json_get_text(url, "password_name"), holders[i].password_name) &&
            !kube_find(stack->objects, "Secret", holders[i].secret))
            json_object_del(url, "password_name");
    }
}

json_t *stack_urls(const Stack *stack, bool show_secrets)
{
    json_t *urls = kube_template_fill(STACK_DATA "urls.yaml", stack->values);
    for (size_t i = 0; i < json_array_size(urls); i++)
        drop_password_kept_elsewhere(stack, json_array_get(urls, i));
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

/* mr3ctl stack validate */
#include "cmd/stack/shared.h"

static json_t *request_to_json(const StackRequest *request)
{
    return json_pack("{s:s, s:I, s:f, s:I}", "name", request->name, "pods", (json_int_t)request->pods, "cpu",
                     request->cpu, "memory_mb", (json_int_t)request->memory_mb);
}

static void print_json(const Stack *stack, const GArray *requests, const StackRequest *total)
{
    json_t *list = json_array();
    for (guint i = 0; i < requests->len; i++)
        json_array_append_new(list, request_to_json(&g_array_index(requests, StackRequest, i)));
    command_print_json(json_pack("{s:b, s:o, s:o, s:o, s:O}", "valid", true, "requests", list, "total",
                                 request_to_json(total), "warnings", stack_warnings(stack), "secrets", stack->needs));
}

static void print_request(const StackRequest *request)
{
    printf("%-26s %5d %9g %13.1f\n", request->name, (int)request->pods, request->cpu,
           (double)request->memory_mb / 1024);
}

static bool run_validate(const CommandInvocation *invocation, GError **error)
{
    g_autoptr(Stack) stack = command_stack_build(invocation, false, error);
    if (!stack)
        return false;
    g_autoptr(GArray) requests = stack_requests(stack);
    StackRequest total = stack_requests_total(requests);
    if (invocation->json) {
        print_json(stack, requests, &total);
        return true;
    }
    printf("%s is valid. The stack will ask for:\n\n%-26s %5s %9s %13s\n", invocation->config_path, "", "Pods",
           "CPU cores", "Memory (GiB)");
    for (guint i = 0; i < requests->len; i++)
        print_request(&g_array_index(requests, StackRequest, i));
    print_request(&total);
    g_autofree char *needs = stack_needs_describe(stack, "");
    if (*needs)
        printf("\n%s", needs);
    return true;
}

const Command command_stack_validate = {
    .name = "validate",
    .summary = "Report every error in the configuration, or the CPU and memory that it asks for",
    .examples = "mr3ctl stack validate\n"
                "mr3ctl stack validate --external-secrets",
    .groups = COMMAND_GROUPS(STACK_GROUPS),
    .check = command_stack_check,
    .run = run_validate,
};

/* `stack`, and those of its subcommands that need no cluster. */
#include "cmd/stack/stack.h"

#include "base/embedded.h"
#include "base/interrupt.h"
#include "base/log.h"
#include "cmd/cli/commands.h"
#include "cmd/cli/global.h"
#include "config/export.h"

void command_stack_check(const Invocation *invocation)
{
    if (invocation->config_path)
        stack_check(invocation->options);
}

bool command_stack_has_config(const Invocation *invocation, GError **error)
{
    return invocation->config_path ||
           fail(error, ERROR_USAGE,
                "this needs a configuration file: give --config, or write one with mr3ctl stack init");
}

Stack *command_stack_build(const Invocation *invocation, bool keep_secrets, GError **error)
{
    if (!command_stack_has_config(invocation, error))
        return NULL;
    Stack *stack = stack_build(invocation->options, invocation->config_path, keep_secrets, error);
    g_autoptr(json_t) warnings = stack ? stack_warnings(stack) : NULL;
    for (size_t i = 0; i < json_array_size(warnings); i++)
        log_warning("%s", json_string_value(json_array_get(warnings, i)));
    return stack;
}

static void print_files(const Invocation *invocation, char *const *paths)
{
    g_autoptr(json_t) files = json_array();
    for (; *paths; paths++) {
        g_autofree char *shown = g_utf8_make_valid(*paths, -1);
        json_array_append_new(files, json_string(shown));
        if (!invocation->json)
            puts(*paths);
    }
    if (invocation->json)
        command_print_json(json_pack("{s:O}", "files", files));
}

/* ---- init */

static bool run_init(const Invocation *invocation, GError **error)
{
    const GlobalOptions *global = options_get(invocation->options, &global_group);
    const char *profile = global->cluster ? "cluster" : global->tpcds ? "tpcds" : global->profile;
    g_autofree char *path =
        profile ? g_strdup_printf("mr3ctl.%s.yaml", profile) : g_strdup(global->config ?: "mr3ctl.yaml");
    bool written;
    interrupt_catch();
    if (!stack_write_new(path, embedded_find("conf/starter.yaml")->text, &written, error))
        return false;
    if (!written)
        return fail(error, ERROR_USAGE, "%s exists; edit it, or name a new file with --config", path);
    print_files(invocation, (char *[]){ path, NULL });
    log_info("Fill in its blanks, then run: mr3ctl stack validate");
    return true;
}

static const Command command_init = {
    .name = "init",
    .summary = "Write a short, commented mr3ctl.yaml",
    .examples = "mr3ctl stack init\n"
                "mr3ctl stack init --config staging.yaml",
    .ignores_config = true,
    .run = run_init,
};

/* ---- validate */

static json_int_t amount(const json_t *request, const char *name)
{
    return json_integer_value(json_object_get(request, name));
}

static json_t *total_of(const json_t *requests)
{
    json_int_t pods = 0, memory_mb = 0;
    double cpu = 0;
    for (size_t i = 0; i < json_array_size(requests); i++) {
        const json_t *request = json_array_get(requests, i);
        pods += amount(request, "pods");
        memory_mb += amount(request, "memory_mb");
        cpu += json_number_value(json_object_get(request, "cpu"));
    }
    return json_pack("{s:s, s:I, s:f, s:I}", "name", "Total", "pods", pods, "cpu", cpu, "memory_mb", memory_mb);
}

static void print_request(const json_t *request)
{
    printf("%-26s %5d %9g %13.1f\n", json_get_text(request, "name"), (int)amount(request, "pods"),
           json_number_value(json_object_get(request, "cpu")), (double)amount(request, "memory_mb") / 1024);
}

static bool run_validate(const Invocation *invocation, GError **error)
{
    g_autoptr(Stack) stack = command_stack_build(invocation, false, error);
    if (!stack)
        return false;
    g_autoptr(json_t) requests = stack_requests(stack);
    g_autoptr(json_t) total = total_of(requests);
    if (invocation->json) {
        command_print_json(json_pack("{s:b, s:O, s:O, s:o}", "valid", true, "requests", requests, "total", total,
                                     "warnings", stack_warnings(stack)));
        return true;
    }
    printf("%s is valid. The stack will ask for:\n\n%-26s %5s %9s %13s\n", invocation->config_path, "", "Pods",
           "CPU cores", "Memory (GiB)");
    for (size_t i = 0; i < json_array_size(requests); i++)
        print_request(json_array_get(requests, i));
    print_request(total);
    return true;
}

static const Command command_validate = {
    .name = "validate",
    .summary = "Report every error in the configuration, or the CPU and memory that it asks for",
    .examples = "mr3ctl stack validate",
    .groups = COMMAND_GROUPS(STACK_GROUPS),
    .check = command_stack_check,
    .run = run_validate,
};

/* ---- generate */

typedef struct {
    char *out;
} GenerateOptions;

/* clang-format off */
static const Option generate_rows[] = {
    { .name = "out", .type = OPTION_PATH, .offset = offsetof(GenerateOptions, out), .fallback = ".",
      .takes_dash = true, .placeholder = "DIR", .help = "The folder to write to, or - for standard output" },
};
/* clang-format on */

static const OptionGroup generate_group = OPTION_GROUP("Flags", GenerateOptions, generate_rows);

static void print_objects(const Invocation *invocation, const Stack *stack)
{
    g_autoptr(json_t) objects = stack_all_objects(stack);
    if (invocation->json) {
        command_print_json(json_pack("{s:s, s:s, s:O}", "apiVersion", "v1", "kind", "List", "items", objects));
        return;
    }
    g_autofree char *text = kube_to_yaml(objects);
    fputs(text, stdout);
}

static bool run_generate(const Invocation *invocation, GError **error)
{
    const GenerateOptions *flags = options_get(invocation->options, &generate_group);
    interrupt_catch();
    g_autoptr(Stack) stack = command_stack_build(invocation, true, error);
    if (!stack)
        return false;
    if (g_str_equal(flags->out, "-")) {
        print_objects(invocation, stack);
        return true;
    }
    g_auto(GStrv) paths = stack_write(stack, flags->out, error);
    if (!paths)
        return false;
    print_files(invocation, paths);
    return true;
}

static const Command command_generate = {
    .name = "generate",
    .summary = "Write run.yaml, and a file for each Spark driver",
    .description = "The files hold secrets, so only their owner can read them. Standard output gets the secrets too.",
    .examples = "mr3ctl stack generate --out manifests",
    .groups = COMMAND_GROUPS(&generate_group, STACK_GROUPS),
    .check = command_stack_check,
    .run = run_generate,
};

/* ---- json-schema */

static bool run_json_schema(const Invocation *invocation G_GNUC_UNUSED, GError **error G_GNUC_UNUSED)
{
    g_autofree const OptionGroup **groups = command_groups(&command_root);
    command_print_json(config_export_schema(groups));
    return true;
}

static const Command command_json_schema = {
    .name = "json-schema",
    .summary = "Print the configuration file's JSON Schema, for editors",
    .examples = "mr3ctl stack json-schema > mr3ctl.schema.json",
    .ignores_config = true,
    .run = run_json_schema,
};

const Command command_stack = {
    .name = "stack",
    .summary = "Deploy Hive on MR3, and the services around it, on Kubernetes",
    .examples = "mr3ctl stack init\n"
                "mr3ctl stack validate\n"
                "mr3ctl stack apply --wait",
    .children = COMMAND_CHILDREN(&command_init, &command_validate, &command_generate, &command_stack_apply,
                                 &command_stack_diff, &command_stack_status, &command_stack_delete,
                                 &command_stack_client_config, &command_json_schema),
};

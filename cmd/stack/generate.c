/* mr3ctl stack generate */
#include "base/interrupt.h"
#include "cmd/stack/shared.h"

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

static void print_objects(const CommandInvocation *invocation, const Stack *stack)
{
    g_autoptr(json_t) objects = stack_all_objects(stack);
    if (invocation->json) {
        command_print_json(json_pack("{s:s, s:s, s:O}", "apiVersion", "v1", "kind", "List", "items", objects));
        return;
    }
    g_autofree char *text = kube_to_yaml(objects);
    fputs(text, stdout);
}

static bool run_generate(const CommandInvocation *invocation, GError **error)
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
    command_stack_print_files(invocation, paths);
    return true;
}

const Command command_stack_generate = {
    .name = "generate",
    .summary = "Write run.yaml, and a file for each Spark driver",
    .description = "The files hold secrets, so only their owner can read them. Standard output gets the secrets too.",
    .examples = "mr3ctl stack generate --out manifests",
    .groups = COMMAND_GROUPS(&generate_group, STACK_GROUPS),
    .check = command_stack_check,
    .run = run_generate,
};

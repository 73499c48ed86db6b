/* Any text as kubectl's reply and as the file of generated secrets. Where it is a JSON object, it is also laid over a
 * sound reply's objects and a sound file, since little else would get past the first check. */
#include <sys/mman.h>
#include <unistd.h>

#include "base/log.h"
#include "kube/process.h"
#include "stack/cluster.h"
#include "stack/live.h"
#include "stack/logs.h"
#include "stack/statement.h"
#include "stack/status.h"
#include "tests/fuzz/fuzz.h"

static Options *options;
static Stack *stack;
static json_t *reply;
static const char *input;

/* These take the place of kubectl and of HiveServer2. The text is each container's log too. */
#pragma GCC diagnostic ignored "-Wunused-parameter"

json_t *kubectl_get(const Kubectl *kubectl, const char *const *arguments, GError **error)
{
    return json_copy(reply);
}

char *kubectl_run(const Kubectl *kubectl, const char *const *arguments, const json_t *objects, GError **error)
{
    return g_utf8_make_valid(input, -1);
}

bool kubectl_process_fail(const KubectlProcess *process, const Kubectl *kubectl, const char *verb, int status,
                          GError **error)
{
    return false;
}

bool stack_statement_run(const EndpointRequest *server, double patience, GError **error)
{
    return true;
}

bool kubectl_apply(const Kubectl *kubectl, const json_t *objects, bool dry_run, GError **error)
{
    return true;
}

char *kubectl_diff(const Kubectl *kubectl, const json_t *objects, GError **error)
{
    for (size_t i = 0; i < json_array_size(objects); i++)
        g_assert(!kube_is(json_array_get(objects, i), "Secret"));
    return g_strdup("");
}

bool kubectl_delete(const Kubectl *kubectl, const json_t *objects, GError **error)
{
    for (size_t i = 0; i < json_array_size(objects); i++)
        g_assert(!stack_live_is_our_data(json_array_get(objects, i)));
    json_array_clear(reply);
    return true;
}

static void build_stack(void)
{
    log_set_level(LOG_QUIET);
    options = options_new((const OptionGroup *const[]){ STACK_GROUPS, NULL });
    g_assert(options_read_file(options, "tests/fixtures/stack/cluster.yaml", NULL, NULL));
    g_assert((stack = stack_build(options, "/nonexistent/mr3ctl.yaml", false, NULL)));
}

static void check_reply(void)
{
    const Kubectl kubectl = { .namespace = "hivemr3" };
    g_autoptr(StackStatus) status = stack_status_fetch(&kubectl, stack, NULL, NULL);
    g_assert(status->parts->len > 0);
    g_free(stack_cluster_diff(&kubectl, stack, NULL));
    if (stack_cluster_apply(&kubectl, stack, true, 0, NULL))
        json_decref(stack_cluster_delete(&kubectl, false, 0, NULL));
}

static void check_log(const char *text)
{
    g_autofree char *cleaned = stack_logs_clean(text, NULL);
    g_autofree char *excerpt = kube_log_excerpt(cleaned);
    g_assert(g_utf8_validate(excerpt, -1, NULL) && !strchr(excerpt, '\033'));
    g_assert(!*excerpt || g_str_has_suffix(excerpt, "\n"));
}

static void lay_over_reply(json_t *changes)
{
    static const char *const names[] = { "pod/spark1", "statefulset/metastore", "persistentvolumeclaim/workdir-pvc",
                                         "secret/client-am-config" };
    for (size_t i = 0; i < G_N_ELEMENTS(names); i++) {
        json_t *object = json_deep_copy(json_object_get(stack->all, names[i]));
        json_object_update_recursive(object, changes);
        json_array_append_new(reply, object);
    }
}

static void check_secrets(const char *text)
{
    int descriptor = memfd_create("secrets.json", 0);
    g_autofree char *path = g_strdup_printf("/proc/self/fd/%d", descriptor);
    g_autoptr(json_t) values = json_object();
    g_autoptr(GError) error = NULL;
    g_assert(write(descriptor, text, strlen(text)) >= 0);
    if (stack_secrets_load(values, path, false, &error))
        g_assert(!strpbrk(json_string_value(json_object_get(values, "generated.solrPassword")), " \n\"'\\$"));
    else
        g_assert(error_is(error, ERROR_USAGE));
    close(descriptor);
}

static void lay_over_secrets(json_t *changes)
{
    g_autoptr(json_t) file = json_pack("{s:i}", "version", 1);
    const char *name;
    json_t *value;
    json_object_foreach (stack->values, name, value) {
        if (g_str_has_prefix(name, "generated."))
            json_object_set(file, name + strlen("generated."), value);
    }
    json_object_update(file, changes);
    g_autofree char *text = json_dumps(file, 0);
    check_secrets(text);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    if (!stack)
        build_stack();
    g_autofree char *text = g_strndup(size ? (const char *)data : "", size);
    input = text;
    check_log(text);
    check_secrets(text);
    if (!(reply = kube_from_json(text)))
        return 0;
    g_autoptr(json_t) changes = json_loads(text, JSON_ALLOW_NUL, NULL);
    if (changes) {
        lay_over_secrets(changes);
        lay_over_reply(changes);
    }
    check_reply();
    json_decref(reply);
    return 0;
}

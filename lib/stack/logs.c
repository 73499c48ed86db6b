#include "stack/logs.h"

#include "base/secret.h"
#include "base/text.h"
#include "stack/live.h"

/* Each log that is followed takes a kubectl of its own. */
enum { FOLLOW_LIMIT = 20 };

/* A shorter line of a secret, such as a brace, would hide too much else. */
enum { MIN_LINE_LENGTH = 8 };

/* ---- Secrets */

/* Logs are cleaned line by line, so each line of a longer secret is listed too. */
static void add_secret(GPtrArray *secrets, const char *value)
{
    g_auto(GStrv) lines = g_strsplit(value, "\n", -1);
    for (char **line = lines; *line; line++) {
        if (*g_strstrip(*line) && (line == lines || strlen(*line) >= MIN_LINE_LENGTH))
            g_ptr_array_add(secrets, g_strdup(*line));
    }
}

/* Every variable that env-secret.sh sets is a secret, whatever its name. */
static void add_script_values(GPtrArray *secrets, const char *script)
{
    g_auto(GStrv) words = NULL;
    if (!g_shell_parse_argv(script, NULL, &words, NULL))
        return;
    for (char **word = words; *word; word++) {
        if (strchr(*word, '='))
            add_secret(secrets, strchr(*word, '=') + 1);
    }
}

static void add_entry(GPtrArray *secrets, const char *key, const json_t *encoded, bool is_file)
{
    size_t length;
    g_autofree guchar *bytes = g_base64_decode(json_string_value(encoded) ?: "", &length);
    /* Keytabs and key stores are not text. The timestamp is only the number in a DAGAppMaster's name. */
    if (length == 0 || !g_utf8_validate_len((const char *)bytes, length, NULL) ||
        g_str_equal(key, "MR3_APPLICATION_ID_TIMESTAMP"))
        return;
    g_autofree char *text = g_strchomp(g_strndup((const char *)bytes, length));
    if (g_str_equal(key, "env-secret.sh"))
        add_script_values(secrets, text);
    else if (is_file && strchr(text, '\n'))
        secret_collect_certain(secrets, text);
    else
        add_secret(secrets, text);
}

/* Adds "secret/NAME" to `files` for each Secret that is mounted anywhere in a Pod's spec, and to `variables` with the
 * keys that become variables. */
static void find_references(json_t *node, const char *field, json_t *files, json_t *variables)
{
    const char *name = json_get_text(node, json_get(node, "secretName") ? "secretName" : "name");
    if (*name && g_str_has_prefix(field, "secret")) {
        g_autofree char *reference = g_strconcat("secret/", name, NULL);
        if (!g_str_equal(field, "secretKeyRef"))
            json_object_set_new(files, reference, json_true());
        else if (json_object_get(variables, reference))
            json_object_set_new(json_object_get(variables, reference), json_get_text(node, "key"), json_true());
        else
            json_object_set_new(variables, reference, json_pack("{s:b}", json_get_text(node, "key"), true));
    }
    for (size_t i = 0; i < json_array_size(node); i++)
        find_references(json_array_get(node, i), "", files, variables);
    const char *key;
    json_t *child;
    json_object_foreach (node, key, child)
        find_references(child, key, files, variables);
}

GPtrArray *stack_logs_list_secrets(json_t *live)
{
    g_autoptr(json_t) files = json_object();
    g_autoptr(json_t) variables = json_object();
    const char *name, *key;
    json_t *object, *value;
    json_object_foreach (live, name, object) {
        if (stack_live_component(object))
            find_references(json_get(stack_pod_of(object), "spec"), "", files, variables);
    }
    GPtrArray *secrets = g_ptr_array_new_with_free_func(g_free);
    json_object_foreach (live, name, object) {
        json_object_foreach (json_get(object, "data"), key, value) {
            if (json_object_get(json_object_get(variables, name), key))
                add_entry(secrets, key, value, false);
            else if (json_object_get(files, name))
                add_entry(secrets, key, value, true);
        }
    }
    return secrets;
}

char *stack_logs_clean(const char *text, const GPtrArray *secrets)
{
    g_autofree char *masked = secret_mask(text, secrets);
    return text_replace_controls(masked, ' ', "\n\t");
}

/* ---- Reading */

/* Appends a KubeLog for each of the Pod's containers that is asked for and has a log. */
static void add_logs(GArray *logs, const json_t *pod, const StackLogsRequest *request)
{
    static const char *const lists[] = { "status.initContainerStatuses", "status.containerStatuses" };
    for (size_t list = 0; list < G_N_ELEMENTS(lists); list++) {
        const json_t *statuses = json_get(pod, lists[list]);
        for (size_t i = 0; i < json_array_size(statuses); i++) {
            const json_t *status = json_array_get(statuses, i);
            KubeLog log = { .pod = json_get_text(pod, "metadata.name"),
                            .container = json_get_text(status, "name"),
                            .previous = request->previous };
            bool has_started = json_get(status, "state.running") || json_get(status, "state.terminated");
            bool has_log = json_get(status, "lastState.terminated") || (has_started && !request->previous);
            /* A container that has not started again yet is itself the run that ended, and the one before is gone. */
            log.previous = log.previous && !json_get(status, "state.terminated");
            if (has_log && (!request->container || g_str_equal(log.container, request->container)))
                g_array_append_val(logs, log);
        }
    }
}

typedef struct {
    GPtrArray *secrets;
    bool is_only_log;
    StackLogsReader reader;
    void *context;
} Cleaner;

static bool pass_on_cleaned(const KubeLog *log, const char *line, void *context)
{
    const Cleaner *cleaner = context;
    g_autofree char *cleaned = stack_logs_clean(line, cleaner->secrets);
    return cleaner->reader(log, cleaner->is_only_log, cleaned, cleaner->context);
}

static bool read_each(const Kubectl *kubectl, const GArray *logs, int64_t count, Cleaner *cleaner, GError **error)
{
    for (guint i = 0; i < logs->len; i++) {
        const KubeLog *log = &g_array_index(logs, KubeLog, i);
        g_autofree char *text = kubectl_log_fetch(kubectl, log, count, error);
        if (!text)
            return false;
        for (char *rest = text; rest && *rest;) {
            if (!pass_on_cleaned(log, strsep(&rest, "\n"), cleaner))
                return true;
        }
    }
    return true;
}

bool stack_logs_read(const Kubectl *kubectl, const StackLogsRequest *request, StackLogsReader reader, void *context,
                     GError **error)
{
    g_autoptr(json_t) live = stack_live_fetch(kubectl, error);
    g_autoptr(json_t) found = live ? stack_live_find_component(live, request->component, error) : NULL;
    if (!found)
        return false;
    g_autoptr(GArray) logs = g_array_new(false, false, sizeof(KubeLog));
    const char *name;
    json_t *object;
    json_object_foreach (found, name, object)
        add_logs(logs, object, request);
    if (logs->len == 0)
        return fail(error, ERROR_FAILED, "%s has no container%s%s that has %s; see mr3ctl stack status",
                    request->component, request->container ? " named " : "", request->container ?: "",
                    request->previous ? "been restarted" : "started");
    if (request->follow && logs->len > FOLLOW_LIMIT)
        return fail(error, ERROR_USAGE, "%s has %u logs, and at most %d can be followed; name one Pod, such as %s",
                    request->component, logs->len, FOLLOW_LIMIT, g_array_index(logs, KubeLog, 0).pod);

    g_autoptr(GPtrArray) secrets = stack_logs_list_secrets(live);
    Cleaner cleaner = { .secrets = secrets, .is_only_log = logs->len == 1, .reader = reader, .context = context };
    if (request->follow)
        return kubectl_logs_follow(kubectl, logs, request->lines, pass_on_cleaned, &cleaner, error);
    return read_each(kubectl, logs, request->lines, &cleaner, error);
}

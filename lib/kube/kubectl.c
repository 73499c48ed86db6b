#include "kube/kubectl.h"

#include <unistd.h>

#include "base/child.h"
#include "base/interrupt.h"
#include "base/log.h"
#include "kube/process.h"

/* clang-format off */
static const Option rows[] = {
    { .name = "context", .key = "basics.kubeContext", .offset = offsetof(KubectlOptions, context),
      .placeholder = "NAME", .help = "kubectl's context, if not the current one" },
    { .name = "kubeconfig", .type = OPTION_PATH, .offset = offsetof(KubectlOptions, kubeconfig), .placeholder = "FILE",
      .help = "kubectl's configuration, if not $KUBECONFIG or ~/.kube/config" },
    { .name = "kubectl-timeout", .type = OPTION_DURATION, .offset = offsetof(KubectlOptions, timeout), .fallback = "5m",
      .help = "How long one run of kubectl may take" },
};
/* clang-format on */

const OptionGroup kubectl_group = OPTION_GROUP("Cluster", KubectlOptions, rows);

/* kubectl has one exit status for every failure, so the cause has to be read from its message. */
static void explain_failure(const Kubectl *kubectl, const char *verb, int status, const char *message, GError **error)
{
    static const char refused[] = "must be logged in|\\(Unauthorized\\)|provide credentials|getting credentials";
    static const char lost[] = "^(?!.*Error from server).*(Unable to connect to the server|The connection to the "
                               "server|dial tcp|Client.Timeout|deadline exceeded|connection (reset|lost)|[ :]EOF$)";
    const char *last = strrchr(message, '\n') ? strrchr(message, '\n') + 1 : message;
    const char *gap = *message ? "\n" : "";
    if (status == CHILD_STOPPED)
        error_set(error, ERROR_CONNECT,
                  "kubectl %s did not end within %g s; check the cluster and its login, or raise --kubectl-timeout%s%s",
                  verb, kubectl->timeout, gap, message);
    else if (status == CHILD_KILLED)
        error_set(error, ERROR_FAILED, "kubectl %s was killed; run the command again%s%s", verb, gap, message);
    else if (g_regex_match_simple(refused, last, 0, 0))
        error_set(error, ERROR_LOGIN, "%s refused the login; renew the credentials of context %s\n%s", kubectl->server,
                  kubectl->context, last);
    else if (g_regex_match_simple(lost, last, 0, 0))
        error_set(error, ERROR_CONNECT, "cannot reach %s; check that the cluster is up, or pick another --context\n%s",
                  kubectl->server, last);
    else
        error_set(error, ERROR_FAILED, "kubectl %s failed with status %d%s%s", verb, status, gap, message);
}

bool kubectl_process_fail(const KubectlProcess *process, const Kubectl *kubectl, const char *verb, int status,
                          GError **error)
{
    g_autofree char *message = kubectl_process_read(process, STDERR_FILENO, error);
    if (message)
        explain_failure(kubectl, verb, status, g_strchomp(message), error);
    return false;
}

char *kubectl_run(const Kubectl *kubectl, const char *const *arguments, const json_t *objects, GError **error)
{
    g_auto(KubectlProcess) process;
    if (!kubectl_process_start(&process, kubectl, arguments, objects, false, error))
        return NULL;
    /* --request-timeout bounds neither a login plugin nor the retries of a server that hangs. */
    int status = child_wait(process.pid, kubectl->timeout, NULL, NULL);
    if (!interrupt_check(error))
        return NULL;
    g_autofree char *message = kubectl_process_read(&process, STDERR_FILENO, error);
    if (!message)
        return NULL;
    g_autofree char *output = kubectl_process_read(&process, STDOUT_FILENO, error);
    if (!output)
        return NULL;
    g_strchomp(message);
    /* `kubectl diff` exits with 1 when it finds differences. */
    bool differs = g_str_equal(arguments[0], "diff") && status == 1 && *output;
    if (status != 0 && !differs) {
        explain_failure(kubectl, arguments[0], status, message, error);
        return NULL;
    }
    if (*message)
        log_info("%s", message);
    return g_steal_pointer(&output);
}

static json_t *run_for_json(const Kubectl *kubectl, const char *const *arguments, GError **error)
{
    g_autofree char *output = kubectl_run(kubectl, arguments, NULL, error);
    json_t *result = output ? kube_from_json(output) : NULL;
    if (output && !result)
        error_set(error, ERROR_PROTOCOL, "kubectl %s printed something other than objects in JSON", arguments[0]);
    return result;
}

Kubectl *kubectl_open(const KubectlOptions *options, const char *namespace, const char *config_path, GError **error)
{
    g_autoptr(Kubectl) kubectl = g_new0(Kubectl, 1);
    kubectl->context = g_strdup(options->context);
    kubectl->kubeconfig = g_strdup(options->kubeconfig);
    kubectl->namespace = g_strdup(namespace);
    kubectl->timeout = options->timeout;
    g_autoptr(GError) cause = NULL;
    g_autoptr(json_t) views = run_for_json(kubectl, KUBECTL_ARGUMENTS("config", "view", "--minify", "-o=json"), &cause);
    if (!views) {
        if (error_is(cause, ERROR_FAILED))
            error_set(error, ERROR_USAGE, "%s\nChoose a cluster with --context or --kubeconfig.", cause->message);
        else
            g_propagate_error(error, g_steal_pointer(&cause));
        return NULL;
    }
    const json_t *view = json_array_get(views, 0);
    g_free(kubectl->context);
    kubectl->context = g_strdup(json_get_text(json_array_get(json_get(view, "contexts"), 0), "name"));
    kubectl->server = g_strdup(json_get_text(json_array_get(json_get(view, "clusters"), 0), "cluster.server"));
    log_info("Using context %s (%s), namespace %s and %s", kubectl->context, kubectl->server, namespace, config_path);
    return g_steal_pointer(&kubectl);
}

void kubectl_free(Kubectl *kubectl)
{
    if (!kubectl)
        return;
    g_free(kubectl->context);
    g_free(kubectl->server);
    g_free(kubectl->kubeconfig);
    g_free(kubectl->namespace);
    g_free(kubectl);
}

json_t *kubectl_get(const Kubectl *kubectl, const char *const *arguments, GError **error)
{
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    g_strv_builder_add_many(builder, "get", "--ignore-not-found", "-o=json", NULL);
    g_strv_builder_addv(builder, (const char **)arguments);
    g_auto(GStrv) words = g_strv_builder_end(builder);
    return run_for_json(kubectl, (const char *const *)words, error);
}

/* The configuration file decides, so --force-conflicts takes its fields back from anyone who edited them by hand. */
#define SERVER_SIDE "--server-side", "--force-conflicts", "--field-manager=mr3ctl"

bool kubectl_apply(const Kubectl *kubectl, const json_t *objects, bool dry_run, GError **error)
{
    const char *mode = dry_run ? "--dry-run=server" : "--dry-run=none";
    g_autofree char *output = kubectl_run(kubectl, KUBECTL_ARGUMENTS("apply", SERVER_SIDE, mode), objects, error);
    return output != NULL;
}

char *kubectl_diff(const Kubectl *kubectl, const json_t *objects, GError **error)
{
    return kubectl_run(kubectl, KUBECTL_ARGUMENTS("diff", SERVER_SIDE), objects, error);
}

bool kubectl_delete(const Kubectl *kubectl, const json_t *objects, GError **error)
{
    g_autoptr(json_t) names = json_array();
    for (size_t i = 0; i < json_array_size(objects); i++) {
        const json_t *object = json_array_get(objects, i);
        json_array_append_new(names, json_pack("{s:s, s:s, s:{s:s}}", "apiVersion", json_get_text(object, "apiVersion"),
                                               "kind", json_get_text(object, "kind"), "metadata", "name",
                                               json_get_text(object, "metadata.name")));
    }
    g_autofree char *output =
        kubectl_run(kubectl, KUBECTL_ARGUMENTS("delete", "--ignore-not-found", "--wait=false"), names, error);
    return output != NULL;
}

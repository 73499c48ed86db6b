#include "kube/kubectl.h"

#include <pthread.h>
#include <sys/mman.h>
#include <unistd.h>

#include "base/child.h"
#include "base/file.h"
#include "base/interrupt.h"
#include "base/log.h"

enum { OUTPUT_LIMIT = 1024 * 1024 * 1024 };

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

/* The child's standard streams are files in memory: no pipe can fill up, and no secret touches a disk. */
typedef struct {
    int descriptors[3];
} Streams;

static void streams_clear(Streams *streams)
{
    for (size_t i = 0; i < G_N_ELEMENTS(streams->descriptors); i++)
        close(streams->descriptors[i]);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Streams, streams_clear)

static bool streams_open(Streams *streams, const json_t *objects, GError **error)
{
    bool made = true;
    for (size_t i = 0; i < G_N_ELEMENTS(streams->descriptors); i++)
        made &= (streams->descriptors[i] = memfd_create("kubectl", MFD_CLOEXEC)) >= 0;
    if (!made)
        return fail_errno(error, "cannot make room for kubectl's output");
    g_autofree char *input = kube_to_yaml(objects);
    int descriptor = streams->descriptors[STDIN_FILENO];
    return file_write_all(descriptor, input, strlen(input), "kubectl's input", error) &&
           lseek(descriptor, 0, SEEK_SET) == 0;
}

static char *streams_read(const Streams *streams, int which, GError **error)
{
    g_autofree char *path = g_strdup_printf("/proc/self/fd/%d", streams->descriptors[which]);
    g_autoptr(GString) bytes = file_read(path, OUTPUT_LIMIT, error);
    return bytes ? g_utf8_make_valid(bytes->str, (gssize)bytes->len) : NULL;
}

static void add_flag(GStrvBuilder *builder, const char *flag, const char *value)
{
    g_autofree char *word = value ? g_strconcat(flag, "=", value, NULL) : NULL;
    if (word)
        g_strv_builder_add(builder, word);
}

static GStrv command_line(const Kubectl *kubectl, const char *const *arguments, bool has_input)
{
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    g_strv_builder_add(builder, "kubectl");
    g_strv_builder_addv(builder, (const char **)arguments);
    add_flag(builder, "--filename", has_input ? "-" : NULL);
    add_flag(builder, "--kubeconfig", kubectl->kubeconfig);
    add_flag(builder, "--context", kubectl->context);
    add_flag(builder, "--namespace", kubectl->namespace);
    add_flag(builder, "--request-timeout", g_str_equal(arguments[0], "port-forward") ? NULL : "30s");
    return g_strv_builder_end(builder);
}

static bool spawn(char **argv, const Streams *streams, bool own_session, pid_t *child, GError **error)
{
    g_autofree char *shown = g_strjoinv(" ", argv);
    log_debug("%s", shown);
    /* Another program for diff may print when nothing differs, or print nothing at all. */
    g_auto(GStrv) environment = g_environ_unsetenv(g_get_environ(), "KUBECTL_EXTERNAL_DIFF");
    ChildOptions options = {
        .argv = (const char *const *)argv,
        .environment = environment,
        .input = streams->descriptors[STDIN_FILENO],
        .output = streams->descriptors[STDOUT_FILENO],
        .errors = streams->descriptors[STDERR_FILENO],
        .own_session = own_session,
    };
    g_autoptr(GError) cause = NULL;
    if (!child_spawn(&options, child, &cause))
        return fail(error, ERROR_USAGE, "%s; install kubectl and put it on PATH", cause->message);
    return true;
}

/* kubectl has one exit status for every failure, so the cause is told from its words. */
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

char *kubectl_run(const Kubectl *kubectl, const char *const *arguments, const json_t *objects, GError **error)
{
    g_auto(GStrv) argv = command_line(kubectl, arguments, objects != NULL);
    g_auto(Streams) streams;
    pid_t child;
    if (!streams_open(&streams, objects, error) || !spawn(argv, &streams, false, &child, error))
        return NULL;
    /* --request-timeout bounds neither a login plugin nor the retries of a server that hangs. */
    int status = child_wait(child, kubectl->timeout, NULL, NULL);
    g_autofree char *message = interrupt_check(error) ? streams_read(&streams, STDERR_FILENO, error) : NULL;
    g_autofree char *output = message ? streams_read(&streams, STDOUT_FILENO, error) : NULL;
    if (!output)
        return NULL;
    g_strchomp(message);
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

/* The configuration file is the truth, so its fields are taken back from whoever edited them by hand. */
#define SERVER_SIDE "--server-side", "--force-conflicts", "--field-manager=mr3ctl"

bool kubectl_apply(const Kubectl *kubectl, const json_t *objects, bool rehearse, GError **error)
{
    const char *mode = rehearse ? "--dry-run=server" : "--dry-run=none";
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

/* ---- Forwarding a port */

struct KubectlTunnel {
    Kubectl *kubectl;
    char *service;
    int local_port, remote_port;
    pid_t child; /* 0 while none runs */
    pthread_mutex_t lock;
};

/* The port that kubectl says it listens on; 0 until it does. */
static int announced_port(const Streams *streams)
{
    static const char words[] = "Forwarding from " KUBECTL_TUNNEL_HOST ":";
    g_autofree char *output = streams_read(streams, STDOUT_FILENO, NULL);
    const char *line = output ? strstr(output, words) : NULL;
    return line && strchr(line, '\n') ? (int)g_ascii_strtoll(line + strlen(words), NULL, 10) : 0;
}

static bool tunnel_has_ended(KubectlTunnel *tunnel)
{
    if (tunnel->child && child_has_ended(tunnel->child))
        tunnel->child = 0;
    return !tunnel->child;
}

static void tunnel_stop(KubectlTunnel *tunnel)
{
    if (tunnel->child)
        child_stop(tunnel->child);
    tunnel->child = 0;
}

static bool tunnel_start(KubectlTunnel *tunnel, GError **error)
{
    const Kubectl *kubectl = tunnel->kubectl;
    /* A login plugin can prompt for this kubectl, but not for the detached one. */
    g_autoptr(json_t) found = kubectl_get(kubectl, KUBECTL_ARGUMENTS(tunnel->service), error);
    if (!found)
        return false;
    if (json_array_size(found) == 0)
        return fail(error, ERROR_CONNECT, "namespace %s has no %s; run `mr3ctl stack apply --wait`, or give --url",
                    kubectl->namespace, tunnel->service);
    const char *address = "--address=" KUBECTL_TUNNEL_HOST;
    /* A local port of 0 is written as nothing, which lets kubectl choose. */
    g_autofree char *ports = g_strdup_printf("%.0d:%d", tunnel->local_port, tunnel->remote_port);
    g_auto(GStrv) argv =
        command_line(kubectl, KUBECTL_ARGUMENTS("port-forward", address, tunnel->service, ports), false);
    g_auto(Streams) streams;
    /* It gets a session of its own: Ctrl-C must miss it, since the query is cancelled through it. */
    if (!streams_open(&streams, NULL, error) || !spawn(argv, &streams, true, &tunnel->child, error))
        return false;
    g_autoptr(GTimer) timer = g_timer_new();
    while (!tunnel_has_ended(tunnel) && g_timer_elapsed(timer, NULL) < kubectl->timeout &&
           interrupt_sleep(0.01, NULL)) {
        int port = announced_port(&streams);
        if (port) {
            tunnel->local_port = port;
            return true;
        }
    }
    tunnel_stop(tunnel);
    g_autofree char *message = interrupt_check(error) ? streams_read(&streams, STDERR_FILENO, error) : NULL;
    return message && fail(error, ERROR_CONNECT, "kubectl cannot forward a port to %s; see `mr3ctl stack status`\n%s",
                           tunnel->service, g_strchomp(message));
}

KubectlTunnel *kubectl_tunnel_open(Kubectl *kubectl, const char *service, int port, GError **error)
{
    KubectlTunnel *tunnel = g_new(KubectlTunnel, 1);
    *tunnel = (KubectlTunnel){ kubectl, g_strconcat("service/", service, NULL), .remote_port = port,
                               .lock = PTHREAD_MUTEX_INITIALIZER };
    if (!tunnel_start(tunnel, error))
        g_clear_pointer(&tunnel, kubectl_tunnel_free);
    return tunnel;
}

int kubectl_tunnel_port(const KubectlTunnel *tunnel)
{
    return tunnel->local_port;
}

bool kubectl_tunnel_mend(KubectlTunnel *tunnel, GError **error)
{
    pthread_mutex_lock(&tunnel->lock);
    bool runs = !tunnel_has_ended(tunnel) || tunnel_start(tunnel, error);
    pthread_mutex_unlock(&tunnel->lock);
    return runs;
}

void kubectl_tunnel_free(KubectlTunnel *tunnel)
{
    tunnel_stop(tunnel);
    kubectl_free(tunnel->kubectl);
    g_free(tunnel->service);
    g_free(tunnel);
}

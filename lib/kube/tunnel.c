/* Runs `kubectl port-forward` in the background. */
#include <pthread.h>
#include <unistd.h>

#include "base/child.h"
#include "base/interrupt.h"
#include "kube/logs.h"
#include "kube/process.h"

struct KubectlTunnel {
    Kubectl *kubectl;
    char *service;
    int local_port, remote_port;
    pid_t child;            /* 0 while none runs */
    KubectlProcess process; /* the latest, even once it has ended; its `pid` is 0 before the first */
    pthread_mutex_t lock;
};

/* The port that kubectl says it listens on; 0 until it does. */
static int announced_port(const KubectlProcess *process)
{
    static const char words[] = "Forwarding from " KUBECTL_TUNNEL_HOST ":";
    g_autofree char *output = kubectl_process_read(process, STDOUT_FILENO, NULL);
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

static void tunnel_forget_process(KubectlTunnel *tunnel)
{
    if (tunnel->process.pid)
        kubectl_process_clear(&tunnel->process);
    tunnel->process.pid = 0;
}

static bool tunnel_start(KubectlTunnel *tunnel, GError **error)
{
    const Kubectl *kubectl = tunnel->kubectl;
    /* Run an ordinary kubectl first: a login plugin can prompt the user there, but not from the background. */
    g_autoptr(json_t) found = kubectl_get(kubectl, KUBECTL_ARGUMENTS(tunnel->service), error);
    if (!found)
        return false;
    if (json_array_size(found) == 0)
        return fail(error, ERROR_CONNECT, "namespace %s has no %s; run `mr3ctl stack apply --wait`, or give --url",
                    kubectl->namespace, tunnel->service);
    const char *address = "--address=" KUBECTL_TUNNEL_HOST;
    /* A local port of 0 is written as nothing, which lets kubectl choose. */
    g_autofree char *ports = g_strdup_printf("%.0d:%d", tunnel->local_port, tunnel->remote_port);
    const char *const *arguments = KUBECTL_ARGUMENTS("port-forward", address, tunnel->service, ports);
    KubectlProcess process;
    /* It gets a session of its own: Ctrl-C must miss it, since the query is cancelled through it. */
    if (!kubectl_process_start(&process, kubectl, arguments, NULL, true, error)) {
        kubectl_process_clear(&process);
        return false;
    }
    tunnel_forget_process(tunnel);
    tunnel->process = process;
    tunnel->child = process.pid;
    g_autoptr(GTimer) timer = g_timer_new();
    while (!tunnel_has_ended(tunnel) && g_timer_elapsed(timer, NULL) < kubectl->timeout &&
           interrupt_sleep(0.01, NULL)) {
        int port = announced_port(&process);
        if (port) {
            tunnel->local_port = port;
            return true;
        }
    }
    tunnel_stop(tunnel);
    if (!interrupt_check(error))
        return false;
    g_autofree char *message = kubectl_process_read(&process, STDERR_FILENO, error);
    if (!message)
        return false;
    return fail(error, ERROR_CONNECT, "kubectl cannot forward a port to %s; see `mr3ctl stack status`\n%s",
                tunnel->service, g_strchomp(message));
}

KubectlTunnel *kubectl_tunnel_open(Kubectl *kubectl, const char *service, int port, GError **error)
{
    KubectlTunnel *tunnel = g_new(KubectlTunnel, 1);
    *tunnel = (KubectlTunnel){
        .kubectl = kubectl,
        .service = g_strconcat("service/", service, NULL),
        .remote_port = port,
        .lock = PTHREAD_MUTEX_INITIALIZER,
    };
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

char *kubectl_tunnel_complaint(KubectlTunnel *tunnel)
{
    /* kubectl may close a connection before it says why. */
    g_usleep(G_USEC_PER_SEC / 4);
    pthread_mutex_lock(&tunnel->lock);
    g_autofree char *errors = kubectl_process_read(&tunnel->process, STDERR_FILENO, NULL);
    pthread_mutex_unlock(&tunnel->lock);
    if (!errors || !strstr(errors, "error"))
        return NULL;
    g_autofree char *excerpt = kube_log_excerpt(errors);
    return g_strdup_printf("kubectl could not reach the port of %s:\n%s", tunnel->service, g_strchomp(excerpt));
}

void kubectl_tunnel_free(KubectlTunnel *tunnel)
{
    tunnel_stop(tunnel);
    tunnel_forget_process(tunnel);
    kubectl_free(tunnel->kubectl);
    g_free(tunnel->service);
    g_free(tunnel);
}

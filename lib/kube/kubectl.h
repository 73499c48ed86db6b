/* Reaching a cluster through the user's kubectl. Objects travel on its standard input, never on its command line.
 * An unreachable cluster, or a kubectl that hangs, is ERROR_CONNECT, and a refused login ERROR_LOGIN. */
#pragma once

#include "kube/object.h"

typedef struct {
    char *context, *kubeconfig;
    double timeout;
} KubectlOptions;

/* --context, --kubeconfig and --kubectl-timeout. */
extern const OptionGroup kubectl_group;

typedef struct {
    char *context, *server; /* fixed at opening, even if the user switches context meanwhile */
    char *kubeconfig, *namespace;
    double timeout;
} Kubectl;

/* Finds the context without contacting the cluster, and names it and `config_path` on stderr. */
MUST_CHECK Kubectl *kubectl_open(const KubectlOptions *options, const char *namespace, const char *config_path,
                                 GError **error);
void kubectl_free(Kubectl *kubectl);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Kubectl, kubectl_free)

#define KUBECTL_ARGUMENTS(...) ((const char *const[]){ __VA_ARGS__, NULL })

/* Runs kubectl in the context and namespace, and returns its output. `objects`, unless NULL, are its input. */
MUST_CHECK char *kubectl_run(const Kubectl *kubectl, const char *const *arguments, const json_t *objects,
                             GError **error);

/* The array of objects that "kubectl get ARGUMENTS" finds. Those that do not exist are left out. */
MUST_CHECK json_t *kubectl_get(const Kubectl *kubectl, const char *const *arguments, GError **error);

/* Applies on the server's side, or with `dry_run` only asks whether the server would. */
MUST_CHECK bool kubectl_apply(const Kubectl *kubectl, const json_t *objects, bool dry_run, GError **error);

/* What applying would change, as a unified diff. Do not pass Secrets: old versions of kubectl show them. */
MUST_CHECK char *kubectl_diff(const Kubectl *kubectl, const json_t *objects, GError **error);

/* Asks for the objects' deletion, and does not wait for it. */
MUST_CHECK bool kubectl_delete(const Kubectl *kubectl, const json_t *objects, GError **error);

/* A port on loopback that leads to a Service, for as long as we live. */
typedef struct KubectlTunnel KubectlTunnel;

#define KUBECTL_TUNNEL_HOST "127.0.0.1"

/* Takes `kubectl` over. A Service that is missing, or has no running Pod, is ERROR_CONNECT. */
MUST_CHECK KubectlTunnel *kubectl_tunnel_open(Kubectl *kubectl, const char *service, int port, GError **error);
int kubectl_tunnel_port(const KubectlTunnel *tunnel);
void kubectl_tunnel_free(KubectlTunnel *tunnel);

/* kubectl exits when its Pod goes away. If it has exited, this starts another on the same port. Thread-safe. */
MUST_CHECK bool kubectl_tunnel_mend(KubectlTunnel *tunnel, GError **error);

/* After a connection through the tunnel has failed: the errors that kubectl reports, or NULL for none. Thread-safe. */
char *kubectl_tunnel_complaint(KubectlTunnel *tunnel);

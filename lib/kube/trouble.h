/* Why a Pod is not ready, and whether waiting can still help.
 *
 * Much of what Kubernetes reports passes by itself: an autoscaler adds a node, a registry answers the second time, a
 * volume's driver comes up. So a trouble counts as lasting only when it cannot pass, or has had its time to. */
#pragma once

#include "kube/object.h"

typedef enum {
    KUBE_TROUBLE_NONE,       /* it is only starting or ending */
    KUBE_TROUBLE_CRASH,      /* a container has ended */
    KUBE_TROUBLE_IMAGE,      /* an image cannot be pulled */
    KUBE_TROUBLE_SETUP,      /* a volume, a Secret, the network or the container itself cannot be set up */
    KUBE_TROUBLE_SCHEDULING, /* no node takes it */
} KubeTroubleKind;

typedef struct {
    KubeTroubleKind kind;
    bool lasting;
    char *cause; /* one line, in Kubernetes' words */

    const char *container; /* whose log may say more; NULL for none. It points into the Pod */
    bool in_previous_log;  /* the run that ended is not the container's latest */
    int64_t run_started;   /* when that run began, as kube_time gives it */
} KubeTrouble;

void kube_trouble_clear(KubeTrouble *trouble);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(KubeTrouble, kube_trouble_clear)

/* `events` is an array of the namespace's Events, or NULL. `now` is in seconds since 1970. */
KubeTrouble kube_trouble_of_pod(const json_t *pod, const json_t *events, int64_t now);

/* Why a Deployment or StatefulSet cannot make a Pod. The cause is NULL when nothing says that it cannot. */
KubeTrouble kube_trouble_of_controller(const json_t *controller, const json_t *events, int64_t now);

/* Keeps the user's ticket alive, as `kinit -R` would. A renewal must come before the ticket ends, and a long run may
 * make no connection for hours, so a thread does it. */
#include "net/internal.h"

#include <krb5.h>
#include <pthread.h>
#include <stdatomic.h>
#include <unistd.h>

#define RENEWED_CACHE "MEMORY:mr3ctl-renewed"
enum { LONGEST_PAUSE_SECONDS = 20, EXIT_SECONDS = 3 };

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static atomic_bool exiting;

void kerberos_tickets_lock(void)
{
    pthread_mutex_lock(&lock);
}

void kerberos_tickets_unlock(void)
{
    pthread_mutex_unlock(&lock);
}

/* In seconds since 1970. Kerberos holds these as unsigned values in a signed type, so they are cast as they are read.
 */
typedef struct {
    int64_t start, end, renewable_until;
} Lifetime;

/* All zeros when the cache has no ticket-granting ticket of this client's. */
static Lifetime ticket_lifetime(krb5_context context, krb5_ccache cache, krb5_principal client)
{
    Lifetime lifetime = { 0 };
    krb5_creds wanted = { .client = client }, found;
    const krb5_data *realm = &client->realm;
    if (krb5_build_principal_ext(context, &wanted.server, realm->length, realm->data, KRB5_TGS_NAME_SIZE, KRB5_TGS_NAME,
                                 realm->length, realm->data, 0) == 0 &&
        krb5_cc_retrieve_cred(context, cache, 0, &wanted, &found) == 0) {
        const krb5_ticket_times *times = &found.times;
        lifetime = (Lifetime){ .start = (uint32_t)MAX(times->starttime, times->authtime),
                               .end = (uint32_t)times->endtime,
                               .renewable_until = (uint32_t)times->renew_till };
        krb5_free_cred_contents(context, &found);
    }
    krb5_free_principal(context, wanted.server);
    return lifetime;
}

static void renew(krb5_context context, krb5_principal client, krb5_ccache from, krb5_ccache into)
{
    krb5_creds renewed;
    if (krb5_get_renewed_creds(context, &renewed, client, from, NULL) != 0)
        return;
    if (krb5_cc_initialize(context, into, client) == 0)
        krb5_cc_store_cred(context, into, &renewed);
    krb5_free_cred_contents(context, &renewed);
}

/* Renews a ticket that is half spent. Failures wait for the next login, which reports them. Returns whether our copy
 * outlives the user's, and shortens `pause` to when this is worth doing again. */
static bool refresh(int64_t *pause)
{
    krb5_context context;
    if (krb5_init_context(&context) != 0)
        return false;
    krb5_ccache users = NULL, ours = NULL;
    krb5_principal client = NULL;
    bool ours_is_fresher = false;
    if (krb5_cc_default(context, &users) == 0 && krb5_cc_get_principal(context, users, &client) == 0 &&
        krb5_cc_resolve(context, RENEWED_CACHE, &ours) == 0) {
        Lifetime original = ticket_lifetime(context, users, client), copy = ticket_lifetime(context, ours, client);
        Lifetime best = copy.end > original.end ? copy : original;
        int64_t now = time(NULL);
        if (now < best.end && best.end < best.renewable_until) {
            *pause = CLAMP((best.end - now) / 4, 1, *pause);
            if (now >= (best.start + best.end) / 2)
                renew(context, client, copy.end > original.end ? ours : users, ours);
        }
        ours_is_fresher = ticket_lifetime(context, ours, client).end > original.end;
        krb5_cc_close(context, ours);
    }
    if (users)
        krb5_cc_close(context, users);
    krb5_free_principal(context, client);
    krb5_free_context(context);
    return ours_is_fresher;
}

static void *renew_for_ever(void *unused G_GNUC_UNUSED)
{
    for (int64_t pause = 1;;) {
        sleep((unsigned)pause);
        pause = LONGEST_PAUSE_SECONDS;
        kerberos_tickets_lock();
        if (!exiting)
            refresh(&pause);
        kerberos_tickets_unlock();
    }
    return NULL;
}

/* Kerberos's library frees its state at exit. The wait has a limit, since in a forked child nobody may ever unlock. */
static void stop_renewing(void)
{
    exiting = true;
    if (pthread_mutex_timedlock(&lock, &(struct timespec){ .tv_sec = time(NULL) + EXIT_SECONDS }) == 0)
        kerberos_tickets_unlock();
}

const char *kerberos_tickets_freshest_cache(void)
{
    static bool started;
    pthread_t thread;
    if (!started && net_start_thread(&thread, renew_for_ever, NULL)) {
        pthread_detach(thread);
        atexit(stop_renewing);
        started = true;
    }
    return refresh(&(int64_t){ LONGEST_PAUSE_SECONDS }) ? RENEWED_CACHE : NULL;
}

/* What the files of lib/net share. */
#pragma once

#include "net/net.h"

#include <gssapi/gssapi.h>

MUST_CHECK NetTransport *net_socket_open(const char *host, int port, NetWait wait, GError **error);

/* Logs in as the settings say. Takes over `inner`, even on failure. */
MUST_CHECK NetTransport *net_sasl_open(NetTransport *inner, const NetSettings *settings, NetWait wait, GError **error);

/* Start from all zeros. */
typedef struct {
    gss_ctx_id_t context;
    gss_name_t server;
} KerberosSession;

void kerberos_session_clear(KerberosSession *session);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(KerberosSession, kerberos_session_clear)

/* Bytes that GSS-API allocated. */
typedef gss_buffer_desc KerberosToken;
void kerberos_token_clear(KerberosToken *token);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(KerberosToken, kerberos_token_clear)

/* Makes the first token for the server. Its answer goes to kerberos_session_finish, which checks who sent it. */
MUST_CHECK bool kerberos_session_start(KerberosSession *session, const KerberosSettings *settings, const char *host,
                                       KerberosToken *token, GError **error);
MUST_CHECK bool kerberos_session_finish(KerberosSession *session, const NetBuffer *answer, GError **error);

MUST_CHECK bool kerberos_wrap(KerberosSession *session, bool encrypt, const void *data, size_t length,
                              KerberosToken *wrapped, GError **error);
MUST_CHECK bool kerberos_unwrap(KerberosSession *session, bool encrypted, const NetBuffer *wrapped,
                                KerberosToken *plain, GError **error);

/* Held while tickets are read or replaced. */
void kerberos_tickets_lock(void);
void kerberos_tickets_unlock(void);

/* With the lock held: the name of the cache that has the user's freshest ticket, or NULL for the default one. The first
 * call starts the thread that renews it. */
const char *kerberos_tickets_freshest_cache(void);

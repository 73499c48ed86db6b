/* TLS for clients. The server's certificate and host name are checked unless the settings say otherwise. */
#pragma once

#include "net/transport.h"

/* Files are PEM or PKCS#12. A Java key store is refused, with the command that converts it. */
typedef struct {
    bool enabled;
    const char *trust_file, *trust_password; /* NULL trusts the system's authorities */
    const char *key_file, *key_password;     /* the client's key, with its certificates */
    const char *certificate_file;            /* the client's certificates, when the key's file lacks them */
    bool any_certificate, any_host_name;     /* each turns a check off */
} TlsSettings;

struct ssl_ctx_st;

/* Loads the files into an OpenSSL context, such as the one that CURLOPT_SSL_CTX_FUNCTION is given. */
MUST_CHECK bool tls_load_files(struct ssl_ctx_st *context, const TlsSettings *settings, GError **error);

/* Shakes hands. Takes over `inner`, even on failure. */
MUST_CHECK NetTransport *tls_open(NetTransport *inner, const char *host, const TlsSettings *settings, NetWait wait,
                                  GError **error);

/* The TLS transport. OpenSSL sees only memory, so it neither blocks nor raises SIGPIPE. */
#include "net/tls.h"

#include <openssl/err.h>
#include <openssl/ssl.h>
#include <openssl/x509v3.h>

typedef struct {
    NetTransport transport;
    NetTransport *inner;
    SSL *ssl;
    char block[64 * 1024];
} Tls;

G_DEFINE_AUTOPTR_CLEANUP_FUNC(SSL_CTX, SSL_CTX_free)

static bool flush(Tls *self, NetWait wait, GError **error)
{
    char *data;
    BIO *outgoing = SSL_get_wbio(self->ssl);
    long length = BIO_get_mem_data(outgoing, &data);
    bool ok = length <= 0 || self->inner->send(self->inner, data, (size_t)length, wait, error);
    (void)BIO_reset(outgoing);
    return ok;
}

/* After an OpenSSL call that did not complete: moves bytes so that it can be tried again, or fails. */
static bool exchange_bytes(Tls *self, int result, NetWait wait, GError **error)
{
    int state = SSL_get_error(self->ssl, result);
    if (state == SSL_ERROR_ZERO_RETURN)
        return fail(error, ERROR_LOST, "the server closed the connection");
    if (state != SSL_ERROR_WANT_READ) {
        const char *reason = ERR_reason_error_string(ERR_peek_error());
        ERR_clear_error();
        return fail(error, ERROR_LOST, "TLS failed: %s", reason ? reason : "no reason given");
    }
    if (!flush(self, wait, error))
        return false;
    size_t got = self->inner->read(self->inner, self->block, sizeof self->block, wait, error);
    if (!got)
        return false;
    if (BIO_write(SSL_get_rbio(self->ssl), self->block, (int)got) <= 0)
        return fail(error, ERROR_FAILED, "out of memory for TLS");
    return true;
}

static size_t tls_read(NetTransport *transport, void *buffer, size_t capacity, NetWait wait, GError **error)
{
    Tls *self = (Tls *)transport;
    size_t got;
    ERR_clear_error();
    while (!SSL_read_ex(self->ssl, buffer, capacity, &got)) {
        if (!exchange_bytes(self, 0, wait, error))
            return 0;
    }
    return got;
}

static bool tls_send(NetTransport *transport, const void *data, size_t length, NetWait wait, GError **error)
{
    Tls *self = (Tls *)transport;
    ERR_clear_error();
    while (!SSL_write_ex(self->ssl, data, length, &(size_t){ 0 })) {
        if (!exchange_bytes(self, 0, wait, error))
            return false;
    }
    return flush(self, wait, error);
}

static void tls_free(NetTransport *transport)
{
    Tls *self = (Tls *)transport;
    SSL_free(self->ssl);
    net_transport_free(self->inner);
    g_free(self);
}

static bool prepare(Tls *self, const char *host, const TlsSettings *settings, GError **error)
{
    g_autoptr(SSL_CTX) context = SSL_CTX_new(TLS_client_method());
    if (context && !tls_load_files(context, settings, error))
        return false;
    if (!context || !(self->ssl = SSL_new(context)))
        return fail(error, ERROR_FAILED, "OpenSSL cannot start; check its configuration file");
    SSL_set_min_proto_version(self->ssl, TLS1_2_VERSION);
    SSL_set_bio(self->ssl, BIO_new(BIO_s_mem()), BIO_new(BIO_s_mem()));
    SSL_set_verify(self->ssl, settings->any_certificate ? SSL_VERIFY_NONE : SSL_VERIFY_PEER, NULL);
    if (!g_hostname_is_ip_address(host))
        SSL_set_tlsext_host_name(self->ssl, host);
    if (!settings->any_host_name && !SSL_set1_host(self->ssl, host))
        return fail(error, ERROR_USAGE, "no certificate can be checked against the name %s", host);
    return true;
}

static void explain_failure(const Tls *self, const char *host, const GError *cause, GError **error)
{
    long verdict = SSL_get_verify_mode(self->ssl) ? SSL_get_verify_result(self->ssl) : X509_V_OK;
    if (error_is(cause, ERROR_INTERRUPTED))
        g_propagate_error(error, g_error_copy(cause));
    else if (verdict == X509_V_ERR_HOSTNAME_MISMATCH || verdict == X509_V_ERR_IP_ADDRESS_MISMATCH)
        error_set(error, ERROR_CONNECT,
                  "the server's certificate is not for the host name %s; connect by a name that it lists", host);
    else if (verdict != X509_V_OK)
        error_set(error, ERROR_CONNECT,
                  "the server's certificate is not trusted (%s); name its authority's certificate as the trust store",
                  X509_verify_cert_error_string(verdict));
    else
        error_set(
            error, ERROR_CONNECT,
            "%s during the TLS handshake; check that the server uses TLS, and whether it needs a client certificate",
            cause->message);
}

NetTransport *tls_open(NetTransport *inner, const char *host, const TlsSettings *settings, NetWait wait, GError **error)
{
    Tls *self = g_new0(Tls, 1);
    self->transport = (NetTransport){ .read = tls_read, .send = tls_send, .free = tls_free };
    self->inner = inner;
    g_autoptr(NetTransport) transport = &self->transport;
    if (!prepare(self, host, settings, error))
        return NULL;
    g_autoptr(GError) cause = NULL;
    ERR_clear_error();
    int result;
    while ((result = SSL_connect(self->ssl)) != 1 && exchange_bytes(self, result, wait, &cause))
        continue;
    if (result == 1 && flush(self, wait, &cause))
        return g_steal_pointer(&transport);
    explain_failure(self, host, cause, error);
    return NULL;
}

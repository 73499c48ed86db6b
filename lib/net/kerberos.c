#include "net/internal.h"

#include <errno.h>
#include <gssapi/gssapi_ext.h>
#include <gssapi/gssapi_krb5.h>
#include <netdb.h>
#include <unistd.h>

enum {
    SESSION_FLAGS = GSS_C_MUTUAL_FLAG | GSS_C_SEQUENCE_FLAG | GSS_C_REPLAY_FLAG | GSS_C_INTEG_FLAG | GSS_C_CONF_FLAG
};

const char *const kerberos_protection_names[] = { "auth", "auth-int", "auth-conf", NULL };

/* The mechanism that HTTP uses, 1.3.6.1.5.5.2. */
static gss_OID_desc spnego = { .length = 6, .elements = "\x2b\x06\x01\x05\x05\x02" };

void kerberos_token_clear(KerberosToken *token)
{
    gss_release_buffer(&(OM_uint32){ 0 }, token);
}

void kerberos_session_clear(KerberosSession *session)
{
    gss_delete_sec_context(&(OM_uint32){ 0 }, &session->context, NULL);
    gss_release_name(&(OM_uint32){ 0 }, &session->server);
}

/* The mechanism's own code says more than the general one, when there is one. */
static char *describe_status(OM_uint32 major, OM_uint32 minor)
{
    g_auto(KerberosToken) text = { 0 };
    gss_display_status(&(OM_uint32){ 0 }, minor ? minor : major, minor ? GSS_C_MECH_CODE : GSS_C_GSS_CODE, GSS_C_NO_OID,
                       &(OM_uint32){ 0 }, &text);
    return g_strndup(text.value ? text.value : "", text.length);
}

static bool check(OM_uint32 major, const OM_uint32 *minor, ErrorCode code, const char *action, GError **error)
{
    if (major == GSS_S_COMPLETE)
        return true;
    g_autofree char *reason = describe_status(major, *minor);
    return fail(error, code, "Kerberos cannot %s: %s", action, reason);
}

static bool import_name(const char *text, gss_name_t *name, GError **error)
{
    OM_uint32 minor;
    gss_buffer_desc buffer = { .length = strlen(text), .value = (void *)text };
    return check(gss_import_name(&minor, &buffer, GSS_KRB5_NT_PRINCIPAL_NAME, name), &minor, ERROR_USAGE,
                 "read a principal's name", error);
}

/* What stands for _HOST in a principal: the host as it was given, or its canonical name if that is asked for. */
static char *service_host(const KerberosSettings *settings, const char *host)
{
    struct addrinfo *found;
    if (!settings->canonical_host || getaddrinfo(host, NULL, &(struct addrinfo){ .ai_flags = AI_CANONNAME }, &found))
        return g_ascii_strdown(host, -1);
    char name[NI_MAXHOST];
    if (!g_hostname_is_ip_address(host) ||
        getnameinfo(found->ai_addr, found->ai_addrlen, name, sizeof name, NULL, 0, NI_NAMEREQD))
        g_strlcpy(name, found->ai_canonname ? found->ai_canonname : host, sizeof name);
    freeaddrinfo(found);
    return g_ascii_strdown(name, -1);
}

static char *service_principal(const KerberosSettings *settings, const char *host)
{
    GString *principal = g_string_new(settings->service);
    if (strstr(principal->str, "_HOST")) {
        g_autofree char *name = service_host(settings, host);
        g_string_replace(principal, "_HOST", name, 1);
    }
    /* An empty realm makes the library look it up. */
    if (!strchr(principal->str, '@'))
        g_string_append_c(principal, '@');
    return g_string_free(principal, false);
}

/* A keytab's tickets go to a cache of their own in memory. NULL means the user's default cache. */
static char *choose_cache(const KerberosSettings *settings)
{
    if (!settings->keytab)
        return g_strdup(kerberos_tickets_freshest_cache());
    return g_strconcat("MEMORY:mr3ctl:", settings->keytab, ":", settings->client ? settings->client : "", NULL);
}

/* Given a keytab, the library fetches a ticket when the cache has none, or one that is half spent. */
static bool acquire_credential(const KerberosSettings *settings, gss_OID mechanism, gss_cred_id_t *credential,
                               GError **error)
{
    if (settings->keytab && access(settings->keytab, R_OK) != 0)
        return fail(error, ERROR_USAGE, "cannot read the keytab %s: %s", settings->keytab, g_strerror(errno));
    gss_name_t client = GSS_C_NO_NAME;
    if (settings->client && !import_name(settings->client, &client, error))
        return false;
    g_autofree char *cache = choose_cache(settings);
    gss_key_value_element_desc items[] = { { .key = "ccache", .value = cache },
                                           { .key = "client_keytab", .value = settings->keytab } };
    gss_key_value_set_desc store = { .count = settings->keytab ? 2 : 1, .elements = items };
    gss_OID_set_desc mechanisms = { .count = 1, .elements = mechanism };
    OM_uint32 minor;
    OM_uint32 major = gss_acquire_cred_from(&minor, client, GSS_C_INDEFINITE, &mechanisms, GSS_C_INITIATE,
                                            cache ? &store : NULL, credential, NULL, NULL);
    g_autofree char *reason = major ? describe_status(major, minor) : NULL;
    gss_release_name(&minor, &client);
    if (reason && settings->keytab)
        return fail(error, ERROR_LOGIN, "no Kerberos ticket from %s: %s; check its principals with klist -k",
                    settings->keytab, reason);
    return !reason || fail(error, ERROR_LOGIN, "no Kerberos ticket: %s; run kinit, or name a keytab", reason);
}

static bool first_token(KerberosSession *session, const KerberosSettings *settings, const char *principal,
                        gss_OID mechanism, KerberosToken *token, GError **error)
{
    /* SPNEGO hides why there is no ticket, so Kerberos is asked first. */
    OM_uint32 minor;
    gss_cred_id_t credential = GSS_C_NO_CREDENTIAL;
    if (!acquire_credential(settings, gss_mech_krb5, &credential, error))
        return false;
    if (mechanism == &spnego) {
        gss_release_cred(&minor, &credential);
        if (!acquire_credential(settings, mechanism, &credential, error))
            return false;
    }
    OM_uint32 major = gss_init_sec_context(&minor, credential, &session->context, session->server, mechanism,
                                           SESSION_FLAGS, 0, NULL, NULL, NULL, token, NULL, NULL);
    g_autofree char *reason = GSS_ERROR(major) ? describe_status(major, minor) : NULL;
    gss_release_cred(&minor, &credential);
    return !reason || fail(error, ERROR_LOGIN,
                           "no Kerberos ticket for %s: %s; check that principal, and that your own ticket is valid",
                           principal, reason);
}

static bool start(KerberosSession *session, const KerberosSettings *settings, const char *host, gss_OID mechanism,
                  KerberosToken *token, GError **error)
{
    g_autofree char *principal = service_principal(settings, host);
    if (!import_name(principal, &session->server, error))
        return false;
    kerberos_tickets_lock();
    bool ok = first_token(session, settings, principal, mechanism, token, error);
    kerberos_tickets_unlock();
    return ok;
}

bool kerberos_session_start(KerberosSession *session, const KerberosSettings *settings, const char *host,
                            KerberosToken *token, GError **error)
{
    return start(session, settings, host, gss_mech_krb5, token, error);
}

char *kerberos_negotiate_token(const KerberosSettings *settings, const char *host, GError **error)
{
    g_auto(KerberosSession) session = { 0 };
    g_auto(KerberosToken) token = { 0 };
    return start(&session, settings, host, &spnego, &token, error) ? g_base64_encode(token.value, token.length) : NULL;
}

bool kerberos_session_finish(KerberosSession *session, const NetBuffer *answer, GError **error)
{
    g_auto(KerberosToken) unused = { 0 };
    gss_buffer_desc input = { .length = answer->length, .value = answer->data };
    OM_uint32 minor;
    OM_uint32 major = gss_init_sec_context(&minor, GSS_C_NO_CREDENTIAL, &session->context, session->server,
                                           gss_mech_krb5, SESSION_FLAGS, 0, NULL, &input, NULL, &unused, NULL, NULL);
    return check(major, &minor, ERROR_LOGIN, "confirm who the server is", error);
}

bool kerberos_wrap(KerberosSession *session, bool encrypt, const void *data, size_t length, KerberosToken *wrapped,
                   GError **error)
{
    gss_buffer_desc input = { .length = length, .value = (void *)data };
    OM_uint32 minor;
    OM_uint32 major = gss_wrap(&minor, session->context, encrypt, GSS_C_QOP_DEFAULT, &input, NULL, wrapped);
    return check(major, &minor, ERROR_LOST, "protect a message", error);
}

bool kerberos_unwrap(KerberosSession *session, bool encrypted, const NetBuffer *wrapped, KerberosToken *plain,
                     GError **error)
{
    gss_buffer_desc input = { .length = wrapped->length, .value = wrapped->data };
    int was_encrypted;
    OM_uint32 minor;
    OM_uint32 major = gss_unwrap(&minor, session->context, &input, plain, &was_encrypted, NULL);
    if (!check(major, &minor, ERROR_PROTOCOL, "verify the server's message", error))
        return false;
    if (encrypted && !was_encrypted)
        return fail(error, ERROR_PROTOCOL, "the server's message is not encrypted");
    return true;
}

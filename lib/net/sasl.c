/* Thrift's SASL transport, with the mechanisms PLAIN (RFC 4616) and GSSAPI (RFC 4752).
 *
 * A frame is a four-byte length and that many bytes. While logging in, each frame follows a byte of SaslStatus.
 * Afterwards the frames carry the messages, which Kerberos wraps if integrity or confidentiality was agreed on. */
#include "net/internal.h"

typedef enum { SASL_START = 1, SASL_OK, SASL_BAD, SASL_ERROR, SASL_COMPLETE } SaslStatus;

enum {
    MAX_NEGOTIATION = 4 << 20,
    LARGEST_BUFFER = 0xFFFFFF, /* the most that GSSAPI can announce; longer frames are read all the same */
    WRAP_OVERHEAD = 128,       /* the most that wrapping adds to a message */
    LONGEST_REASON = 500,
    PROTECTION_BITS = 7, /* of the server's offer: one for each KerberosProtection */
};

typedef struct {
    NetTransport transport;
    NetTransport *inner;
    NetBuffer header, frame;
    size_t left; /* the bytes of the current frame that are still to come from `inner` */
    GString *outgoing;

    KerberosSession kerberos;
    KerberosProtection protection;
    size_t wrap_limit;
    KerberosToken unwrapped;
    size_t unwrapped_taken;
} Sasl;

/* ---- Frames */

static void queue_frame(Sasl *self, const void *data, size_t length)
{
    uint32_t prefix = GUINT32_TO_BE((uint32_t)length);
    g_string_append_len(self->outgoing, (const char *)&prefix, sizeof prefix);
    g_string_append_len(self->outgoing, data, (gssize)length);
}

static bool flush(Sasl *self, NetWait wait, GError **error)
{
    bool ok = self->inner->send(self->inner, self->outgoing->str, self->outgoing->len, wait, error);
    explicit_bzero(self->outgoing->str, self->outgoing->len);
    g_string_truncate(self->outgoing, 0);
    return ok;
}

static bool read_length(Sasl *self, size_t limit, NetWait wait, GError **error)
{
    uint32_t prefix;
    if (!net_buffer_fill(&self->header, self->inner, sizeof prefix, false, wait, error))
        return false;
    memcpy(&prefix, self->header.data, sizeof prefix);
    self->header.length = self->frame.length = 0;
    self->left = GUINT32_FROM_BE(prefix);
    return self->left <= limit ||
           fail(error, ERROR_PROTOCOL, "a SASL frame claims %zu bytes, and the limit is %zu", self->left, limit);
}

static bool read_frame(Sasl *self, NetWait wait, GError **error)
{
    if (!net_buffer_fill(&self->frame, self->inner, self->left, false, wait, error))
        return false;
    self->left = 0;
    return true;
}

/* Reads lengths until a frame has bytes left to read. */
static bool find_frame(Sasl *self, NetWait wait, GError **error)
{
    while (self->left == 0) {
        if (!read_length(self, NET_MAX_MESSAGE, wait, error))
            return false;
    }
    return true;
}

static size_t read_wrapped(Sasl *self, void *buffer, size_t capacity, NetWait wait, GError **error)
{
    while (self->unwrapped_taken == self->unwrapped.length) {
        kerberos_token_clear(&self->unwrapped);
        self->unwrapped_taken = 0;
        if (!find_frame(self, wait, error) || !read_frame(self, wait, error) ||
            !kerberos_unwrap(&self->kerberos, self->protection == KERBEROS_CONFIDENTIAL, &self->frame, &self->unwrapped,
                             error))
            return 0;
    }
    size_t got = MIN(capacity, self->unwrapped.length - self->unwrapped_taken);
    memcpy(buffer, (const char *)self->unwrapped.value + self->unwrapped_taken, got);
    self->unwrapped_taken += got;
    return got;
}

static size_t sasl_read(NetTransport *transport, void *buffer, size_t capacity, NetWait wait, GError **error)
{
    Sasl *self = (Sasl *)transport;
    if (self->protection != KERBEROS_AUTH)
        return read_wrapped(self, buffer, capacity, wait, error);
    if (!find_frame(self, wait, error))
        return 0;
    self->inner->promised = self->left;
    size_t got = self->inner->read(self->inner, buffer, MIN(capacity, self->left), wait, error);
    self->inner->promised = 0;
    self->left -= got;
    return got;
}

static bool sasl_send(NetTransport *transport, const void *data, size_t length, NetWait wait, GError **error)
{
    Sasl *self = (Sasl *)transport;
    if (self->protection == KERBEROS_AUTH) {
        queue_frame(self, data, length);
        return flush(self, wait, error);
    }
    for (size_t done = 0; done < length; done += self->wrap_limit) {
        g_auto(KerberosToken) wrapped = { 0 };
        if (!kerberos_wrap(&self->kerberos, self->protection == KERBEROS_CONFIDENTIAL, (const char *)data + done,
                           MIN(length - done, self->wrap_limit), &wrapped, error))
            return false;
        queue_frame(self, wrapped.value, wrapped.length);
    }
    return flush(self, wait, error);
}

static void sasl_free(NetTransport *transport)
{
    Sasl *self = (Sasl *)transport;
    net_transport_free(self->inner);
    kerberos_token_clear(&self->unwrapped);
    kerberos_session_clear(&self->kerberos);
    g_string_free(self->outgoing, true);
    g_free(self->header.data);
    g_free(self->frame.data);
    g_free(self);
}

/* ---- Logging in */

static void queue_step(Sasl *self, SaslStatus status, const void *data, size_t length)
{
    g_string_append_c(self->outgoing, (char)status);
    queue_frame(self, data, length);
}

static bool report_refusal(const Sasl *self, GError **error)
{
    g_autofree char *reason = NULL;
    if (self->frame.length)
        reason = g_utf8_make_valid((const char *)self->frame.data, (gssize)MIN(self->frame.length, LONGEST_REASON));
    else
        reason = g_strdup("no reason given");
    if (strstr(reason, "Unsupported mechanism") || strstr(reason, "Invalid status"))
        return fail(error, ERROR_PROTOCOL, "%s", reason);
    return fail(error, ERROR_LOGIN, "the server refused the login (%s); check %s", reason,
                self->kerberos.context ? "the server's principal, and that the clocks agree" : "the user and password");
}

/* Sends a step of the negotiation, and leaves the server's answer in `frame`. */
static bool exchange(Sasl *self, SaslStatus status, const void *data, size_t length, NetWait wait, GError **error)
{
    uint8_t answer;
    queue_step(self, status, data, length);
    if (!flush(self, wait, error) || !self->inner->read(self->inner, &answer, 1, wait, error))
        return false;
    if (answer < SASL_OK || answer > SASL_COMPLETE)
        return fail(error, ERROR_PROTOCOL, "the server's answer is not SASL");
    if (!read_length(self, MAX_NEGOTIATION, wait, error) || !read_frame(self, wait, error))
        return false;
    if (answer == SASL_BAD || answer == SASL_ERROR)
        return report_refusal(self, error);
    return answer == status || fail(error, ERROR_PROTOCOL, "the server's SASL steps are out of order");
}

static const char *or_anonymous(const char *text)
{
    return text && *text ? text : "anonymous";
}

static bool log_in_plain(Sasl *self, const NetSettings *settings, NetWait wait, GError **error)
{
    g_autoptr(GString) login = g_string_new(NULL);
    g_string_printf(login, "%c%s%c%s", '\0', or_anonymous(settings->user), '\0', or_anonymous(settings->password));
    queue_step(self, SASL_START, "PLAIN", strlen("PLAIN"));
    return exchange(self, SASL_COMPLETE, login->str, login->len, wait, error);
}

/* The offer is a bit for each protection, then three bytes with the longest frame that the server takes. */
static bool choose_protection(Sasl *self, const KerberosToken *offer, KerberosProtection minimum, GError **error)
{
    const uint8_t *bytes = offer->value;
    if (offer->length != 4 || !(bytes[0] & PROTECTION_BITS))
        return fail(error, ERROR_PROTOCOL, "the server's offer of Kerberos protection is malformed");
    self->protection = (KerberosProtection)g_bit_nth_msf(bytes[0] & PROTECTION_BITS, -1);
    if (self->protection < minimum)
        return fail(error, ERROR_LOGIN, "the server offers no more protection than %s, and %s was asked for",
                    kerberos_protection_names[self->protection], kerberos_protection_names[minimum]);
    size_t longest = (size_t)(bytes[1] << 16 | bytes[2] << 8 | bytes[3]);
    self->wrap_limit = MAX(longest, 2 * WRAP_OVERHEAD) - WRAP_OVERHEAD;
    return true;
}

/* Each side proves to the other who it is. */
static bool authenticate_kerberos(Sasl *self, const NetSettings *settings, NetWait wait, GError **error)
{
    g_auto(KerberosToken) token = { 0 };
    queue_step(self, SASL_START, "GSSAPI", strlen("GSSAPI"));
    if (!kerberos_session_start(&self->kerberos, &settings->kerberos, settings->host, &token, error))
        return false;
    if (!exchange(self, SASL_OK, token.value, token.length, wait, error))
        return false;
    return kerberos_session_finish(&self->kerberos, &self->frame, error);
}

/* An empty step asks for the server's offer. Our choice has the same form as the offer. */
static bool agree_on_protection(Sasl *self, const NetSettings *settings, NetWait wait, GError **error)
{
    g_auto(KerberosToken) offer = { 0 };
    if (!exchange(self, SASL_OK, "", 0, wait, error))
        return false;
    if (!kerberos_unwrap(&self->kerberos, false, &self->frame, &offer, error))
        return false;
    if (!choose_protection(self, &offer, settings->kerberos.minimum, error))
        return false;

    uint32_t longest = self->protection == KERBEROS_AUTH ? 0 : LARGEST_BUFFER;
    uint32_t choice = GUINT32_TO_BE(1U << (24 + self->protection) | longest);
    g_auto(KerberosToken) wrapped = { 0 };
    if (!kerberos_wrap(&self->kerberos, false, &choice, sizeof choice, &wrapped, error))
        return false;
    return exchange(self, SASL_COMPLETE, wrapped.value, wrapped.length, wait, error);
}

NetTransport *net_sasl_open(NetTransport *inner, const NetSettings *settings, NetWait wait, GError **error)
{
    Sasl *self = g_new(Sasl, 1);
    *self = (Sasl){ .transport = { .read = sasl_read, .send = sasl_send, .free = sasl_free },
                    .inner = inner,
                    .outgoing = g_string_new(NULL) };
    g_autoptr(NetTransport) transport = &self->transport;
    bool logged_in;
    if (settings->login == NET_LOGIN_KERBEROS)
        logged_in =
            authenticate_kerberos(self, settings, wait, error) && agree_on_protection(self, settings, wait, error);
    else
        logged_in = log_in_plain(self, settings, wait, error);
    return logged_in ? g_steal_pointer(&transport) : NULL;
}

#include "tests/unit/net/recording.h"

typedef struct {
    NetTransport transport;
    const char *bytes;
    size_t left, piece;
    bool stutter, stalled;
    GString *sent;
} Recording;

static size_t recording_read(NetTransport *transport, void *buffer, size_t capacity, G_GNUC_UNUSED NetWait wait,
                             GError **error)
{
    Recording *self = (Recording *)transport;
    self->stalled = self->stutter && !self->stalled;
    if (self->stalled || self->left == 0)
        return fail(error, self->stalled ? ERROR_TIMEOUT : ERROR_LOST, "nothing to play back");
    size_t got = MIN(capacity, MIN(self->piece, self->left));
    memcpy(buffer, self->bytes, got);
    self->bytes += got;
    self->left -= got;
    return got;
}

static bool recording_send(NetTransport *transport, const void *data, size_t length, G_GNUC_UNUSED NetWait wait,
                           G_GNUC_UNUSED GError **error)
{
    Recording *self = (Recording *)transport;
    if (self->sent)
        g_string_append_len(self->sent, data, (gssize)length);
    return true;
}

static void recording_free(NetTransport *transport)
{
    g_free(transport);
}

NetTransport *recording_open(const void *bytes, size_t length, size_t piece, bool stutter, GString *sent)
{
    Recording *self = g_new(Recording, 1);
    *self =
        (Recording){ { recording_read, recording_send, recording_free }, bytes, length, piece, stutter, .sent = sent };
    return &self->transport;
}

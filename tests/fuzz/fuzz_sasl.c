/* A server's side of a SASL login, and the frames after it. */
#include "tests/fuzz/fuzz.h"

#include "net/internal.h"
#include "tests/unit/net/recording.h"

static GString *payload(const uint8_t *data, size_t size, size_t piece)
{
    GString *all = g_string_new(NULL);
    NetWait wait = net_wait(0, -1);
    g_autoptr(NetTransport) sasl = net_sasl_open(recording_open(data, size, piece, false, NULL),
                                                 &(NetSettings){ .login = NET_LOGIN_PLAIN }, wait, NULL);
    char room[7];
    for (size_t got; sasl && (got = sasl->read(sasl, room, sizeof room, wait, NULL));)
        g_string_append_len(all, room, (gssize)got);
    return all;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    g_autoptr(GString) whole = payload(data, size, SIZE_MAX);
    g_autoptr(GString) in_pieces = payload(data, size, 1 + size % 5);
    g_assert_true(g_string_equal(whole, in_pieces));
    return 0;
}

#include "odbc/driver/protocols/protocol.h"

/* The list of protocols. Each is defined in the file of its name. */
#define PROTOCOLS(X) X(hs2) X(trino)

#define DECLARE(name) extern const DriverProtocol driver_protocol_##name;
#define ADDRESS(name) &driver_protocol_##name,
PROTOCOLS(DECLARE)
static const DriverProtocol *const protocols[] = { PROTOCOLS(ADDRESS) };

const DriverProtocol *driver_protocol_find(const char *url)
{
    g_autofree char *trimmed = g_strstrip(g_strdup(url ? url : ""));
    for (size_t i = 0; i < G_N_ELEMENTS(protocols); i++) {
        for (const char *const *scheme = protocols[i]->url_schemes; *scheme; scheme++) {
            if (g_ascii_strncasecmp(trimmed, *scheme, strlen(*scheme)) == 0)
                return protocols[i];
        }
    }
    return protocols[0];
}

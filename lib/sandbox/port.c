/* Ports on the loopback address. */
#include <arpa/inet.h>
#include <unistd.h>

#include "sandbox/internal.h"

/* Binds the port, or any free one for 0, without listening. A server can still bind it, but the kernel gives it to
 * nobody else meanwhile. Returns the socket, or -1 when something listens there. */
static int reserve_port(int *port)
{
    struct sockaddr_in address = { .sin_family = AF_INET,
                                   .sin_port = htons((uint16_t)*port),
                                   .sin_addr.s_addr = inet_addr(SANDBOX_HOST) };
    socklen_t size = sizeof address;
    int reservation = socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0);
    if (setsockopt(reservation, SOL_SOCKET, SO_REUSEADDR, &(int){ 1 }, sizeof(int)) != 0 ||
        bind(reservation, (struct sockaddr *)&address, size) != 0 ||
        getsockname(reservation, (struct sockaddr *)&address, &size) != 0) {
        close(reservation);
        return -1;
    }
    *port = ntohs(address.sin_port);
    return reservation;
}

/* A port is kept from one start to the next while it is free, so that clients' settings stay right. */
int sandbox_port_choose(int *port)
{
    int reservation = reserve_port(port);
    if (reservation >= 0)
        return reservation;
    *port = 0;
    return reserve_port(port);
}

bool sandbox_port_is_taken(int port)
{
    int reservation = reserve_port(&port);
    if (reservation >= 0)
        close(reservation);
    return reservation < 0;
}

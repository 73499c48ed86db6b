"""A TCP relay on loopback that behaves like a load balancer with an idle limit."""

import select
import socket
import threading
from contextlib import contextmanager


@contextmanager
def idle_cutting_relay(port, idle_seconds):
    """Yields a port whose first connection goes to `port`, until neither side has spoken for `idle_seconds`."""

    def relay(listener):
        with listener.accept()[0] as client, socket.create_connection(("127.0.0.1", port)) as server:
            while ready := select.select([client, server], [], [], idle_seconds)[0]:
                if not (data := ready[0].recv(65536)):
                    break
                (server if ready[0] is client else client).sendall(data)

    with socket.create_server(("127.0.0.1", 0)) as listener:
        threading.Thread(target=relay, args=(listener,), daemon=True).start()
        yield listener.getsockname()[1]

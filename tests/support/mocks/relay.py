"""TCP relays on loopback that behave like the network between a client and its server."""

import select
import socket
import threading
from contextlib import contextmanager, suppress


def _relay(client, port, idle_seconds=None):
    with client, socket.create_connection(("127.0.0.1", port)) as server:
        while ready := select.select([client, server], [], [], idle_seconds)[0]:
            if not (data := ready[0].recv(65536)):
                break
            (server if ready[0] is client else client).sendall(data)


@contextmanager
def idle_cutting_relay(port, idle_seconds):
    """Yields a port whose first connection goes to `port`, until neither side has spoken for `idle_seconds`."""
    with socket.create_server(("127.0.0.1", 0)) as listener:
        threading.Thread(target=lambda: _relay(listener.accept()[0], port, idle_seconds), daemon=True).start()
        yield listener.getsockname()[1]


@contextmanager
def late_relay(port, seconds):
    """Yields a port that refuses connections for so many seconds, and then passes them to `port`."""

    def serve(listener):
        with suppress(OSError):  # The block has ended.
            listener.listen()
            while True:
                threading.Thread(target=_relay, args=(listener.accept()[0], port), daemon=True).start()

    with socket.socket() as listener:
        listener.bind(("127.0.0.1", 0))
        timer = threading.Timer(seconds, serve, [listener])
        timer.daemon = True
        timer.start()
        yield listener.getsockname()[1]

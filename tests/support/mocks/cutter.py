"""A proxy that cuts a database connection just after the server has been given a chosen statement."""

import select
import socket
import threading
from contextlib import contextmanager, suppress

HEADER = 5  # before a statement's text, in both PostgreSQL's and MySQL's protocol
NO_ATTRIBUTES = b"\0\1"  # comes next from Oracle's client library


def _relay(listener, port, count, cut):
    with suppress(OSError), listener.accept()[0] as client, socket.create_connection(("127.0.0.1", port)) as server:
        while True:
            source = select.select([client, server], [], [])[0][0]
            if not (data := source.recv(1 << 20)):
                return
            (server if source is client else client).sendall(data)
            first_word = data[HEADER:].removeprefix(NO_ATTRIBUTES).split(b" ")[0].rstrip(b"\0")
            # Cutting after a query leaves what cutting before it does.
            if source is client and first_word.isalpha() and first_word.isupper() and first_word != b"SELECT":
                count -= 1
            if count == 0:
                cut.set()
                return


@contextmanager
def cutting_proxy(port, count, own_port=0):
    """Yields the proxy's port, and an event that is set if one connection got as far as statement `count`."""
    cut = threading.Event()
    with socket.create_server(("127.0.0.1", own_port)) as listener:
        listener.settimeout(60)
        thread = threading.Thread(target=_relay, args=(listener, port, count, cut))
        thread.start()
        yield listener.getsockname()[1], cut
        thread.join()

"""As much of a ZooKeeper server as discovery uses, on loopback. `make check-secure` uses a real one."""

import socketserver
import struct
import threading
from contextlib import contextmanager, suppress

GET_DATA, GET_CHILDREN, NO_NODE = 4, 8, -101
STATISTICS = bytes(68)


def _sized(data):
    return struct.pack(">i", len(data)) + data


class _Handler(socketserver.StreamRequestHandler):
    def read(self):
        return self.rfile.read(struct.unpack(">i", self.rfile.read(4))[0])

    def answer(self, call, path):
        nodes = self.server.nodes
        if call == GET_CHILDREN:
            names = [node.rpartition("/")[2].encode() for node in nodes if node.startswith(path + "/")]
            return struct.pack(">i", len(names)) + b"".join(map(_sized, names)) if names else None
        if call == GET_DATA:
            return None if nodes[path] is None else _sized(nodes[path].encode()) + STATISTICS
        return b""

    def handle(self):
        with suppress(struct.error, ConnectionError):
            self.read()
            self.wfile.write(_sized(struct.pack(">iiq", 0, 10000, 1) + _sized(bytes(16)) + b"\0"))
            while True:
                request = self.read()
                number, call = struct.unpack_from(">ii", request)
                if call == self.server.dies_at:
                    return
                body = self.answer(call, request[12:-1].decode())
                self.wfile.write(_sized(struct.pack(">iqi", number, 1, NO_NODE if body is None else 0) + (body or b"")))


@contextmanager
def mock_zookeeper(nodes, dies_at=None):
    """Yields its port. `nodes` maps each path to its data, or to None for a node that is listed but gone."""
    with socketserver.ThreadingTCPServer(("127.0.0.1", 0), _Handler) as server:
        server.nodes, server.dies_at, server.daemon_threads = nodes, dies_at, True
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        try:
            yield server.server_address[1]
        finally:
            server.shutdown()

"""Mocks of MySQL and PostgreSQL that ask for a password in a chosen way, keep what they are sent, and refuse it."""

import socketserver
import ssl
import struct
import threading
import time
from contextlib import contextmanager, suppress

# LONG_PASSWORD, CONNECT_WITH_DB, PROTOCOL_41, SECURE_CONNECTION and PLUGIN_AUTH.
CAPABILITIES = 0x1 | 0x8 | 0x200 | 0x8000 | 0x80000
CLIENT_SSL = 0x800
SALT = b"s" * 20
FULL_AUTHENTICATION = b"\1\4"


class Handler(socketserver.BaseRequestHandler):
    def read(self, count):
        data = b""
        while len(data) < count:
            more = self.request.recv(count - len(data))
            if not more:
                raise EOFError
            data += more
        (self.server.encrypted if isinstance(self.request, ssl.SSLSocket) else self.server.plain).extend(data)
        return data

    def start_tls(self):
        self.request = self.server.tls.wrap_socket(self.request, server_side=True)

    def handle(self):
        self.request.settimeout(10)
        self.has_tls = next(self.server.tls_offers, False)
        with suppress(EOFError, OSError):
            self.converse()
        self.request.close()


class MySqlHandler(Handler):
    """The method is a pair: the plugin that the greeting names, and the one that the login then switches to."""

    sequence = 0

    def send(self, body):
        self.request.sendall(struct.pack("<I", len(body) | self.sequence << 24) + body)

    def receive(self):
        header = self.read(4)
        self.sequence = header[3] + 1
        return self.read(int.from_bytes(header[:3], "little"))

    def converse(self):
        first, second = (name.encode() for name in self.server.method)
        flags = CAPABILITIES | CLIENT_SSL * self.has_tls
        middle = struct.pack("<HBHHB10x", flags & 0xFFFF, 45, 2, flags >> 16, len(SALT) + 1)
        self.send(b"\n8.0.0\0" + bytes(4) + SALT[:8] + b"\0" + middle + SALT[8:] + b"\0" + first + b"\0")
        if int.from_bytes(self.receive()[:4], "little") & CLIENT_SSL:
            self.start_tls()
            self.receive()
        self.send(b"\xfe" + second + b"\0" + (b"\4Password: " if second == b"dialog" else SALT + b"\0"))
        self.receive()
        if second == b"caching_sha2_password":
            self.send(FULL_AUTHENTICATION)
            self.receive()
        self.send(b"\xff" + struct.pack("<H", 1045) + b"#28000Access denied")


class PostgresHandler(Handler):
    """The method is how many bytes of its request for a clear-text password it sends at a time."""

    def receive(self):
        return self.read(int.from_bytes(self.read(4), "big") - 4)

    def converse(self):
        is_tls_request = len(self.receive()) == 4
        if is_tls_request:
            self.request.sendall(b"S" if self.has_tls else b"N")
            if self.has_tls:
                self.start_tls()
            self.receive()
        request = b"R" + struct.pack(">II", 8, 3)
        for start in range(0, len(request), self.server.method):
            self.request.sendall(request[start : start + self.server.method])
            time.sleep(0.05)
        self.read(1)
        self.receive()
        fields = b"SFATAL\0C28P01\0Mpassword authentication failed\0\0"
        self.request.sendall(b"E" + struct.pack(">I", len(fields) + 4) + fields)


@contextmanager
def mock_login(handler, method, certificate=None, tls_offers=()):
    """`tls_offers` says of each connection in turn whether it is offered TLS; later ones are not."""
    with socketserver.ThreadingTCPServer(("127.0.0.1", 0), handler) as server:
        server.port, server.method, server.tls_offers = server.server_address[1], method, iter(tls_offers)
        server.plain, server.encrypted = bytearray(), bytearray()
        if certificate:
            server.tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
            server.tls.load_cert_chain(certificate, certificate.with_suffix(".key"))
        threading.Thread(target=server.serve_forever, args=(0.01,)).start()
        try:
            yield server
        finally:
            server.shutdown()

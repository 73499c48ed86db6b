"""A scripted server of Trino's protocol, on loopback, for the faults that a real one does not show on demand."""

import json
import threading
from collections import namedtuple
from contextlib import contextmanager, suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

Request = namedtuple("Request", "method path headers body")
Reply = namedtuple("Reply", "status body headers", defaults=[b"", {}])
HANG_UP, SILENCE = "the connection is closed without a reply", "nothing comes back"
NUMBERS = [{"name": "n", "type": "bigint"}]


class Trino:
    """Answers each request with the next item of `script`: a Reply, HANG_UP, SILENCE or a page. A page is a dictionary
    of its members, and gets a nextUri while items are left. Without a script, any statement ends at once."""

    def __init__(self, port, scheme):
        self.origin = f"{scheme}://localhost:{port}"
        self.url = f"jdbc:trino://localhost:{port}"
        self.script, self.requests = [], []
        self.closing = threading.Event()

    def play(self, *script):
        self.script, self.requests = list(script), []

    def sent(self, method):
        return [request for request in self.requests if request.method == method]

    def answer(self, request):
        self.requests.append(request)
        if request.method == "DELETE":
            return Reply(204)
        if request.path == "/v1/info":
            return Reply(200, b'{"nodeVersion": {"version": "476"}}')
        item = self.script.pop(0) if self.script else {}
        if not isinstance(item, dict):
            return item
        following = {"nextUri": f"{self.origin}/page/{len(self.script)}"} if self.script else {}
        return Reply(200, json.dumps({"id": "q1", **following, **item}).encode())


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def serve(self):
        body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        reply = self.server.trino.answer(Request(self.command, self.path, self.headers, body))
        if reply is SILENCE:
            self.server.trino.closing.wait()
        if not isinstance(reply, Reply):
            self.close_connection = True
            return
        with suppress(ConnectionError):
            self.send_response(reply.status)
            for name, value in {"Content-Length": len(reply.body), **reply.headers}.items():
                self.send_header(name, str(value))
            self.end_headers()
            self.wfile.write(reply.body)

    do_GET = do_POST = do_DELETE = serve

    def log_message(self, *arguments):
        pass


@contextmanager
def scripted_trino(tls=None):
    """`tls` is a server's SSLContext."""
    with ThreadingHTTPServer(("127.0.0.1", 0), _Handler) as server:
        if tls:
            server.socket = tls.wrap_socket(server.socket, server_side=True)
        server.trino = Trino(server.server_port, "https" if tls else "http")
        server.handle_error = lambda *arguments: None
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        try:
            yield server.trino
        finally:
            server.trino.closing.set()
            server.shutdown()

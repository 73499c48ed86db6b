"""A loopback proxy for plain HTTP that delays requests and injects faults."""

import asyncio
import enum
import re
import threading
from contextlib import contextmanager, suppress

from support.harness.product import free_port

BLOCK = 1 << 20


class Fault(enum.Enum):
    STATUS_500 = "the server never sees the request"
    CUT_REQUEST = "the server gets half of the body"
    CUT_REPLY = "the server does the work, and the client gets part of the reply"
    HANG = "nothing comes back"


class Proxy:
    """`ports` maps each server's port to the one that stands for it, which also replaces it in redirects.

    `fault` is given each request line, such as "PUT /a?b HTTP/1.1", and returns a Fault or None."""

    def __init__(self, server_ports, delay, fault):
        self.ports = {port: free_port() for port in server_ports}
        self.delay, self.fault = delay, fault
        self.requests = self.waiting = self.most_waiting = 0
        self.injected = []

    def _redirect(self, reply):
        def replace(match):
            return match[1] + b"%d" % self.ports[int(match[2])]

        return re.sub(rb"(?i)(\nlocation: http://[^/:]+:)(\d+)", replace, reply)

    async def _pass_replies(self, server, client, cutting):
        with suppress(ConnectionError):
            while data := await server.read(BLOCK):
                if data.startswith(b"HTTP/1.1 307"):
                    data = self._redirect(data)
                if cutting and data != b"HTTP/1.1 100 Continue\r\n\r\n":
                    client.write(data[: len(data) // 2])
                    break
                client.write(data)
                await client.drain()
        client.close()

    async def _pass_request(self, reader, client, server, cutting):
        """Returns whether the connection goes on."""
        head = await reader.readuntil(b"\r\n\r\n")
        self.requests += 1
        line = head[: head.index(b"\r")].decode()
        fault = self.fault and self.fault(line)
        length = re.search(rb"(?i)\ncontent-length: *(\d+)", head)
        left = int(length[1]) if length else 0
        self.waiting += 1
        self.most_waiting = max(self.most_waiting, self.waiting)
        await asyncio.sleep(self.delay(line) if callable(self.delay) else self.delay)
        self.waiting -= 1
        if fault:
            self.injected.append(fault)
        if fault is Fault.HANG:
            await reader.read()
            return False
        if fault is Fault.STATUS_500:
            await reader.readexactly(left)
            client.write(b"HTTP/1.1 500 Injected\r\nContent-Length: 0\r\n\r\n")
            return True
        if fault is Fault.CUT_REPLY:
            cutting.append(True)
        if fault is Fault.CUT_REQUEST:
            left //= 2
        server.write(head)
        while left and (data := await reader.read(min(left, BLOCK))):
            left -= len(data)
            server.write(data)
            await server.drain()
        return fault is not Fault.CUT_REQUEST

    async def _relay(self, port, reader, client):
        with suppress(ConnectionError, asyncio.IncompleteReadError, asyncio.CancelledError):
            replies, server = await asyncio.open_connection("127.0.0.1", port, limit=BLOCK)
            cutting = []
            passing = asyncio.create_task(self._pass_replies(replies, client, cutting))
            try:
                while await self._pass_request(reader, client, server, cutting):
                    pass
            finally:
                passing.cancel()
                server.close()
        client.close()

    async def serve(self, started):
        self.loop, self.stopping = asyncio.get_running_loop(), asyncio.Event()
        servers = [
            await asyncio.start_server(
                lambda reader, writer, port=port: self._relay(port, reader, writer),
                "127.0.0.1",
                own,
                backlog=4096,
                limit=BLOCK,
            )
            for port, own in self.ports.items()
        ]
        started.set()
        await self.stopping.wait()
        for server in servers:
            server.close()


@contextmanager
def http_proxy(*server_ports, delay=0.0, fault=None):
    """Yields a Proxy in front of servers on loopback. `delay` is each request's seconds, or a function of its line."""
    proxy, started = Proxy(server_ports, delay, fault), threading.Event()
    thread = threading.Thread(target=asyncio.run, args=[proxy.serve(started)])
    thread.start()
    assert started.wait(30)
    try:
        yield proxy
    finally:
        proxy.loop.call_soon_threadsafe(proxy.stopping.set)
        thread.join()


def every_kind_of_fault(period):
    """A `fault` that hits each operation's first request, and then one in `period`, with the kinds in turn."""
    counts = {}

    def fault(line):
        method, target, _ = line.split()
        query = target.partition("?")[2]
        operation = method, re.match(r"(op=)?\w*", query)[0], "namenoderpcaddress" in query
        turn, rest = divmod(counts.setdefault(operation, 0), period)
        counts[operation] += 1
        return None if rest else (Fault.CUT_REPLY, Fault.CUT_REQUEST, Fault.STATUS_500)[turn % 3]

    return fault

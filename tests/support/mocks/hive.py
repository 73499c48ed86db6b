"""A scripted HiveServer2 on loopback, for faults and for servers that cannot run here.

    with MockHive(lambda sql: Answer([("n", "int")], [(1,), (None,)], seconds=0.2)) as mock:
        ... connect to mock.url ...
        assert mock.statements == ["select n"]

Its messages are encoded by Apache Thrift's library and impyla's copy of the interface, not by our code.
"""

import base64
import os
import socket
import socketserver
import ssl
import struct
import threading
import time
from collections import Counter
from contextlib import suppress
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler

from impala._thrift_gen.TCLIService import TCLIService, ttypes
from thrift.protocol.TBinaryProtocol import TBinaryProtocolAccelerated
from thrift.Thrift import TApplicationException, TMessageType
from thrift.transport.TTransport import TMemoryBuffer

OK = ttypes.TStatus(0)
RUNNING, FINISHED, CANCELLED, FAILED = 1, 2, 3, 5
TYPES = "boolean tinyint smallint int bigint float double string timestamp binary array map struct".split()
TYPES += "uniontype user decimal void date varchar char".split()
WIRE = {"boolean": "Bool", "tinyint": "Byte", "smallint": "I16", "int": "I32", "bigint": "I64"}
WIRE |= {"float": "Double", "double": "Double", "binary": "Binary"}
NUMBER = [("n", "int")]
PROGRESS_HEADINGS = ["VERTICES", "MODE", "STATUS", "TOTAL", "COMPLETED", "RUNNING", "PENDING", "FAILED", "KILLED"]


@dataclass
class Answer:
    """What becomes of one statement. Columns are (name, type), such as ("price", "decimal(7,2)")."""

    columns: list = field(default_factory=list)
    rows: list = field(default_factory=list)
    batches: list | None = None  # in place of rows: (rows, has more) for each fetch; None for rows is "not ready"
    compile_seconds: float = 0  # inside ExecuteStatement
    seconds: float = 0  # from then until it has finished
    fetch_seconds: float = 0  # in each fetch
    compile_error: str | None = None
    error: str | None = None  # reported once `seconds` have passed
    state: str = "42000"
    cut: str | None = None  # the method on which the connection is closed without a reply
    modified: int | None = None  # the count of rows that it changed
    tasks: tuple | None = None  # (total, failed, killed)
    log: list = field(default_factory=list)  # the entries of its operation log


def numbers(count, **options):
    """A script that answers every statement with the numbers below `count`."""
    return lambda sql: Answer(NUMBER, [(n,) for n in range(count)], **options)


class Cut(Exception):
    """Closes the connection without a reply."""


class _Operation:
    def __init__(self, sql, answer):
        self.sql, self.answer = sql, answer
        self.end = time.monotonic() + answer.seconds
        self.cancelled = threading.Event()
        self.fetched = self.logged = 0


def _identifier():
    return ttypes.THandleIdentifier(os.urandom(16), os.urandom(16))


def _describe(position, name, kind):
    base, _, sizes = kind.rstrip(")").partition("(")
    keys = ("precision", "scale") if base == "decimal" else ("characterMaximumLength",)
    sizes = [ttypes.TTypeQualifierValue(int(size)) for size in sizes.split(",") if size]
    entry = ttypes.TPrimitiveTypeEntry(TYPES.index(base), ttypes.TTypeQualifiers(dict(zip(keys, sizes, strict=False))))
    return ttypes.TColumnDesc(name, ttypes.TTypeDesc([ttypes.TTypeEntry(entry)]), position)


def _column(kind, values):
    wire = WIRE.get(kind, "String")
    nulls = sum(1 << row for row, value in enumerate(values) if value is None)
    if wire in ("String", "Binary"):
        values = [value if isinstance(value, bytes) else str(value).encode() for value in values]
    else:
        values = [1 if value is None else value for value in values]
    bitmap = nulls.to_bytes((nulls.bit_length() + 7) // 8, "little")
    return ttypes.TColumn(**{f"{wire.lower()}Val": getattr(ttypes, f"T{wire}Column")(values, bitmap)})


def _encode(value):
    buffer = TMemoryBuffer()
    value.write(TBinaryProtocolAccelerated(buffer))
    return buffer.getvalue()


def _text(text):
    return struct.pack(">i", len(text.encode())) + text.encode()


def _texts(items):
    return struct.pack(">bi", 11, len(items)) + b"".join(_text(str(item)) for item in items)


def _progress(tasks, finished):
    """Field 10 of a status, which impyla's copy of the interface lacks."""
    total, failed, killed = tasks
    done = total if finished else total // 2
    row = ["Map 1", "container", "RUNNING", total, done, total - done, 0, failed, killed]
    fields = [b"\x0f\x00\x01", _texts(PROGRESS_HEADINGS), b"\x0f\x00\x02", struct.pack(">bi", 15, 1), _texts(row)]
    return b"\x0c\x00\x0a" + b"".join(fields) + b"\x04\x00\x03" + struct.pack(">d", done / total) + b"\x00"


class MockHive:
    """`script` maps a statement to its Answer; None is a statement without a result. Subclass it to change a call.

    transport is "plain" (SASL), "nosasl" or "http"; tls is a server's ssl.SSLContext. A status call is held for `hold`
    seconds, and a batch has at most `cap` rows.
    """

    def __init__(
        self,
        script=lambda sql: None,
        transport="plain",
        password=None,
        tls=None,
        hold=0.5,
        cap=10000,
        product=("Apache Hive", "4.0.1"),
        port=0,
    ):
        self.script, self.transport, self.password, self.tls = script, transport, password, tls
        self.hold, self.cap, self.product, self.port = hold, cap, product, port
        self.statements = []  # in order of arrival
        self.cancelled = []  # the statements that were cancelled
        self.sessions = []  # the configuration of each OpenSession
        self.logins = []  # (user, password)
        self.calls = Counter()
        self.operations = {}  # those not yet closed

    def __enter__(self):
        self._server = _Server(("127.0.0.1", self.port), _HttpHandler if self.transport == "http" else _BinaryHandler)
        self._server.mock = self
        self.port = self._server.server_address[1]
        keys = {"plain": "", "nosasl": ";auth=noSasl", "http": ";transportMode=http"}[self.transport]
        self.url = f"jdbc:hive2://127.0.0.1:{self.port}/{keys}"
        threading.Thread(target=self._server.serve_forever, args=(0.01,), daemon=True).start()
        return self

    def __exit__(self, *_):
        self._server.shutdown()
        self._server.server_close()

    def admit(self, user, password):
        self.logins.append((user, password))
        return self.password in (None, password)

    def admit_http(self, headers):
        """The status and the extra headers for a request."""
        scheme, _, token = headers.get("Authorization", "").partition(" ")
        return (200 if scheme == "Basic" and self.admit(*base64.b64decode(token).decode().split(":", 1)) else 401), []

    def serve_sasl(self, peer):
        """Logs a client in, and answers its calls."""
        peer.read_step()
        _, user, password = peer.read_step().decode().split("\0")
        if not self.admit(user, password):
            peer.write_step(3, b"Error validating the login")
            raise Cut
        peer.write_step(5, b"")
        while True:
            for piece in self.frame(self.respond(peer.read_frame())):
                peer.wfile.write(piece)

    def frame(self, reply):
        """The pieces in which a reply is sent over SASL."""
        return [struct.pack(">i", len(reply)) + reply]

    def respond(self, message):
        """The reply to one message."""
        protocol = TBinaryProtocolAccelerated(TMemoryBuffer(message))
        method, _, sequence = protocol.readMessageBegin()
        self.calls[method] += 1
        header = TBinaryProtocolAccelerated(TMemoryBuffer())
        try:
            if not hasattr(self, method):
                raise TApplicationException(TApplicationException.UNKNOWN_METHOD, f"Invalid method name: '{method}'")
            arguments = getattr(TCLIService, f"{method}_args", TCLIService.GetOperationStatus_args)()
            arguments.read(protocol)
            response = getattr(self, method)(arguments.req, message)
        except TApplicationException as exception:
            header.writeMessageBegin(method, TMessageType.EXCEPTION, sequence)
            return header.trans.getvalue() + _encode(exception)
        header.writeMessageBegin(method, TMessageType.REPLY, sequence)
        body = response if isinstance(response, bytes) else _encode(response)
        return header.trans.getvalue() + b"\x0c\x00\x00" + body + b"\x00"

    def start(self, sql, answer):
        """Registers an operation, and returns its handle."""
        handle = ttypes.TOperationHandle(_identifier(), 0, bool(answer.columns))
        self.operations[handle.operationId.guid] = _Operation(sql, answer)
        return handle

    def _operation(self, request, method):
        operation = self.operations.get(request.operationHandle.operationId.guid)
        if operation is None:
            raise TApplicationException(message="Invalid OperationHandle")
        if operation.answer.cut == method:
            raise Cut
        return operation

    def OpenSession(self, request, _):
        self.sessions.append(request.configuration)
        return ttypes.TOpenSessionResp(OK, request.client_protocol, ttypes.TSessionHandle(_identifier()), {})

    def CloseSession(self, request, _):
        return ttypes.TCloseSessionResp(OK)

    def GetInfo(self, request, _):
        return ttypes.TGetInfoResp(OK, ttypes.TGetInfoValue(stringValue=self.product[request.infoType - 17]))

    def ExecuteStatement(self, request, _):
        self.statements.append(request.statement)
        answer = self.script(request.statement) or Answer()
        time.sleep(answer.compile_seconds)
        if answer.cut == "ExecuteStatement":
            raise Cut
        if answer.compile_error:
            return ttypes.TExecuteStatementResp(ttypes.TStatus(3, None, answer.state, 40000, answer.compile_error))
        return ttypes.TExecuteStatementResp(OK, self.start(request.statement, answer))

    def GetOperationStatus(self, request, message):
        operation = self._operation(request, "GetOperationStatus")
        answer = operation.answer
        if operation.cancelled.wait(max(0, min(self.hold, operation.end - time.monotonic()))):
            return ttypes.TGetOperationStatusResp(OK, CANCELLED)
        finished = time.monotonic() >= operation.end
        if finished and answer.error:
            return ttypes.TGetOperationStatusResp(OK, FAILED, answer.state, 2, answer.error)
        status = _encode(ttypes.TGetOperationStatusResp(OK, FINISHED if finished else RUNNING))
        if finished and answer.modified is not None:
            status = status[:-1] + struct.pack(">bhqx", 10, 11, answer.modified)
        wants_progress = message.endswith(b"\x02\x00\x02\x01\x00\x00")
        return status[:-1] + _progress(answer.tasks, finished) + b"\x00" if wants_progress and answer.tasks else status

    def GetQueryId(self, request, _):
        return b"\x0b\x00\x01" + _text(f"mock_{request.operationHandle.operationId.guid.hex()}") + b"\x00"

    def GetResultSetMetadata(self, request, _):
        columns = self._operation(request, "GetResultSetMetadata").answer.columns
        return ttypes.TGetResultSetMetadataResp(
            OK, ttypes.TTableSchema([_describe(i, *c) for i, c in enumerate(columns)])
        )

    def _fetch_log(self, request):
        operation = self._operation(request, "FetchLog")
        first = 0 if request.orientation == ttypes.TFetchOrientation.FETCH_FIRST else operation.logged
        lines = operation.answer.log[first : first + min(request.maxRows, self.cap)]
        operation.logged = first + len(lines)
        return ttypes.TFetchResultsResp(OK, False, ttypes.TRowSet(0, [], [_column("string", lines)]))

    def FetchResults(self, request, _):
        if request.fetchType == 1:
            return self._fetch_log(request)
        operation = self._operation(request, "FetchResults")
        answer = operation.answer
        operation.cancelled.wait(answer.fetch_seconds)
        if answer.batches is None:
            rows, more = answer.rows[operation.fetched : operation.fetched + min(request.maxRows, self.cap)], False
            operation.fetched += len(rows)
        else:
            rows, more = answer.batches[operation.fetched]
            operation.fetched += 1
        if rows is None:
            return ttypes.TFetchResultsResp(ttypes.TStatus(2))
        columns = [_column(kind, [row[i] for row in rows]) for i, (_, kind) in enumerate(answer.columns)]
        return ttypes.TFetchResultsResp(OK, more, ttypes.TRowSet(0, [], columns))

    def CancelOperation(self, request, _):
        operation = self._operation(request, "CancelOperation")
        if not operation.cancelled.is_set():
            self.cancelled.append(operation.sql)
            operation.cancelled.set()
        return ttypes.TCancelOperationResp(OK)

    def CloseOperation(self, request, _):
        self._operation(request, "CloseOperation")
        del self.operations[request.operationHandle.operationId.guid]
        return ttypes.TCloseOperationResp(OK)


class _Server(socketserver.ThreadingTCPServer):
    daemon_threads = allow_reuse_address = True
    request_queue_size = 512

    def finish_request(self, request, address):
        request.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        with suppress(Cut, ConnectionError, ssl.SSLError, struct.error):
            with self.mock.tls.wrap_socket(request, server_side=True) if self.mock.tls else request as connection:
                super().finish_request(connection, address)


class _BinaryHandler(socketserver.StreamRequestHandler):
    def read_step(self):
        status, length = struct.unpack(">Bi", self.rfile.read(5))
        if status not in (1, 2, 5):
            raise Cut
        return self.rfile.read(length)

    def write_step(self, status, data):
        self.wfile.write(struct.pack(">Bi", status, len(data)) + data)

    def read_frame(self):
        return self.rfile.read(struct.unpack(">i", self.rfile.read(4))[0])

    def read_unframed(self):
        """Thrift's own parser finds where the message ends."""
        if self.rfile.peek(1)[:1] != b"\x80":
            raise Cut
        message = bytearray()

        class Recorder:
            readAll = staticmethod(lambda size: message.extend(data := self.rfile.read(size)) or data)

        protocol = TBinaryProtocolAccelerated(Recorder)
        protocol.readMessageBegin()
        protocol.readString = protocol.readBinary  # handles are not UTF-8
        protocol.skip(12)
        return bytes(message)

    def handle(self):
        mock = self.server.mock
        while mock.transport == "nosasl":
            self.wfile.write(mock.respond(self.read_unframed()))
        mock.serve_sasl(self)


class _HttpHandler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"

    def do_POST(self):
        message = self.rfile.read(int(self.headers["Content-Length"]))
        status, headers = self.server.mock.admit_http(self.headers) if self.path == "/cliservice" else (404, [])
        body = self.server.mock.respond(message) if status == 200 else b"Authentication Error"
        self.send_response(status)
        for name, value in [*headers, ("Content-Length", len(body))]:
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *_):
        pass

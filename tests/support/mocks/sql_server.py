"""A mock of SQL Server. It speaks enough TDS for FreeTDS, Microsoft's ODBC driver and sqlcmd.

It keeps a catalog by parsing the definitions that it gets. It runs no SQL: it cannot tell whether a real server would
accept a statement, and it holds no rows."""

import copy
import importlib.util
import itertools
import platform
import re
import socketserver
import ssl
import struct
import threading
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

from support.mocks.tsql import Script

BATCH, REPLY, PRELOGIN = 1, 4, 18
MORE, ERROR, COUNT = 1, 2, 16
ENCRYPTION_ON, ENCRYPTION_NOT_SUPPORTED = 1, 2
VIEWS = {"DATABASE": "databases", "LOGIN": "sql_logins", "USER": "database_principals"}
COLLATION = b"\x09\x04\xd0\x00\x34"


def wide(text):
    return text.encode("utf-16-le")


def token(kind, body):
    return struct.pack("<BH", kind, len(body)) + body


def done(status=0, rows=0):
    return struct.pack("<BHHQ", 0xFD, status, 0, rows)


def error(number, message):
    return token(0xAA, struct.pack("<IBBH", number, 1, 16, len(message)) + wide(message) + bytes(6))


def failure(number, message):
    return error(number, message) + done(ERROR)


def welcome(database):
    """The database, the collation and the size of packets, and the acknowledgement of the login."""

    def text(value):
        return bytes([len(value)]) + wide(value)

    changes = [b"\x01" + text(database) + text("master"), b"\x07\x05" + COLLATION + b"\0", b"\x04" + text("4096") * 2]
    acknowledgement = token(0xAD, b"\x01\x74\0\0\x04" + text("Microsoft SQL Server") + b"\x10\0\0\0")
    return b"".join(token(0xE3, change) for change in changes) + acknowledgement + done()


def result(rows):
    """Every column is an nvarchar(4000)."""
    width = len(rows[0]) if rows else 1
    column = struct.pack("<IHBH", 0, 1, 0xE7, 8000) + COLLATION + b"\0"
    values = (b"\xd1" + b"".join(struct.pack("<H", 2 * len(str(v))) + wide(str(v)) for v in row) for row in rows)
    return struct.pack("<BH", 0x81, width) + column * width + b"".join(values) + done(COUNT, len(rows))


@dataclass
class Login:
    """What the server lets its one login see. The tables are in dbo."""

    default_schema: str = "dbo"
    views_definitions: bool = True
    views_state: bool = True


def describe(column, login):
    has_default = column.default not in ("-", "identity")
    if login.views_definitions:
        default, constraint = column.default * has_default, ""
    else:
        default, constraint = "", "DF__invented" * has_default
    return [column.type, int(column.required), default, int(column.default == "identity"), "", "", constraint]


class State:
    def __init__(self):
        self.script, self.filled, self.label, self.names = Script(), set(), None, 0

    def change(self, sql):
        self.script.apply(sql)
        for key in self.keys():
            if key[1].name == "-":
                self.names += 1
                key[1].name = f"invented_{self.names}"
        self.filled |= set(re.findall(r'INSERT INTO [\["]?(\w+)', sql))
        if renamed := re.match(r"EXEC sp_rename '(\w+)', '(\w+)'", sql):
            self.filled.add(renamed[2])
        if label := re.search(r"Hive release version ([^']+)", sql):
            self.label = label[1]

    def keys(self, *kinds):
        pairs = ((name, key) for name, table in self.script.tables.items() for key in table.keys)
        return [(name, key) for name, key in pairs if not kinds or key.kind in kinds]

    def listing(self):
        return sorted(re.sub(r"invented_\d+", "-", line) for line in self.script.listing())

    def answer(self, sql, login):
        if "sys.schemas" in sql:
            return [["home", "dbo"]] if self.script.tables and login.default_schema != "dbo" else []
        if "schema_id = SCHEMA_ID()" in sql and login.default_schema != "dbo":
            return []
        if "HAS_PERMS_BY_NAME" in sql:
            return [[int(login.views_state)]]
        if "sys.columns" in sql:
            columns = ((t, *pair) for t, table in self.script.tables.items() for pair in table.columns.items())
            return [["column", table, name, *describe(column, login)] for table, name, column in columns]
        views = {
            "indexes": ("primary", "unique", "index"),
            "foreign_keys": ("foreign",),
            "check_constraints": ("check",),
        }
        for view, kinds in views.items():
            if f"sys.{view}" in sql:
                keys = self.keys(*kinds)
                return [
                    [k.kind, t, k.name, name, k.parent, int(not k.constraint)] for t, k in keys for name in k.columns
                ]
        if "FROM [VERSION]" in sql:
            return [[int(bool(self.label)), self.label or "", ""]]
        if table := re.match(r"SELECT COUNT\(\*\) FROM \[(\w+)\]", sql):
            return [[int(table[1] in self.filled)]]
        return [["", ""]] if sql.startswith("SELECT (") else [[sql.split("'")[1]]] if "ignores case" in sql else []


def refusal_on_azure(sql):
    if "SUSER_ID" in sql:
        return failure(40507, "'SUSER_ID' cannot be invoked with parameters in this version of SQL Server.")
    creation = re.search(r"CREATE (DATABASE|LOGIN|USER)", sql)
    if creation and (creation.start() > 0 or "ALTER ROLE" in sql):
        return failure(40530, f"The {creation[0]} statement must be the only statement in the batch.")
    return None


class Handler(socketserver.StreamRequestHandler):
    def receive(self):
        body, last = b"", False
        while not last:
            kind, last, length = struct.unpack(">BBH4x", self.read(8))
            body += self.read(length - 8)
        return kind, body

    def send(self, body, kind=REPLY):
        parts = [body[at : at + 4000] for at in range(0, len(body), 4000)]
        for number, part in enumerate(parts, 1):
            self.write(struct.pack(">BBH4x", kind, number == len(parts), len(part) + 8) + part)

    def start_tls(self):
        """The handshake travels inside TDS packets, and from then on the packets travel inside TLS."""
        incoming, outgoing = ssl.MemoryBIO(), ssl.MemoryBIO()
        tls = self.server.tls.wrap_bio(incoming, outgoing, server_side=True)
        while not tls.version():
            incoming.write(self.receive()[1])
            with suppress(ssl.SSLWantReadError):
                tls.do_handshake()
            self.send(outgoing.read(), PRELOGIN)

        def read(count):
            data = b""
            while len(data) < count:
                try:
                    data += tls.read(count - len(data))
                except ssl.SSLWantReadError:
                    more = self.rfile.read1()
                    incoming.write(more) if more else incoming.write_eof()
            return data

        self.read, self.write = read, lambda data: tls.write(data) and self.wfile.write(outgoing.read())

    def log_in(self):
        self.receive()
        encryption = ENCRYPTION_ON if self.server.tls else ENCRYPTION_NOT_SUPPORTED
        self.send(struct.pack(">BHHBHHB", 0, 11, 6, 1, 17, 1, 0xFF) + bytes([16, 0, 0, 0, 0, 0, encryption]))
        if self.server.ends_handshake:
            self.receive()
            return False
        if self.server.tls:
            self.start_tls()
        _, login = self.receive()

        def field(at):
            start, length = struct.unpack_from("<HH", login, at)
            return login[start : start + 2 * length]

        password = bytes((byte ^ 0xA5) >> 4 | (byte ^ 0xA5) << 4 & 0xFF for byte in field(44))
        user, password, database = (text.decode("utf-16-le") for text in (field(40), password, field(68)))
        self.server.logins.append((user, password, database))
        self.server.named_as = field(52).decode("utf-16-le")
        # The words are German, as a server's may be: only the numbers can be relied on.
        refused = failure(18456, f"Fehler bei der Anmeldung für den Benutzer '{user}'.")
        if number := next(self.server.refusals, None):
            self.send(failure(number, "Login failed, for now or for good."))
        elif password != self.server.password:
            self.send(refused)
        elif database not in self.server.databases:
            self.send(error(4060, f'Die angeforderte "{database}"-Datenbank kann nicht geöffnet werden.') + refused)
        else:
            self.send(welcome(database))
            return True

    def run(self, sql):
        self.server.batches.append(sql)
        if self.server.fail_on and self.server.fail_on in sql:
            return done(MORE | COUNT, 1) + failure(547, "a late failure")
        if "sp_getapplock" in sql:
            return result([[next(self.server.lock_answers)]])
        if self.server.is_azure and (refusal := refusal_on_azure(sql)):
            return refusal
        if found := re.fullmatch(r"SELECT 1 FROM sys\.(\w+) WHERE name = N'(.*)'", sql):
            return result([[1]] * (found[2].replace("''", "'") in self.server.catalog[found[1]]))
        if sql.startswith("SELECT") and " INTO #" not in sql:
            return result(self.state.answer(sql, self.server.login))
        for kind, name in re.findall(r"CREATE (DATABASE|LOGIN|USER) \[((?:[^]]|]])*)]", sql):
            self.server.catalog[VIEWS[kind]].add(name.replace("]]", "]"))
        if sql.strip("; \r\n") == "COMMIT":
            self.server.state = self.state
        self.state.change(sql)
        return done()

    def handle(self):
        self.read, self.write = self.rfile.read, self.wfile.write
        self.state = copy.deepcopy(self.server.state)
        with suppress(struct.error, OSError):
            logged_in = self.log_in()
            while logged_in:
                kind, body = self.receive()
                headers = struct.unpack_from("<I", body)[0] if kind == BATCH else 0
                self.send(self.run(body[headers:].decode("utf-16-le")) if kind == BATCH else done())


class MockSqlServer(socketserver.ThreadingTCPServer):
    daemon_threads = True

    def __init__(self, password, certificate):
        super().__init__(("127.0.0.1", 0), Handler)
        self.port, self.password, self.databases = self.server_address[1], password, {"master", "hive"}
        self.state, self.batches, self.logins = State(), [], []
        self.fail_on, self.lock_answers, self.tls = None, itertools.repeat(1), None
        self.refusals, self.login, self.is_azure = iter(()), Login(), False
        self.ends_handshake = False
        self.catalog = {"databases": self.databases, "sql_logins": set(), "database_principals": set()}
        if certificate:
            self.tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
            self.tls.maximum_version = ssl.TLSVersion.TLSv1_2
            self.tls.load_cert_chain(certificate, certificate.with_suffix(".key"))


def microsoft_driver():
    """The library of Microsoft's ODBC driver, from the package that mssql-python keeps it in."""
    (package,) = importlib.util.find_spec("mssql_python_odbc").submodule_search_locations
    machine = {"aarch64": "arm64"}.get(platform.machine(), platform.machine())
    return next(Path(package).glob(f"libs/linux/debian_ubuntu/{machine}/lib/libmsodbcsql*"))


@contextmanager
def mock_sql_server(password, certificate=None):
    with MockSqlServer(password, certificate) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,)).start()
        try:
            yield server
        finally:
            server.shutdown()

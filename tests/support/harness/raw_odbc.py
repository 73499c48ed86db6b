"""unixODBC's own calls through ctypes, for what pyodbc does not reach."""

import ctypes
from contextlib import contextmanager
from ctypes import byref, c_int, c_long, c_short, c_void_p, create_string_buffer

from support.harness.odbc import connection_string

SUCCESS, WITH_INFO, NEED_DATA, NO_DATA, ERROR = 0, 1, 99, 100, -1
ENVIRONMENT, CONNECTION, STATEMENT, DESCRIPTOR = 1, 2, 3, 4
NUL_TERMINATED, NULL = -3, -1

manager = ctypes.CDLL("libodbc.so.2")


def call(name, *arguments):
    function = getattr(manager, name)
    function.restype = c_short
    return function(*(c_long(argument) if isinstance(argument, int) else argument for argument in arguments))


class Handle:
    """`handle.SQLFetch()` makes that call, with the handle first, and gives its status."""

    def __init__(self, kind, parent=None):
        self.kind, self._as_parameter_ = kind, c_void_p()
        assert call("SQLAllocHandle", kind, parent, byref(self._as_parameter_)) == SUCCESS

    def __getattr__(self, name):
        return lambda *arguments: call(name, self, *arguments)

    def diagnostics(self):
        found, state, text = [], create_string_buffer(6), create_string_buffer(4000)
        while call("SQLGetDiagRec", self.kind, self, len(found) + 1, state, byref(c_int()), text, len(text), None) == 0:
            found.append((state.value.decode(), text.value.decode()))
        return found

    def state(self):
        return self.diagnostics()[0][0]

    def free(self):
        assert call("SQLFreeHandle", self.kind, self) == SUCCESS


@contextmanager
def raw_statement(url):
    """Yields a statement, whose `connection` is its connection."""
    environment = Handle(ENVIRONMENT)
    environment.SQLSetEnvAttr(200, 380, 0)  # ODBC 3.8
    connection = Handle(CONNECTION, environment)
    assert connection.SQLDriverConnect(None, connection_string(url).encode(), NUL_TERMINATED, None, 0, None, 0) == 0
    try:
        statement = Handle(STATEMENT, connection)
        statement.connection = connection
        yield statement
    finally:
        connection.SQLDisconnect()
        connection.free()
        environment.free()

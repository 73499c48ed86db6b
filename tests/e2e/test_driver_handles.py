"""What ODBC's handles tell about themselves: attributes, descriptors and diagnostics. The numbers are ODBC's."""

import struct
from ctypes import byref, c_int, c_long, c_short, c_void_p
from ctypes import create_string_buffer as buffer

import pyodbc
import pytest
from support.harness.raw_odbc import ERROR, NO_DATA, NUL_TERMINATED, STATEMENT, SUCCESS, WITH_INFO, call, raw_statement
from support.mocks.hive import Answer, MockHive

CHAR, NUMERIC, LONG, FLOAT, TIME = 1, 2, -16, 7, 92
ANSWERS = {
    "select": Answer([("t.day", "date"), ("s", "string")], [("2001-02-03", "a"), ("2001-02-04", "1")]),
    "bad": Answer(error="refused", state="42000"),
}


@pytest.fixture
def statement():
    with MockHive(ANSWERS.get) as mock, raw_statement(mock.url + ";stringColumnLength=99") as opened:
        opened.mock = mock
        yield opened


def number(function, *arguments, kind=c_long):
    """What a call whose last arguments are a buffer, its size and a length puts there."""
    value = kind()
    assert function(*arguments, byref(value), 0, None) == SUCCESS
    return value.value


def text(function, *arguments):
    value = buffer(200)
    assert function(*arguments, value, len(value), None) == SUCCESS
    return value.value.decode()


def test_a_statement_s_attributes_read_back(statement):
    timeout, max_rows, bind_type, array_size, row_number, scrollable = 0, 1, 5, 27, 14, -1
    for attribute, value in [(timeout, 7), (max_rows, 9), (bind_type, 24), (array_size, 1)]:
        assert statement.SQLSetStmtAttr(attribute, value, 0) == SUCCESS
        assert number(statement.SQLGetStmtAttr, attribute) == value
    assert statement.SQLSetStmtAttr(array_size, 0, 0) == ERROR and statement.state() == "HY024"
    assert number(statement.SQLGetStmtAttr, scrollable) == 0
    assert statement.SQLSetCursorName(b"mine", NUL_TERMINATED) == SUCCESS and text(statement.SQLGetCursorName) == "mine"
    assert statement.SQLGetCursorName(buffer(3), 3, None) == WITH_INFO and statement.state() == "01004"

    statement.SQLExecDirect(b"select", NUL_TERMINATED)
    assert [statement.SQLFetchScroll(1, 0), statement.SQLFetchScroll(1, 0)] == [SUCCESS, SUCCESS]
    assert number(statement.SQLGetStmtAttr, row_number) == 2
    assert statement.SQLFetchScroll(4, 0) == ERROR and statement.state() == "HY106"  # backwards
    assert statement.SQLCloseCursor() == SUCCESS and not statement.mock.operations


def test_a_connection_s_attributes_and_information(statement):
    connection, autocommit, catalog, dead = statement.connection, 102, 109, 1209
    assert [number(connection.SQLGetConnectAttr, which, kind=c_int) for which in (autocommit, dead)] == [1, 0]
    assert text(connection.SQLGetConnectAttr, catalog) == ""
    assert connection.SQLSetConnectAttr(catalog, b"c", NUL_TERMINATED) == ERROR and connection.state() == "HYC00"
    assert text(connection.SQLNativeSql, b"select {fn now()}", NUL_TERMINATED) == "select current_timestamp()"
    assert text(connection.SQLGetInfo, pyodbc.SQL_SERVER_NAME) == "127.0.0.1"
    assert [len(part) for part in text(connection.SQLGetInfo, pyodbc.SQL_DRIVER_VER).split(".")] == [2, 2, 4]


def test_the_fields_of_a_diagnostic(statement):
    def field(*arguments):
        return call("SQLGetDiagField", STATEMENT, statement, *arguments)

    count, state, native, message, subclass, row, column = 2, 4, 5, 6, 9, -1248, -1247
    assert statement.SQLExecDirect(b"bad", NUL_TERMINATED) == ERROR
    assert (number(field, 0, count, kind=c_int), number(field, 1, native, kind=c_int)) == (1, 2)
    assert (text(field, 1, state), text(field, 1, subclass)) == ("42000", "ISO 9075")
    assert text(field, 1, message).endswith("refused")

    statement.SQLExecDirect(b"select", NUL_TERMINATED)
    statement.SQLFetch()
    assert statement.SQLGetData(2, LONG, buffer(4), 0, None) == ERROR and statement.state() == "22018"
    assert (number(field, 1, row), number(field, 1, column, kind=c_int)) == (1, 2)


def test_descriptors_describe_columns_and_bindings(statement):
    def record(descriptor, index):
        name, octets, numbers = buffer(20), c_long(), [c_short() for _ in range(5)]
        general, code, *rest = map(byref, numbers)
        status = call("SQLGetDescRec", descriptor, index, name, 20, None, general, code, byref(octets), *rest)
        return (name.value, numbers[0].value, numbers[1].value, octets.value) if status == SUCCESS else status

    bindings, columns = (c_void_p(number(statement.SQLGetStmtAttr, which)) for which in (10010, 10012))
    statement.SQLExecDirect(b"select", NUL_TERMINATED)
    assert [record(columns, 1), record(columns, 2)] == [(b"day", 9, 1, 6), (b"s", pyodbc.SQL_VARCHAR, 0, 4 * 99)]
    table, type_name, prefix, count = 15, 14, 27, 1001
    described = [text(lambda *a: call("SQLGetDescField", columns, 1, *a), what) for what in (table, type_name, prefix)]
    assert described == ["t", "DATE", "DATE '"]

    room = buffer(b"untouched")
    statement.SQLBindCol(1, CHAR, room, len(room), None)
    assert [record(bindings, 1), record(bindings, 2)] == [(b"", CHAR, 0, len(room)), NO_DATA]
    assert call("SQLSetDescField", bindings, 0, count, 0, 0) == SUCCESS
    assert statement.SQLFetch() == SUCCESS and room.value == b"untouched"


@pytest.mark.parametrize(
    "c_type, data, sql_type, literal",
    [
        (NUMERIC, bytes([5, 2, 0]) + (150).to_bytes(16, "little"), pyodbc.SQL_DECIMAL, "CAST('-1.50' AS DECIMAL(3,2))"),
        (NUMERIC, bytes([5, 254, 1]) + (15).to_bytes(16, "little"), pyodbc.SQL_INTEGER, "1500"),
        (FLOAT, struct.pack("f", 1.5), pyodbc.SQL_REAL, "CAST('1.5' AS FLOAT)"),
        (TIME, struct.pack("3h", 4, 5, 6), pyodbc.SQL_VARCHAR, "'04:05:06'"),
        (CHAR, b"15e-3", pyodbc.SQL_DECIMAL, "CAST('0.015' AS DECIMAL(3,3))"),
    ],
)
def test_a_parameter_of_each_c_type(statement, c_type, data, sql_type, literal):
    value = buffer(data)
    statement.SQLBindParameter(1, 1, c_type, sql_type, 9, 0, value, 0, None)
    assert statement.SQLExecDirect(b"?", NUL_TERMINATED) == SUCCESS and statement.mock.statements == [literal]


def test_catalog_calls_that_the_server_lacks(statement):
    anything = [None, 0]
    assert statement.SQLPrimaryKeys(*anything, b"d", 1, b"t", 1) == SUCCESS and statement.SQLFetch() == NO_DATA
    statement.SQLCloseCursor()
    assert statement.SQLTables(*anything * 4) == ERROR and statement.state() == "HYC00"
    assert statement.SQLTables(b"", 0, b"", 0, b"", 0, b"%", 1) == SUCCESS
    kinds = [text(statement.SQLGetData, 4, CHAR) for _ in iter(statement.SQLFetch, NO_DATA)]
    assert kinds == ["TABLE", "VIEW"]

"""ODBC's calls, made through unixODBC against a scripted server."""

import random
import struct
import subprocess
from contextlib import contextmanager
from ctypes import (
    CFUNCTYPE,
    POINTER,
    Structure,
    byref,
    c_char,
    c_double,
    c_int,
    c_long,
    c_short,
    c_ushort,
    c_void_p,
    sizeof,
)
from ctypes import create_string_buffer as buffer
from datetime import date
from decimal import Decimal

import pyodbc
import pytest
from support.harness.odbc import connect
from support.harness.product import DRIVER, DRIVER_HOST, environment, mr3ctl
from support.harness.raw_odbc import (
    DESCRIPTOR,
    ERROR,
    NEED_DATA,
    NO_DATA,
    NUL_TERMINATED,
    NULL,
    STATEMENT,
    SUCCESS,
    WITH_INFO,
    Handle,
    call,
    raw_statement,
)
from support.mocks.hive import Answer, MockHive

# ODBC's numbers for C types, statement attributes and descriptor fields.
CHAR, WCHAR, BINARY, BIT, UTINYINT, SHORT, LONG, BIGINT, UBIGINT = 1, -8, -2, -7, -28, -15, -16, -25, -27
NUMERIC, FLOAT, DOUBLE, DATE, TIME, TIMESTAMP, FROM_DESCRIPTOR, DEFAULT = 2, 7, 8, 91, 92, 93, -99, 99
MAX_ROWS, BIND_TYPE, CURSOR_TYPE, PARAMETER_STATUS, PARAMETER_SETS, BIND_OFFSET = 1, 5, 6, 20, 22, 23
ROW_STATUS, ROWS_FETCHED, ROW_ARRAY_SIZE, ROW_DESCRIPTOR, RESULT_DESCRIPTOR = 25, 26, 27, 10010, 10012
COUNT, TYPE, PRECISION, SCALE, NAME = 1001, 1002, 1005, 1006, 1011
PARAMETERS_PROCESSED, FACTS, WATCHER = 21, 0x4D30, 0x4D31


@contextmanager
def result_of(columns, rows, **options):
    with MockHive(lambda sql: Answer(columns, rows), **options) as mock, raw_statement(mock.url) as statement:
        assert statement.SQLExecDirect(b"q", NUL_TERMINATED) == SUCCESS
        yield statement


def read_in_pieces(statement, column, c_type, size):
    terminator = {CHAR: 1, WCHAR: 2, BINARY: 0}[c_type]
    whole, piece, length = b"", buffer(size), c_long()
    while (status := statement.SQLGetData(column, c_type, piece, size, byref(length))) != NO_DATA:
        assert status == SUCCESS or statement.state() == "01004"
        if length.value == NULL:
            return None
        whole += piece.raw[: length.value if status == SUCCESS else size - terminator - size % max(terminator, 1)]
    return whole


@pytest.mark.parametrize("rowset, cap", [(1, 50), (7, 10), (64, 5), (500, 1000)])
def test_column_wise_blocks_are_full_and_long_values_can_be_read_again(rowset, cap):
    chance = random.Random(rowset)
    kinds = [("int", CHAR), ("bigint", CHAR), ("string", CHAR), ("int", BIGINT), ("double", DOUBLE), ("smallint", LONG)]

    def value(kind):
        bits = chance.randrange({"smallint": 16, "int": 32}.get(kind, 64))
        number = chance.randrange(-(2**bits), 2**bits)
        return None if chance.random() < 0.1 else {"string": "é" * (bits // 3), "double": number / 7}.get(kind, number)

    expected = [tuple(value(kind) for kind, _ in kinds) for _ in range(300)]
    sizes = {CHAR: 24, BIGINT: 8, DOUBLE: 8, LONG: 4}
    cells = [(buffer(rowset * sizes[c_type]), (c_long * rowset)()) for _, c_type in kinds]
    fetched, got = c_long(), []

    def cell(column, row):
        c_type, (data, lengths) = kinds[column][1], cells[column]
        if lengths[row] == NULL:
            return None
        if c_type != CHAR:
            return struct.unpack_from({BIGINT: "q", DOUBLE: "d", LONG: "i"}[c_type], data, row * sizes[c_type])[0]
        text = data[row * 24 : row * 24 + 24].split(b"\0")[0]
        if lengths[row] >= 24:
            assert status == WITH_INFO and statement.SQLSetPos(row + 1, 0, 0) == SUCCESS
            text = read_in_pieces(statement, column + 1, CHAR, 9)
        assert len(text) == lengths[row]
        return text.decode() if kinds[column][0] == "string" else int(text)

    with result_of([("c", kind) for kind, _ in kinds], expected, cap=cap) as statement:
        statement.SQLSetStmtAttr(ROW_ARRAY_SIZE, rowset, 0)
        statement.SQLSetStmtAttr(ROWS_FETCHED, byref(fetched), 0)
        for number, ((_, c_type), (data, lengths)) in enumerate(zip(kinds, cells, strict=True), 1):
            statement.SQLBindCol(number, c_type, data, sizes[c_type], lengths)
        while (status := statement.SQLFetch()) != NO_DATA:
            assert fetched.value == min(rowset, len(expected) - len(got))
            got += [tuple(cell(column, row) for column in range(len(kinds))) for row in range(fetched.value)]
    assert got == expected


def test_row_wise_blocks_with_an_offset_and_a_status_for_each_row():
    class Row(Structure):
        _fields_ = [("number", c_short), ("text", c_char * 4), ("number_length", c_long), ("text_length", c_long)]

    block, statuses, offset = (Row * 5)(), (c_ushort * 4)(), c_long(sizeof(Row))
    with result_of([("n", "int"), ("s", "string")], [(1, None), (70000, "b"), (3, "longer")]) as statement:
        for attribute, value in [
            (BIND_TYPE, sizeof(Row)),
            (ROW_ARRAY_SIZE, 4),
            (ROW_STATUS, statuses),
            (BIND_OFFSET, byref(offset)),
        ]:
            assert statement.SQLSetStmtAttr(attribute, value, 0) == SUCCESS
        statement.SQLBindCol(1, SHORT, block, 0, byref(block, Row.number_length.offset))
        statement.SQLBindCol(2, CHAR, byref(block, Row.text.offset), 4, byref(block, Row.text_length.offset))
        assert statement.SQLFetch() == WITH_INFO
        assert [state for state, _ in statement.diagnostics()] == ["22003", "01004"]
    assert list(statuses) == [0, 5, 6, 3]  # success, error, with information, no row
    assert [(row.number, row.text, row.text_length) for row in block[:4]] == [
        (0, b"", 0),
        (1, b"", NULL),
        (0, b"b", 1),
        (3, b"lon", 6),
    ]


@pytest.mark.parametrize("size", [4, 5, 4096])
def test_pieces_of_text_and_bytes(size):
    text, data = "a\0é한😀" * 30, bytes(range(256))
    with result_of([("s", "string"), ("b", "binary"), ("bad", "string")], [(text, data, b"a\xff")]) as statement:
        statement.SQLFetch()
        assert read_in_pieces(statement, 1, WCHAR, size).decode("utf-16le") == text
        assert read_in_pieces(statement, 2, BINARY, size) == data
        assert read_in_pieces(statement, 1, CHAR, size).decode() == text
        assert read_in_pieces(statement, 2, CHAR, size | 1).decode() == data.hex().upper()
        assert read_in_pieces(statement, 3, WCHAR, size).decode("utf-16le") == "a\ufffd"


def numeric(precision, scale, number):
    return bytes([precision, scale, number >= 0]) + abs(number).to_bytes(16, "little")


# The column's type and value, the C type and the buffer's size, then the state and the bytes.
CONVERSIONS = [
    ("decimal(38,2)", "-" + "9" * 36 + ".99", NUMERIC, 0, None, numeric(38, 2, 1 - 10**38)),
    ("decimal(7,2)", "12.50", LONG, 0, "01S07", struct.pack("i", 12)),
    ("decimal(7,2)", "12.00", LONG, 0, None, struct.pack("i", 12)),
    ("decimal(7,2)", "123.45", CHAR, 5, "01004", b"123.\0"),
    ("decimal(7,2)", "123.45", CHAR, 3, "22003", b""),
    ("bigint", -(2**63), BIGINT, 0, None, struct.pack("q", -(2**63))),
    ("bigint", 2**31, LONG, 0, "22003", b""),
    ("bigint", 12345, WCHAR, 10, "22003", b""),
    ("int", -1, UTINYINT, 0, "22003", b""),
    ("int", 2, BIT, 0, "22003", b""),
    ("int", 7, DEFAULT, 0, None, struct.pack("i", 7)),
    ("int", 7, DATE, 0, "07006", b""),
    ("double", 1e300, FLOAT, 0, "22003", b""),
    ("double", float("nan"), LONG, 0, "22003", b""),
    ("double", 1e21, CHAR, 30, None, b"1e+21\0"),
    ("double", -0.0, CHAR, 30, None, b"-0.0\0"),
    ("string", " 18446744073709551615 ", UBIGINT, 0, None, b"\xff" * 8),
    ("string", "1.5e3", SHORT, 0, None, struct.pack("h", 1500)),
    ("string", "1x", DOUBLE, 0, "22018", b""),
    ("string", "2001-02-29", DATE, 0, "22018", b""),
    ("timestamp", "2001-02-03 04:05:06.000000007", TIMESTAMP, 0, None, struct.pack("6hI", 2001, 2, 3, 4, 5, 6, 7)),
    ("timestamp", "2001-02-03 04:05:06", DATE, 0, "01S07", struct.pack("3h", 2001, 2, 3)),
    ("timestamp", "2001-02-03 04:05:06", TIME, 0, None, struct.pack("3h", 4, 5, 6)),
    ("binary", b"1", LONG, 0, "07006", b""),
    ("int", 7, BINARY, 4, None, struct.pack("i", 7)),
    ("int", 7, BINARY, 3, "22003", b""),
    ("boolean", True, BINARY, 1, None, b"\1"),
    ("decimal(7,2)", "1.50", BINARY, 4, None, b"1.50"),
    ("decimal(7,2)", "1.50", BINARY, 3, "22003", b""),
    ("date", "2001-02-03", BINARY, 6, None, struct.pack("3h", 2001, 2, 3)),
    ("binary", b"\xab\xcd", CHAR, 4, "01004", b"AB\0"),
    ("double", -0.5, BIT, 0, "22003", b""),
    ("double", -0.5, UTINYINT, 0, "01S07", b"\0"),
    ("double", -0.5, NUMERIC, 0, "01S07", numeric(38, 0, 0)),
    ("string", "0x10", DOUBLE, 0, "22018", b""),
    ("string", "1\0002", DOUBLE, 0, "22018", b""),
    ("date", "2001-02-03", TIME, 0, "07006", b""),
    ("string", "2001-02-03", TIME, 0, "22018", b""),
    ("string", "04:05:06", DATE, 0, "22018", b""),
    ("string", "2001-02-03 04:05:06.0000000079", TIMESTAMP, 0, "01S07", struct.pack("6hI", 2001, 2, 3, 4, 5, 6, 7)),
    ("int", None, LONG, 0, "22002", b""),
]


def test_conversions():
    with result_of([("c", case[0]) for case in CONVERSIONS], [[case[1] for case in CONVERSIONS]]) as statement:
        statement.SQLFetch()
        for column, (*case, c_type, size, state, expected) in enumerate(CONVERSIONS, 1):
            room = buffer(64)
            status = statement.SQLGetData(column, c_type, room, size, None)
            assert (statement.state() if status else None, room.raw) == (state, expected.ljust(64, b"\0")), case


def test_a_time_read_as_a_timestamp_is_of_today():
    with result_of([("t", "string")], [("04:05:06",)]) as statement:
        room, before = buffer(16), date.today()
        assert statement.SQLFetch() == statement.SQLGetData(1, TIMESTAMP, room, 0, None) == SUCCESS
    fields = struct.unpack("6hI", room.raw)
    assert before <= date(*fields[:3]) <= date.today() and fields[3:] == (4, 5, 6, 0)


def test_a_block_fails_when_every_row_does():
    with result_of([("a", "string"), ("b", "string")], [("1.5", "x"), ("99999", "1")]) as statement:
        statuses, cells = (c_ushort * 3)(), [(c_short * 3)(), (c_short * 3)()]
        statement.SQLSetStmtAttr(ROW_ARRAY_SIZE, 3, 0)
        statement.SQLSetStmtAttr(ROW_STATUS, statuses, 0)
        for number, data in enumerate(cells, 1):
            statement.SQLBindCol(number, SHORT, data, 0, None)
        assert statement.SQLFetch() == ERROR
        assert [state for state, _ in statement.diagnostics()] == ["22018", "01S07", "22003"]


def test_descriptors():
    with result_of([("t.price", "decimal(7,2)")], [("1.50",)]) as statement:
        described, own = c_void_p(), Handle(DESCRIPTOR, statement.connection)
        statement.SQLGetStmtAttr(RESULT_DESCRIPTOR, byref(described), 0, None)
        name, number = buffer(20), c_short()
        assert call("SQLGetDescField", described, 1, NAME, name, 20, None) == SUCCESS and name.value == b"price"
        assert call("SQLGetDescField", described, 2, NAME, name, 20, None) == NO_DATA
        assert call("SQLSetDescField", described, 1, SCALE, 1, 0) == ERROR
        assert call("SQLCopyDesc", described, own) == SUCCESS
        for field, expected in [(COUNT, 1), (PRECISION, 7), (SCALE, 2)]:
            assert own.SQLGetDescField(1, field, byref(number), 0, None) == SUCCESS and number.value == expected

        value = buffer(19)
        assert own.SQLSetDescRec(1, NUMERIC, 0, 19, 10, 4, value, None, None) == SUCCESS
        assert statement.SQLSetStmtAttr(ROW_DESCRIPTOR, own, 0) == SUCCESS
        assert statement.SQLFetch() == SUCCESS and value.raw == numeric(10, 4, 15000)
        assert own.SQLSetDescField(1, SCALE, 1, 0) == SUCCESS
        assert statement.SQLGetData(1, FROM_DESCRIPTOR, value, 0, None) == SUCCESS and value.raw == numeric(10, 1, 15)
        own.free()
        assert statement.SQLFetch() == NO_DATA


def test_a_row_limit_and_an_attribute_that_cannot_change():
    with MockHive(lambda sql: Answer([("n", "int")], [(1,)] * 5)) as mock, raw_statement(mock.url) as statement:
        assert statement.SQLSetStmtAttr(CURSOR_TYPE, 2, 0) == WITH_INFO and statement.state() == "01S02"
        statement.SQLSetStmtAttr(MAX_ROWS, 2, 0)
        statement.SQLExecDirect(b"select ?", NUL_TERMINATED)
        assert [statement.SQLFetch() for _ in range(3)] == [SUCCESS, SUCCESS, NO_DATA]
        assert mock.statements == ["select ?"]


@pytest.mark.parametrize("sql, columns", [(b"/* a */ (select 1)", 1), (b"with a as (select 1) insert into t", 0)])
def test_describing_a_prepared_statement_changes_nothing(sql, columns):
    with MockHive(lambda sql: Answer([("n", "int")], [(1,)])) as mock, raw_statement(mock.url) as statement:
        count = c_short()
        statement.SQLPrepare(sql, NUL_TERMINATED)
        assert statement.SQLNumResultCols(byref(count)) == SUCCESS and count.value == len(mock.statements) == columns
        assert statement.SQLExecute() == statement.SQLFetch() == SUCCESS and len(mock.statements) == 1


def test_rows_that_were_made_to_describe_a_statement_are_not_served_after_a_change():
    with MockHive(lambda sql: Answer([("n", "int")], [(1,)])) as mock, raw_statement(mock.url) as statement:
        statement.SQLPrepare(b"select", NUL_TERMINATED)
        statement.SQLNumResultCols(byref(c_short()))
        Handle(STATEMENT, statement.connection).SQLExecDirect(b"insert", NUL_TERMINATED)
        assert statement.SQLExecute() == SUCCESS and mock.statements == ["select", "insert", "select"]


@pytest.mark.parametrize("sql_type, bits", [(pyodbc.SQL_TINYINT, 8), (pyodbc.SQL_INTEGER, 32), (pyodbc.SQL_BIGINT, 64)])
def test_an_integer_that_its_parameter_s_type_cannot_hold_is_not_sent(sql_type, bits):
    limit = 2 ** (bits - 1)
    with MockHive() as mock, raw_statement(mock.url) as statement:
        for number in (-limit - 1, -limit, limit - 1, limit):
            text = buffer(str(number).encode())
            statement.SQLBindParameter(1, 1, CHAR, sql_type, 0, 0, text, 0, None)
            assert statement.SQLExecDirect(b"?", NUL_TERMINATED) == SUCCESS or statement.state() == "22001"
    assert mock.statements == [f"({-limit})", str(limit - 1)]


def test_arrays_of_parameters_and_data_sent_in_pieces():
    script = {"insert (-2), NULL": Answer(error="refused")}.get
    with MockHive(script) as mock, raw_statement(mock.url) as statement:
        numbers, lengths, statuses, token = (
            (c_int * 3)(1, -2, 3),
            (c_long * 3)(-2, NULL, NULL),
            (c_ushort * 3)(),
            c_void_p(),
        )
        statement.SQLPrepare(b"insert ?, ?", NUL_TERMINATED)
        statement.SQLBindParameter(1, 1, LONG, pyodbc.SQL_INTEGER, 0, 0, numbers, 0, None)
        assert statement.SQLExecute() == ERROR and statement.state() == "07002"
        statement.SQLBindParameter(2, 1, CHAR, pyodbc.SQL_VARCHAR, 0, 0, c_void_p(77), 0, lengths)
        statement.SQLSetStmtAttr(PARAMETER_SETS, 3, 0)
        statement.SQLSetStmtAttr(PARAMETER_STATUS, statuses, 0)
        statement.SQLSetStmtAttr(PARAMETERS_PROCESSED, byref(processed := c_long()), 0)
        assert statement.SQLExecute() == statement.SQLParamData(byref(token)) == NEED_DATA and token.value == 77
        assert processed.value == 1
        assert statement.SQLPutData(b"it'", 3) == statement.SQLPutData(b"s", NUL_TERMINATED) == SUCCESS
        assert statement.SQLParamData(byref(token)) == ERROR
    assert mock.statements == ["insert 1, 'it\\u0027s'", "insert (-2), NULL"]
    assert list(statuses) == [0, 5, 7]  # success, error, unused


@pytest.mark.parametrize(
    "sql_type", [pyodbc.SQL_INTEGER, pyodbc.SQL_DECIMAL, pyodbc.SQL_DOUBLE, DATE, pyodbc.SQL_BINARY]
)
def test_text_that_is_not_of_its_parameter_s_type_is_not_sent(sql_type):
    with MockHive() as mock, raw_statement(mock.url) as statement:
        text = buffer(b"1 or 1=1")
        statement.SQLBindParameter(1, 1, CHAR, sql_type, 9, 0, text, 0, None)
        assert statement.SQLExecDirect(b"select ?", NUL_TERMINATED) == ERROR and statement.state() == "22018"
        assert not mock.statements


MOMENT = struct.pack("6hI", 2001, 2, 3, 4, 5, 6, 0)
# The C type, the bytes and any length, the SQL type, then the state or what is sent.
PARAMETERS = [
    (CHAR, b"1.5", None, pyodbc.SQL_INTEGER, "22001"),
    (CHAR, b"2", None, pyodbc.SQL_BIT, "22003"),
    (LONG, struct.pack("i", 300), None, pyodbc.SQL_TINYINT, "22003"),
    (LONG, struct.pack("i", 12), None, pyodbc.SQL_BINARY, "07006"),
    (LONG, struct.pack("i", 12), None, DATE, "07006"),
    (LONG, struct.pack("i", 12), -5, pyodbc.SQL_INTEGER, "07S01"),  # SQL_DEFAULT_PARAM
    (CHAR, b"a", -9, pyodbc.SQL_VARCHAR, "HY090"),
    (TIMESTAMP, MOMENT, None, DATE, "22008"),
    (TIMESTAMP, MOMENT, None, pyodbc.SQL_DECIMAL, "07006"),
    (TIMESTAMP, MOMENT, None, TIME, "CAST('04:05:06' AS STRING)"),
    (TIMESTAMP, MOMENT[:12] + struct.pack("I", 10**9), None, TIMESTAMP, "22007"),
    (DATE, MOMENT, None, TIME, "07006"),
    (DATE, MOMENT, None, TIMESTAMP, "CAST('2001-02-03 00:00:00' AS TIMESTAMP)"),
    (DATE, struct.pack("3h", 2001, 2, 30), None, DATE, "22007"),
    (DATE, struct.pack("3h", 2001, 2, 30), None, pyodbc.SQL_VARCHAR, "22008"),
    (CHAR, b"{d '2001-02-03'}", None, DATE, "CAST('2001-02-03' AS DATE)"),
    (CHAR, b"25:00:00", None, TIME, "22018"),
]


def test_conversions_of_parameters():
    with MockHive() as mock, raw_statement(mock.url) as statement:
        for c_type, data, length, sql_type, expected in PARAMETERS:
            room, indicator = buffer(data), c_long(length or len(data))
            statement.SQLBindParameter(1, 1, c_type, sql_type, 0, 0, room, 0, byref(indicator))
            failed = statement.SQLExecDirect(b"?", NUL_TERMINATED)
            assert (statement.state() if failed else mock.statements[-1]) == expected, data


@pytest.mark.parametrize(
    "sql, count, status", [(b"/* a */ UPDATE t", 0, NO_DATA), (b"delete", 1, SUCCESS), (b"insert", 0, SUCCESS)]
)
def test_an_update_that_finds_no_row_gives_no_data(sql, count, status):
    with MockHive(lambda _: Answer(modified=count)) as mock, raw_statement(mock.url) as statement:
        counted = c_long()
        assert statement.SQLExecDirect(sql, NUL_TERMINATED) == status
        assert statement.SQLRowCount(byref(counted)) == SUCCESS and counted.value == count
        mr3ctl("sql", "--url", mock.url, "-e", sql.decode())


def test_markers_in_quotes_and_comments_are_text():
    with MockHive() as mock, connect(mock.url) as connection:
        connection.execute("""'\\'?' "?" `?\\` r'\\' /*?*/ --?\nlimit?and ?,?""", 5, Decimal("1E+2"), date(2001, 2, 3))
    casts = "CAST('100' AS DECIMAL(3,0)),CAST('2001-02-03' AS DATE)"
    assert mock.statements == [f"""'\\'?' "?" `?\\` r'\\' /*?*/ --?\nlimit 5 and {casts}"""]


def test_a_rollback_fails_only_when_it_would_have_undone_something():
    with MockHive() as mock, connect(mock.url) as connection:
        connection.autocommit = False
        connection.execute("select 1").rollback()
        connection.execute("insert 1").commit()
        connection.rollback()
        with pytest.raises(pyodbc.Error, match="HYC00.*nothing was rolled back"):
            connection.execute("insert 2").rollback()


def test_information_and_types():
    with MockHive(product=("Apache Hive", "3.1.3")) as mock, connect(mock.url, UID="me") as connection:
        expected = {
            pyodbc.SQL_DBMS_VER: "3.1.3",
            pyodbc.SQL_DRIVER_ODBC_VER: "03.80",
            pyodbc.SQL_USER_NAME: "me",
            pyodbc.SQL_IDENTIFIER_QUOTE_CHAR: "`",
            pyodbc.SQL_NULL_COLLATION: 1,
            pyodbc.SQL_MAX_IDENTIFIER_LEN: 128,
            pyodbc.SQL_GETDATA_EXTENSIONS: 15,
            pyodbc.SQL_COLUMN_ALIAS: True,
        }
        assert {what: connection.getinfo(what) for what in expected} == expected
        types = connection.cursor().getTypeInfo().fetchall()
        assert [row.data_type for row in types] == sorted(row.data_type for row in types)
        assert [(row.type_name, row.column_size) for row in types if row.data_type == pyodbc.SQL_DECIMAL] == [
            ("DECIMAL", 38)
        ]


def test_a_data_source_in_odbc_ini(tmp_path):
    with MockHive(lambda sql: Answer([("n", "int")], [(7,)])) as mock:
        source = (
            f"[hive]\nDriver={DRIVER}\nHOST=127.0.0.1\nPORT={mock.port}\nSchema=d\nUID=old\nAuthMech=3\nVendorOnly=1\n"
        )
        (tmp_path / "odbc.ini").write_text(source)
        for program in ("isql", "iusql"):
            command, env = (
                [program, "hive", "me", "secret", "-b"],
                environment(ODBCINI=tmp_path / "odbc.ini", **DRIVER_HOST),
            )
            assert (
                "7"
                in subprocess.run(command, input="select\n", env=env, capture_output=True, text=True, check=True).stdout
            )
    assert mock.logins == [("me", "secret")] * 2 and mock.sessions == [{"use:database": "d"}] * 2


def test_a_value_that_unixodbc_would_cut_short_is_refused(tmp_path):
    with MockHive() as mock:
        (tmp_path / "odbc.ini").write_text(f"[hive]\nDriver={DRIVER}\nURL={mock.url}{';' * 1000}ssl=true\n")
        result = mr3ctl("sql", "--dsn", "hive", "-e", "q", env={"ODBCINI": tmp_path / "odbc.ini"}, status=2)
        assert "URL is longer than the limit" in result.stderr and not mock.logins
        mr3ctl("sql", "--url", f"{mock.url};password={'p' * 60000}", "-e", "q")
        assert mock.logins == [("anonymous", "p" * 60000)]


class Progress(Structure):
    _fields_ = [
        ("share", c_double),
        *((name, c_long) for name in ("tasks", "completed", "running", "failed", "killed")),
    ]


class Facts(Structure):
    _fields_ = [
        *((name, c_double) for name in ("compile", "execute", "fetch")),
        ("id", c_char * 128),
        ("progress", Progress),
    ]


@pytest.mark.parametrize("transport", ["plain", "http"])
def test_progress_and_facts(transport):
    shares = []
    report = CFUNCTYPE(None, POINTER(Progress), c_void_p)(lambda progress, _: shares.append(progress[0].share))

    class Watcher(Structure):
        _fields_ = [("report", type(report)), ("context", c_void_p)]

    answer = Answer(compile_seconds=0.1, seconds=1.5, tasks=(8, 1, 2))
    with MockHive(lambda sql: answer, transport, hold=0.1) as mock, raw_statement(mock.url) as statement:
        facts = Facts()
        assert statement.SQLSetStmtAttr(WATCHER, byref(Watcher(report)), -4) == SUCCESS
        assert statement.SQLExecDirect(b"q", NUL_TERMINATED) == SUCCESS
        assert statement.SQLGetStmtAttr(FACTS, byref(facts), sizeof(facts), None) == SUCCESS
    assert (
        0.5 in shares
        and facts.id.startswith(b"mock_")
        and facts.compile >= 0.1
        and facts.compile + facts.execute >= 1.6
    )
    assert (facts.progress.completed, facts.progress.failed, facts.progress.killed) == (8, 1, 2)

"""What the driver makes of a program's statement: escapes, a final semicolon, and the types of its parameters."""

from ctypes import byref, c_long, c_short
from ctypes import create_string_buffer as buffer
from datetime import datetime
from decimal import Decimal

import pyodbc
import pytest
from support.harness.odbc import connect
from support.harness.raw_odbc import ERROR, NUL_TERMINATED, SUCCESS, WITH_INFO, raw_statement
from support.mocks.hive import Answer, MockHive

NOSCAN, CHAR = 2, 1

TRANSLATED = [
    ("select 1;", "select 1"),
    ("select 1 ; ; -- done;\r\n/* ; */", "select 1 "),
    ("set a=/landing/*;\n", "set a=/landing/*"),
    ("select{d'2001-02-03'}x", "select DATE '2001-02-03' x"),
    (
        "select { TS /* c */ '2001-02-03 04:05:06.7' }, {t '04:05:06'}",
        "select TIMESTAMP '2001-02-03 04:05:06.7', '04:05:06'",
    ),
    ("select {d '${day}'}", "select DATE '${day}'"),
    ("select {fn ucase({fn left('a,}',f(1,${n}))})}", "select ucase(substr('a,}', 1,f(1,${n})))"),
    ("select {fn CONVERT(a, sql_bigint)}", "select CAST(a AS BIGINT)"),
    ("select {interval '1' day}", "select INTERVAL '1' day"),
    ("from {oj a left outer join b on (x)}", "from  a left outer join b on (x)"),
    ("where a like 'x' {escape '\\'} and b like 'y' {escape '!'}", "where a like 'x'  and b like 'y' ESCAPE '!'"),
]
UNTOUCHED = [
    "select '{d ''x''};', \"{fn a()};\", `{ts};` /* {fn /* nested */ a()} */ -- {oj ;",
    "select ${d}, ${fn}, {other}",
    "select 1; select 2",
    "select 'never closed;",
    "set a={d 'x'} \\;",
]
REFUSED = [
    ("select {d '2001-02-30'}", "no valid date"),
    ("select {d '2001-02-03 04:05:06'}", "no valid date"),
    ("select {d 5}", "needs a string"),
    ("select {fn now()", "closing brace"),
    ("select {fn abs(1}", "parenthesis"),
    ("select {fn convert(a, SQL_DECIMAL)}", "write CAST"),
    ("select {fn abs(1\0+ 2)}", "NUL character"),
    ("{call p(1)}", "no stored procedures"),
    ("select " + "{fn abs(" * 100000, "more than 64 deep"),
]


def test_escapes_and_a_final_semicolon_are_translated_and_nothing_else():
    with MockHive() as mock, connect(mock.url) as connection:
        for given, sent in TRANSLATED + [(sql, sql) for sql in UNTOUCHED]:
            connection.execute(given)
            assert mock.statements[-1] == sent


def test_a_bad_escape_is_refused_before_anything_is_sent():
    with MockHive() as mock, connect(mock.url) as connection:
        for sql, cause in REFUSED:
            with pytest.raises(pyodbc.ProgrammingError, match=cause):
                connection.execute(sql)
    assert not mock.statements


def test_parameters_inside_escapes_keep_their_order_and_are_not_scanned():
    with MockHive() as mock, connect(mock.url) as connection:
        connection.execute("select {fn mod(?,?)} like ? {escape '\\'}, ?;", 7, 2, "{fn now()}", 3)
    assert mock.statements == ["select ((7) % (2)) like '{fn now()}' , 3"]


def test_noscan_sends_the_text_as_it_is():
    with MockHive() as mock, raw_statement(mock.url) as statement:
        assert statement.SQLSetStmtAttr(NOSCAN, 1, 0) == SUCCESS
        assert statement.SQLExecDirect(b"select {fn now()}, 'a''b';", NUL_TERMINATED) == SUCCESS
    assert mock.statements == ["select {fn now()}, 'a''b';"]


@pytest.mark.parametrize(
    "sql, status", [("select 'O''Brien'", WITH_INFO), ("select '', 'a\\'', \"''\" -- ''''", SUCCESS)]
)
def test_a_doubled_quote_is_sent_with_a_warning(sql, status):
    with MockHive() as mock, raw_statement(mock.url) as statement:
        assert statement.SQLExecDirect(sql.encode(), NUL_TERMINATED) == status
    assert mock.statements == [sql]


@pytest.mark.parametrize("product, name", [("Apache Hive", "Hive"), ("Spark SQL", "Spark SQL")])
def test_hive_has_the_name_that_r_knows(product, name):
    with MockHive(product=(product, "4.0.1")) as mock, connect(mock.url) as connection:
        assert connection.getinfo(pyodbc.SQL_DBMS_NAME) == name


def table_of(*types):
    """A script in which any table has columns of these types."""
    return lambda sql: Answer([("c", kind) for kind in types]) if sql.endswith("LIMIT 0") else None


INT, DECIMAL, TEXT, BIGINT = (4, 10, 18), (3, 7, 2), (12, 0, 18), (-5, 19, 18)


@pytest.mark.parametrize(
    "sql, lookup, expected",
    [
        ("INSERT INTO d.`t` VALUES (?, ?, 1), (f(?, 2), ? + 1, ?)", "* FROM d.`t`", [INT, DECIMAL, TEXT, TEXT, INT]),
        ("insert /* ? */ overwrite table t (a, b, c) values (0, ?, 0)", "a, b, c FROM t", [DECIMAL]),
        ("insert into t partition (p = ?) values (?, ?, ?)", "* FROM t", [TEXT, INT, DECIMAL, TEXT]),
        ("insert into t select ?", None, [TEXT]),
        ("select ? from t where a = ? limit ?, ?", None, [TEXT, TEXT, BIGINT, BIGINT]),
    ],
)
def test_parameters_are_described_without_running_the_statement(sql, lookup, expected):
    with MockHive(table_of("int", "decimal(7,2)", "int")) as mock, raw_statement(mock.url) as statement:
        statement.SQLPrepare(sql.encode(), NUL_TERMINATED)
        for number, description in enumerate(expected, 1):
            fields = c_short(), c_long(), c_short()
            assert statement.SQLDescribeParam(number, *map(byref, fields), None) == SUCCESS
            assert tuple(field.value for field in fields) == description
        assert statement.SQLDescribeParam(len(expected) + 1, None, None, None, None) == ERROR
        assert not mock.operations
    assert mock.statements == ([f"SELECT {lookup} LIMIT 0"] if lookup else [])


def test_fast_executemany_sends_whole_values_when_the_table_cannot_be_read():
    def script(sql):
        return Answer(compile_error="Permission denied") if sql.startswith("SELECT") else None

    row = (datetime(2001, 2, 3, 3, 4, 5, 678901), Decimal("1.25"), "é" * 5000, 7, b"\xff", True, None)
    with MockHive(script) as mock, connect(mock.url) as connection:
        cursor = connection.cursor()
        cursor.fast_executemany = True
        cursor.executemany("insert into t values (?, ?, ?, ?, ?, ?, ?)", [row, row])
    typed = "CAST('2001-02-03 03:04:05.678901000' AS TIMESTAMP), CAST('1.25' AS DECIMAL(3,2))"
    assert mock.statements[1:] == [f"insert into t values ({typed}, '{'é' * 5000}', 7, unhex('FF'), TRUE, NULL)"] * 2


@pytest.mark.parametrize(
    "kind, good, bad",
    [
        ("int", [2**31 - 1, "12", 3.0], [2**31, "abc", "", 1.5]),
        ("decimal(4,2)", [Decimal("-99.99"), 0.1 + 0.2, 99], [100, Decimal("99.999"), "1,5"]),
        ("varchar(2)", ["é😀", "ab  ", 12], ["abc", 123]),
        ("boolean", [True, 0, "FALSE"], ["no", 2]),
        ("date", ["2000-02-29", datetime(2001, 2, 3)], ["2001-02-29", "03/02/2001"]),
    ],
)
def test_a_value_that_hive_would_store_as_another_is_refused(kind, good, bad):
    with MockHive(table_of(kind)) as mock, connect(mock.url) as connection:
        cursor, sql = connection.cursor(), "insert into t values (?)"
        for value in good:
            cursor.execute(sql, value)
        for value in bad:
            with pytest.raises(pyodbc.DataError, match="parameter 1 .* its column"):
                cursor.execute(sql, value)
    assert len(mock.statements) == 1 + len(good)


@pytest.mark.parametrize(
    "sql, lookup, sent",
    [
        (
            "select * from a join b on (x) where a.id = ? and (`s` <> ?)",
            "a.id, `s` FROM a join b on (x)",
            ["7", "'07'"],
        ),
        ("delete from t where not id in (?, 1) or s between ? and 9", "id, s FROM t", ["7", "'07'"]),
        ("update t set s = ? where id >= ?", "id FROM t", ["'07'", "7"]),
        ("select 1 from t where id = ? + 1 and f(id) = ?", None, ["'07'", "'07'"]),
        ("select 1 from t where a in (select a from u where id = ?) union select ?", None, ["'07'", "'07'"]),
    ],
)
def test_a_number_in_text_is_sent_as_a_number_only_to_meet_a_bigint(sql, lookup, sent):
    with MockHive(table_of("bigint", "string")) as mock, raw_statement(mock.url) as statement:
        text = buffer(b"07")
        for number in (1, 2):
            statement.SQLBindParameter(number, 1, CHAR, pyodbc.SQL_VARCHAR, 0, 0, text, 0, None)
        assert statement.SQLExecDirect(sql.encode(), NUL_TERMINATED) == SUCCESS
    assert mock.statements == [f"SELECT {lookup} LIMIT 0"] * bool(lookup) + [sql.replace("?", "{}").format(*sent)]

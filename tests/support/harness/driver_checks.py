"""What must hold for the driver on any real server. Each check takes the server's URL."""

import math
from datetime import date, datetime
from decimal import Decimal

import pyodbc
import pytest

from support.harness.odbc import connect, isql, refusal, rows

WIDEST = "-1234567890123456789012345678.0123456789"
UNICODE = "aé한😀"

# The expression, what pyodbc gives, and what isql prints.
VALUES = [
    ("true", True, "1"),
    ("cast(-128 as tinyint)", -128, "-128"),
    ("cast(-32768 as smallint)", -32768, "-32768"),
    ("cast(2147483647 as int)", 2147483647, "2147483647"),
    ("cast('-9223372036854775808' as bigint)", -(2**63), "-9223372036854775808"),
    ("cast(1.1 as float)", 1.1, "1.1"),
    ("cast('0.30000000000000004' as double)", 0.1 + 0.2, "0.30000000000000004"),
    ("cast('-Infinity' as double)", -math.inf, "-Infinity"),
    (f"cast('{WIDEST}' as decimal(38,10))", Decimal(WIDEST), WIDEST),
    ("cast(1.5 as decimal(7,2))", Decimal("1.50"), "1.50"),
    (f"'{UNICODE}'", UNICODE, UNICODE),
    ("''", "", ""),
    ("cast('ab' as varchar(5))", "ab", "ab"),
    ("cast('abc' as char(3))", "abc", "abc"),
    ("unhex('00FF41')", b"\x00\xffA", "00FF41"),
    ("date '1999-12-31'", date(1999, 12, 31), "1999-12-31"),
    ("timestamp '2001-02-03 04:05:06.12'", datetime(2001, 2, 3, 4, 5, 6, 120000), "2001-02-03 04:05:06.12"),
    ("array(1, null)", "[1,null]", "[1,null]"),
    ("map('k', 2)", '{"k":2}', '{"k":2}'),
    ("named_struct('a', 'b')", '{"a":"b"}', '{"a":"b"}'),
    ("interval '1-2' year to month", "1-2", "1-2"),
    ("interval '1 02:03:04' day to second", "1 02:03:04.000000000", "1 02:03:04.000000000"),
]
NULL_TYPES = "boolean tinyint smallint int bigint float double decimal(7,2) string binary date timestamp".split()


def check_every_type(url):
    expressions, values, printed = zip(*VALUES, strict=True)
    sql = "select " + ", ".join(expressions)
    with connect(url) as connection:
        assert rows(connection, sql) == [values]
    assert isql(url, sql) == ["|".join(printed)]


def check_nulls(url):
    sql = "select null, " + ", ".join(f"cast(null as {kind})" for kind in NULL_TYPES)
    with connect(url) as connection:
        assert rows(connection, sql) == [(None,) * (len(NULL_TYPES) + 1)]
    assert isql(url, sql) == ["|" * len(NULL_TYPES)]


def check_long_unicode(url):
    with connect(url) as connection:
        for c_type, encoding in [(pyodbc.SQL_CHAR, "utf-8"), (pyodbc.SQL_WCHAR, "utf-16le")]:
            connection.setdecoding(pyodbc.SQL_CHAR, encoding=encoding, ctype=c_type)
            assert rows(connection, f"select repeat('{UNICODE}', 50000)") == [(UNICODE * 50000,)]
    assert isql(url, f"select repeat('{UNICODE}', 5000)", "-L60000") == [UNICODE * 5000]


def check_parameters(url):
    texts = [
        "it's",
        "\\",
        "\\' or 1=1 --",
        "${system:user.name}",
        'a;b\n-- c\t"d" `e` */ ?',
        "\\u0041%_",
        UNICODE * 9000,
    ]
    others = [None, True, -5, 2**62, 1e-300, Decimal(WIDEST), Decimal("0.00"), b"\0'\xff", date(2000, 2, 29)]
    values = (*texts, *others, datetime(2001, 2, 3, 4, 5, 6, 789012))
    with connect(url) as connection:
        assert rows(connection, "select " + ", ".join("?" * len(values)), *values) == [values]
        assert rows(connection, "select 1-?, '?' /* ? */, ? -- ?\n", -1, "x") == [(2, "?", "x")]


ESCAPES = [
    ("{d '2001-02-03'}", date(2001, 2, 3)),
    ("{ts '2001-02-03 04:05:06.7'}", datetime(2001, 2, 3, 4, 5, 6, 700000)),
    ("{fn LENGTH(' é  ')} + {fn CHAR_LENGTH('a ')}", 4),
    ("{fn CONCAT({fn LEFT('abc', 2)}, {fn RIGHT('def', 2)})}", "abef"),
    ("{fn CONCAT({fn RIGHT('a', 0)}, {fn RIGHT('b', 9)})}", "b"),
    ("{fn UCASE({fn CHAR(97)})}", "A"),
    ("{fn LOCATE('a', 'aba', 2)}", 3),
    ("2 * {fn MOD(-7, 1 + 2)}", -2),
    ("{fn LOG(1)} + {fn ROUND({fn COT(1)}, 2)}", 0.64),
    ("{fn IFNULL(null, 5)}", 5),
    ("{fn CONVERT('12', SQL_INTEGER)}", 12),
    ("{fn DAYNAME({d '2001-02-03'})}", "Saturday"),
    ("{fn MONTHNAME({d '2001-02-03'})}", "February"),
    ("{fn DAYOFWEEK({d '2001-02-03'})}", 7),
    ("{fn DAYOFYEAR({d '2001-02-03'})}", 34),
    ("{fn WEEK({d '2001-02-03'})}", 5),
    ("{fn CURDATE()} = {fn CONVERT({fn NOW()}, SQL_DATE)}", True),
    ("{fn LENGTH({fn CURTIME()})}", 8),
    ("{fn DATABASE()}", "default"),
    ("'a_' like 'a\\_' {escape '\\'} and 'ab' not like 'a\\_' {escape '\\'}", True),
]


def check_escapes(url):
    expressions, values = zip(*ESCAPES, strict=True)
    with connect(url) as connection:
        assert rows(connection, f"select {', '.join(expressions)};") == [values]


def check_names_with_dots(url):
    aliases = "select 1 as `v1.2`, 2 as `v2.2`"
    with connect(url) as connection:
        for sql in (aliases, f"select * from ({aliases}) v1", f"select * from ({aliases}) `a.b`"):
            assert [column[0] for column in connection.execute(sql).description] == ["v1.2", "v2.2"]


def check_catalog(url, database):
    with connect(url, Schema=database) as connection:
        cursor = connection.execute("create table a_b (id int, price decimal(7,2), code varchar(9), tags array<int>)")
        cursor.execute("create view axb as select id from a_b")
        found = [tuple(row)[1:4] for row in cursor.tables(schema=database)]
        assert found == [(database, "a_b", "TABLE"), (database, "axb", "VIEW")]
        assert [row.table_name for row in cursor.tables(schema=database, tableType="'VIEW'")] == ["axb"]
        assert database in [row.table_schem for row in cursor.tables(catalog="", schema="%", table="")]
        columns = cursor.columns(schema=database, table="a\\_b").fetchall()
        assert [(c.column_name, c.data_type, c.column_size, c.ordinal_position) for c in columns] == [
            ("id", pyodbc.SQL_INTEGER, 10, 1),
            ("price", pyodbc.SQL_DECIMAL, 7, 2),
            ("code", pyodbc.SQL_VARCHAR, 9, 3),
            ("tags", pyodbc.SQL_VARCHAR, 0, 4),
        ]
        assert columns[1].decimal_digits == 2
        assert cursor.primaryKeys("a_b").fetchall() == cursor.statistics("a_b").fetchall() == []
        assert [column[0] for column in cursor.execute("select * from axb").description] == ["id"]


def check_errors(url):
    failures = [("selec 1", "42000"), ("select * from no_such_table", "42S02"), ("select nope", "42S22")]
    with connect(url) as connection:
        for sql, state in failures:
            with pytest.raises(pyodbc.Error) as raised:
                connection.execute(sql)
            assert raised.value.args[0] == state
        assert rows(connection, "select 1") == [(1,)]
    assert refusal(url, Schema="no_such_database")[0] == "3D000"


CHECKS = [
    check_every_type,
    check_nulls,
    check_long_unicode,
    check_parameters,
    check_escapes,
    check_names_with_dots,
    check_errors,
]

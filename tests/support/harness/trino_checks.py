"""What must hold for the driver on both Trino and Presto. Each check takes the URL of a server, without a path,
that has the catalogs tpcds and memory."""

import json
import math
import threading
import time
from datetime import date, datetime
from datetime import time as time_of_day
from decimal import Decimal

import pyodbc
import pytest

from support.harness.driver_checks import ESCAPES, UNICODE, WIDEST
from support.harness.odbc import connect, isql, query, refusal, rows
from support.harness.product import mr3ctl

ENDLESS = "select count(*) from tpcds.sf100000.store_sales"

# The expression, what pyodbc gives, and what isql prints.
VALUES = [
    ("true", True, "1"),
    ("false", False, "0"),
    ("cast(-128 as tinyint)", -128, "-128"),
    ("cast(-32768 as smallint)", -32768, "-32768"),
    ("2147483647", 2147483647, "2147483647"),
    ("cast('-9223372036854775808' as bigint)", -(2**63), "-9223372036854775808"),
    ("9007199254740993", 2**53 + 1, "9007199254740993"),
    ("real '1.1'", 1.1, "1.1"),
    ("0.30000000000000004e0", 0.1 + 0.2, "0.30000000000000004"),
    ("-infinity()", -math.inf, "-Infinity"),
    (f"decimal '{WIDEST}'", Decimal(WIDEST), WIDEST),
    ("cast(1.5 as decimal(7,2))", Decimal("1.50"), "1.50"),
    ("cast(0 as decimal(20,10))", Decimal("0.0000000000"), "0.0000000000"),
    ("decimal '-0.0000000005'", Decimal("-0.0000000005"), "-0.0000000005"),
    (f"'{UNICODE}'", UNICODE, UNICODE),
    ("''", "", ""),
    ("'\"\\/' || chr(9)", '"\\/\t', '"\\/\t'),
    ("cast('ab' as char(3))", "ab ", "ab "),
    ("X'00FF41'", b"\x00\xffA", "00FF41"),
    ("date '1999-12-31'", date(1999, 12, 31), "1999-12-31"),
    ("time '04:05:06.789'", time_of_day(4, 5, 6, 789000), "04:05:06.789"),
    ("timestamp '2001-02-03 04:05:06.123'", datetime(2001, 2, 3, 4, 5, 6, 123000), "2001-02-03 04:05:06.123"),
    ("timestamp '2001-02-03 04:05:06.123 UTC'", "2001-02-03 04:05:06.123 UTC", "2001-02-03 04:05:06.123 UTC"),
    ("interval '1-2' year to month", "1-2", "1-2"),
    ("interval '1 02:03:04' day to second", "1 02:03:04.000", "1 02:03:04.000"),
    ("json '{\"a\": 1}'", '{"a":1}', '{"a":1}'),
    ("ipaddress '127.0.0.1'", "127.0.0.1", "127.0.0.1"),
]
NULL_TYPES = "boolean tinyint int bigint real double decimal(7,2) varchar varbinary date time array(int)".split()


def check_every_type(url):
    expressions, values, printed = zip(*VALUES, strict=True)
    sql = "select " + ", ".join(expressions)
    assert query(url, sql) == [values]
    assert isql(url, sql) == ["|".join(printed)]
    assert math.isnan(query(url, "select nan()")[0][0])
    ((array, mapping),) = query(url, "select array['a]\"', null], map(array['k'], array[2])")
    assert (json.loads(array), json.loads(mapping)) == (['a]"', None], {"k": 2})


def check_nulls(url):
    sql = "select null, " + ", ".join(f"cast(null as {kind})" for kind in NULL_TYPES)
    assert query(url, sql) == [(None,) * (len(NULL_TYPES) + 1)]


def check_many_pages(url):
    numbers = "select a * 1000 + b n from unnest(sequence(0, 199)) s(a), unnest(sequence(0, 999)) t(b)"
    sql = f"select n, if(n % 3 = 0, null, n * 0.5e0), if(n % 7 = 0, null, rpad('é', n % 50, 'x')) from ({numbers})"
    expected = [
        (n, n * 0.5 if n % 3 else None, "é".ljust(n % 50, "x")[: n % 50] if n % 7 else None) for n in range(200000)
    ]
    assert query(url, f"{sql} order by n") == expected
    with connect(url, disableCompression="false") as connection:
        assert rows(connection, f"{sql} order by n") == expected
        cursor = connection.execute(f"{sql} where n < 0")
        assert len(cursor.description) == 3 and cursor.fetchall() == []


def check_parameters(url):
    texts = ["it's", "\\", "\\' or 1=1 --", "${x}", 'a;b\n-- c\t"d" `e` */ ?', "\\u0041%_", "a\0b", UNICODE * 9000]
    numbers = [None, True, -5, 2**62, 1e-300, Decimal(WIDEST), Decimal("0.00"), b"\0'\xff"]
    values = (*texts, *numbers, date(2000, 2, 29), time_of_day(4, 5, 6), datetime(2001, 2, 3, 4, 5, 6, 780000))
    with connect(url) as connection:
        assert rows(connection, "select " + ", ".join("?" * len(values)), *values) == [values]
        assert rows(connection, "select 1-?, '\\', '?' /* ? */, ? -- ?\n", -1, "x") == [(2, "\\", "?", "x")]
        assert rows(connection, "select r_reason_sk from tpcds.sf1.reason order by 1 limit ?", 1) == [(1,)]


def check_escapes(url):
    of_hive_alone = ("LOCATE('a', 'aba', 2)", "CURTIME", "DATABASE")
    cases = [(sql, value) for sql, value in ESCAPES if not any(part in sql for part in of_hive_alone)]
    cases += [("{t '04:05:06'}", time_of_day(4, 5, 6)), ("{fn LOCATE('b', 'aba')}", 2), ("{fn ASCII('ab')}", 97)]
    cases += [("{fn REPEAT('ab', 2)} || {fn SPACE(2)}", "abab  ")]
    expressions, values = zip(*cases, strict=True)
    assert query(url, f"select {', '.join(expressions)};") == [values]


def check_changes_and_their_counts(url):
    with connect(f"{url}/memory/default") as connection:
        cursor = connection.execute("create table changed (n bigint, s varchar(3))")
        assert cursor.description is None
        assert cursor.execute("insert into changed values (1, 'a'), (?, ?)", 2, "b'").rowcount == 2
        assert cursor.description is None
        assert rows(connection, "select * from changed order by n") == [(1, "a"), (2, "b'")]


def check_the_session_is_kept(url):
    def shown(connection):
        return [row[1] for row in rows(connection, "show session") if row[0] == "query_max_run_time"]

    with connect(f"{url}?sessionProperties=query_max_run_time:7h") as connection:
        assert shown(connection) == ["7h"]
        connection.execute("set session query_max_run_time = '8 h'")
        assert shown(connection) == ["8 h"]
        connection.execute("reset session query_max_run_time")
        assert shown(connection) == ["100.00d"]
        assert connection.execute("use tpcds.sf1").description is None
        connection.execute("prepare p from select count(*), 'a+b, %é' from reason where r_reason_sk < ?")
        assert rows(connection, "execute p using 4") == [(3, "a+b, %é")]
        connection.execute("deallocate prepare p")
        with pytest.raises(pyodbc.Error, match="not found"):
            connection.execute("execute p using 4")
        connection.execute("start transaction")
        assert rows(connection, "select count(*) from reason") == [(35,)]
        connection.execute("commit")
        with pytest.raises(pyodbc.Error, match="No transaction"):
            connection.execute("commit")


def check_catalog(url):
    with connect(f"{url}/tpcds/sf1") as connection:
        cursor = connection.cursor()
        assert [row[0] for row in cursor.tables(catalog="%", schema="", table="")] == ["memory", "system", "tpcds"]
        assert "sf10" in [row.table_schem for row in cursor.tables(catalog="", schema="%", table="")]
        found = [tuple(row)[:4] for row in cursor.tables(table="store\\_%")]
        assert found == [("tpcds", "sf1", "store_returns", "TABLE"), ("tpcds", "sf1", "store_sales", "TABLE")]
        assert [row.table_name for row in cursor.tables(catalog="system", schema="runtime", table="nodes")] == ["nodes"]
        assert cursor.tables(table="' or ''='").fetchall() == []
        columns = cursor.columns(table="item").fetchall()
        assert [(c.column_name, c.data_type, c.column_size, c.ordinal_position) for c in columns[:6]] == [
            ("i_item_sk", pyodbc.SQL_BIGINT, 19, 1),
            ("i_item_id", pyodbc.SQL_CHAR, 16, 2),
            ("i_rec_start_date", pyodbc.SQL_TYPE_DATE, 10, 3),
            ("i_rec_end_date", pyodbc.SQL_TYPE_DATE, 10, 4),
            ("i_item_desc", pyodbc.SQL_VARCHAR, 200, 5),
            ("i_current_price", pyodbc.SQL_DECIMAL, 7, 6),
        ]
        assert (len(columns), columns[5].decimal_digits) == (22, 2)
        assert cursor.primaryKeys("item").fetchall() == cursor.foreignKeys("item").fetchall() == []
        assert [row.type_name for row in cursor.getTypeInfo(pyodbc.SQL_TYPE_TIME)] == ["TIME"]
        assert connection.getinfo(pyodbc.SQL_IDENTIFIER_QUOTE_CHAR) == '"'
        assert connection.getinfo(pyodbc.SQL_DBMS_NAME).lower() in url


def check_errors(url):
    failures = [
        ("selec 1", "42000"),
        ("select * from no_such_table", "42S02"),
        ("select nope", "42S22"),
        ("select 1 / (r_reason_sk - 30) from reason", "22012"),
    ]
    with connect(f"{url}/tpcds/sf1") as connection:
        for sql, state in failures:
            with pytest.raises(pyodbc.Error) as raised:
                rows(connection, sql)
            assert raised.value.args[0] == state
        assert rows(connection, "select 1") == [(1,)]
    assert refusal(f"{url}/tpcds/no_such_schema")[0] == refusal(f"{url}/no_such_catalog")[0] == "3D000"
    assert "no_such_property" in refusal(f"{url}?sessionProperties=no_such_property:1")[1]
    other = url.replace("trino", "presto") if "trino" in url else url.replace("presto", "trino")
    assert "jdbc:presto: for Presto" in refusal(other)[1]


def await_no_running_query(connection):
    sql = "select state from system.runtime.queries where query like '%sf100000' || '.store_sales'"
    deadline = time.monotonic() + 60
    while {state for (state,) in rows(connection, sql)} != {"FAILED"}:
        assert time.monotonic() < deadline


def check_stopping(url):
    with connect(url) as connection:
        connection.timeout = 2
        with pytest.raises(pyodbc.Error, match="HYT00"):
            connection.execute(ENDLESS)
        connection.timeout = 0
        cursor = connection.cursor()
        threading.Timer(2, cursor.cancel).start()
        with pytest.raises(pyodbc.Error, match="HY008"):
            cursor.execute(ENDLESS)
        assert cursor.execute("select ss_item_sk from tpcds.sf100000.store_sales").fetchone()
        cursor.close()
        await_no_running_query(connection)


def check_the_shell(url):
    script = "use tpcds.sf1; select count(*) n, '\\' s from reason; -- '\nselect ';' as \"a;b\""
    printed = mr3ctl("sql", "--url", url, "--output", "csv", "-e", script).stdout
    assert printed.split() == ["n,s", "35,\\", "a;b", ";"]
    settings = ["--hiveconf", "query_max_run_time=9h", "--hiveconf", "task_concurrency=2"]
    shown = mr3ctl("sql", "--url", url, *settings, "--output", "csv", "-e", "show session").stdout
    assert "\nquery_max_run_time,9h," in shown and "\ntask_concurrency,2," in shown


CHECKS = [value for name, value in list(globals().items()) if name.startswith("check_")]

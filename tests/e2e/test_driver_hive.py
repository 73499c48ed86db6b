"""The driver against real Hive, through pyodbc and isql."""

import ctypes
import threading
import time
from datetime import datetime
from decimal import Decimal

import pyodbc
import pytest
from support.harness.driver_checks import CHECKS, check_catalog
from support.harness.faults import wait_until
from support.harness.odbc import connect, query, refusal, rows
from support.harness.raw_odbc import ERROR, NUL_TERMINATED, SUCCESS, raw_statement

CHAR, SBIGINT = 1, -25


@pytest.mark.parametrize("check", CHECKS)
def test_values_and_errors(sandbox, check):
    check(sandbox.hiveserver2_url)


def test_catalog(sandbox, database):
    check_catalog(sandbox.hiveserver2_url, database)


def test_keys(sandbox, database):
    with connect(sandbox.hiveserver2_url) as connection:
        cursor = connection.execute(f"use {database}")
        cursor.execute("create table p (id int, primary key (id) disable)")
        cursor.execute("create table c (p int, foreign key (p) references p (id) disable)")
        assert [(key.column_name, key.key_seq) for key in cursor.primaryKeys("p")] == [("id", 1)]
        assert [(key.pktable_name, key.fkcolumn_name) for key in cursor.foreignKeys(foreignTable="c")] == [("p", "p")]


def test_a_table_named_alone_is_the_current_database_s(sandbox, database):
    with sandbox.database() as other, connect(sandbox.hiveserver2_url, Schema=other) as connection:
        cursor = connection.execute("create external table twin (there int)")
        cursor.execute(f"use {database}")
        assert cursor.tables("twin").fetchall() == []
        cursor.execute("create external table twin (here int)")
        assert [column.column_name for column in cursor.columns("twin")] == ["here"]
        assert [column.column_name for column in cursor.columns("twin", schema=other)] == ["there"]
        assert {database, other} <= {table.table_schem for table in cursor.tables()}


def test_fast_executemany_stores_whole_values(sandbox, database):
    row = (datetime(2001, 2, 3, 3, 4, 5, 678901), Decimal("0.12345678901234567890123"), "é😀" * 3000, "é😀", b"\xff")
    with connect(sandbox.hiveserver2_url, Schema=database) as connection:
        cursor = connection.execute(
            "create external table t (a timestamp, b decimal(38,30), c string, d varchar(2), e binary) stored as orc"
        )
        cursor.fast_executemany = True
        cursor.executemany("insert into t values (?, ?, ?, ?, ?)", [row])
        assert rows(connection, "select * from t") == [row]


def test_every_row_of_several_batches_arrives(sandbox):
    sql = "select posexplode(split(space(25000), ' '))"
    assert [row[0] for row in query(sandbox.hiveserver2_url, sql)] == list(range(25001))


def test_host_and_port_keys_with_settings_and_variables(sandbox):
    keys = {"Host": "127.0.0.1", "Port": sandbox.port, "UID": sandbox.user, "PWD": sandbox.password}
    with connect(**keys, **{"hivevar:v": "a;b", "SSP_hive.cbo.enable": "false"}) as connection:
        assert rows(connection, "select '${v}'") == [("a;b",)]
        assert rows(connection, "set hive.cbo.enable") == [("hive.cbo.enable=false",)]


def test_refusals_name_their_cause(sandbox):
    state, message = refusal(sandbox.hiveserver2_url, PWD="wrong-secret")
    assert state == "28000" and "check the user and password" in message and "wrong-secret" not in message
    assert "remove auth=noSasl" in refusal(sandbox.hiveserver2_url, auth="noSasl")[1]
    assert "hive.no.such.key" in refusal(sandbox.hiveserver2_url + "?hive.no.such.key=1")[1]


def test_cancel_and_time_out_leave_the_session_usable(sandbox):
    slow = "select count(reflect('java.lang.Thread', 'sleep', n)) from (select explode(array(100000L)) n) t"
    with connect(sandbox.hiveserver2_url) as connection:
        cursor = connection.cursor()
        threading.Timer(1.5, cursor.cancel).start()
        start = time.monotonic()
        with pytest.raises(pyodbc.Error, match="HY008"):
            cursor.execute(slow)
        connection.timeout = 1

        def failure():
            """Hive refuses to start a job until the cancelled one has returned its Tez session."""
            with pytest.raises(pyodbc.Error) as caught:
                connection.execute(slow)
            return "The pool session" not in str(caught.value) and str(caught.value)

        assert "HYT00" in wait_until(failure)
        connection.timeout = 0
        assert rows(connection, "select 1") == [(1,)]
        assert time.monotonic() - start < 90, "a statement of 100 seconds ran to its end"


def test_the_session_goes_on_while_hive_is_stuck_in_a_cancelled_fetch(sandbox):
    slow = "select reflect('java.lang.Thread', 'sleep', n) from (select explode(array(100000L)) n) t"
    with connect(sandbox.hiveserver2_url + "?hive.fetch.task.caching=false#mark=kept") as connection:
        cursor = connection.execute(slow)
        threading.Timer(0.3, cursor.cancel).start()
        with pytest.raises(pyodbc.Error, match="HY008"):
            cursor.fetchall()
        assert rows(connection, "select '${mark}'") == [("kept",)]


def test_a_truth_value_in_text_meets_a_boolean(sandbox):
    sql = b"select count(*) from (select false as b, 'false' as s) t where b = ? and s = ?"
    for word, status in (b"false", SUCCESS), (b"", ERROR):
        with raw_statement(sandbox.hiveserver2_url) as statement:
            text, count = ctypes.create_string_buffer(word), ctypes.c_int64()
            for number in (1, 2):
                statement.SQLBindParameter(number, 1, CHAR, pyodbc.SQL_VARCHAR, 0, 0, text, 0, None)
            assert statement.SQLExecDirect(sql, NUL_TERMINATED) == status
            if status == SUCCESS:
                statement.SQLBindCol(1, SBIGINT, ctypes.byref(count), 0, None)
                assert statement.SQLFetch() == SUCCESS and count.value == 1

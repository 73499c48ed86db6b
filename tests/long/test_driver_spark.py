"""The driver against a real Spark Thrift Server, through pyodbc and isql."""

import time

import pyodbc
import pytest
from support.harness.driver_checks import CHECKS, check_catalog
from support.harness.odbc import connect, query, refusal, rows
from support.harness.settings_checks import check_a_run_records_what_arrived, check_values_arrive_whole
from support.servers.spark import spark_thrift_server


@pytest.fixture(scope="module")
def url(tmp_path_factory):
    with spark_thrift_server(tmp_path_factory.mktemp("spark"), memory="1g") as running:
        yield running


@pytest.mark.parametrize("check", CHECKS)
def test_values_and_errors(url, check):
    check(url)


def test_settings_and_variables(url, tmp_path):
    check_values_arrive_whole(url)
    check_a_run_records_what_arrived(url, tmp_path)


def test_catalog(url):
    query(url, "create database listed")
    check_catalog(url, "listed")


def test_many_rows(url):
    assert query(url, "select id from range(100001)") == [(n,) for n in range(100001)]


def test_time_out(url):
    with connect(url) as connection:
        connection.timeout = 1
        start = time.monotonic()
        with pytest.raises(pyodbc.Error, match="HYT00"):
            rows(connection, "select java_method('java.lang.Thread', 'sleep', 100000L)")
        connection.timeout = 0
        assert rows(connection, "select 1.5") == [(1.5,)]
        assert time.monotonic() - start < 90


def test_wrong_mode(url):
    assert "remove auth=noSasl" in refusal(url, auth="noSasl")[1]

"""The driver against real Hive 3."""

import pyodbc
import pytest
from support.harness.driver_checks import CHECKS, check_catalog
from support.harness.odbc import connect
from support.harness.settings_checks import check_a_run_records_what_arrived, check_values_arrive_whole
from support.servers.hive3 import VERSION, hive3_server


@pytest.fixture(scope="module")
def url(sandbox, tmp_path_factory):
    with hive3_server(tmp_path_factory.mktemp("hive3")) as running:
        yield running


def test_version(url):
    with connect(url) as connection:
        assert connection.getinfo(pyodbc.SQL_DBMS_VER) == VERSION


@pytest.mark.parametrize("check", CHECKS)
def test_values_and_errors(url, check):
    check(url)


def test_settings_and_variables(url, tmp_path):
    check_values_arrive_whole(url)
    check_a_run_records_what_arrived(url, tmp_path)


def test_catalog(url):
    with connect(url) as connection:
        connection.execute("create database listed")
    check_catalog(url, "listed")

"""Real Presto. test_driver_trino.py runs this file in a network namespace."""

import pytest
from support.harness.isolation import assert_isolated
from support.harness.trino_checks import CHECKS
from support.servers.trino import add_catalogs, presto_server


@pytest.fixture(scope="module")
def url(tmp_path_factory):
    assert_isolated()
    folder = tmp_path_factory.mktemp("presto")
    add_catalogs(folder, "tpcds", "memory")
    with presto_server(folder, ["tpcds", "memory"]) as port:
        yield f"jdbc:presto://127.0.0.1:{port}"


@pytest.mark.parametrize("check", CHECKS)
def test_presto(url, check):
    check(url)

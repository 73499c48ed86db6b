"""`tpcds gen --on yarn` on real YARN and HDFS. The tests are in isolated_yarn.py."""

from pathlib import Path

from support.harness.isolation import run_isolated
from support.servers.yarn import fetch_jars


def test_in_a_network_of_its_own(sandbox):
    """`sandbox` has fetched the other jars."""
    fetch_jars()
    run_isolated(Path(__file__).with_name("isolated_yarn.py"))

"""Fixtures that all end-to-end tests and long checks share."""

import os
import signal
from pathlib import Path

import pytest
from support.harness.runs import mock_bench
from support.servers.sandbox import shared_sandbox


def pytest_configure():
    # A shell starts background jobs with Ctrl-C ignored, which the programs under test would inherit.
    signal.signal(signal.SIGINT, signal.default_int_handler)
    if "MR3CTL_TEST_RUNTIME" in os.environ:  # Python has loaded the sanitizer; Java and the rest must not
        del os.environ["LD_PRELOAD"], os.environ["LSAN_OPTIONS"]
        os.environ["TSAN_OPTIONS"] = os.environ["TSAN_OPTIONS"].partition(":detect_deadlocks=0")[0]


@pytest.fixture(autouse=True)
def no_sanitizer_report():
    """Fails the test during which any process wrote a report, whatever its exit status."""
    folder = os.environ.get("MR3CTL_TEST_REPORTS")
    earlier = set(Path(folder).iterdir()) if folder else None
    yield
    if folder and (reports := set(Path(folder).iterdir()) - earlier):
        pytest.fail("".join(report.read_text(errors="replace") for report in reports), pytrace=False)


@pytest.fixture(scope="session")
def sandbox():
    """Real Hive. Other tests use it too, so keep to databases of your own."""
    with shared_sandbox() as running:
        yield running


@pytest.fixture
def database(sandbox):
    """The name of an empty database in the sandbox, dropped after the test."""
    with sandbox.database() as name:
        yield name


@pytest.fixture
def bench(tmp_path):
    """A mock HiveServer2 for `tpcds run`, with the test's folder for queries and results."""
    with mock_bench(tmp_path) as running:
        yield running

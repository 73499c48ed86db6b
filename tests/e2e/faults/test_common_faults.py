"""What all commands share: their streams and signals. Help, `manual` and `completion` only print, so no other fault
applies to them."""

import os
import signal

import pytest
from support.harness.faults import Background, FaultyServer, into_closed_pipe, into_full_disk
from support.harness.product import mr3ctl
from support.harness.runs import row_of
from support.mocks.hive import MockHive

PRINTING = ["--help", "--version", "tpcds gen --help", "sql --version", "manual", "completion bash", "completion zsh"]


@pytest.mark.parametrize("command", PRINTING)
def test_a_closed_pipe_ends_it_quietly(command):
    assert into_closed_pipe(*command.split()).stderr == ""


@pytest.mark.parametrize("command", PRINTING)
def test_a_full_disk_is_an_error(command):
    assert "could not be written" in into_full_disk(*command.split()).stderr


def test_a_job_outlives_the_reader_of_its_messages():
    with MockHive(lambda sql: row_of(42)) as mock:
        assert "42" in into_closed_pipe("sql", "--url", mock.url, "-e", "select", stream="stderr", status=0).stdout


def test_closed_streams_are_not_reused_for_files_or_sockets():
    with FaultyServer("hangs") as server:
        command = ["sql", "--url", f"jdbc:hive2://127.0.0.1:{server.port}", "-e", "select"]
        with Background(*command, preexec_fn=lambda: os.closerange(0, 3)) as run:
            run.wait_for(server.struck)
            assert {os.readlink(f"/proc/{run.process.pid}/fd/{number}") for number in range(3)} == {"/dev/null"}
    assert "could not be written" in mr3ctl("manual", preexec_fn=lambda: os.close(1), status=1).stderr


@pytest.mark.parametrize("nohup", [False, True])
def test_a_closed_terminal_cancels_the_query_unless_under_nohup(nohup):
    def inherit():
        signal.signal(signal.SIGHUP, signal.SIG_IGN if nohup else signal.SIG_DFL)

    with MockHive(lambda sql: row_of(42, seconds=1 if nohup else 600)) as mock:
        with Background("sql", "--url", mock.url, "-e", "select", preexec_fn=inherit) as run:
            run.wait_for(lambda: mock.calls["GetOperationStatus"])
            run.process.send_signal(signal.SIGHUP)
            run.process.send_signal(signal.SIGHUP)
            run.finish(0 if nohup else 130)
        assert mock.cancelled == ([] if nohup else ["select"])

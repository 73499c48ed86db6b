"""mr3ctl sql under faults. It writes no file but the prompt's history, so only that meets a read-only folder."""

import json
import os
import select
import signal
import subprocess

import pytest
from support.harness.faults import (
    Background,
    FaultyServer,
    at_once,
    full_disk,
    into_closed_pipe,
    into_full_disk,
    read_only,
)
from support.harness.product import free_port, mr3ctl
from support.harness.terminal import Terminal
from support.mocks.hive import Answer, MockHive

MANY = 3000
ANSWERS = {
    "one": Answer([("n", "int")], [(1,)]),
    "many": Answer([("s", "string")], [("x" * 100,)] * MANY),
    "slow": Answer(seconds=600),
}


@pytest.fixture(params=["plain", "http"])
def mock(request):
    with MockHive(ANSWERS.get, request.param) as running:
        yield running


def script(mock, text, port=None):
    return ["sql", "--force", "--json", "--url", mock.url.replace(str(mock.port), str(port or mock.port)), "-e", text]


def assert_tidy(mock, *statements):
    assert mock.statements == list(statements) and not mock.operations and mock.calls["CloseSession"] == 1


def test_kill_leaves_output_that_does_not_look_complete_and_a_rerun_finishes(mock):
    with Background(*script(mock, "many"), stdout=subprocess.PIPE) as run:
        run.process.stdout.peek()
        run.kill()
        with pytest.raises(json.JSONDecodeError):
            json.load(run.process.stdout)
        run.process.stdout.close()
    assert len(json.loads(mr3ctl(*script(mock, "many")).stdout)) == MANY


def test_ctrl_c_cancels_the_statement_and_runs_no_other(mock):
    with Background(*script(mock, "slow; one")) as run:
        run.wait_for(lambda: mock.calls["GetOperationStatus"])
        run.interrupt()
    assert mock.cancelled == mock.statements == ["slow"] and mock.calls["CloseSession"] == 1


def test_ctrl_c_while_the_reader_of_the_output_has_stopped(mock):
    reader, writer = os.pipe()
    with open(reader), open(writer, "w") as pipe, Background(*script(mock, "many; one"), stdout=pipe) as run:
        run.wait_for(lambda: not select.select([], [pipe], [], 0)[1])
        run.interrupt()
    assert_tidy(mock, "many")


@pytest.mark.parametrize("keys", ["", ";transportMode=http", ";serviceDiscoveryMode=zooKeeper;retries=1000"])
def test_ctrl_c_ends_a_login_that_the_server_does_not_answer(keys):
    with FaultyServer("hangs") as server:
        url = f"jdbc:hive2://127.0.0.1:{server.port}/;loginTimeout=0{keys}"
        with Background("sql", "--url", url, "-e", "q") as run:
            run.wait_for(server.struck)
            assert "interrupted" in run.interrupt().stderr


def test_a_full_disk_stops_even_a_forced_script(mock):
    assert "No space left" in into_full_disk(*script(mock, "one; drop")).stderr
    assert_tidy(mock, "one")


def test_a_closed_pipe_ends_it_quietly_once_the_session_is_closed(mock):
    assert into_closed_pipe(*script(mock, "many; drop"), "--quiet", status=-signal.SIGPIPE).stderr == ""
    assert_tidy(mock, "many")


def test_a_server_that_hangs_is_left_after_the_time_out():
    with MockHive(ANSWERS.get) as mock, FaultyServer("hangs", mock.port, at=b"FetchResults") as server:
        url = f"jdbc:hive2://127.0.0.1:{server.port}"
        result = mr3ctl("sql", "--url", url, "-e", "one", "--timeout", "200ms", status=1, timeout=50)
    assert "time-out" in result.stderr and result.stdout == ""


def test_a_server_that_dies_among_the_rows(mock):
    fetch = mock.FetchResults
    with FaultyServer("dies", mock.port) as server:

        def fetch_twice(*request):
            if mock.calls["FetchResults"] > 2:
                server.strike()
            return fetch(*request)

        mock.FetchResults = fetch_twice
        result = mr3ctl(*script(mock, "many; drop", server.port), status=1)
    assert "the output is incomplete" in result.stderr and not result.stdout.rstrip().endswith("]")
    assert mock.statements == ["many"]


def test_a_server_that_is_down_gets_one_piece_of_advice():
    stderr = mr3ctl("sql", "--url", f"jdbc:hive2://127.0.0.1:{free_port()}", "-e", "q", status=3).stderr
    assert "Connection refused" in stderr and stderr.lower().count("check") == 1


def test_two_copies_at_once(mock):
    for result in at_once(script(mock, "many"), script(mock, "many")):
        assert result.returncode == 0 and len(json.loads(result.stdout)) == MANY


def test_the_history_outlives_other_prompts_kills_and_disks_that_refuse_it(tmp_path):
    def prompt(env=None, **options):
        return Terminal("--url", mock.url, env={"XDG_STATE_HOME": tmp_path, **(env or {})}, **options)

    with MockHive() as mock:
        with prompt() as one, prompt() as other:
            for terminal, statement in [(one, "first"), (other, "second"), (one, "third")]:
                terminal.type(f"{statement};\n", "Done")
            one.kill()
            other.leave()
        with prompt(full_disk(tmp_path)) as terminal:
            terminal.type("fourth;\n", "Done")
            terminal.leave()
        with read_only(tmp_path) as options, prompt(**options) as terminal:
            terminal.type("\x1b[A" * 3 + "\n", "first", "Done")
            terminal.leave()
    assert (tmp_path / "mr3ctl" / "sql-history").read_text().split()[1:] == ["first;", "second;", "third;"]

"""tpcds run, against a mock server."""

import fcntl
import json
import os
import random
import signal
import termios
import threading
from collections import Counter

import pytest
from support.harness.faults import FaultyServer, at_once, full_disk, into_closed_pipe, into_full_disk, read_only
from support.harness.product import mr3ctl
from support.harness.runs import column, mock_bench, read_record, read_times, row_of
from support.mocks.hive import Answer


def hang(bench, sql):
    """Makes a statement run for a minute, and returns an event that is set when it arrives."""
    arrived = threading.Event()
    bench.answers[sql] = lambda: arrived.set() or row_of(1, seconds=60)
    return arrived


@pytest.mark.parametrize("phase", ["compile_seconds", "seconds", "fetch_seconds"])
def test_a_time_out_stops_a_statement_in_any_phase(bench, tmp_path, phase):
    bench.answers["select slow"] = row_of(1, **{phase: 30})
    bench.run(*bench.queries("select slow", "select next"), "--session", "--timeout", "300ms", status=1)
    assert column(tmp_path / "out", "status") == ["timeout", "success"]
    assert float(column(tmp_path / "out", "time")[0]) < 10
    assert phase != "seconds" or bench.mock.cancelled == ["select slow"]


def test_a_lost_connection_is_restored_with_its_settings(bench, tmp_path):
    (tmp_path / "init.sql").write_text("set c=3")
    bench.answers["select cut"] = row_of(1, cut="GetOperationStatus")
    queries = bench.queries("set d=4; select first", "select cut", "select last")
    flags = ["--session", "--hiveconf", "a=1", "--database", "b", "--init", "init.sql", "--no-plans", "--no-counters"]
    bench.run(*queries, *flags, status=1)
    assert column(tmp_path / "out", "status") == ["success", "success", "failed", "success"]
    after = bench.mock.statements[bench.mock.statements.index("select cut") + 1 :]
    cache = "set hive.query.results.cache.enabled=false"
    assert after == ["set a=1", "use `b`", cache, "set c=3", "set d=4", "select last"]


def test_a_statement_that_is_turned_away_at_a_shutdown_goes_to_the_next_server(bench, tmp_path):
    refusal = "Unable to run new queries as HiveServer2 is decommissioned or inactive, state: DECOMMISSIONING"
    turns = iter([Answer(compile_error=refusal)])
    bench.answers["select late"] = lambda: next(turns, row_of(1))
    bench.run(*bench.queries("set d=4; select first", "select late"), "--session", "--no-plans")
    assert column(tmp_path / "out", "status") == ["success"] * 3
    assert bench.received("set d", "select late") == ["set d=4", "select late"] * 2


def test_a_server_that_stays_away_stops_the_run(bench, tmp_path):
    cut = Answer(cut="ExecuteStatement")
    bench.answers["select cut"] = lambda: bench.answers.update({"use `d`": cut}) or cut
    flags = [*bench.queries("select cut", "select last"), "--database", "d", "--reconnect", "300ms"]
    assert "--resume" in bench.run(*flags, status=3).stderr
    del bench.answers["use `d`"]
    bench.run(*flags, "--resume", status=1)
    assert column(tmp_path / "out", "status") == ["failed", "success"]


def test_ctrl_c_cancels_and_keeps_the_results_so_far(bench, tmp_path):
    out, arrived = tmp_path / "out", hang(bench, "select slow")
    flags = bench.queries("select first", "set a=1; select slow", "select last")
    with bench.start(*flags) as run:
        run.wait_for(arrived)
        assert column(out, "status") == ["success", "success"]
        assert "another run is writing" in bench.run(*flags, "--resume", status=2).stderr
        assert "The run is incomplete" in mr3ctl("tpcds", "report", out).stdout
        assert "1 of 3 statements (incomplete)" in run.interrupt().stdout
    assert bench.mock.cancelled == ["select slow"]
    assert not read_record(out)["finished"] and (out / "report.html").exists()

    del bench.answers["select slow"]
    bench.mock.statements.clear()
    assert "stopped and resumed" in bench.run(*flags, "--resume", "--no-plans").stdout
    assert bench.received("set a", "select f", "select s", "select l") == ["set a=1", "select slow", "select last"]


def test_a_run_killed_at_random_resumes_with_each_statement_once(bench, tmp_path):
    out, chance = tmp_path / "out", random.Random(1)
    queries = bench.queries(*(f"select q{n}; select r{n}" for n in range(10)))
    flags = [*queries, "--streams", 3, "-n", 2, "--repeat", 2, "--sweep", "k=a,b", "--resume"]
    kills = 0
    while True:
        goal = len(bench.mock.statements) + chance.randrange(80)
        with bench.start(*flags) as run:
            run.wait_for(
                lambda run=run, goal=goal: len(bench.mock.statements) >= goal or run.process.poll() is not None
            )
            result = run.kill(status=None)
        if result.returncode != -signal.SIGKILL:
            break
        kills += 1
    assert result.returncode == 0 and kills > 3, result.stderr
    keys = ("filename", "statement", "run", "repeat", "stream", "variant")
    counts = Counter(tuple(row[key] for key in keys) for row in read_times(out))
    assert len(counts) == 20 * 3 * 2 * 2 * 2 and set(counts.values()) == {1}
    assert len(read_record(out)["executions"]) == len(counts) + 20 * 2


@pytest.mark.parametrize("room", [0, 1200, 5000, 30000])
def test_a_full_disk_leaves_a_run_that_resumes(bench, tmp_path, room):
    out, flags = tmp_path / "out", [*bench.queries("select q"), "--session", "--repeat", 50, "--resume"]
    assert "No space left" in bench.run(*flags, status=1, env=full_disk(out, room)).stderr
    if room:
        assert "The run is incomplete" in mr3ctl("tpcds", "report", out).stdout
    bench.run(*flags)
    assert column(out, "repeat") == [str(n) for n in range(1, 51)]


def test_a_read_only_folder_is_refused_before_anything_is_timed(bench, tmp_path):
    queries = bench.queries("select q")
    (tmp_path / "out").mkdir()
    with read_only(tmp_path) as options:
        assert "--out: cannot use" in bench.run(*queries, status=2, **options).stderr
        default = mr3ctl("tpcds", "run", "--url", bench.mock.url, *queries, cwd=tmp_path, status=2, **options)
    assert "name another with --out" in default.stderr and not bench.received("select q")


def test_lost_output_loses_no_result(bench, tmp_path):
    queries = bench.queries("select a", "select b")
    into_closed_pipe(*bench.command(*queries, out="pipe"))
    into_full_disk(*bench.command(*queries, out="disk"))
    into_closed_pipe(*bench.command(*queries, out="progress"), stream="stderr", status=0)
    for out in "pipe", "disk", "progress":
        assert read_record(tmp_path / out)["finished"] and (tmp_path / out / "report.html").exists()


def test_copies_at_once_never_share_a_folder(bench, tmp_path):
    queries = bench.queries("select q")
    results = at_once(*[bench.command(*queries)] * 3)
    assert sorted(result.returncode for result in results) == [0, 2, 2] and len(read_times(tmp_path / "out")) == 1
    at_once(*[["tpcds", "run", "--url", bench.mock.url, *queries]] * 3, cwd=tmp_path)
    assert [len(read_times(out)) for out in (tmp_path / "results").iterdir()] == [1, 1, 1]


@pytest.mark.parametrize("fault", ["hangs", "dies"])
def test_a_server_that_hangs_or_dies_for_good_stops_the_run(bench, tmp_path, fault):
    flags = [*bench.queries("select a", "select doomed", "select c"), "--timeout", "1s", "--reconnect", "0"]
    with FaultyServer(fault, bench.mock.port, at=b"select doomed") as server:
        bench.mock.url = f"jdbc:hive2://127.0.0.1:{server.port}/;loginTimeout=2"
        assert "1 of 3 statements (incomplete)" in bench.run(*flags, status=3).stdout
    assert column(tmp_path / "out", "status") == ["success", "timeout" if fault == "hangs" else "failed"]


@pytest.mark.parametrize("at", [b"OpenSession", b"select doomed"])
def test_ctrl_c_ends_the_wait_for_a_server_that_hangs(bench, at):
    with FaultyServer("hangs", bench.mock.port, at=at) as server:
        bench.mock.url = f"jdbc:hive2://127.0.0.1:{server.port}"
        with bench.start(*bench.queries("select doomed")) as run:
            run.wait_for(server.struck)
            run.interrupt()


@pytest.mark.parametrize("how, status", [(signal.SIGTERM, 130), (signal.SIGKILL, -signal.SIGKILL)])
def test_the_before_command_and_its_children_end_with_the_run(bench, how, status):
    command = "(sleep 600 &); sleep 600 | sh -c 'echo began; sleep 600'; sleep 600"
    with bench.start(*bench.queries("select q"), "--before", command) as run:
        run.wait_for("began")
        run.process.send_signal(how)
        run.finish(status)


def test_ctrl_c_ends_what_the_before_command_runs_in_the_background(bench):
    with bench.start(*bench.queries("select q"), "--before", "(echo began; sleep 600) & wait") as run:
        run.wait_for("began")
        run.interrupt()


def test_the_before_command_can_prompt_on_the_terminal(bench):
    keyboard, terminal = os.openpty()
    os.write(keyboard, b"word\n")
    flags = [*bench.queries("select q"), "--before", "read answer </dev/tty; echo got $answer"]
    with bench.start(*flags, preexec_fn=lambda: fcntl.ioctl(terminal, termios.TIOCSCTTY, 0)) as run:
        assert "got word" in run.finish().stderr
    os.close(keyboard)
    os.close(terminal)


def test_a_connection_that_is_lost_while_plans_are_saved_costs_one_plan(bench, tmp_path):
    bench.answers["explain select a"] = Answer(cut="ExecuteStatement")
    assert "no plan for query1.sql" in bench.run(*bench.queries("select a", "select b"), "--explain").stderr
    assert [path.name for path in (tmp_path / "out" / "plans").iterdir()] == ["2.txt"]


def test_a_damaged_line_of_the_journal_is_named_and_can_be_deleted(bench, tmp_path):
    out, flags = tmp_path / "out", bench.queries("select a", "select b")
    bench.run(*flags)
    first = json.dumps(read_record(out)["executions"][0])
    (out / "journal.jsonl").write_text(f"{first}\n{first[:30]}\n")
    assert "journal.jsonl:2: this line is damaged" in bench.run(*flags, "--resume", status=2).stderr
    (out / "journal.jsonl").write_bytes(f"{first}\r\n\r\n".encode())
    bench.run(*flags, "--resume")
    assert bench.received("select a", "select b") == ["select a", "select b", "select b"]


def test_results_are_never_overwritten_or_mixed(bench, tmp_path):
    out, queries = tmp_path / "out", bench.queries("set a=1; select q")
    bench.run(*queries)
    times = read_times(out)
    assert "add --resume" in bench.run(*queries, status=2).stderr
    assert "other flags" in bench.run(*queries, "-n", 2, "--resume", status=2).stderr
    assert "other settings" in bench.run(*queries, "--hiveconf", "a=1", "--resume", status=2).stderr
    with mock_bench(tmp_path) as other:
        assert "another server" in other.run(*queries, "--resume", status=2).stderr
    bench.answers["set -v"] = Answer([("set", "string")], [("hive.tez.container.size=8192",)])
    assert "on the server (hive.tez.container.size)" in bench.run(*queries, "--resume", status=2).stderr
    for script in "set a=1; select changed", "set a=2; select q":
        assert "other queries" in bench.run(*bench.queries(script), "--resume", status=2).stderr

    (out / "run.json").unlink()
    assert "not from a run" in bench.run(*queries, status=2).stderr
    assert read_times(out) == times

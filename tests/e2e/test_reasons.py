"""Counters, stages, plans and SQL in a run's folder, and the reasons that a comparison draws from them."""

import json

import pytest
from support.harness.faults import Background
from support.harness.product import mr3ctl
from support.harness.runs import column, read_record, row_of
from support.harness.studies import HIVE_LOG, as_json
from support.mocks.hive import Answer

PLAN = """Map 1 <- Map {vertex} (BROADCAST_EDGE)
  {join} Join Operator [MAPJOIN_{vertex}9] (rows={vertex}00 width=8)
    Conds:SEL_{vertex}._col1=RS_4{vertex}._col0(Inner)
    TableScan [TS_0] location:file:/warehouse/{vertex}/sales"""


def explains(bench, **parts):
    lines = PLAN.format(**{"vertex": 2, "join": "Map", **parts}).splitlines()
    bench.answers["explain select a"] = Answer([("Explain", "string")], [(line,) for line in lines])


def log_with(**counters):
    return [next((f"INFO  :    {k}: {v}" for k, v in counters.items() if f" {k}:" in line), line) for line in HIVE_LOG]


def test_a_run_keeps_what_hive_logs(bench):
    bench.mock.cap = 7
    bench.answers["select a"] = row_of(1, log=HIVE_LOG, tasks=(3, 0, 0))
    explains(bench)
    bench.run(*bench.queries("select a"), "-n", 2, "--label", "=mine")
    out = bench.folder / "out"
    expected = {"bytes_read": 8113199, "files_read": 3, "rows_read": 315534, "shuffle_bytes": 91636, "spill_bytes": 0}
    assert [one["counters"] for one in read_record(out)["executions"]] == [expected | {"task_seconds": 1.57}] * 2
    first, _ = map(json.loads, (out / "stages.jsonl").read_text().splitlines())
    assert first["stages"][0] == {"name": "Map 1", "seconds": 1.01, "rows_in": 246491, "rows_out": 20, "tasks": 3}
    assert json.loads((out / "statements.json").read_text())["statements"] == {"1": "select a"}
    assert "Map Join" in (out / "plans/1.txt").read_text() and bench.mock.statements[-1] == "explain select a"
    assert (out / "run-times.csv").read_text().splitlines()[0].endswith(",validation,error,started_at,label")
    assert column(out, "label") == ["'=mine"] * 2 and column(out, "started_at")[0] >= read_record(out)["started"][:19]


def test_both_can_be_turned_off(bench):
    bench.answers["select a"] = row_of(1, log=HIVE_LOG)
    bench.run(*bench.queries("select a"), "--no-plans", "--no-counters")
    assert read_record(bench.folder / "out")["executions"][0]["counters"] == {}
    assert not bench.received("explain", "set hive.tez.exec.print")


def test_a_server_that_will_not_tell_loses_no_run(bench):
    bench.answers["select a"] = row_of(1, cut="FetchLog")
    bench.answers["explain select b"] = Answer(compile_error="no")
    bench.answers["set hive.tez.exec.print.summary=true"] = Answer(compile_error="not allowed")
    assert "warning" not in bench.run(*bench.queries("select a", "select b"), "--session").stderr
    assert column(bench.folder / "out", "status") == ["success"] * 2


def why_between(bench, before, after, seconds=(0.02, 0.2)):
    """Each side is the counters and the parts of the plan that differ from the usual."""
    for out, side, taken in zip(("before", "after"), (before, after), seconds, strict=True):
        explains(bench, **{key: value for key, value in side.items() if key.islower()})
        bench.answers["select a"] = row_of(1, seconds=taken, log=log_with(**side), compile_seconds=side.get("slow", 0))
        bench.run(*bench.queries("select a"), out=out)
    return as_json("compare", "before", "after", cwd=bench.folder)["statements"][0]["runs"][1]["why"]


@pytest.mark.parametrize(
    "after, text",
    [
        ({"vertex": 7}, "its plan and its work are much the same, so look to the server or the machine"),
        ({"join": "Merge"}, "a map join became a shuffle join"),
        ({"INPUT_SPLIT_LENGTH_BYTES": 40 * 8113199}, "reads 40x the bytes (324.5 MB, not 8.1 MB)"),
        ({"SHUFFLE_BYTES": 3 * 91636}, "its plan and its work are much the same, so look to the server or the machine"),
        (
            {"join": "Other", "WALL_CLOCK_MILLIS": 3140},
            "its plan changed; spends 2.0x the time in tasks (3.14 s, not 1.57 s)",
        ),
        ({"WALL_CLOCK_MILLIS": 15700}, "spends 10x the time in tasks (15.70 s, not 1.57 s)"),
        (
            {"INPUT_FILES_Map_1": 1798, "RECORDS_IN_Map_1": 4000, "WALL_CLOCK_MILLIS": 15700},
            "reads 600x the files (1,800, not 3); yet it reads 0.25x the rows (79,049, not 315,534)",
        ),
        (
            {"ADDITIONAL_SPILL_COUNT": 2, "ADDITIONAL_SPILLS_BYTES_WRITTEN": 5000000},
            "spills more bytes (5.0 MB, not 0 bytes)",
        ),
    ],
)
def test_a_slower_query_gets_what_changed_with_it(bench, after, text):
    assert why_between(bench, {}, after)["text"] == text


def test_a_faster_query_gets_what_made_it_so(bench):
    why = why_between(bench, {"join": "Merge", "RECORDS_IN_Map_1": 10**7}, {}, seconds=(0.3, 0.02))
    assert why["reasons"] == ["a shuffle join became a map join", "reads 1/32 of the rows (315,534, not 10,075,049)"]
    assert "a shuffle join became" in mr3ctl("tpcds", "compare", "before", "after", cwd=bench.folder).stdout


def test_slow_compiling_is_a_reason(bench):
    assert "s to compile, not 0.0" in why_between(bench, {}, {"slow": 0.5}, seconds=(0.02, 0.02))["text"]


def test_verbose_sql_shows_the_log_once_and_without_secrets_even_after_a_failure(bench):
    log = ["INFO  : Compiling", "INFO  : with hush-hush", "ERROR : Vertex failed"]
    bench.answers["select a"] = Answer(error="failed", seconds=0.7, log=log)
    flags = ["--url", bench.mock.url, "--hiveconf", "fs.s3a.secret.key=hush-hush", "-e", "select a", "--verbose"]
    shown = mr3ctl("sql", *flags, status=1).stderr
    assert shown.count("INFO  : Compiling\nINFO  : with ***\nERROR : Vertex failed\n") == 1


def test_ctrl_c_cancels_a_statement_whose_log_is_shown(bench):
    bench.answers["select a"] = row_of(1, seconds=600, log=["INFO  : Running"])
    with Background("sql", "--url", bench.mock.url, "-e", "select a", "--verbose") as sql:
        sql.wait_for("INFO  : Running")
        sql.interrupt()
    assert bench.mock.cancelled == ["select a"]

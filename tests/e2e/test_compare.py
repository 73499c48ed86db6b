"""tpcds compare and tpcds report."""

import json

import pytest
from support.harness.made_up_runs import write_run
from support.harness.product import mr3ctl
from support.harness.runs import read_record, row_of
from support.mocks.hive import Answer

WORDING = "Workload derived from TPC-DS. Unaudited, not compliant with the specification, and not comparable"


def compare(folder, *arguments, status=0):
    return mr3ctl("tpcds", "compare", *arguments, cwd=folder, status=status)


def entries(result, run=1):
    return {statement["name"]: statement["runs"][run] for statement in json.loads(result.stdout)["statements"]}


def set_times(out, times):
    """Replaces the measured times with these, so that the figures are known."""
    record = read_record(out)
    for execution, seconds in zip(record["executions"], times, strict=True):
        execution["seconds"] = seconds
    (out / "run.json").write_text(json.dumps(record))


def test_a_changed_value_is_flagged_and_another_order_is_not(bench, tmp_path):
    columns, queries = [("k", "string"), ("v", "double")], bench.queries("select a")
    runs = {"base": [1.5, 2.5], "changed": [1.5, 2.75], "close": [1.5, 2.500000000001]}
    for name, values in runs.items():
        bench.answers["select a"] = Answer(columns, list(zip("xy", values, strict=True)))
        bench.run(*queries, out=name)
    bench.answers["select a"] = Answer(columns, [("y", 2.5), ("x", 1.5)])
    bench.run(*queries, out="shuffled")

    result = compare(tmp_path, *runs, "shuffled", "--json")
    assert [entries(result, run)["1"]["answer"] for run in (1, 2, 3)] == ["changed", "close", "same"]
    result = compare(tmp_path, "base", "changed", "--fail-on-regression", 1e6, status=1)
    assert "got:      y | 2.75" in result.stdout and "query 1 changed its answer" in result.stderr
    compare(tmp_path, "base", "shuffled", "close", "--fail-on-regression", 1e6)


def test_only_a_change_outside_the_noise_is_a_regression(bench, tmp_path):
    queries = bench.queries("select a", "select b")
    for name, times in {
        "base": [10, 5, 10.1, 5.1, 9.9, 4.9],
        "slow": [10, 10, 10.1, 10.2, 9.9, 9.8],
        "noisy": [10, 5, 22, 11, 7, 3.5],
    }.items():
        bench.run(*queries, "-n", 3, "--hiveconf", f"mode={name}", "--hiveconf", "same=1", out=name)
        set_times(tmp_path / name, times)

    result = compare(tmp_path, "base", "slow", "--json", "--fail-on-regression", 50, status=1)
    assert [(entry["ratio"], entry["verdict"]) for entry in entries(result).values()] == [(1, "same"), (2, "slower")]
    assert "query 2 is 100.0% slower" in result.stderr
    comparison = json.loads(result.stdout)
    assert comparison["runs"][1]["common"]["ratio"] == pytest.approx(2**0.5)
    assert comparison["runs"][1]["common"]["total_ratio"] == pytest.approx(20 / 15)
    assert comparison["settings"] == [{"key": "mode", "values": ["base", "slow"]}]
    compare(tmp_path, "base", "slow", "--fail-on-regression", 110)
    compare(tmp_path, "slow", "base", "--fail-on-regression", 0)
    assert "within the noise" in compare(tmp_path, "base", "noisy", "--fail-on-regression", 5, status=4).stdout


def test_totals_cover_what_every_run_completed(bench, tmp_path):
    queries = bench.queries("select a", "select b")
    bench.run(*queries, out="base")
    bench.answers["select b"] = Answer(error="out of | <memory>")
    bench.run(*queries, out="broken", status=1)
    set_times(tmp_path / "base", [1, 50])
    set_times(tmp_path / "broken", [3, 1])
    result = compare(tmp_path, "base", "broken", "--output", "markdown", "--fail-on-regression", 10, status=1)
    assert "| broken |     3.000 | 3.000 (" in result.stdout and "Over the 1 of 2 statements" in result.stdout
    assert r"out of \| \<memory\>" in result.stdout and "The noise is unknown" in result.stdout
    assert "query 2: failed" in result.stderr and "geometric mean is 200.0% slower" in result.stderr


def test_unlike_runs_are_compared_only_on_request(bench, tmp_path):
    for name, sql, database in [
        ("base", "select a from item", "tpcds_flat_orc_1"),
        ("text", "select b from item", "tpcds_flat_orc_1"),
        ("scale", "select a from item", "tpcds_flat_orc_2"),
        ("data", "select a from item", "mine"),
        ("empty", "select a from item", "tpcds_flat_orc_1"),
    ]:
        bench.answers["select 1 from item limit 1"] = Answer([("v", "int")]) if name == "empty" else row_of(1)
        bench.run(*bench.queries(sql), "--database", database, out=name)
        if name != "base":
            assert name in compare(tmp_path, "base", name, status=2).stderr.partition(":\n")[2].replace(name, "", 1)
            assert "Not like for like" in compare(tmp_path, "base", name, "--allow-different").stdout


def test_the_timings_of_other_tools_are_compared_by_file(bench, tmp_path):
    bench.run(*bench.queries("select a; select b", "select c"))
    set_times(tmp_path / "out", [1, 3, 1])
    rows = "query1.sql,success,8,100\nquery1.sql,success,8,3\nquery2.sql,failed,1\n"
    (tmp_path / "theirs.csv").write_text("filename,status,time,rows\n" + rows)
    assert "parameters are not the standard's" in compare(tmp_path, "theirs.csv", "out", status=2).stderr
    result = compare(tmp_path, "theirs.csv", "out", "--allow-different", "--json")
    assert entries(result)["1"]["ratio"] == 0.5 and entries(result, 0)["2"]["status"] == "failed"


def test_a_run_that_is_unfinished_or_lacks_a_query_does_not_pass_the_gate(tmp_path):
    for name, queries in ("base", 2), ("fewer", 1), ("cut", 2):
        write_run(tmp_path / name, queries, passes=2)
    (tmp_path / "cut" / "run.json").write_text(json.dumps({**read_record(tmp_path / "cut"), "finished": False}))
    gate = ["--fail-on-regression", 1000]
    assert "fewer: query 2: not run" in compare(tmp_path, "base", "fewer", *gate, status=1).stderr
    assert "cut: the run is unfinished" in compare(tmp_path, "base", "cut", *gate, status=1).stderr
    compare(tmp_path, "fewer", "base", *gate)
    assert "two or more runs" in compare(tmp_path, "base", status=2).stderr


def test_folders_of_one_name_are_told_apart_by_their_parents(tmp_path):
    for name in "monday/run", "tuesday/run", "other":
        write_run(tmp_path / name, 2, passes=2)
    for folders, labels in [
        (["monday/run", "tuesday/run", "other"], ["monday/run", "tuesday/run", "other"]),
        (["monday/run", "monday/run"], ["run (1)", "run (2)"]),
    ]:
        assert [run["label"] for run in json.loads(compare(tmp_path, *folders, "--json").stdout)["runs"]] == labels


def test_the_limit_may_have_a_percent_sign(tmp_path):
    write_run(tmp_path / "a", 2, passes=2)
    result = compare(tmp_path, "a", "a", "--fail-on-regression", "750%", "--json")
    assert json.loads(result.stdout)["verdict"]["limit_percent"] == 750
    assert "not a number" in compare(tmp_path, "a", "a", "--fail-on-regression", "%", status=2).stderr


def test_a_long_name_does_not_pad_every_row(tmp_path):
    rows = [f"{name}.sql,success,1" for name in ["x" * 100000, *range(1000)]]
    (tmp_path / "times.csv").write_text("\n".join(["filename,status,time", *rows]))
    assert len(mr3ctl("tpcds", "report", tmp_path / "times.csv").stdout) < 300000


def test_every_report_carries_the_wording_and_replaces_only_its_own(bench, tmp_path):
    texts = [bench.run("-q", 3, "--database", "d").stdout]
    for output in ("table", "markdown", "json"):
        texts.append(mr3ctl("tpcds", "report", tmp_path / "out", "--output", output).stdout)
        texts.append(compare(tmp_path, "out", "out", "--output", output, "--out", "both").stdout)
    texts += [path.read_text() for path in tmp_path.glob("*/report.html")]
    assert len(texts) == 9 and all(WORDING in text and "QphDS" not in text for text in texts)

    assert "holds a run" in compare(tmp_path, "out", "out", "--out", "out", status=2).stderr
    (tmp_path / "both" / "report.html").write_text("mine")
    compare(tmp_path, "out", "out", "--out", "both", status=2)
    assert (tmp_path / "both" / "report.html").read_text() == "mine"

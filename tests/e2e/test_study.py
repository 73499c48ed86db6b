"""`tpcds study`, on mock servers. test_study_on_hive.py has a real one."""

import json
import shutil
import threading
from itertools import count

import pytest
from support.harness.faults import Background
from support.harness.product import ROOT, free_port, mr3ctl
from support.harness.runs import column, mock_bench, read_record, read_times, row_of, write_queries
from support.harness.studies import as_json, write_study
from support.mocks.hive import Answer


@pytest.fixture
def servers(tmp_path):
    write_queries(tmp_path / "queries", "select a", "select b")
    with mock_bench(tmp_path) as old, mock_bench(tmp_path) as new, mock_bench(tmp_path) as third:
        yield {"old": old, "new": new, "third": third}


def study_of(tmp_path, servers, names=("old", "new"), run=None, **more):
    axis = {name: {"url": servers[name].mock.url} for name in names}
    flags = {"query-dir": "queries", "runs": 2, **(run or {})}
    return ["study", write_study(tmp_path / "study.yaml", servers=axis, run=flags, **more), "--out", tmp_path / "out"]


def take(bench, seconds):
    bench.answers |= {sql: row_of(1, seconds=seconds) for sql in ("select a", "select b")}


def test_variants_take_turns_and_each_is_an_ordinary_run(tmp_path, servers):
    settings = {"plain": None, "tuned": {"hiveconf": {"k": "010"}}}
    report = as_json(*study_of(tmp_path, servers, settings=settings, title="Which?", hiveconf={"both": "x y"}))
    names = ["old/plain", "old/tuned", "new/plain", "new/tuned"]
    assert report["title"] == "Which?" and [run["label"] for run in report["runs"]] == names
    rows = read_times(tmp_path / "out")
    assert [row["variant"] for row in rows] == [name for name in names for _ in "ab"] * 2
    assert [row["started_at"] for row in rows] == sorted(row["started_at"] for row in rows)
    settings = read_record(tmp_path / "out/runs/new/tuned")["settings"]
    assert (settings["k"], settings["both"]) == ("010", "x y")
    assert "k" not in read_record(tmp_path / "out/runs/new/plain")["settings"]
    assert [run.get("counterpart") for run in report["runs"]] == [None, 0, 0, 1]
    assert not any(notice["grave"] for notice in report["notices"])
    assert as_json("report", tmp_path / "out") == report
    assert len(as_json("compare", tmp_path / "out", "--out", tmp_path / "again")["runs"]) == 4
    assert "TPC-DS" not in (tmp_path / "out/report.html").read_text()


def test_it_names_the_winner_and_can_gate(tmp_path, servers):
    take(servers["old"], 0.02)
    take(servers["new"], 0.25)
    command = study_of(tmp_path, servers, run={"runs": 4})
    assert mr3ctl("tpcds", *command).stdout.startswith("old is faster: new takes ")
    again = mr3ctl("tpcds", *command, "--resume", "--fail-on-regression", 5, status=1)
    assert again.stdout.startswith("Fail: new is slower than old") and len(read_times(tmp_path / "out")) == 16


@pytest.mark.parametrize("odd", ["old", "third"])
def test_it_names_the_odd_one_out_even_if_that_is_the_first(tmp_path, servers, odd):
    servers[odd].answers["select b"] = row_of(2)
    report = as_json(*study_of(tmp_path, servers, names=servers), status=1)
    assert [notice["text"] for notice in report["notices"] if notice["grave"]] == [
        f"{odd} is the odd one out: more of the others agree on another answer to query 2."
    ]


def test_answers_are_not_compared_where_variables_are_the_axis(tmp_path, servers):
    answers = count(1)
    servers["old"].answers["select a"] = lambda: row_of(next(answers))
    settings = {day: {"hivevar": {"day": day}} for day in ("monday", "friday")}
    report = as_json(*study_of(tmp_path, servers, names=["old"], run={"runs": 1}, settings=settings))
    assert "answer" not in report["statements"][0]["runs"][1]


def test_what_cannot_work_is_left_out_with_the_reason(tmp_path, servers):
    servers["new"].answers["set bad=1"] = Answer(compile_error="no such key")
    settings = {"plain": {}, "bad": {"hiveconf": {"bad": 1}}, "repeated": {"repeat": 2}}
    command = study_of(tmp_path, servers, settings=settings)
    reasons = {one["name"]: one["reason"] for one in as_json(*command)["left_out"]}
    assert set(reasons) == {"new/bad", "old/repeated", "new/repeated"}
    assert "no such key" in reasons["new/bad"] and "needs --session" in reasons["old/repeated"]
    assert set(column(tmp_path / "out", "variant")) == {"old/plain", "old/bad", "new/plain"}


def test_a_variant_that_fails_everything_does_not_take_the_ranking_from_the_others(tmp_path, servers):
    servers["third"].answers |= {sql: Answer(error="out of memory") for sql in ("select a", "select b")}
    report = as_json(*study_of(tmp_path, servers, names=servers), status=1)
    assert len(report["ranking"]["places"]) == 2 and "out of memory" in report["left_out"][0]["reason"]


def test_without_a_winner_it_still_concludes_on_one_axis(tmp_path, servers):
    take(servers["old"], 0.2)
    take(servers["new"], 0.02)
    settings = {"one": {"tag": {"copy": 1}}, "two": {"tag": {"copy": 2}}}
    for _ in range(3):  # chance may make a winner of two that are alike
        shutil.rmtree(tmp_path / "out", ignore_errors=True)
        ranking = as_json(*study_of(tmp_path, servers, settings=settings, run={"runs": 4}))["ranking"]
        if ranking["outcome"] != "winner":
            break
    assert ranking["text"].startswith("In every combination, new is faster than old. ")


def test_a_server_that_is_away_stops_it_before_any_timing(tmp_path, servers):
    servers["new"].mock.url = f"jdbc:hive2://127.0.0.1:{free_port()}"
    assert "new: " in mr3ctl("tpcds", *study_of(tmp_path, servers), status=3).stderr
    assert not servers["old"].received("select a")


def test_a_dry_run_lists_and_changes_nothing(tmp_path, servers):
    plan = as_json(*study_of(tmp_path, servers), "--dry-run")
    assert [(one["name"], one["statements"], one["executions"]) for one in plan["variants"]] == [
        (name, ["1", "2"], 4) for name in ("old", "new")
    ]
    assert not (tmp_path / "out").exists() and not servers["old"].received("select a")


@pytest.mark.parametrize("stop", ["kill", "interrupt"])
def test_it_resumes_and_repeats_nothing(tmp_path, servers, stop):
    calls, reached = count(1), threading.Event()

    def hang_in_the_second_run():
        if next(calls) != 2:
            return row_of(1)
        reached.set()
        return row_of(1, seconds=600)

    servers["new"].answers["select b"] = hang_in_the_second_run
    command = ["tpcds", *study_of(tmp_path, servers, run={"runs": 3})]
    with Background(*command) as study:
        study.wait_for(reached)
        assert "another run is writing" in mr3ctl(*command, "--resume", status=2).stderr
        getattr(study, stop)()
    before = read_times(tmp_path / "out")
    assert len(before) == 7 and "incomplete" in mr3ctl("tpcds", "report", tmp_path / "out").stdout
    assert "--resume" in mr3ctl(*command, status=2).stderr
    mr3ctl(*command, "--resume")
    after = read_times(tmp_path / "out")
    assert after[:7] == before and len({(row["variant"], row["run"], row["filename"]) for row in after}) == 12
    assert len(after) == 12 and len(servers["old"].received("select")) == len(servers["new"].received("select")) - 1


def test_it_resumes_only_the_same_study(tmp_path, servers):
    mr3ctl("tpcds", *study_of(tmp_path, servers))
    for other, complaint in [({"names": servers}, "other variants"), ({"run": {"session": True}}, "other flags")]:
        assert complaint in mr3ctl("tpcds", *study_of(tmp_path, servers, **other), "--resume", status=2).stderr
    assert len(read_times(tmp_path / "out")) == 8


def test_it_adds_passes_until_the_ranking_is_decided(tmp_path, servers):
    take(servers["old"], 0.02)
    take(servers["new"], 0.15)
    report = as_json(*study_of(tmp_path, servers, run={"runs": 1}, **{"until-decided": "5m"}))
    runs = column(tmp_path / "out", "run")
    assert report["ranking"]["decided"] and runs[-1] != "1" and runs.count(runs[-1]) == 4


def test_it_adds_none_past_the_time_limit(tmp_path, servers):
    take(servers["old"], 0.1)
    report = as_json(*study_of(tmp_path, servers, run={"runs": 1}), "--until-decided", "100ms")
    assert report["ranking"]["text"].startswith("Cannot tell") and set(column(tmp_path / "out", "run")) == {"1"}


def test_it_overwrites_nothing_of_another_s(tmp_path, servers):
    (tmp_path / "out").mkdir()
    (tmp_path / "out/run-times.csv").write_text("mine")
    assert "not from a study" in mr3ctl("tpcds", *study_of(tmp_path, servers), status=2).stderr
    assert (tmp_path / "out/run-times.csv").read_text() == "mine"


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_file_as_people_save_it_is_the_same_study(tmp_path, servers, encoding):
    command = study_of(tmp_path, servers)
    clean = as_json(*command, "--dry-run")
    command[1].write_bytes(command[1].read_text().replace("\n", "\r\n\r\n").encode(encoding))
    assert as_json(*command, "--dry-run") == clean


def test_no_secret_is_kept(tmp_path, servers):
    servers["old"].mock.url += ";user=me;password=hush-hush"
    result = mr3ctl("tpcds", *study_of(tmp_path, servers, hiveconf={"fs.s3a.secret.key": "hush-hush"}))
    files = [path.read_text() for path in (tmp_path / "out").rglob("*") if path.is_file()]
    assert not any("hush-hush" in text for text in [result.stdout, result.stderr, *files])


@pytest.mark.parametrize(
    "text, complaint",
    [
        ("", "is empty"),
        ("- a", ":1: expected a study"),
        ("server: {a: {}}", "Did you mean servers?"),
        ("data:\n  a: {fromat: orc}", ':2: "fromat" is not a flag of gen or run. Did you mean format?'),
        ("settings:\n  a: {hive.map.aggr: false}", "Write a setting as hiveconf: {KEY: VALUE}."),
        ("servers:\n  hive:\n  trino:", "hive and trino have the same flags"),
        ("data:\n  a: {flat: true}\n  run: {queries: [3]}", ":3: run is a key of the top level"),
        ("servers:\n  engine: trino", ':2: expected a name for each entry, then its flags, as in "trino: {engine'),
        ("data: {format: orc}", "expected a name for each entry"),
        ("data: {a: {format: orcc}}", "for the variant a: --format"),
        ("data: {a: {}, a: {}}", "twice"),
        ("data: {../a: {}}", "no slash"),
        ("run: {session: 2}", "true or false"),
        ("run: {runs: [1, 2]}", "one plain value"),
        ("run: {queries: []}", "is empty"),
        ("run: {sweep: k=a}", "no use for sweep"),
        ("data: {a: {scale: 1}}\nsettings: {b: {scale: 2}}", ":2: line 1 sets scale too"),
        ("until-decided: soon", "--until-decided"),
        ("version: 2", "version 1"),
        ("data: {a: {format: textfile, table-format: iceberg}}", "no variant of the study can work"),
        (json.dumps({axis: dict.fromkeys("abcd") for axis in ("data", "servers", "settings")}), "64 variants"),
    ],
)
def test_a_mistake_in_the_file_is_named(tmp_path, text, complaint):
    (tmp_path / "study.yaml").write_text(text)
    assert complaint in mr3ctl("tpcds", "study", "study.yaml", cwd=tmp_path, status=2).stderr
    assert not list(tmp_path.glob("results/*"))


def test_the_examples_are_sound(tmp_path, servers):
    """The addresses in them are only text, so a mock takes their place."""
    for example in sorted((ROOT / "conf/studies").glob("*.yaml")):
        text = example.read_text()
        for name in "old", "new":
            text = text.replace(f"jdbc:hive2://{name}.example.com:10000", servers[name].mock.url)
        assert "example.com" not in text
        (tmp_path / example.name).write_text(text)
        plan = as_json("study", tmp_path / example.name, "--dry-run")
        assert len(plan["variants"]) > 1 and all(variant["statements"] for variant in plan["variants"])

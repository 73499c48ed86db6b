"""The settings, variables and sweeps of tpcds run: the record holds what every statement ran with."""

import json
import shutil

import pytest
from support.harness.product import FIXTURES, mr3ctl
from support.harness.runs import column, mock_bench, read_record, write_queries

OPTIONS = "-Xmx2g --add-opens=java.base/java.lang=ALL-UNNAMED"


def saved_rows(out):
    """The values in each execution's first row, in the order of the run."""
    paths = [out / "rows" / f"{e['name']}.{e['digest']}.tsv" for e in read_record(out)["executions"] if "name" in e]
    return [path.read_text().splitlines()[1].split("\t") for path in paths]


def test_the_record_holds_what_the_server_has(sandbox, database, tmp_path):
    init = "set my.init=${hiveconf:my.url}+;\nset hive.exec.reducers.max=1;\nreset hive.exec.reducers.max;"
    (tmp_path / "init.sql").write_text(init)
    names = ["hiveconf:tez.task.launch.cmd-opts", "hiveconf:my.url", "hiveconf:my.init", "v", "w", "hiveconf:my.swept"]
    queries = write_queries(tmp_path / "queries", "select " + ", ".join(f"'[${{{name}}}]'" for name in names))
    flags = ["--url", sandbox.hiveserver2_url + "?my.url=a--b", "--database", database, "--init", tmp_path / "init.sql"]
    flags += ["--hiveconf", f"tez.task.launch.cmd-opts={OPTIONS}", "--hivevar", "v= é--; ", "--hivevar", "w=${v}!"]
    flags += ["--sweep", r"my.swept=a--1\,2, \ ${hiveconf:my.url}"]
    result = mr3ctl("tpcds", "run", "--query-dir", queries, *flags, "--out", tmp_path / "out", "--json")

    common, swept = [OPTIONS, "a--b", "a--b+", " é--; ", " é--; !"], ["a--1,2", " a--b"]
    assert saved_rows(tmp_path / "out") == [[f"[{value}]" for value in [*common, last]] for last in swept]
    keys = ["tez.task.launch.cmd-opts", "my.url", "my.init", "hivevar:v", "hivevar:w"]
    expected = dict(zip(keys, common, strict=True)) | {"hive.query.results.cache.enabled": "false"}
    assert read_record(tmp_path / "out")["settings"] == expected | {"hive.exec.reducers.max": "1009"}
    assert json.loads(result.stdout)["settings"] == [{"key": "my.swept", "values": swept}]
    assert "warning" not in result.stderr and "HiveCLI" not in result.stderr


def test_a_secret_is_not_recorded_through_a_variable(sandbox, database, tmp_path):
    queries = write_queries(tmp_path / "queries", "select 1")
    flags = ["--hivevar", "password=hush-hush", "--hivevar", "a=${password}", "--hivevar", "b=<${a}>"]
    sandbox.mr3ctl("tpcds", "run", "--query-dir", queries, "--database", database, *flags, "--out", tmp_path / "out")
    assert read_record(tmp_path / "out")["settings"]["hivevar:b"] == "<***>"
    assert not any("hush" in path.read_text() for path in (tmp_path / "out").rglob("*.*"))


def test_only_what_the_server_cannot_expand_is_undefined(sandbox, database, tmp_path):
    known = "select '${system:java.version}', '${hiveconf:hive.execution.engine}', '${u}', '$\\{start}' -- ${no}\n"
    flags = ["tpcds", "run", "--url", sandbox.hiveserver2_url + "#u=1", "--database", database, "--query-dir"]
    mr3ctl(*flags, write_queries(tmp_path / "known", known), "--out", tmp_path / "out")
    assert saved_rows(tmp_path / "out")[0][1:] == ["tez", "1", "${start}"]
    for name in "start", "hivevar:start", "hiveconf:start", "env:NO_SUCH", "hive.execution.engine":
        queries = write_queries(tmp_path / "unknown", "select 1", f"select 1 where '2001' > '${{{name}}}'")
        assert f"query2.sql: it uses ${{{name}}}" in mr3ctl(*flags, queries, cwd=tmp_path, status=2).stderr
    assert not (tmp_path / "results").exists()


@pytest.mark.parametrize(
    "scripts, flags, status",
    [
        (["select '${a}'"], "--hivevar a=1", 0),
        (["select '${a}'"], "--sweep hivevar:a=1,2", 0),
        (["select '${a}'"], "--hiveconf hive.variable.substitute=false", 0),
        (["select '${a}'"], "--hivevar a=${b}", 2),
        (["select '${a}'"], "--sweep hivevar:a=1,${b}", 2),
        (["set hivevar:a=1; select '${a}'"], "", 0),
        (["select '${a}'; set hivevar:a=1"], "", 2),
        (["set hivevar:a=${b}; select '${a}'"], "", 2),
        (["set hivevar:a=1; select 1", "select '${a}'"], "", 2),
        (["set hivevar:a=1; select 1", "select '${a}'"], "--session", 0),
        (["set hivevar:a=1; select 1", "select '${a}'"], "--streams 2 --order rotated", 2),
        (["set opts=-Dlog=${yarn.app.container.log.dir}; select 1"], "", 0),
    ],
)
def test_a_variable_must_be_defined_by_the_time_it_is_used(bench, scripts, flags, status):
    result = bench.run(*bench.queries(*scripts), *flags.split(), status=status)
    assert ("which is not defined; give --hivevar" in result.stderr) == (status == 2)
    assert bool(bench.received("select '", "select 1")) == (status == 0)


@pytest.mark.parametrize(
    "script, init, flags, complaint",
    [
        ("SET k=true", "", "--sweep k=true,false", "changes k, which --sweep sets"),
        ("set hiveconf:k = true", "", "--sweep k=true,false", "changes k, which --sweep sets"),
        ("set mapred.reduce.tasks=1", "", "--sweep mapreduce.job.reduces=1,2", "changes mapreduce.job.reduces"),
        ("reset j k", "", "--sweep k=1,2", "changes k"),
        ("set k=2", "", "--hiveconf k=1", "changes k, which --hiveconf sets"),
        ("set hivevar:v=2", "", "--hivevar v=1", "changes hivevar:v, which --hivevar sets"),
        ("set k=2", "set k=1", "", "changes k, which init.sql sets"),
        ("set hive.query.results.cache.enabled=true", "", "", "which the run itself sets"),
        ("RESET", "", "", "resets every setting"),
        ("set ${v}=2", "", "--hivevar v=k", "a variable in its key"),
        ("set a=1", "set k=2", "--hiveconf k=1", "of init.sql changes k, which --hiveconf sets"),
        ("set a=1", "reset", "", "of init.sql resets every setting"),
        ("set a=1", "set k=${v}", "--sweep hivevar:v=1,2", "which --sweep sets only afterwards"),
    ],
)
def test_a_file_may_not_undo_what_the_record_shows(bench, tmp_path, script, init, flags, complaint):
    (tmp_path / "init.sql").write_text(init)
    queries = bench.queries("select first", f"{script};\nselect second")
    assert complaint in bench.run(*queries, "--init", "init.sql", *flags.split(), status=2).stderr
    assert not bench.received("select first") and not (tmp_path / "out").exists()


def test_a_file_may_set_what_changes_nothing_recorded(bench, tmp_path):
    (tmp_path / "init.sql").write_text("set i=0;\nset i=1;\nset swept=0;")
    bench.mock.url += "?hive.query.results.cache.enabled=true"
    queries = bench.queries("set k=1;\nset own=2;\nset i;\nselect q;\nreset own;")
    bench.run(*queries, "--init", "init.sql", "--hiveconf", "k=1", "--sweep", "swept=1,2")
    assert read_record(tmp_path / "out")["settings"] == {"hive.query.results.cache.enabled": "true", "k": "1", "i": "1"}
    assert not bench.received("set hive.query.results.cache.enabled=")


@pytest.mark.parametrize("script", ["SET `k`=2", "set hivevar:k=2", "reset"])
def test_spark_keeps_settings_and_variables_together(tmp_path, script):
    with mock_bench(tmp_path, product=("Spark SQL", "4.1.2")) as bench:
        assert "query1.sql" in bench.run(*bench.queries(f"{script};\nselect q"), "--hiveconf", "k=1", status=2).stderr


def test_several_sweeps_give_every_combination(bench, tmp_path):
    flags = [*bench.queries("select q"), "--sweep", "a=1,2", "--sweep", "b=x/y, z", "--explain", "--json"]
    comparison, out = json.loads(bench.run(*flags).stdout), tmp_path / "out"
    pairs = [("1", "x/y"), ("1", "z"), ("2", "x/y"), ("2", "z")]
    timed = bench.received("set a=", "set b=", "select q")[8:20]
    assert timed == [sql for a, b in pairs for sql in (f"set a={a}", f"set b={b}", "select q")]
    assert column(out, "variant") == [run["label"] for run in comparison["runs"]] == [f"a={a} b={b}" for a, b in pairs]
    assert {setting["key"]: setting["values"] for setting in comparison["settings"]} == {
        "a": ["1", "1", "2", "2"],
        "b": ["x/y", "z", "x/y", "z"],
    }
    assert len(list((out / "plans").iterdir())) == 4
    assert json.loads(mr3ctl("tpcds", "report", out, "--json").stdout)["settings"] == comparison["settings"]
    bench.run(*flags, "--resume")
    assert len(bench.received("select q")) == 4


def test_a_sweep_that_the_first_release_stored_opens(tmp_path):
    shutil.copytree(FIXTURES / "sweep-0.1.0", tmp_path / "run")
    comparison = json.loads(mr3ctl("tpcds", "report", tmp_path / "run", "--json").stdout)
    assert [run["label"] for run in comparison["runs"]] == ["k=a", "k=b"]
    assert comparison["settings"] == [{"key": "k", "values": ["a", "b"]}]


@pytest.mark.parametrize(
    "flags, complaint",
    [
        ("--sweep a=1,2 --sweep hiveconf:a=3,4", "a is swept twice"),
        ("--sweep a=1,2,3,4,5,6 --sweep b=1,2,3,4,5,6", "more than 32 combinations"),
        ("--sweep a=1,,2", "KEY=A,B"),
        ("--init a.sql --init b.sql", "--init: is given twice"),
        ("--before true --before false", "--before: is given twice"),
        ("--query-dir a --query-dir b", "--query-dir: is given twice"),
        ("--querystart 1 --querystart 5", "--querystart: is given twice"),
    ],
)
def test_no_flag_is_dropped(bench, flags, complaint):
    assert complaint in bench.run(*flags.split(), status=2).stderr
    assert not bench.mock.sessions


def test_a_misspelt_key_draws_one_warning(bench):
    flags = ["--sweep", "tez.runtime.io.sort.md=1,2", "--sweep", "tez.grouping.min-size=1,2", "--hiveconf", "tez.no=1"]
    stderr = bench.run(*bench.queries("select q"), *flags).stderr
    assert stderr.count("does not know the setting") == 2
    assert "tez.no," in stderr and "Did you mean tez.runtime.io.sort.mb?" in stderr

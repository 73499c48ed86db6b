"""tpcds run against a mock server: what it sends, and what it records."""

import json
import math

import pytest
from support.harness.product import free_port, mr3ctl
from support.harness.runs import column, mock_bench, read_record, read_times, row_of
from support.mocks.hive import Answer

CACHE_OFF = "set hive.query.results.cache.enabled=false"


@pytest.fixture
def out(tmp_path):
    return tmp_path / "out"


@pytest.mark.parametrize(
    "flags, numbers, sessions",
    [
        ("-q 2", "2", 1),
        ("-q 2 -n 3 --beeline", "222", 3),
        ("", "1234", 4),
        ("--session", "1234", 1),
        ("--queries 4,1", "41", 2),
        ("--querystart 3 --queryend 1 --session --amprocess", "341", 1),
        ("--queryend 3 --queryskip 1 --queryskip 2", "3", 1),
        ("--querystart 3 --session --repeat 2 -n 2", "34343434", 2),
    ],
)
def test_the_flags_of_mr3s_script_choose_queries_and_sessions(bench, out, flags, numbers, sessions):
    bench.run(*bench.queries(*(f"select q{n}" for n in range(1, 5))), *flags.split())
    assert bench.received("select q") == [f"select q{n}" for n in numbers]
    assert column(out, "filename") == [f"query{n}.sql" for n in numbers]
    assert len(bench.mock.sessions) == 2 + sessions  # the first only looks around, and the last gets the plans
    assert len(bench.received(CACHE_OFF)) == 2 + sessions


@pytest.mark.parametrize(
    "flags, complaint",
    [
        ("-q 1 --queryend 3", "--queryend: cannot go with -q"),
        ("-q 1 --session --repeat 2", "--repeat: cannot go with -q"),
        ("--repeat 2", "needs --session"),
        ("-q 100", "no query100.sql"),
        ("--queries 3,3", "chosen twice"),
        ("--querystart 5 --queryend 5 --queryskip 5", "no query to run"),
        ("--streams 201", "--streams"),
        ("--streams 100 -n 100", "at most 500000"),
        ("--sweep a=1", "KEY=A,B"),
        ("--sweep mr3.container.resource.memory.mb=1,2", "only when a server or worker starts"),
        ("--hivesrc3 --hivesrc4", "only one of"),
        ("--dsn other", "only one of"),
        ("--query-dir nowhere", "nowhere"),
        ("--validate-against nowhere", "nowhere"),
    ],
)
def test_bad_flags_are_refused_before_connecting(bench, flags, complaint):
    assert complaint in bench.run(*flags.split(), status=2).stderr
    assert not bench.mock.sessions


def test_what_the_server_refuses_stops_the_run_at_once(bench, out):
    queries = bench.queries("select q")
    bench.answers["set a=2"] = Answer(compile_error="Cannot modify a at runtime")
    assert "refused the setting a" in bench.run(*queries, "--hiveconf", "a=2", status=2).stderr
    assert "refused the setting a" in bench.run(*queries, "--sweep", "a=1,2", status=2).stderr
    assert "is Apache Hive 4.0.1" in bench.run(*queries, "--hivesrc3", status=2).stderr
    assert not bench.received("select q") and not out.exists()


def test_a_server_that_is_down_or_refuses_the_login_exits_3(tmp_path):
    url = f"jdbc:hive2://127.0.0.1:{free_port()}"
    stderr = mr3ctl("tpcds", "run", "--url", url, cwd=tmp_path, status=3).stderr
    assert stderr.startswith(f"Using {url}, with no configuration file\n") and "Check the address" in stderr
    assert "local up" in mr3ctl("tpcds", "run", cwd=tmp_path, status=3).stderr
    with mock_bench(tmp_path, password="right") as bench:
        assert "--password-file" in bench.run(status=3).stderr
    assert not list(tmp_path.iterdir())


def test_the_configured_login_goes_only_to_the_configured_server(bench, tmp_path):
    basics = f"basics: {{hiveserver2Ip: 127.0.0.1, hiveserver2Port: {bench.mock.port}}}\n"
    (tmp_path / "mr3ctl.tpcds.yaml").write_text(basics + 'hive: {login: {userName: me, password: "a;}b"}}\n')
    flags = [*bench.queries("select q"), "--tpcds"]
    assert "the configuration in mr3ctl.tpcds.yaml" in mr3ctl("tpcds", "run", *flags, cwd=tmp_path).stderr
    assert set(bench.mock.logins) == {("me", "a;}b")}
    assert [path.name for path in tmp_path.glob("results/*/*.csv")] == ["run-times.csv"]
    bench.mock.logins.clear()
    bench.run(*flags)
    assert set(bench.mock.logins) == {("anonymous", "anonymous")}


@pytest.mark.parametrize(
    "flags, env, chosen",
    [
        ("--scale 10", {}, "tpcds_bin_partitioned_orc_10"),
        ("--scale 10 --flat", {}, "tpcds_flat_orc_10"),
        ("--scale 0.01", {}, "tpcds_flat_parquet_0_01"),
        ("", {"HIVE_DS_FORMAT": "parquet"}, "tpcds_flat_parquet_0_01"),
        ("", {"HIVE_DS_SCALE_FACTOR": 10}, "tpcds_bin_partitioned_orc_10"),
        ("--database mine", {}, "mine"),
    ],
)
def test_the_database_follows_from_the_flags(bench, out, flags, env, chosen):
    bench.has_databases("default", "tpcds_flat_orc_10", "tpcds_bin_partitioned_orc_10", "tpcds_flat_parquet_0_01")
    bench.run("-q", 3, *flags.split(), env=env)
    assert set(bench.received("use")) == {f"use `{chosen}`"}
    assert read_record(out)["dataset"]["database"] == chosen


def test_with_nothing_named_the_only_database_is_used_or_the_choices_are_listed(bench):
    assert "tpcds gen" in bench.run("-q", 3, status=2).stderr
    bench.has_databases("tpcds_flat_orc_1", "tpcds_flat_orc_2")
    assert "\n  tpcds_flat_orc_1\n  tpcds_flat_orc_2" in bench.run("-q", 3, status=2).stderr
    assert "no database tpcds_bin_partitioned_orc_3" in bench.run("-q", 3, "--scale", 3, status=2).stderr
    assert "for scale 1" in bench.run("-q", 3, "--scale", 2, "--validate", status=2).stderr
    bench.has_databases("default", "tpcds_flat_orc_2")
    assert "database tpcds_flat_orc_2" in bench.run("-q", 3).stdout


def test_tables_tell_their_scale_and_whether_they_are_whole(bench, out):
    marks = [("mr3ctl.dataset", "scale 10, parquet, zstd, flat")]
    bench.answers["show tblproperties item"] = Answer([("name", "string"), ("value", "string")], marks)
    assert "item is only partly loaded" in bench.run("-q", 41, "--database", "mine", status=2).stderr
    marks.append(("mr3ctl.finished", "true"))
    bench.run("-q", 41, "--database", "mine")
    assert [read_record(out)["dataset"][key] for key in ("scale", "format", "layout")] == [10, "parquet", "flat"]


AS_STRING, NO_INDEX = "set spark.sql.legacy.charVarcharAsString=true", "set hive.optimize.index.filter=false"


def mark_item(bench, file_format):
    marks = [("mr3ctl.dataset", f"scale 1, {file_format}, zlib, flat"), ("mr3ctl.finished", "true")]
    bench.answers["show tblproperties item"] = Answer([("name", "string"), ("value", "string")], marks)


@pytest.mark.parametrize(
    "product, file_format, expected",
    [
        (("Spark SQL", "3.3.4"), "orc", [AS_STRING]),
        (("Spark SQL", "3.2.2"), "parquet", [AS_STRING]),
        (("Spark SQL", "3.2.2"), None, []),
        (("Spark SQL", "3.4.0"), "orc", []),
        (("Apache Hive", "3.1.3"), "parquet", [NO_INDEX]),
        (("Apache Hive", "3.1.3"), "orc", []),
        (("Apache Hive", "4.0.0"), "parquet", []),
    ],
)
def test_sessions_keep_char_filters_from_losing_rows(tmp_path, product, file_format, expected):
    with mock_bench(tmp_path, product=product) as bench:
        if file_format:
            mark_item(bench, file_format)
        bench.run("-q", 41, "-n", 2, "--database", "tpcds_bin_partitioned_orc_1")
        assert bench.received(AS_STRING, NO_INDEX) == expected * 4  # the survey, two runs and the plans


def test_a_remedy_for_char_filters_that_is_overridden_or_refused_is_reported(tmp_path):
    with mock_bench(tmp_path, product=("Apache Hive", "3.1.3")) as bench:
        mark_item(bench, "parquet")
        flags = ["-q", 41, "--database", "mine"]
        assert "lose rows" in bench.run(*flags, "--hiveconf", "hive.optimize.index.filter=true").stderr
        assert not bench.received(NO_INDEX)
        bench.answers[NO_INDEX] = Answer(compile_error="Cannot modify it at runtime")
        assert "would lose rows" in bench.run(*flags, out="refused", status=2).stderr


def test_a_failure_is_recorded_and_the_run_goes_on(bench, out):
    bench.answers["selec 1"] = Answer(compile_error='=cmd, "near" selec\nat line 1')
    result = bench.run(*bench.queries("select a", "selec 1", "select c"), status=1)
    assert column(out, "status") == ["success", "failed", "success"]
    assert column(out, "error")[1] == '\'=cmd, "near" selec'
    assert "query2.sql" in result.stderr.splitlines()[-1]
    assert "for 2 of 3 statements (incomplete)" in result.stdout


def test_times_run_to_the_last_row_and_are_split(bench, out):
    bench.answers["select a"] = row_of(7, compile_seconds=0.05, seconds=0.1, fetch_seconds=0.04, tasks=(9, 2, 1))
    summary = json.loads(bench.run(*bench.queries("select a", "select b"), "--json").stdout)
    first, second = read_record(out)["executions"]
    assert first["compile"] >= 0.05 and first["compile"] + first["execute"] >= 0.15 and first["seconds"] >= 0.23
    assert (first["rows"], first["tasks"], first["retries"], first["query_id"][:5]) == (1, 9, 3, "mock_")
    assert summary["totals"]["seconds"] == pytest.approx(first["seconds"] + second["seconds"])
    assert summary["totals"]["geometric_mean"] == pytest.approx(math.sqrt(first["seconds"] * second["seconds"]))
    assert list(read_times(out)[0])[:5] == ["filename", "status", "time", "rows", "statement"]


def test_every_row_arrives_whole(bench, out):
    values = [("é" * (n % 400), n) for n in range(25001)] + [("a\tb\\N\n\0", None)]
    bench.answers["select a"] = Answer([("s", "string"), ("n", "int")], values)
    bench.run(*bench.queries("select a"))
    (saved,) = (out / "rows").iterdir()
    expected = ["s:text\tn:integer"] + [f"{s}\t{n}" for s, n in values[:-1]] + ["a\\tb\\\\N\\n\\0\t\\N"]
    assert saved.read_text().splitlines() == expected


def test_nothing_more_of_a_file_is_sent_after_its_set_or_use_fails(bench, out):
    bench.answers |= {sql: Answer(compile_error="refused") for sql in ("use scratch", "selec a")}
    bench.run(*bench.queries("use scratch; drop table item", "selec a; select b"), "--session", status=1)
    assert column(out, "status") == ["failed", "failed", "failed", "success"]
    assert "not sent" in column(out, "error")[1] and not bench.received("drop")


def test_empty_results_are_not_passed_off_as_fast(bench):
    bench.answers |= {"select a": Answer([("v", "int")]), "select count": row_of(0)}
    assert "!! EMPTY RESULTS: 2 of 2" in bench.run(*bench.queries("select a", "select count")).stdout


def test_streams_run_at_once_in_their_own_orders(bench, out):
    bench.answers |= {f"select q{n}": row_of(1, seconds=0.05) for n in (1, 2, 3)}
    flags = ["--streams", 100, "--order", "rotated", "--json"]
    summary = json.loads(bench.run(*bench.queries("select q1", "select q2", "select q3"), *flags).stdout)
    times, executions = read_times(out), read_record(out)["executions"]
    assert len(times) == 300 and len(bench.mock.sessions) == 103
    assert [row["filename"][5] for row in times if row["stream"] == "98"] == ["2", "3", "1"]

    def took(stream):
        return sum(execution["seconds"] for execution in executions if execution["stream"] == stream)

    slowest = max(range(1, 101), key=took)
    concurrency = summary["concurrency"]
    assert concurrency["slowest"]["stream"] == slowest
    assert concurrency["factor"] == pytest.approx(took(slowest) / (100 * took(0)))
    assert concurrency["statements_per_hour"] == pytest.approx(300 * 3600 / took(slowest))


def test_a_sweep_interleaves_its_values_and_compares_them(bench, out, tmp_path):
    (tmp_path / "init.sql").write_text("set early=1;")
    before = 'echo "$MR3CTL_RUN$MR3CTL_SWEEP_VALUE" >>passes'
    flags = ["--sweep", "k=a,b", "-n", 2, "--warmup", 1, "--init", "init.sql", "--before", before, "--explain"]
    comparison = json.loads(bench.run(*bench.queries("select q"), *flags, "--session", "--json").stdout)
    assert (tmp_path / "passes").read_text().split() == ["1a", "1a", "1b", "1b", "2a", "2b"]
    assert column(out, "variant") == ["a", "b", "a", "b"]
    assert bench.received("set early=", "set k=", "select q")[3:7] == ["set early=1", "set k=a", "select q", "select q"]
    assert comparison["settings"] == [{"key": "k", "values": ["a", "b"]}]
    assert sorted(path.name for path in (out / "plans").iterdir()) == ["1.a.txt", "1.b.txt"]


def test_a_failing_before_command_stops_the_run(bench):
    assert "--before command failed" in bench.run(*bench.queries("select q"), "--before", "exit 4", status=1).stderr
    assert not bench.received("select q")


def test_another_runs_rows_serve_as_answers(bench, tmp_path):
    queries = bench.queries("select a")
    against = ["--validate-against", tmp_path / "out"]
    for out, price, flags, status in [
        ("out", "5.00", [], 0),
        ("same", "5.0", against, 0),
        ("other", "5.01", against, 1),
    ]:
        bench.answers["select a"] = row_of(price, "decimal(7,2)")
        result = bench.run(*queries, *flags, out=out, status=status)
    assert "expected: 5\n  got:      5.01" in result.stdout
    assert "no answer for query 2" in bench.run(*bench.queries("a", "b"), *against, out="more", status=2).stderr


def test_no_secret_is_shown_or_kept(bench, out, tmp_path):
    bench.mock.url += ";user=me;password=hush1"
    settings = ["hive.x.password=hush2", "hive.opts=-Dtoken=hush3", "env:KEY=hush4", "hive.plain=1"]
    bench.answers["set -v"] = Answer([("set", "string")], [(setting,) for setting in settings])
    (tmp_path / "init.sql").write_text("set fs.s3a.secret.key = hush5;")
    flags = ["--hiveconf", "fs.s3a.access.key=hush6", "--hiveconf=u=http://me:hush7@h", "--before=true hush8"]
    result = bench.run(*bench.queries("select q"), *flags, "--init", "init.sql", "--verbose", "--json")
    assert "hush" not in result.stdout + result.stderr + "".join(path.read_text() for path in out.rglob("*.*"))
    assert read_record(out)["server_settings"]["hive.plain"] == "1"

    bench.answers["set my.password=hush9"] = Answer(compile_error="'SET my.password=hush9' FAILED")
    (tmp_path / "init.sql").write_text("set my.password=hush9;")
    for flags in (
        ["--hiveconf", "my.password=hush9"],
        ["--init", "init.sql"],
        bench.queries("set my.password=hush9;a"),
    ):
        result = bench.run(*flags, "--database", "d", out="refused", status=None)
        assert "FAILED" in result.stderr and "hush" not in result.stdout + result.stderr

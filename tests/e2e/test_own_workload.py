"""A user's own queries: set-up and clean-up, tags, and reports that do not speak of TPC-DS."""

import pytest
from support.harness.product import mr3ctl
from support.harness.runs import column, read_record, row_of
from support.harness.studies import as_json
from support.mocks.hive import Answer

MAKE, DROP, QUERY = "create table t_${day} (a int)", "drop table t_${day}", "select a from t"


@pytest.fixture
def flags(bench):
    folder = bench.folder / "mine"
    folder.mkdir()
    for name, text in {"setup": MAKE, "cleanup": DROP, "daily": QUERY}.items():
        (folder / f"{name}.sql").write_text(text)
    scripts = ["--setup", folder / "setup.sql", "--cleanup", folder / "cleanup.sql"]
    return ["--query-dir", folder, *scripts, "--hivevar", "day=1", "--no-plans"]


def sent(bench):
    return bench.received("create", "drop", QUERY)


def test_set_up_and_clean_up_surround_each_run_untimed(bench, flags):
    result = bench.run(*flags, "-n", 2, "--tag", "commit=4f2a", "--tag", "api.token=hush")
    assert sent(bench) == [MAKE, QUERY, DROP] * 2 and column(bench.folder / "out", "filename") == ["daily.sql"] * 2
    assert read_record(bench.folder / "out")["tags"] == {"commit": "4f2a", "api.token": "***"}
    page = (bench.folder / "out/report.html").read_text()
    assert "TPC-DS" not in page + result.stdout + result.stderr and "hush" not in page
    assert as_json("report", bench.folder / "out")["disclaimer"] == ""


def test_plans_are_saved_while_the_tables_exist(bench, flags):
    bench.run(*flags[:-1])
    assert bench.received("create", "drop", "explain")[-3:] == [MAKE, f"explain {QUERY}", DROP]


def test_a_failed_set_up_times_nothing_and_drops_nothing_even_on_resuming(bench, flags):
    bench.answers[MAKE] = Answer(error="it exists")
    for more in [], ["--resume"]:
        assert "statement 1 of setup.sql: it exists" in bench.run(*flags, *more, status=1).stderr
    assert sent(bench) == [MAKE, MAKE]


def test_an_undefined_variable_in_a_script_is_refused(bench, flags):
    assert "of setup.sql: it uses ${day}" in bench.run(*flags[:-3], status=2).stderr


def test_ctrl_c_still_cleans_up(bench, flags):
    bench.answers[QUERY] = row_of(1, seconds=600)
    with bench.start(*flags) as run:
        run.wait_for(lambda: QUERY in bench.mock.statements)
        run.interrupt()
    assert sent(bench) == [MAKE, QUERY, DROP]


def test_after_a_kill_the_clean_up_comes_first(bench, flags):
    bench.answers[QUERY] = lambda: row_of(1, seconds=600 if len(sent(bench)) == 5 else 0)
    with bench.start(*flags, "-n", 2) as run:
        run.wait_for(lambda: len(sent(bench)) == 5)
        run.kill()
    bench.run(*flags, "-n", 2, "--resume")
    assert sent(bench)[5:] == [DROP, MAKE, QUERY, DROP]


def test_a_sweep_has_its_label_as_its_title(bench):
    for out in "monday", "friday":
        bench.run(*bench.queries("select a"), "--sweep", "k=a,b", "--label", out, out=out)
    assert mr3ctl("tpcds", "report", "monday", cwd=bench.folder).stdout.startswith("monday\n")
    runs = as_json("compare", "monday", "friday", cwd=bench.folder)["runs"]
    assert [run["label"] for run in runs] == ["monday: k=a", "monday: k=b", "friday: k=a", "friday: k=b"]

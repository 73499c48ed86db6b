"""Query files, timing files and stored results as people save them, and text that must stay text."""

import json
import os
import re

import pytest
from support.harness.locales import in_locale
from support.harness.made_up_runs import write_run
from support.harness.product import mr3ctl
from support.harness.runs import column, read_record, row_of
from support.mocks.hive import Answer

ENCODINGS = ["utf-8", "utf-8-sig", "utf-16", "utf-16-be"]
TIMES = "filename,status,time,rows\nquery1.sql,success,8.5,100\nZoë.sql,success,2,3\nquery2.sql,failed,1\n"


def saved_on_windows(text, encoding):
    return (("\ufeff" if encoding == "utf-16-be" else "") + text.replace("\n", "\r\n")).encode(encoding)


def report(path, **options):
    return mr3ctl("tpcds", "report", path, "--json", **options)


def figures(path):
    statements = json.loads(report(path).stdout)["statements"]
    return {one["name"]: (one["status"], one.get("passes")) for one in statements}


def test_files_run_as_people_save_them(bench, tmp_path):
    script = "-- it's; first\nset a=b;\nselect 'x;é',\n '{d} ?' ; /* ; */ select `;`;\n-- end\n"
    flags, out = bench.queries(script), tmp_path / "out"
    (tmp_path / "queries" / "Query10.SQL").write_text("select ten")
    (tmp_path / "queries" / "query2.sql").write_text("select two")
    (tmp_path / "queries" / "drop_all.sql").write_text("drop database d")
    assert "drop_all.sql is left out" in bench.run(*flags, "--no-plans").stderr
    sent = bench.received("set a", "select '", "select `", "select t", "drop")
    assert sent == ["set a=b", "select 'x;é',\n '{d} ?'", "select `;`", "select two", "select ten"]
    assert column(out, "statement") == ["1", "2", "3", "1", "1"]
    assert [statement["name"] for statement in read_record(out)["statements"]] == ["1-1", "1-2", "2", "10"]

    for encoding in ENCODINGS:
        (tmp_path / "queries" / "query1.sql").write_bytes(saved_on_windows(script, encoding))
        bench.run(*flags, out=encoding)
        assert read_record(tmp_path / encoding)["queries"] == read_record(out)["queries"]


@pytest.mark.parametrize(
    "content, size, complaint",
    [
        (b"select\n'a", None, "query1.sql: line 2"),
        (b"select\n'\xe9'", None, "query1.sql:2"),
        (b"-- nothing", None, "holds no statement"),
        (b"a;" * 100001, None, "more than 100000 statements"),
        (b"select 1", 1 << 30, "larger than the limit of 16"),
    ],
    ids=["open quote", "latin-1", "empty", "many", "1 GB"],
)
def test_an_unfit_query_file_is_refused_before_connecting(bench, tmp_path, content, size, complaint):
    flags, path = bench.queries(""), tmp_path / "queries" / "query1.sql"
    path.write_bytes(content)
    os.truncate(path, size or len(content))
    assert complaint in bench.run(*flags, status=2).stderr
    assert not bench.mock.sessions


@pytest.mark.parametrize("folder", ["Zoë's runs", os.fsdecode(b"Zo\xeb's runs")], ids=["utf-8", "latin-1"])
def test_any_path_will_do(bench, tmp_path, folder):
    queries = tmp_path / folder / "my queries"
    queries.mkdir(parents=True)
    (queries / "İlk sorgu.sql").write_text("select a")
    for out, value in ("a", 1.5), ("b", 1.500000000001):
        bench.answers["select a"] = row_of(value, "double")
        bench.run("--query-dir", queries, out=f"{folder}/{out}", env={"LC_ALL": "C"}, errors="replace")
    runs = [tmp_path / folder / out for out in "ab"]
    result = mr3ctl("tpcds", "compare", *runs, "--json", cwd=tmp_path)
    (statement,) = json.loads(result.stdout)["statements"]
    assert (statement["name"], statement["runs"][1]["answer"]) == ("İlk sorgu", "close")
    (runs[0] / "report.html").unlink()
    report(runs[0], errors="replace")
    assert (runs[0] / "report.html").exists()


@pytest.mark.parametrize("locale", ["de_DE", "tr_TR"])
def test_the_locale_changes_nothing(bench, tmp_path, locale):
    env, out = in_locale(locale), tmp_path / "out"
    queries = bench.queries("SET i=1; WITH i AS (SELECT 1.5) SELECT * FROM ITEM")
    bench.answers["select 1 from item limit 1"] = Answer([("v", "int")])
    result = bench.run(*queries, "--database", "d", "--order", "LISTED", "--timeout", "90.5s", "--explain", env=env)
    assert "0 rows in item" in result.stdout and (out / "plans" / "1.txt").exists()
    assert all(re.fullmatch(r"\d+\.\d{6}", time) for time in column(out, "time"))
    (tmp_path / "times.csv").write_text(TIMES.upper())
    for path in out, tmp_path / "times.csv":
        for output in "table", "json":
            command = ["tpcds", "report", path, "--output", output]
            assert mr3ctl(*command, env=env).stdout == mr3ctl(*command, env={"LC_ALL": "C"}).stdout


def test_names_and_errors_stay_text(bench, tmp_path):
    name, error = '=a,"b"|<img>\x1b[2J\x9b', ' @x;=y </script><!-- \\ "é"\nmore'
    (tmp_path / "queries").mkdir()
    (tmp_path / "queries" / f"{name}.sql").write_text("selec")
    bench.answers["selec"] = Answer(compile_error=error)
    result, out = bench.run("--query-dir", "queries", status=1), tmp_path / "out"
    error = error.strip()
    assert column(out, "filename") == [f"'{name}.sql"] and column(out, "error") == ["'" + error.split("\n")[0]]
    assert not re.search("[\x1b\x9b]", result.stdout + result.stderr)

    page = (out / "report.html").read_text()
    data = json.loads(re.search('<script id="data"[^>]*>(.*?)</script>', page, re.S)[1])["report"]
    assert page.count("</script>") == 3 and "<img" not in page and "<!--" not in page
    for document in data, json.loads(report(out).stdout):
        assert [(fault["name"], fault["message"]) for fault in document["faults"]] == [(name, error)]
    assert r'| =a,"b"\|\<img\> \[2J  |' in mr3ctl("tpcds", "report", out, "--output", "markdown").stdout


@pytest.mark.parametrize(
    "content",
    [
        *(saved_on_windows(TIMES, encoding) for encoding in ENCODINGS),
        TIMES.replace("\n", "\r").replace(",", "\t").encode(),
        TIMES.replace("\n", "\n\n").replace(",", " ; ").replace("filename", '"Filename"').encode(),
        ("Running the suite\n" + TIMES + "Time taken: 1.2 seconds, Fetched: 3 row(s)\nOK query9.sql\n").encode(),
        re.sub(r"(?m)^(.*?),(.*?),([^,\n]*).*$", r'"a, ""b""",\3,"\1",\2', TIMES).encode(),
    ],
    ids=[*ENCODINGS, "tabs", "semicolons", "console", "other columns"],
)
def test_timing_files_read_as_people_save_them(tmp_path, content):
    (tmp_path / "my tïmes.csv").write_bytes(content)
    expected = {"1": ("success", [8.5]), "Zoë": ("success", [2]), "2": ("failed", None)}
    assert figures(tmp_path / "my tïmes.csv") == expected


@pytest.mark.parametrize("time", ["soon", '"8,5"', "-1", "1e300", "nan", ""])
def test_what_is_no_time_is_refused(tmp_path, time):
    (tmp_path / "run-times.csv").write_text(TIMES.replace("8.5", time))
    assert re.search(r"run-times.csv:2: .* is not a time", report(tmp_path, status=2).stderr)


def test_an_unknown_status_is_not_taken_for_a_failure(tmp_path):
    (tmp_path / "run-times.csv").write_text(TIMES.replace("success", "SUCCESS", 1).replace("success", "ok"))
    assert 'run-times.csv:3: "ok" is not a status' in report(tmp_path, status=2).stderr


def test_the_runs_of_mr3s_script_are_passes_whichever_are_left(tmp_path):
    assert "holds neither" in report(tmp_path, status=2).stderr
    for run in 2, 10:
        (tmp_path / f"run-{run}").mkdir()
        rows = f"query24.sql,success,{run},1\n" * 2 + "query1.sql,success,0,1\n"
        rows += "Query running time: 2,513 rows selected (1.5 seconds)\n| 1 | 2 |\n"
        (tmp_path / f"run-{run}" / "run-times.csv").write_text("### REPORT ###: /a\nfilename,status,time,rows\n" + rows)
    assert figures(tmp_path) == {"24": ("success", [2, 10]), "1": ("success", [0.5, 0.5])}
    (tmp_path / "run-2" / "run-times.csv").write_text("query1.sql,success,1,1\n")
    assert "expected the line filename,status,time,rows" in report(tmp_path, status=2).stderr


def test_our_own_timings_read_without_their_record(tmp_path):
    rows = ["query1.sql,success,1,1,1,,", "query1.sql,success,10,1,2,,", "query1.sql,success,2,2,1,,"]
    rows += ["query1.sql,success,20,2,2,,", "query2.sql,success,4,1,1,,wrong"]
    text = "\n".join(["filename,status,time,statement,stream,variant,validation", *rows])
    (tmp_path / "run-times.csv").write_text(text)
    assert figures(tmp_path) == {"1": ("success", [3, 30]), "2": ("wrong", [4])}
    (tmp_path / "run-times.csv").write_text(text.replace(",,", ",a,"))
    assert "times of a sweep" in report(tmp_path, status=2).stderr


def test_a_record_reads_however_it_was_saved_again(tmp_path):
    run = write_run(tmp_path / "run", queries=2, passes=2)
    expected, record = figures(run), read_record(run)
    record["executions"][0]["note"] = {"by": ["Zoë", None]}
    for encoding in ENCODINGS:
        (run / "run.json").write_bytes(saved_on_windows(json.dumps(record, indent="\t", sort_keys=True), encoding))
        assert figures(run / "run.json") == expected


@pytest.mark.parametrize(
    "old, new, complaint",
    [
        ('"seconds"', '"time"', "damaged here"),
        ('"seconds": ', '"seconds": -', "damaged here"),
        ('"seconds": ', '"seconds": 9999999999', "damaged here"),
        ('"success"', '"fine"', "damaged here"),
        ('"rows": 100', '"rows": ' + "[" * 100000, "damaged here"),
        ('"tasks": 12', '"more": ' + "[" * 100000, "damaged here"),
        ("}]}", "}", "damaged here"),
        ("mr3ctl-run", "other", "not the record of a run"),
        ('"version": 1,', '"version": 2, "executions": 7,', "newer mr3ctl"),
    ],
    ids=lambda text: text[:20],
)
def test_a_damaged_record_gives_no_figures(tmp_path, old, new, complaint):
    record = write_run(tmp_path / "run", queries=2, passes=1) / "run.json"
    record.write_text(record.read_text().replace(old, new))
    result = report(record.parent, status=2)
    assert complaint in result.stderr and result.stdout == ""


def test_saved_rows_count_only_while_they_are_whole(bench, tmp_path):
    queries, against = bench.queries("select a"), ["--validate-against", "out"]
    bench.answers["select a"] = Answer([("v", "double")], [(1.5,), (2.5,)])
    bench.run(*queries)
    (rows,) = (tmp_path / "out" / "rows").iterdir()
    rows.write_bytes(rows.read_bytes().replace(b"\n", b"\r\n"))
    bench.answers["select a"] = Answer([("v", "double")], [(1.5,), (2.500000001,)])
    bench.run(*queries, *against, out="close")

    rows.write_text("v:double\n1.5\n")
    bench.answers["select a"] = Answer([("v", "double")], [(1.5,)])
    assert "missing or damaged" in bench.run(*queries, *against, out="short", status=1).stdout

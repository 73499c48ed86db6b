"""How scripts are split, on real Hive and PostgreSQL. test_sql_beeline.py compares that with Beeline."""

import csv
import io
from urllib.parse import parse_qs, urlsplit

import pyodbc
import pytest
from support.harness.odbc import connect
from support.harness.product import mr3ctl
from support.harness.runs import column, row_of, write_queries
from support.harness.terminal import Terminal
from support.mocks.hive import MockHive

BARE = ["--output", "tsv", "--no-header"]
NESTED = "/* off: /* note */ DROP TABLE keep_me; */ SELECT 1;"


def lines(sandbox, script, *flags):
    return sandbox.mr3ctl("sql", *BARE, *flags, "-e", script).stdout.splitlines()


def test_a_statement_in_a_nested_comment_does_not_run(sandbox, database):
    script = f"CREATE TABLE keep_me (n int); {NESTED} SHOW TABLES"
    assert lines(sandbox, script, "--database", database) == ["1", "keep_me"]


def test_a_glob_in_a_command_opens_no_comment(sandbox, tmp_path):
    script = "set hivevar:p=/landing/*; select 'a'; select /* c */ 'b'; select '${p}'"
    assert lines(sandbox, script) == ["a", "b", "/landing/*"]
    (tmp_path / "found").touch()
    listed, after = lines(sandbox, f"dfs -ls -C file://{tmp_path}/*;\nselect /* c */ 'b';")
    assert listed.endswith("/found") and after == "b"


def test_comments_reach_no_value(sandbox):
    script = "# it's\nSELECT 1 -- ${v}\n  # ; 2\n/* ${v} */ , '\n# 3';\nSET hivevar:a=x\\;y -- z\n; SELECT '${a}'"
    assert lines(sandbox, script, "--hivevar", "v=*/ + 5 /*") == ["1\t\\n# 3", "x;y"]


@pytest.fixture
def hive(sandbox):
    """A session without our lexer."""
    with connect(sandbox.hiveserver2_url) as connection:
        yield connection


def test_hive_itself_nests_comments(hive):
    assert hive.execute("SELECT 1 /* a /* b */ + 2 /*+ c */ ' -- */ + 4 /*/ + 8 */").fetchval() == 5
    for statement in ["SELECT 1 /* /d/*.csv */", "SELECT 1\n# a", "/* a */ SET b=c"]:
        with pytest.raises(pyodbc.Error, match="ParseException"):
            hive.execute(statement)


@pytest.mark.parametrize(
    ("value", "kept"),
    [("a /* b */", "a /* b */"), ("a--b", "a"), ("'a--b'", "'a--b'"), ("`a--b`", "`a"), (r"'\\' '--b'", r"'\\' '")],
)
def test_hive_itself_takes_a_command_for_text_up_to_two_dashes(hive, value, kept):
    hive.execute(f"SET hivevar:v={value}")
    assert hive.execute("SET hivevar:v").fetchval() == f"hivevar:v={kept}"


@pytest.mark.parametrize(
    "text",
    ["SET x=-Xmx2g --add-opens=y;\nCREATE TABLE t (n int);", "!sh ls", "source missing.hql;", "!run inner.hql"],
)
def test_nothing_runs_when_a_later_line_is_refused(bench, tmp_path, text):
    (tmp_path / "inner.hql").write_text("source inner.hql;")
    script = write_queries(tmp_path / "queries", f"select 1;\n{text}") / "query1.sql"
    results = [
        mr3ctl("sql", "--url", bench.mock.url, "-f", script, cwd=tmp_path, status=2),
        bench.run("--query-dir", script.parent, status=2),
        bench.run("-q", 1, "--init", script, status=2),
    ]
    assert all("query1.sql: line 2: " in result.stderr for result in results)
    assert not bench.mock.statements


def test_query_files_and_init_are_read_as_scripts(bench, tmp_path):
    (tmp_path / "init.sql").write_text("# a\n!set silent true\ndfs -ls /d/*;\n!quit\ndfs -rm /d")
    (tmp_path / "more.hql").write_text("select 2;")
    bench.run(*bench.queries(NESTED.lower(), "!set showheader false\nsource more.hql;"), "--init", "init.sql")
    assert set(bench.received("dfs", "drop", "select 1", "select 2")) == {"dfs -ls /d/*", "select 1", "select 2"}
    assert column(tmp_path / "out", "status") == ["success"] * 2


def test_a_script_chooses_its_output_and_errors_name_the_included_file(bench, tmp_path):
    bench.answers["bad"] = row_of(1, compile_error="refused")
    (tmp_path / "f.hql").write_text("!set showheader false\n\nbad;")
    script = "!set outputformat csv2\nselect 1;\n!set force true\n!run f.hql\nselect 2;\n!quit"
    command = ["sql", "--url", bench.mock.url, "-e", script, "-e", "select 3"]
    result = mr3ctl(*command, cwd=tmp_path, status=1)
    assert result.stdout == "v\n1\n1\n" and "f.hql:3: " in result.stderr
    assert mr3ctl(*command, "--json", cwd=tmp_path, status=1).stdout.count('"v"') == 2


def test_the_prompt_reads_as_a_script_does(tmp_path):
    (tmp_path / "f.hql").write_text("included;")
    with MockHive() as mock, Terminal("--url", mock.url, env={"XDG_STATE_HOME": tmp_path}) as terminal:
        terminal.type("dfs -ls /*;\n", "Done")
        terminal.type("/* /* */ dropped;\n", prompt=" > ")
        terminal.type("*/ kept;\n", "Done")
        terminal.type("set a=b--c;\n", "error:")
        terminal.type(f"set hivevar:dir={tmp_path};\n", "Done")
        terminal.type("!run ${dir}/f.hql\n", "Done")
        terminal.leave()
    assert mock.statements[1:] == ["dfs -ls /*", "kept", f"set hivevar:dir={tmp_path}", "included"]


def test_a_null_is_a_row_of_a_csv_with_one_column(sandbox):
    printed = sandbox.mr3ctl("sql", "--output", "csv", "-e", "SELECT explode(array('1', NULL, ' ')) AS n").stdout
    assert [row["n"] for row in csv.DictReader(io.StringIO(printed))] == ["1", "", " "]
    assert all(line.strip() for line in printed.splitlines())


@pytest.mark.parametrize(
    ("form", "empty", "printed"),
    [
        ("csv2", "true", ',1,""\n""\n'),
        ("csv2", "false", 'NULL,1,""\nNULL\n'),
        ("tsv2", "true", "\t1\t\n\n"),
        ("tsv2", "false", "NULL\t1\t\nNULL\n"),
    ],
)
def test_a_script_chooses_how_null_is_spelt(sandbox, form, empty, printed):
    script = f"!outputformat {form}\n!set nullemptystring {empty}\nSELECT CAST(NULL AS boolean), 1, ''; SELECT NULL;"
    assert sandbox.mr3ctl("sql", "--no-header", "-e", script).stdout == printed


def test_a_file_name_has_the_values_that_the_server_has(sandbox, tmp_path):
    (tmp_path / "day--1.hql").write_text("SELECT '${file}';")
    script = "SET hivevar:file = ${dir}/day${hivevar:day}.hql ;\nsource ${file};"
    assert lines(sandbox, script, "--hivevar", f"dir={tmp_path}", "--hivevar", "day=--1") == [f"{tmp_path}/day--1.hql"]


def test_postgresql_s_strings_end_where_it_ends_them(sandbox, tmp_path):
    url = urlsplit(sandbox.postgres_url.removeprefix("jdbc:"))
    odbc = f"Driver=PostgreSQL Unicode;Servername={url.hostname};Port={url.port};Database=postgres;UID={sandbox.user}"
    env = {"MR3CTL_PASSWORD": parse_qs(url.query)["password"][0]}
    script = r"select 'C:\'; select 'a; b'; select $f$';$f$; select E'\';'; /* /* */ ; */ select 5" + "\n# 1;"
    printed = mr3ctl("sql", "--odbc", odbc, *BARE, "-e", script, env=env).stdout
    assert printed.splitlines() == [r"C:\\", "a; b", "';", "';", "4"]
    flags = ["--query-dir", write_queries(tmp_path / "queries", script), "--out", tmp_path / "out"]
    mr3ctl("tpcds", "run", "--odbc", odbc, *flags, env=env)
    assert column(tmp_path / "out", "status") == ["success"] * 5

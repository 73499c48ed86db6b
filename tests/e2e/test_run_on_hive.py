"""tpcds run against the sandbox's real Hive."""

import pytest
from support.harness.runs import column, read_record, read_times, write_queries


@pytest.fixture(scope="module")
def scale_one(sandbox):
    """The tables that the sample of queries reads."""
    with sandbox.database() as name:
        tables = "catalog_sales,date_dim,item,store_sales"
        sandbox.mr3ctl("tpcds", "gen", "--scale", 1, "--flat", "--tables", tables, "--database", name)
        yield name


def test_a_sample_gives_the_right_answers(sandbox, scale_one, tmp_path):
    """The answer to query 20 depends on where NULLs sort."""
    flags = ["--database", scale_one, "--session", "--validate", "--hivesrc4", "--explain", "--out", tmp_path]
    result = sandbox.mr3ctl("tpcds", "run", "--queries", "3,20,41,55", *flags)
    assert "Right answers: 4 of 4" in result.stdout
    assert column(tmp_path, "rows") == ["89", "100", "4", "100"]

    record = read_record(tmp_path)
    assert record["server"] == {"name": "Apache Hive", "version": "4.0.1"}
    assert record["settings"] == {"hive.query.results.cache.enabled": "false"}
    assert record["server_settings"]["hive.execution.engine"] == "tez"
    for execution in record["executions"]:
        assert execution["query_id"] and execution["compile"] > 0
        assert sum(execution[part] for part in ("compile", "execute", "fetch")) == pytest.approx(execution["seconds"])
    assert "Vertex dependency" in (tmp_path / "plans" / "3.txt").read_text()
    assert not any(sandbox.password in path.read_text() for path in tmp_path.rglob("*.*"))


def test_the_null_order_is_detected_and_streams_agree(sandbox, scale_one, tmp_path):
    low = ["--hiveconf", "hive.default.nulls.last=false", "--streams", 2, "--no-baseline"]
    sandbox.mr3ctl("tpcds", "run", "-q", 20, "--database", scale_one, "--validate", *low, "--out", tmp_path)
    assert [(e["nulls_low"], e["validation"]) for e in read_record(tmp_path)["executions"]] == [(True, "right")] * 2


def test_one_changed_value_is_a_wrong_answer(sandbox, scale_one, database, tmp_path):
    name = "if(i_product_name = 'ableationableought', 'ableationableoughT', i_product_name) AS i_product_name"
    columns = f"i_manufact_id, i_manufact, i_category, i_color, i_units, i_size, {name}"
    sandbox.query(f"CREATE TABLE {database}.item STORED AS ORC AS SELECT {columns} FROM {scale_one}.item")
    result = sandbox.mr3ctl("tpcds", "run", "-q", 41, "--database", database, "--validate", "--out", tmp_path, status=1)
    assert "row 1 differs" in result.stdout and "ableationableoughT" in result.stdout
    assert column(tmp_path, "validation") == ["wrong"]


def test_a_range_repeats_in_one_session(sandbox, database, tmp_path):
    sandbox.mr3ctl("tpcds", "gen", "--scale", 0.01, "--flat", "--database", database)
    line = "--session --querystart 12 --queryend 20 --queryskip 14 --repeat 2".split()
    sandbox.mr3ctl("tpcds", "run", *line, "--database", database, "--out", tmp_path)
    times = read_times(tmp_path)
    assert [row["filename"] for row in times] == [f"query{n}.sql" for n in (12, 13, 15, 16, 17, 18, 19, 20)] * 2
    assert {row["status"] for row in times} == {"success"}
    assert [float(row["connect"]) > 0 for row in times] == [True] + [False] * 15


def test_failures_time_outs_and_empty_tables_are_told(sandbox, database, tmp_path):
    sandbox.query(f"CREATE TABLE {database}.store_sales (ss_item_sk bigint)")
    slow = "select reflect('java.lang.Thread', 'sleep', cast(8000 + rand() as bigint))"
    queries = write_queries(tmp_path / "queries", "select * from store_sales", "selec 1", slow, "select 'last'")
    flags = ["--database", database, "--query-dir", queries, "--session", "--timeout", "2s", "--out", tmp_path]
    result = sandbox.mr3ctl("tpcds", "run", *flags, status=1)
    outcomes = [(row["status"], row["rows"]) for row in read_times(tmp_path)]
    assert outcomes == [("success", "0"), ("failed", "0"), ("timeout", "0"), ("success", "1")]
    assert "query2.sql: failed" in result.stdout and "(incomplete)" in result.stdout
    assert "!! EMPTY TABLES" in result.stdout

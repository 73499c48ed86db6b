"""Every known change to a loaded table, through both routes; and what only rcfile and Spark can show."""

import json

import pytest
from support.harness.alterations import COMMON, RARE, SALES, SQL, Loaded, removals
from support.harness.product import mr3ctl
from support.servers.spark import spark_thrift_server


@pytest.fixture(scope="module")
def loaded(sandbox, tmp_path_factory):
    with sandbox.database() as database:
        yield Loaded(sandbox, database, tmp_path_factory.mktemp("loaded"))


@pytest.mark.parametrize("alteration", RARE, ids=str)
def test_both_routes_find_a_rare_change(loaded, alteration):
    loaded.alter(alteration)
    assert alteration.finding in str(removals(loaded.sandbox, "load", *loaded.place, *SQL))
    loaded.assert_repaired(alteration, "gen", *SALES)


@pytest.mark.parametrize("alteration", COMMON, ids=str)
def test_sql_alone_repairs_a_common_change(loaded, alteration):
    loaded.alter(alteration)
    loaded.assert_repaired(alteration, "load", *SQL, "--force")
    assert removals(loaded.sandbox, "load", *loaded.place) == {}


def test_partitions_are_found_in_a_plan_for_tez(loaded):
    on_tez = ("load", *SQL, "--hiveconf", "hive.fetch.task.conversion=none")
    loaded.alter(COMMON[1])
    assert COMMON[1].finding in str(removals(loaded.sandbox, *on_tez, *loaded.place))
    loaded.assert_repaired(COMMON[1], "load")
    assert removals(loaded.sandbox, *on_tez, *loaded.place) == {}


@pytest.mark.parametrize("format_", ["orc", "parquet", "textfile"])
def test_whole_tables_in_an_odd_folder_are_left_alone(sandbox, database, tmp_path, format_):
    place = ("--location", tmp_path / "l'été 100%20", "--database", database)
    sandbox.mr3ctl("tpcds", "gen", *SALES, "--format", format_, *place)
    assert removals(sandbox, "load", *place) == removals(sandbox, "load", *place, *SQL) == {}


def test_an_rcfile_table_that_lost_rows_is_written_again_by_force(sandbox, database, tmp_path):
    gen = ("tpcds", "gen", "--tables", "reason", "--format", "rcfile", "--location", tmp_path, "--database", database)
    sandbox.mr3ctl(*gen)
    assert removals(sandbox, *gen[1:]) == {}
    sandbox.query(f"INSERT OVERWRITE TABLE {database}.reason SELECT * FROM {database}.reason WHERE r_reason_sk < 3")
    assert "row" in sandbox.mr3ctl(*gen, status=2).stderr
    assert {action for action, _ in removals(sandbox, *gen[1:], "--force")} == {"drop", "move aside"}
    sandbox.mr3ctl(*gen, "--force")
    assert len(sandbox.query(f"SELECT * FROM {database}.reason")) == 75 and list(tmp_path.glob("_set_aside/*/reason/*"))


@pytest.fixture(scope="module")
def spark(tmp_path_factory):
    with spark_thrift_server(tmp_path_factory.mktemp("spark"), memory="1g") as url:
        yield lambda *arguments, **options: mr3ctl(*arguments, "--url", url, **options)


def test_spark_with_an_altered_table_and_a_replaced_data_set(spark, tmp_path):
    reason = ("--scale", "0.01", "--format", "textfile", "--tables", "reason", "--location", tmp_path / "data")
    gen = ("tpcds", "gen", *reason, "--database", "old")
    spark(*gen)
    assert "  drop " not in spark(*gen).stderr
    spark("sql", "-e", "ALTER TABLE old.reason ADD COLUMNS (extra int)")
    assert "list of columns" in spark(*gen).stderr

    mr3ctl("tpcds", "gen", *reason, "--flat", "--no-load", "--force")
    (tmp_path / "queries").mkdir()
    (tmp_path / "queries/query1.sql").write_text("select r_reason_sk from reason limit 1;")
    run = ("tpcds", "run", "--database", "old", "--query-dir", tmp_path / "queries", "--out", tmp_path / "run")
    assert "given another" in spark(*run, status=2).stderr
    spark("sql", "-e", "CREATE DATABASE new; CREATE VIEW new.reason AS SELECT 1 AS one")
    stderr = spark("tpcds", "load", *reason, "--database", "new", "--force").stderr
    assert "drop old.reason" in stderr and "drop new.reason: a view" in stderr


def test_spark_counts_the_rows_of_a_moved_partition(spark, tmp_path):
    gen = ("tpcds", "gen", "--scale", "0.001", "--tables", "web_sales", "--location", tmp_path, "--database", "sales")
    rows = json.loads(spark(*gen, "--json").stdout)["rows"]
    first = min(tmp_path.glob("web_sales/*")).name
    (tmp_path / "empty").mkdir()
    spark("sql", "-e", f"ALTER TABLE sales.web_sales PARTITION ({first}) SET LOCATION '{tmp_path}/empty'")
    assert f"rows and not {rows}" in spark(*gen, "--dry-run").stdout

"""tpcds run records no scale, format, layout or codec that its data does not have."""

import shutil

import pytest
from support.harness.runs import column, mock_bench, read_record, write_queries
from support.mocks.hive import Answer


def mark(bench, table, spec):
    marks = [("mr3ctl.dataset", spec), ("mr3ctl.finished", "true")]
    bench.answers[f"show tblproperties {table}"] = Answer([("name", "string"), ("value", "string")], marks)


@pytest.mark.parametrize(
    "flags, complaint",
    [
        ("--scale 1 --database mine", "has scale 10, and not 1"),
        ("--scale 1", "has scale 10, and not 1"),
        ("--format orc --database mine", "is parquet, and not orc"),
        ("--flat --database mine", "is partitioned"),
    ],
)
def test_flags_that_the_tables_contradict_are_refused(bench, flags, complaint):
    bench.has_databases("tpcds_bin_partitioned_orc_1")
    mark(bench, "item", "scale 10, parquet, zstd, partitioned")
    assert complaint in bench.run("-q", 41, *flags.split(), status=2).stderr


def test_a_database_in_a_flag_beats_the_environments_parameters(bench, tmp_path):
    mark(bench, "item", "scale 10, parquet, zstd, flat")
    bench.run("-q", 3, "--database", "mine", env={"HIVE_DS_SCALE_FACTOR": 1, "HIVE_DS_FORMAT": "orc"})
    dataset = read_record(tmp_path / "out")["dataset"]
    assert (dataset["scale"], dataset["format"], dataset["not_generated"]) == (
        10,
        "parquet",
        ["date_dim", "store_sales"],
    )


def test_tables_of_two_data_sets_are_refused(bench):
    mark(bench, "item", "scale 1, orc, zlib, flat")
    mark(bench, "store_sales", "scale 1, orc, zstd, flat")
    assert "mixes data sets" in bench.run("-q", 3, "--database", "mine", status=2).stderr


@pytest.mark.parametrize(
    "scripts, flags, status",
    [
        (["use other; select * from item"], [], 2),
        (["select * from `other`.item"], [], 2),
        (["use other; select 1", "select * from item"], ["--session"], 2),
        (["select * from item", "use other; select 1"], ["--session", "--repeat", 2], 2),
        (["use other; select 1", "select * from item"], [], 0),
        (["use TPCDS_FLAT_ORC_1; select a, other.item from tpcds_flat_orc_1.item other"], [], 0),
    ],
)
def test_queries_may_not_read_another_data_set(bench, scripts, flags, status):
    result = bench.run(*bench.queries(*scripts), "--database", "tpcds_flat_orc_1", *flags, status=status)
    assert ("reads item in the database other" in result.stderr) == (status == 2)


@pytest.fixture
def promotion(sandbox, database, tmp_path):
    """Generates that table, and returns the flags of a run that reads it."""
    flags = ["--tables", "promotion", "--flat", "--location"]
    sandbox.mr3ctl("tpcds", "gen", "--scale", 0.01, "--database", database, *flags, tmp_path / "small")
    sandbox.mr3ctl("tpcds", "gen", "--scale", 0.1, "--no-load", *flags, tmp_path / "large")
    return ["tpcds", "run", "--query-dir", write_queries(tmp_path / "queries", "select * from promotion")]


def test_files_that_were_replaced_under_the_tables_are_noticed(sandbox, database, promotion, tmp_path):
    sandbox.mr3ctl(*promotion, "--database", database, "--out", tmp_path / "before")
    assert column(tmp_path / "before", "rows") == ["3"]
    shutil.rmtree(tmp_path / "small" / "promotion")
    (tmp_path / "large" / "promotion").rename(tmp_path / "small" / "promotion")
    result = sandbox.mr3ctl(*promotion, "--database", database, "--out", tmp_path / "after", status=2)
    assert "is not of scale 0.01: promotion has more" in result.stderr and not (tmp_path / "after").exists()


def test_a_name_or_a_scale_is_not_believed_of_someone_elses_tables(sandbox, database, promotion, tmp_path):
    name = "tpcds_flat_parquet_0_0157"
    sandbox.query(f"ALTER TABLE {database}.promotion UNSET TBLPROPERTIES ('mr3ctl.dataset')", f"CREATE DATABASE {name}")
    try:
        sandbox.query(f"CREATE TABLE {name}.promotion (p_promo_sk bigint) STORED AS ORC")
        result = sandbox.mr3ctl(*promotion, "--database", name, cwd=tmp_path, status=2)
    finally:
        sandbox.query(f"DROP DATABASE {name} CASCADE")
    assert "the table promotion is orc, but its name says" in result.stderr
    result = sandbox.mr3ctl(*promotion, "--database", database, "--scale", 1, cwd=tmp_path, status=2)
    assert "is not of scale 1: promotion has fewer" in result.stderr


def test_query_30_runs_under_either_name_of_its_last_column(sandbox, database, tmp_path):
    tables = "customer,customer_address,date_dim,web_returns"
    sandbox.mr3ctl("tpcds", "gen", "--scale", 0.1, "--flat", "--tables", tables, "--database", database)
    run = ["tpcds", "run", "-q", 30, "--database", database, "--out"]
    sandbox.mr3ctl(*run, tmp_path / "ours")
    sandbox.query(f"ALTER TABLE {database}.customer CHANGE c_last_review_date_sk c_last_review_date string")
    sandbox.query(f"ALTER TABLE {database}.customer SET TBLPROPERTIES ('orc.force.positional.evolution'='true')")
    sandbox.mr3ctl(*run, tmp_path / "theirs", "--validate-against", tmp_path / "ours")
    assert column(tmp_path / "theirs", "validation") == ["right"] and column(tmp_path / "theirs", "rows") != ["0"]
    assert read_record(tmp_path / "theirs")["statements"] == read_record(tmp_path / "ours")["statements"]


def test_trino_is_refused_acid_tables_once_rows_were_deleted(sandbox, database, tmp_path):
    """Real Hive makes and changes the table. The mock gives its properties as Trino's Hive connector does."""
    flags = ("--scale", "0.01", "--flat", "--tables", "reason", "--table-format", "acid", "--database", database)
    sandbox.mr3ctl("tpcds", "gen", *flags)
    properties = dict(sandbox.query(f"SHOW TBLPROPERTIES {database}.reason"))
    with mock_bench(tmp_path, product=("Trino", "476")) as bench:

        def run(out, status):
            answer = Answer([(key.lower(), "string") for key in properties], [tuple(properties.values())])
            bench.answers['select * from "reason$properties"'] = answer
            return bench.run(*bench.queries("select * from reason"), "--database", database, out=out, status=status)

        run("before", status=0)
        assert read_record(tmp_path / "before")["dataset"]["table_format"] == "acid"
        sandbox.query(f"DELETE FROM {database}.reason WHERE r_reason_sk = 1")
        assert "rows have been deleted from the ACID table reason" in run("after", status=2).stderr
        properties["mr3ctl.location"] = f"file://{tmp_path}/elsewhere"
        assert "Run this where the files can be listed" in run("unseen", status=2).stderr

"""Iceberg and ACID tables through real Spark's Thrift Server alone, with no connection to a Metastore."""

import json

import pytest
from support.harness.generating import digests
from support.harness.maven import maven_jars
from support.harness.product import mr3ctl
from support.servers.spark import ICEBERG_JARS, spark_thrift_server

REASON = ("--scale", "0.01", "--tables", "reason")


@pytest.fixture(scope="module")
def spark(tmp_path_factory):
    """Runs mr3ctl against a Spark whose session catalog has Iceberg, on a Metastore inside its own process."""
    conf = {
        "spark.driver.extraClassPath": maven_jars(ICEBERG_JARS, "spark-iceberg")[0],
        "spark.sql.catalog.spark_catalog": "org.apache.iceberg.spark.SparkSessionCatalog",
        "spark.sql.catalog.spark_catalog.type": "hive",
        "spark.hadoop.iceberg.engine.hive.lock-enabled": "false",
    }
    with spark_thrift_server(tmp_path_factory.mktemp("spark"), memory="1g", conf=conf) as url:
        yield lambda *arguments, **options: mr3ctl(*arguments, "--url", url, **options)


def number(spark, query):
    return int(spark("sql", "--output", "tsv", "-e", query).stdout.split()[-1])


def test_a_partitioned_table_is_registered_without_a_commit(spark, tmp_path):
    gen = ("tpcds", "gen", "--table-format", "iceberg", "--scale", "0.01", "--tables", "web_returns")
    gen += ("--location", tmp_path / "it's here", "--database", "partitioned")
    rows = json.loads(spark(*gen, "--json").stdout)["rows"]
    assert number(spark, "SELECT count(DISTINCT wr_item_sk, wr_order_number) FROM partitioned.web_returns") == rows
    assert len(list(tmp_path.glob("*/web_returns/metadata/*.metadata.json"))) == 1
    again = spark(*gen)
    assert "Nothing is left" in again.stdout and "Loading" not in again.stderr


def test_a_table_that_spark_has_changed_is_replaced_only_by_force(spark, tmp_path):
    gen = ("tpcds", "gen", "--table-format", "iceberg", *REASON, "--location", tmp_path, "--database", "changed")
    count = "SELECT count(r_reason_id) FROM changed.reason"
    spark(*gen)
    files, rows = digests(tmp_path), number(spark, count)
    spark("sql", "-e", "INSERT INTO changed.reason VALUES (1000, 'a', 'b')")
    assert "changed since it was loaded" in spark(*gen, status=2).stderr
    assert number(spark, count) == rows + 1
    spark(*gen, "--force")
    assert number(spark, count) == rows
    assert digests(tmp_path) == files

    spark("tpcds", "drop", "--database", "changed", "--keep-files", "--yes")
    assert "not_found" in spark("sql", "-e", count, status=1).stderr.lower()
    assert digests(tmp_path) == files


def test_acid_tables_are_refused(spark, tmp_path):
    errors = spark("tpcds", "gen", "--table-format", "acid", *REASON, "--location", tmp_path, status=2).stderr
    assert "can be read by Hive" in errors
    assert not list(tmp_path.iterdir())

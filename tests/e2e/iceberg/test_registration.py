"""Registering Iceberg tables in the sandbox, which has no Iceberg handler, and in a mock of a Hive that has one."""

import re

import pytest
from support.harness.catalog import Catalog, assert_same
from support.harness.iceberg import metadata_file
from support.harness.product import mr3ctl
from support.mocks.hive import Answer, MockHive

TABLES = ("--scale", "0.01", "--tables", "web_returns,item,customer")
REASON = ("--scale", "0.01", "--tables", "reason")
ICEBERG = ("tpcds", "gen", "--table-format", "iceberg")


@pytest.fixture
def gen(sandbox, iceberg_database, tmp_path):
    flags = ("--location", tmp_path, "--database", iceberg_database)
    return lambda *more, **options: sandbox.mr3ctl(*ICEBERG, *flags, *more, **options)


def test_an_entry_points_to_the_metadata_and_has_no_partitions(sandbox, iceberg_database, tmp_path, gen):
    errors = gen(*TABLES).stderr
    assert "no Iceberg handler" in errors and "Spark and Trino" in errors
    catalog = Catalog(sandbox, iceberg_database)
    parameters = catalog.parameters()
    assert parameters.keys() == {"web_returns", "item", "customer"}
    for table, values in parameters.items():
        assert values["metadata_location"] == metadata_file(tmp_path / table)
        assert values["table_type"] == "ICEBERG" and values["storage_handler"].endswith(".HiveIcebergStorageHandler")
        assert "COLUMN_STATS_ACCURATE" not in values  # Hive would answer from statistics that a commit has made stale
    columns = catalog.definitions()
    assert {(row["TBL_TYPE"], row["PKEY_NAME"]) for row in columns} == {("EXTERNAL_TABLE", None)}
    assert {row["TYPE_NAME"].partition("(")[0] for row in columns} == {"int", "bigint", "decimal", "date", "string"}

    assert "Nothing is left" in gen(*TABLES).stdout
    assert catalog.parameters() == parameters


def test_constraints_and_statistics_are_those_of_a_flat_external_table(sandbox, iceberg_database, database, gen):
    gen(*TABLES)
    sandbox.mr3ctl("tpcds", "gen", *TABLES, "--flat", "--database", database)
    iceberg, external = Catalog(sandbox, iceberg_database), Catalog(sandbox, database)
    assert iceberg.constraints() == external.constraints() != set()
    rows = {table: values["numRows"] for table, values in external.parameters().items()}
    assert {table: values["numRows"] for table, values in iceberg.parameters().items()} == rows

    ours, theirs = iceberg.column_statistics(), external.column_statistics()
    distinct = {key: values["NUM_DISTINCTS"] for key, values in ours.items()}
    for values in *ours.values(), *theirs.values():
        del values["NUM_DISTINCTS"], values["BIT_VECTOR"]  # they come from different kinds of sketch
    assert_same(ours, theirs)
    for table, column in ("web_returns", "wr_returned_date_sk"), ("item", "i_category"), ("customer", "c_customer_id"):
        assert sandbox.query(f"SELECT count(DISTINCT {column}) FROM {database}.{table}") == [
            (distinct[table, None, column],)
        ]


def test_no_column_has_more_distinct_values_than_values(sandbox, iceberg_database, gen):
    """The sketch of a large table's key errs to either side."""
    gen("--scale", "1", "--tables", "customer,customer_address,date_dim,time_dim")
    catalog = Catalog(sandbox, iceberg_database)
    parameters = catalog.parameters()
    spare = [
        int(parameters[table]["numRows"]) - values["NUM_NULLS"] - values["NUM_DISTINCTS"]
        for (table, *_), values in catalog.column_statistics().items()
    ]
    assert min(spare) == 0


def test_sql_needs_the_handler(tmp_path, gen):
    errors = gen(*REASON, "--metastore", "none", status=2).stderr
    assert "no Iceberg handler" in errors and "give --metastore" in errors
    assert not list(tmp_path.iterdir())


class HiveWithHandler:
    """A script for MockHive. It has one database, and keeps the properties of the one table that is created."""

    def __init__(self):
        self.properties = []

    def __call__(self, sql):
        texts = [("a", "string"), ("b", "string")]
        if sql.startswith("CREATE EXTERNAL TABLE"):
            self.properties = re.findall(r"'([^']*)'='([^']*)'", sql)
        elif sql.startswith("SHOW TBLPROPERTIES"):
            return Answer(texts, self.properties)
        elif sql.startswith("SHOW TABLES"):
            return Answer(texts, [("reason", "")] if self.properties else [])
        elif sql.startswith("SHOW DATABASES"):
            return Answer(texts, [("db", "")])
        elif sql.startswith(("SELECT * FROM mr3ctl_probe", "EXPLAIN")):
            return Answer(texts, [(sql.split()[-1], "")])
        return None


def test_hive_gets_one_statement_for_a_table(tmp_path):
    hive = HiveWithHandler()
    with MockHive(hive) as mock:
        for _ in range(2):
            result = mr3ctl(*ICEBERG, *REASON, "--location", tmp_path, "--database", "db", "--url", mock.url)
            assert "warning" not in result.stderr and "Spark and Trino" in result.stderr
    (change,) = (sql for sql in mock.statements if "`reason`" in sql and not sql.startswith("SHOW"))
    assert change.startswith(
        "CREATE EXTERNAL TABLE `db`.`reason` STORED BY ICEBERG TBLPROPERTIES ('metadata_location'="
    )
    properties = dict(hive.properties)
    assert properties["metadata_location"] == metadata_file(tmp_path / "reason")
    assert "mr3ctl.finished" in properties

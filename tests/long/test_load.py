"""Loading at full size, against Hive's own ANALYZE, through Spark, and into a Metastore that wants Kerberos."""

import csv
import json
import subprocess

import pytest
from support.harness.catalog import SIZES, Catalog, assert_same_tables
from support.harness.faults import Background
from support.harness.product import FIXTURES, mr3ctl
from support.servers.java import hiveserver2, metastore
from support.servers.kerberos import REALM, Kdc
from support.servers.sandbox import private_sandbox
from support.servers.spark import spark_thrift_server


def test_scale_1_has_every_row_partition_and_statistic(sandbox, database):
    with (FIXTURES / "tpcds" / "hashes.tsv").open() as listing:
        reference = [
            row for row in csv.DictReader(listing, delimiter="\t") if (row["scale"], row["parts"]) == ("1", "1")
        ]
    sandbox.mr3ctl("tpcds", "gen", "--scale", 1, "--database", database)
    catalog = Catalog(sandbox, database)
    parameters = catalog.parameters()
    assert sum(isinstance(name, tuple) for name in parameters) == 11657
    statistics = f"""SELECT count(*) FROM "PART_COL_STATS" WHERE "DB_NAME" = '{database}'"""
    assert catalog.select(statistics) == [{"count": 301001}]
    for row in reference:
        count = f"SELECT count(*) FROM {database}.{row['table']}"
        assert sandbox.query("SET hive.compute.query.using.stats=false", count) == [(int(row["rows"]),)]
        assert parameters[row["table"]]["numRows"] == row["rows"]


def test_a_load_that_loses_the_race_for_the_first_statistic_finishes():
    counter = "org.apache.hadoop.hive.metastore.model.MPartitionColumnStatistics"
    with private_sandbox() as sandbox:
        catalog = Catalog(sandbox, "raced")
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
        with subprocess.Popen(["psql", "-XAtq", catalog.url], **pipes) as rival:
            print(f"""BEGIN; INSERT INTO "SEQUENCE_TABLE" VALUES ('{counter}', 1) RETURNING 1;""", file=rival.stdin)
            rival.stdin.flush()
            assert rival.stdout.readline() == "1\n"
            flags = ["--scale", "0.001", "--tables", "web_returns", "--database", "raced"]
            with Background("tpcds", "gen", *flags, env=sandbox.env) as load:
                load.wait_for(lambda: catalog.select("SELECT 1 FROM pg_locks WHERE NOT granted"))
                rival.communicate("COMMIT;")
                load.finish()
        partitions = sum(isinstance(name, tuple) for name in catalog.parameters())
        assert catalog.select('SELECT count(*) FROM "PART_COL_STATS"') == [{"count": 23 * partitions}]
        assert "Unable to getNextCSId" in (sandbox.folder / "logs" / "metastore.log").read_text()


@pytest.mark.parametrize(
    ("flags", "sizes"),
    [
        (("--scale", "0.01", "--flat"), (*SIZES, "rawDataSize")),
        (("--scale", "0.01", "--tables", "web_returns,store", "--format", "parquet"), SIZES),
        (
            ("--scale", "0.01", "--tables", "web_returns,customer", "--format", "textfile"),
            (*SIZES, "rawDataSize"),
        ),
    ],
    ids=["orc", "parquet", "textfile"],
)
def test_statistics_equal_those_of_analyze(sandbox, database, tmp_path, flags, sizes):
    sandbox.mr3ctl("tpcds", "gen", *flags, "--location", tmp_path, "--database", database)
    with sandbox.database() as other:
        analyzed = ("--location", tmp_path, "--metastore", "none", "--database", other)
        sandbox.mr3ctl("tpcds", "load", *analyzed, timeout=3600)
        assert_same_tables(Catalog(sandbox, database), Catalog(sandbox, other), sizes)


@pytest.fixture(scope="module")
def spark(tmp_path_factory):
    """Runs mr3ctl against Spark's Thrift Server, and returns its output."""
    with spark_thrift_server(tmp_path_factory.mktemp("spark"), memory="1g") as url:
        yield lambda *arguments, **options: mr3ctl(*arguments, "--url", url, **options).stdout


@pytest.mark.parametrize("format_", ["orc", "textfile"])
def test_spark_takes_partitions(spark, format_):
    gen = ("tpcds", "gen", "--scale", "0.01", "--format", format_, "--tables", "web_returns", "--json")
    result = json.loads(spark(*gen, timeout=1800))
    table = f"{result['database']}.web_returns"
    assert f"{result['rows']} rows" in spark("sql", "-e", f"DESCRIBE EXTENDED {table}")
    assert "=__HIVE_DEFAULT_PARTITION__" in spark("sql", "-e", f"SHOW PARTITIONS {table}")


def test_spark_finds_the_statistics_that_we_store_for_it(sandbox, database, spark, tmp_path):
    gen = ("tpcds", "gen", "--scale", "0.01", "--flat", "--tables", "item,web_returns", "--database", database)
    sandbox.mr3ctl(*gen)
    ours = Catalog(sandbox, database).parameters()
    assert f"/warehouse/{database}.db" in spark(*gen)
    assert "Nothing is left" in spark(*gen)
    keys = {"min": "min", "max": "max", "num_nulls": "nullCount", "avg_col_len": "avgLen", "max_col_len": "maxLen"}
    columns = ["item i_rec_start_date", "item i_item_desc", "item i_manager_id", "web_returns wr_net_loss"]
    for table, column in map(str.split, columns):
        described = spark("sql", "--output", "tsv", "-e", f"DESCRIBE EXTENDED {database}.{table} {column}")
        theirs = dict(line.split("\t") for line in described.splitlines())
        for key, name in keys.items():
            assert ours[table].get(f"spark.sql.statistics.colStats.{column}.{name}", "NULL") == theirs[key], column
    spark(*gen, "--location", tmp_path, status=2)
    spark(*gen, "--location", tmp_path, "--force")


def test_a_metastore_with_kerberos(sandbox, database, tmp_path):
    with Kdc(tmp_path / "kdc") as kdc:
        principal = f"hive/localhost@{REALM}"
        changes = {
            "hadoop.security.authentication": "kerberos",
            "hadoop.security.auth_to_local": "DEFAULT",
            "metastore.authentication": "KERBEROS",
            "metastore.sasl.enabled": "true",
            "metastore.kerberos.principal": principal,
            "metastore.kerberos.keytab.file": kdc.keytab("hive/localhost"),
        }
        with metastore(sandbox, tmp_path, changes, [f"-Djava.security.krb5.conf={kdc.configuration}"]) as port:
            server = ("--metastore", f"thrift://127.0.0.1:{port}", "--metastore-principal", principal)
            gen = ("tpcds", "gen", "--tables", "reason", "--database", database, *server)
            mr3ctl(*gen, env=kdc.env, status=3)
            kdc.kinit("tester", kdc.keytab("tester"))
            mr3ctl(*gen, env=kdc.env)
    assert len(sandbox.query(f"SELECT * FROM {database}.reason")) == 75


def test_the_server_writes_rcfile(sandbox, database, tmp_path):
    flags = ("--scale", "0.01", "--tables", "web_returns", "--location", tmp_path, "--database", database)
    result = json.loads(sandbox.mr3ctl("tpcds", "gen", *flags, "--format", "rcfile", "--json").stdout)
    assert sandbox.query(f"SHOW TABLES IN {database}") == [("web_returns",)]
    assert len(sandbox.query(f"SELECT * FROM {database}.web_returns")) == result["rows"]
    assert [path.name for path in tmp_path.iterdir()] == ["web_returns"]
    assert next(tmp_path.glob("web_returns/wr_returned_date_sk=*/0*")).read_bytes().startswith(b"RCF")
    assert sandbox.query(f"SELECT wr_item_sk FROM {database}.web_returns WHERE wr_returned_date_sk IS NULL") != []
    assert json.loads(sandbox.mr3ctl("tpcds", "gen", *flags, "--format", "rcfile", "--json").stdout)["rows"] == 0


def test_a_server_with_authorization_takes_the_null_partition(sandbox, database, tmp_path):
    """It refuses every setting that is not on its list."""
    plugin = "org.apache.hadoop.hive.ql.security.authorization.plugin.sqlstd.SQLStdConfOnlyAuthorizerFactory"
    changes = {"hive.security.authorization.enabled": "true", "hive.security.authorization.manager": plugin}
    with hiveserver2(sandbox, tmp_path, changes) as port:
        url = ("--url", sandbox.hiveserver2_url.replace(f":{sandbox.port}/", f":{port}/"))
        mr3ctl("sql", *url, "-e", "SET hive.typecheck.on.insert=false", status=1)
        mr3ctl("tpcds", "gen", "--scale", "0.01", "--tables", "web_returns", "--database", database, *url)
    assert sandbox.query(f"SELECT wr_item_sk FROM {database}.web_returns WHERE wr_returned_date_sk IS NULL") != []

"""Our Iceberg tables, as real Spark and real Trino see and change them through a sandbox's Metastore."""

import functools
import re
from collections.abc import Callable
from contextlib import ExitStack
from dataclasses import dataclass
from pathlib import Path

import duckdb
import pyarrow as pa
import pyarrow.compute as pc
import pytest
from pyiceberg.table import StaticTable
from support.harness.generating import digests, gen, verify
from support.harness.iceberg import (
    FORMATS,
    ICEBERG,
    SCALE,
    assert_prunes,
    checksum,
    duckdb_checksum,
    metadata_file,
    open_table,
    pyiceberg_checksum,
    sketches,
    text_checksum,
    text_rows,
)
from support.harness.iceberg_catalog import SandboxCatalog
from support.harness.tables import table_names
from support.servers.hdfs import hdfs_cluster
from support.servers.s3 import BUCKET, s3_server
from support.servers.sandbox import private_sandbox
from support.servers.spark import iceberg_conf, spark_session
from support.servers.trino import ask_trino, trino_server

ENGINES = pytest.mark.parametrize("engine", ["spark", "trino"], indirect=True)
EACH_FORMAT = pytest.mark.parametrize("file_format", FORMATS)
FEW_TABLES = ["item", "web_returns"]
FEW = ("--scale", SCALE, *ICEBERG, "--tables", ",".join(FEW_TABLES))


@dataclass
class Engine:
    """`hash_sql` turns a text into the first 32 bits of its MD5, which every engine computes alike."""

    ask: Callable
    text_type: str
    hash_sql: str

    def checksum(self, table, columns, condition="true"):
        line = ", ".join(f"coalesce(cast({column} AS {self.text_type}), '<null>')" for column in columns)
        hashed = self.hash_sql.format(f"concat_ws('|', {line})")
        return self.ask(f"SELECT count(*), sum({hashed}) FROM {table} WHERE {condition}")[0]

    def table_checksum(self, database, name, condition="true"):
        return self.checksum(f"iceberg.{database}.{name}", text_rows(name).column_names, condition)


def expected_checksum(rows, condition="true"):
    with duckdb.connect() as connection:
        connection.register("expected", rows)
        yardstick = Engine(lambda sql: connection.sql(sql).fetchall(), "varchar", "('0x' || md5({})[:8])::bigint")
        return yardstick.checksum("expected", rows.column_names, condition)


@functools.cache
def expected_of_text(name, condition="true"):
    return expected_checksum(text_rows(name), condition)


@pytest.fixture(scope="module")
def sandbox():
    """Trino cannot give a Metastore a password."""
    with private_sandbox("--open-metastore", "--memory", "2") as running:
        yield running


@pytest.fixture(scope="module")
def spark(sandbox, tmp_path_factory):
    with spark_session(tmp_path_factory.mktemp("spark"), conf=iceberg_conf(sandbox.metastore_url)) as ask:
        yield Engine(ask, "string", "cast(conv(substr(md5({}), 1, 8), 16, 10) AS bigint)")


@pytest.fixture(scope="module")
def trino(sandbox, tmp_path_factory):
    folder = tmp_path_factory.mktemp("trino")
    (folder / "etc" / "catalog").mkdir(parents=True)
    settings = sandbox.mr3ctl("stack", "client-config", "--for", "trino").stdout
    (folder / "etc/catalog/iceberg.properties").write_text(settings.replace("name=hive", "name=iceberg"))
    with trino_server(folder, ["iceberg"]) as port:
        hash_sql = "from_base(substr(to_hex(md5(to_utf8({}))), 1, 8), 16)"
        yield Engine(functools.partial(ask_trino, port), "varchar", hash_sql)


@pytest.fixture
def engine(request):
    return request.getfixturevalue(request.param)


@pytest.fixture
def database(sandbox):
    with SandboxCatalog(sandbox).database() as name:
        yield name


@pytest.fixture(scope="module")
def data_set(sandbox, tmp_path_factory):
    """Gives the database and the folder of all 24 tables, which no test may change."""
    with ExitStack() as databases:

        @functools.cache
        def load(file_format, *flags):
            name, folder = databases.enter_context(SandboxCatalog(sandbox).database()), tmp_path_factory.mktemp("data")
            place = ("--location", folder, "--database", name)
            sandbox.mr3ctl("tpcds", "gen", "--scale", SCALE, *ICEBERG, "--format", file_format, *flags, *place)
            return name, folder

        yield load


@pytest.mark.parametrize("layout", [(), ("--flat",)], ids=["partitioned", "flat"])
@EACH_FORMAT
@ENGINES
def test_every_table_equals_the_text(data_set, engine, file_format, layout):
    database, folder = data_set(file_format, *layout)
    assert len(table_names(folder)) == 24
    for name in table_names(folder):
        assert engine.table_checksum(database, name) == expected_of_text(name), name


def test_pyiceberg_reads_the_partitioned_parquet_that_the_quick_tests_leave_out(data_set):
    _, folder = data_set("parquet")
    for name in ["store_sales", "store_returns", "catalog_sales", "catalog_returns"]:
        assert pyiceberg_checksum(metadata_file(folder / name)) == text_checksum(name), name


@EACH_FORMAT
@ENGINES
def test_filters_prune_files_and_lose_no_row(data_set, engine, file_format):
    database, folder = data_set(file_format)
    assert_prunes(folder, functools.partial(engine.table_checksum, database), expected_of_text)


@EACH_FORMAT
@ENGINES
def test_a_file_that_is_read_in_several_splits_gives_each_row_once(sandbox, database, tmp_path, engine, file_format):
    flags = ("--scale", 1, *ICEBERG, "--format", file_format, "--flat", "--tables", "catalog_sales")
    sandbox.mr3ctl("tpcds", "gen", *flags, "--location", tmp_path, "--database", database)
    table = SandboxCatalog(sandbox).load_table((database, "catalog_sales"))
    table.transaction().set_properties({"read.split.target-size": str(2**20)}).commit_transaction()
    assert len(table.scan().plan_files()[0].file.split_offsets) > 1
    rows = table.scan(selected_fields=("cs_order_number", "cs_item_sk", "cs_net_profit")).to_arrow()
    assert engine.checksum(f"iceberg.{database}.catalog_sales", rows.column_names) == expected_checksum(rows)


def distinct_counts(folder):
    return {column: count for column, (_, count) in sketches(open_table(folder)).items()}


@EACH_FORMAT
def test_spark_shows_our_statistics(data_set, spark, file_format):
    database, folder = data_set(file_format)
    for name in table_names(folder):
        rows, distinct = spark.ask(f"SELECT * FROM iceberg.{database}.{name}", "estimates")
        assert (rows, distinct) == (len(text_rows(name)), distinct_counts(folder / name)), name


@EACH_FORMAT
def test_trino_shows_our_statistics(data_set, trino, file_format):
    database, folder = data_set(file_format)
    for name in table_names(folder):
        *columns, total = trino.ask(f"SHOW STATS FOR iceberg.{database}.{name}")
        text, counts = text_rows(name), distinct_counts(folder / name)
        assert total[4] == len(text) and [column[0] for column in columns] == text.column_names
        for column, size, distinct, null_share, _, low, high in columns:
            values = text[column]
            # Trino lowers an estimate that exceeds the column's range, and the NULLs too if the sum exceeds the rows.
            excess = max(0, counts[column] + values.null_count - len(text))
            assert counts[column] >= distinct == pytest.approx(counts[column], rel=0.05, abs=1), column
            assert null_share * len(text) == pytest.approx(values.null_count, abs=excess + 0.01), column
            if values.null_count == len(text):
                continue
            if values.type == pa.string():
                assert size > 0, column
            else:
                parse = str if values.type == pa.date32() else float
                assert [parse(low), parse(high)] == list(map(parse, pc.min_max(values).as_py().values())), column


CHANGES = [
    "DELETE FROM {}web_returns WHERE wr_return_quantity > 70",
    "DELETE FROM {}web_returns WHERE wr_returned_date_sk IS NULL AND wr_item_sk < 1000",
    "UPDATE {}web_returns SET wr_fee = 1.25, wr_returned_date_sk = 2450000 WHERE wr_order_number < 40",
    "INSERT INTO {0}web_returns SELECT * FROM {0}web_returns WHERE wr_order_number < 20",
    "ALTER TABLE {}web_returns RENAME COLUMN wr_net_loss TO wr_loss",
    "DELETE FROM {}item WHERE i_category = 'Books'",
    "UPDATE {}item SET i_color = 'écru' WHERE i_rec_start_date > date '2001-01-01'",
    "INSERT INTO {}item (i_item_sk, i_color) VALUES (99999, 'new')",
    "ALTER TABLE {}item RENAME COLUMN i_color TO i_colour",
]


@functools.cache
def changed_rows(name):
    with duckdb.connect() as connection:
        for table in FEW_TABLES:
            connection.from_arrow(text_rows(table)).create(table)
        for statement in CHANGES:
            assert connection.execute(statement.format("")).fetchall() != [(0,)], statement
        return connection.table(name).to_arrow_table()


@EACH_FORMAT
@ENGINES
def test_all_readers_agree_on_what_one_has_changed(sandbox, database, tmp_path, spark, trino, engine, file_format):
    flags = (*FEW, "--format", file_format, "--location", tmp_path, "--database", database)
    sandbox.mr3ctl("tpcds", "gen", *flags)
    first = digests(tmp_path)
    for statement in CHANGES:
        engine.ask(statement.format(f"iceberg.{database}."))

    changed = digests(tmp_path)
    for command in ("gen", "load"):
        assert "have changed since they were loaded" in sandbox.mr3ctl("tpcds", command, *flags, status=2).stderr
    assert "have changed since they were loaded" in verify(tmp_path, status=1).stderr
    assert digests(tmp_path) == changed

    for name in FEW_TABLES:
        rows, metadata = changed_rows(name), SandboxCatalog(sandbox).load_table((database, name)).metadata_location
        for reader in (spark, trino):
            assert reader.checksum(f"iceberg.{database}.{name}", rows.column_names) == expected_checksum(rows), name
        assert pyiceberg_checksum(metadata) == checksum(rows), name
        assert file_format == "orc" or duckdb_checksum(metadata) == checksum(rows), name

    sandbox.mr3ctl("tpcds", "gen", *flags, "--force")
    assert digests(tmp_path) == first
    for name in FEW_TABLES:
        assert engine.table_checksum(database, name) == expected_of_text(name), name


def test_trino_adds_to_our_sketches_without_counting_a_value_twice(sandbox, database, tmp_path, trino):
    flags = ("--scale", SCALE, *ICEBERG, "--tables", "item,date_dim", "--location", tmp_path, "--database", database)
    sandbox.mr3ctl("tpcds", "gen", *flags)
    for name in ("item", "date_dim"):
        before = sketches(open_table(tmp_path / name))
        trino.ask(f"INSERT INTO iceberg.{database}.{name} SELECT * FROM iceberg.{database}.{name}")
        after = sketches(open_table(tmp_path / name))
        for column, (ours, distinct) in before.items():
            theirs, new_distinct = after[column]
            assert set(theirs) <= set(ours) and new_distinct == pytest.approx(distinct, rel=0.01), column


@pytest.mark.parametrize(
    "engine, statement",
    [("trino", "ANALYZE iceberg.{}.item"), ("spark", "CALL iceberg.system.compute_table_stats('{}.item')")],
    indirect=["engine"],
    ids=["trino", "spark"],
)
def test_an_engines_own_statistics_are_no_change_and_are_like_ours(sandbox, database, tmp_path, engine, statement):
    flags = (*FEW, "--location", tmp_path, "--database", database)
    sandbox.mr3ctl("tpcds", "gen", *flags)
    first, ours = metadata_file(tmp_path / "item"), distinct_counts(tmp_path / "item")
    engine.ask(statement.format(database))
    analysed = digests(tmp_path)
    for command in ("gen", "load", "verify"):
        sandbox.mr3ctl("tpcds", command, *flags)
    assert digests(tmp_path) == analysed and distinct_counts(tmp_path / "item") == ours
    registered = SandboxCatalog(sandbox).load_table((database, "item")).metadata_location
    assert Path(registered).name == Path(metadata_file(tmp_path / "item")).name != Path(first).name


def test_spark_and_trino_read_tables_on_hdfs(sandbox, database, tmp_path, spark, trino):
    with hdfs_cluster(sandbox, tmp_path) as hdfs:
        flags = (*FEW, "--location", "hdfs:///data/iceberg", "--database", database)
        sandbox.mr3ctl("tpcds", "gen", *flags, env=hdfs.env)
        for name in FEW_TABLES:
            for reader in (spark, trino):
                assert reader.table_checksum(database, name) == expected_of_text(name), name
        spark.ask(f"DELETE FROM iceberg.{database}.item WHERE i_category = 'Books'")
        assert "item has changed" in sandbox.mr3ctl("tpcds", "gen", *flags, env=hdfs.env, status=2).stderr
        sandbox.mr3ctl("tpcds", "gen", *flags, "--force", env=hdfs.env)
        assert trino.table_checksum(database, "item") == expected_of_text("item")


def test_pyiceberg_reads_tables_on_s3(tmp_path, monkeypatch):
    monkeypatch.setenv("AWS_EC2_METADATA_DISABLED", "true")
    with s3_server(tmp_path) as s3:
        location = f"s3a://{BUCKET}/iceberg"
        for index in (1, 0):
            gen(location, *FEW, "--shard", f"{index}/2", env=s3.env)
        verify(location, env=s3.env)
        login = {"s3.access-key-id": s3.access_key, "s3.secret-access-key": s3.secret_key}
        settings = {"s3.endpoint": s3.endpoint, "s3.region": "us-east-1", **login}
        for name in FEW_TABLES:
            listing = s3.curl(f"{BUCKET}?prefix=iceberg%2F{name}%2Fmetadata%2F").decode()
            (key,) = re.findall(r"<Key>([^<]*\.metadata\.json)</Key>", listing)
            table = StaticTable.from_metadata(f"s3a://{BUCKET}/{key}", settings)
            assert checksum(table.scan().to_arrow()) == text_checksum(name), name

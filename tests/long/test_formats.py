"""Our ORC and Parquet files, as real Hive and real Spark see them. The same rows as text are the yardstick."""

import json
import re
from contextlib import ExitStack
from functools import cache

import pytest
from support.harness.odbc import connect
from support.harness.product import ROOT, mr3ctl
from support.harness.runs import column, write_queries
from support.harness.stack import write_config
from support.harness.tables import generate, table_names
from support.servers.hive3 import hive3_server
from support.servers.spark import STACK_VERSION, run_spark_script, spark_thrift_server

FORMATS = ["orc", "parquet"]
OTHER_CODECS = ["none", "zlib", "snappy", "lz4"]
EVERY_TABLE = (0.02,)
SOME_TABLES = (1, "--tables", "item,web_returns")
LARGE_ROWS = {"catalog_sales": 1441548, "customer": 100000, "date_dim": 73049}
LARGE_TABLES = (1, "--tables", ",".join(LARGE_ROWS))

# An ORC index locates pages in one way with compression and in another without.
INDEXED = [("orc", "zstd"), ("orc", "none"), ("parquet", "zstd")]

# The indexes can rule out some rows for all of these but SCATTERED. Strings are sought with IN, since after `=` Hive
# replaces the column with the constant, which it hashes differently.
SCATTERED = ["c_birth_country in ('RÉUNION', 'X')", "c_salutation in ('Sir', 'X')", "c_preferred_cust_flag > 'N'"]
FILTERS = {
    "catalog_sales": [
        "cs_order_number in (7, 15000, 70001, 99999, 160000)",
        "cs_sold_date_sk between 2452000 and 2452020",
        "cs_net_profit < -9800.00",
        "cs_sold_date_sk is null and cs_order_number > 150000",
    ],
    "customer": [
        "c_customer_sk in (10001, 45000, 99999)",
        "c_customer_id = 'AAAAAAAAPPPPAAAA'",
        "c_login is null and c_customer_sk > 90000",
        *SCATTERED,
    ],
    "date_dim": [
        "d_date between date '1999-12-30' and date '2000-01-02'",
        "d_date < date '1900-01-05'",
        "d_quarter_name in ('2001Q1', '2001Q2')",
        "d_day_name in ('Tuesday', 'X') and d_year = 2001",
    ],
}


def flags(tables, compression):
    return (*tables, "--flat", "--compression", compression)


@pytest.fixture(scope="module")
def files(tmp_path_factory):
    @cache
    def folder(tables, file_format="textfile", compression="none"):
        return generate(tmp_path_factory.mktemp(file_format), file_format, *flags(tables, compression))

    return folder


@pytest.fixture(scope="module")
def hive(sandbox, files):
    """Gives a count and a checksum for each of `conditions`. Only `where` can use an index."""
    with ExitStack() as databases:

        @cache
        def load(*data_set):
            name = databases.enter_context(sandbox.database())
            sandbox.mr3ctl("tpcds", "load", "--location", files(*data_set), "--database", name)
            return name

        @cache
        def summarize(data_set, table, where="true", conditions=("true",)):
            sums = ", ".join(f"sum(if({test}, 1, 0)), sum(if({test}, hash(*), 0))" for test in conditions)
            query = f"SELECT {sums} FROM {load(*data_set)}.{table} WHERE {where}"
            (row,) = sandbox.query("SET hive.optimize.index.filter=true", query)
            assert all(row[::2]), query
            return list(zip(row[::2], row[1::2], strict=True))

        yield summarize


@pytest.mark.parametrize("file_format", FORMATS)
def test_hive_reads_every_table(hive, files, file_format):
    for table in table_names(files(EVERY_TABLE)):
        assert hive((EVERY_TABLE, file_format, "zstd"), table) == hive((EVERY_TABLE,), table), table


@pytest.mark.parametrize("compression", OTHER_CODECS)
@pytest.mark.parametrize("file_format", FORMATS)
def test_hive_reads_every_codec(hive, files, file_format, compression):
    for table in table_names(files(SOME_TABLES)):
        assert hive((SOME_TABLES, file_format, compression), table) == hive((SOME_TABLES,), table), table


@pytest.mark.parametrize("file_format, compression", INDEXED)
def test_hive_filters_find_the_rows_of_a_full_scan(hive, file_format, compression):
    for table, conditions in FILTERS.items():
        full_scan = hive((LARGE_TABLES,), table, " or ".join(conditions), tuple(conditions))
        for condition, expected in zip(conditions, full_scan, strict=True):
            assert hive((LARGE_TABLES, file_format, compression), table, condition) == [expected], condition


def spark_scans(files, folder, cases):
    """Checks each (data set, table, conditions) against the text. Returns each scan's case and the rows it read."""
    jobs = [
        (str(files(*data_set) / table), data_set[1], str(files(data_set[0]) / table), conditions)
        for data_set, table, conditions in cases
    ]
    output = run_spark_script(ROOT / "tests/support/servers/spark_scan.py", json.dumps(jobs), folder=folder)
    results = [json.loads(line) for line in output.splitlines() if line.startswith("{")]
    scans = [(data_set, table, condition) for data_set, table, conditions in cases for condition in conditions]
    for scan, result in zip(scans, results, strict=True):
        assert result["ours"] == result["text"] and result["ours"][0] > 0, scan
    return [(*scan, result["read"]) for scan, result in zip(scans, results, strict=True)]


def test_spark_reads_every_table_and_codec(files, tmp_path):
    data_sets = [(EVERY_TABLE, file_format, "zstd") for file_format in FORMATS]
    data_sets += [(SOME_TABLES, file_format, compression) for file_format in FORMATS for compression in OTHER_CODECS]
    cases = [(data_set, table, ["true"]) for data_set in data_sets for table in table_names(files(*data_set))]
    spark_scans(files, tmp_path, cases)


def test_spark_filters_skip_rows_and_find_those_of_a_full_scan(files, tmp_path):
    cases = [((LARGE_TABLES, *kind), table, conditions) for kind in INDEXED for table, conditions in FILTERS.items()]
    for data_set, table, condition, read in spark_scans(files, tmp_path, cases):
        assert read < LARGE_ROWS[table] or condition in SCATTERED, (data_set, condition)


# ---- Engines that pad the constant in a filter on a char column, but not the stored values

OLD_TABLES = ["item", "date_dim", "web_returns"]
CHAR_QUERIES = [
    f"select count(*) from item where i_category {test}"
    for test in ("= 'Women'", ">= 'Music'", "in ('Music', 'Books')", "<> 'Men'")
]
CHAR_QUERIES.append("select i_item_sk from item where i_category = 'Music' and i_item_sk < 100")


def load_each_format(url, folder, tables):
    """Makes a database named after each format, with the compression that `gen` picks for the server."""
    for name in ["textfile", *FORMATS]:
        flags = ["--scale", 1, "--flat", "--tables", ",".join(tables), "--format", name, "--location", folder / name]
        mr3ctl("tpcds", "gen", "--url", url, *flags, "--database", f"in_{name}", timeout=900)


def answers(url, file_format, queries, settings=()):
    """The rows of each query, in a session that is not `tpcds run`'s."""
    with connect(url) as connection:
        for statement in [f"use in_{file_format}", *(f"set {setting}" for setting in settings)]:
            connection.execute(statement)
        return [sorted(map(tuple, connection.execute(query).fetchall())) for query in queries]


def sql(url, *statements, **options):
    """The result of `mr3ctl sql`, with a line of output for each row."""
    return mr3ctl("sql", "--url", url, "--output", "tsv", "--no-header", "-e", ";".join(statements), **options)


def assert_sql_matches_the_text(url):
    expected = sql(url, "use in_textfile", *CHAR_QUERIES).stdout
    assert expected.startswith("1790\n")
    for name in FORMATS:
        assert sql(url, f"use in_{name}", *CHAR_QUERIES).stdout == expected


def assert_runs_match_the_text(url, folder, queries):
    run = ["tpcds", "run", "--url", url, "--query-dir", write_queries(folder / "queries", *queries)]
    mr3ctl(*run, "--database", "in_textfile", "--out", folder / "textfile", timeout=900)
    for name in FORMATS:
        flags = ["--database", f"in_{name}", "--validate-against", folder / "textfile", "--out", folder / name]
        mr3ctl(*run, *flags, timeout=900)
        assert column(folder / name, "validation") == ["right"] * len(queries)


@pytest.fixture(scope="module")
def hive3(sandbox, tmp_path_factory):
    folder = tmp_path_factory.mktemp("hive3")
    with hive3_server(folder, {"hive.optimize.index.filter": "true"}) as url:
        load_each_format(url, folder, OLD_TABLES)
        yield url


def test_hive3_reads_and_filters_orc_and_parquet(hive3, tmp_path):
    scans = [f"select count(*), sum(hash(*)) from {table}" for table in OLD_TABLES]
    filters = [f"select count(*) from date_dim where {condition}" for condition in FILTERS["date_dim"]]
    assert_runs_match_the_text(hive3, tmp_path, [*scans, *filters, *CHAR_QUERIES])


def test_hive3_finds_every_row_in_a_script(hive3):
    assert_sql_matches_the_text(hive3)
    view = "create view women as select * from in_parquet.item where i_category = 'Women'"
    printed = sql(hive3, view, "select count(*) from women", "set hive.optimize.index.filter").stdout
    assert printed.split() == ["1790", "hive.optimize.index.filter=true"]


def test_hive3_finds_every_row_of_another_database_in_a_run(hive3, tmp_path):
    queries = write_queries(tmp_path, "select i_item_sk from in_parquet.item where i_category = 'Women'")
    mr3ctl("tpcds", "run", "--url", hive3, "--database", "in_orc", "--query-dir", queries, "--out", tmp_path / "out")
    assert column(tmp_path / "out", "rows") == ["1790"]


def test_hive3_left_alone_loses_rows_of_parquet(hive3):
    queries = [CHAR_QUERIES[0], CHAR_QUERIES[-1]]
    assert answers(hive3, "textfile", queries[:1]) == [[(1790,)]]
    assert answers(hive3, "parquet", queries) == [[(0,)], []]


@pytest.fixture(scope="module")
def spark3(tmp_path_factory):
    folder = tmp_path_factory.mktemp("spark3")
    with spark_thrift_server(folder, version=STACK_VERSION) as address:
        url = f"{address};loginTimeout=600"  # the first login waits for Spark to make its catalog
        load_each_format(url, folder, ["item"])
        sql(url, "create table padded (c char(50)) using parquet", "insert into padded values ('Women')")
        yield url


def test_spark3_finds_every_row_in_a_run(spark3, tmp_path):
    assert_runs_match_the_text(spark3, tmp_path, CHAR_QUERIES)


OURS = "select i_item_sk from in_orc.item where i_category = 'Women'"
PADDED = "select c from default.padded where c = 'Women'"
MIX = "select i_item_sk from in_orc.item join default.padded on i_category = c"


def count(query):
    return f"select count(*) from ({query}) q"


def test_spark3_finds_every_row_in_a_script(spark3):
    assert_sql_matches_the_text(spark3)
    script = [
        *map(count, [PADDED, OURS, PADDED]),
        f"create temporary view women as {OURS}",
        "create table numbers using orc as select 1 as n",
        "select count(*) from women, numbers",
        "select count(*) from ${table} where i_category = 'Women'",
    ]
    printed = sql(spark3, "set hivevar:table=in_parquet.item", *script).stdout
    assert printed.splitlines()[1:] == ["1", "1790", "1", "1790", "1790"]


def test_spark3_refuses_what_would_lose_rows_either_way(spark3):
    answers(spark3, "orc", [f"create view default.made_elsewhere as {OURS}"])
    assert "create it again" in sql(spark3, "select * from made_elsewhere", status=1).stderr
    for statement in [MIX, f"insert into padded {OURS.replace('i_item_sk', 'i_category')}"]:
        assert "would lose rows" in sql(spark3, statement, status=1).stderr
    assert sql(spark3, count(MIX.replace("in_orc", "in_textfile"))).stdout == "1790\n"


def test_spark3_harms_no_padded_table_in_a_run(spark3, tmp_path):
    (tmp_path / "init.sql").write_text(f"create temporary view women as {OURS}")
    run = ["tpcds", "run", "--url", spark3, "--database", "in_orc", "--session", "--init", tmp_path / "init.sql"]
    queries = write_queries(tmp_path / "apart", "select * from item limit 2", PADDED, "select * from women", PADDED)
    mr3ctl(*run, "--query-dir", queries, "--out", tmp_path / "out")
    assert column(tmp_path / "out", "rows") == ["2", "1", "1790", "1"]
    mixed = mr3ctl(*run, "--query-dir", write_queries(tmp_path / "mixed", MIX), "--out", tmp_path / "no", status=2)
    assert "would lose rows" in mixed.stderr


@pytest.mark.parametrize("file_format", FORMATS)
def test_spark3_loses_rows_unless_it_has_the_settings_that_we_write(spark3, tmp_path, file_format):
    expected = answers(spark3, "textfile", CHAR_QUERIES)
    assert expected[0] == [(1790,)] and answers(spark3, file_format, CHAR_QUERIES[:1]) == [[(0,)]]
    write_config(tmp_path, {"basics.hiveVersion": 3})
    mr3ctl("stack", "generate", "--out", tmp_path / "stack", cwd=tmp_path)
    stack = "".join(path.read_text() for path in (tmp_path / "stack").glob("*.yaml"))
    client = mr3ctl("stack", "client-config", "--for", "spark", cwd=tmp_path).stdout
    for text in (stack, client):
        settings = re.findall(r"spark\.sql\.legacy\.\w+=\w+", text)
        assert answers(spark3, file_format, CHAR_QUERIES, settings) == expected

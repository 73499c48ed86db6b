"""Our ORC and Parquet files, as Apache Arrow and DuckDB see them. tests/long/test_formats.py has Hive and Spark."""

import hashlib

import duckdb
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.orc
import pyarrow.parquet
import pytest
from support.harness.tables import (
    assert_same_rows,
    data_files,
    generate,
    read_text,
    read_with_arrow,
    read_with_duckdb,
    table_names,
)

SMALL = 0.01
FORMATS = ["orc", "parquet"]
CODECS = {  # ours: ORC's name, and Parquet's
    "none": ("UNCOMPRESSED", "UNCOMPRESSED"),
    "zstd": ("ZSTD", "ZSTD"),
    "zlib": ("ZLIB", "GZIP"),
    "snappy": ("SNAPPY", "SNAPPY"),
    "lz4": ("LZ4", "LZ4"),
}
LARGE = (1, "--flat", "--tables", "catalog_sales,customer,customer_demographics")


def assert_same_tables(location, text, file_format):
    assert table_names(location) == table_names(text)
    for name in table_names(text):
        table = read_with_arrow(location / name)
        expected = read_text(text / name, table.schema)
        assert_same_rows(table, expected, name)
        if file_format == "parquet":
            assert_same_rows(read_with_duckdb(location / name), expected, name)


@pytest.fixture(scope="module")
def small_text(tmp_path_factory):
    return generate(tmp_path_factory.mktemp("text"), "textfile", SMALL, "--flat")


@pytest.fixture(scope="module")
def large(tmp_path_factory):
    """Tables of several stripes or row groups, each with many entries in its index."""
    return {name: generate(tmp_path_factory.mktemp(name), name, *LARGE) for name in ["textfile", *FORMATS]}


@pytest.mark.parametrize("compression", CODECS)
@pytest.mark.parametrize("file_format", FORMATS)
def test_every_table_equals_the_text(tmp_path, small_text, file_format, compression):
    generate(tmp_path, file_format, SMALL, "--flat", "--compression", compression)
    assert len(table_names(tmp_path)) == 24
    assert_same_tables(tmp_path, small_text, file_format)
    path = data_files(tmp_path / "item")[0]
    if file_format == "orc":
        assert pyarrow.orc.ORCFile(path).compression == CODECS[compression][0]
    else:
        assert pyarrow.parquet.read_metadata(path).row_group(0).column(0).compression == CODECS[compression][1]


@pytest.mark.parametrize(
    "flags",
    [(SMALL, "--tables", "web_returns"), (100000, "--flat", "--tables", "store_returns", "--shard", "99999/100000")],
    ids=["partitions of a few rows", "tickets beyond 32 bits"],
)
@pytest.mark.parametrize("file_format", FORMATS)
def test_the_extremes_of_scale_equal_the_text(tmp_path, file_format, flags):
    text = generate(tmp_path / "text", "textfile", *flags)
    assert_same_tables(generate(tmp_path / "ours", file_format, *flags), text, file_format)


@pytest.mark.parametrize("file_format", FORMATS)
def test_large_files_equal_the_text(large, file_format):
    assert_same_tables(large[file_format], large["textfile"], file_format)


@pytest.mark.parametrize("file_format", FORMATS)
def test_columns_have_hives_types(large, file_format):
    sales, customer = (read_with_arrow(large[file_format] / name).schema for name in ["catalog_sales", "customer"])
    assert sales.field("cs_item_sk").type == sales.field("cs_order_number").type == pa.int64()
    assert sales.field("cs_quantity").type == pa.int32()
    assert sales.field("cs_net_profit").type == pa.decimal128(7, 2)
    assert customer.field("c_first_name").type == customer.field("c_birth_country").type == pa.string()


def test_orc_has_stripes_and_a_row_index(large):
    file = pyarrow.orc.ORCFile(data_files(large["orc"] / "catalog_sales")[0])
    assert (file.file_version, file.row_index_stride) == ("0.12", 10000)
    assert file.nstripes == file.nstripe_statistics > 1


@pytest.mark.parametrize("table", ["catalog_sales", "customer"])
def test_parquet_statistics_are_exact(large, table):
    file = pyarrow.parquet.ParquetFile(data_files(large["parquet"] / table)[0])
    assert file.num_row_groups > 1 or table == "customer"
    for group in range(file.num_row_groups):
        for index, values in enumerate(file.read_row_group(group).columns):
            chunk = file.metadata.row_group(group).column(index)
            assert chunk.has_column_index and chunk.has_offset_index
            assert set(chunk.encodings) <= {"PLAIN", "PLAIN_DICTIONARY", "RLE"}
            assert {"min": chunk.statistics.min, "max": chunk.statistics.max} == pc.min_max(values).as_py()
            assert chunk.statistics.null_count == values.null_count


@pytest.mark.parametrize("table", ["catalog_sales", "customer"])
def test_parquet_repeats_the_bounds_of_integers_in_the_fields_that_presto_reads(large, table):
    path = data_files(large["parquet"] / table)[0]
    query = "SELECT type, stats_min, stats_max, stats_min_value, stats_max_value FROM parquet_metadata(?)"
    chunks = duckdb.execute(query, [str(path)]).fetchall()
    assert {"INT32", "INT64"} < {chunk[0] for chunk in chunks}
    for kind, *bounds in chunks:
        assert bounds[:2] == (bounds[2:] if kind in ("INT32", "INT64") else [None, None])


@pytest.mark.parametrize(
    "table, condition",
    [
        ("catalog_sales", "cs_order_number between 52000 and 53000"),
        ("catalog_sales", "cs_sold_date_sk = 2452000"),
        ("catalog_sales", "cs_sold_date_sk is null"),
        ("catalog_sales", "cs_net_profit < -9500"),
        ("customer", "c_birth_country = 'RÉUNION'"),
        ("customer_demographics", "cd_dep_college_count = 6 and cd_education_status = 'Unknown'"),
    ],
)
def test_duckdb_filters_find_the_rows_of_a_full_scan(large, table, condition):
    folder = large["parquet"] / table
    expected = duckdb.from_arrow(read_with_arrow(folder)).filter(condition).to_arrow_table()
    assert expected.num_rows > 0
    assert_same_rows(read_with_duckdb(folder, condition), expected, condition)


def digests(location):
    return [
        hashlib.sha256(path.read_bytes()).digest()
        for name in table_names(location)
        for path in data_files(location / name)
    ]


@pytest.mark.parametrize("file_format", FORMATS)
def test_every_cpu_variant_writes_the_same_bytes(tmp_path, file_format):
    portable, *others = (
        digests(generate(tmp_path / cpu, file_format, SMALL, "--flat", env={"MR3CTL_CPU": cpu}))
        for cpu in ["portable", "avx2", "avx512"]
    )
    assert others == [portable, portable]

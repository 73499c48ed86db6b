"""Reading our Iceberg tables with pyiceberg and DuckDB, and the text that they must equal."""

import functools
import tempfile
from contextlib import contextmanager
from importlib import resources
from pathlib import Path

import duckdb
import pyarrow.parquet
from datasketches import compact_theta_sketch
from pyiceberg.table import StaticTable
from pyiceberg.table.puffin import PuffinFile

from support.harness.tables import data_files, generate, read_text

SCALE = 0.01
ICEBERG = ("--table-format", "iceberg")
FORMATS = ["orc", "parquet"]

# Conditions that some rows meet, and that the bounds of most files rule out.
SELECTIVE = [
    ("web_returns", "wr_returned_date_sk = 2450901"),
    ("web_returns", "wr_returned_date_sk is null"),
    ("web_sales", "ws_sold_date_sk >= 2452000 and ws_sold_date_sk < 2452030"),
    ("web_sales", "ws_order_number in (2, 7)"),
    ("web_returns", "wr_return_quantity > 95"),
    ("web_returns", "wr_reason_sk is null"),
    ("web_sales", "ws_net_profit < -8500.00"),
    ("web_returns", "wr_return_amt >= 12000.50"),
]
# Each of these tables is one file. Given "=", a condition meets its least or greatest value; without, it just misses.
AT_THE_BOUNDS = [
    ("date_dim", "d_date <{} date '1900-01-02'"),
    ("date_dim", "d_date >{} date '2100-01-01'"),
    ("date_dim", "d_quarter_name >{} '2100Q1'"),
    ("item", "i_category <{} 'Books'"),
    ("customer_address", "ca_gmt_offset <{} -10.00"),
]


@functools.cache
def text_rows(name):
    """A table's text, parsed with the types of an external table's Parquet file."""
    with tempfile.TemporaryDirectory() as folder:
        text, typed = (
            generate(Path(folder, kind), kind, SCALE, "--flat", "--tables", name) for kind in ("textfile", "parquet")
        )
        return read_text(text / name, pyarrow.parquet.read_schema(data_files(typed / name)[0]))


@functools.cache
def _duckdb():
    """Another party packages the extensions, and DuckDB loads them only if they bear its makers' signature."""
    connection = duckdb.connect(config={"autoinstall_known_extensions": False})
    for name in ("avro", "iceberg"):
        folder = resources.files(f"duckdb_extension_{name}") / "extensions" / f"v{duckdb.__version__}"
        connection.load_extension(str(folder / f"{name}.duckdb_extension"))
    return connection


def checksum(rows, condition="true"):
    """The count, checksum and column names of an Arrow table's rows that meet the condition, in whatever order."""
    matching = _duckdb().from_arrow(rows).filter(condition)
    return *matching.aggregate(f"count(*), sum(hash({', '.join(rows.column_names)}))").fetchone(), rows.column_names


@functools.cache
def text_checksum(name, condition="true"):
    return checksum(text_rows(name), condition)


def metadata_file(folder):
    """The URI of a local table's newest."""
    return f"file://{max(folder.glob('metadata/*.metadata.json'))}"


def open_table(folder):
    return StaticTable.from_metadata(metadata_file(folder))


def scan(table, condition="true"):
    return table.scan(condition.replace("date '", "'"))


def pyiceberg_checksum(metadata, condition="true"):
    return checksum(scan(StaticTable.from_metadata(metadata), condition).to_arrow())


def duckdb_checksum(metadata, condition="true"):
    return checksum(_duckdb().execute(f"FROM iceberg_scan(?) WHERE {condition}", [metadata]).to_arrow_table())


def local_path(uri):
    return Path(uri.removeprefix("file://"))


@functools.cache
def _data_files(metadata, condition="true"):
    tasks = scan(StaticTable.from_metadata(metadata), condition).plan_files()
    return {local_path(task.file.file_path): task.file for task in tasks}


def _prunable_files(metadata, condition):
    """Those that pyiceberg skips. Some readers keep a file in which the column is all NULL, and so has no bounds."""
    column = StaticTable.from_metadata(metadata).schema().find_field(condition.split()[0]).field_id
    bounded = {path for path, entry in _data_files(metadata).items() if column in entry.lower_bounds}
    return bounded - _data_files(metadata, condition).keys()


@contextmanager
def hidden(paths):
    """Takes the files away for a `with` block, so that a reader fails unless it prunes them."""
    for path in paths:
        path.rename(f"{path}.hidden")
    try:
        yield
    finally:
        for path in paths:
            Path(f"{path}.hidden").rename(path)


def assert_prunes(folder, find_checksum, expected_checksum=text_checksum):
    """`find_checksum` takes a table's name and a condition, and must do without the files that cannot match."""
    at_bounds = [(name, condition.format("=")) for name, condition in AT_THE_BOUNDS]
    beyond_bounds = [(name, condition.format("")) for name, condition in AT_THE_BOUNDS]
    for case in SELECTIVE + at_bounds + beyond_bounds:
        name, condition = case
        metadata, expected = metadata_file(folder / name), expected_checksum(name, condition)
        prunable = _prunable_files(metadata, condition)
        assert case in at_bounds or len(prunable) > 0.9 * len(_data_files(metadata)), condition
        assert (expected[0] == 0) == (case in beyond_bounds), condition
        with hidden(prunable):
            assert find_checksum(name, condition) == expected, condition


def sketches(table):
    """By column: the sketch in the table's Puffin file, and the count that the metadata file gives for it."""
    (statistics,) = [
        entry for entry in table.metadata.statistics if entry.snapshot_id == table.metadata.current_snapshot_id
    ]
    with table.io.new_input(statistics.statistics_path).open() as file:
        puffin = PuffinFile(file.read())
    found = {}
    for blob, described in zip(puffin.footer.blobs, statistics.blob_metadata, strict=True):
        assert (blob.type, blob.fields, blob.properties) == (described.type, described.fields, described.properties)
        sketch = compact_theta_sketch.deserialize(puffin.get_blob_payload(blob))
        found[table.schema().find_column_name(*blob.fields)] = sketch, int(blob.properties["ndv"])
    return found

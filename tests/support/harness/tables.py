"""Generating a data set, and reading its tables with Apache Arrow and DuckDB, which share no code with our writers."""

import duckdb
import pyarrow as pa
import pyarrow.csv
import pyarrow.orc
import pyarrow.parquet

from support.harness.product import mr3ctl


def generate(location, file_format, scale, *flags, env=None):
    """Writes the files without loading them, and returns their folder."""
    arguments = ["--scale", scale, "--format", file_format, "--location", location, "--no-load", "--quiet"]
    mr3ctl("tpcds", "gen", *arguments, *flags, env=env)
    return location


def table_names(location):
    return sorted(path.name for path in location.iterdir() if path.name[0] not in "_.")


def data_files(folder):
    return sorted(path for path in folder.rglob("*") if path.is_file() and path.name[0] not in "_.")


def read_file(path):
    reader = pyarrow.orc.ORCFile(path) if path.suffix == ".orc" else pyarrow.parquet.ParquetFile(path)
    return reader.read()


def read_with_arrow(folder):
    """The rows of a table's ORC or Parquet files, in order and without any partition key."""
    return pa.concat_tables(map(read_file, data_files(folder)))


def read_with_duckdb(folder, condition="true"):
    files = [str(path) for path in data_files(folder)]
    return duckdb.read_parquet(files, hive_partitioning=False).filter(condition).to_arrow_table()


def read_text(folder, schema):
    """The same of a table's text files, parsed as the columns of `schema`."""
    options = {
        "read_options": pyarrow.csv.ReadOptions(column_names=[*schema.names, "after the last delimiter"]),
        "parse_options": pyarrow.csv.ParseOptions(delimiter="|", quote_char=False),
        "convert_options": pyarrow.csv.ConvertOptions(
            column_types=schema, include_columns=schema.names, null_values=[""], strings_can_be_null=True
        ),
    }
    return pa.concat_tables(pyarrow.csv.read_csv(path, **options) for path in data_files(folder))


def assert_same_rows(actual, expected, name):
    assert (actual.num_rows, actual.column_names) == (expected.num_rows, expected.column_names), name
    assert [column for column in expected.column_names if not actual[column].equals(expected[column])] == [], name

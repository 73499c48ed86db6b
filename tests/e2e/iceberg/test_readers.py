"""Our Iceberg tables, as pyiceberg, DuckDB and DataSketches see them. `make check-iceberg` has Spark and Trino."""

import functools
import multiprocessing
from concurrent.futures import ProcessPoolExecutor

import mmh3
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.orc
import pyarrow.parquet
import pytest
from datasketches import theta_union, update_theta_sketch
from pyiceberg.conversions import from_bytes, to_bytes
from support.harness.iceberg import (
    FORMATS,
    ICEBERG,
    SCALE,
    assert_prunes,
    duckdb_checksum,
    local_path,
    metadata_file,
    open_table,
    pyiceberg_checksum,
    sketches,
    text_checksum,
    text_rows,
)
from support.harness.tables import generate, read_file, table_names

READERS = pytest.mark.parametrize(
    "reader, file_format",
    [(pyiceberg_checksum, "orc"), (pyiceberg_checksum, "parquet"), (duckdb_checksum, "parquet")],
    ids=["pyiceberg-orc", "pyiceberg-parquet", "duckdb-parquet"],
)


@pytest.fixture(scope="module")
def data_set(tmp_path_factory):
    @functools.cache
    def folder(file_format, *flags):
        return generate(tmp_path_factory.mktemp(file_format), file_format, SCALE, *ICEBERG, *flags)

    return folder


@pytest.fixture(scope="module")
def pool():
    """pyiceberg spends milliseconds of Python on each of 9,000 partitions."""
    with ProcessPoolExecutor(2, multiprocessing.get_context("spawn")) as processes:
        yield processes


@pytest.mark.parametrize("layout", [(), ("--flat",)], ids=["partitioned", "flat"])
@READERS
def test_every_table_equals_the_text(data_set, pool, reader, file_format, layout):
    folder = data_set(file_format, *layout)
    names = table_names(folder)
    assert len(names) == 24
    if (reader, file_format, layout) == (pyiceberg_checksum, "parquet", ()):
        # The others take it half a minute. DuckDB reads them here, and pyiceberg in the long check.
        names = [name for name in names if not name.startswith(("store_", "catalog_"))]
    found = pool.map(reader, [metadata_file(folder / name) for name in names])
    assert {name: text_checksum(name) for name in names} == dict(zip(names, found, strict=True))


@READERS
def test_filters_prune_files_and_lose_no_row(data_set, reader, file_format):
    folder = data_set(file_format)
    assert_prunes(folder, lambda name, condition: reader(metadata_file(folder / name), condition))


def test_columns_have_the_types_of_external_tables(data_set):
    for name in table_names(data_set("orc")):
        schema = open_table(data_set("orc") / name).schema().as_arrow()
        types = [pa.string() if kind == pa.large_string() else kind for kind in schema.types]
        assert types == text_rows(name).schema.types, name


def assert_describes_its_rows(table, entry):
    rows = read_file(local_path(entry.file_path))
    assert (entry.record_count, entry.file_size_in_bytes) == (len(rows), local_path(entry.file_path).stat().st_size)
    fields = [table.schema().find_field(name) for name in rows.column_names]
    assert entry.value_counts.keys() == entry.column_sizes.keys() == {field.field_id for field in fields}
    for field, values in zip(fields, rows.columns, strict=True):
        counts = entry.value_counts[field.field_id], entry.null_value_counts[field.field_id]
        assert counts == (len(values), values.null_count), field.name
        bounds = [side.get(field.field_id) for side in (entry.lower_bounds, entry.upper_bounds)]
        extremes = pc.min_max(values).as_py().values()
        assert bounds == [
            None if value is None else to_bytes(field.field_type, value) for value in extremes
        ], field.name


@pytest.mark.parametrize("file_format", FORMATS)
def test_the_manifests_counts_and_bounds_are_those_of_the_files(data_set, file_format):
    flat = data_set(file_format, "--flat")
    for folder in [*(flat / name for name in table_names(flat)), data_set(file_format) / "web_returns"]:
        table = open_table(folder)
        entries = [task.file for task in table.scan().plan_files()]
        for entry in entries[::5]:
            assert_describes_its_rows(table, entry)
        summary = table.current_snapshot().summary
        assert [int(summary[f"total-{key}"]) for key in ("data-files", "records", "files-size")] == [
            len(entries),
            len(text_rows(folder.name)),
            sum(path.stat().st_size for path in folder.rglob(f"*.{file_format}")),
        ]


def test_the_manifest_list_sums_up_each_manifest(data_set):
    table = open_table(data_set("orc") / "catalog_sales")
    manifests = table.current_snapshot().manifests(table.io)
    assert len(manifests) > 1
    for manifest in manifests:
        entries = [entry.data_file for entry in manifest.fetch_manifest_entry(table.io)]
        assert manifest.manifest_length == local_path(manifest.manifest_path).stat().st_size
        assert manifest.added_files_count == len(entries)
        assert manifest.added_rows_count == sum(entry.record_count for entry in entries)
        (summary,), keys = manifest.partitions, {entry.partition[0] for entry in entries}
        kind = table.schema().find_type("cs_sold_date_sk")
        assert summary.contains_null == (None in keys)
        assert from_bytes(kind, summary.lower_bound) == min(keys - {None})
        assert from_bytes(kind, summary.upper_bound) == max(keys - {None})


def large_file(folder, file_format):
    """The manifest's entry for a file of several stripes or row groups."""
    generate(folder, file_format, 1, *ICEBERG, "--flat", "--tables", "catalog_sales", "--compression", "none")
    table = open_table(folder / "catalog_sales")
    entry = table.scan().plan_files()[0].file
    assert len(entry.split_offsets) > 1
    assert_describes_its_rows(table, entry)
    return entry


def test_split_offsets_and_column_sizes_are_those_of_parquets_footer(tmp_path):
    entry = large_file(tmp_path, "parquet")
    footer = pyarrow.parquet.read_metadata(local_path(entry.file_path))
    groups = [footer.row_group(index) for index in range(footer.num_row_groups)]
    first_chunks = [group.column(0) for group in groups]
    assert entry.split_offsets == [chunk.dictionary_page_offset or chunk.data_page_offset for chunk in first_chunks]
    sizes = [sum(group.column(index).total_compressed_size for group in groups) for index in range(footer.num_columns)]
    assert dict(entry.column_sizes) == dict(enumerate(sizes, 1))


def protobuf_fields(message):
    """The (number, value) of each field. Arrow does not show where an ORC file's stripes and streams lie."""
    data = iter(message)

    def varint(byte):
        return byte if byte < 128 else byte - 128 + 128 * varint(next(data))

    for first in data:
        number, kind = divmod(varint(first), 8)
        value = varint(next(data))
        yield number, bytes(next(data) for _ in range(value)) if kind == 2 else value


def test_split_offsets_and_column_sizes_are_those_of_orcs_footers(tmp_path):
    entry = large_file(tmp_path, "orc")
    path = local_path(entry.file_path)
    file, content = pyarrow.orc.ORCFile(path), path.read_bytes()
    footer = content[: -1 - file.file_postscript_length][-file.file_footer_length :]
    stripes = [dict(protobuf_fields(value)) for number, value in protobuf_fields(footer) if number == 3]
    offset, index_length, data_length, footer_length = 1, 2, 3, 4
    assert entry.split_offsets == [stripe[offset] for stripe in stripes]
    sizes = dict.fromkeys(entry.column_sizes, 0)
    for stripe in stripes:
        start = stripe[offset] + stripe[index_length] + stripe[data_length]
        fields = protobuf_fields(content[start : start + stripe[footer_length]])
        for _, column, length in (dict(protobuf_fields(value)).values() for number, value in fields if number == 1):
            if column > 0:
                sizes[column] += length
    assert dict(entry.column_sizes) == sizes


def own_sketch(values):
    sketch = update_theta_sketch(lg_k=12)
    for value in values:
        sketch.update(value)
    sketch.trim()
    return sketch


@pytest.mark.parametrize("name", ["store_sales", "web_returns", "date_dim", "customer", "item", "warehouse"])
def test_the_sketches_are_those_that_datasketches_makes(data_set, name):
    """It takes only 8-byte numbers and text. For the other types, its hash function is applied to Iceberg's bytes."""
    table = open_table(data_set("orc") / name)
    found = sketches(table)
    assert list(found) == text_rows(name).column_names
    for column, (ours, distinct) in found.items():
        kind, values = table.schema().find_type(column), pc.unique(text_rows(name)[column]).drop_null().to_pylist()
        hashes = sorted(mmh3.hash64(to_bytes(kind, value), 9001, signed=False)[0] >> 1 for value in values)
        assert list(ours) == hashes[:4096], column
        assert distinct == int(ours.get_estimate()) == pytest.approx(len(values), rel=0.05), column
        if str(kind) in ("long", "string"):
            theirs, union = own_sketch(values), theta_union(lg_k=12)
            assert ours.serialize() == theirs.compact().serialize(), column
            union.update(ours)
            union.update(theirs)
            assert union.get_result().get_estimate() == ours.get_estimate(), column

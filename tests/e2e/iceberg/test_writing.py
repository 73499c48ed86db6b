"""However and wherever an Iceberg table is written, it ends as the same table."""

import itertools
import json
import shutil
import signal
from urllib.parse import urlparse

import pytest
from pyarrow.fs import LocalFileSystem
from pyiceberg.io.pyarrow import PyArrowFile, PyArrowFileIO
from pyiceberg.serializers import FromInputFile
from pyiceberg.table import StaticTable
from support.harness.faults import at_once, killed_before_rename
from support.harness.generating import GEN, digests, gen, gen_remote, verify, verify_remote
from support.harness.iceberg import (
    ICEBERG,
    SCALE,
    checksum,
    metadata_file,
    pyiceberg_checksum,
    text_checksum,
)
from support.harness.iceberg_catalog import SandboxCatalog
from support.harness.tables import table_names
from support.mocks.storage import MockS3, MockWebHdfs, serving

FEW_FILES = ("--scale", SCALE, *ICEBERG, "--flat", "--tables", "web_returns,item,reason")
PARTITIONED = ("--scale", SCALE, *ICEBERG, "--tables", "web_returns,date_dim,item")


def state(folder):
    """The bytes of every table's files, apart from the time at which the data set was begun."""
    files = digests(folder)
    for name in [name for name in files if name.endswith(".metadata.json")]:
        text = (folder / name).read_text()
        files[name] = text.replace(str(json.loads(text)["last-updated-ms"]), "0")
    return files


def state_of_one_run(folder, *flags):
    """Leaves the folder empty. Metadata holds its own location, so tables can be compared only in the same one."""
    gen(folder, *flags)
    found = state(folder)
    shutil.rmtree(folder)
    return found


@pytest.mark.parametrize("order", [(2, 0, 1), (4, 3, 2, 1, 0)], ids=str)
def test_shards_in_any_order_end_in_the_same_tables(tmp_path, order):
    expected = state_of_one_run(tmp_path, *PARTITIONED)
    for index in order:
        assert not list(tmp_path.glob("*/metadata/*"))
        gen(tmp_path, *PARTITIONED, "--shard", f"{index}/{len(order)}")
    assert state(tmp_path) == expected
    verify(tmp_path)


def test_shards_at_once_end_in_the_same_tables(tmp_path):
    expected = state_of_one_run(tmp_path, *PARTITIONED)
    shards = at_once(*([*GEN, *PARTITIONED, "--location", tmp_path, "--shard", f"{index}/4"] for index in range(4)))
    assert [shard.returncode for shard in shards] == [0] * 4, shards
    assert state(tmp_path) == expected


def test_one_run_finishes_what_some_shards_began(tmp_path):
    expected = state_of_one_run(tmp_path, *PARTITIONED)
    gen(tmp_path, *PARTITIONED, "--shard", "1/3")
    gen(tmp_path, *PARTITIONED, "--shard", "3/7")
    gen(tmp_path, *PARTITIONED)
    assert state(tmp_path) == expected


@pytest.mark.parametrize("shards", [1, 2])
def test_a_kill_at_any_point_ends_in_the_same_tables(tmp_path, shards):
    """A file takes effect when it is renamed, so this tries every state that a kill can leave."""
    expected = state_of_one_run(tmp_path, *FEW_FILES)
    last = (*FEW_FILES, "--threads", 1, *(["--shard", "1/2"] if shards > 1 else []))
    for number in itertools.count(1):
        if shards > 1:
            gen(tmp_path, *FEW_FILES, "--shard", "0/2")
        killed = gen(tmp_path, *last, env=killed_before_rename(number), status=None)
        if killed.returncode == 0:
            break
        assert killed.returncode == -signal.SIGKILL
        for path in tmp_path.glob("*/metadata/[!.]*.metadata.json"):
            assert pyiceberg_checksum(f"file://{path}") == text_checksum(path.parts[-3]), number
        gen(tmp_path, *last)
        assert state(tmp_path) == expected, number
        if shards > 1:  # a shard leaves half-written metadata, which is hidden, since it may be another shard's
            gen(tmp_path, *FEW_FILES)
        assert not list(tmp_path.glob("[!_]*/**/.*")), number
        shutil.rmtree(tmp_path)
    assert number > 15


@pytest.mark.parametrize("pattern", ["*.metadata.json", "snap-*.avro", "*-m0.avro", "*.stats"])
def test_damaged_metadata_is_found_and_written_again(tmp_path, pattern):
    gen(tmp_path, *FEW_FILES)
    expected = state(tmp_path)
    (path,) = tmp_path.glob(f"item/metadata/{pattern}")
    for damage in [lambda: path.write_bytes(path.read_bytes()[:-1]), path.unlink]:
        damage()
        assert "item" in verify(tmp_path, status=1).stderr
        gen(tmp_path, *FEW_FILES)
        assert state(tmp_path) == expected


def test_a_moved_folder_gets_new_metadata_from_load(sandbox, iceberg_database, tmp_path):
    old, new = tmp_path / "old", tmp_path / "it's né w"
    gen(old, *FEW_FILES)
    old.rename(new)
    assert "another location" in verify(new, status=1).stderr
    sandbox.mr3ctl("tpcds", "load", "--location", new, "--database", iceberg_database)
    verify(new)
    for name in table_names(new):
        assert len(list((new / name / "metadata").iterdir())) == 4
        table = SandboxCatalog(sandbox).load_table((iceberg_database, name))
        assert table.metadata_location == metadata_file(new / name)
        assert checksum(table.scan().to_arrow()) == text_checksum(name)


class CopyOfStore(PyArrowFileIO):
    """Gives pyiceberg the files under the URI `location` from a local copy of them."""

    def __init__(self, location, folder):
        super().__init__()
        self.location, self.folder = location, folder

    def new_input(self, location):
        assert location.startswith(f"{self.location}/")
        return PyArrowFile(location, f"{self.folder}{urlparse(location).path}", LocalFileSystem())


@pytest.mark.parametrize("mock", [MockS3, MockWebHdfs])
def test_tables_in_remote_storage_equal_the_text(tmp_path, mock):
    """tests/long/test_iceberg.py has real servers."""
    with serving(mock()) as store:
        for index in (1, 0):
            gen_remote(*FEW_FILES, *store.flags(), "--shard", f"{index}/2")
        verify_remote(*store.flags())
    for path, content in store.files.items():
        (tmp_path / path).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / path).write_bytes(content)
    location = store.flags()[1]
    io = CopyOfStore(location, tmp_path)
    for name in ["web_returns", "item", "reason"]:
        (path,) = tmp_path.glob(f"data/{name}/metadata/*.metadata.json")
        uri = f"{location}/{name}/metadata/{path.name}"
        table = StaticTable((name,), FromInputFile.table_metadata(io.new_input(uri)), uri, io, catalog=None)
        assert checksum(table.scan().to_arrow()) == text_checksum(name)

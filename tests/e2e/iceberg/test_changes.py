"""A table that an engine has changed is the user's. The engine here is pyiceberg, which commits to the Metastore."""

import pytest
from support.harness.generating import digests
from support.harness.iceberg import ICEBERG, SCALE, checksum, duckdb_checksum, text_checksum
from support.harness.iceberg_catalog import SandboxCatalog

pytestmark = pytest.mark.filterwarnings("ignore:Merge on read is not yet supported")

DATA_SET = ("--scale", SCALE, *ICEBERG, "--format", "parquet", "--flat")


class Loaded:
    """A data set of item and reason in the sandbox."""

    def __init__(self, sandbox, database, folder):
        self.sandbox, self.database, self.folder = sandbox, database, folder
        self.run("gen")
        self.files, self.first_metadata = digests(folder), self.item().metadata_location

    def run(self, command, *flags, tables="item,reason", status=0):
        place = ("--location", self.folder, "--database", self.database, "--tables", tables)
        return self.sandbox.mr3ctl("tpcds", command, *DATA_SET, *place, *flags, status=status)

    def item(self):
        return SandboxCatalog(self.sandbox).load_table((self.database, "item"))

    def state(self):
        return self.item().metadata_location, digests(self.folder)

    def engine_files(self):
        return sorted(digests(self.folder).keys() - self.files.keys())


@pytest.fixture
def loaded(sandbox, iceberg_database, tmp_path):
    return Loaded(sandbox, iceberg_database, tmp_path)


def delete(table):
    table.delete("i_category = 'Books'")


def append(table):
    table.append(table.scan(limit=3).to_arrow())


def rename_column(table):
    table.update_schema().rename_column("i_color", "i_colour").commit()


def set_property(table):
    table.transaction().set_properties(comment="mine").commit_transaction()


@pytest.mark.parametrize("change, undo", [(delete, "gen"), (append, "load"), (rename_column, "gen")])
def test_a_changed_table_is_left_alone_until_force_undoes_the_change(loaded, change, undo):
    change(loaded.item())
    changed, engine_files = loaded.state(), loaded.engine_files()
    assert duckdb_checksum(changed[0]) == checksum(loaded.item().scan().to_arrow()) != text_checksum("item")
    for command in [("gen",), ("gen", "--no-load"), ("gen", "--shard", "0/1"), ("load",)]:
        refusal = loaded.run(*command, status=2).stderr
        assert "item" in refusal and "--force" in refusal and engine_files[0] in refusal, command
    assert "item has changed since it was loaded" in loaded.run("verify", status=1).stderr
    preview = loaded.run(undo, "--force", "--dry-run").stdout
    assert all(path in preview for path in engine_files)
    assert loaded.state() == changed

    loaded.run(undo, "--force")
    assert loaded.state() == (loaded.first_metadata, loaded.files)
    (aside,) = loaded.folder.glob("_set_aside/*")
    assert digests(aside) == {path: changed[1][path] for path in engine_files}
    assert checksum(loaded.item().scan().to_arrow()) == text_checksum("item")
    loaded.run("verify")


def test_the_other_tables_can_still_be_named(loaded):
    delete(loaded.item())
    changed = loaded.state()
    for command in ("gen", "load", "verify"):
        loaded.run(command, tables="reason")
    loaded.run("gen", "--force", tables="reason")
    assert loaded.state() == changed


def test_files_that_an_engine_has_expired_come_back_only_by_force(loaded):
    delete(loaded.item())
    for path in loaded.files:
        if path.startswith("item/"):
            (loaded.folder / path).unlink()
    changed = loaded.state()
    loaded.run("gen", status=2)
    assert "item has changed since it was loaded" in loaded.run("verify", status=1).stderr
    loaded.run("load", "--force", status=1)
    assert loaded.state() == changed
    loaded.run("gen", "--force")
    assert loaded.state() == (loaded.first_metadata, loaded.files)


def test_a_commit_of_properties_alone_is_no_change(loaded):
    set_property(loaded.item())
    committed = loaded.state()
    assert committed[0] != loaded.first_metadata
    for command in [("verify",), ("gen",), ("load",), ("gen", "--force"), ("load", "--force")]:
        loaded.run(*command)
        assert loaded.state() == committed, command
    SandboxCatalog(loaded.sandbox).drop_table((loaded.database, "item"))
    loaded.run("load")
    assert loaded.state() == committed and loaded.item().properties["comment"] == "mine"


def test_an_engine_may_spell_the_folder_otherwise_but_not_choose_another(loaded, tmp_path_factory):
    for folder, status in [(f"file:{loaded.folder}/item/metadata", 0), (tmp_path_factory.mktemp("other").as_uri(), 2)]:
        loaded.item().transaction().set_properties({"write.metadata.path": folder}).commit_transaction()
        committed = loaded.state()
        assert committed[0].startswith(folder)
        for command in ("gen", "load"):
            loaded.run(command, status=status)
        assert loaded.state() == committed

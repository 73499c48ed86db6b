"""`tpcds drop` on real Hive: what goes, and above all what stays."""

import json
import os

import pytest
from support.harness.data_sets import drop, files_in, has_database, listed, status_of, tables_in
from support.harness.faults import Background, read_only
from support.harness.generating import KEYS
from support.mocks.storage import MockS3, MockWebHdfs, serving

SMALL = ("--scale", "0.01", "--flat", "--tables", "reason,item,income_band")
SQL = ("--metastore", "none")
ROUTES = pytest.mark.parametrize("route", [(), SQL], ids=["metastore", "sql"])


def gen(sandbox, database, *flags, base=SMALL):
    """Returns the default location."""
    sandbox.mr3ctl("tpcds", "gen", *base, "--database", database, *flags)
    return sandbox.warehouse / f"{database}.db"


@ROUTES
def test_tables_folders_and_database_go_with_what_an_engine_wrote(sandbox, database, route):
    folder = gen(sandbox, database)
    (folder / "reason/000000_0").write_text("inserted")
    (folder / "reason/.hive-staging/empty").mkdir(parents=True)
    before = files_in(folder)

    plan = json.loads(sandbox.mr3ctl("tpcds", "drop", "--database", database, *route, "--dry-run", "--json").stdout)
    assert (plan["tables"], plan["files"], plan["bytes"]) == (3, len(before), sum(map(len, before.values())))
    unasked = sandbox.mr3ctl("tpcds", "drop", "--database", database, *route, status=2)
    assert f"drop {database}.item" in unasked.stdout and "1 file that mr3ctl did not write" in unasked.stdout
    assert "--yes" in unasked.stderr and files_in(folder) == before and len(tables_in(sandbox, database)) == 3

    assert json.loads(drop(sandbox, database, *route, "--json").stdout) == {**plan, "dry_run": False}
    assert not folder.exists() and not has_database(sandbox, database)
    assert "no data set" in drop(sandbox, database, *route, status=2).stderr


@ROUTES
def test_other_tables_and_their_files_stay(sandbox, database, route):
    folder = gen(sandbox, database, base=("--scale", "0.001", "--tables", "reason,item,income_band,web_returns"))
    partition = min((folder / "web_returns").iterdir())
    with sandbox.database() as other:
        sandbox.query(
            f"CREATE TABLE {database}.store (line string)",
            f"ALTER TABLE {database}.income_band RENAME TO {database}.bands",
            f"CREATE EXTERNAL TABLE {other}.hidden (line string) LOCATION '{folder}/item/_mine'",
            f"CREATE EXTERNAL TABLE {other}.parts (a int) PARTITIONED BY (day int)",
            f"ALTER TABLE {other}.parts ADD PARTITION (day=1) LOCATION '{partition}'",
        )
        for path in ("store/rows", "item/_mine/rows", "notes.txt"):
            (folder / path).write_text("precious\n")
        going = ("reason/", "item/part", "web_returns/")
        expected = {
            path: content
            for path, content in files_in(folder).items()
            if not path.startswith(going) or partition.name in path
        }
        bands = sandbox.query(f"SELECT * FROM {database}.bands")
        shown = drop(sandbox, database, *route).stdout
        assert files_in(folder) == expected
        assert all(name in shown.partition("To stay:")[2] for name in ("bands, store", ".hidden", ".parts"))
        assert tables_in(sandbox, database) == {"bands", "store"}
        assert sandbox.query(f"SELECT * FROM {database}.bands") == bands != []


def test_files_go_with_the_last_database_that_has_them(sandbox, database, tmp_path):
    location = tmp_path / "data"
    gen(sandbox, database, "--location", location)
    before = files_in(location)
    with sandbox.database() as other:
        sandbox.mr3ctl("tpcds", "load", "--location", location, "--database", other)
        assert f"in use by the table {other}.item" in drop(sandbox, database).stdout
        assert files_in(location) == before and status_of(sandbox, other)["state"] == "ready"
        assert other in sandbox.mr3ctl("tpcds", "drop", "--location", location, "--yes", status=2).stderr
        drop(sandbox, other)
    assert not location.exists() and tmp_path.exists()


def test_a_copy_with_our_marks_is_not_ours(sandbox, database):
    folder = gen(sandbox, database)
    before = files_in(folder)
    with sandbox.database() as other:
        marks = f"'mr3ctl.dataset'='scale 0.01, orc, zstd, flat', 'mr3ctl.location'='file://{folder}'"
        sandbox.query(f"CREATE TABLE {other}.item (a int) TBLPROPERTIES ({marks})")
        drop(sandbox, other, status=2)
        assert tables_in(sandbox, other) == {"item"} and files_in(folder) == before


def test_links_are_not_followed(sandbox, database, tmp_path):
    folder = gen(sandbox, database)
    (tmp_path / "deep/empty").mkdir(parents=True)
    (tmp_path / "deep/precious").write_text("mine")
    (folder / "item/folder").symlink_to(tmp_path)
    (folder / "reason/file").symlink_to(tmp_path / "deep/precious")
    assert "1 file behind a symbolic link" in drop(sandbox, database).stdout
    assert (tmp_path / "deep/precious").read_text() == "mine" and (tmp_path / "deep/empty").is_dir()
    assert [path.name for path in folder.iterdir()] == ["item"]


@ROUTES
def test_kept_files_can_be_loaded_again_or_dropped_later(sandbox, database, route):
    folder = gen(sandbox, database)
    before = files_in(folder)
    drop(sandbox, database, "--keep-files", *route)
    assert files_in(folder) == before and status_of(sandbox, database)["state"] == "unloaded"
    assert has_database(sandbox, database) == (route == SQL)
    (folder / "item/notes.txt").write_text("mine")
    assert "in a folder without a table" in drop(sandbox, database, *route).stdout
    assert files_in(folder) == {"item/notes.txt": b"mine"}


def test_sql_keeps_a_database_whose_folder_holds_anything(sandbox, database):
    folder = gen(sandbox, database)
    (folder / "notes.txt").write_text("mine")
    assert f"the database {database} stays" in drop(sandbox, database, *SQL).stderr
    assert files_in(folder) == {"notes.txt": b"mine"}


def test_the_files_of_a_data_set_that_took_the_location_stay(sandbox, database, tmp_path):
    gen(sandbox, database, "--location", tmp_path)
    gen(sandbox, database, "--location", tmp_path, "--format", "parquet", "--no-load", "--force")
    before = files_in(tmp_path)
    assert "another data set" in drop(sandbox, database).stdout
    assert files_in(tmp_path) == before and not has_database(sandbox, database)


def test_iceberg_tables_go_without_a_handler(sandbox, database):
    folder = gen(sandbox, database, "--table-format", "iceberg")
    (folder / "item/data").mkdir()
    (folder / "item/data/delete.orc").write_text("from an engine")
    before = files_in(folder)
    assert "give --metastore" in drop(sandbox, database, *SQL, status=2).stderr
    assert "give --metastore" in sandbox.mr3ctl("tpcds", "drop", "--location", folder, *SQL, "-y", status=2).stderr
    assert files_in(folder) == before
    drop(sandbox, database)
    assert not folder.exists() and not has_database(sandbox, database)


@ROUTES
def test_changed_acid_tables_go_and_their_name_can_be_used_again(sandbox, database, route):
    folder = gen(sandbox, database, "--table-format", "acid")
    rows = sandbox.query(f"SELECT r_reason_sk FROM {database}.reason")
    sandbox.query(f"DELETE FROM {database}.reason WHERE r_reason_sk = 1")
    assert status_of(sandbox, database)["state"] == "changed"
    drop(sandbox, database, *route)
    assert not folder.exists() and not has_database(sandbox, database)
    gen(sandbox, database, "--table-format", "acid")
    assert sandbox.query(f"SELECT r_reason_sk FROM {database}.reason") == rows


def test_sql_does_not_drop_acid_tables_whose_files_must_stay(sandbox, database):
    folder = gen(sandbox, database, "--table-format", "acid")
    before = files_in(folder)
    assert "give --metastore" in drop(sandbox, database, *SQL, "--keep-files", status=2).stderr
    sandbox.query(f"CREATE EXTERNAL TABLE {database}.mine (a int) LOCATION '{folder}/item'")
    assert f"{database}.mine" in drop(sandbox, database, *SQL, status=2).stderr
    drop(sandbox, database, "--keep-files")
    assert files_in(folder) == before and tables_in(sandbox, database) == {"mine"}


def test_tables_that_the_server_wrote_go(sandbox, database):
    folder = gen(sandbox, database, "--format", "rcfile", "--tables", "reason", base=SMALL[:3])
    found = status_of(sandbox, database)
    assert (found["state"], found["format"], found["rows"]) == ("ready", "rcfile", None)
    drop(sandbox, database)
    assert not folder.exists()


def test_the_same_command_finishes_a_drop_that_failed(sandbox, database, tmp_path):
    location = tmp_path / "data"
    gen(sandbox, database, "--location", location)
    (location / "reason/000000_0").write_text("inserted")
    with read_only(location / "item") as options:
        assert "cannot remove" in drop(sandbox, database, status=1, **options).stderr
    assert len(tables_in(sandbox, database)) == 1 and status_of(sandbox, database)["state"] != "ready"
    drop(sandbox, database)
    assert not location.exists() and not has_database(sandbox, database)


@pytest.mark.parametrize("answer", ["y", "n", "interrupt", "y after a change"])
def test_it_asks_on_a_terminal(sandbox, database, answer):
    folder = gen(sandbox, database)
    ours, theirs = os.openpty()
    with Background("tpcds", "drop", "--database", database, env=sandbox.env, stdin=theirs) as asking:
        asking.wait_for("[y/N]")
        if answer == "interrupt":
            asking.interrupt()
        else:
            if "change" in answer:
                (folder / "item/000000_0").write_text("inserted")
            os.write(ours, f"{answer[0]}\n".encode())
            asking.finish(status=0 if answer == "y" else 1)
    os.close(ours)
    os.close(theirs)
    assert folder.exists() == has_database(sandbox, database) == (answer != "y")


@pytest.mark.parametrize("kind", [MockS3, MockWebHdfs])
def test_a_remote_warehouse_is_listed_and_cleared(sandbox, kind):
    with serving(kind()) as store:
        flags = ["--warehouse", *store.flags()[1:]]
        for name in ("remote_a", "remote_ab"):
            sandbox.mr3ctl("tpcds", "gen", *SMALL, *flags, "--database", name, "--no-load", env=KEYS)
        expected = {path for path in store.files if "remote_ab.db" in path}
        if kind is MockS3:
            store.files |= {"data/remote_a.db/": b"", "data/remote_a.db/item/empty/": b""}
        assert status_of(sandbox, "remote_a", *flags, env=KEYS)["state"] == "unloaded"
        drop(sandbox, "remote_a", *flags, env=KEYS)
        assert set(store.files) == expected and listed(sandbox, "--database", "remote_a", *flags, env=KEYS) == []


@pytest.mark.parametrize(
    "flags, complaint",
    [
        ((), "name the data set"),
        (("--database", "a;b"), "letters, digits"),
        (("--database", "a", "--location", "b"), "either this or --database"),
        (("--location", "b", "--keep-files"), "goes with --database"),
        (("--location", "b"), "no data set"),
        (("--database", "default"), "default has no"),
    ],
)
def test_the_data_set_must_be_named_in_a_flag(sandbox, tmp_path, flags, complaint):
    (tmp_path / "mr3ctl.yaml").write_text("tpcds:\n  database: from_the_file\n")
    assert complaint in sandbox.mr3ctl("tpcds", "drop", "--local", "--yes", *flags, cwd=tmp_path, status=2).stderr

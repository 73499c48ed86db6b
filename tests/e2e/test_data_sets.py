"""Data sets side by side in real Hive: their names, `tpcds list`, and what `tpcds run` makes of their table format."""

import json
import random
import shutil

import pytest
from support.harness.data_sets import drop, listed, status_of
from support.harness.runs import read_record, write_queries

SMALL = ("--scale", "0.01", "--flat", "--tables", "reason,item")


@pytest.fixture
def usual(sandbox):
    """The flags and the plain name of a data set whose scale no other test uses. All with that name are dropped."""
    scale = f"0.0{random.randrange(100, 999)}1"
    name = f"tpcds_flat_orc_{scale.replace('.', '_')}"
    yield ("--scale", scale, "--flat"), name
    for (database,) in sandbox.query(f"SHOW DATABASES LIKE '{name}%'"):
        drop(sandbox, database)


def database_of(sandbox, command, *flags):
    return json.loads(sandbox.mr3ctl("tpcds", command, *flags, "--tables", "reason", "--json").stdout)["database"]


def run(sandbox, tmp_path, *flags, status=0):
    shutil.rmtree(tmp_path / "out", ignore_errors=True)
    write_queries(tmp_path / "queries", "select r_reason_sk from reason")
    flags = ("--query-dir", tmp_path / "queries", "--out", tmp_path / "out", *flags)
    result = sandbox.mr3ctl("tpcds", "run", *flags, status=status)
    return result.stderr if status else read_record(tmp_path / "out")["dataset"]


def test_other_codecs_and_table_formats_get_names_of_their_own(sandbox, usual, tmp_path):
    flags, name = usual
    variants = {
        f"{name}_zlib": ("--compression", "zlib"),
        name: (),
        f"{name}_acid_lz4": ("--table-format", "acid", "--compression", "lz4"),
        f"{name}_iceberg": ("--table-format", "iceberg"),
    }
    for command in ("gen", "load", "verify"):
        assert [database_of(sandbox, command, *flags, *more) for more in variants.values()] == list(variants)
    assert database_of(sandbox, "gen", *flags, "--compression", "zstd") == name

    ours = [found for found in listed(sandbox) if found["database"].startswith(name)]
    assert [(found["database"], found["compression"], found["table_format"], found["state"]) for found in ours] == [
        (name, "zstd", "external", "ready"),
        (f"{name}_acid_lz4", "lz4", "acid", "ready"),
        (f"{name}_iceberg", "zstd", "iceberg", "ready"),
        (f"{name}_zlib", "zlib", "external", "ready"),
    ]
    for database, table_format in [(name, "external"), (f"{name}_zlib", "external"), (f"{name}_acid_lz4", "acid")]:
        recorded = run(sandbox, tmp_path, *flags, *variants[database])
        assert (recorded["database"], recorded["table_format"]) == (database, table_format)
    assert "with compression snappy" in run(sandbox, tmp_path, *flags, "--compression", "snappy", status=2)
    assert "has external tables" in run(sandbox, tmp_path, "--database", name, "--table-format", "acid", status=2)


def test_a_data_set_keeps_the_name_that_an_earlier_version_gave_it(sandbox, usual, tmp_path):
    """Version 0.1.0 gave the plain name to any codec, as --database does here."""
    flags, name = usual
    zlib = (*flags, "--compression", "zlib")
    database_of(sandbox, "gen", *zlib, "--database", name)
    assert [database_of(sandbox, command, *zlib) for command in ("gen", "load", "verify")] == [name] * 3
    assert database_of(sandbox, "gen", *flags) == name
    assert database_of(sandbox, "gen", *flags, "--compression", "zstd") == f"{name}_zstd"
    assert run(sandbox, tmp_path, *zlib)["database"] == name
    assert run(sandbox, tmp_path, *flags, "--compression", "zstd")["database"] == f"{name}_zstd"


def test_a_run_is_refused_by_a_hive_that_cannot_read_the_tables(sandbox, database, tmp_path):
    sandbox.mr3ctl("tpcds", "gen", *SMALL, "--table-format", "iceberg", "--database", database)
    complaint = run(sandbox, tmp_path, "--database", database, status=2)
    assert "no Iceberg handler" in complaint and "Spark and Trino" in complaint
    assert status_of(sandbox, database, "--metastore", "none")["state"] == "unknown"
    drop(sandbox, database)

    sandbox.mr3ctl("tpcds", "gen", *SMALL, "--table-format", "acid", "--database", database)
    plain = ("--hiveconf", "hive.txn.manager=org.apache.hadoop.hive.ql.lockmgr.DummyTxnManager")
    assert "transactions are off" in run(sandbox, tmp_path, "--database", database, *plain, status=2)


@pytest.mark.parametrize("route", [(), ("--metastore", "none")], ids=["metastore", "sql"])
def test_list_gives_what_gen_wrote(sandbox, database, tmp_path, route):
    flags = ("--scale", "0.001", "--tables", "web_returns,reason", "--format", "parquet", "--compression", "snappy")
    flags += ("--location", tmp_path / "it's here", "--database", database)
    written = json.loads(sandbox.mr3ctl("tpcds", "gen", *flags, "--json").stdout)
    del written["seconds"], written["loaded"]
    expected = {**written, "tables": ["reason", "web_returns"], "state": "ready", "detail": None}
    assert status_of(sandbox, database.upper(), *route) == expected
    row = sandbox.mr3ctl("tpcds", "list", "--database", database, *route).stdout.splitlines()[2].split()
    assert row[:8] == [database, "0.001", "parquet", "snappy", "partitioned", "external", "2", str(written["files"])]


def test_list_tells_each_state(sandbox, database):
    def expect(state, detail):
        found = status_of(sandbox, database)
        assert found["state"] == state and detail in (found["detail"] or ""), found

    folder, flags = sandbox.warehouse / f"{database}.db", ("--database", database)
    assert listed(sandbox, *flags) == []
    sandbox.mr3ctl("tpcds", "gen", *SMALL, *flags, "--no-load", "--shard", "0/2")
    expect("incomplete", "files are missing")
    sandbox.mr3ctl("tpcds", "gen", *SMALL, *flags, "--no-load")
    expect("unloaded", "tpcds load")
    sandbox.mr3ctl("tpcds", "load", *flags, "--tables", "reason")
    expect("incomplete", "has not reached item")
    sandbox.mr3ctl("tpcds", "load", *flags)
    expect("ready", "")

    sandbox.query(f"ALTER TABLE {database}.item UNSET TBLPROPERTIES ('mr3ctl.finished')")
    expect("incomplete", "did not finish for item")
    next((folder / "reason").iterdir()).unlink()
    expect("incomplete", "missing or damaged in reason")
    sandbox.mr3ctl("tpcds", "gen", *SMALL, *flags)
    (folder / "reason/000000_0").write_text("a row")
    expect("changed", "reason/000000_0")

    sandbox.mr3ctl("tpcds", "gen", *SMALL, *flags, "--format", "parquet", "--location", folder, "--no-load", "--force")
    states = {found["format"]: found["state"] for found in listed(sandbox, *flags)}
    assert states == {"orc": "replaced", "parquet": "unloaded"}
    shutil.rmtree(folder)
    expect("unknown", "sees no files")


def test_list_shows_anothers_data_set_but_not_every_table_named_item(sandbox, database, usual):
    _, name = usual
    sandbox.query(f"CREATE DATABASE {name}", *(f"CREATE TABLE {each}.item (a int)" for each in (name, database)))
    try:
        found = {each["database"]: each for each in listed(sandbox)}
        assert database not in found
        assert (found[name]["state"], found[name]["tables"], found[name]["bytes"]) == ("foreign", ["item"], None)
        assert "not mr3ctl's: item" in drop(sandbox, name, status=2).stderr
    finally:
        sandbox.query(f"DROP DATABASE {name} CASCADE")

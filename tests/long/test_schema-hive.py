"""Our schemas against Apache Hive's own scripts, schematool and Metastore."""

import copy
import shlex
import tarfile

import pytest
from support.harness.product import MR3CTL
from support.servers import java, schematool
from support.servers.databases import database_server, run

UPGRADE = ("upgrade", "--to", "4.0.0", "--yes")


@pytest.fixture(scope="module", params=["postgres", "mariadb"])
def server(request):
    with database_server(request.param) as running:
        yield running


@pytest.fixture
def ours(server):
    with server.database() as database:
        yield database


@pytest.fixture
def theirs(server):
    with server.database() as database:
        yield database


def hive_upgrades(db, start):
    for old, new in schematool.upgrade_steps(start):
        db.feed(schematool.script(db.dialect, f"upgrade-{old}-to-{new}"))
        yield new


def validate(sandbox, db):
    output = run(schematool.schematool_command(sandbox, db, "-validate"), METASTORE_HOME=schematool.metastore_home())
    assert "Done with metastore validation: [SUCCESS]" in output


@pytest.mark.parametrize(
    "version", ["3.0.0", "3.1.0", "3.2.0", "4.0.0-alpha-1", "4.0.0-alpha-2", "4.0.0-beta-1", "4.0.0"]
)
def test_each_version_equals_hives_and_takes_either_upgrade(ours, theirs, version):
    ours.schema("init", "--to", version)
    theirs.feed(schematool.script(theirs.dialect, f"hive-schema-{version}"))
    assert (ours.listing(), ours.rows()) == (theirs.listing(), theirs.rows())
    theirs.schema(*UPGRADE)
    list(hive_upgrades(ours, version))
    assert theirs.findings(0, "--to", "4.0.0") == [] and ours.findings(0, "--to", "4.0.0") == []


def test_what_hives_scripts_upgraded_from_1_2_is_healthy(theirs):
    theirs.feed(schematool.script(theirs.dialect, "hive-schema-1.2.0"))
    for version in hive_upgrades(theirs, "1.2.0"):
        if version < "2.3.0":
            assert "Hive's own schematool" in theirs.schema(*UPGRADE, status=1).stderr
        else:
            assert theirs.findings(0) == [], version


def test_schematool_accepts_a_fresh_schema(sandbox, ours):
    ours.schema("init")
    validate(sandbox, ours)


@pytest.mark.parametrize("start", ["2.3.0", "3.1.0"])
def test_upgrade_leaves_the_rows_that_hives_scripts_do(sandbox, ours, theirs, start):
    for db in (ours, theirs):
        db.fill_version_2()
        db.schema("upgrade", "--to", start, "--yes")
    ours.schema(*UPGRADE)
    list(hive_upgrades(theirs, start))
    assert theirs.findings(0) == []
    validate(sandbox, ours)

    # Hive goes on from the last committed transaction, and we from the last that was given out.
    assert theirs.sql('SELECT MAX("TXN_ID") FROM "TXNS"') == ["10"]
    theirs.sql('UPDATE "TXNS" SET "TXN_ID" = 999 WHERE "TXN_ID" = 10')
    assert ours.rows() == theirs.rows()


def test_a_real_metastore_runs_on_it(sandbox, ours, tmp_path):
    ours.schema("init")
    connection = {"URL": ours.url, "DriverName": schematool.DRIVERS[ours.dialect]}
    connection |= {"UserName": ours.server.user, "Password": ours.server.password}
    settings = {f"javax.jdo.option.Connection{key}": value for key, value in connection.items()}
    settings |= {"hive.metastore.warehouse.dir": tmp_path / "warehouse", "hive.support.concurrency": "true"}
    settings["hive.txn.manager"] = "org.apache.hadoop.hive.ql.lockmgr.DbTxnManager"
    hive = copy.copy(sandbox)
    with java.metastore(sandbox, tmp_path / "metastore", settings, schematool.class_path(sandbox)) as port:
        settings["hive.metastore.uris"] = f"thrift://127.0.0.1:{port}"
        with java.hiveserver2(sandbox, tmp_path / "hiveserver2", settings) as hive.port:
            assert hive.query(
                "CREATE EXTERNAL TABLE parts (a int) PARTITIONED BY (p int) STORED AS ORC",
                "INSERT INTO parts VALUES (1, 1), (2, 2)",
                "SELECT a FROM parts WHERE p = 2",
            ) == [(2,)]
            assert hive.query(
                "CREATE TABLE acid (a int) STORED AS ORC TBLPROPERTIES ('transactional' = 'true')",
                "INSERT INTO acid VALUES (1), (2)",
                "DELETE FROM acid WHERE a = 1",
                "SELECT a FROM acid",
            ) == [(2,)]
    assert ours.sql('SELECT COUNT(*) FROM "PARTITIONS"; SELECT "NWI_NEXT" FROM "NEXT_WRITE_ID"') == ["2", "3"]
    assert ours.findings(0) == []


def test_the_link_hands_derby_to_the_real_launcher(sandbox, tmp_path):
    """The distribution's own scripts and schematool, with a `hadoop jar` that only starts Java."""
    name = schematool.metastore_home().name
    with tarfile.open(schematool.FOLDER / "metastore.tar.gz") as archive:
        wanted = tuple(f"{name}/{start}" for start in ("bin/", "conf/", "scripts/", "lib/hive-standalone"))
        archive.extractall(tmp_path, (member for member in archive if member.name.startswith(wanted)))
    link = tmp_path / name / "bin" / "schematool"
    link.unlink()
    link.symlink_to(MR3CTL)
    hadoop = tmp_path / "bin" / "hadoop"
    hadoop.parent.mkdir()
    command = shlex.join([sandbox.status["java"], f"-Dderby.system.home={tmp_path}", *schematool.class_path(sandbox)])
    hadoop.write_text(f'#!/bin/sh\nshift 2\nexec {command} "$@"\n')
    hadoop.chmod(0o755)

    derby = [
        "-dbType",
        "derby",
        "-url",
        "jdbc:derby:hms;create=true",
        "-driver",
        "org.apache.derby.jdbc.EmbeddedDriver",
    ]
    login = ["-userName", "APP", "-passWord", "mine"]
    assert "Initialization script completed" in run([link, *derby, *login, "-initSchema"], HADOOP_HOME=tmp_path)
    assert "Metastore schema version:\t 4.0.0" in run([link, *derby, *login, "-info"], HADOOP_HOME=tmp_path)
    assert (tmp_path / "hms" / "service.properties").exists()

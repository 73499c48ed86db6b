"""schematool's spelling of the schema commands."""

import subprocess

from support.harness.product import MR3CTL, environment, free_port, mr3ctl
from support.harness.schema_suite import everywhere, on_postgres, write_site


def schematool(db, *flags, url=None, status=0, env=None):
    login = ["-userName", db.server.user, "-passWord", db.server.password]
    return mr3ctl("schema", "-dbType", db.dialect, "-url", url or db.url, *login, *flags, status=status, env=env)


@everywhere
def test_schematool(db):
    failed = schematool(db, "-info", status=1).stderr
    assert "Failed to get schema version" in failed and "*** schemaTool failed ***" in failed
    assert "CREATE TABLE" in schematool(db, "-initSchema", "-dryRun").stdout and db.listing() == []
    schematool(db, "-upgradeSchema", status=1)
    db.fill_version_2()
    assert "Initialization script completed" in schematool(db, "-initSchemaTo", "2.3.0", "-driver", "any").stdout
    db.schema("upgrade", "--to", "3.1.0", "--yes")
    assert "Metastore schema version:\t 3.1.0" in schematool(db, "-info", status=1).stdout
    assert "Done with metastore validation: [FAIL]" in schematool(db, "-validate", status=1).stdout
    schematool(db, "-initSchema", status=1)
    schematool(db, "-upgradeSchemaFrom", "3.0.0", status=1)

    schematool(db, "-initOrUpgradeSchema")
    assert db.sql('SELECT COUNT(*) FROM "TBLS"') == ["3"]
    assert "No schema upgrade required from version 4.0.0" in schematool(db, "-upgradeSchema").stdout
    assert "Done with metastore validation: [SUCCESS]" in schematool(db, "-validate").stdout
    lines = schematool(db, "--info").stdout.splitlines()
    assert [line.split()[3] for line in lines[:2]] == ["4.0.0"] * 2 and lines[2] == "schemaTool completed"
    db.sql('DELETE FROM "VERSION"')
    schematool(db, "-initOrUpgradeSchema", status=1)


@on_postgres
def test_a_link_named_schematool_follows_the_installed_hive(db, tmp_path):
    write_site(tmp_path / "conf" / "hive-site.xml", "jdbc:derby:x")
    write_site(tmp_path / "conf" / "metastore-site.xml", db.url)
    (tmp_path / "lib").mkdir()
    (tmp_path / "lib" / "hive-metastore-3.1.3.jar").touch()
    (tmp_path / "schematool").symlink_to(MR3CTL)
    command = [tmp_path / "schematool", "-dbType", "postgres", "-initOrUpgradeSchema"]
    subprocess.run(command, env=environment(HIVE_HOME=tmp_path), check=True)
    assert db.listing() == db.server.reference("3.1.0")
    db.sql('DELETE FROM "VERSION"')
    schematool(db, "-upgradeSchemaFrom", "3.1.0")
    db.sql('DELETE FROM "VERSION"')
    schematool(db, "-upgradeSchemaFrom", "4.0.0")
    assert db.findings(0) == []


def test_schematool_refusals():
    down = ["-url", f"jdbc:postgresql://127.0.0.1:{free_port()}/hive", "-userName", "u", "-passWord", "secret"]
    cases = {
        "cannot connect": ["-dbType", "postgres", "-initOrUpgradeSchema", *down],
        "-dbType is mysql": ["-dbType", "mysql", "-info", *down],
        "-moveTable is not supported": ["-dbType", "mysql", "-moveTable", "t"],
        "Derby": ["-dbType", "derby", "-initSchema"],
        "exactly one action": ["-dbType", "mysql", "-info", "-validate"],
        "-dbType is missing": ["-info"],
        "--create-user": ["-dbType", "mysql", "-createUser"],
        "argument 4 is not a flag": ["-dbType", "mysql", "-info", "secret"],
        "-url needs a value": ["-info", "-url"],
    }
    for cause, flags in cases.items():
        result = mr3ctl("schema", *flags, status=1)
        assert cause in result.stderr and "secret" not in result.stderr and "nitialization" not in result.stdout

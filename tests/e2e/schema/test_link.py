"""The link named schematool, inside an installation of Hive or of its standalone Metastore."""

import os
import subprocess

import pytest
from support.harness.product import MR3CTL, environment, free_port
from support.harness.schema_suite import on_postgres, write_site
from support.servers.databases import ADMIN, PASSWORD

# Stands in for bin/hive or bin/base: prints its name, its arguments and its input, and exits 7.
LAUNCHER = '#!/bin/sh\nprintf "%s\\n" "${0##*/}" "$@"\ncat\nexit 7\n'
JARS = {"hive": "hive-metastore-{}.jar", "base": "hive-standalone-metastore-{}.jar"}
NOWHERE = ["-url", f"jdbc:postgresql://127.0.0.1:{free_port()}/hive", "-userName", "u"]


def install(home, launcher="base", version="3.0.0", script=LAUNCHER):
    """Returns the link."""
    for folder in ("bin", "lib", "conf"):
        (home / folder).mkdir(parents=True)
    (home / "lib" / JARS[launcher].format(version)).touch()
    if script:
        (home / "bin" / launcher).write_text(script)
        (home / "bin" / launcher).chmod(0o755)
    (home / "bin" / "schematool").symlink_to(MR3CTL)
    return home / "bin" / "schematool"


def call(link, *flags, status=0, cwd="/", **variables):
    result = subprocess.run(
        [link, *flags], env=environment(**variables), cwd=cwd, input="typed", capture_output=True, text=True, timeout=60
    )
    assert result.returncode == status, result.stdout + result.stderr
    return result


def database_sought(link, **variables):
    """The name of the database that the link tries, at a port where none is."""
    shown = call(link, "-dbType", "postgres", "-info", status=1, **variables).stderr
    return shown.split(", database ")[1].split(",")[0]


def name_database(path, name):
    path.parent.mkdir(parents=True, exist_ok=True)
    write_site(path, f"jdbc:postgresql://127.0.0.1:{free_port()}/{name}")


@on_postgres
@pytest.mark.parametrize("way", ["path", "relative", "PATH", "second link"])
def test_the_link_finds_its_own_installation(db, tmp_path, way):
    link = install(tmp_path / "h m s", script=None)
    write_site(tmp_path / "h m s/conf/metastore-site.xml", db.url)
    (tmp_path / "schematool").symlink_to("h m s/bin/schematool")
    started_as = {
        "path": link,
        "relative": "./schematool",
        "PATH": "schematool",
        "second link": tmp_path / "schematool",
    }
    path = f"{link.parent}:{os.environ['PATH']}"
    call(started_as[way], "-dbType", "postgres", "-initSchema", cwd=link.parent, PATH=path, METASTORE_HOME="")
    assert db.sql('SELECT "SCHEMA_VERSION" FROM "VERSION"') == ["3.0.0"]


def test_each_layout_heeds_its_own_variables(tmp_path):
    hms, hive = install(tmp_path / "hms"), install(tmp_path / "hive", "hive")
    install(tmp_path / "other")
    for name in ("hms", "hive", "other"):
        name_database(tmp_path / name / "conf/hive-site.xml", name)
    other = tmp_path / "other"
    assert database_sought(hms, HIVE_HOME=other, HIVE_CONF_DIR=other / "conf") == "hms"
    assert database_sought(hive, METASTORE_HOME=other, METASTORE_CONF_DIR=other / "conf") == "hive"
    assert database_sought(hms, METASTORE_HOME=other) == database_sought(hive, HIVE_CONF_DIR=other / "conf") == "other"
    (tmp_path / "hive/conf/hive-site.xml").unlink()
    assert database_sought(hive, HADOOP_CONF_DIR=other / "conf", METASTORE_HOME=tmp_path / "hms") == "other"
    assert database_sought(hive, HADOOP_CLASSPATH=f"/no/such.jar:{other}/conf") == "other"
    flags = f"-Djavax.jdo.option.ConnectionURL={NOWHERE[1]}_flags -Djavax.jdo.option.ConnectionUserName=u"
    assert database_sought(hive, HADOOP_CLIENT_OPTS=flags) == "hive_flags"


@pytest.mark.parametrize("launcher, script, prefix", [("hive", "hive", "HIVE"), ("base", "metastore", "METASTORE")])
def test_the_installations_env_script_is_read(tmp_path, launcher, script, prefix):
    link = install(tmp_path / "home", launcher)
    name_database(tmp_path / "home/etc/hive-site.xml", "${env.FIRST}_${second}")
    file = tmp_path / f"home/conf/{script}-env.sh"
    file.write_text(f"""echo noise; {prefix}_CONF_DIR=${prefix}_HOME/etc; export FIRST=$(echo a)
        if [ "$SERVICE" = schemaTool ]; then export HADOOP_OPTS=-Dsecond=b; fi""")
    assert database_sought(link) == "a_b"
    file.write_text("exit 1")
    assert str(file) in call(link, "-dbType", "postgres", "-info", status=1).stderr


@pytest.mark.parametrize("launcher", JARS)
@pytest.mark.parametrize(
    "flags",
    [
        ["-dbType", "derby", "-initSchema"],
        ["-dbType", "oracle", "-upgradeSchema", "-passWord", "a b'$c"],
        ["-dbType", "hive", "-metaDbType", "mysql", "-initSchema"],
        ["-dbType", "mysql", "-moveTable", "t", "-fromCatalog", ""],
        ["-dbType", "mysql", "-initSchemaTo", "1.2.0"],
        ["-dbType", "mysql", "-info", "-url", "jdbc:mysql:///hive?socketFactory=f", "-userName", "u"],
    ],
    ids=lambda flags: " ".join(flags[1:3]),
)
def test_what_we_do_not_do_is_handed_over(tmp_path, launcher, flags):
    result = call(install(tmp_path, launcher), *flags, status=7)
    assert result.stdout.split("\n") == [launcher, "--service", "schemaTool", *flags, "typed"]
    assert "failed" not in result.stderr.lower() and "a b" not in result.stderr


def test_a_hive_whose_schema_we_lack_is_handed_every_call(tmp_path):
    call(install(tmp_path / "new", "hive", "4.1.0"), "-dbType", "postgres", "-initSchema", *NOWHERE, status=7)
    link = install(tmp_path / "unknown", "hive", "unknown")
    call(link, "-dbType", "postgres", "-initSchema", *NOWHERE, status=7)


def test_a_link_elsewhere_hands_over_to_hive_home(tmp_path):
    install(tmp_path / "hive", "hive")
    (tmp_path / "hive/bin/hive").chmod(0o644)
    (tmp_path / "schematool").symlink_to(MR3CTL)
    call(tmp_path / "schematool", "-dbType", "derby", "-info", HIVE_HOME=tmp_path / "hive", status=7)
    assert "Derby" in call(tmp_path / "schematool", "-dbType", "derby", "-info", status=1).stderr


def test_failures_and_mistakes_are_not_handed_over(tmp_path):
    link = install(tmp_path)
    call(link, "-dbType", "postgres", "-initOrUpgradeSchema", *NOWHERE, status=1)
    call(link, "-dbType", "postgres", "-info", "-validate", status=1)
    shown = call(link, "-dbType", "oracle", "-upgradeSchema", MR3CTL_SCHEMA_VERSION="2.3.0", status=1).stderr
    assert "$MR3CTL_SCHEMA_VERSION" in shown


@on_postgres
def test_an_older_schema_and_a_key_store_are_handed_over(db, tmp_path):
    link = install(tmp_path)
    write_site(tmp_path / "conf/metastore-site.xml", db.url, password="_")
    call(link, "-dbType", "postgres", "-initSchema", status=7)
    login = ["-dbType", "postgres", "-userName", ADMIN, "-passWord", PASSWORD]
    call(link, *login, "-initSchemaTo", "2.3.0")
    db.sql("""UPDATE "VERSION" SET "SCHEMA_VERSION" = '1.2.0'""")
    call(link, *login, "-upgradeSchema", status=7)


@pytest.mark.parametrize(
    "script",
    [
        '#!/bin/sh\nshift 2\nexec "${0%/*}/schematool" "$@"\n',
        '#!/bin/sh\n"${0%/*}/schematool" "$@"\n',
        '#!/bin/sh\nshift 2\nexec env -i "${0%/*}/schematool" "$@"\n',
    ],
    ids=["exec", "child", "cleared environment"],
)
def test_a_launcher_that_calls_the_link_is_run_once(tmp_path, script):
    link = install(tmp_path, "hive", script=script.replace("\n", "\necho launched\n", 1))
    result = call(link, "-dbType", "derby", "-initSchema", status=1)
    assert result.stdout == "launched\n" and "leads back to mr3ctl" in result.stderr


def test_a_launcher_that_is_mr3ctl_is_not_run(tmp_path):
    link = install(tmp_path, "hive", script=None)
    (tmp_path / "bin/hive").symlink_to("schematool")
    shown = call(link, "-dbType", "derby", "-initSchema", status=1).stderr
    assert "Derby" in shown and "Handing over" not in shown

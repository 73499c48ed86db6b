"""The schema commands. They write no file, so a full disk meets only their output, and read-only is the database."""

import json
import subprocess
from contextlib import ExitStack

import pytest
from support.harness.faults import (
    Background,
    FaultyServer,
    at_once,
    into_closed_pipe,
    into_full_disk,
    read_only,
    wait_until,
)
from support.harness.product import environment, mr3ctl
from support.harness.schema_suite import UPGRADE, everywhere, on_own, on_postgres
from support.mocks.sql_server import mock_sql_server
from support.servers.databases import PASSWORD

# Where runs are cut, one after another. On PostgreSQL each leaves nothing, and on MySQL the next goes on from there.
CUTS = {
    ("postgres", "init"): [b"CREATE TABLE", b"COMMIT\0", b"COMMIT\0"],
    ("postgres", "upgrade"): [b"ALTER TABLE", b"COMMIT\0", b"COMMIT\0"],
    ("mysql", "init"): [b"CREATE TABLE `DBS`", b"CREATE TABLE `TBLS`", b"INSERT INTO `VERSION`"],
    ("mysql", "upgrade"): [b"ALTER TABLE `DBS`", b"release version 3.0.0'", b"release version 4.0.0'"],
}


def cut_three_ways(db, *command):
    """Cuts the command by kill -9, by Ctrl-C and by a server that dies; none may leave it looking done."""
    for end, at in zip(("kill", "interrupt", "finish"), CUTS[db.dialect, command[0]], strict=True):
        with FaultyServer("dies" if end == "finish" else "hangs", db.server.port, at) as relay:
            with Background(*db.call(*command, url=db.server.url(db.name, port=relay.port)), env=db.login) as run:
                run.wait_for(relay.struck)
                result = run.finish(1) if end == "finish" else getattr(run, end)()
        assert result.stdout == ""
        db.schema("info", "--to", "4.0.0", status=1)
    assert "connection to the database broke" in result.stderr and "same command again" in result.stderr


@on_own
def test_a_cut_run_of_init_is_finished_by_the_next(db):
    cut_three_ways(db, "init")
    db.schema("init")
    assert db.listing() == db.server.reference("4.0.0") and len(db.rows()) == 9


@on_own
def test_a_cut_run_of_upgrade_ends_as_two_at_once_do(db_server):
    with db_server.database() as cut, db_server.database() as raced:
        cut.fill_version_2()
        cut_three_ways(cut, *UPGRADE)
        cut.schema(*UPGRADE)
        raced.fill_version_2()
        results = at_once(*[raced.call(*UPGRADE, "--json")] * 2, env=raced.login)
        assert sorted(json.loads(result.stdout)["changed"] for result in results) == [False, True]
        assert (cut.listing(), cut.rows()) == (raced.listing(), raced.rows())


@everywhere
def test_eight_inits_at_once_and_then_again(db):
    results = at_once(*[db.call("init", "--json")] * 8, env=db.login)
    assert sum(json.loads(result.stdout)["changed"] for result in results) == 1
    assert "nothing to do" in db.schema("init").stdout
    rows = db.rows()
    assert len(rows) == 9 and [table for table, _ in rows].count("VERSION") == 1
    assert dict(rows)["TXNS"]["TXN_ID"] == "0"


@on_postgres
def test_the_server_drops_the_statement_of_a_killed_run(db):
    """Otherwise it would keep every table locked for as long as the statement takes."""
    db.schema("init", "--to", "3.1.0")
    ours = f"SELECT wait_event_type FROM pg_stat_activity WHERE application_name = 'mr3ctl' AND datname = '{db.name}'"
    client = db.server.client(db.name)
    with subprocess.Popen(
        client, stdin=subprocess.PIPE, stdout=subprocess.PIPE, env=environment(PGPASSWORD=PASSWORD), bufsize=0
    ) as reader:
        reader.stdin.write(b'BEGIN; SELECT COUNT(*) FROM "TBLS";\n')
        assert reader.stdout.readline() == b"0\n"
        with Background(*db.call(*UPGRADE), env=db.login) as run:
            run.wait_for(lambda: db.sql(ours) == ["Lock"])
            run.kill()
        wait_until(lambda: db.sql(ours) == [], "the server to end the statement")
    db.schema(*UPGRADE)


def every_command(url):
    login = ["--url", url, "--user", "admin"]
    tool = ["-dbType", url.split(":")[1], "-url", url, "-userName", "admin", "-initOrUpgradeSchema"]
    return [["schema", *words, *login] for words in (["init"], ["verify"], ["info"], UPGRADE)] + [["schema", *tool]]


def assert_all_fail(url, status, message, **env):
    results = at_once(*every_command(url), env={"MR3CTL_DB_PASSWORD": PASSWORD, "MR3CTL_ODBC_DRIVER": "FreeTDS", **env})
    assert [result.returncode for result in results] == [status] * 4 + [1]
    assert all(message in result.stderr and "completed" not in result.stdout for result in results), results


@pytest.mark.parametrize("fault", ["hangs", "dies"])
@pytest.mark.parametrize(
    "url",
    [
        "jdbc:postgresql://127.0.0.1:{}/hive?connectTimeout=1",
        "jdbc:mysql://127.0.0.1:{}/hive?connectTimeout=1000",
        "jdbc:sqlserver://127.0.0.1:{};database=hive;loginTimeout=1",
    ],
    ids=["postgres", "mysql", "freetds"],
)
def test_a_server_that_fails_before_the_login(url, fault):
    with FaultyServer(fault) as server:
        assert_all_fail(url.format(server.port), 3, "--wait waits")


@on_postgres
def test_a_server_that_dies_in_the_tls_handshake_may_be_back(db):
    with FaultyServer("dies", db.server.port, b"\x16\x03\x01") as relay:
        url = db.server.url(db.name, "sslmode=require", port=relay.port)
        assert "--wait waits" in db.schema("info", url=url, status=3).stderr and relay.struck.is_set()


@on_own
def test_a_server_that_hangs_after_the_login(db):
    with ExitStack() as stack:
        relays = [stack.enter_context(FaultyServer("hangs", db.server.port, b"'column'")) for _ in range(5)]
        commands = [every_command(db.server.url(db.name, port=relay.port))[i] for i, relay in enumerate(relays)]
        results = at_once(*commands, env={**db.login, "MR3CTL_DB_TIMEOUT": "1s"})
    assert all(result.returncode != 0 and "no answer in 1 s" in result.stderr for result in results), results


@pytest.mark.parametrize(
    "fault, message", [("hangs", "no answer in 1 s"), ("dies", "connection to the database broke")]
)
def test_a_sql_server_that_fails_in_init(fault, message, tmp_path):
    settings = {"MR3CTL_DB_PASSWORD": PASSWORD, "MR3CTL_ODBC_DRIVER": "FreeTDS", "TMPDIR": tmp_path}

    def init(port, *flags, **options):
        url = f"jdbc:sqlserver://127.0.0.1:{port};database=hive;encrypt=false;user=sa"
        return mr3ctl("schema", "init", "--url", url, *flags, env=settings, cwd=tmp_path, **options)

    with mock_sql_server(PASSWORD) as server, read_only(tmp_path) as options:
        with FaultyServer(fault, server.port, "CREATE TABLE [DBS]".encode("utf-16-le")) as relay:
            limit = ["--timeout", "1s"] * (fault == "hangs")
            assert message in init(relay.port, *limit, status=1, **options).stderr
        assert not server.state.listing()
        init(server.port, **options)
        assert server.state.label == "4.0.0"


@on_own
def test_a_read_only_database(db):
    db.schema("init", "--to", "3.1.0")
    before, reader = db.listing(), {"user": db.name, "password": "p"}
    if db.dialect == "postgres":
        db.sql(f"CREATE USER {db.name} SUPERUSER PASSWORD 'p'")
        db.sql(f"ALTER USER {db.name} SET default_transaction_read_only = on")
    else:
        db.sql(f"CREATE USER {db.name} IDENTIFIED BY 'p'; GRANT SELECT ON {db.name}.* TO {db.name}")
    for command in ("init", "verify", "info"):
        db.schema(command, "--to", "3.1.0", **reader)
    assert db.schema(*UPGRADE, status=1, **reader).stdout == "" and db.listing() == before


@on_postgres
def test_output_that_cannot_be_written(db):
    into_closed_pipe(*db.call("init", "--dry-run"), env=db.login)
    assert "could not be written" in into_full_disk(*db.call("init", "--dry-run"), env=db.login).stderr
    into_closed_pipe(*db.call("init", "--to", "3.1.0"), env=db.login)
    assert db.listing() == db.server.reference("3.1.0")
    for command in every_command(db.url)[::-1]:
        assert "could not be written" in into_full_disk(*command, env=db.login).stderr
        into_closed_pipe(*command, env=db.login)
    assert db.findings(0, "--to", "4.0.0") == []

"""The SQL that we print for SQL Server, run by Microsoft's sqlcmd against the mock."""

import subprocess

import pytest
from support.harness.conda import conda_prefix
from support.harness.product import environment, mr3ctl
from support.mocks.sql_server import mock_sql_server
from support.servers.databases import LISTINGS, PASSWORD


@pytest.fixture
def server():
    with mock_sql_server(PASSWORD) as running:
        yield running


def printed(server, *words):
    url = f"jdbc:sqlserver://127.0.0.1:{server.port};databaseName=hive;encrypt=false;user=sa"
    return mr3ctl("schema", *words, "--dry-run", "--url", url, env={"MR3CTL_DB_PASSWORD": PASSWORD}).stdout


def sqlcmd(server, folder, script):
    """Runs a script with none of the flags that stop at an error, and gives the exit status."""
    (folder / "script.sql").write_text(script)
    program = conda_prefix("sqlcmd", "go-sqlcmd") / "bin" / "sqlcmd"
    command = [program, "-S", f"127.0.0.1,{server.port}", "-U", "sa", "-d", "hive", "-i", folder / "script.sql"]
    return subprocess.run(command, env=environment(SQLCMDPASSWORD=PASSWORD, HOME=folder), timeout=120).returncode


def test_printed_sql_makes_the_schema(server, tmp_path):
    assert sqlcmd(server, tmp_path, printed(server, "init")) == 0
    assert server.state.listing() == sorted((LISTINGS / "mssql-4.0.0.tsv").read_text().splitlines())
    assert server.state.label == "4.0.0"


def test_an_error_stops_init(server, tmp_path):
    script = printed(server, "init")
    server.fail_on = "CREATE TABLE [PARTITIONS]"
    assert sqlcmd(server, tmp_path, script) != 0
    assert server.fail_on in server.batches[-1] and not server.state.listing()


def test_an_error_stops_an_upgrade(server, tmp_path):
    assert sqlcmd(server, tmp_path, printed(server, "init", "--to", "3.1.0")) == 0
    script = printed(server, "upgrade", "--to", "4.0.0")
    server.fail_on = "INTO #saved"
    assert sqlcmd(server, tmp_path, script) != 0
    assert server.fail_on in server.batches[-1] and server.state.label == "3.1.0"
    server.fail_on = None
    assert sqlcmd(server, tmp_path, script) == 0
    assert server.state.label == "4.0.0"

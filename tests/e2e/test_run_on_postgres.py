"""tpcds run through an ODBC driver that we did not write: PostgreSQL's, on the sandbox's server."""

from urllib.parse import parse_qs, urlsplit

import pytest
from support.harness.product import mr3ctl
from support.harness.runs import column, read_record, write_queries


@pytest.fixture(scope="module")
def postgres(sandbox):
    """The attributes that reach the server, and the password."""
    url = urlsplit(sandbox.postgres_url.removeprefix("jdbc:"))
    address = {"Driver": "PostgreSQL Unicode", "Servername": url.hostname, "Port": url.port, "Database": "postgres"}
    return address, parse_qs(url.query)["password"][0]


def test_a_connection_string_runs_queries(sandbox, postgres, tmp_path):
    address, password = postgres
    string = ";".join(f"{key}={value}" for key, value in {**address, "UID": sandbox.user, "PWD": password}.items())
    scripts = [
        "select n, repeat('é', n), null from generate_series(1, 1000) n",
        "selec 1",
        "select pg_sleep(30)",
        "select pg_terminate_backend(pg_backend_pid())",
        "select current_setting('work_mem')",
    ]
    queries, out = write_queries(tmp_path / "queries", *scripts), tmp_path / "out"
    flags = ["--query-dir", queries, "--session", "--timeout", "1s", "--hiveconf", "work_mem=1234", "--out", out]
    result = mr3ctl("tpcds", "run", "--odbc", string, *flags, status=1)

    assert column(out, "status") == ["success", "failed", "timeout", "failed", "success"]
    assert float(column(out, "time")[2]) < 10
    assert read_record(out)["server"]["name"] == "PostgreSQL"
    first, last = (path.read_text().splitlines()[1:] for path in sorted((out / "rows").iterdir()))
    assert first == [f"{n}\t{'é' * n}\t\\N" for n in range(1, 1001)]
    assert last == ["1234kB"]
    assert password not in result.stdout + result.stderr + "".join(path.read_text() for path in out.rglob("*.*"))


def test_a_data_source_takes_the_login_from_the_flags(sandbox, postgres, tmp_path):
    address, password = postgres
    (tmp_path / "odbc.ini").write_text("[bench]\n" + "".join(f"{key}={value}\n" for key, value in address.items()))
    queries = write_queries(tmp_path / "queries", "select 1")
    command = ["tpcds", "run", "--dsn", "bench", "--user", sandbox.user, "--query-dir", queries, "--out", tmp_path]
    env = {"ODBCINI": tmp_path / "odbc.ini"}
    assert "password" in mr3ctl(*command, env={**env, "MR3CTL_PASSWORD": "wrong"}, status=3).stderr
    assert "Using ODBC DSN=bench" in mr3ctl(*command, env={**env, "MR3CTL_PASSWORD": password}).stderr
    assert column(tmp_path, "rows") == ["1"]
    assert "odbcinst" in mr3ctl(*command, status=2).stderr

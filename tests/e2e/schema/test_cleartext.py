"""A password crosses the network in clear text only inside TLS."""

import secrets

import pytest
from support.harness.faults import wait_until
from support.harness.product import mr3ctl
from support.harness.schema_suite import on_postgres
from support.mocks.logins import MySqlHandler, PostgresHandler, mock_login
from support.servers.databases import self_signed

SECRET = "planted-51c9"
NATIVE, CLEAR, SHA2 = "mysql_native_password", "mysql_clear_password", "caching_sha2_password"
REVEALING = [(NATIVE, CLEAR), (CLEAR, CLEAR), (NATIVE, "dialog"), (SHA2, SHA2), (NATIVE, "sha256_password")]


def log_in(scheme, server, query="", *flags):
    url = f"jdbc:{scheme}://127.0.0.1:{server.port}/hive?{query}"
    variables = {"MR3CTL_DB_PASSWORD": SECRET, "LIBMYSQL_ENABLE_CLEARTEXT_PLUGIN": "1"}
    return mr3ctl("schema", "info", "--url", url, "--user", "u", *flags, env=variables, status=3).stderr


@pytest.fixture(scope="module")
def certificate(tmp_path_factory):
    return self_signed(tmp_path_factory.mktemp("tls"))


@pytest.mark.parametrize("query", ["", "useSSL=false"])
@pytest.mark.parametrize("plugins", REVEALING, ids="-then-".join)
def test_mysql_gets_no_cleartext_without_tls(plugins, query):
    with mock_login(MySqlHandler, plugins) as server:
        shown = log_in("mysql", server, query, "--allow-cleartext-password")
    assert SECRET.encode() not in server.plain
    if plugins[1] in (CLEAR, "dialog"):
        assert "clear text" in shown and "Turn on TLS" in shown


@pytest.mark.parametrize("query", ["", "sslMode=REQUIRED"])
@pytest.mark.parametrize("plugin", [CLEAR, SHA2])
def test_mysql_gets_cleartext_inside_tls(certificate, plugin, query):
    with mock_login(MySqlHandler, (NATIVE, plugin), certificate, [True, True]) as server:
        assert "Access denied" in log_in("mysql", server, query)
    assert SECRET.encode() in server.encrypted and SECRET.encode() not in server.plain


@pytest.mark.parametrize("query", ["", "sslMode=REQUIRED"])
@pytest.mark.parametrize("plugin", [CLEAR, SHA2])
def test_mysql_gets_no_cleartext_when_tls_is_offered_only_once(certificate, plugin, query):
    with mock_login(MySqlHandler, (NATIVE, plugin), certificate, [True]) as server:
        log_in("mysql", server, query)
    assert SECRET.encode() not in server.plain


@pytest.mark.parametrize("query, step", [("", 9), ("sslmode=disable", 9), ("", 4)])
def test_postgres_gets_no_cleartext_without_tls(query, step):
    with mock_login(PostgresHandler, step) as server:
        assert "--allow-cleartext-password" in log_in("postgresql", server, query)
    assert SECRET.encode() not in server.plain


def test_postgres_is_not_sent_a_refused_password_again_without_tls(certificate):
    with mock_login(PostgresHandler, 9, certificate, [True]) as server:
        assert "password authentication failed" in log_in("postgresql", server)
    assert SECRET.encode() in server.encrypted and SECRET.encode() not in server.plain


@on_postgres
def test_the_password_method_of_a_real_postgres(db):
    user = f"u{secrets.token_hex(3)}"
    db.sql(f"CREATE ROLE {user} LOGIN PASSWORD '{SECRET}'")
    rules = db.server.folder / "data" / "pg_hba.conf"
    rules.write_text(f"host all {user} 127.0.0.1/32 password\n{rules.read_text()}")
    db.sql("SELECT pg_reload_conf()")

    def info(query, *flags, **options):
        url = db.server.url(db.name, query)
        return db.schema("info", *flags, url=url, user=user, password=SECRET, status=None, **options).stderr

    wait_until(lambda: "clear text" in info("sslmode=disable"))
    assert "the database is empty" in info("")
    assert "the database is empty" in info("sslmode=disable", "--allow-cleartext-password")
    assert "the database is empty" in info("sslmode=disable", env={"MR3CTL_DB_ALLOW_CLEARTEXT_PASSWORD": "true"})

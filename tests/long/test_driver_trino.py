"""The driver against real Trino, with every kind of login, and against real Presto."""

import subprocess
from datetime import datetime
from pathlib import Path
from types import SimpleNamespace

import pytest
from support.harness.certificates import PASSWORD, Authority, openssl
from support.harness.isolation import run_isolated
from support.harness.odbc import connect, query, refusal, rows
from support.harness.product import free_port, mr3ctl
from support.harness.tokens import signed_token
from support.harness.trino_checks import CHECKS
from support.servers.kerberos import REALM, Kdc
from support.servers.trino import add_catalogs, presto_prefix, trino_server

SECRET = "p&ss:w%rd é"


def login_settings(folder, authority, kdc, tls_port):
    subprocess.run(["htpasswd", "-ciBC", "8", folder / "passwords", "alice"], input=SECRET.encode(), check=True)
    (folder / "etc" / "password-authenticator.properties").write_text(
        f"password-authenticator.name=file\nfile.password-file={folder}/passwords\n"
    )
    openssl("genrsa", "-out", folder / "signing.key", 2048)
    openssl("rsa", "-in", folder / "signing.key", "-pubout", "-out", folder / "signing.pem")
    settings = {
        "internal-communication.shared-secret": "known only here",
        "http-server.https.enabled": "true",
        "http-server.https.port": tls_port,
        "http-server.https.keystore.path": authority.issue_pkcs12("localhost"),
        "http-server.https.keystore.key": PASSWORD,
        "http-server.https.truststore.path": authority.certificate,
        "http-server.authentication.allow-insecure-over-http": "true",
        "http-server.authentication.type": "CERTIFICATE,PASSWORD,JWT,KERBEROS",
        "http-server.authentication.certificate.user-mapping.pattern": "CN=([^,]*).*",
        "http-server.authentication.jwt.key-file": folder / "signing.pem",
        "http-server.authentication.krb5.service-name": "trino",
        "http-server.authentication.krb5.principal-hostname": "localhost",
        "http-server.authentication.krb5.keytab": kdc.keytab("trino/localhost"),
        "http.authentication.krb5.config": kdc.configuration,
    }
    return "".join(f"{key}={value}\n" for key, value in settings.items())


@pytest.fixture(scope="module")
def trino(tmp_path_factory):
    folder, tls_port = tmp_path_factory.mktemp("trino"), free_port()
    add_catalogs(folder, "tpcds", "memory")
    authority = Authority(folder / "authority")
    with Kdc(folder / "kdc") as kdc:
        settings = login_settings(folder, authority, kdc, tls_port)
        with trino_server(folder, ["tpcds", "memory", "password-authenticators"], settings=settings) as port:
            tls = f"jdbc:trino://localhost:{tls_port}?SSLTrustStorePath={authority.certificate}"
            yield SimpleNamespace(url=f"jdbc:trino://127.0.0.1:{port}", tls=tls, folder=folder, ca=authority, kdc=kdc)


@pytest.mark.parametrize("check", CHECKS)
def test_trino(trino, check):
    check(trino.url)


def test_times_keep_every_digit(trino):
    precise = datetime(2001, 2, 3, 4, 5, 6, 789012)
    with connect(trino.url) as connection:
        assert rows(connection, "select ?", precise) == [(precise,)]
        for literal in ("timestamp '2001-02-03 04:05:06.123456789012'", "time '04:05:06.123456789012'"):
            assert rows(connection, f"select {literal}") == [(literal.split("'")[1],)]


def test_a_password(trino):
    assert query(trino.tls, "select current_user", UID="alice", PWD=SECRET) == [("alice",)]
    state, message = refusal(trino.tls, UID="alice", PWD="wrong-secret")
    assert state == "28000" and "check the user and password" in message and "wrong-secret" not in message
    assert refusal(trino.tls)[0] == "28000"


def test_the_server_s_certificate_is_checked(trino):
    login = {"UID": "alice", "PWD": SECRET}
    untrusting = trino.tls.split("?")[0] + "?SSL=true"
    assert "not trusted" in refusal(untrusting, **login)[1]
    assert "not trusted" in refusal(trino.tls.replace("localhost", "127.0.0.1"), **login)[1]
    assert query(untrusting + "&SSLVerification=NONE", "select 1", **login) == [(1,)]


def test_a_token(trino):
    key = trino.folder / "signing.key"
    assert query(trino.tls, "select current_user", accessToken=signed_token(key, "bob", 600)) == [("bob",)]
    assert "check the token" in refusal(trino.tls, accessToken=signed_token(key, "bob", -600))[1]


def test_a_client_certificate(trino):
    store = trino.ca.issue_pkcs12("carol")
    url = f"{trino.tls}&SSLKeyStorePath={store}&SSLKeyStorePassword={PASSWORD}"
    assert query(url, "select current_user") == [("carol",)]


def test_kerberos(trino):
    keytab = trino.kdc.keytab("dave")
    url = f"{trino.tls}&KerberosRemoteServiceName=trino&KerberosUseCanonicalHostname=false"

    def user(url, status=0):
        arguments = ["sql", "--url", url, "--output", "csv", "-e", "select current_user u"]
        return mr3ctl(*arguments, env=trino.kdc.env, status=status).stdout.split()

    assert user(url, status=3) == []
    assert user(f"{url}&KerberosKeytabPath={keytab}&KerberosPrincipal=dave") == ["u", f"dave@{REALM}"]
    trino.kdc.kinit("dave", keytab)
    assert user(url) == ["u", f"dave@{REALM}"]


def test_presto_in_a_network_of_its_own():
    presto_prefix()
    run_isolated(Path(__file__).with_name("isolated_presto.py"))

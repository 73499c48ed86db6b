"""Real Hive over HTTP. test_secure.py runs this file in a network namespace."""

import json
import sys
from contextlib import contextmanager

import pytest
from support.harness.certificates import Authority, openssl
from support.harness.driver_checks import CHECKS
from support.harness.isolation import assert_isolated
from support.harness.product import free_port
from support.harness.secure import NAMED_USERS, kerberos_flags, kerberos_settings, refusal, sql, tls_settings
from support.harness.tokens import encode, signed_token
from support.servers.java import HIVESERVER2, hive_settings, java_server
from support.servers.kerberos import REALM, Kdc
from support.servers.sandbox import private_sandbox
from support.servers.server import running_server


@pytest.fixture(scope="module")
def isolated():
    assert_isolated()
    with private_sandbox("--memory", 2) as sandbox:
        yield sandbox


@contextmanager
def http_server(sandbox, folder, changes, jvm_flags=()):
    port = free_port()
    settings = hive_settings(sandbox, folder) | NAMED_USERS | changes
    settings |= {
        "hive.metastore.uris": sandbox.metastore_url,
        "hive.server2.transport.mode": "http",
        "hive.server2.thrift.http.port": port,
    }
    with java_server(sandbox, folder, settings, *jvm_flags, HIVESERVER2, port=port):
        yield f"jdbc:hive2://localhost:{port}/;transportMode=http;httpPath=cliservice"


def test_password_over_tls(isolated, tmp_path):
    ours, theirs = Authority(tmp_path / "ours"), Authority(tmp_path / "theirs")
    with http_server(isolated, tmp_path, tls_settings(ours)) as plain:
        login = f"{plain};user={isolated.user};password={isolated.password};ssl=true"
        url = f"{login};sslTrustStore={ours.certificate}"
        for check in CHECKS:
            check(url)
        assert "check the user and password" in refusal(url.replace(isolated.password, "wrong"))
        assert "host name" in refusal(url.replace("localhost", "127.0.0.1"))
        assert "not trusted" in refusal(f"{login};sslTrustStore={theirs.certificate}")
        assert "ssl" in refusal(plain)


def test_spnego(isolated, tmp_path):
    with Kdc(tmp_path / "kdc") as kdc:
        settings, alice = kerberos_settings(kdc.keytab("hive/localhost", "HTTP/localhost")), kdc.keytab("alice")
        with http_server(isolated, tmp_path, settings, kerberos_flags(kdc)) as anonymous:
            url = f"{anonymous};principal=hive/_HOST@{REALM}"
            assert "run kinit" in refusal(url, kdc.env)
            assert "refused the login" in refusal(anonymous, kdc.env)
            assert sql(f"{anonymous};kerberosKeytab={alice}", env=kdc.env) == ["alice"]
            kdc.kinit("alice", alice)
            assert sql(f"{url};cookieAuth=false", env=kdc.env) == ["alice"]
            assert sql(f"{url};hive.server2.proxy.user=bob", env=kdc.env) == ["bob"]


def test_jwt(isolated, tmp_path):
    key, keys, port = tmp_path / "signing.key", tmp_path / "public" / "keys.json", free_port()
    keys.parent.mkdir()
    openssl("genrsa", "-out", key, 2048)
    modulus = bytes.fromhex(openssl("rsa", "-in", key, "-noout", "-modulus").decode().split("=")[1])
    keys.write_text(
        json.dumps({"keys": [{"kty": "RSA", "kid": "k", "alg": "RS256", "e": "AQAB", "n": encode(modulus)}]})
    )
    settings = {
        "hive.server2.authentication": "JWT",
        "hive.server2.authentication.jwt.jwks.url": f"http://127.0.0.1:{port}/keys.json",
    }
    publisher = [sys.executable, "-m", "http.server", "--bind", "127.0.0.1", str(port)]
    with running_server(publisher, port, keys.with_name("log")), http_server(isolated, tmp_path, settings) as url:
        assert sql(f"{url};auth=jwt;jwt={signed_token(key, 'alice', 600)}") == ["alice"]
        assert sql(f"{url};auth=jwt", env={"JWT": signed_token(key, "bob", 600)}) == ["bob"]
        assert "check the token" in refusal(f"{url};auth=jwt;jwt={signed_token(key, 'alice', -600)}")

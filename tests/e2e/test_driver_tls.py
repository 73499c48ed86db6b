"""The driver's TLS, against a scripted server."""

import subprocess

import pytest
from support.harness.certificates import PASSWORD, Authority
from support.harness.odbc import query, refusal
from support.mocks.hive import MockHive, numbers


@pytest.fixture(scope="module")
def authority(tmp_path_factory):
    return Authority(tmp_path_factory.mktemp("ours"))


@pytest.mark.parametrize("transport", ["plain", "http"])
def test_tls_checks_the_certificate_and_the_name(authority, tmp_path, transport):
    with MockHive(numbers(9000), transport, tls=authority.server_context("localhost")) as mock:
        by_name = mock.url.replace("127.0.0.1", "localhost") + ";ssl=true"
        assert "not trusted" in refusal(by_name)[1]
        assert "not trusted" in refusal(by_name, TrustedCerts=Authority(tmp_path).certificate)[1]
        assert "host name" in refusal(mock.url, TrustedCerts=authority.certificate)[1]
        assert not mock.logins
        assert len(query(by_name, "q", TrustedCerts=authority.certificate)) == 9000
        assert query(mock.url, "q", TrustedCerts=authority.certificate, AllowHostNameCNMismatch=1)
        assert query(mock.url, "q", SSL=1, AllowSelfSignedServerCert=1)


@pytest.mark.parametrize("transport", ["plain", "http"])
def test_client_certificates(authority, transport):
    with MockHive(numbers(1), transport, tls=authority.server_context("localhost", needs_client=True)) as mock:
        url = mock.url.replace("127.0.0.1", "localhost") + f";ssl=true;sslTrustStore={authority.certificate}"
        assert refusal(url)[0] == "08001"
        certificate, key = authority.issue("alice")
        assert query(url, "q", ClientCert=certificate, ClientPrivateKey=key)
        store = f";twoWay=true;sslKeyStore={authority.issue_pkcs12('bob')};keyStorePassword="
        assert query(url + store + PASSWORD, "q")
        assert "is wrong" in refusal(url + store + "other")[1]


def test_the_command_given_for_a_java_key_store_converts_it(authority, tmp_path):
    store = tmp_path / "trust.jks"
    keytool = ["keytool", "-importcert", "-noprompt", "-storetype", "JKS", "-storepass", PASSWORD, "-keystore", store]
    subprocess.run([*keytool, "-file", authority.certificate], check=True, capture_output=True)
    with MockHive(numbers(1), tls=authority.server_context("localhost")) as mock:
        url = f"jdbc:hive2://localhost:{mock.port}/;ssl=true;trustStorePassword={PASSWORD};sslTrustStore={store}"
        message = refusal(url)[1]
        command = message[message.index("keytool") : message.index("PKCS12")] + "PKCS12"
        subprocess.run(f"{command} -srcstorepass {PASSWORD} -deststorepass {PASSWORD}", shell=True, check=True)
        assert query(url + ".p12", "q")

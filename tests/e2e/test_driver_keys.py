"""What becomes of the keys of URLs and connection strings, seen from a scripted server."""

import pytest
from support.harness.odbc import connect, connection_string, refusal
from support.harness.product import mr3ctl
from support.harness.raw_odbc import CONNECTION, ENVIRONMENT, NUL_TERMINATED, WITH_INFO, Handle
from support.mocks.hive import MockHive


@pytest.mark.parametrize("mode", ["CUSTOM", "PAM", "LDAP", "NONE"])
def test_the_server_s_password_modes_log_in_with_a_password(mode):
    with MockHive() as mock, connect(f"{mock.url};auth={mode};user=me;password=pw"):
        assert mock.logins == [("me", "pw")]


@pytest.mark.parametrize("key", ["tez.queue.name", "hive.user.install.directory", "characterEncoding"])
def test_a_key_that_beeline_passes_over_is_a_warning_and_is_not_sent(key):
    environment = Handle(ENVIRONMENT)
    environment.SQLSetEnvAttr(200, 3, 0)
    connection = Handle(CONNECTION, environment)
    with MockHive() as mock:
        text = connection_string(f"{mock.url};{key}=x").encode()
        assert connection.SQLDriverConnect(None, text, NUL_TERMINATED, None, 0, None, 0) == WITH_INFO
        ((state, message),) = connection.diagnostics()
        connection.SQLDisconnect()
    connection.free()
    environment.free()
    assert state == "01S00" and key in message and "after ?" in message
    assert mock.sessions == [{}]


@pytest.mark.parametrize("key", ["sll", "useSSL", "tls", "pasword", "username", "principle", "sslTrustStorePath"])
def test_a_misspelt_key_of_tls_or_the_login_stops_the_connection(key):
    with MockHive() as mock:
        state, message = refusal(f"{mock.url};{key}=true")
    assert state == "HY024" and key in message and not mock.logins


def test_mr3ctl_connects_with_beeline_s_url_and_says_what_it_ignored():
    with MockHive() as mock:
        result = mr3ctl("sql", "--url", f"{mock.url};auth=CUSTOM;tez.queue.name=x", "-e", "select 1")
    assert "were ignored: tez.queue.name" in result.stderr and "select 1" in mock.statements


def test_settings_and_variables_arrive_byte_for_byte():
    keys = {
        "hivevar:dir": " /x/out--v2; }{ %41 /* é\n",
        "hivevar:Dir": "other",
        "hiveconf:a.B": "",
        "hiveconf:a.b": "'",
    }
    with MockHive() as mock, connect(mock.url, **keys):
        assert mock.sessions == [{f"set:{key}": value for key, value in keys.items()}]

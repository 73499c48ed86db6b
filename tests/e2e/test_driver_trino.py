"""The faults of Trino's protocol, from a scripted server. `make check-driver_trino` has the real ones."""

import json
import threading
import time

import pyodbc
import pytest
from support.harness.certificates import Authority
from support.harness.odbc import connect, refusal, rows
from support.harness.product import free_port, mr3ctl
from support.mocks.trino import HANG_UP, NUMBERS, SILENCE, Reply, scripted_trino


def page(*numbers, **more):
    return {"columns": NUMBERS, "data": [[number] for number in numbers], **more}


@pytest.fixture
def trino():
    with scripted_trino() as server:
        yield server


@pytest.fixture
def connection(trino):
    with connect(trino.url) as opened:
        yield opened


@pytest.fixture(scope="module")
def authority(tmp_path_factory):
    return Authority(tmp_path_factory.mktemp("authority"))


def failure(connection, sql="select 1"):
    with pytest.raises(pyodbc.Error) as raised:
        rows(connection, sql)
    return raised.value.args


def test_only_a_missing_address_ends_the_rows(trino, connection):
    finished = {"stats": {"state": "FINISHED"}}
    trino.play({}, {"columns": NUMBERS}, page(1, **finished), page(**finished), finished, page(2, 3), {"data": None})
    assert rows(connection, "select 1") == [(1,), (2,), (3,)]
    assert not trino.sent("DELETE")


def test_members_may_come_in_any_order_and_layout(trino, connection):
    text = json.dumps({"data": [[1], [None]], "stats": {"data": [[9]]}, "columns": NUMBERS, "id": "q"}, indent=2)
    trino.play(Reply(200, text.encode()))
    assert rows(connection, "select 1") == [(1,), (None,)]


def test_an_error_after_some_rows_is_no_end(trino, connection):
    error = {"message": "a worker died", "errorName": "REMOTE_TASK_ERROR", "errorCode": 7}
    trino.play(page(1), {"error": error})
    cursor = connection.execute("select 1")
    assert cursor.fetchone()[0] == 1
    for _ in range(2):
        with pytest.raises(pyodbc.Error):
            cursor.fetchone()
    trino.play(page(1), {"error": error})
    assert "a worker died (REMOTE_TASK_ERROR)" in failure(connection)[1]


def test_a_change_is_followed_to_its_commit(trino, connection):
    insert = page(5, updateType="INSERT", updateCount=5)
    trino.play(insert, {}, {"error": {"message": "commit failed"}})
    with pytest.raises(pyodbc.Error, match="commit failed"):
        connection.execute("insert into t select 1")
    trino.play(insert, {}, {})
    assert connection.execute("insert into t select 1").rowcount == 5


@pytest.mark.parametrize("status", [429, 502, 503, 504])
def test_a_busy_server_is_asked_again(trino, connection, status):
    trino.play(Reply(status), page(1), Reply(status), Reply(status), page(2))
    assert rows(connection, "select 1") == [(1,), (2,)]
    assert len({request.path for request in trino.sent("GET")}) == 1


def test_retry_after_is_obeyed_within_the_time_limit(trino, connection):
    trino.play({}, Reply(429, headers={"Retry-After": 1}), page(1))
    start = time.monotonic()
    assert rows(connection, "select 1") == [(1,)]
    assert time.monotonic() - start >= 1
    connection.timeout = 1
    trino.play({}, Reply(429, headers={"Retry-After": 100}), page(1))
    assert failure(connection)[0] == "HYT00"


@pytest.mark.parametrize("fault", [HANG_UP, Reply(500)])
def test_a_statement_is_never_submitted_twice(trino, connection, fault):
    trino.play(fault, page(1))
    assert failure(connection, "insert into t select 1")[0] == "08S01"
    assert len(trino.sent("POST")) == 1


def test_a_lost_page_is_asked_for_again(trino, connection):
    cut = Reply(200, b'{"id": "q1", "data": [[2]', {"Content-Length": 999, "Connection": "close"})
    trino.play(page(1), HANG_UP, cut, page(2))
    assert rows(connection, "select 1") == [(1,), (2,)]


@pytest.mark.parametrize(
    "reply",
    [
        Reply(410),
        Reply(200, b""),
        Reply(200, b"{}"),
        Reply(200, b'{"status": "ok"}'),
        Reply(200, b"<html>Log in</html>"),
        Reply(200, b'{"id": "q", "data": [[2]]'),
        Reply(200, b'{"id": "q", "data": [[2]], "data": [[3]]}'),
        Reply(200, b'{"id": "q", "data": {"encoding": "json", "segments": []}}'),
        {"data": [[1, 2]]},
        {"data": [[2**63]]},
        {"data": [[1.5]]},
        {"nextUri": "file:///page"},
        {"nextUri": "http://localhost@127.0.0.1/page"},
    ],
)
def test_a_bad_page_is_an_error_and_not_the_end(trino, connection, reply):
    trino.play(page(1), reply)
    assert failure(connection)[0] == "08S01"
    trino.play(page(4))
    assert rows(connection, "select 1") == [(4,)]


def test_a_cancel_a_time_out_and_a_close_stop_the_statement(trino, connection):
    cursor = connection.cursor()
    trino.play({}, SILENCE)
    threading.Timer(0.3, cursor.cancel).start()
    with pytest.raises(pyodbc.Error, match="HY008"):
        cursor.execute("select 1")
    assert [request.path for request in trino.sent("DELETE")] == ["/page/1"]

    trino.play(page(1), SILENCE)
    cursor.execute("select 1").close()
    assert len(trino.sent("DELETE")) == 1

    connection.timeout = 1
    trino.play(*[{}] * 100000)
    assert failure(connection)[0] == "HYT00"
    assert len(trino.sent("DELETE")) == 1


def test_no_credential_follows_an_address_to_another_server(authority):
    certificate, key = authority.issue("alice")
    keys = {"TrustedCerts": authority.certificate, "UID": "alice", "PWD": "secret", "extraHeaders": "X-Key:secret"}
    own, other = (authority.server_context("localhost") for _ in range(2))
    with scripted_trino(own) as trino, scripted_trino(other) as elsewhere, connect(trino.url, **keys) as connection:
        trino.play({}, page(1, nextUri=f"{elsewhere.origin}/page"))
        elsewhere.play(page(2))
        assert rows(connection, "select 1") == [(1,), (2,)]
        assert all(request.headers["Authorization"] and request.headers["X-Key"] for request in trino.requests)
        (request,) = elsewhere.requests
        assert request.headers["Authorization"] is None and request.headers["X-Key"] is None

    own, other = (authority.server_context("localhost", needs_client=True) for _ in range(2))
    keys = {"TrustedCerts": authority.certificate, "ClientCert": certificate, "ClientPrivateKey": key}
    with scripted_trino(own) as trino, scripted_trino(other) as elsewhere, connect(trino.url, **keys) as connection:
        connection.timeout = 1
        trino.play(page(1, nextUri=f"{elsewhere.origin}/page"))
        assert failure(connection) and not elsewhere.requests


def test_tls_is_never_given_up(authority):
    with scripted_trino(authority.server_context("localhost")) as trino, scripted_trino() as plain:
        with connect(trino.url, TrustedCerts=authority.certificate) as connection:
            trino.play(page(1, nextUri=f"{plain.origin}/page"))
            assert "process-forwarded" in failure(connection)[1]
            trino.play(Reply(307, headers={"Location": f"{plain.origin}/v1/statement"}))
            assert "redirects" in failure(connection)[1]
        assert not plain.requests


@pytest.mark.parametrize(
    "ending, cause",
    [
        ("?user=a&password=hush", "only over TLS"),
        ("?accessToken=hush", "only over TLS"),
        ("?useSSL=true", "useSSL"),
        ("?SSL=maybe", "true or false"),
        ("?user=a&USER=b", "twice"),
        ("/a/b/c", "/CATALOG/SCHEMA"),
        ("/;user=a;password=hush", "question mark"),
        ("?source=a%0D%0AX-Other:hush", "one line"),
        ("?sessionProperties=hush", "name:value"),
        ("?externalAuthentication=true", "accessToken"),
    ],
)
def test_a_bad_url_is_refused_before_anything_is_sent(trino, ending, cause):
    state, message = refusal(trino.url + ending)
    assert state == "HY024" and cause in message and "hush" not in message
    assert not trino.requests


def test_the_keys_become_headers(trino):
    url = f"{trino.url.replace('trino', 'presto')}/c/s?user=u&sessionProperties=a:1 2;b.c:x%26y&roles=hive:admin"
    with connect(url, Schema="t", **{"SSP_d": "é"}):
        headers = trino.requests[0].headers
    assert [headers[f"X-Presto-{name}"] for name in ("User", "Catalog", "Schema")] == ["u", "c", "t"]
    assert sorted(headers.get_all("X-Presto-Session")) == ["a=1%202", "b.c=x%26y", "d=%C3%A9"]
    assert headers["X-Presto-Role"] == "hive=ROLE%7Badmin%7D"


def test_an_absent_server_is_named_without_the_url_s_secrets():
    url = f"jdbc:trino://127.0.0.1:{free_port()}"
    done = mr3ctl("sql", "--url", f"{url}?SSL=true&user=a&password=hush", "-e", "select 1", status=3)
    assert url in done.stderr and "hush" not in done.stderr

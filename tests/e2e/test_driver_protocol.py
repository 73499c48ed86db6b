"""The driver against a scripted server: its transports, and what servers that cannot run here are documented to do."""

import base64
import itertools
import random
import struct
import subprocess
import time
from concurrent.futures import ThreadPoolExecutor

import pyodbc
import pytest
from support.harness.odbc import connect, query, refusal, rows
from support.harness.product import DRIVER
from support.mocks.hive import CANCELLED, NUMBER, OK, Answer, MockHive, numbers, ttypes
from thrift.Thrift import TApplicationException

TRANSPORTS = ["plain", "nosasl", "http"]


@pytest.mark.parametrize("transport", TRANSPORTS)
def test_capped_batches_that_deny_having_more(transport):
    with MockHive(numbers(25001), transport, cap=100) as mock:
        assert query(mock.url, "q") == [(n,) for n in range(25001)]
        assert not mock.operations and mock.calls["CloseSession"] == 1


def test_empty_batches_before_the_end_as_impala_sends():
    batches = [([(1,), (2,)], True), ([], True), (None, None), ([(3,), (4,), (5,)], False), ([], False)]
    with MockHive(lambda sql: Answer(NUMBER, batches=batches), "nosasl") as mock:
        assert query(mock.url, "q") == [(1,), (2,), (3,), (4,), (5,)]


def test_a_reply_without_a_rowset_is_not_the_end_of_the_rows():
    with MockHive(numbers(3)) as mock, pytest.raises(pyodbc.Error, match="rows may be missing"):
        mock.FetchResults = lambda *_: ttypes.TFetchResultsResp(OK, False)
        query(mock.url, "q")


def test_a_status_without_a_state_is_asked_for_again_and_a_cancel_keeps_its_reason():
    replies = [ttypes.TGetOperationStatusResp(OK), ttypes.TGetOperationStatusResp(OK, CANCELLED, errorMessage="killed")]
    with MockHive() as mock, connect(mock.url) as connection:
        mock.GetOperationStatus = lambda *_: replies.pop(0)
        with pytest.raises(pyodbc.Error, match="cancelled on the server: killed"):
            connection.execute("q")


def test_foreign_keys_come_in_odbc_s_order_and_terms():
    columns = [("c", "string")] * 8 + [("n", "int")] * 3 + [("c", "string")] * 2 + [("n", "int")]
    keys = [(None, db, table, "k", None, "d", "t", "k", 1, 0, 0, "f", "p", 0) for db, table in ("ba", "ab")]
    with MockHive() as mock, connect(mock.url) as connection:
        mock.GetCrossReference = lambda *_: ttypes.TExecuteStatementResp(OK, mock.start("keys", Answer(columns, keys)))
        found = connection.cursor().foreignKeys(foreignSchema="d", foreignTable="t").fetchall()
    assert [(key.pktable_schem, key.deferrability) for key in found] == [("a", 7), ("b", 7)]  # SQL_NOT_DEFERRABLE


def test_sql_arrives_byte_for_byte():
    sql = "select cast(substr('12345',2,3) as int), '{fn now()} ?;', ${d}, /* {d} */ '한😀' \r\n"
    with MockHive() as mock, connect(mock.url) as connection:
        connection.execute(sql)
        assert mock.statements == [sql]


@pytest.mark.parametrize("hold", [5, 0])
def test_the_end_is_noticed_at_once_without_a_busy_loop(hold):
    """A held call needs no pause at all, and one that is never held is repeated every 10 ms at most."""
    with MockHive(lambda sql: Answer(seconds=1.23), hold=hold) as mock, connect(mock.url) as connection:
        asked, answer = [], mock.GetOperationStatus
        mock.GetOperationStatus = lambda *request: asked.append(time.monotonic()) or answer(*request)
        connection.execute("q")
    assert len(asked) == 1 if hold else len(asked) < 400
    assert hold or min(later - earlier for earlier, later in itertools.pairwise(asked[-10:])) < 0.02


def test_a_mismatch_of_modes_names_the_option():
    with MockHive(transport="plain") as plain, MockHive(transport="nosasl") as bare:
        assert "remove auth=noSasl" in refusal(plain.url, auth="noSasl")[1]
        assert "try auth=noSasl" in refusal(f"jdbc:hive2://127.0.0.1:{bare.port}")[1]
        assert "server uses TLS" in refusal(plain.url, SSL=1)[1]
        assert "check transportMode" in refusal(plain.url, transportMode="http")[1]


def test_a_long_reply_in_fragments_and_several_frames():
    class Fragmenting(MockHive):
        def frame(self, reply):
            chance = random.Random(1)
            for part in (reply[:7], b"", reply[7:]):
                frame = struct.pack(">i", len(part)) + part
                cuts = [0, 2, *sorted(chance.randrange(2, len(frame)) for _ in range(len(frame) // 20000)), len(frame)]
                for start, end in itertools.pairwise(cuts):
                    time.sleep(0.001)
                    yield frame[start:end]

    text = "".join(random.Random(2).choices("abcdef", k=1_000_000))
    with Fragmenting(lambda sql: Answer([("s", "string")], [(text,)])) as mock:
        assert query(mock.url, "q") == [(text,)]


def test_cookies_are_returned_and_an_expired_login_is_repeated():
    class Gateway(MockHive):
        logins_made = 0

        def admit_http(self, headers):
            cookies = dict(pair.split("=", 1) for pair in headers.get("Cookie", "").split("; "))
            if self.calls and not {"route": "a", "affinity": "b=="}.items() <= cookies.items():
                return 502, []
            if (headers["X-XSRF-HEADER"], headers["X-Mine"], cookies["mine"]) != ("true", "1", "2"):
                return 400, []
            if cookies.get("hive.server2.auth") == str(self.logins_made):
                return 200, []
            self.logins_made += "Authorization" in headers
            fresh = ["route=a; Path=/", "affinity=b==; Secure", f"hive.server2.auth={self.logins_made}; HttpOnly"]
            return (200, [("Set-Cookie", cookie) for cookie in fresh]) if "Authorization" in headers else (401, [])

    with (
        Gateway(numbers(1), "http") as mock,
        connect(mock.url + ";http.header.X-Mine=1;http.cookie.mine=2") as connection,
    ):
        assert rows(connection, "before") == [(0,)] and mock.logins_made == 1
        mock.logins_made = 10
        assert rows(connection, "after") == [(0,)] and mock.logins_made == 11
        assert mock.statements == ["before", "after"]


def test_http_refusals():
    with MockHive(transport="http", password="right") as mock:
        assert refusal(mock.url, PWD="wrong")[0] == "28000"
        assert "HTTP 404" in refusal(mock.url, HTTPPath="elsewhere")[1]
        assert "one line" in refusal(mock.url + ";http.header.X=a%0D%0AY:b")[1]


def test_a_failure_while_running_is_not_a_lost_link_and_keeps_its_trace_apart():
    trace = "Vertex failed\n\tat a.B.c(B.java:1)\nCaused by: java.io.IOException: disk full\n\tat d.E.f(E.java:2)"
    with MockHive(lambda sql: Answer(error=trace, state="08S01")) as mock, connect(mock.url) as connection:
        with pytest.raises(
            pyodbc.Error, match=r"^\('HY000.*Vertex failed; caused by java.io.IOException: disk full \("
        ):
            connection.execute("q")


def test_an_older_protocol_is_tried_when_ours_is_unknown():
    class Old(MockHive):
        def OpenSession(self, request, message):
            if request.client_protocol > 5:
                raise TApplicationException(message="Required field 'client_protocol' is unset!")
            return super().OpenSession(request, message)

    with Old(numbers(1), product=("Impala", "4.4")) as mock:
        assert query(mock.url, "q") == [(0,)]


@pytest.mark.parametrize("error", [None, "no room for the engine"])
def test_kyuubi_s_engine_is_awaited(error):
    class Kyuubi(MockHive):
        def OpenSession(self, request, message):
            response = super().OpenSession(request, message)
            launch = self.start("launch", Answer(seconds=0.2, error=error)).operationId
            for part in ("guid", "secret"):
                encoded = base64.b64encode(getattr(launch, part)).decode()
                response.configuration[f"kyuubi.session.engine.launch.handle.{part}"] = encoded
            return response

    with Kyuubi(hold=0.05) as mock:
        if error:
            assert error in refusal(mock.url)[1]
        else:
            with connect(mock.url):
                assert mock.calls["GetOperationStatus"] >= 1 and not mock.operations


def test_threads_share_a_connection():
    with MockHive(lambda sql: Answer(NUMBER, [(int(sql),)] * 30), cap=7) as mock, connect(mock.url) as connection:
        with ThreadPoolExecutor(8) as pool:
            results = list(pool.map(lambda n: rows(connection, str(n)), range(40)))
        assert results == [[(n,)] * 30 for n in range(40)]


def test_only_odbc_s_functions_are_exported():
    names = subprocess.check_output(["nm", "-D", "--defined-only", "-j", DRIVER], text=True).split()
    assert "SQLExecDirectW" in names and all(name.startswith("SQL") for name in names)

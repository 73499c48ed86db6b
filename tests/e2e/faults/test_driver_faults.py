"""The driver with servers that hang, die or lie, and with cancels. It writes no file and starts no process."""

import select
import socket
import subprocess
import threading
from concurrent.futures import ThreadPoolExecutor

import pyodbc
import pytest
from impala._thrift_gen.TCLIService import ttypes
from support.harness.faults import wait_until
from support.harness.odbc import connect, connection_string, query, refusal, rows
from support.harness.product import DRIVER_HOST, environment, free_port
from support.harness.raw_odbc import ERROR, NUL_TERMINATED, STATEMENT, SUCCESS, Handle, raw_statement
from support.mocks.hive import NUMBER, Answer, Cut, MockHive, numbers
from support.mocks.relay import idle_cutting_relay


def slow_or_one(**options):
    return lambda sql: Answer(NUMBER, [(1,)], **(options if sql == "slow" else {}))


def state_of(action, *arguments):
    with pytest.raises(pyodbc.Error) as raised:
        action(*arguments)
    return raised.value.args[0]


def test_a_proxy_that_cuts_idle_connections():
    with MockHive(numbers(1, seconds=2), hold=0.2) as mock, idle_cutting_relay(mock.port, 0.8) as port:
        assert query(f"jdbc:hive2://127.0.0.1:{port}/", "q") == [(0,)]


@pytest.mark.parametrize("transport", ["plain", "http"])
@pytest.mark.parametrize("method", ["ExecuteStatement", "GetOperationStatus", "FetchResults"])
def test_after_a_cut_nothing_is_sent_again(transport, method):
    with MockHive(numbers(1, cut=method), transport) as mock, connect(mock.url) as connection:
        assert state_of(rows, connection, "first") == state_of(rows, connection, "second") == "08S01"
        assert mock.statements == ["first"] and mock.calls[method] == 1


def test_a_silent_listener_fails_within_the_login_time_out():
    with socket.create_server(("127.0.0.1", 0)) as listener, ThreadPoolExecutor(4) as pool:
        url = f"jdbc:hive2://127.0.0.1:{listener.getsockname()[1]}/;loginTimeout=1"
        advice = {
            "": "auth=noSasl",
            ";auth=noSasl": "remove auth",
            ";ssl=true": "TLS",
            ";transportMode=http": "httpPath",
        }
        failures = pool.map(lambda keys: refusal(url + keys), advice, timeout=20)
        for (state, message), expected in zip(failures, advice.values(), strict=True):
            assert state == "08001" and "did not answer in time" in message and expected in message


def test_a_closed_port_and_retries():
    state, message = refusal(f"jdbc:hive2://127.0.0.1:{free_port()}/;retries=2;retryInterval=10")
    assert state == "08001" and "that the server is up" in message


@pytest.mark.parametrize(
    "body",
    [
        b"\x0b\x00\x03\x7f\xff\xff\xff",
        b"\x0f\x00\x03\x0a\x7f\xff\xff\xff",
        b"\x0f\x00\x03\x0c\x10\x00\x00\x00",
        b"\x0c\x00\x01" * 99,
    ],
)
def test_a_huge_claim_is_refused_at_once(body):
    with MockHive(numbers(1)) as mock, connect(mock.url, SocketTimeout=20) as connection:
        mock.FetchResults = lambda *_: body
        with pytest.raises(pyodbc.Error, match="08S01.*the limit of"):
            rows(connection, "q")


def test_a_hung_server_is_given_up():
    with MockHive(numbers(1, fetch_seconds=30)) as mock, connect(mock.url + ";socketTimeout=300") as connection:
        with pytest.raises(pyodbc.Error, match="08S01.*silent"):
            rows(connection, "q")


@pytest.mark.parametrize("transport", ["plain", "http"])
@pytest.mark.parametrize("stage", ["seconds", "fetch_seconds"])
def test_cancel_from_another_thread(transport, stage):
    with MockHive(slow_or_one(**{stage: 60}), transport, hold=60) as mock, connect(mock.url) as connection:
        cursor = connection.cursor()
        threading.Timer(0.3, cursor.cancel).start()
        assert state_of(lambda: cursor.execute("slow").fetchall()) == "HY008"
        assert rows(connection, "next") == [(1,)] and mock.cancelled == ["slow"]


@pytest.mark.parametrize("transport", ["plain", "http"])
def test_cancel_while_compiling_returns_first_and_stops_the_statement_later(transport):
    compiled = threading.Event()

    def script(sql):
        return Answer(NUMBER, [(1,)], seconds=60 if sql == "slow" and compiled.wait(30) else 0)

    with MockHive(script, transport) as mock, connect(mock.url) as connection:
        cursor = connection.cursor()
        threading.Timer(0.3, cursor.cancel).start()
        assert state_of(cursor.execute, "slow") == "HY008" and not mock.operations
        compiled.set()
        assert rows(connection, "next") == [(1,)] and mock.cancelled == ["slow"]


@pytest.mark.parametrize("method", ["CancelOperation", "CloseOperation"])
def test_the_session_goes_on_while_the_server_is_slow_to_confirm_a_cancel(method):
    confirmed, waits = threading.Event(), []
    with MockHive(slow_or_one(seconds=60)) as mock, connect(mock.url) as connection:
        prompt = getattr(mock, method)

        def slow_once(*request):
            setattr(mock, method, prompt)
            response = prompt(*request)
            waits.append(confirmed.wait(30))
            return response

        setattr(mock, method, slow_once)
        cursor = connection.cursor()
        threading.Timer(0.3, cursor.cancel).start()
        assert state_of(cursor.execute, "slow") == "HY008"
        assert rows(connection, "next") == [(1,)] and not waits
        confirmed.set()


def test_a_cancel_that_reaches_the_wrong_server_is_repeated_on_the_first_connection():
    with MockHive(slow_or_one(seconds=60), hold=0.1) as mock, connect(mock.url) as connection:
        unknown = ttypes.TCancelOperationResp(ttypes.TStatus(4, errorMessage="Invalid OperationHandle"))
        answers = iter([lambda *_: unknown, mock.CancelOperation])
        mock.CancelOperation = lambda *request: next(answers)(*request)
        cursor = connection.cursor()
        threading.Timer(0.3, cursor.cancel).start()
        assert state_of(cursor.execute, "slow") == "HY008"
        assert rows(connection, "next") == [(1,)] and mock.cancelled == ["slow"] and not mock.operations


def test_disconnecting_while_compiling_closes_the_session():
    with MockHive(slow_or_one(compile_seconds=60)) as mock:
        with connect(mock.url) as connection:
            connection.timeout = 1
            assert state_of(connection.execute, "slow") == "HYT00"
        assert mock.calls["CloseSession"] == 1


def test_an_expired_session_is_a_lost_connection():
    with MockHive() as mock, connect(mock.url) as connection:
        gone = ttypes.TStatus(3, errorMessage="Invalid SessionHandle: SessionHandle [1]")
        mock.ExecuteStatement = lambda *_: ttypes.TExecuteStatementResp(gone)
        assert state_of(connection.execute, "q") == "08S01"


def test_a_write_to_a_closed_connection_raises_no_signal():
    """Python ignores SIGPIPE, so the host here is isql."""

    class HangingUp(MockHive):
        def frame(self, reply):
            yield from super().frame(reply)
            if self.calls["GetInfo"] == 2:
                raise Cut

    with HangingUp() as mock:
        command = ["isql", "-b", "-v", "-L30000000", "-k", connection_string(mock.url)]
        env = environment(**DRIVER_HOST)
        done = subprocess.run(command, input="q" * 20_000_000 + "\n", env=env, capture_output=True, text=True)
    assert done.returncode == 0 and "08S01" in done.stdout


@pytest.mark.parametrize("transport", ["plain", "http"])
def test_the_session_outlives_a_fetch_that_the_server_never_answers(transport):
    class Stuck(MockHive):
        def FetchResults(self, request, message):
            if self.statements[-1] == "slow":
                cursor.cancel()
                over.wait()
            return super().FetchResults(request, message)

        def serve_sasl(self, peer):
            connections.append(peer.connection)
            super().serve_sasl(peer)

    over, connections = threading.Event(), []
    with Stuck(numbers(1), transport) as mock, connect(mock.url) as connection:
        for _ in range(2 if transport == "plain" else 1):
            cursor = connection.cursor()
            assert state_of(cursor.execute("slow").fetchall) == "HY008"
            assert rows(connection, "next") == [(0,)]
        assert not select.select(connections[:1], [], [], 0)[0], "Hive would end the session with its first connection"
        wait_until(lambda: not mock.operations)
    over.set()


def test_no_rows_are_skipped_after_a_fetch_that_timed_out_waiting_for_its_turn():
    def script(sql):
        if sql == "other":
            entered.set()
            release.wait()
        return numbers(10)(sql)

    timeout, array_size, entered, release = 0, 27, threading.Event(), threading.Event()
    with MockHive(script, cap=3) as mock, raw_statement(mock.url) as statement, ThreadPoolExecutor() as pool:
        other = Handle(STATEMENT, statement.connection)
        statement.SQLSetStmtAttr(array_size, 2, 0)
        assert statement.SQLExecDirect(b"q", NUL_TERMINATED) == statement.SQLFetch() == SUCCESS
        statement.SQLSetStmtAttr(timeout, 1, 0)
        running = pool.submit(other.SQLExecDirect, b"other", NUL_TERMINATED)
        entered.wait()
        timed_out = statement.SQLFetch(), statement.state()
        release.set()
        assert timed_out == (ERROR, "HYT00") and running.result() == SUCCESS
        assert statement.SQLFetch() == ERROR

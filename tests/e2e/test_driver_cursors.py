"""Static cursors, and the sizes by which programs make their buffers, against a scripted server."""

import random
from contextlib import contextmanager
from ctypes import byref, c_int, c_long, c_short, c_ushort
from ctypes import create_string_buffer as buffer

import pytest
from support.harness.odbc import connect
from support.harness.raw_odbc import ERROR, NO_DATA, NUL_TERMINATED, SUCCESS, WITH_INFO, raw_statement
from support.mocks.hive import Answer, Cut, MockHive, numbers

MAX_ROWS, CURSOR_TYPE, ROWSET_SIZE, ROWS_FETCHED, ROW_ARRAY_SIZE, STATIC = 1, 6, 9, 26, 27, 3
NEXT, FIRST, LAST, PRIOR, ABSOLUTE, RELATIVE = range(1, 7)
CHAR, LONG, DISPLAY_SIZE, OCTET_LENGTH = 1, -16, 6, 1013


def rowset_start(start, size, total, orientation, offset):
    """SQLFetchScroll's rules. 0 is before the first row, and anything beyond `total` is after the last."""
    if orientation == NEXT:
        return start + size if start else 1
    if orientation in (FIRST, LAST):
        return 1 if orientation == FIRST else max(total - size + 1, 1)
    if orientation == PRIOR:
        offset = -size
    if orientation == ABSOLUTE:
        if offset >= 0:
            return offset
        start = total + 1
    elif start == 0 or (start == 1 <= total and offset < 0):
        return max(offset, 0)
    wanted = min(start, total + 1) + offset
    return wanted if wanted >= 1 else int(-offset <= size)


@pytest.mark.parametrize(
    "total, size, cap, limit", [(0, 2, 5, 0), (3, 5, 2, 0), (40, 1, 7, 0), (40, 6, 4, 0), (40, 4, 9, 21)]
)
def test_a_static_cursor_moves_at_random(total, size, cap, limit):
    chance, values, fetched, count = random.Random(size), (c_int * size)(), c_long(), c_long()
    with MockHive(numbers(total), cap=cap) as mock, raw_statement(mock.url) as statement:
        for setting in [
            (CURSOR_TYPE, STATIC),
            (ROW_ARRAY_SIZE, size),
            (ROWS_FETCHED, byref(fetched)),
            (MAX_ROWS, limit),
        ]:
            assert statement.SQLSetStmtAttr(*setting, 0) == SUCCESS
        statement.SQLExecDirect(b"select", NUL_TERMINATED)
        statement.SQLBindCol(1, LONG, values, 0, None)
        total, start, fetches = limit or total, 0, mock.calls["FetchResults"]
        assert statement.SQLRowCount(byref(count)) == SUCCESS and count.value == total
        for _ in range(500):
            move = chance.randint(NEXT, RELATIVE), chance.randint(-total - 7, total + 7) // chance.choice([1, 5])
            start = rowset_start(start, size, total, *move)
            expected = list(range(total))[start - 1 :][:size] if start else []
            status = statement.SQLFetchScroll(*move)
            assert (status == NO_DATA, values[: fetched.value]) == (not expected, expected), move
            if expected:
                row, value = chance.randrange(len(expected)), c_int()
                assert statement.SQLSetPos(row + 1, 0, 0) == statement.SQLGetData(1, LONG, byref(value), 0, None) == 0
                assert value.value == expected[row]
        assert mock.calls["FetchResults"] == fetches


def test_odbc_2_s_fetch_and_what_keeps_the_cursor_library_away():
    with MockHive(numbers(5)) as mock, raw_statement(mock.url) as statement:
        abilities, static_cursor_attributes, absolute = c_int(), 167, 2
        statement.connection.SQLGetInfo(static_cursor_attributes, byref(abilities), 0, None)
        assert abilities.value & absolute
        values, fetched, statuses = (c_int * 2)(), c_long(), (c_ushort * 2)()
        statement.SQLSetStmtAttr(CURSOR_TYPE, STATIC, 0)
        statement.SQLSetStmtAttr(ROWSET_SIZE, 2, 0)
        statement.SQLExecDirect(b"select", NUL_TERMINATED)
        statement.SQLBindCol(1, LONG, values, 0, None)
        assert statement.SQLExtendedFetch(ABSOLUTE, 5, byref(fetched), statuses) == SUCCESS
        assert (values[0], fetched.value, list(statuses)) == (4, 1, [0, 3])  # success, no row
        assert statement.SQLExtendedFetch(RELATIVE, -(2**63), byref(fetched), statuses) == NO_DATA


def test_a_static_cursor_that_loses_rows_fails_at_once():
    with MockHive(numbers(5, cut="FetchResults")) as mock, raw_statement(mock.url) as statement:
        statement.SQLSetStmtAttr(CURSOR_TYPE, STATIC, 0)
        assert statement.SQLExecDirect(b"select", NUL_TERMINATED) == ERROR and statement.state() == "08S01"


@contextmanager
def column_of(kind, values, prepared=False, block=1, **options):
    with MockHive(lambda sql: Answer([("c", kind)], [(value,) for value in values]), **options) as mock:
        with raw_statement(mock.url) as statement:
            statement.mock = mock
            statement.SQLSetStmtAttr(ROW_ARRAY_SIZE, block, 0)
            if prepared:
                assert statement.SQLPrepare(b"select", NUL_TERMINATED) == statement.SQLExecute() == SUCCESS
            else:
                assert statement.SQLExecDirect(b"select", NUL_TERMINATED) == SUCCESS
            yield statement


def described_size(statement):
    size = c_long()
    assert statement.SQLDescribeCol(1, None, 0, None, byref(c_short()), byref(size), None, None) == SUCCESS
    return size.value


def field(statement, which):
    number = c_long()
    assert statement.SQLColAttribute(1, which, None, 0, None, byref(number)) == SUCCESS
    return number.value


def fetch_all(statement, capacity):
    """The values that a bound buffer receives, and the status that ended them."""
    room, length, values = buffer(capacity), c_long(), []
    statement.SQLBindCol(1, CHAR, room, capacity, byref(length))
    while (status := statement.SQLFetch()) == SUCCESS:
        values.append(None if length.value < 0 else room.value.decode())
    return values, status


def test_a_string_is_measured_only_for_a_program_that_makes_buffers():
    values = ["a", None, "é" * 2500, "b"] * 3
    with column_of("string", values, cap=5) as statement:
        assert described_size(statement) == statement.mock.calls["FetchResults"] == 0
        assert field(statement, DISPLAY_SIZE) == field(statement, OCTET_LENGTH) == described_size(statement) == 5001
        assert fetch_all(statement, 5001) == (values, NO_DATA)
    with column_of("string", values, block=100) as statement:
        assert described_size(statement) == 5001


def test_a_prepared_statement_is_not_measured_since_it_can_run_again():
    with column_of("string", ["a"], prepared=True) as statement:
        assert field(statement, OCTET_LENGTH) == described_size(statement) == statement.mock.calls["FetchResults"] == 0


def test_a_large_result_is_estimated_and_a_longer_value_is_an_error():
    values = [f"{n:08}" * 1000 for n in range(5000)]
    with column_of("string", [*values, "x" * 20000]) as statement:
        assert (field(statement, DISPLAY_SIZE), described_size(statement)) == (10000, 0)
        assert fetch_all(statement, 10001) == (values, ERROR)
        assert statement.state() == "22001" and "stringColumnLength" in statement.diagnostics()[0][1]
    with column_of("string", values, block=100) as statement:
        assert described_size(statement) == 65536


def test_a_varchar_s_size_allows_for_utf_8_where_text_is_narrow():
    with column_of("varchar(2)", ["😀😀"], prepared=True) as statement:
        assert described_size(statement) == field(statement, DISPLAY_SIZE) == 8
        with connect(statement.mock.url) as connection:
            assert connection.execute("select").description[0][3] == 2


@pytest.mark.parametrize("asks, status", [(True, ERROR), (False, WITH_INFO)])
def test_a_cut_is_an_error_for_a_program_that_relied_on_the_size(asks, status):
    with column_of("decimal(4,2)", ["-12.34"]) as statement:
        assert not asks or described_size(statement) == 4
        assert fetch_all(statement, 6) == ([], status)


def test_a_failure_while_measuring_is_not_taken_for_the_end():
    class DiesAfterOneBatch(MockHive):
        def FetchResults(self, request, message):
            if self.calls["FetchResults"] > 1:
                raise Cut
            return super().FetchResults(request, message)

    with DiesAfterOneBatch(lambda sql: Answer([("c", "string")], [("a",)])) as mock:
        with raw_statement(mock.url) as statement:
            statement.SQLExecDirect(b"select", NUL_TERMINATED)
            assert statement.SQLColAttribute(1, DISPLAY_SIZE, None, 0, None, byref(c_long())) == ERROR
            assert fetch_all(statement, 9) == (["a"], ERROR)

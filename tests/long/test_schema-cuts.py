"""The connection is cut after each statement of init and of upgrade in turn, and the command is run again."""

import itertools

import pytest
from support.mocks.cutter import cutting_proxy
from support.servers.databases import database_server


@pytest.fixture(scope="module", params=["postgres", "mariadb"])
def server(request):
    with database_server(request.param, *["-F"] * (request.param == "postgres")) as running:
        yield running


@pytest.mark.parametrize("command", [["init"], ["upgrade", "--to", "4.0.0", "--yes"]], ids=["init", "upgrade"])
def test_a_rerun_ends_as_an_unbroken_run(server, command):
    ends = []
    for count in itertools.count(1):
        with server.database() as db:
            if command[0] == "upgrade":
                db.fill_version_2()
            with cutting_proxy(server.port, count) as (port, cut):
                db.schema(*command, url=server.url(db.name, port=port), status=None)
            if cut.is_set():
                db.schema(*command)
            ends.append((db.listing(), db.rows()))
        if not cut.is_set():
            break
    # PostgreSQL gets all its definitions in one message.
    assert count > (4 if server.dialect == "postgres" else 83)
    assert [number for number, end in enumerate(ends, 1) if end != ends[-1]] == []

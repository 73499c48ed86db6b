"""Database servers, which start when a test first needs them. The marks in schema_suite.py pick one."""

from contextlib import ExitStack
from functools import cache

import pytest
from support.servers.databases import database_server


@pytest.fixture(scope="session")
def start_db_server():
    with ExitStack() as stack:
        yield cache(lambda kind: stack.enter_context(database_server(kind, *["-F"] * (kind == "postgres"))))


@pytest.fixture
def db_server(start_db_server, request):
    return start_db_server(request.param)


@pytest.fixture
def db(db_server):
    """An empty database, dropped after the test."""
    with db_server.database() as database:
        yield database

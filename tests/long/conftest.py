"""Fixtures of the long checks whose tests are in both test_NAME.py and the folder NAME."""

import pytest
from support.servers.browser import chromium
from support.servers.databases import mysql_prefix
from support.servers.node.shared import shared_node
from support.servers.s3 import s3_server, seaweedfs_program


@pytest.fixture(scope="session")
def node():
    """From here on the tests are in the node's network, where nothing can be downloaded."""
    mysql_prefix()
    seaweedfs_program()
    with shared_node() as running, running.network():
        yield running


@pytest.fixture(scope="session")
def node_s3(node, tmp_path_factory):
    """An S3 server in the node's network."""
    with s3_server(tmp_path_factory.mktemp("s3")) as server:
        yield server


@pytest.fixture(scope="session")
def browser(tmp_path_factory):
    with chromium(tmp_path_factory.mktemp("profile")) as running:
        yield running

"""Fixtures of `make check-node`, whose tests are in test_node.py and the folder node."""

import pytest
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

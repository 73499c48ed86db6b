"""pyiceberg's Hive catalog, on a sandbox's Metastore."""

import secrets
from contextlib import contextmanager
from urllib.parse import urlparse

from hive_metastore.ttypes import GetTableRequest
from pyiceberg.catalog.hive import HiveCatalog, _HiveClient
from thrift.transport.TSocket import TSocket
from thrift.transport.TTransport import TSaslClientTransport


class _PasswordClient(_HiveClient):
    def __init__(self, uri, user, password):
        self._login = {"mechanism": "PLAIN", "username": user, "password": password}
        super().__init__(uri)

    def _init_thrift_transport(self):
        address = urlparse(self._uri)
        return TSaslClientTransport(TSocket(address.hostname, address.port), address.hostname, "hive", **self._login)


class SandboxCatalog(HiveCatalog):
    """It adds the login by password, and replaces get_table, which Hive 4.0.1 no longer has."""

    def __init__(self, sandbox):
        super().__init__("sandbox", uri=sandbox.metastore_url)
        if password := sandbox.status["metastore"].get("password"):
            self._client = _PasswordClient(sandbox.metastore_url, sandbox.user, password)

    def _get_hive_table(self, open_client, database_name, table_name):
        return open_client.get_table_req(GetTableRequest(dbName=database_name, tblName=table_name)).table

    @contextmanager
    def database(self):
        """Like Sandbox.database, for Iceberg tables, which Hive cannot drop without its Iceberg handler."""
        name = f"test_{secrets.token_hex(4)}"
        self.create_namespace(name)
        try:
            yield name
        finally:
            with self._client as client:
                client.drop_database(name, deleteData=False, cascade=True)

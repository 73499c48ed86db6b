import pytest
from support.harness.iceberg_catalog import SandboxCatalog


@pytest.fixture
def iceberg_database(sandbox):
    with SandboxCatalog(sandbox).database() as name:
        yield name

"""The commands of the pages that generate, run and deploy, against the sandbox and a real API server."""

import re

import pytest
import yaml
from support.harness.docs import PAGES, QUICK_PAGES, SMALL, Reader, blocks, runnable
from support.harness.stack import write_config
from support.servers.databases import ADMIN, PASSWORD, database_server
from support.servers.kubernetes import kubernetes

SLOW_PAGES = [page for page in PAGES if page not in QUICK_PAGES and any(runnable(text) for text, _ in blocks(page))]
# Nothing connects to the cluster's addresses: the substitutions send `sql` and `tpcds` to the sandbox.
BLANKS = {
    "basics.warehouseDir": "/opt/mr3-run/work-dir/warehouse",
    "basics.hostPaths": "/data1/k8s",
    "basics.createPersistentVolume.nfs": {"server": "192.0.2.11", "path": "/work"},
    "metastore.dbType": "POSTGRES",
    "metastore.databaseHost": "127.0.0.1",
    "metastore.userName": ADMIN,
    "metastore.password": PASSWORD,
}


def our_databases(sandbox):
    return [name for (name,) in sandbox.query("SHOW DATABASES") if SMALL.replace(".", "_") in name]


class Operator(Reader):
    """Also does what the pages say in words."""

    def __init__(self, folder, sandbox, database, cluster, namespace):
        super().__init__(folder, sandbox, database, **cluster.env)
        self.sandbox = sandbox
        own = {"metastore.databasePortRaw": database.server.port, "metastore.databaseName": database.name}
        self.blanks = {**BLANKS, **own, "basics.namespace": namespace}

    def type(self, statement):
        if re.match("mr3ctl stack (?!init)", statement) and not (self.folder / "mr3ctl.yaml").exists():
            self.type("mr3ctl stack init\n")
        if statement.startswith("mr3ctl tpcds run") and not our_databases(self.sandbox):
            super().type("mr3ctl tpcds gen --scale 1 --flat\n")
        for results in re.findall(r"results/\w+", statement) if "compare" in statement else []:
            if not (self.folder / results).exists():
                self.type(f"mr3ctl tpcds run --scale 1 --out {results}\n")
        nights = re.search(r"tpcds history (\S+)", statement)
        while nights and (count := len(list(self.folder.glob(f"{nights[1]}/*")))) < 4:
            self.type(f"mr3ctl tpcds run --scale 1 --out {nights[1]}/{count}\n")
        printed = super().type(statement)
        if statement.startswith("mr3ctl stack init"):
            write_config(self.folder, self.blanks, base=yaml.safe_load((self.folder / "mr3ctl.yaml").read_text()))
        return printed


@pytest.fixture(scope="module")
def servers(tmp_path_factory):
    with kubernetes(tmp_path_factory.mktemp("kubernetes")) as cluster, database_server("postgres") as postgres:
        yield cluster, postgres


@pytest.mark.parametrize("page", SLOW_PAGES, ids=lambda page: page.stem)
def test_the_commands_run(page, tmp_path, sandbox, servers):
    cluster, postgres = servers
    namespace = page.stem.lower()
    try:
        with postgres.database() as database:
            assert Operator(tmp_path, sandbox, database, cluster, namespace).follow(page) > 0
    finally:
        for name in our_databases(sandbox):
            if "iceberg" in name:  # which this Hive cannot drop
                sandbox.mr3ctl("tpcds", "drop", "--database", name, "--yes")
            else:
                sandbox.query(f"DROP DATABASE {name} CASCADE")

"""An example of conf/, deployed on the real node."""

import json
import secrets
import shutil
from contextlib import contextmanager

import yaml

from support.harness.product import ROOT
from support.harness.stack import write_config
from support.servers.kubernetes import wait_until
from support.servers.node.daemons import OUTSIDE_ADDRESS

# Requests count against the node's processors, of which there may be only two. A Job of one thread needs a whole one.
SMALL = {
    "metastore.resources": {"cpu": 0.05, "memoryInMb": 1024},
    "hive.resources": {"cpu": 0.05, "memoryInMb": 2560},
}


def database_keys(database):
    """The changes that give the Metastore this support.servers.databases.Database."""
    return {
        "basics.allowCleartextPasswords": database.dialect == "postgres",
        "metastore.dbType": database.dialect.upper(),
        "metastore.databaseHost": OUTSIDE_ADDRESS,
        "metastore.databasePortRaw": database.server.port,
        "metastore.databaseName": database.name,
        "metastore.userName": database.server.user,
        "metastore.password": database.server.password,
    }


def s3_keys(s3):
    """The changes that let the stack and its Jobs use this support.servers.s3.S3."""
    return {
        "basics.s3aEndpoint": f"http://{OUTSIDE_ADDRESS}:{s3.port}",
        "basics.s3aRegion": "us-east-1",
        "basics.s3aCredentialProvider": "EnvironmentVariable",
        "secret.secretEnvVars": [{"name": name, "value": value} for name, value in s3.env.items() if "KEY" in name],
    }


class NodeStack:
    """It has a namespace of its own, and for its volume a folder of the node, which this process sees as `volume`."""

    def __init__(self, node, folder, example, changes):
        self.node, self.folder, self.namespace = node, folder, f"test-{secrets.token_hex(3)}"
        self.example = yaml.safe_load((ROOT / "conf" / f"{example}.yaml").read_text())
        self.volume = node.path(f"/srv/{self.namespace}/work")
        own = {
            "basics.namespace": self.namespace,
            "basics.createPersistentVolume": {"hostPath": {"path": f"/srv/{self.namespace}/work"}},
            "basics.hostPaths": f"/srv/{self.namespace}/local",
        }
        self.changes = [own, SMALL, *changes]
        for place in (self.volume, self.volume.with_name("local")):
            place.mkdir(parents=True)
            place.chmod(0o1777)
        self.configure()

    def configure(self, *changes):
        """Writes mr3ctl.yaml with these changes beyond the first ones."""
        write_config(self.folder, *self.changes, *changes, base=self.example)

    def run(self, *arguments, **options):
        return self.node.mr3ctl(*arguments, cwd=self.folder, **options)

    def apply(self, **options):
        result = self.run("stack", "apply", "--wait", "--timeout=8m", status=None, **options)
        assert result.returncode == 0, result.stdout + result.stderr + self.logs()
        return result

    def sql(self, statements, *flags, **options):
        """The lines of the results."""
        return self.run("sql", "--output=tsv", "--no-header", "-e", statements, *flags, **options).stdout.splitlines()

    def kubectl(self, *arguments, **options):
        return self.node.kubectl("-n", self.namespace, *arguments, **options)

    def live(self, kinds):
        return self.node.get(self.namespace, kinds)

    def pod(self, app):
        """The one Pod of a component, once those that it replaces have gone."""

        def only_pod():
            pods = json.loads(self.kubectl("get", "pods", f"--selector=hivemr3_app={app}", "-o=json").stdout)["items"]
            return pods[0] if len(pods) == 1 and "deletionTimestamp" not in pods[0]["metadata"] else None

        return wait_until(only_pod)

    def logs(self, lines=40):
        """The last lines of each container."""
        return "".join(
            self.kubectl("logs", name.lower(), "--all-containers", "--prefix", f"--tail={lines}", check=False).stdout
            for name in self.live("pods")
        )


@contextmanager
def node_stack(node, folder, example, *changes):
    """Yields a NodeStack that is not applied yet. Whatever the test leaves of it is removed."""
    stack = NodeStack(node, folder, example, changes)
    try:
        yield stack
    finally:
        stack.run("stack", "delete", "--delete-data", status=None)
        node.kubectl("delete", "namespace", stack.namespace, "--ignore-not-found", "--wait=false")
        wait_until(lambda: not stack.live("pods"))
        shutil.rmtree(stack.volume.parent, ignore_errors=True)

"""A stack that Helm installs on the real node, from a configuration that holds no secret."""

import json
import subprocess
import uuid

from support.harness.gitops import program
from support.harness.node_stack import database_keys, node_stack, s3_keys
from support.harness.product import environment
from support.servers.databases import database_server
from support.servers.kubernetes import wait_until
from support.servers.s3 import BUCKET

# The node has no way out, so Helm is installed before any test enters it.
HELM = program("helm 4")


def test_hive_runs_on_existing_secrets_and_outlives_a_metastore(node, node_s3, tmp_path):
    changes = {
        "secret.external": True,
        "secret.secretEnvVars": [
            {"name": "AWS_ACCESS_KEY_ID"},
            {"name": "AWS_SECRET_ACCESS_KEY", "value": {"secret": "s3", "key": "key"}},
        ],
        "basics.warehouseDir": f"s3a://{BUCKET}/helm",
        "metastore.password": {"secret": "database", "key": "password"},
        "metastore.initSchema": False,
        "metastore.numInstances": 2,
        "metastore.jdbcDriver": {"subPath": "lib"},
    }
    with (
        database_server("postgres") as server,
        server.database() as database,
        node_stack(node, tmp_path, "one-node", database_keys(database), s3_keys(node_s3), changes) as stack,
    ):
        values = node_s3.env | {"key": node_s3.env["AWS_SECRET_ACCESS_KEY"], "password": server.password}
        values |= {"CLIENT_TO_AM_TOKEN_KEY": str(uuid.uuid4()), "MR3_SHARED_SESSION_ID": "0123abcd"}
        node.kubectl("create", "namespace", stack.namespace)
        for name, needed in json.loads(stack.run("stack", "validate", "--json").stdout)["secrets"].items():
            secret = {"apiVersion": "v1", "kind": "Secret", "metadata": {"name": name}}
            stack.kubectl(
                "create", "-f", "-", input=json.dumps(secret | {"stringData": {k: values[k] for k in needed}})
            )
        (stack.volume / "lib").mkdir()
        (stack.volume / "lib" / "README").write_text("The driver goes here.")
        stack.run("schema", "init", env={"MR3CTL_DB_PASSWORD": server.password})

        stack.run("stack", "generate", "--layout=helm", "--out=chart")
        install = [HELM, "install", "hive", "chart", "--namespace", stack.namespace, "--set=createNamespace=false"]
        subprocess.run(install, cwd=tmp_path, env=environment(HOME=tmp_path, **node.env), check=True)
        wait_until(lambda: stack.run("stack", "status", status=None).returncode == 0, 480)
        assert stack.sql("CREATE TABLE t (s string); INSERT INTO t VALUES ('kept'); SELECT * FROM t") == ["kept"]
        assert b"<Key>helm/t/" in node_s3.curl(f"{BUCKET}?list-type=2&prefix=helm")
        assert stack.kubectl("exec", "hivemr3-metastore-0", "--", "ls", "/opt/mr3-run/lib").stdout == "README\n"

        table = ["--scale=0.01", "--flat", "--tables=reason", "--no-load"]
        stack.run("tpcds", "gen", *table, "--on=kubernetes", "--shards=1", "--threads=1")
        assert b"/reason/" in node_s3.curl(f"{BUCKET}?list-type=2&prefix=helm")

        def masters():
            return {item["metadata"]["uid"] for name, item in stack.live("deployments").items() if "mr3master" in name}

        (old,) = masters()
        stack.run("stack", "restart", "hive", "--wait")
        assert len(masters() - {old}) == len(masters()) == 1

        stack.kubectl("scale", "statefulset/hivemr3-metastore", "--replicas=1")
        wait_until(lambda: "Pod/hivemr3-metastore-1" not in stack.live("pods"))
        for _ in range(3):  # Each session picks its Metastore at random.
            assert stack.sql("SELECT * FROM t") == ["kept"]

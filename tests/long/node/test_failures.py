"""Starts that fail on the real node, and the commands with which an operator finds and mends the cause."""

import json
import shutil
import threading
import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest
from support.harness.node_stack import database_keys, node_stack
from support.servers.databases import database_server
from support.servers.kubernetes import wait_until

CONNECTIONS = "SELECT ssl FROM pg_stat_ssl JOIN pg_stat_activity USING (pid) WHERE datname = current_database()"


class EmptyRegistry(BaseHTTPRequestHandler):
    def do_HEAD(self):
        self.send_error(404)

    do_GET = do_HEAD

    def log_message(self, *arguments):
        pass


@pytest.fixture(scope="module")
def hopeless(node, tmp_path_factory):
    """A stack none of whose Pods starts, each for another reason. It waits out its times during the other tests."""
    with ThreadingHTTPServer(("127.0.0.1", 0), EmptyRegistry) as registry:
        threading.Thread(target=registry.serve_forever, daemon=True).start()
        volume = {"name": "scratch-dir", "emptyDir": None, "hostPath": {"path": "/srv/absent", "type": "Directory"}}
        patch = {"spec": {"template": {"spec": {"volumes": [volume]}}}}
        little = {"cpu": 0.01, "memoryInMb": 256}
        changes = {
            "metastore.resources.cpu": 1000,
            "patches": [{"kind": "Deployment", "name": "hivemr3-hiveserver2", "patch": patch}],
            "timeline": {"prometheusResources": little, "grafanaResources": little},
            "docker.atsImage": f"127.0.0.1:{registry.server_port}/absent:1",
        }
        with node_stack(node, tmp_path_factory.mktemp("hopeless"), "one-node", changes) as stack:
            yield stack
        registry.shutdown()


def failed_parts(stack):
    parts = json.loads(stack.run("stack", "status", "--json", status=1).stdout)["parts"]
    return {part["name"]: part["detail"] for part in parts if part["state"] == "failed"}


def failed_apply(stack):
    errors = stack.run("stack", "apply", "--wait", "--timeout=8m", status=1).stderr
    assert "cannot start" in errors, errors
    return errors


def test_the_wait_ends_at_the_first_failure(hopeless):
    start = time.monotonic()
    errors = failed_apply(hopeless)
    assert time.monotonic() - start < 55 and "statefulset/hivemr3-metastore has failed" not in errors
    assert "has started" in hopeless.run("stack", "logs", "metastore", status=1).stderr


def test_a_stack_is_led_from_failure_to_readiness(node, tmp_path):
    # Each try of the Metastore is cut short, to save time.
    impatient = {"config.hive": {"hive.hmshandler.retry.attempts": 1, "hive.hmshandler.retry.interval": "100ms"}}
    with database_server("postgres") as server, server.database() as database:
        with node_stack(node, tmp_path, "one-node", impatient) as stack:
            # The node makes a missing folder itself, for root alone. Derby cannot write there, and the script exits 0.
            shutil.rmtree(stack.volume)
            errors = failed_apply(stack)
            assert "hivemr3-metastore has failed" in errors and "last with status 0" in errors
            assert "/opt/mr3-run/work-dir/derby" in errors and "hiveserver2 has failed" not in errors
            assert "\tat org.apache" in stack.run("stack", "logs", "metastore", "--previous").stdout

            # With another database, over TLS, the Metastore starts. HiveServer2 needs the folder too.
            tls = {"metastore.databaseCaFile": str(server.certificate), "metastore.databaseCheckHostName": False}
            stack.configure(database_keys(database), tls, {"basics.allowCleartextPasswords": False})
            errors = failed_apply(stack)
            assert "each attempt to start fails" in errors and "hivemr3-metastore has failed" not in errors
            assert "/opt/mr3-run/work-dir" in errors
            assert set(database.sql(f"{CONNECTIONS} AND pid <> pg_backend_pid()")) == {"t"}

            stack.volume.chmod(0o1777)
            before = stack.pod("hiveserver2")["metadata"]["uid"]
            assert "The stack is ready" in stack.run("stack", "restart", "hiveserver2", "--wait").stderr
            assert stack.pod("hiveserver2")["metadata"]["uid"] != before
            stack.run("stack", "diff")

            before = stack.pod("mr3-master")["metadata"]["uid"]
            stack.run("stack", "restart", "master", "--wait")
            assert stack.pod("mr3-master")["metadata"]["uid"] != before

            # A Job that fails stays, and its Pod holds the claim.
            (stack.volume / "closed").mkdir(mode=0o755)
            location = ["--location", "/opt/mr3-run/work-dir/closed/data", "--no-load", "--scale=0.01", "--threads=1"]
            stack.run("tpcds", "gen", *location, "--on=kubernetes", "--shards=1", status=1)
            assert stack.live("jobs")
            stack.run("stack", "delete", "--delete-data", "--timeout=2m")
            assert not stack.live("pods,jobs,pvc,secrets")


def test_each_cause_is_quoted(hopeless):
    failed = wait_until(lambda: len(parts := failed_parts(hopeless)) == 3 and parts)
    assert "Insufficient cpu" in failed["statefulset/hivemr3-metastore"]
    assert "/srv/absent is not a directory" in failed["deployment/hivemr3-hiveserver2"]
    assert "absent:1: not found" in failed["statefulset/hivemr3-timeline"]

"""conf/one-node.yaml on a real node, through the README's steps, under both releases of MR3.

The tests of a release share one stack, and each builds on those before it. The folder `node` has the other tests."""

import csv
import json
import re
import shlex
import signal
import subprocess
from contextlib import contextmanager

import pytest
from support.harness.node_stack import database_keys, node_stack, s3_keys
from support.harness.product import MR3CTL, environment, mr3ctl
from support.servers.databases import database_server
from support.servers.kubernetes import wait_until
from support.servers.s3 import BUCKET

SCALE = ["--scale", "0.01"]
ON_KUBERNETES = ["--on", "kubernetes", "--shards", "2", "--threads", "1"]
DATABASE = "tpcds_flat_orc_0_01"
# With `docker.mr3ctlImage`, our own `schema init` makes the schema, and without it Hive's schematool. MySQL gets
# schematool, so that Hive's driver is the first to log in: MySQL eases every later login of that user.
RELEASES = {"2.4": ("postgres", {"docker.mr3ctlImage": "mr3ctl:0.1.0"}), "2.1": ("mysql", {})}


@contextmanager
def empty_database(kind):
    with database_server(kind) as server, server.database() as database:
        if kind == "mysql":
            server.feed(server.home, "FLUSH PRIVILEGES")  # It forgets the logins so far.
        yield database


@pytest.fixture(scope="module", params=RELEASES)
def stack(request, node, node_s3, tmp_path_factory):
    kind, changes = RELEASES[request.param]
    release = {"basics.mr3Version": request.param, "superset.supersetEnabled": False, **changes}
    with empty_database(kind) as database:
        folder = tmp_path_factory.mktemp("stack")
        with node_stack(node, folder, "one-node", release, database_keys(database), s3_keys(node_s3)) as deployed:
            yield deployed


def rows_of(table):
    result = mr3ctl("tpcds", "gen", *SCALE, "--flat", "--tables", table, "--location", "null://", "--json")
    return str(json.loads(result.stdout)["tables"][table]["rows"])


def uid(pod):
    return pod["metadata"]["uid"]


def test_the_stack_starts_with_no_restart(stack):
    stack.run("stack", "validate")
    stack.apply()
    containers = [status for pod in stack.live("pods").values() for status in pod["status"]["containerStatuses"]]
    assert [status["restartCount"] for status in containers] == [0, 0, 0], stack.logs()
    stack.run("stack", "diff")


def test_the_schema_is_whole(stack):
    assert "4.0.0" in stack.run("schema", "verify").stdout


def test_statements_go_through_the_port_forward(stack):
    statements = "CREATE TABLE notes (line string); INSERT INTO notes VALUES ('kept'); SHOW TABLES; SELECT * FROM notes"
    assert stack.sql(statements) == ["notes", "kept"]


def test_data_is_generated_on_the_volume(stack):
    stack.run("tpcds", "gen", *SCALE, "--flat", *ON_KUBERNETES)
    assert stack.sql(f"SELECT count(ss_item_sk + 0) FROM {DATABASE}.store_sales") == [rows_of("store_sales")]
    (location,) = stack.volume.glob("warehouse/**/_mr3ctl")
    mr3ctl("tpcds", "verify", "--location", location.parent)
    assert not stack.live("jobs")


def test_data_is_generated_on_s3(stack, node_s3):
    location = ["--location", f"s3a://{BUCKET}/{stack.namespace}"]
    stack.run("tpcds", "gen", *SCALE, "--flat", "--tables=web_sales", "--database=on_s3", *location, *ON_KUBERNETES)
    assert stack.sql("SELECT count(ws_item_sk + 0) FROM on_s3.web_sales") == [rows_of("web_sales")]
    mr3ctl("tpcds", "verify", *location, env=node_s3.env)


def test_a_job_outlives_ctrl_c_and_the_same_command_loads_it(stack):
    gen = ["tpcds", "gen", *SCALE, "--flat", "--tables=store_sales", "--database=resumed", *ON_KUBERNETES]
    gen += ["--location", "/opt/mr3-run/work-dir/resumed"]

    def start():
        env = environment(**stack.node.env)
        return subprocess.Popen([MR3CTL, *gen], env=env, cwd=stack.folder, stderr=subprocess.PIPE, text=True)

    def suspend(job, suspended):
        stack.kubectl("patch", job.lower(), "--patch", json.dumps({"spec": {"suspend": suspended}}))

    with start() as first:
        (job,) = wait_until(lambda: [name for name in stack.live("jobs") if name.endswith("-write")])
        suspend(job, True)  # Or it might end before the commands below.
        first.send_signal(signal.SIGINT)
        look = shlex.split(re.search(r"To look: +kubectl (.*)", first.stderr.read())[1])
    assert first.returncode == 130
    assert "-write" in stack.node.kubectl(*look).stdout
    assert "with other flags" in stack.run(*gen, "--force", status=2).stderr

    with start() as second:
        assert any("Watching the running Job" in line for line in second.stderr)
        suspend(job, False)
        messages = second.stderr.read()
    assert second.returncode == 0, messages
    assert stack.sql("SELECT count(ss_item_sk + 0) FROM resumed.store_sales") == [rows_of("store_sales")]


def test_queries_are_timed_through_the_port_forward(stack):
    flags = ["--database", DATABASE, "--session", "--queries=3,7,96", "--out=results", "--verbose"]
    assert "port-forward" in stack.run("tpcds", "run", *SCALE, *flags).stderr
    with open(stack.folder / "results" / "run-times.csv") as times:
        assert [row["status"] for row in csv.DictReader(times)] == ["success"] * 3
    assert (stack.folder / "results" / "report.html").exists()


def test_another_namespace_is_refused(stack):
    def can_connect(namespace, service):
        # A new Pod may be refused at first wherever it is.
        script = f"for try in 1 2 3 4 5; do timeout 2 bash -c '</dev/tcp/{service}' && exit; sleep 1; done; exit 7"
        probe = ["run", f"probe-{stack.namespace}", "--image=mr3ctl:0.1.0", "--restart=Never", "--rm", "--attach"]
        result = stack.node.kubectl("-n", namespace, *probe, "--command", "--", "bash", "-c", script, check=False)
        return {0: True, 7: False}[result.returncode]

    for name in ("metastore", "hiveserver2"):
        port = stack.live("services")[f"Service/{name}"]["spec"]["ports"][0]["port"]
        service = f"{name}.{stack.namespace}.svc.cluster.local/{port}"
        assert can_connect(stack.namespace, service) and not can_connect("default", service)


def test_a_changed_setting_reaches_hive_and_replaces_the_master(stack):
    setting = "hive.exec.max.dynamic.partitions"
    master = stack.pod("mr3-master")
    stack.configure({"config.hive": {setting: 1234}})
    assert "stale" in stack.run("stack", "status", status=1).stdout
    stack.apply()
    assert stack.sql(f"SET {setting}") == [f"{setting}=1234"]
    assert uid(stack.pod("mr3-master")) != uid(master)


def kill(stack, app):
    killed = stack.pod(app)
    stack.kubectl("delete", "pod", killed["metadata"]["name"], "--grace-period=1")
    assert uid(stack.pod(app)) != uid(killed)


def test_a_killed_metastore_comes_back_with_its_tables(stack):
    kill(stack, "metastore")
    wait_until(lambda: stack.run("stack", "status", status=None).returncode == 0, 300)
    assert stack.sql("SELECT * FROM notes") == ["kept"]


def test_a_hiveserver2_that_starts_before_the_metastore_soon_tries_again(stack):
    stack.kubectl("scale", "statefulset", "--all", "--replicas=0")
    kill(stack, "hiveserver2")
    pauses = wait_until(lambda: re.findall(r"will retry in (\d+)ms", stack.logs(500)), 300)
    assert int(pauses[0]) <= 5000
    stack.apply()
    assert stack.sql("SELECT * FROM notes") == ["kept"]


def test_delete_leaves_nothing(stack):
    stack.run("stack", "delete", "--delete-data")
    wait_until(lambda: not stack.live("all,pvc,secrets,networkpolicies"))
    assert f"PersistentVolume/workdir-pv-{stack.namespace}" not in stack.live("pv")
    assert list(stack.volume.glob("warehouse/**/*.orc")), "the files stay unless the volume's policy is Delete"

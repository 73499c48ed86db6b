"""Failed starts, readiness, `stack logs` and `stack restart`, with mocks of the cluster and of HiveServer2.

tests/unit/kube has each kind of trouble, and tests/long/test_node_failures.py causes them on a real node.
"""

import base64
import copy
import json
import time

import pytest
from support.harness.faults import Background
from support.harness.stack import EXAMPLE, write_config
from support.mocks.cluster import MockCluster
from support.mocks.hive import Answer, MockHive

STATEMENT = "SHOW TABLES LIKE 'mr3ctl_ready'"
SECRETS = [EXAMPLE["metastore"]["password"], "awesomesecret"]
LOG = f"""starting with {SECRETS[0]} and {SECRETS[1]}
Exception in thread "main" MetaException: cannot log in as root/{SECRETS[0]}\x1b[2J
\tat org.example.Main.main(Main.java:1)
Caused by: java.net.ConnectException: Connection refused
\t... 3 more
"""
LDAP = {"hive.authentication": "LDAP", "hive.ldap": {"url": "ldaps://ldap.example", "baseDN": "dc=example"}}
NO_ADDRESS = {"basics.hiveserver2Ip": None, "basics.hiveserver2IpHostname": None}


def ago(seconds):
    return time.strftime("%Y-%m-%dT%H:%M:%SZ", time.gmtime(time.time() - seconds))


def crashing(name, started=5):
    last = {"terminated": {"reason": "Completed", "exitCode": 0, "startedAt": ago(started)}}
    return {"name": name, "restartCount": 2, "state": {"waiting": {"reason": "CrashLoopBackOff"}}, "lastState": last}


def running(name, started=5):
    return {"name": name, "state": {"running": {"startedAt": ago(started)}}}


def add_pod(cluster, controller, *containers, ready_for=None):
    """Gives the controller a Pod named NAME-0 with these statuses, and LOG as each one's log."""
    name = f"{controller.split('/')[1]}-0"
    with cluster.edit() as live:
        pod = live[f"pod/{name}"] = {"kind": "Pod", **copy.deepcopy(live[controller]["spec"]["template"])}
        pod["metadata"] |= {"name": name, "ownerReferences": [{}]}
        pod["status"] = {"containerStatuses": containers}
        if ready_for is None:
            live[controller]["status"] = {}
        else:
            pod["status"]["conditions"] = [{"type": "Ready", "status": "True", "lastTransitionTime": ago(ready_for)}]
    for container in containers:
        (cluster.folder / f"{name}.{container['name']}.log").write_text(LOG)


def state_of(cluster, name):
    parts = json.loads(cluster.run("status", "--json", status=1).stdout)["parts"]
    return next(part["state"] for part in parts if part["name"] == name)


def is_clean(text):
    return not any(word in text for word in [*SECRETS, "\x1b"])


@pytest.fixture
def cluster(tmp_path):
    """A stack whose Pods are all ready."""
    cluster = MockCluster(tmp_path)
    cluster.run("apply")
    cluster.make_ready()
    return cluster


def test_a_crash_loop_ends_the_wait_with_the_cause_from_the_log(cluster):
    add_pod(cluster, "statefulset/metastore", crashing("metastore"))
    waited, shown = cluster.run("apply", "--wait", status=1).stderr, cluster.run("status", status=1).stdout
    for text in waited, shown:
        assert "metastore-0: container metastore: ended 3 times, last with status 0" in text
        assert "    | Caused by: java.net.ConnectException" in text and "as root/***" in text
        assert "Main.java" not in text and is_clean(text)
    assert "mr3ctl stack logs metastore" in waited
    refused = cluster.run("apply", "--wait", fault="logs echo Forbidden >&2; exit 1", status=1).stderr
    assert "statefulset/metastore has failed" in refused


def test_a_pod_that_is_being_replaced_does_not_end_the_wait(cluster):
    add_pod(cluster, "statefulset/metastore", crashing("metastore"))
    with cluster.edit() as live:
        live["statefulset/metastore"]["status"] = {"updateRevision": "mended"}
    errors = cluster.run("apply", "--wait", "--timeout=0", status=1).stderr
    assert "not ready after 0 s" in errors and "Connection refused" in errors


def test_hiveserver2_may_fail_until_the_metastore_is_ready(cluster, tmp_path):
    add_pod(cluster, "deployment/hiveserver2", crashing("hiveserver2", started=100))
    for ready_for, state in (None, "not ready"), (50, "not ready"), (200, "failed"):
        add_pod(cluster, "statefulset/metastore", running("metastore"), ready_for=ready_for)
        assert state_of(cluster, "deployment/hiveserver2") == state

    add_pod(cluster, "deployment/hiveserver2", running("hiveserver2", started=100))
    assert state_of(cluster, "deployment/hiveserver2") == "not ready"
    (tmp_path / "hiveserver2-0.hiveserver2.log").write_text("WARN Error starting HiveServer2 on attempt 7\n" * 3)
    for ready_for, state in (None, "not ready"), (1, "not ready"), (200, "failed"):
        add_pod(cluster, "statefulset/metastore", running("metastore"), ready_for=ready_for)
        assert state_of(cluster, "deployment/hiveserver2") == state


def test_a_pod_without_a_node_may_wait_for_one_that_is_ending(cluster):
    add_pod(cluster, "statefulset/timeline")
    with cluster.edit() as live:
        unplaced = {"type": "PodScheduled", "status": "False", "lastTransitionTime": ago(100)}
        live["pod/timeline-0"]["status"]["conditions"] = [unplaced]
    assert state_of(cluster, "statefulset/timeline") == "failed"
    with cluster.edit() as live:
        live["pod/old"] = {"kind": "Pod", "metadata": {"name": "old", "deletionTimestamp": ago(1)}}
    assert state_of(cluster, "statefulset/timeline") == "not ready"


def test_a_worker_fails_the_stack_only_if_it_can_never_start(cluster):
    cluster.start_mr3(workers=2)
    cluster.make_ready()
    with cluster.edit() as live:
        unplaced = {"type": "PodScheduled", "status": "False", "lastTransitionTime": ago(100)}
        live["pod/mr3worker-0"]["status"] = {"phase": "Pending", "conditions": [unplaced]}
    cluster.run("status", "--no-statement")
    with cluster.edit() as live:
        container = {"name": "c", "state": {"waiting": {"reason": "InvalidImageName"}}}
        live["pod/mr3worker-1"]["status"] = {"phase": "Pending", "containerStatuses": [container]}
    assert state_of(cluster, "pod/mr3worker-1") == "failed"


# ---- Readiness


def test_ready_means_that_a_statement_ran_on_the_stacks_own_server(cluster):
    answers = {STATEMENT: Answer([("tab_name", "string")])}
    with MockHive(answers.get) as hive, MockHive() as other:
        env = {"MOCK_SERVICE_PORT": hive.port, "MR3CTL_URL": other.url}
        assert "The stack is ready" in cluster.run("apply", "--wait", **env).stderr
        parts = json.loads(cluster.run("status", "--json", **env).stdout)["parts"]
        assert parts[-1] == {"name": "statement", "state": "ready", "detail": STATEMENT}
        assert hive.statements.count(STATEMENT) == 2 and not other.statements

        answers[STATEMENT] = Answer(compile_error=f"MetaException: refused for {SECRETS[1]}")
        waited, shown = cluster.run("apply", "--wait", status=1, **env).stderr, cluster.run("status", status=1, **env)
        assert "refused for ***" in waited and "refused for ***" in shown.stdout
    assert "connection refused" in cluster.run("apply", "--wait", "--timeout=0", status=3).stderr


def test_the_statement_needs_a_login_where_the_server_does(tmp_path):
    cluster = MockCluster(tmp_path, LDAP, NO_ADDRESS)
    cluster.run("apply")
    cluster.make_ready()
    with MockHive(password="right") as hive:
        errors = cluster.run("apply", "--wait", status=3, MOCK_SERVICE_PORT=hive.port).stderr
        assert "hive.login" in errors and "--no-statement" in errors
        cluster.run("status", "--user=ann", MOCK_SERVICE_PORT=hive.port, MR3CTL_PASSWORD="right")
        write_config(tmp_path, LDAP, NO_ADDRESS, {"hive.login": {"userName": "ann", "password": "right"}})
        cluster.run("status", MOCK_SERVICE_PORT=hive.port)


# ---- Logs


def test_logs_hide_the_secrets_that_are_in_the_cluster(cluster, tmp_path):
    add_pod(cluster, "statefulset/metastore", running("metastore"))
    with cluster.edit() as live:
        live["secret/vault"] = {"kind": "Secret", "metadata": {"name": "vault"}, "data": {}}
        for key, value in ("key", b"line-one\nline-two"), ("unused", b"Connection"):
            live["secret/vault"]["data"][key] = base64.b64encode(value).decode()
        variable = {"name": "V", "valueFrom": {"secretKeyRef": {"name": "vault", "key": "key"}}}
        live["pod/metastore-0"]["spec"]["containers"][0]["env"].append(variable)
    (tmp_path / "metastore-0.metastore.log").write_bytes(LOG.encode() + b"\xff line-two")
    write_config(tmp_path, {"metastore.password": {"env": "UNSET"}})
    shown = cluster.run("logs", "metastore").stdout
    assert shown.startswith("starting with *** and ***\n") and shown.endswith("3 more\n\ufffd ***\n")
    assert "Connection refused" in shown and is_clean(shown)
    lines = json.loads(cluster.run("logs", "metastore-0", "-n1", "--json").stdout)["lines"]
    assert lines == [{"pod": "metastore-0", "container": "metastore", "text": "\ufffd ***"}]


def test_logs_pick_containers_and_say_when_there_are_none(cluster, tmp_path):
    unstarted = {"name": "late", "state": {"waiting": {}}}
    add_pod(cluster, "statefulset/timeline", running("prometheus"), crashing("grafana"), unstarted)
    (tmp_path / "timeline-0.grafana.previous").write_text("before\n")
    shown = cluster.run("logs", "timeline", "-n1").stdout
    assert shown == "[timeline-0/prometheus] \t... 3 more\n[timeline-0/grafana] \t... 3 more\n"
    assert cluster.run("logs", "timeline", "--previous").stdout == "before\n"
    add_pod(cluster, "statefulset/metastore", crashing("metastore") | {"state": {"terminated": {}}})
    assert "Caused by" in cluster.run("logs", "metastore", "--previous").stdout
    assert "no container named late" in cluster.run("logs", "timeline", "--container=late", status=1).stderr
    assert "has started" in cluster.run("logs", "gateway", status=1).stderr
    assert "superset, timeline, gateway, spark1" in cluster.run("logs", "ranger", status=2).stderr
    assert (
        "Forbidden" in cluster.run("logs", "timeline", "-f", fault="logs echo Forbidden >&2; exit 1", status=1).stderr
    )
    assert cluster.run("logs", "timeline", "-f", "--container=grafana", fault="logs printf last").stdout == "last\n"


def test_following_hides_a_secret_that_comes_in_two_pieces(cluster, tmp_path):
    add_pod(cluster, "statefulset/metastore", running("metastore"))
    log, out = tmp_path / "metastore-0.metastore.log", tmp_path / "out"
    log.write_text("first\nkey awesome")
    with (
        out.open("w") as output,
        Background("stack", "logs", "metastore", "-f", stdout=output, **cluster.options()) as run,
    ):
        run.wait_for(lambda: "first" in out.read_text())
        with log.open("a") as end:
            end.write("secret\n")
        run.wait_for(lambda: out.read_text() == "first\nkey ***\n")
        run.interrupt()


# ---- Restarting


def test_restart_replaces_the_component_and_nothing_else(cluster, tmp_path):
    mr3 = cluster.start_mr3(workers=2)
    before = cluster.live()
    cluster.run("restart", "gateway")
    assert "rollout restart statefulset/apache " in (tmp_path / "calls").read_text() and cluster.live() == before
    cluster.run("restart", "workers")
    assert before.keys() - cluster.live().keys() == {"pod/mr3worker-0", "pod/mr3worker-1"}
    cluster.run("restart", "spark1")
    assert "status" not in cluster.live()["pod/spark1"]
    cluster.run("restart", "hive")
    live = cluster.live()
    assert before.keys() - live.keys() == mr3
    assert "status" not in live["deployment/hiveserver2"] and "status" in live["statefulset/metastore"]


def test_restart_does_not_apply_a_changed_configuration(cluster, tmp_path):
    before = cluster.live()
    write_config(tmp_path, {"driver.resources.cpu": 1})
    for words in ["spark1"], ["spark"], ["metastore", "--wait"]:
        assert "run mr3ctl stack apply first" in cluster.run("restart", *words, status=1).stderr
    assert cluster.live() == before and "rollout" not in (tmp_path / "calls").read_text()

"""`stack apply`, `diff`, `status` and `delete`, with a mock. A real cluster is in tests/long/test_kubernetes.py."""

import json

import pytest
from support.harness.product import mr3ctl
from support.harness.stack import files_of, generate, write_config
from support.mocks.cluster import MockCluster

DATA = {"persistentvolume/workdir-pv-hivemr3", "persistentvolumeclaim/workdir-pvc"}


@pytest.fixture
def cluster(tmp_path):
    return MockCluster(tmp_path)


def details(cluster):
    parts = json.loads(cluster.run("status", "--json", status=1).stdout)["parts"]
    return {part["name"]: f"{part['state']}: {part['detail']}" for part in parts if part["state"] != "ready"}


def test_objects_go_through_standard_input_to_the_named_context(cluster, tmp_path):
    assert "create statefulset/metastore\n" in cluster.run("diff", status=1).stdout
    assert set(details(cluster).values()) == {"missing: "}
    assert not (tmp_path / "mr3ctl.secrets.json").exists()

    result = cluster.run("apply", "--verbose")
    assert "Using context mock (https://mock.invalid), namespace hivemr3 and mr3ctl.yaml" in result.stderr
    calls = [call for call in (tmp_path / "calls").read_text().splitlines() if not call.startswith("config")]
    assert all("--context=mock --namespace=hivemr3" in call for call in calls)
    assert list(cluster.live().values()) == list(generate(tmp_path).values())
    assert json.loads(cluster.run("diff", "--json").stdout) == {"differs": False, "diff": ""}


def test_status_says_why_a_part_is_not_ready(cluster, tmp_path):
    assert "statefulset/metastore is not ready" in cluster.run("apply", "--wait", "--timeout=0", status=1).stderr
    cluster.start_mr3()
    cluster.make_ready()
    assert "The Pods are ready" in cluster.run("apply", "--wait", "--no-statement").stderr
    password = json.loads((tmp_path / "mr3ctl.secrets.json").read_text())["grafanaPassword"]
    shown = cluster.run("status", "--show-secrets", "--no-statement").stdout
    assert f"http://orange1:8080/grafana/  (admin, {password})" in shown

    failed = {
        "state": {"running": {}},
        "restartCount": 1,
        "lastState": {"terminated": {"reason": "OOMKilled", "exitCode": 137}},
    }
    pods = {
        "metastore": {
            "initContainerStatuses": [{"name": "i", "state": {"waiting": {"reason": "R", "message": "a\nb"}}}]
        },
        "timeline": {"containerStatuses": [{"ready": True}, {"name": "c", **failed}]},
        "supersetbi": {"conditions": [{"type": "PodScheduled", "status": "False", "reason": "Unschedulable"}]},
        "apache": {"conditions": [{"type": "Ready", "status": "True"}]},
    }
    with cluster.edit() as live:
        for app, status in pods.items():
            metadata = {"name": f"{app}-0", "labels": {"hivemr3_app": app}}
            live[f"pod/{app}-0"] = {"kind": "Pod", "metadata": metadata, "status": status}
            live[f"statefulset/{app.removesuffix('bi')}"]["status"] = {}
        quota = {"type": "ReplicaFailure", "status": "True", "reason": "FailedCreate", "message": "over quota"}
        live["deployment/hiveserver2"]["status"] = {"conditions": [quota]}
        live["pod/spark1"]["status"] = {}
        live["persistentvolumeclaim/workdir-pvc"]["status"] = {}
        live["configmap/theirs"] = {"kind": "ConfigMap", "metadata": {"name": "theirs"}, "data": {"nul": "\0"}}
    assert details(cluster) == {
        "statefulset/metastore": "not ready: 0 of 1; metastore-0: container i: R, a",
        "statefulset/timeline": "not ready: 0 of 1; timeline-0: container c: running, but not ready; "
        "it ended with status 137 (OOMKilled: it needs more memory)",
        "statefulset/superset": "not ready: 0 of 1; supersetbi-0: Unschedulable",
        "statefulset/apache": "not ready: 0 of 1; the rollout is under way",
        "deployment/hiveserver2": "not ready: 0 of 1; FailedCreate, over quota",
        "pod/spark1": "not ready: spark1: waiting for a node",
        "persistentvolumeclaim/workdir-pvc": "not ready: it is not bound to a volume",
    }


def test_a_change_replaces_what_it_makes_stale(cluster, tmp_path):
    cluster.run("apply")
    mr3 = cluster.start_mr3()
    write_config(tmp_path, {"worker.numMaxWorkers": 5, "metastore.password": "New", "superset.supersetEnabled": False})
    lines = set(cluster.run("diff", status=1).stdout.splitlines())
    assert {"change secret/metastore-secret", "replace pod/mr3worker-0", "delete statefulset/superset"} <= lines
    assert "diff configmap/hivemr3-conf-configmap" in lines and not [line for line in lines if "diff secret/" in line]
    assert details(cluster)["pod/mr3worker-0"].startswith("stale")
    cluster.run("apply")
    assert not cluster.live().keys() & {*mr3, "statefulset/superset"}
    cluster.run("diff")


def test_the_users_own_diff_program_does_not_decide_what_differs(cluster):
    cluster.run("apply")
    mr3ctl("stack", "diff", **cluster.options("diff printf %s $KUBECTL_EXTERNAL_DIFF", KUBECTL_EXTERNAL_DIFF="chatty"))


def test_a_change_that_the_server_refuses_is_not_half_applied(cluster, tmp_path):
    cluster.run("apply")
    before = cluster.live()
    write_config(tmp_path, {"metastore.password": "New"})
    assert "immutable" in cluster.run("apply", fault="rehearse echo immutable >&2; exit 1", status=1).stderr
    assert cluster.live() == before


def test_what_we_did_not_make_is_neither_taken_over_nor_deleted(cluster, tmp_path):
    with cluster.edit() as live:
        live["configmap/env-configmap"] = {"kind": "ConfigMap", "metadata": {"name": "env-configmap"}}
        live["pod/mr3worker-1"] = {"kind": "Pod", "metadata": {"name": "mr3worker-1"}}
    assert "did not make configmap/env-configmap, pod/mr3worker-1" in cluster.run("apply", status=1).stderr
    cluster.run("delete", "--delete-data")
    assert cluster.live() == live
    cluster.run("apply", "--force")
    (tmp_path / "mr3ctl.secrets.json").unlink()
    assert "other generated secrets" in cluster.run("status", status=1).stderr
    assert "other generated secrets" in cluster.run("apply", status=1).stderr


def test_delete_keeps_the_data_and_nothing_is_applied_to_what_is_going(cluster):
    cluster.run("apply")
    cluster.start_mr3()
    assert "pod/mr3worker-0" in json.loads(cluster.run("delete", "--json").stdout)["deleted"]
    assert cluster.live().keys() == {"namespace/hivemr3", *DATA}
    with cluster.edit() as live:
        live["persistentvolumeclaim/workdir-pvc"]["metadata"]["finalizers"] = ["kubernetes.io/pvc-protection"]
    assert "still there" in cluster.run("delete", "--delete-data", "--timeout=0", status=1).stderr
    assert "workdir-pvc is being deleted" in cluster.run("apply", status=1).stderr
    assert cluster.live().keys() == {"namespace/hivemr3", "persistentvolumeclaim/workdir-pvc"}


def test_sparks_master_is_shown_replaced_and_deleted(cluster, tmp_path):
    def start():
        with cluster.edit() as live:
            number = files_of(live["secret/client-am-config-spark"])["MR3_APPLICATION_ID_TIMESTAMP"]
            name = f"mr3master-spark-{number}-0"
            live[f"deployment/{name}"] = {"kind": "Deployment", "metadata": {"name": name}, "spec": {"template": {}}}
        return f"deployment/{name}"

    cluster.run("apply")
    hive, master = cluster.start_mr3(), start()
    assert details(cluster)[master].startswith("not ready")
    write_config(tmp_path, {"sparkmr3.numMaxWorkers": 2})
    assert details(cluster)[master].startswith("stale")
    cluster.run("apply")
    assert master not in cluster.live() and cluster.live().keys() >= hive
    start()
    cluster.run("delete")
    assert cluster.live().keys() == {"namespace/hivemr3", *DATA}


def test_the_volume_is_freed_of_our_jobs_but_not_of_other_peoples_pods(cluster):
    def pod(name, claim, **metadata):
        spec = {"nodeName": "node", "volumes": [{"persistentVolumeClaim": {"claimName": claim}}]}
        return {"kind": "Pod", "metadata": {"name": name, **metadata}, "spec": spec}

    cluster.run("apply")
    with cluster.edit() as live:
        for job, claim in ("gen", "workdir-pvc"), ("elsewhere", "other"):
            owner = [{"kind": "Job", "name": job}]
            live[f"job/{job}"] = {"kind": "Job", "metadata": {"name": job}}
            live[f"secret/{job}"] = {"kind": "Secret", "metadata": {"name": job, "labels": {"mr3ctl-gen": job}}}
            live[f"pod/{job}-1"] = pod(f"{job}-1", claim, labels={"mr3ctl-gen": job}, ownerReferences=owner)
        live["pod/theirs"] = pod("theirs", "workdir-pvc")
    assert "held by pod/theirs" in cluster.run("delete", "--delete-data", status=1).stderr
    assert cluster.live() == live
    cluster.run("delete")
    with cluster.edit() as live:
        assert {"job/gen", "pod/gen-1"} <= live.keys()
        del live["pod/theirs"]
    cluster.run("delete", "--delete-data")
    assert cluster.live().keys() == {"namespace/hivemr3", "job/elsewhere", "pod/elsewhere-1", "secret/elsewhere"}


@pytest.mark.parametrize(("claim", "left"), [("workdir-pvc", set()), ("other", {"cronjob/cron"})])
def test_a_schedule_goes_with_the_volume_that_it_needs_and_never_loses_its_secret(cluster, claim, left):
    def scheduled(kind, name, owner, spec):
        metadata = {"name": name, "labels": {"mr3ctl-run": "scheduled"}, "ownerReferences": owner}
        return {"kind": kind, "metadata": metadata, "spec": spec}

    def mounting(name):
        return {"volumes": [{"persistentVolumeClaim": {"claimName": name}}]}

    cluster.run("apply")
    with cluster.edit() as live:
        template = {"jobTemplate": {"spec": {"template": {"spec": mounting(claim)}}}}
        live["cronjob/cron"] = scheduled("CronJob", "cron", [], template)
        live["secret/cron"] = scheduled("Secret", "cron", [{"kind": "CronJob", "name": "cron"}], {})
        live["pod/old"] = scheduled("Pod", "old", [{"kind": "Job", "name": "old"}], mounting("workdir-pvc"))
    cluster.run("delete", "--delete-data")
    # Kubernetes itself removes the Secret after its owner, which the mock does not.
    assert cluster.live().keys() == {"namespace/hivemr3", "secret/cron", *left}


def test_a_server_that_stays_open_does_not_lose_its_load_balancer_unasked(cluster, tmp_path):
    cluster.run("apply")
    before = cluster.live()
    write_config(tmp_path, {"basics.loadBalancerSourceRanges": None})
    assert "service/apache would lose its load balancer" in cluster.run("apply", status=1).stderr
    assert cluster.live() == before
    cluster.run("apply", "--force")
    assert cluster.live()["service/apache"]["spec"]["type"] == "ClusterIP"


def test_an_empty_namespace_is_not_taken_for_the_contexts_own(cluster, tmp_path):
    write_config(tmp_path, {"basics.namespace": ""})
    assert "basics.namespace" in cluster.run("delete", status=2).stderr
    assert not (tmp_path / "calls").exists()

"""The stack against a real API server and controllers. No Pod runs, and the tests make MR3's objects."""

import copy
import json

import pytest
from support.harness.faults import FaultyServer
from support.harness.product import free_port
from support.harness.stack import VARIANTS, files_of, generate, write_config
from support.servers.kubernetes import kubernetes, wait_until

KINDS = "deployments,statefulsets,pods,services,configmaps,secrets,networkpolicies,roles,serviceaccounts,pvc"


@pytest.fixture(scope="module")
def cluster(tmp_path_factory):
    with kubernetes(tmp_path_factory.mktemp("kubernetes")) as running:
        yield running


class Deployment:
    """The example in a namespace of its own."""

    def __init__(self, cluster, folder, namespace):
        self.cluster, self.folder, self.namespace = cluster, folder, namespace
        self.configure()

    def configure(self, *changes):
        write_config(self.folder, {"basics.namespace": self.namespace}, *changes)

    def run(self, *arguments, **options):
        return self.cluster.mr3ctl("stack", *arguments, cwd=self.folder, **options)

    def kubectl(self, *arguments, **options):
        return self.cluster.kubectl("-n", self.namespace, *arguments, **options)

    def live(self, kinds=KINDS):
        return self.cluster.get(self.namespace, kinds)

    def parts(self, status):
        return {
            part["name"]: part
            for part in json.loads(self.run("status", "--json", "--no-statement", status=status).stdout)["parts"]
        }

    def start_mr3(self, secret, worker):
        """Makes what MR3 would for the settings in the cluster, and returns the names."""
        number = files_of(self.live("secrets")[f"Secret/{secret}"])["MR3_APPLICATION_ID_TIMESTAMP"]
        self.kubectl("create", "deployment", f"mr3master-{number}-0", "--image=none")
        self.kubectl("create", "service", "clusterip", f"service-master-{number}-0", "--clusterip=None")
        self.kubectl("run", worker, "--image=none")
        return {f"Deployment/mr3master-{number}-0", f"Service/service-master-{number}-0", f"Pod/{worker}"}


@pytest.fixture
def stack(cluster, tmp_path, request):
    return Deployment(cluster, tmp_path, f"test-{request.node.location[1]}")


def test_every_variant_is_accepted_strictly_and_again_once_its_claim_is_bound(cluster, tmp_path):
    for name, changes in VARIANTS.items():
        changes = json.loads(json.dumps(changes).replace(".hivemr3.", f".{name}."))
        objects = generate(tmp_path / name, changes, {"basics.namespace": name})
        files = [f"--filename={path}" for path in sorted((tmp_path / name).glob("[rs]*.yaml"))]
        made = cluster.kubectl("apply", "--validate=strict", *files)
        assert made.stdout.count(" created\n") == len(objects) and made.stderr == ""
        if f"PersistentVolume/workdir-pv-{name}" in objects:
            cluster.kubectl(
                "wait", "-n", name, "pvc/workdir-pvc", "--for=jsonpath={.status.phase}=Bound", "--timeout=2m"
            )
        cluster.kubectl("apply", "--validate=strict", files[0])
        cluster.mr3ctl("stack", "apply", cwd=tmp_path / name)
        cluster.mr3ctl("stack", "diff", cwd=tmp_path / name)


def test_a_hiveserver2_that_another_tool_opened_is_closed(stack):
    stack.run("apply")
    opened = {"spec": {"type": "LoadBalancer", "externalIPs": ["192.0.2.1"]}}
    stack.kubectl("patch", "service/hiveserver2", "--patch", json.dumps(opened))
    stack.run("apply")
    spec = stack.live("services")["Service/hiveserver2"]["spec"]
    assert spec["type"] == "ClusterIP" and "externalIPs" not in spec and "nodePort" not in spec["ports"][0]
    stack.run("diff")
    wait_until(lambda: len(stack.live("pods")) == 7)
    assert "not running" in stack.cluster.mr3ctl("sql", "-e", "select 1", cwd=stack.folder, status=3).stderr


def test_rights_are_narrow(cluster, stack):
    stack.run("apply")

    def can(account, verb, resource):
        user = f"--as=system:serviceaccount:{stack.namespace}:{account}-service-account"
        answer = stack.kubectl("auth", "can-i", verb, resource, user, check=False).stdout.strip()
        return {"yes": True, "no": False}[answer]

    hive, spark = (
        ["hivemr3-worker-secret", "hivemr3-keytab-secret"],
        ["sparkmr3-worker-secret", "sparkmr3-keytab-secret"],
    )
    readable = {"hive": hive, "master": hive, "worker": hive[:1], "metastore": []}
    readable |= {"spark": spark, "spark-master": spark, "spark-worker": spark[:1]}
    for account, allowed in readable.items():
        secrets = [*hive, *spark, "metastore-secret", "env-secret"]
        assert [name for name in secrets if can(account, "get", f"secret/{name}")] == allowed
        assert not can(account, "list", "secrets")
        assert can(account, "create", "pods") == can(account, "list", "nodes") == (len(allowed) == 2)
        assert can(account, "create", "deployments") == (account in ("hive", "spark"))

    wait_until(lambda: len(stack.live("pods")) == 7)
    level = "pod-security.kubernetes.io/enforce=restricted"
    warnings = cluster.kubectl("label", "--dry-run=server", "namespace", stack.namespace, level).stderr
    assert "apache-0" in warnings and not [
        name for name in ("metastore", "hiveserver2", "timeline") if name in warnings
    ]


def test_wait_runs_out_while_pods_are_pending(stack):
    assert {part["state"] for part in stack.parts(1).values()} == {"missing"}
    result = stack.run("apply", "--wait", "--timeout=1s", status=1)
    assert result.stderr.startswith("Using context loopback (https://127.0.0.1:") and stack.namespace in result.stderr
    assert "statefulset/metastore is not ready" in result.stderr


def test_jobs_with_kerberos_are_accepted_strictly(cluster, stack):
    cluster.kubectl("create", "namespace", stack.namespace)
    login = {"hive.login": {"keytab": "mr3ctl.yaml", "principal": "alice@RED"}}
    stack.configure(VARIANTS["ranger-kerberos-ssl"], login)
    gen = ["tpcds", "gen", "--on=kubernetes", "--location=s3a://bucket/x", "--dry-run", "--json"]
    jobs = json.loads(cluster.mr3ctl(*gen, cwd=stack.folder).stdout)["items"][1:]
    listing = json.dumps({"apiVersion": "v1", "kind": "List", "items": jobs})
    made = cluster.kubectl("create", "--dry-run=server", "--validate=strict", "-f", "-", input=listing)
    assert made.stdout.count(" created") == 3


def test_a_change_replaces_the_mr3_pods_of_its_engine_alone(stack):
    stack.run("apply")
    hive = stack.start_mr3("client-am-config", "mr3worker-ab12-1")
    spark = stack.start_mr3("client-am-config-spark", "mr3executor-cd34-1")
    stack.kubectl("create", "configmap", "mr3conf-configmap-master")
    stack.kubectl("create", "configmap", "users-own")

    def identities():
        return {name: item["metadata"]["uid"] for name, item in stack.live().items()}

    wait_until(lambda: len(stack.live("pods")) == 11)
    before = identities()
    stack.run("apply")
    assert identities() == before

    stack.configure(
        {"worker.numMaxWorkers": 5, "metastore.password": "New-Password", "superset.supersetEnabled": False}
    )
    diff = stack.run("diff", status=1).stdout
    assert "+      <property><name>mr3.k8s.worker.total.max.cpu.cores</name><value>20<" in diff
    assert "change secret/metastore-secret" in diff and "delete statefulset/superset" in diff
    assert "replace pod/mr3worker-ab12-1" in diff and "mr3executor" not in diff
    assert "New-Password" not in diff and "TmV3LVBhc3N3b3Jk" not in diff
    stale = {name for name, part in stack.parts(1).items() if part["state"] == "stale"}
    assert {
        "pod/mr3worker-ab12-1",
        "deployment/hiveserver2",
        "statefulset/superset",
    } <= stale and "pod/spark1" not in stale

    stack.run("apply")
    after = identities()
    assert not after.keys() & {*hive, "StatefulSet/superset", "Secret/superset-secret"}
    assert all(after[name] == before[name] for name in [*spark, "Pod/spark1", "ConfigMap/mr3conf-configmap-master"])
    stack.run("diff")

    stack.configure({"worker.numMaxWorkers": 5, "sparkmr3.numMaxWorkers": 2})
    stack.run("apply")
    last = identities()
    assert not last.keys() & spark and last["Pod/spark1"] != before["Pod/spark1"] and "ConfigMap/users-own" in last


def test_a_master_left_behind_by_plain_kubectl_is_found(stack):
    stack.run("apply")
    hive = stack.start_mr3("client-am-config", "mr3worker-ab12-1")
    stack.configure({"config.hive": {"hive.stats.autogather": False}})
    stack.run("generate")
    stack.kubectl("apply", "--server-side", "--force-conflicts", "-f", stack.folder / "run.yaml")
    assert stack.parts(1)["pod/mr3worker-ab12-1"]["state"] == "stale"
    stack.run("apply")
    assert not stack.live().keys() & hive


def test_a_change_that_the_server_refuses_stops_nothing(stack):
    stack.run("apply")
    hive = stack.start_mr3("client-am-config", "mr3worker-ab12-1")
    stack.configure({"worker.numMaxWorkers": 5, "basics.createPersistentVolume.nfs.path": "/elsewhere"})
    assert "immutable" in stack.run("apply", status=1).stderr
    assert stack.live().keys() >= {*hive, "Deployment/hiveserver2"}


def test_a_refused_change_that_would_stop_nothing_is_not_half_applied(stack):
    stack.run("apply")
    stack.configure({"metastore.password": "New", "basics.createPersistentVolume.nfs.path": "/elsewhere"})
    assert "immutable" in stack.run("apply", status=1).stderr
    stack.configure()
    stack.run("diff")


def test_a_configmap_is_as_large_as_the_server_allows(stack):
    stack.configure({"config.hive": {"large": "x" * 990_000}})
    stack.run("apply")
    stack.configure({"config.hive": {"large": "x" * 1_030_000}})
    assert "Kubernetes allows 1 MiB" in stack.run("apply", status=2).stderr


def test_delete_keeps_the_data_and_other_stacks(cluster, stack, tmp_path):
    other = Deployment(cluster, tmp_path / "other", f"{stack.namespace}-other")
    stack.run("apply")
    other.run("apply")
    stack.start_mr3("client-am-config", "mr3worker-ab12-1")
    stack.kubectl("create", "configmap", "users-own")
    stack.run("delete")
    left = {"PersistentVolumeClaim/workdir-pvc", "ConfigMap/users-own", "ServiceAccount/default"}
    wait_until(lambda: stack.live().keys() == left)
    volume = f"PersistentVolume/workdir-pv-{stack.namespace}"
    assert volume in stack.live("pv") and f"ClusterRole/node-reader-{stack.namespace}" not in stack.live("clusterroles")
    other.run("diff")

    stack.run("apply")
    stack.run("delete", "--delete-data")
    assert not {volume, "PersistentVolumeClaim/workdir-pvc"} & stack.live("pv,pvc").keys()
    assert json.loads(stack.run("delete", "--json").stdout) == {"deleted": []}


def test_what_we_did_not_make_is_not_taken_over(cluster, stack):
    cluster.kubectl("create", "namespace", stack.namespace)
    stack.kubectl("create", "configmap", "env-configmap", "--from-literal=env.sh=mine")
    stack.kubectl("create", "deployment", "mr3master-1234-0", "--image=none")
    errors = stack.run("apply", status=1).stderr
    assert "configmap/env-configmap" in errors and "deployment/mr3master-1234-0" in errors
    stack.run("delete")
    assert stack.live()["ConfigMap/env-configmap"]["data"] == {"env.sh": "mine"}
    assert "Deployment/mr3master-1234-0" in stack.live()

    stack.run("apply", "--force")
    (stack.folder / "mr3ctl.secrets.json").unlink()
    assert "other generated secrets" in stack.run("apply", status=1).stderr


def test_a_cluster_that_is_down_or_refuses_the_login(cluster, stack):
    down, refused = copy.deepcopy(cluster.config), copy.deepcopy(cluster.config)
    down["clusters"][0]["cluster"]["server"] = f"https://127.0.0.1:{free_port()}"
    refused["users"][0]["user"]["token"] = "expired"
    for config, words in [(down, "cannot reach"), (refused, "refused the login")]:
        (stack.folder / "kubeconfig").write_text(json.dumps(config))
        assert words in stack.run("status", "--kubeconfig", "kubeconfig", status=3).stderr
    for fault in ("hangs", "dies"):
        with FaultyServer(fault) as server:
            down["clusters"][0]["cluster"]["server"] = f"https://127.0.0.1:{server.port}"
            (stack.folder / "kubeconfig").write_text(json.dumps(down))
            stack.run("status", "--kubeconfig", "kubeconfig", "--kubectl-timeout=15s", status=3)
    assert "--context" in stack.run("apply", "--context", "absent", status=2).stderr
    assert "install kubectl" in stack.run("apply", env={"PATH": stack.folder}, status=2).stderr

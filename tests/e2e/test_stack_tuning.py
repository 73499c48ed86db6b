"""The keys that fit a stack to its cluster, and `patches` for all that has no key."""

import json
import socket
import subprocess

import pytest
from support.harness.product import mr3ctl
from support.harness.stack import DATA, VARIANTS, files_of, generate, pod_of, read_lines, read_site, write_config

OPERATED = VARIANTS["operated"]
CONF = "ConfigMap/hivemr3-conf-configmap"


@pytest.fixture(scope="module")
def operated(tmp_path_factory):
    return generate(tmp_path_factory.mktemp("stack"), OPERATED)


def site(objects, name="hive-site.xml", holder=CONF):
    return read_site(objects[holder]["data"][name])


def container(objects, name):
    return pod_of(objects[name])["spec"]["containers"][-1]


def test_labels_annotations_and_the_priority_class_reach_everything(operated):
    pods = [pod_of(item) for item in operated.values() if pod_of(item)]
    for item in [*pods, *(item for item in operated.values() if item["kind"] != "Namespace")]:
        assert OPERATED["basics.labels"].items() <= item["metadata"]["labels"].items()
        assert OPERATED["basics.annotations"].items() <= item["metadata"]["annotations"].items()
    assert {pod["spec"]["priorityClassName"] for pod in pods} == {"servers"}
    assert site(operated, "mr3-site.xml")["mr3.k8s.master.pod.additional.labels"] == "hivemr3_aux=prometheus,team=data"


def test_what_holds_data_is_marked_to_be_kept(operated):
    kept = {item["kind"] for item in operated.values() if "helm.sh/resource-policy" in item["metadata"]["annotations"]}
    assert kept == {"Namespace", "PersistentVolume", "PersistentVolumeClaim"}


def test_hive_knows_each_of_several_metastores(operated):
    workload, service = operated["StatefulSet/hivemr3-metastore"], operated["Service/metastore"]
    assert workload["spec"]["replicas"] == 2 and service["spec"]["publishNotReadyAddresses"] is False
    assert "PodDisruptionBudget/metastore" in operated
    domain = f"{workload['spec']['serviceName']}.hivemr3.svc.cluster.local:{service['spec']['ports'][0]['port']}"
    expected = [f"thrift://{workload['metadata']['name']}-{index}.{domain}" for index in range(2)]
    assert site(operated)["hive.metastore.uris"].split(",")[1:] == expected


def test_only_hiveserver2_gets_the_bind_password(operated):
    password = OPERATED["hive.ldap"]["bindPassword"]
    assert [name for name, item in operated.items() if "b1nd" in str([item, files_of(item)])] == ["Secret/ldap-secret"]
    assert files_of(operated["Secret/ldap-secret"]) == {"LDAP_BIND_PASSWORD": password}
    users = [name for name, item in operated.items() if "ldap-secret" in str(item) and item["kind"] != "Secret"]
    assert users == ["Deployment/hivemr3-hiveserver2"]
    assert "LDAP" not in operated[CONF]["data"]["mr3-site.xml"]
    assert site(operated)["hive.server2.authentication.ldap.groupFilter"] == "analysts,R&D"


def test_a_mounted_driver_replaces_the_download(operated, tmp_path):
    metastore = container(operated, "StatefulSet/hivemr3-metastore")
    mount = {"name": "work-dir", "mountPath": "/opt/mr3-run/lib", "subPath": "lib", "readOnly": True}
    assert mount in metastore["volumeMounts"]
    assert {"name": "WGETRC", "value": "/opt/mr3-run/conf/wgetrc"} in metastore["env"]
    # A server that never answers is what a firewall that drops packets looks like. wget's own limit is 5 hours.
    (tmp_path / "wgetrc").write_text(operated[f"{CONF}-metastore"]["data"]["wgetrc"])
    with socket.create_server(("127.0.0.1", 0)) as silent:
        command = ["/usr/bin/wget", "-q", f"http://127.0.0.1:{silent.getsockname()[1]}/driver"]
        assert subprocess.run(command, env={"WGETRC": tmp_path / "wgetrc"}, cwd=tmp_path, timeout=30).returncode == 4

    changes = {"metastore.jdbcDriver": {"hostPath": "/opt/jdbc"}, "ranger.jdbcDriver": "lib/pg.jar"}
    objects = generate(tmp_path, VARIANTS["ranger-alone"], changes)
    volume = pod_of(objects["StatefulSet/metastore"])["spec"]["volumes"][-1]
    assert volume["hostPath"]["path"] == "/opt/jdbc"
    assert container(objects, "StatefulSet/metastore")["volumeMounts"][-1]["name"] == volume["name"]
    properties = read_lines(files_of(objects["Secret/ranger-keytab-secret"])["install.properties"])
    assert properties["SQL_CONNECTOR_JAR"] == "/opt/mr3-run/ranger/work-dir/lib/pg.jar"
    assert "WGETRC" not in str(generate(tmp_path))


def test_mr3_2_5_differs_from_2_4_in_its_image_alone(operated, tmp_path):
    assert container(operated, "Deployment/hivemr3-hiveserver2")["image"] == "mr3project/hive:4.0.0.mr3.2.5"
    image = {"docker.image": "hive:mine"}
    assert generate(tmp_path, OPERATED, image) == generate(tmp_path, OPERATED, image, {"basics.mr3Version": 2.4})


@pytest.mark.parametrize(
    ("version", "key", "image", "found"),
    [
        (4, "image", "mr3project/hive:3.1.3.mr3.2.4", "3.1"),
        (3, "image", "registry.example:5000/mr3/hive4:4.0.0", "4.0"),
        (4, "containerWorkerImage", "mr3project/hive:4.2.0.mr3.3.0", "4.2"),
        (4, "image", "mr3project/hive:4.0.1.mr3.2.4", None),
        (4, "image", "hive.example/warehouse:3.1.0", None),
    ],
)
def test_an_image_of_another_hive_gets_a_warning(tmp_path, version, key, image, found):
    write_config(tmp_path, {"basics.hiveVersion": version, f"docker.{key}": image})
    warnings = json.loads(mr3ctl("stack", "validate", "--json", cwd=tmp_path).stdout)["warnings"]
    about_images = [warning.split(",")[0] for warning in warnings if warning.startswith("docker.")]
    assert about_images == ([f"docker.{key} looks like Hive {found}"] if found else [])


# ---- Patches


def patch_of_pod(spec, kind="Deployment", name="hiveserver2"):
    return {"kind": kind, "name": name, "patch": {"spec": {"template": {"spec": spec}}}}


def test_a_patch_changes_its_object_alone_and_counts_in_the_totals(tmp_path):
    before = generate(tmp_path)
    sizes = {"name": "hiveserver2", "resources": {"requests": {"cpu": "500m", "memory": "3Gi"}}}
    volume = {"name": "extra", "secret": {"secretName": "not-ours"}}
    after = generate(
        tmp_path, {"patches": [patch_of_pod({"containers": [sizes]}), patch_of_pod({"volumes": [volume]})]}
    )
    assert [name for name in before if before[name] != after[name]] == ["Deployment/hiveserver2"]
    old, new = (container(objects, "Deployment/hiveserver2") for objects in (before, after))
    assert new == old | {"resources": old["resources"] | sizes["resources"]}
    assert pod_of(after["Deployment/hiveserver2"])["spec"]["volumes"][-1] == volume
    requests = json.loads(mr3ctl("stack", "validate", "--json", cwd=tmp_path).stdout)["requests"]
    assert {"name": "hiveserver2", "pods": 1, "cpu": 0.5, "memory_mb": 3072} in requests


def test_a_patch_of_settings_restarts_what_reads_them(tmp_path):
    before = generate(tmp_path)
    patches = [
        {"kind": "ConfigMap", "name": "hivemr3-conf-configmap", "patch": {"data": {"mine.xml": "<a/>"}}},
        {"kind": "Secret", "name": "metastore-secret", "patch": {"stringData": {"MORE": "é"}}},
    ]
    after = generate(tmp_path, {"patches": patches})
    assert files_of(after["Secret/metastore-secret"]).keys() == {"METASTORE_DB_PASSWORD", "MORE"}
    assert files_of(before["Secret/client-am-config"]) != files_of(after["Secret/client-am-config"])
    for name in ("Deployment/hiveserver2", "StatefulSet/metastore"):
        assert pod_of(before[name]) != pod_of(after[name])


def test_a_patchs_values_keep_the_types_that_yaml_gives_them(tmp_path):
    values = "{a: 0440, b: '0440', c: true, d: 'true', e: no, f: 1.5, g: 10Gi, h: [], i: {}, <<: {j: ''}}"
    patches = f"patches: [{{kind: Namespace, name: hivemr3, patch: {{spec: {values}}}}}]\n"
    (tmp_path / "mr3ctl.yaml").write_text((DATA / "cluster.yaml").read_text() + patches)
    spec = json.loads(mr3ctl("stack", "generate", "--out=-", "--json", cwd=tmp_path).stdout)["items"][0]["spec"]
    assert spec == dict(a=0o440, b="0440", c=True, d="true", e="no", f=1.5, g="10Gi", h=[], i={}, j="")

    endless = "patches: [{kind: Namespace, name: hivemr3, patch: &p {a: *p, b: *p}}]\n"
    (tmp_path / "mr3ctl.yaml").write_text((DATA / "cluster.yaml").read_text() + endless)
    assert "nested more than 32 deep" in mr3ctl("stack", "validate", cwd=tmp_path, status=2).stderr


def test_every_patch_that_matches_nothing_is_an_error(tmp_path):
    service = {"kind": "Service", "name": "hiveserver2"}
    cases = [
        (patch_of_pod({}, name="hiveserver"), "name: the stack has no Deployment hiveserver; it has hiveserver2, "),
        (patch_of_pod({}, kind="deployment"), "kind: the stack has no deployment; it has Namespace, "),
        (patch_of_pod({"containers": [{"name": "hive"}]}), "patch: spec.template.spec.containers[hive]: there is no"),
        (patch_of_pod({"afinity": None}), "patch: spec.template.spec.afinity: there is nothing to remove"),
        (service | {"patch": {"metadata": {"name": "other"}}}, "patch: a patch cannot change"),
        (service | {"patch": {"metadata": {"labels": None}}}, "patch: a patch cannot change"),
        (service | {"patch": {"metadata": {"labels": {"a": 1}}}}, "patch: metadata.labels.a: this must be text"),
    ]
    write_config(tmp_path, {"patches": [patch for patch, _ in cases]})
    errors = mr3ctl("stack", "generate", cwd=tmp_path, status=2).stderr
    for index, (_, words) in enumerate(cases):
        assert f": patches[{index}].{words}" in errors
    assert not (tmp_path / "run.yaml").exists()

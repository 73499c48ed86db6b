"""`stack generate`: its files, the files inside them, and what each option does."""

import ast
import base64
import configparser
import ctypes
import hashlib
import json
import re
import stat
import subprocess
from xml.etree import ElementTree

import pytest
import yaml
from support.harness.product import mr3ctl
from support.harness.stack import (
    DATA,
    VARIANTS,
    files_of,
    generate,
    pod_of,
    read_lines,
    read_shell,
    read_site,
    read_with_java,
    write_config,
)

CONF = "ConfigMap/hivemr3-conf-configmap"


def site(objects, name, holder=CONF):
    return read_site(files_of(objects[holder])[name])


def env(objects, holder="ConfigMap/env-configmap"):
    return read_shell(*files_of(objects[holder]).values())


def pods(objects):
    return {name: pod_of(item) for name, item in objects.items() if pod_of(item)}


def generated_secrets(folder):
    return json.loads((folder / "mr3ctl.secrets.json").read_text())


@pytest.fixture(scope="module")
def stacks(tmp_path_factory):
    return {name: generate(tmp_path_factory.mktemp("stack"), changes) for name, changes in VARIANTS.items()}


# ---- The output files


def test_the_same_input_gives_the_same_private_files(tmp_path):
    write_config(tmp_path)
    for out in "ab":
        mr3ctl("stack", "generate", "--out", out, cwd=tmp_path)
    (tmp_path / "a" / "run.yaml").chmod(0o644)
    mr3ctl("stack", "generate", "--config", tmp_path / "mr3ctl.yaml", "--out", tmp_path / "a")
    for name in ("run.yaml", "spark1.yaml"):
        assert len({(tmp_path / out / name).read_bytes() for out in "ab"}) == 1
    for path in [*tmp_path.glob("*/*"), tmp_path / "mr3ctl.secrets.json"]:
        assert stat.S_IMODE(path.stat().st_mode) == 0o600
    assert len(list(tmp_path.glob("mr3ctl.*"))) == 2


def test_only_the_unedited_files_of_removed_drivers_go(tmp_path):
    generate(tmp_path, {"spark": None, "driver.name": ["spark1", "gone", "no", "edited", "linked"]})
    (tmp_path / "edited.yaml").write_text((tmp_path / "edited.yaml").read_text() + "# mine\n")
    (tmp_path / "linked.yaml").rename(tmp_path / "renamed.yaml")
    (tmp_path / "linked.yaml").symlink_to("renamed.yaml")
    (tmp_path / "backup.yaml").write_bytes((tmp_path / "run.yaml").read_bytes())
    mr3ctl("stack", "client-config", "--for=trino", "--out=trino.yaml", cwd=tmp_path)
    before = {path.name for path in tmp_path.iterdir()}
    write_config(tmp_path)
    assert "Removed ./gone.yaml" in mr3ctl("stack", "generate", cwd=tmp_path).stderr
    assert before - {path.name for path in tmp_path.iterdir()} == {"gone.yaml", "no.yaml"}


def test_a_file_that_we_did_not_write_is_kept(tmp_path):
    write_config(tmp_path)
    (tmp_path / "spark1.yaml").write_text("mine")
    assert "spark1.yaml exists" in mr3ctl("stack", "generate", cwd=tmp_path, status=2).stderr
    assert (tmp_path / "spark1.yaml").read_text() == "mine" and not (tmp_path / "run.yaml").exists()


@pytest.mark.parametrize(
    ("flags", "name"), [(["generate"], "run.yaml"), (["client-config", "--for=impala", "--out=a.xml"], "a.xml")]
)
def test_an_edited_file_or_a_link_is_kept(tmp_path, flags, name):
    write_config(tmp_path)
    path = tmp_path / name
    path.touch()
    mr3ctl("stack", *flags, cwd=tmp_path)
    edited = path.read_text() + "mine\n"
    path.write_text(edited)
    assert f"{name} exists" in mr3ctl("stack", *flags, cwd=tmp_path, status=2).stderr
    assert path.read_text() == edited

    path.unlink()
    path.symlink_to("absent")
    assert f"{name} exists" in mr3ctl("stack", *flags, cwd=tmp_path, status=2).stderr and path.is_symlink()


@pytest.mark.parametrize(("text", "words"), [('{"version": 2}', "newer"), ('{"version": 1, "gate', "restore")])
def test_a_secrets_file_that_cannot_be_used_is_not_replaced(tmp_path, text, words):
    write_config(tmp_path)
    (tmp_path / "mr3ctl.secrets.json").write_text(text)
    assert words in mr3ctl("stack", "generate", cwd=tmp_path, status=2).stderr
    assert (tmp_path / "mr3ctl.secrets.json").read_text() == text


@pytest.mark.parametrize(
    ("changes", "rolled"),
    [
        ({"config.tez": {"tez.counters.max": 7}}, "hiveserver2 hiveserver2-internal timeline"),
        ({"metastore.password": "other"}, "metastore"),
        ({"sparkmr3.numMaxWorkers": 3}, "spark1 timeline"),
        ({"spark.driverNameStr": "spark1"}, "apache"),
        ({"hive.numInstances": 2}, ""),
    ],
)
def test_a_change_rolls_the_pods_that_it_touches(tmp_path, changes, rolled):
    before, after = pods(generate(tmp_path)), pods(generate(tmp_path, changes))
    assert {name.split("/")[1] for name in before if before[name] != after[name]} == set(rolled.split())


def test_a_piped_configuration_must_say_where_its_secrets_go(tmp_path):
    def run(changes, status):
        text = yaml.safe_dump(write_config(tmp_path, changes))
        return mr3ctl("stack", "generate", "--config", "/dev/stdin", cwd=tmp_path, input=text, status=status)

    assert "secret.generatedFile" in run({}, 2).stderr
    run({"secret.generatedFile": str(tmp_path / "kept.json")}, 0)
    assert (tmp_path / "kept.json").exists()


def test_two_namespaces_share_no_name(tmp_path):
    def outside(namespace):
        objects = generate(tmp_path / namespace, {"basics.namespace": namespace})
        return {name for name, item in objects.items() if item["metadata"].get("namespace") != namespace}

    assert len(outside("one")) == 4 and not outside("one") & outside("two")


# ---- Secrets


def test_secrets_are_generated_and_only_in_secrets(tmp_path):
    objects = generate(tmp_path / "a", VARIANTS["ranger-kerberos-ssl"], {"metastore.password": "Db-Pass"})
    generate(tmp_path / "b")
    ours, others = generated_secrets(tmp_path / "a"), generated_secrets(tmp_path / "b")
    del ours["version"]
    assert not set(ours.values()) & set(others.values())

    def holders(secret):
        return {name for name, item in objects.items() if secret in json.dumps([item, files_of(item)])}

    for secret in [*ours.values(), "Db-Pass", "awesomesecret", "MySslPassword123", "rangeradmin1"]:
        assert all(name.startswith("Secret/") for name in holders(secret))
    assert holders("Db-Pass") == {"Secret/metastore-secret"}
    assert [name for name, pod in pods(objects).items() if "metastore-secret" in str(pod)] == ["StatefulSet/metastore"]
    assert holders(ours["grafanaPassword"]) == {"Secret/grafana-secret"}
    keytab = objects["Secret/hivemr3-keytab-secret"]["data"]["hive.keytab"]
    assert base64.b64decode(keytab) == (tmp_path / "a" / "hive.keytab").read_bytes()


def test_solr_gets_the_hash_of_its_generated_password(tmp_path):
    objects = generate(tmp_path, VARIANTS["ranger-alone"])
    security = json.loads(files_of(objects["ConfigMap/ranger-conf-configmap"])["solr-security.json"])
    digest, salt = map(base64.b64decode, security["authentication"]["credentials"]["solr"].split())
    password = generated_secrets(tmp_path)["solrPassword"]
    assert hashlib.sha256(hashlib.sha256(salt + password.encode()).digest()).digest() == digest
    assert password in files_of(objects["Secret/ranger-keytab-secret"])["solr.in.sh"]


# ---- The files inside


def read_krb5(path, monkeypatch):
    monkeypatch.setenv("KRB5_CONFIG", str(path))
    library, context, realm = ctypes.CDLL("libkrb5.so.3"), ctypes.c_void_p(), ctypes.c_char_p()
    assert library.krb5_init_context(ctypes.byref(context)) == 0
    assert library.krb5_get_default_realm(context, ctypes.byref(realm)) == 0
    return realm.value


def read_ini(path):
    parser = configparser.RawConfigParser()
    parser.read_string("[top]\n" + path.read_text())
    return parser["server"]["root_url"]


def test_every_file_parses_with_its_own_reader(stacks, sandbox, tmp_path, monkeypatch):
    readers = {
        r"[A-Z_0-9]+|htpasswd|.*\.(keytab|jks|jceks)|httpd\.conf": lambda path: True,  # see test_stack_servers.py
        r"wgetrc": lambda path: read_lines(path.read_text()),
        r"config\.sh": lambda path: subprocess.run(["bash", "-n", path], check=True),
        r".*\.sh": lambda path: read_shell(path.read_text()),
        r"install\.properties": lambda path: read_lines(path.read_text()),
        r"solr-.*\.xml|solr-managed-schema|.*-default\.xml": lambda path: ElementTree.parse(path),
        r".*\.xml\.append": lambda path: read_site("<configuration>" + path.read_text()),
        r".*\.json": lambda path: json.loads(path.read_text()),
        r".*\.ya?ml": lambda path: yaml.safe_load(path.read_text()),
        r".*\.py": lambda path: ast.parse(path.read_text()),
        r".*\.ini": read_ini,
        r"configs\.env": lambda path: subprocess.run(["duk", path], check=True),
        r"krb5\.conf": lambda path: read_krb5(path, monkeypatch) in (b"PL", b"REALM"),
    }
    files = {file for objects in stacks.values() for item in objects.values() for file in files_of(item).items()}
    for_java = []
    for index, (name, text) in enumerate(sorted(files)):
        path = tmp_path / f"{index}-{name}"
        path.write_text(text)
        reader = next((read for pattern, read in readers.items() if re.fullmatch(pattern, name)), None)
        if reader:
            assert reader(path), name
        else:
            assert re.fullmatch(r".*\.(xml|properties)|.*jgss\.conf|spark-defaults\.conf", name)
            for_java.append(path)
    assert read_with_java(sandbox, for_java).keys() == set(for_java)


# ---- The options


def test_every_pod_has_what_it_refers_to_and_is_probed(stacks):
    for objects in stacks.values():
        for name, pod in pods(objects).items():
            spec = pod["spec"]
            assert (
                spec.get("automountServiceAccountToken") is False
                or f"ServiceAccount/{spec['serviceAccountName']}" in objects
            )
            for volume in spec["volumes"]:
                assert "persistentVolumeClaim" not in volume or "PersistentVolumeClaim/workdir-pvc" in objects
            for container in spec["containers"]:
                assert {mount["name"] for mount in container["volumeMounts"]} <= {v["name"] for v in spec["volumes"]}
                for variable in container.get("env", []):
                    if source := variable.get("valueFrom"):
                        key = source["secretKeyRef"]
                        assert key["key"] in objects[f"Secret/{key['name']}"]["data"]
                ports = {port["name"] for port in container["ports"]}
                for kind in ["startupProbe", "readinessProbe", "livenessProbe"] * (not name.startswith("Pod/")):
                    assert (container[kind].get("httpGet") or container[kind]["tcpSocket"])["port"] in ports


def test_every_site_file_can_be_overridden(tmp_path):
    groups = json.loads((DATA.parents[2] / "conf" / "mr3ctl.schema.json").read_text())["properties"]["config"][
        "properties"
    ]
    changes = {"config": {group: {f"test.{group}": "1"} for group in groups}}
    changes["config"]["hive"]["hive.exec.reducers.max"] = 5
    objects = generate(tmp_path, VARIANTS["ranger-kerberos-ssl"], changes)
    files = [file for item in objects.values() for file in files_of(item).items()]
    assert {group for _, text in files for group in re.findall(r"\btest\.(\w+)[<=]", text)} == set(groups)
    assert not [name for name, text in files if "<property>" in text and "<name>test." not in text]
    assert files_of(objects[CONF])["hive-site.xml"].count("hive.exec.reducers.max<") == 1
    assert site(objects, "hive-site.xml")["hive.exec.reducers.max"] == "5"


def test_ldap_and_ingress(stacks):
    objects = stacks["ingress-ldap"]
    for suffix in ("", "-internal"):
        settings = site(objects, "hive-site.xml", CONF + suffix)
        assert settings["hive.server2.authentication.ldap.baseDN"] == "ou=R&D,dc=example"
        assert settings["hive.server2.authentication.ldap.url"] == "ldaps://ldap.example"
        assert env(objects, f"ConfigMap/env-configmap{suffix}")["HIVE_SERVER2_AUTHENTICATION"] == "LDAP"
    assert objects["Service/apache"]["spec"]["type"] == "ClusterIP"
    assert objects["Ingress/apache-ingress"]["spec"]["tls"] == [{"hosts": ["orange1"], "secretName": "gateway-tls"}]
    assert env(objects, "ConfigMap/env-configmap-spark")["PROXY_BASE"] == "https://orange1"
    assert objects["Service/hiveserver2"]["spec"]["ports"][0].items() >= {"port": 10000, "targetPort": 9852}.items()
    assert "trino" in str(objects["NetworkPolicy/metastore"]["spec"]["ingress"][1])


def test_an_external_metastore(stacks):
    objects = stacks["external-metastore"]
    assert not [name for name in objects if "metastore" in name]
    assert env(objects).items() >= {"HIVE_METASTORE_HOST": "metastore.example", "HIVE_METASTORE_PORT": "9083"}.items()
    assert env(objects, "ConfigMap/env-configmap-spark")["SPARK_METASTORE_HOST"] == "metastore.example"


def test_an_external_metastore_may_have_further_instances(tmp_path):
    fallbacks = {"metastore.fallbackUris": ["thrift://second.example", "thrift://third.example:1"]}
    objects = generate(tmp_path, VARIANTS["external-metastore"], fallbacks)
    uris = read_site(files_of(objects["ConfigMap/hivemr3-conf-configmap"])["hive-site.xml"])["hive.metastore.uris"]
    assert uris.split(",")[1:] == ["thrift://second.example:9083", "thrift://third.example:1"]


def test_volume_modes_and_hdfs(stacks):
    objects = stacks["hdfs-no-volume"]
    assert "workdir-pv" not in json.dumps(objects) and "trustStore=" not in json.dumps(objects)
    settings = site(objects, "hive-site.xml")
    assert settings["hive.exec.scratchdir"] == "hdfs://namenode.example/work"
    assert settings["hive.mr3.dag.additional.credentials.source"] == "hdfs://namenode.example/warehouse"
    assert list(files_of(objects["Secret/timeline-keytab-secret"])) == ["hive-orange1.keytab"]

    objects = stacks["existing-volume"]
    assert not [name for name in objects if name.startswith("PersistentVolume/")]
    claim = objects["PersistentVolumeClaim/workdir-pvc"]["spec"]
    assert claim["selector"] == {"matchLabels": {"use": "hive"}} and "volumeName" not in claim
    assert stacks["example"]["PersistentVolume/workdir-pv-hivemr3"]["spec"] == {
        "capacity": {"storage": "100Gi"},
        "volumeMode": "Filesystem",
        "accessModes": ["ReadWriteMany"],
        "persistentVolumeReclaimPolicy": "Retain",
        "claimRef": {"namespace": "hivemr3", "name": "workdir-pvc"},
        "nfs": {"server": "192.168.10.1", "path": "/home/nfs/hivemr3/orange"},
    }


def test_sizes_and_placement(stacks):
    objects = stacks["cloud"]
    expected = {
        "hive.mr3.all-in-one.containergroup.vcores": "410",
        "hive.mr3.map.task.vcores": "102",
        "hive.llap.io.memory.size": "20Gb",
        "mr3.k8s.worker.total.max.memory.gb": "360",
        "mr3.k8s.worker.total.max.cpu.cores": "41",
        "mr3.am.resource.cpu.cores": "1",
        "mr3.enable.auto.scaling": "true",
        "mr3.k8s.pod.image.pull.secrets": "registry",
        "mr3.k8s.pod.master.toleration.specs": "servers:Exists::NoSchedule",
        "mr3.k8s.pod.worker.toleration.specs": "dedicated:Equal:mr3:NoExecute",
        "fs.s3a.connection.ssl.enabled": "true",
        "fs.s3a.path.style.access": "false",
    }
    settings = site(objects, "hive-site.xml") | site(objects, "mr3-site.xml") | site(objects, "core-site.xml")
    assert {key: settings[key] for key in expected} == expected
    assert settings["mr3.container.launch.cmd-opts"].endswith(" -XX:SoftRefLRUPolicyMSPerMB=25")
    for pod in pods(objects).values():
        assert pod["spec"]["imagePullSecrets"] == [{"name": "registry"}]
        assert pod["spec"]["tolerations"] == [{"key": "servers", "operator": "Exists", "effect": "NoSchedule"}]

    mapped = site(stacks["least"], "mr3-site.xml")
    assert mapped["mr3.k8s.worker.total.max.memory.gb"] == "160"
    assert mapped["mr3.k8s.pod.worker.additional.hostpaths"] == "/data1/llap"
    assert list(pods(stacks["least"])) == ["StatefulSet/metastore", "Deployment/hiveserver2"]


def test_the_release_and_hive_version_pick_the_image(stacks):
    objects = stacks["mr3-24-hive-3"]
    names = {name.split("/")[1] for name in pods(objects)}
    assert names == {f"hivemr3-{name}" for name in ("metastore", "hiveserver2", "ranger", "timeline")}
    assert env(objects)["DOCKER_HIVE_WORKER_IMG"] == "mr3project/hive:3.1.3.mr3.2.4"
    metastore = pods(objects)["StatefulSet/hivemr3-metastore"]["spec"]
    assert metastore["containers"][0]["ports"][0]["containerPort"] == 9850
    assert metastore["serviceAccountName"] == "hive-service-account"


@pytest.mark.parametrize("login", [True, False])
def test_mr3_ui_with_no_login_is_opened_only_on_request(tmp_path, login):
    service = generate(tmp_path, VARIANTS["mr3-24-hive-3"], {"timeline.gatewayLogin": login})["Service/mr3-ui"]["spec"]
    assert service["selector"] == {"hivemr3_app": "mr3-master"}
    assert (service["type"], service["externalIPs"]) == ("ClusterIP", [] if login else ["192.168.10.1"])


def test_a_rollout_may_take_as_long_as_a_start(stacks):
    spec = stacks["example"]["Deployment/hiveserver2"]["spec"]
    probe = spec["template"]["spec"]["containers"][0]["startupProbe"]
    assert spec["progressDeadlineSeconds"] > probe["periodSeconds"] * probe["failureThreshold"]


def test_lists_have_only_what_the_server_accepts(stacks):
    objects = stacks["laptop"]
    assert objects["Service/apache"]["spec"]["type"] == "LoadBalancer"
    assert objects["Service/apache"]["spec"]["externalIPs"] == []
    assert objects["Pod/spark1"]["spec"]["hostAliases"] == [{"ip": "192.0.2.1", "hostnames": ["a", "b", "c"]}]


@pytest.mark.parametrize(
    ("changes", "holder"),
    [
        ({"config.hive": {f"key{index}": "v" for index in range(20_000)}}, "ConfigMap hivemr3-conf-configmap"),
        ({"secret.secretEnvVars": [{"name": "A", "value": "'" * 300_000}]}, "Secret env-secret"),
    ],
)
def test_more_than_kubernetes_stores_is_refused(tmp_path, changes, holder):
    write_config(tmp_path, VARIANTS["least"], changes)
    assert f"{holder} would hold" in mr3ctl("stack", "validate", cwd=tmp_path, status=2).stderr

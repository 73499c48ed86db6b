"""What `stack generate` writes for GitOps, through real kustomize, Helm 3 and 4, and a real API server.

The keys for LDAP go to a real HiveServer2 and directory.
"""

import json
import subprocess

import pytest
import yaml
from support.harness.gitops import program
from support.harness.product import ROOT, environment, mr3ctl
from support.harness.secure import NAMED_USERS, refusal, sql
from support.harness.stack import VARIANTS, files_of, generate, read_objects, read_site, write_config
from support.harness.texts import texts
from support.servers.java import hiveserver2
from support.servers.kubernetes import kubernetes, wait_until
from support.servers.ldap import directory_server

EXTERNAL = {"secret.external": True}
# What Helm would take for an action, remove, trim, or split a file at; and what kustomize would take for a variable.
TEMPLATE_TEXTS = [
    *("{{ .Values.x }}", "{{", "}}", "{{{", "{{{{ }}}}", "a {{- 1 -}} b", "{{/* c */}}", '{{"{{"}}', "{{ `a` }}"),
    *("<no value>", "a\\<no value>\nb\n", "<no <no value>value>", "$(NAME)", "a\n---\nb: 1\n", "a\n...\n"),
    *("a\n\n\n", "a\nb ", "a\nb\t\n", "a\nb\xa0\n", "a\nb\u3000", "\n", " ", "", "\n\ta", " a\n b\n"),
]
# kustomize prints the values = and << bare. Kubernetes reads them as text, and so must PyYAML.
for tag in ("value", "merge"):
    yaml.add_constructor(f"tag:yaml.org,2002:{tag}", yaml.CSafeLoader.construct_scalar, yaml.CSafeLoader)


def run(name, *arguments, home, **env):
    command = [program(name), *map(str, arguments)]
    result = subprocess.run(command, env=environment(HOME=home, **env), capture_output=True)
    assert result.returncode == 0, result.stderr.decode()
    return result.stdout.decode()


def write_layouts(folder):
    for layout in ("kustomize", "helm"):
        mr3ctl("stack", "generate", "--layout", layout, "--out", layout, cwd=folder)


def assert_the_tools_give_our_objects_back(folder):
    items = json.loads(mr3ctl("stack", "generate", "--out=-", "--json", cwd=folder).stdout)["items"]
    expected = {f"{item['kind']}/{item['metadata']['name']}": item for item in items}
    write_layouts(folder)
    assert printed_objects(folder) == expected
    assert read_objects(run("kustomize", "build", folder / "kustomize", home=folder)) == expected
    for helm in ("helm 3", "helm 4"):
        assert read_objects(run(helm, "template", "hive", folder / "helm", home=folder)) == expected
    run("helm 4", "lint", "--strict", folder / "helm", home=folder)


@pytest.mark.parametrize("secrets", [{}, EXTERNAL], ids=["written", "external"])
@pytest.mark.parametrize("variant", VARIANTS)
def test_each_variant_comes_back(tmp_path, variant, secrets):
    write_config(tmp_path, VARIANTS[variant], secrets)
    assert_the_tools_give_our_objects_back(tmp_path)


@pytest.mark.parametrize("name", ["eks", "on-premises", "one-node", "secure"])
def test_each_example_comes_back_with_no_secret_at_hand(tmp_path, name):
    config = yaml.safe_load((ROOT / "conf" / f"{name}.yaml").read_text())
    write_config(tmp_path, EXTERNAL, base=config)
    assert_the_tools_give_our_objects_back(tmp_path)


def awkward_texts(count):
    """Without U+0085, which kustomize and a server-side apply both take for a line end."""
    return [text.replace("\x85", "") for text in texts(count)]


def write_awkward_config(folder, values, *changes):
    """Each text becomes a site key and a file, and the first also an annotation and the very end of a document."""
    named = {f"text{index}": text for index, text in enumerate(values)}
    patches = [
        {"kind": "ConfigMap", "name": "env-configmap", "patch": {"data": named}},
        {"kind": "ConfigMap", "name": "env-configmap-metastore", "patch": {"data": {"last": values[0]}}},
    ]
    annotations = {"example.com/note": values[0]}
    write_config(folder, VARIANTS["least"], {"config.hive": named, "basics.annotations": annotations}, *changes)
    # PyYAML would leave 1e3 unquoted, and in a patch that is a number.
    with (folder / "mr3ctl.yaml").open("a") as config:
        yaml.dump({"patches": patches}, config, Dumper=yaml.CSafeDumper, default_style='"', sort_keys=False)


def printed_objects(folder):
    return read_objects(mr3ctl("stack", "generate", "--out=-", cwd=folder).stdout)


def test_awkward_text_comes_back(tmp_path):
    # kustomize fails on its own output when an annotation of several lines starts with a tab, so that is only a file.
    for values in [[*awkward_texts(200), "\ta\nb\n"], *([text] for text in TEMPLATE_TEXTS)]:
        write_awkward_config(tmp_path, values)
        assert list(printed_objects(tmp_path)["ConfigMap/env-configmap"]["data"].values())[1:] == values
        assert_the_tools_give_our_objects_back(tmp_path)


def comparable(value):
    """Without the checksums, which only our patches renew, and with lists sorted: kustomize puts new items first."""
    if isinstance(value, dict):
        return {key: comparable(inner) for key, inner in value.items() if key != "mr3ctl/checksum"}
    if isinstance(value, list):
        return sorted(map(comparable, value), key=lambda item: json.dumps(item, sort_keys=True))
    return value


def test_a_patch_does_what_kustomize_would_do_with_it(tmp_path):
    hiveserver2 = {
        "name": "hiveserver2",
        "args": ["start"],
        "env": [{"name": "TZ", "value": "UTC"}, {"name": "ATS_SECRET_KEY", "$patch": "delete"}],
        "ports": [{"containerPort": 9852, "hostPort": 9852}],
        "resources": {"limits": {"cpu": None}},
        "livenessProbe": {"$patch": "replace", "exec": {"command": ["true"]}},
        "volumeMounts": [{"mountPath": "/opt/mr3-run/scratch-dir", "subPath": "a"}, {"mountPath": "/u", "name": "u"}],
    }
    pod = {
        "containers": [hiveserver2, {"name": "sidecar", "image": "busybox"}],
        "volumes": [{"name": "u", "emptyDir": {}}],
        "hostAliases": [{"ip": "192.168.10.1", "hostnames": ["other"]}],
        "tolerations": [{"operator": "Exists"}],
        "affinity": None,
    }
    ports = [{"port": 9852, "protocol": "TCP", "appProtocol": "thrift"}]
    patches = [
        {"kind": "Deployment", "name": "hiveserver2", "patch": {"spec": {"template": {"spec": pod}}}},
        {"kind": "Service", "name": "hiveserver2", "patch": {"spec": {"ports": ports}}},
    ]
    ours = generate(tmp_path, {"patches": patches})
    plain = generate(tmp_path)
    write_layouts(tmp_path)
    theirs = []
    for patch in patches:
        target = plain[f"{patch['kind']}/{patch['name']}"]
        metadata = {"name": patch["name"], "namespace": "hivemr3"}
        head = {"apiVersion": target["apiVersion"], "kind": patch["kind"], "metadata": metadata}
        theirs.append({"patch": yaml.safe_dump(head | patch["patch"])})
    (tmp_path / "overlay").mkdir()
    overlay = {"resources": ["../kustomize"], "patches": theirs}
    (tmp_path / "overlay" / "kustomization.yaml").write_text(yaml.safe_dump(overlay))
    built = read_objects(run("kustomize", "build", tmp_path / "overlay", home=tmp_path))
    assert comparable(built) == comparable(ours) != comparable(plain)


# ---- In a cluster


@pytest.fixture(scope="module")
def cluster(tmp_path_factory):
    with kubernetes(tmp_path_factory.mktemp("kubernetes")) as running:
        yield running


def make_secrets(cluster, folder, namespace):
    """Makes the namespace, and in it what `validate` asks for. Returns the Secrets' names."""
    cluster.kubectl("create", "namespace", namespace)
    listed = json.loads(mr3ctl("stack", "validate", "--json", cwd=folder).stdout)["secrets"]
    for name, keys in listed.items():
        cluster.kubectl("create", "secret", "generic", "-n", namespace, name, *(f"--from-literal={k}=x" for k in keys))
    return {f"Secret/{name}" for name in listed}


@pytest.mark.parametrize("variant", ["ranger-kerberos-ssl", "operated"])
def test_a_kustomization_is_accepted_and_equals_what_apply_would_make(cluster, tmp_path, variant):
    write_config(tmp_path, VARIANTS[variant], EXTERNAL, {"basics.namespace": variant})
    secrets = make_secrets(cluster, tmp_path, variant)
    write_layouts(tmp_path)
    cluster.kubectl("apply", "--server-side", "--validate=strict", "--kustomize", tmp_path / "kustomize")
    assert cluster.mr3ctl("stack", "diff", cwd=tmp_path).stdout == ""

    write_config(tmp_path, VARIANTS[variant], EXTERNAL, {"basics.namespace": variant, "worker.numMaxWorkers": 3})
    assert "replace deployment/" in cluster.mr3ctl("stack", "diff", cwd=tmp_path, status=1).stdout
    cluster.mr3ctl("stack", "delete", cwd=tmp_path)
    assert cluster.get(variant, "secrets,deployments,statefulsets").keys() == secrets


@pytest.mark.parametrize("helm", ["helm 3", "helm 4"])
def test_helm_installs_upgrades_and_leaves_the_data(cluster, tmp_path, helm):
    namespace = helm.replace(" ", "-")

    def release(verb, *arguments):
        run(helm, verb, "hive", *arguments, "--namespace", namespace, home=tmp_path, **cluster.env)

    def upgrade(values):
        write_awkward_config(tmp_path, values, EXTERNAL, {"basics.namespace": namespace})
        objects = printed_objects(tmp_path)
        write_layouts(tmp_path)
        release("upgrade", tmp_path / "helm", "--install", "--set=createNamespace=false")
        live = cluster.get(namespace, "configmaps")
        for name in (name for name in objects if name.startswith("ConfigMap/")):
            assert live[name]["data"] == objects[name]["data"]

    write_config(tmp_path, VARIANTS["least"], EXTERNAL)
    secrets = make_secrets(cluster, tmp_path, namespace)
    upgrade(["plain"])
    assert "Helm installed this stack" in cluster.mr3ctl("stack", "apply", cwd=tmp_path, status=1).stderr
    status = json.loads(cluster.mr3ctl("stack", "status", "--json", cwd=tmp_path, status=1).stdout)
    assert not [part for part in status["parts"] if part["state"] in ("stale", "missing")]

    def identities():
        live = cluster.get(namespace, "deployments,pods")
        return {item["metadata"]["uid"]: name.split("-")[0] for name, item in live.items()}

    cluster.kubectl("create", "deployment", "mr3master-998-0", "--image=none", "-n", namespace)
    wait_until(lambda: {"Pod/hiveserver2", "Pod/mr3master", "Pod/metastore"} <= set(identities().values()))
    before = identities()
    cluster.mr3ctl("stack", "restart", "hive", cwd=tmp_path)
    assert {before[uid] for uid in before.keys() & identities().keys()} == {"Deployment/hiveserver2", "Pod/metastore"}

    upgrade(["a\n\n", *TEMPLATE_TEXTS, *awkward_texts(20)])
    release("uninstall")
    left = cluster.get(namespace, "secrets,deployments,statefulsets,pvc")
    assert left.keys() == secrets | {"PersistentVolumeClaim/workdir-pvc"}
    volume = json.loads(cluster.kubectl("get", f"pv/workdir-pv-{namespace}", "-o=json").stdout)
    assert not [item for item in [volume, *left.values()] if "deletionTimestamp" in item["metadata"]]


# ---- LDAP

PERSON = "dn: {0}={1},{2}\nobjectClass: person\nobjectClass: uidObject\nuid: {1}\ncn: {1}\nsn: {1}\nuserPassword: {3}\n"
DIRECTORY = [
    "dn: o=test\nobjectClass: organization\n",
    *(f"dn: ou={unit},o=test\nobjectClass: organizationalUnit\n" for unit in ("people", "groups")),
    PERSON.format("cn", "hive", "o=test", "b1nd <&> $word"),
    *(PERSON.format("uid", name, "ou=people,o=test", f"{name}-word") for name in ("alice", "bob")),
    "dn: cn=analysts,ou=groups,o=test\nobjectClass: groupOfNames\nmember: uid=alice,ou=people,o=test\n",
    "dn: cn=sales,ou=groups,o=test\nobjectClass: groupOfNames\nmember: uid=bob,ou=people,o=test\n",
]
ONLY_HIVE_SEARCHES = "access to * by dn.exact=cn=hive,o=test read by * auth\n"


def test_hiveserver2_searches_as_the_bind_user_and_admits_only_the_group(sandbox, tmp_path):
    with directory_server(tmp_path / "ldap", "\n".join(DIRECTORY), ONLY_HIVE_SEARCHES) as ldap_url:
        changes = {
            "hive.ldap.url": ldap_url,
            "hive.ldap.baseDN": "ou=people,o=test",
            "hive.ldap.bindUser": "cn=hive,o=test",
            "hive.ldap.groupDNPattern": "cn=%s,ou=groups,o=test",
        }
        objects = generate(tmp_path / "stack", VARIANTS["operated"], changes)
        site = read_site(objects["ConfigMap/hivemr3-conf-configmap"]["data"]["hive-site.xml"])
        settings = {key: value for key, value in site.items() if ".ldap." in key or key == "hive.conf.hidden.list"}
        settings |= NAMED_USERS | {"hive.server2.authentication": "LDAP"}
        with hiveserver2(sandbox, tmp_path, settings, env=files_of(objects["Secret/ldap-secret"])) as port:
            alice = f"jdbc:hive2://localhost:{port}/;user=alice;password=alice-word"
            assert sql(alice) == ["alice"]
            assert "check the user and password" in refusal(alice.replace("alice-word", "wrong"))
            assert "check the user and password" in refusal(alice.replace("alice", "bob"))
            shown = "\n".join(sql(alice, "SET -v; SET hive.server2.authentication.ldap.bindpw"))
            assert "binddn=cn=hive" in shown and "b1nd" not in shown

"""Secrets that someone else makes: all of them, whole ones, or single values."""

import base64
import json
import os
import subprocess
import sys
import types

import pytest
from support.harness.product import mr3ctl
from support.harness.stack import (
    VARIANTS,
    files_of,
    generate,
    pod_of,
    read_lines,
    read_objects,
    read_shell,
    write_config,
)
from support.mocks.cluster import MockCluster

SECURE = VARIANTS["ranger-kerberos-ssl"]
EXTERNAL = {"secret.external": True}


def needs(folder, *flags):
    return json.loads(mr3ctl("stack", "validate", "--json", *flags, cwd=folder).stdout)["secrets"]


def containers(objects):
    for name, item in objects.items():
        spec = (pod_of(item) or {}).get("spec", {})
        for container in spec.get("initContainers", []) + spec.get("containers", []):
            yield name, container


def variables(container):
    """The (Secret, key) behind each variable that has one."""
    sources = {entry["name"]: entry.get("valueFrom", {}).get("secretKeyRef") for entry in container.get("env", [])}
    return {name: (source["name"], source["key"]) for name, source in sources.items() if source}


def mounted_secrets(objects):
    """Those that our Pods mount, and those that env.sh has MR3 mount in its own."""
    volumes = [volume for item in objects.values() if pod_of(item) for volume in pod_of(item)["spec"]["volumes"]]
    names = {volume["secret"]["secretName"] for volume in volumes if "secret" in volume}
    for holder, prefix in [("ConfigMap/env-configmap", ""), ("ConfigMap/env-configmap-spark", "SPARK_")]:
        env = read_shell(objects[holder]["data"]["env.sh"]) if holder in objects else {}
        names |= {env[f"{prefix}{k}_SECRET"] for k in ("KEYTAB", "WORKER") if env.get(f"CREATE_{k}_SECRET") == "true"}
    return names


def assert_needs_are_exact(objects, listed):
    """Every Secret that is used is written or listed, with its key, and nothing is listed that is not used."""
    written = {item["metadata"]["name"]: item.get("data", {}) for item in objects.values() if item["kind"] == "Secret"}
    used = {source for _, container in containers(objects) for source in variables(container).values()}
    mounted = mounted_secrets(objects)
    assert not written.keys() & listed.keys() and mounted <= (written | listed).keys()
    assert [(name, key) for name, key in used if key not in (written | listed).get(name, {})] == []
    assert {(name, key) for name, keys in listed.items() for key in keys if name not in mounted} <= used


@pytest.mark.parametrize("variant", VARIANTS)
def test_external_secrets_are_named_and_none_is_written(tmp_path, variant):
    objects = generate(tmp_path, VARIANTS[variant], EXTERNAL)
    assert not [name for name in objects if name.startswith("Secret/")]
    assert not (tmp_path / "mr3ctl.secrets.json").exists()
    text = "".join(path.read_text() for path in tmp_path.glob("*.yaml") if path.name != "mr3ctl.yaml")
    for secret in ["w0rd", "awesomesecret", "accesskey", "MySslPassword123", "rangeradmin1", "b1nd"]:
        assert secret not in text
    listed = needs(tmp_path)
    assert_needs_are_exact(objects, listed)
    for name, keys in listed.items():
        assert f"\n#   {name}\n" in text and all(f"\n#     {key} " in text for key in keys)
        assert [key for key, meaning in keys.items() if meaning.startswith("The variable") and "AWS" not in key] == []


def test_a_pull_request_renders_to_the_same_bytes_anywhere(tmp_path):
    sources = {
        "metastore.password": {"file": "pipe"},
        "ranger.dbPassword": {"env": "UNSET"},
        "ranger.adminPassword": None,
        "secret.spark.data": {"file": "pipe"},
        "secret.secretEnvVars": [
            {"name": "AWS_ACCESS_KEY_ID"},
            {"name": "AWS_SECRET_ACCESS_KEY", "value": {"env": "K"}},
        ],
    }
    bare, equipped = tmp_path / "bare", tmp_path / "some where else"
    for folder in (bare, equipped):
        write_config(folder, SECURE, sources)
    for path in bare.iterdir():
        if path.name != "mr3ctl.yaml":
            path.unlink()
    # Whoever opened one of these would wait for ever.
    for name in ("pipe", "mr3ctl.secrets.json", "hive.keytab"):
        (equipped / name).unlink(missing_ok=True)
        os.mkfifo(equipped / name)

    def render(folder, layout, **env):
        flags = ["--external-secrets", "--config", folder / "mr3ctl.yaml"]
        assert "METASTORE_DB_PASSWORD" in mr3ctl("stack", "validate", *flags, env=env, timeout=20).stdout
        mr3ctl("stack", "generate", *flags, "--layout", layout, "--out", folder / layout, env=env, timeout=20)
        return {path.relative_to(folder): path.read_bytes() for path in (folder / layout).rglob("*.yaml")}

    for layout in ("single", "kustomize", "helm"):
        assert render(bare, layout) == render(equipped, layout, K="k", MR3CTL_DB_PASSWORD="_", TZ="Asia/Seoul")
    assert (bare / "helm" / "Chart.yaml").stat().st_mode == (bare / "mr3ctl.yaml").stat().st_mode
    assert "UNSET is not set" in mr3ctl("stack", "validate", cwd=bare, status=2).stderr


def test_external_secrets_come_through_a_pipe_and_the_flag_equals_the_key(tmp_path):
    objects = generate(tmp_path, EXTERNAL)
    text = json.dumps(write_config(tmp_path))
    printed = mr3ctl("stack", "generate", "--external-secrets", "--config=/dev/stdin", "--out=-", input=text)
    assert read_objects(printed.stdout) == objects
    assert "metastore-secret" in printed.stderr and printed.stdout.startswith("# These Secrets must exist")


def test_a_single_value_comes_from_an_existing_secret(tmp_path):
    changes = {
        "metastore.password": {"secret": "database", "key": "password"},
        "secret.secretEnvVars": [
            {"name": "AWS_ACCESS_KEY_ID", "value": "accesskey"},
            {"name": "AWS_SECRET_ACCESS_KEY", "value": {"secret": "s3", "key": "secret.key"}},
        ],
        "secret.ssl.password": {"secret": "stores", "key": "pw"},
        "ranger.dbRootPassword": {"secret": "database", "key": "root"},
    }
    write_config(tmp_path, SECURE, changes)
    printed = mr3ctl("stack", "generate", "--out=-", cwd=tmp_path, env={"MR3CTL_DB_PASSWORD": "for schema"}).stdout
    objects, listed = read_objects(printed), needs(tmp_path)
    assert {name: set(keys) for name, keys in listed.items()} == {
        "database": {"password", "root"},
        "s3": {"secret.key"},
        "stores": {"pw"},
    }
    assert_needs_are_exact(objects, listed)
    assert "Secret/metastore-secret" not in objects
    assert files_of(objects["Secret/env-secret"]) == {"AWS_ACCESS_KEY_ID": "accesskey"}
    found = {f"{name} {container['name']}": variables(container) for name, container in containers(objects)}
    assert [name for name in found if ("database", "password") in found[name].values()] == [
        "StatefulSet/metastore metastore"
    ]
    for name in ("Deployment/hiveserver2 hiveserver2", "Pod/spark1 sparkmr3-run"):
        assert found[name]["AWS_SECRET_ACCESS_KEY"] == ("s3", "secret.key")
        assert found[name]["HADOOP_CREDSTORE_PASSWORD"] == ("stores", "pw")
    env = read_shell("HADOOP_CREDSTORE_PASSWORD='a$b'\n" + objects["ConfigMap/env-configmap"]["data"]["env.sh"])
    assert env["HIVE_SERVER2_SSL_TRUSTSTOREPASS"] == "a$b"


def test_a_client_is_told_which_secrets_only_the_cluster_has(tmp_path):
    listed = [{"name": "AWS_SECRET_ACCESS_KEY", "value": {"secret": "s3", "key": "k"}}]
    write_config(tmp_path, {"metastore.password": {"secret": "database", "key": "k"}, "secret.secretEnvVars": listed})
    direct = ["stack", "client-config", "--for=spark", "--direct", "--show-secrets"]
    assert "MR3CTL_DB_PASSWORD" in mr3ctl(*direct, cwd=tmp_path, status=2).stderr
    result = mr3ctl(*direct, cwd=tmp_path, env={"MR3CTL_DB_PASSWORD": "mine"})
    assert "ConnectionPassword=mine" in result.stdout and "only the cluster has AWS_SECRET_ACCESS_KEY" in result.stderr


def test_another_source_of_a_variable_starts_another_master(tmp_path):
    def numbers(key):
        names = ("AWS_ACCESS_KEY_ID", "AWS_SECRET_ACCESS_KEY")
        listed = [{"name": name, "value": {"secret": "s3", "key": key + name}} for name in names]
        objects = generate(tmp_path, EXTERNAL, {"secret.secretEnvVars": listed})
        return {str(objects[f"ConfigMap/client-am-config{end}"]["data"]) for end in ("", "-spark")}

    assert len(numbers("a") | numbers("b")) == 4


def test_a_whole_secret_is_replaced_and_its_files_are_not_needed(tmp_path):
    existing = {"sparkmr3-keytab-secret": "spark-keys", "grafana-secret": "my-grafana"}
    write_config(tmp_path, SECURE, {"secret.existingSecrets": existing})
    (tmp_path / "spark.keytab").unlink()
    objects, listed = read_objects(mr3ctl("stack", "generate", "--out=-", cwd=tmp_path).stdout), needs(tmp_path)
    assert listed.keys() == {"spark-keys", "my-grafana"}
    assert listed["spark-keys"]["spark.keytab"] == "The keytab of spark@PL"
    assert_needs_are_exact(objects, listed)
    assert "spark-keys" in str(objects["Role/spark-master-role"]["rules"])
    assert not [name for name in existing if name in json.dumps(objects)]

    (tmp_path / "hive.keytab").unlink()
    errors = mr3ctl("stack", "validate", cwd=tmp_path, status=2).stderr
    assert "hivemr3-keytab-secret needs the file hive.keytab" in errors


@pytest.mark.parametrize(
    ("changes", "words"),
    [
        ({"secret.existingSecrets": {"grafana": "mine"}}, "no Secret grafana; it needs env-secret, "),
        ({"metastore.password": {"secret": "grafana-secret", "key": "k"}}, "existing Secret grafana-secret and writes"),
    ],
)
def test_a_secret_that_cannot_be_meant_is_refused(tmp_path, changes, words):
    write_config(tmp_path, changes)
    assert words in mr3ctl("stack", "generate", cwd=tmp_path, status=2).stderr
    assert not (tmp_path / "run.yaml").exists()


def test_rangers_init_container_makes_the_folder_that_a_secret_would_be(tmp_path):
    password = {"ranger.dbPassword": "a&b$c/=;é"}
    expected = files_of(generate(tmp_path, SECURE, password)["Secret/ranger-keytab-secret"])
    objects = generate(tmp_path, SECURE, password, {"secret.existingSecrets": {"grafana-secret": "mine"}})
    spec = pod_of(objects["StatefulSet/ranger"])["spec"]
    (container,) = spec["initContainers"]
    volumes = {volume["name"]: volume for volume in spec["volumes"]}
    root = tmp_path / "root"
    for mount in container["volumeMounts"]:
        volume, folder = volumes[mount["name"]], root / mount["mountPath"][1:]
        folder.mkdir(parents=True)
        holders = [f"ConfigMap/{volume['configMap']['name']}"] if "configMap" in volume else []
        holders += [f"Secret/{volume['secret']['secretName']}"] if "secret" in volume else []
        for name, text in (file for holder in holders for file in files_of(objects[holder]).items()):
            (folder / name).write_text(text)
    env = {name: files_of(objects[f"Secret/{secret}"])[key] for name, (secret, key) in variables(container).items()}
    command = [container["command"][0], *(root / path[1:] for path in container["command"][1:])]

    subprocess.run(command, env=env | {"PATH": os.defpath}, check=True)
    made = {path.name: path.read_text() for path in (root / "key").iterdir()}
    assert read_lines(made.pop("install.properties")) == read_lines(expected.pop("install.properties"))
    assert made == expected

    for bad in ["hunter2\n", "hunter2 x", "hunter2*", "hunter2'", "hunter2\\", "hunter2["]:
        given = env | {"PATH": os.defpath, "RANGER_DB_PASSWORD": bad}
        result = subprocess.run(command, env=given, capture_output=True, text=True)
        assert result.returncode == 1 and "RANGER_DB_PASSWORD may not" in result.stderr
        assert "hunter2" not in result.stderr


def test_superset_takes_its_secrets_from_its_environment(tmp_path, monkeypatch):
    objects = generate(tmp_path, EXTERNAL)
    for name in variables(pod_of(objects["StatefulSet/superset"])["spec"]["containers"][0]):
        monkeypatch.setenv(name, name.lower())
    base = type("Manager", (), {"add_user": lambda self, *arguments: arguments[-1]})
    monkeypatch.setitem(sys.modules, "superset.security", types.SimpleNamespace(SupersetSecurityManager=base))
    settings = {}
    exec(objects["ConfigMap/superset-configmap"]["data"]["superset_config.py"], settings)
    assert settings["SECRET_KEY"] == "superset_secret_key"
    manager = settings["CUSTOM_SECURITY_MANAGER"]()
    assert manager.add_user("admin", "", "", "", None, "admin") == "superset_admin_password"


def test_apply_demands_the_existing_secrets_and_never_deletes_them(tmp_path):
    cluster = MockCluster(tmp_path)
    cluster.run("apply")
    before = cluster.live()
    write_config(tmp_path, EXTERNAL)
    errors = cluster.run("apply", status=1).stderr
    assert "AWS_ACCESS_KEY_ID in the Secret env-secret" in errors and "METASTORE_DB_PASSWORD" not in errors
    assert cluster.live() == before

    listed = needs(tmp_path)
    with cluster.edit() as live:
        for name, keys in listed.items():
            live[f"secret/{name}"]["data"] = dict.fromkeys(keys, base64.b64encode(b"mine").decode())
    urls = cluster.run("apply").stdout
    assert "with the password in your Secret" in urls and "secrets.json" not in urls
    assert {name.split("/")[1] for name in cluster.live() if name.startswith("secret/")} == listed.keys()
    assert cluster.run("diff").stdout == ""

"""Our objects against those of MR3's own generator.

Both are reduced to facts, each a value under a path such as "StatefulSet/metastore metastore image".
"""

import json
from fnmatch import fnmatchcase

import pytest
import yaml
from support.harness.stack import DATA, VARIANTS, files_of, generate, pod_of, read_lines, read_shell, read_site

DIFFERENCES = yaml.safe_load((DATA / "differences.yaml").read_text())


def load_facts(objects):
    return {f"{name} {path}".strip(): value for name, facts in objects.items() for path, value in facts.items()}


def read_settings(name, text):
    if name.endswith(".xml.append"):
        return read_site("<configuration>" + text)
    if name.endswith(".xml") and not name.startswith("solr-"):
        return {key: value.strip() for key, value in read_site(text).items()}
    if name in ("env.sh", "env-secret.sh", "solr.in.sh"):
        return read_shell(text)
    if name in ("spark-defaults.conf", "install.properties"):
        return {key: value.strip('"') for key, value in read_lines(text).items()}
    return {}


def container_facts(container, volumes):
    facts = {key: container.get(key) for key in ("image", "imagePullPolicy", "command", "args", "resources")}
    facts["ports"] = [port["containerPort"] for port in container["ports"]]
    facts["probes"] = {key: value for key, value in container.items() if key.endswith("Probe")}
    for variable in container.get("env", []):
        facts[f"env {variable['name']}"] = variable.get("value") or variable["valueFrom"]
    for mount in map(dict, container["volumeMounts"]):
        source = dict(volumes[mount["name"]])
        path = mount.pop("mountPath")
        del mount["name"], source["name"]
        facts[f"mount {path}"] = {**mount, "source": source}
    return facts


def object_facts(item):
    facts = {"": True, **{key: item.get(key) for key in ("rules", "roleRef", "subjects")}}
    for name, text in files_of(item).items():
        facts[f"file {name}"] = True
        facts |= {f"{name} {key}": value for key, value in read_settings(name, text).items()}
    spec = item.get("spec", {})
    if pod := pod_of(item):
        labels = pod["metadata"]["labels"]
        facts["podLabels"] = {key: value for key, value in labels.items() if not key.startswith("app.kubernetes.io/")}
        facts |= {key: spec.get(key) for key in ("replicas", "serviceName")}
        for key in "serviceAccountName restartPolicy nodeSelector affinity hostAliases imagePullSecrets".split():
            facts[key] = pod["spec"].get(key)
        volumes = {volume["name"]: volume for volume in pod["spec"]["volumes"]}
        for container in pod["spec"]["containers"]:
            facts |= {f"{container['name']} {k}": v for k, v in container_facts(container, volumes).items()}
    elif item["kind"] == "Service":
        facts |= {key: spec.get(key) for key in ("type", "clusterIP", "selector", "ports", "externalIPs")}
    elif item["kind"] == "PersistentVolumeClaim":
        facts |= {**spec, "resources": None, "resources requests storage": spec["resources"]["requests"]["storage"]}
    return {path: value for path, value in facts.items() if value is not None}


def our_facts(folder, *changes):
    return load_facts({name: object_facts(item) for name, item in generate(folder, *changes).items()})


def explain(differences, entries):
    """Checks that the entries account for every difference, which is (upstream's, ours), and that each is needed."""
    unexplained, used = {}, set()
    for path, (theirs, ours) in differences.items():
        matches = [
            index
            for index, entry in enumerate(entries)
            for pattern, allowed in entry["ours"].items()
            if fnmatchcase(path, pattern) and allowed in (ours, "any")
        ]
        used.update(matches)
        if not matches:
            unexplained[path] = f"{theirs!r} became {ours!r}"
    assert not unexplained, "\n".join(f"{path}: {change}" for path, change in unexplained.items())
    assert not [entry["reason"] for index, entry in enumerate(entries) if index not in used]


@pytest.fixture(scope="module")
def example(tmp_path_factory):
    folder = tmp_path_factory.mktemp("stack")
    return folder, our_facts(folder)


def test_the_example_equals_upstream_but_for_the_listed_differences(example):
    ours = example[1]
    theirs = load_facts(json.loads((DATA / "upstream-2.1.json").read_text()))
    assert len(theirs) > 1300
    # Of an object that only one side has, only its presence counts.
    paths = [
        path for path in theirs | ours if " " not in path or (path.split()[0] in ours and path.split()[0] in theirs)
    ]
    explain({p: (theirs.get(p), ours.get(p)) for p in paths if theirs.get(p) != ours.get(p)}, DIFFERENCES["example"])


@pytest.mark.parametrize("variant", ["postgres", "no-superset", "ranger-kerberos-ssl"])
def test_a_variant_changes_what_it_changes_upstream(example, variant):
    folder, before = example
    after = our_facts(folder, VARIANTS[variant])
    theirs = load_facts(json.loads((DATA / "upstream-1.11-changes.json").read_text())[variant])
    for path, value in theirs.items():
        if isinstance(value, dict) and "appended" in value:
            theirs[path] = f"{before[path]} {value['appended']}"
    changed = [p for p in before | after if before.get(p) != after.get(p) and (" " not in p or p.split()[0] in after)]
    differences = {
        path: (theirs.get(path, "no change"), after.get(path))
        for path in [*theirs, *changed]
        if path not in theirs or theirs[path] != after.get(path)
    }
    explain(differences, DIFFERENCES.get(variant, []))


def test_the_second_profile_has_the_site_keys_of_mr3_24(tmp_path):
    ours = files_of(generate(tmp_path, VARIANTS["mr3-24-hive-3"])["ConfigMap/hivemr3-conf-configmap"])
    theirs = json.loads((DATA / "upstream-2.4-sites.json").read_text())
    assert {name for name in ours if name.endswith(".xml")} == set(theirs)
    differences = {}
    for name, site in theirs.items():
        mine = read_site(ours[name])
        differences |= {key: (site.get(key), mine.get(key)) for key in site | mine if site.get(key) != mine.get(key)}
    explain(differences, DIFFERENCES["mr3-24"])

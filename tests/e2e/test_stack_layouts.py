"""The folders that `stack generate --layout` writes. tests/long/test_gitops.py reads them with kustomize and Helm."""

import stat

import pytest
import yaml
from support.harness.faults import killed_before_rename
from support.harness.product import mr3ctl
from support.harness.stack import generate, read_objects, write_config

each_layout = pytest.mark.parametrize(("layout", "inner"), [("kustomize", ""), ("helm", "templates")])


def write(folder, layout, *flags, **options):
    return mr3ctl("stack", "generate", "--layout", layout, "--out", "out", *flags, cwd=folder, **options)


def contents(folder):
    return {str(path.relative_to(folder)): path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def test_a_kustomization_lists_a_file_for_each_component(tmp_path):
    objects = generate(tmp_path)
    write(tmp_path, "kustomize")
    resources = yaml.safe_load((tmp_path / "out" / "kustomization.yaml").read_text())["resources"]
    assert contents(tmp_path / "out").keys() == {"kustomization.yaml", *resources}
    files = {name: read_objects((tmp_path / "out" / name).read_text()) for name in resources}
    assert {name: item for file in files.values() for name, item in file.items()} == objects
    workloads = {
        file: [name for name in held if "Set/" in name or "Deployment/" in name] for file, held in files.items()
    }
    assert workloads["metastore.yaml"] == ["StatefulSet/metastore"]
    assert workloads["hiveserver2.yaml"] == ["Deployment/hiveserver2"]
    assert "Pod/spark1" in files["driver-spark1.yaml"]


@each_layout
def test_files_with_secrets_are_private(tmp_path, layout, inner):
    write_config(tmp_path)
    write(tmp_path, layout)
    assert {stat.S_IMODE(path.stat().st_mode) for path in (tmp_path / "out").rglob("*.yaml")} == {0o600}
    assert "is a folder" in mr3ctl("stack", "generate", "--layout", layout, "--out=-", cwd=tmp_path, status=2).stderr


@each_layout
def test_files_without_secrets_never_get_any(tmp_path, layout, inner):
    write_config(tmp_path)
    flags = ["stack", "generate", "--layout", layout, "--out", "out"]
    mr3ctl(*flags, "--external-secrets", cwd=tmp_path)
    before = contents(tmp_path / "out")
    assert "Add --external-secrets" in mr3ctl(*flags, cwd=tmp_path, status=2).stderr
    assert contents(tmp_path / "out") == before


@each_layout
def test_only_our_unedited_files_are_removed(tmp_path, layout, inner):
    write_config(tmp_path)
    write(tmp_path, layout)
    out = tmp_path / "out" / inner
    (out / "mine.yaml").write_text("kind: ConfigMap\n")
    (out / "copy.yaml").write_bytes((out / "superset.yaml").read_bytes())
    (out / "driver-spark1.yaml").write_text((out / "driver-spark1.yaml").read_text() + "# mine\n")
    before = contents(out)
    write_config(tmp_path, {"superset.supersetEnabled": False, "driver": None})
    assert "driver-spark1.yaml is no longer generated, but it was edited" in write(tmp_path, layout).stderr
    after = contents(out)
    assert before.keys() - after.keys() == {"superset.yaml", "hiveserver2-internal.yaml"}
    assert all(after[name] == before[name] for name in ("mine.yaml", "copy.yaml", "driver-spark1.yaml"))


@pytest.mark.parametrize(
    ("layout", "name"),
    [("kustomize", "kustomization.yaml"), ("helm", "values.yaml"), ("helm", "templates/metastore.yaml")],
)
def test_a_file_in_the_way_stops_everything(tmp_path, layout, name):
    write_config(tmp_path)
    write(tmp_path, "single")
    (tmp_path / "out" / name).parent.mkdir(exist_ok=True)
    (tmp_path / "out" / name).write_text("mine")
    before = contents(tmp_path / "out")
    assert f"{name} exists" in write(tmp_path, layout, status=2).stderr
    assert contents(tmp_path / "out") == before


def test_a_linked_folder_of_templates_is_not_followed(tmp_path):
    write_config(tmp_path)
    write(tmp_path, "helm")
    (tmp_path / "out" / "templates").rename(tmp_path / "theirs")
    (tmp_path / "out" / "templates").symlink_to("../theirs")
    before = contents(tmp_path / "theirs")
    assert "a file or a link" in write(tmp_path, "helm", status=2).stderr
    write(tmp_path, "kustomize")
    assert contents(tmp_path / "theirs") == before


def test_another_layout_leaves_no_secrets_behind(tmp_path):
    write_config(tmp_path)
    for layout in ("single", "helm"):
        write(tmp_path, layout)
    assert not (tmp_path / "out" / "run.yaml").exists()
    written = write(tmp_path, "kustomize", "--external-secrets").stdout.split()
    assert {f"out/{name}" for name in contents(tmp_path / "out")} == set(written)


def test_text_that_kustomize_would_change_is_refused(tmp_path):
    write_config(tmp_path, {"config.tez": {"a": "b\x85c"}})
    assert (
        "configmap/hivemr3-conf-configmap holds the character U+0085" in write(tmp_path, "kustomize", status=2).stderr
    )
    assert not (tmp_path / "out").exists()


def test_a_checkout_with_crlf_is_no_edit(tmp_path):
    write_config(tmp_path)
    write(tmp_path, "helm")
    before = contents(tmp_path / "out")
    for name, text in before.items():
        (tmp_path / "out" / name).write_bytes(text.replace(b"\n", b"\r\n"))
    write(tmp_path, "helm")
    assert contents(tmp_path / "out") == before


def test_a_charts_version_follows_its_objects_and_half_a_chart_has_none(tmp_path):
    def version(changes):
        write_config(tmp_path, changes)
        write(tmp_path, "helm")
        return yaml.safe_load((tmp_path / "out" / "Chart.yaml").read_text())["version"]

    first = version({})
    assert first != version({"hive.numInstances": 2})
    write(tmp_path, "helm", env=killed_before_rename(4), status=-9)
    assert not (tmp_path / "out" / "Chart.yaml").exists()
    assert version({}) == first

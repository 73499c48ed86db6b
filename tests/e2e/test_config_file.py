"""The configuration file as people save it, and as they get it wrong. `stack generate` shows what was read."""

import json
import re

import pytest
import yaml
from support.harness.locales import in_locale
from support.harness.product import mr3ctl
from support.harness.stack import DATA, EXAMPLE, VARIANTS, write_config
from support.mocks.cluster import MockCluster

TEXT = (DATA / "cluster.yaml").read_text()
RESOURCES = "resources: {cpu: 2, memoryInMb: 4096}"
FORMS = {
    "BOM and CRLF": TEXT.replace("\n", "\r\n").encode("utf-8-sig"),
    "CR": TEXT.replace("\n", "\r"),
    "UTF-16 LE": ("\ufeff" + TEXT.replace("\n", "\r\n")).encode("utf-16-le"),
    "UTF-16 BE": ("\ufeff" + TEXT).encode("utf-16-be"),
    "JSON": json.dumps(EXAMPLE, indent="\t"),
    "sorted keys": yaml.safe_dump(EXAMPLE),
    "markers and blank lines": "%YAML 1.1\n---\n" + TEXT.replace("\n", "  \n\n") + "...\n",
    "letter case": TEXT.replace("MYSQL", "MySql").replace("EnvironmentVariable", "ENVIRONMENTVARIABLE"),
    "YAML 1.1's truth values": TEXT.replace("true", "On").replace("false", "NO"),
    "quoted numbers": re.sub(r"(?<=: )(\d+(\.\d+)?|true|false)(?=[,}\n])", r'"\1"', TEXT),
    "a leading zero": TEXT.replace("numMaxWorkers: 10", "numMaxWorkers: 010"),
    "YAML's own tags": TEXT.replace("userName: root", "userName: !!str root"),
    "anchors": "x-size: &size {cpu: 2, memoryInMb: 4096}\n" + TEXT.replace(RESOURCES, "resources: *size"),
    "merge keys": "x-a: &a {cpu: 2}\nx-b: &b {cpu: 9, memoryInMb: 9}\n"
    + TEXT.replace(RESOURCES, "resources: {<<: [*a, *b], memoryInMb: 4096}"),
    "empty sections": TEXT + "ranger:\ndocker: {}\nconfig:\n  hive: ~\n",
    "empty values": TEXT.replace("metastore:\n", "metastore:\n  port: ''\n  host: ''\n  kind: ''\n  principal:\n"),
    "empty items": TEXT.replace("  hostAliases:\n", "  hostAliases:\n    -\n"),
    "lists": TEXT.replace("spark1,spark2,spark3,spark4", "[spark1, spark2, 'spark3, spark4']"),
}


def generated(folder, text, name="mr3ctl.yaml", **options):
    (folder / name).write_bytes(text if isinstance(text, bytes) else text.encode())
    mr3ctl("stack", "generate", "--config", name, cwd=folder, **options)
    return (folder / "run.yaml").read_bytes()


@pytest.mark.parametrize("form", FORMS)
def test_each_form_gives_the_same_objects(tmp_path, form):
    assert FORMS[form] != TEXT
    assert generated(tmp_path, FORMS[form]) == generated(tmp_path, TEXT)


def test_paths_may_have_blanks_and_accents_in_any_locale(tmp_path):
    folder = tmp_path / "déjà vu İı"
    changes = {
        "secret.ssl.password": {"file": "mot de passé"},
        "basics.createPersistentVolume.nfs.path": "/données de hive",
        "metastore.kind": "INTERNAL",
        "worker.workerCores": 4.5,
    }
    write_config(folder, VARIANTS["ranger-kerberos-ssl"], changes)
    (folder / "mot de passé").write_bytes("\ufeffPäss1\r\n".encode())
    results = set()
    for env in [{"LC_ALL": "C"}, in_locale("de_DE"), in_locale("tr_TR")]:
        flags = ["--config", folder / "mr3ctl.yaml"]
        paths = json.loads(mr3ctl("stack", "generate", *flags, "--out", folder / "où", "--json", env=env).stdout)
        assert paths["files"][0] == str(folder / "où" / "run.yaml")
        results.add((mr3ctl("stack", "validate", *flags, env=env).stdout, (folder / "où" / "run.yaml").read_text()))
    ((table, objects),) = results
    assert " 127.25 " in table and "path: /données de hive\n" in objects


def with_password(written):
    return re.sub(r"password: .*", lambda _: f"password: {written}", TEXT)


ALIASES = "".join(f"x-{n}: &a{n} {{<<: [{', '.join([f'*a{n - 1}'] * 9)}]}}\n" for n in range(1, 12))
REFUSED = {
    "Latin-1": (TEXT.replace("root", "rôot").encode("latin-1"), ":26: this is not UTF-8 text"),
    "UTF-16 with no mark": (TEXT.encode("utf-16-le"), "save the file as UTF-8"),
    "tabs": (TEXT.replace("\n  dbType", "\n\tdbType"), "indent with spaces"),
    "a section twice": (TEXT + "worker: {}\n", "worker: this key is given twice"),
    "a key in two spellings": (TEXT + "worker.workerCores: 2\n", "worker.workerCores: this key is given twice"),
    "a site key twice": (TEXT + "config: {hive: {a: 1, a: 2}}\n", "a: this key is given twice"),
    "an anchor twice": ("x-a: &a 1\nx-b: &a 2\n", ":2: this anchor's name is taken on line 1"),
    "a list in braces": (TEXT + "config: {hive: {a: b,hunter2}}\n", "text with commas in quotes"),
    "a NUL": (TEXT + 'config: {hive: {a: "b\\0c"}}\n', "NUL"),
    "a password like a tag": (with_password("!hunter2 x"), ":27: YAML tags are not read"),
    "a password like an anchor": (with_password("&hunter2"), ":27: an anchor with no value"),
    "a password like an alias": (with_password("*hunter2"), "in quotes"),
    "a password like a mapping": (with_password("{hunter2}"), "in quotes"),
    "a password like a list": (with_password("[hunter2]"), "not a list"),
    "a password with no blank": (TEXT + "ranger: {dbPassword:hunter2}\n", "write KEY: VALUE"),
    "a password in a key": (TEXT + "config:\n  hive:\n    a.password=hunter2:\n", '"a.password=" is not a site key'),
    "a password in a URL": (TEXT.replace("http://orange0", "http://me:hunter2@orange0"), "password in a URL"),
    "base64": (with_password("!!binary aHVudGVyMg=="), "YAML tags"),
    "1.1's digit groups": (TEXT.replace("16384", "16_384"), '"16_384" is not a whole number'),
    "a decimal comma": (TEXT.replace("4.0", "4,5"), '"4,5" is not a number'),
    "a list for a file": ("- a\n", "at the top level"),
    "text for a section": ("basics: a\n", "expected a section"),
    "a newer version": (TEXT + "version: 2\n", "version"),
    "many faults": ("".join(f"key{n}: 1\n" for n in range(50_000)), "more\n"),
    "a large file": ("#" * (1 << 20) + "\n", "larger than the limit"),
    "deep nesting": ("a: " + "[" * 900_000, "nested more than 32 deep"),
    "many anchors": ("x-a:\n" + "".join(f"- &a{n} 1\n" for n in range(80_000)), "more than 1000 anchors"),
    "a bomb of merges": ("x-0: &a0 {namespace: a}\n" + ALIASES + "basics: *a11\n", "once aliases are expanded"),
    "a bomb of text": (f"x-a: &a {'/a' * 99_999}\nbasics: {{hostPaths: [{'*a,' * 99_999}]}}", "once aliases"),
}


@pytest.mark.parametrize("form", REFUSED)
def test_what_cannot_be_read_is_refused_with_its_cause(tmp_path, form):
    text, cause = REFUSED[form]
    (tmp_path / "mr3ctl.yaml").write_bytes(text if isinstance(text, bytes) else text.encode())
    errors = mr3ctl("stack", "validate", cwd=tmp_path, status=2).stderr
    assert cause in errors and "hunter2" not in errors and errors.count("\n") <= 101


def test_a_planted_password_is_in_no_output_and_no_command_line(tmp_path):
    keys = "metastore.password ranger.adminPassword ranger.dbPassword ranger.dbRootPassword secret.ssl.password"
    planted = dict.fromkeys([*keys.split(), "hive.login.password"], "hunter2")
    variables = [{"name": f"AWS_{name}", "value": "hunter2"} for name in ("ACCESS_KEY_ID", "SECRET_ACCESS_KEY")]
    cluster = MockCluster(tmp_path, VARIANTS["ranger-kerberos-ssl"], planted, {"secret.secretEnvVars": variables})
    commands = ["validate", "generate", "apply", "diff", "status", "client-config --for spark --direct", "delete"]
    results = [cluster.run(*command.split(), "--verbose", status=None) for command in commands]
    assert [result.returncode for result in results] == [0, 0, 0, 0, 1, 0, 0]
    seen = "".join(result.stdout + result.stderr for result in results) + (tmp_path / "calls").read_text()
    generated_secrets = json.loads((tmp_path / "mr3ctl.secrets.json").read_text())
    assert not [secret for secret in ["hunter2", *generated_secrets.values()] if secret != 1 and secret in seen]
    assert "hunter2" not in (tmp_path / "run.yaml").read_text()  # so it is only in Secrets, which are in base64

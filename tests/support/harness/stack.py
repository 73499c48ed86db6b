"""Configurations of the stack, and what `stack generate` makes of them."""

import base64
import copy
import re
import subprocess
from pathlib import Path
from urllib.parse import unquote_plus
from xml.etree import ElementTree

import yaml

from support.harness.product import FIXTURES, environment, mr3ctl
from support.servers.databases import self_signed
from support.servers.java import java_command

DATA = FIXTURES / "stack"
EXAMPLE = yaml.safe_load((DATA / "cluster.yaml").read_text())
# Each is a set of changes to the example: a value under its dotted key, where None removes the key.
VARIANTS = yaml.safe_load((DATA / "variants.yaml").read_text())


def _make_key_files(folder, section):
    for key, value in section.items():
        if isinstance(value, dict):
            _make_key_files(folder, value)
        elif key in ("keytab", "keytabInternal", "keystore", "truststore"):
            (folder / value).parent.mkdir(exist_ok=True)
            (folder / value).write_bytes(b"\x05\x02\x00\xff" + value.encode())


def write_config(folder, *changes, base=EXAMPLE):
    """Writes mr3ctl.yaml, a dummy for each keytab and key store that it names, and any CA file that `base` names."""
    config = copy.deepcopy(base)
    for path, value in (item for change in changes for item in change.items()):
        *sections, name = path.split(".")
        section = config
        for part in sections:
            section = section.setdefault(part, {})
        section[name] = copy.deepcopy(value)
        if value is None:
            del section[name]
    folder.mkdir(exist_ok=True)
    _make_key_files(folder, config.get("secret", {}))
    if ca_file := base.get("metastore", {}).get("databaseCaFile"):
        self_signed(folder).rename(folder / ca_file)
    (folder / "mr3ctl.yaml").write_text(yaml.dump(config, Dumper=yaml.CSafeDumper, sort_keys=False))
    return config


def read_objects(*texts):
    """The objects in YAML texts, under Kind/name."""
    documents = [item for text in texts for item in yaml.load_all(text, yaml.CSafeLoader) if item]
    objects = {f"{item['kind']}/{item['metadata']['name']}": item for item in documents}
    assert len(objects) == len(documents)
    return objects


def generate(folder, *changes):
    """The objects of all the files, under Kind/name."""
    write_config(folder, *changes)
    paths = mr3ctl("stack", "generate", cwd=folder).stdout.split()
    return read_objects(*((folder / path).read_text() for path in paths))


def files_of(item):
    """What a ConfigMap or Secret holds, as text; binary files stay recognisable."""
    data = item.get("data", {})
    if item["kind"] == "Secret":
        return {name: base64.b64decode(value).decode(errors="replace") for name, value in data.items()}
    return data


def pod_of(item):
    return item if item["kind"] == "Pod" else item.get("spec", {}).get("template")


def read_site(text):
    return {item.findtext("name"): item.findtext("value") for item in ElementTree.fromstring(text)}


def read_shell(text):
    """The variables that bash has after sourcing the text. The image's own stay as they were written."""
    given = {"HOSTNAME": "$HOSTNAME", "JAVA_HOME": "$JAVA_HOME", "SOLR_OPTS": "$SOLR_OPTS"}
    script = f"set -ea\n{text}\nunset HOSTNAME JAVA_HOME\n/usr/bin/env -0"
    output = subprocess.run(["/bin/bash", "--norc", "-c", script], env=given, capture_output=True, check=True).stdout
    variables = dict(entry.split("=", 1) for entry in output.decode().split("\0")[:-1])
    return {k: v for k, v in variables.items() if k not in ("PWD", "SHLVL", "_") and given.get(k) != v}


def read_lines(text):
    """KEY=VALUE lines with no quoting, as Ranger's setup reads them."""
    return dict(line.split("=", 1) for line in text.splitlines() if line and not line.startswith("#"))


def read_with_java(sandbox, paths, **variables):
    """The settings in each file, as Hadoop, java.util.Properties or JAAS reads it. Hadoop is the sandbox's."""
    folder = paths[0].parent
    command = java_command(sandbox, folder, {}, DATA / "ReadFiles.java", *paths)
    env = environment(LC_ALL="C.UTF-8", **variables)
    result = subprocess.run(command, cwd=folder, env=env, capture_output=True, text=True)
    assert result.returncode == 0, result.stderr
    settings = {}
    for path, key, value in re.findall(r"^(/\S+) (\S+) (\S*)$", result.stdout, re.M):
        settings.setdefault(Path(path), {})[key] = unquote_plus(value)
    return settings

"""Users' text comes back unchanged from every file that `stack` writes, through readers that we did not write."""

import json
import re

import pytest
from ruamel.yaml import YAML
from support.harness.product import mr3ctl
from support.harness.stack import (
    VARIANTS,
    files_of,
    generate,
    read_lines,
    read_shell,
    read_site,
    read_with_java,
    write_config,
)
from support.harness.texts import NASTY, texts

CONF = "ConfigMap/hivemr3-conf-configmap"


def test_settings_and_secrets_stay_text(sandbox, tmp_path):
    values = {f"V{index}": text for index, text in enumerate(texts(60))}
    changes = {
        "basics.s3aCredentialProvider": "InstanceProfile",
        "secret.secretEnvVars": [{"name": name, "value": text} for name, text in values.items()],
        "config": {"hive": values, "spark": values, "rangerAdmin": values},
        "metastore.password": NASTY,
        "metastore.userName": "o'<&>",
    }
    objects = generate(tmp_path, VARIANTS["ranger-kerberos-ssl"], changes)
    for holder in ("Secret/env-secret", "Secret/env-secret-spark"):
        assert values.items() <= read_shell(*files_of(objects[holder]).values()).items()
    ranger = files_of(objects["ConfigMap/ranger-conf-configmap"])["ranger-admin-site.xml.append"]
    assert values.items() <= read_site("<configuration>" + ranger).items()

    objects = generate(tmp_path, changes)
    hive, spark = tmp_path / "hive-site.xml", tmp_path / "spark-defaults.conf"
    hive.write_text(files_of(objects[f"{CONF}-metastore"])[hive.name])
    spark.write_text(files_of(objects["ConfigMap/sparkmr3-conf-configmap"])[spark.name])
    settings = read_with_java(sandbox, [hive, spark], **files_of(objects["Secret/metastore-secret"]))
    assert values.items() <= settings[hive].items() and values.items() <= settings[spark].items()
    assert settings[hive]["javax.jdo.option.ConnectionPassword"] == NASTY
    assert settings[hive]["javax.jdo.option.ConnectionUserName"] == "o'<&>"


def test_yaml_1_1_and_1_2_read_the_same_text(tmp_path):
    reader = YAML(typ="safe", pure=True)
    for text in texts(10):
        changes = {"hive.serviceAccountAnnotations": {"key": "on", "value": text}}
        account = generate(tmp_path, VARIANTS["least"], changes)["ServiceAccount/hive-service-account"]
        written = next(part for part in (tmp_path / "run.yaml").read_text().split("\n---\n") if '"on":' in part)
        assert account["metadata"]["annotations"]["on"] == text.strip(" \t\n")
        assert reader.load(written + "\n") == account and not re.search("[\x85\u2028\u2029]", written)


# The files that these reach have no way to quote, or the images expand the value unquoted.
UNQUOTED = [
    "basics.warehouseDir",
    "basics.externalIpHostname",
    "basics.kerberos.realm",
    "basics.kerberos.kdc",
    "basics.hostPaths",
    "metastore.databaseName",
    "metastore.databaseHost",
    "driver.name",
    "ranger.dbHost",
    "ranger.dbRootUser",
    "secret.spark.principal",
    "docker.image",
]


@pytest.mark.parametrize("sign", [*" \n\"'`\\$;#<&*(", "é"])
def test_text_that_a_file_could_not_hold_is_refused(tmp_path, sign):
    starts = {"basics.warehouseDir": "s3a://b/", "basics.hostPaths": "/", "secret.spark.principal": "s@"}
    changes = {key: f"{starts.get(key, '')}a{sign}b" for key in UNQUOTED}
    write_config(tmp_path, VARIANTS["ranger-kerberos-ssl"], changes)
    errors = mr3ctl("stack", "generate", cwd=tmp_path, status=2).stderr
    assert [key for key in UNQUOTED if f'{key}: "{changes[key]}" is not ' not in errors] == []


def test_rangers_passwords_and_the_generated_ones_reach_their_files(tmp_path):
    password = "a&b<c>$d#;=é|(e)"
    objects = generate(tmp_path, VARIANTS["ranger-kerberos-ssl"], {"ranger.dbPassword": password})
    assert read_lines(files_of(objects["Secret/ranger-keytab-secret"])["install.properties"])["db_password"] == password

    kept = tmp_path / "mr3ctl.secrets.json"
    kept.write_text(json.dumps(json.loads(kept.read_text()) | {"supersetKey": 'a"b'}))
    assert "supersetKey must" in mr3ctl("stack", "generate", cwd=tmp_path, status=2).stderr

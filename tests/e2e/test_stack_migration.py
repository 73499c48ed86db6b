"""Values in the shapes that run.ts of MR3's own generator has given them, from MR3 1.5 to 2.1."""

import base64
import json

import jsonschema
import pytest
import yaml
from support.harness.configuration import SCHEMA
from support.harness.product import mr3ctl
from support.harness.stack import VARIANTS, files_of, generate, read_site, write_config

NOTHING = {"cpu": 0, "memoryInMb": 0}
IMAGES = {"image": "example/hive:1", "atsImage": "example/ui:1", "user": "hive", "imagePullPolicy": "Always"}
UNUSED_RANGER = {"kind": "internal", "resources": NOTHING, "service": "", "dbHost": "", "adminPassword": ""}
UNUSED = [
    ({}, {"ranger": UNUSED_RANGER, "worker.llapIo.memoryInGb": 0}),
    ({"superset.supersetEnabled": False}, {"superset.resources": NOTHING}),
    ({"timeline.timelineEnabled": False}, {"timeline.resources": NOTHING, "timeline.jettyResources": NOTHING}),
    ({"metastore.kind": "external", "metastore.host": "hms"}, {"metastore.resources": NOTHING}),
    ({"spark": None, "driver": None}, {"sparkmr3.resources": NOTHING, "driver.resources": NOTHING}),
    (
        {"basics.persistentVolume": "do_not_use", "basics.workDir": "s3a://b/work"},
        {"basics.createPersistentVolume.storageInGb": 0, "basics.persistentVolumeClaim.storageInGb": 0},
    ),
]


def check_schema(folder):
    jsonschema.validate(yaml.safe_load((folder / "mr3ctl.yaml").read_text()), json.loads(SCHEMA.read_text()))


def test_images_may_stand_one_level_deeper(tmp_path):
    objects = generate(tmp_path, {"docker.docker": IMAGES})
    check_schema(tmp_path)
    assert "example/ui:1" in str(objects) and objects == generate(tmp_path, {"docker": IMAGES})


@pytest.mark.parametrize(("without", "zeros"), UNUSED)
def test_a_part_that_is_not_used_may_have_no_size(tmp_path, without, zeros):
    def requests(*changes):
        write_config(tmp_path, *changes)
        return mr3ctl("stack", "validate", "--json", cwd=tmp_path).stdout

    assert requests(without) == requests(without, zeros)
    check_schema(tmp_path)


def test_a_ranger_that_is_used_needs_a_size(tmp_path):
    write_config(tmp_path, VARIANTS["ranger-kerberos-ssl"], {"ranger.resources": NOTHING})
    assert "ranger.resources.memoryInMb: 0 is out" in mr3ctl("stack", "validate", cwd=tmp_path, status=2).stderr


def test_settings_that_mr3_2_has_no_use_for_change_nothing(tmp_path):
    old = {f"{engine}.useShuffleHandlerProcess": True for engine in ("worker", "sparkmr3")}
    assert generate(tmp_path) == generate(tmp_path, old)
    assert "useShuffleHandlerProcess has no effect" in mr3ctl("stack", "validate", cwd=tmp_path).stderr


def test_keytabs_and_stores_may_be_given_in_base_64(tmp_path):
    expected = generate(tmp_path, VARIANTS["ranger-kerberos-ssl"])
    config = yaml.safe_load((tmp_path / "mr3ctl.yaml").read_text())
    names = {"keytab": "data", "keytabInternal": "dataInternal", "keystore": "keystoreData"}
    names["truststore"] = "truststoreData"

    def inline(section):
        for key, value in list(section.items()):
            if isinstance(value, dict):
                inline(value)
            elif key in names:
                section[names[key]] = base64.encodebytes((tmp_path / value).read_bytes()).decode()
                (tmp_path / value).unlink()

    def run(*command, status=0):
        (tmp_path / "mr3ctl.yaml").write_text(json.dumps(config))
        return mr3ctl("stack", *command, cwd=tmp_path, status=status)

    inline(config["secret"])
    assert list(yaml.load_all(run("generate", "--out", "-").stdout, yaml.CSafeLoader)) == list(expected.values())
    config["secret"]["ssl"]["keystoreData"] = "hush!"
    message = run("validate", status=2).stderr
    assert "secret.ssl.keystoreData: write" in message and "hush" not in message


def test_a_warehouse_may_leave_the_namenode_to_a_configured_default(tmp_path):
    changes = {"basics.warehouseDir": "hdfs:///w", "config.core": {"fs.defaultFS": "hdfs://namenode:8020"}}
    sites = [files_of(item).get("core-site.xml") for item in generate(tmp_path, changes).values()]
    assert "hdfs://namenode:8020" in [read_site(site).get("fs.defaultFS") for site in sites if site]


def test_keys_that_only_sound_secret_are_accepted(tmp_path):
    keys = {"hive.server2.authentication.ldap.groupMembershipKey": "member", "my.credentials.provider": "a.B"}
    keys |= {"hive.cluster.delegation.token.renew-interval": 1, "my.password": "_", "my.api.key": "${env.KEY}"}
    assert "groupMembershipKey" in str(generate(tmp_path, {"config.hive": keys}))

"""`stack validate`, `stack init`, the examples and the JSON Schema."""

import json
import re
import stat

import jsonschema
import pytest
import yaml
from support.harness.configuration import SCHEMA, made_files
from support.harness.product import ROOT, mr3ctl
from support.harness.stack import DATA, VARIANTS, write_config

SECURE = VARIANTS["ranger-kerberos-ssl"]
EXAMPLE_TEXT = (DATA / "cluster.yaml").read_text()

# The changes, then the field and a part of the message that must be on one line.
FAULTS = [
    ({"basics.namespace": "Hive_MR3"}, "basics.namespace", '"Hive_MR3"'),
    ({"basics.warehouseDir": None}, "basics.warehouseDir", "required"),
    ({"basics.warehouseDir": "s3://bucket/w"}, "basics.warehouseDir", '"s3://bucket/w"'),
    ({"basics.warehouseDir": "s3a://b/w -Dx=y"}, "basics.warehouseDir", "blanks"),
    ({"basics.warehouseDir": "s3a://"}, "basics.warehouseDir", '"s3a://"'),
    ({"basics.warehouseDir": "hdfs:///w"}, "basics.warehouseDir", "names no NameNode"),
    ({"basics.warehouseDir": "hdfs://:8020/w"}, "basics.warehouseDir", "names no NameNode"),
    ({"basics.warehouseDir": "s3a:///w"}, "basics.warehouseDir", "names no bucket"),
    ({"basics.persistentVolume": "do_not_use", "basics.workDir": "s3a:///w"}, "basics.workDir", "names no bucket"),
    ({"superset.resources.cpu": 0}, "superset.resources.cpu", "a part that is used"),
    ({"metastore.resources.memoryInMb": 0}, "metastore.resources.memoryInMb", "use 1024 to"),
    ({"hive.resources.cpu": 0}, "hive.resources.cpu", "out of range"),
    ({"docker": {"user": "a", "docker": {"user": "b"}}}, "docker.docker.user", "twice"),
    ({"config.hive": {"my.api.key": "bell"}}, "config.hive", "secretEnvVars"),
    ({"config.core": {"fs.azure.sas.c.a": "bell"}}, "config.core", "secretEnvVars"),
    ({"config.hive": {"my.url": "jdbc:oracle:thin:u/bell@h"}}, "config.hive", "password in a URL"),
    ({"basics.hostPaths": "/a,relative"}, "basics.hostPaths", '"relative"'),
    ({"basics.hostPaths": "/a,/a"}, "basics.hostPaths", "twice"),
    ({"basics.hostPaths": None}, "basics.hostPaths", "required"),
    ({"basics.hiveserver2Ip": "192.168.10.256"}, "basics.hiveserver2Ip", "IPv4"),
    ({"basics.externalIpHostname": "a\nInclude /etc"}, "basics.externalIpHostname", '"a'),
    ({"basics.hiveserver2Ip": "169.254.0.1"}, "basics.hiveserver2Ip", "a Service can have"),
    ({"basics.externalIp": None, "basics.externalIpHostname": "192.0.2.1"}, "externalIpHostname", "Ingress"),
    ({"basics.hostPaths": "/a/../b"}, "basics.hostPaths", "no .."),
    ({"basics.workerTolerations": "a/b/c:NoSchedule"}, "basics.workerTolerations", "EFFECT"),
    ({"basics.workerNodeSelector.key": "a." * 127 + "a/b"}, "workerNodeSelector.key", "label key"),
    ({"basics.createPersistentVolume": {"csi": {"driver": "a" * 60 + ".com"}}}, "csi.driver", "at most 63"),
    ({"basics.warehouseDir": "s3a://key:two/words@bucket/w"}, "basics.warehouseDir", "password in a URL"),
    ({"basics.s3aEndpoint": "http://host:65536"}, "basics.s3aEndpoint", "HOST:PORT"),
    ({"hive.serviceAccountAnnotations": {"key": "a", "value": "a" * 65536}}, "Annotations.value", "64 KiB"),
    ({"spark": None, "driver.name": "metastore-0"}, "driver.name", "another part"),
    ({"spark": None, "driver.name": [f"d{n}" for n in range(1001)]}, "driver.name", "limit is 1000"),
    ({"config.hive": {"hive.server2.authentication.ldap.bindpw": "bell"}}, "config.hive", "secretEnvVars"),
    ({"config.core": {"fs.azure.account.key.a.example": "bell"}}, "config.core", "secretEnvVars"),
    ({"config.metastore": {"url": "jdbc:mysql://h/d?user=u&password=bell"}}, "config.metastore", "password in a URL"),
    ({"basics.hostAliases": [{"ip": "host", "hostnames": "a"}]}, "hostAliases[0].ip", '"host"'),
    ({"basics.masterNodeSelector": {"key": "roles"}}, "masterNodeSelector.value", "required"),
    ({"basics.masterNodeSelector": {"key": "a b", "value": "c"}}, "masterNodeSelector.key", '"a b"'),
    ({"basics.workerTolerations": "a=b"}, "basics.workerTolerations", "EFFECT"),
    ({"basics.kerberos": {"realm": "PL"}}, "basics.kerberos.kdc", "required"),
    ({"basics.hdfsKeyProvider": "kms://x"}, "basics.kerberos.realm", "required"),
    ({"basics.createPersistentVolume": None}, "pvType", "exactly one"),
    ({"basics.createPersistentVolume.pvType": "csi"}, "csi.driver", "required"),
    ({"basics.persistentVolumeClaim.storageInGb": 200}, "persistentVolumeClaim.storageInGb", "200 GiB"),
    ({"basics.persistentVolumeClaim.volumeName": "mine"}, "volumeName", "use_existing"),
    ({"basics.persistentVolume": "do_not_use"}, "basics.workDir", "required"),
    ({"basics.persistentVolume": "do_not_use", "basics.workDir": "hdfs://h/w"}, "basics.workDir", "scheme"),
    ({"basics.s3aCredentialProvider": "DoNotUseS3"}, "s3aCredentialProvider", "s3a://"),
    ({**VARIANTS["least"], "basics.persistentVolume": "do_not_use"}, "basics.warehouseDir", "there is none"),
    ({**VARIANTS["least"], "basics.persistentVolume": "do_not_use"}, "metastore.dbType", "there is none"),
    ({**VARIANTS["cloud"], "basics.persistentVolumeClaim.storageClass": "gp3"}, "Claim.storageClass", "new volume"),
    ({"basics.ingressTlsSecret": "tls"}, "basics.ingressTlsSecret", "no Ingress"),
    ({"basics.hiveserver2Port": 10001}, "basics.hiveserver2Port", "HTTP port too"),
    ({"secret.secretEnvVars": [{"name": "A", "value": "x"}] * 2}, "secretEnvVars[1].name", "twice"),
    ({"basics.hostAliases": "192.0.2.1"}, "basics.hostAliases", "list of mappings"),
    ({"config.hive": {"a": [1]}}, "config.hive", "single value"),
    ({"metastore.password": {"path": "p"}}, "metastore.password", "{file: PATH}"),
    ({"metastore.password": {"file": "absent"}}, "metastore.password", "cannot read"),
    ({"hive.enableSsl": "maybe"}, "hive.enableSsl", "neither true nor false"),
    ({"basics.s3aEnableSsl": True}, "basics.s3aEndpoint", "s3aEnableSsl"),
    ({"basics.mr3Version": "2.4"}, "driver.name", "no Spark"),
    ({"secret": None}, "secret.secretEnvVars", "AWS_SECRET_ACCESS_KEY"),
    ({"secret.secretEnvVars": [{"name": "A;B", "value": "x"}]}, "secretEnvVars[0].name", '"A;B"'),
    ({"metastore.kind": "external"}, "metastore.host", "required"),
    ({"metastore.password": None}, "metastore.password", "required"),
    ({"metastore.password": "bell\a"}, "metastore.password", "control characters"),
    ({"metastore.password": "_"}, "secret.ssl.keystore", "required"),
    ({"metastore.databaseName": "a?b"}, "metastore.databaseName", '"a?b"'),
    ({"metastore.databasePortRaw": 70000}, "metastore.databasePortRaw", "70000"),
    ({"hive.authentication": "LDAP"}, "hive.ldap.baseDN", "required"),
    ({"hive.authentication": "KERBEROS"}, "server.keytabInternal", "required"),
    ({"hive.authorization": "RangerHiveAuthorizerFactory"}, "ranger.dbRootPassword", "required"),
    ({"hive.enableSslInternal": True}, "hive.enableSslInternal", "cannot work"),
    ({"master.autoscalingEnabled": True, "master.scaleInThreshold": 60}, "master.scaleInThreshold", "60"),
    ({"worker.numTasksInWorker": 2.5}, "worker.numTasksInWorker", '"2.5"'),
    ({"worker.numTasksInWorker": 17}, "worker.numTasksInWorker", "17"),
    ({"worker.tezIoSortMb": 5000}, "worker.tezIoSortMb", "4096 MiB"),
    ({"worker.noConditionalTaskSize": 2**35}, "worker.noConditionalTaskSize", "16384 MiB"),
    ({"worker.llapIoEnabled": True, "worker.llapIo.memoryMapped": True}, "memoryMappedPath", "required"),
    ({"worker.enableShuffleSsl": True}, "secret.shuffleSsl.keystore", "required"),
    ({"superset.resources.cpu": -1}, "superset.resources.cpu", "-1"),
    ({"timeline.resources.cpu": 0.75}, "timeline.resources.cpu", "Prometheus"),
    ({"spark.driverNameStr": "spark1,apache"}, "spark.driverNameStr", '"apache"'),
    ({"spark.driverNameStr": "spark1,ui"}, "spark.driverNameStr", '"ui"'),
    ({"driver.name": "my_drv"}, "driver.name", '"my_drv"'),
    ({"driver.name": "spark9"}, "driver.name", "driverNameStr"),
    ({"docker.image": ""}, "docker.image", "empty"),
    ({"config.s3": {"fs.s3a.secret.key": "abc"}}, "config.s3", "secret.secretEnvVars"),
    ({"metastore.password": {"secret": "db"}}, "metastore.password", "{secret: NAME, key: KEY}"),
    ({"metastore.password": {"secret": "My_DB", "key": "k"}}, "metastore.password", '"My_DB"'),
    ({"metastore.password": {"secret": "db", "key": "a/b"}}, "metastore.password", "a key of a Secret"),
    ({"secret.secretEnvVars": [{"name": "A"}]}, "secretEnvVars[0].value", "required"),
    ({"secret.existingSecrets": {"grafana-secret": "A B"}}, "secret.existingSecrets", '"A B"'),
    ({**SECURE, "secret.spark.data": {"secret": "a", "key": "b"}}, "secret.spark.data", "existingSecrets"),
    ({"basics.labels": {"a b": "c"}}, "basics.labels", "label key"),
    ({"basics.labels": {"a": "b c"}}, "basics.labels", "label value"),
    ({"basics.labels": {"hivemr3_app": "c"}}, "basics.labels", "the stack's own"),
    ({"basics.annotations": {"mr3ctl/checksum": "c"}}, "basics.annotations", "the stack's own"),
    ({"basics.priorityClassName": "High"}, "basics.priorityClassName", '"High"'),
    ({**VARIANTS["least"], "metastore.numInstances": 2}, "metastore.numInstances", "DERBY"),
    ({"metastore.numInstances": 2, "metastore.initSchema": True}, "metastore.numInstances", "no lock"),
    ({"metastore.jdbcDriver": {"subPath": "a/../../b"}}, "jdbcDriver.subPath", "no .."),
    ({"metastore.jdbcDriver": {"subPath": "a", "hostPath": "/b"}}, "jdbcDriver.hostPath", "either"),
    ({**VARIANTS["hdfs-no-volume"], "metastore.jdbcDriver": {"subPath": "a"}}, "jdbcDriver.subPath", "is none"),
    ({"hive.ldap.groupFilter": "admins"}, "hive.ldap.groupFilter", "keep nobody out"),
    ({**VARIANTS["operated"], "hive.ldap.bindPassword": None}, "hive.ldap.bindPassword", "required"),
    ({**VARIANTS["operated"], "hive.ldap.bindUser": None}, "hive.ldap.bindUser", "required"),
    ({**VARIANTS["operated"], "basics.hiveVersion": 3}, "hive.ldap.bindUser", "Hive 3"),
    ({"basics.mr3Version": "2.5"}, "driver.name", "no Spark"),
    ({"patches": [{"kind": "Service", "name": "a"}]}, "patches[0].patch", "required"),
    ({"patches": [{"kind": "Service", "name": "a", "patch": "spec: {}"}]}, "patches[0].patch", "a mapping"),
    ({**SECURE, "secret.spark": None}, "secret.spark.keytab", "required"),
    ({**SECURE, "secret.spark.principal": "spark@OTHER"}, "secret.spark.principal", "realm PL"),
    ({**SECURE, "secret.kerberosSecret.server.principal": "hive/x@PL"}, "server.principal", "hive/orange1@PL"),
    ({**SECURE, "secret.spark.keytab": "more/hive.keytab"}, "secret.spark.keytab", "rename"),
    ({**SECURE, "secret.ssl.keystore": "store.jks"}, "secret.ssl.keystore", ".jceks"),
    ({**SECURE, "ranger.dbPassword": "two words"}, "ranger.dbPassword", "blanks"),
]


def validate(folder, *flags, **options):
    return mr3ctl("stack", "validate", *flags, cwd=folder, **options)


@pytest.mark.parametrize(("changes", "field", "words"), FAULTS, ids=[f"{f} {w}" for _, f, w in FAULTS])
def test_a_fault_is_named_and_nothing_is_written(tmp_path, changes, field, words):
    write_config(tmp_path, changes)
    before = set(tmp_path.iterdir())
    result = mr3ctl("stack", "generate", cwd=tmp_path, status=2)
    assert [line for line in result.stderr.splitlines() if f"{field}: " in line and words in line], result.stderr
    assert result.stdout == "" and set(tmp_path.iterdir()) == before
    assert "two words" not in result.stderr and "bell" not in result.stderr


def test_every_fault_is_reported_at_once_with_its_line(tmp_path):
    text = EXAMPLE_TEXT.replace("namespace: hivemr3", "namespace: Hive_MR3").replace(
        "numMaxWorkers: 10", "numMaxWorker: 10"
    )
    text = text.replace("dbType: MYSQL", "dbType: sqlite").replace("name: spark1", "name: ui")
    (tmp_path / "mr3ctl.yaml").write_text(text)
    errors = validate(tmp_path, status=2).stderr
    for wrong, message in [
        ("Hive_MR3", 'basics.namespace: "Hive_MR3"'),
        ("sqlite", 'metastore.dbType: "sqlite"'),
        ("numMaxWorker:", "worker.numMaxWorker: no such key. Did you mean worker.numMaxWorkers?"),
        ("name: ui", 'driver.name: "ui"'),
    ]:
        line = text[: text.index(wrong)].count("\n") + 1
        assert f"mr3ctl.yaml:{line}: {message}" in errors


def test_a_missing_keytab_is_named(tmp_path):
    write_config(tmp_path, SECURE)
    (tmp_path / "hive.keytab").unlink()
    assert re.search(r"user\.keytab: cannot read .*hive\.keytab", validate(tmp_path, status=2).stderr)


def test_the_requests_are_summed_and_the_licence_is_watched(tmp_path):
    write_config(tmp_path, {"hive.authentication": "NONE"})
    result = validate(tmp_path)
    assert re.search(r"^Total +35 +120.25 +462.5$", result.stdout, re.M) and result.stderr == ""
    assert [path.name for path in tmp_path.iterdir()] == ["mr3ctl.yaml"]

    write_config(tmp_path, {"worker.numMaxWorkers": 32, "hive.authentication": "NONE"})
    assert validate(tmp_path).stderr == ""
    write_config(tmp_path, {"worker.numMaxWorkers": 33, "hive.numInstances": 2})
    result = validate(tmp_path, "--json")
    assert "528 GB" in result.stderr and "512 GB" in result.stderr
    assert json.loads(result.stdout)["total"]["cpu"] == 120.25 + 23 * 4 + 2


def test_init_writes_a_file_that_needs_only_its_blanks(tmp_path):
    assert "stack init" in validate(tmp_path, status=2).stderr
    mr3ctl("stack", "init", cwd=tmp_path)
    path = tmp_path / "mr3ctl.yaml"
    text = path.read_text()
    assert len(text.splitlines()) < 50 and stat.S_IMODE(path.stat().st_mode) == 0o600
    errors = validate(tmp_path, status=2).stderr
    assert "mr3ctl.yaml:9: basics.warehouseDir: a value is required" in errors
    assert "mr3ctl.yaml: basics.createPersistentVolume.pvType: fill in" in errors

    blanks = {"warehouseDir": "hdfs://h/w", "hostPaths": "/data", "path": "/nfs"}
    for name in "externalIpHostname server databaseHost databaseName userName password".split():
        blanks[name] = "x"
    for name, value in blanks.items():
        text = text.replace(f" {name}:", f" {name}: {value}")
    path.write_text(text)
    assert validate(tmp_path).stderr == ""
    assert "hive:4.0.0.mr3.2.4" in mr3ctl("stack", "generate", "--out=-", cwd=tmp_path).stdout
    mr3ctl("stack", "init", cwd=tmp_path, status=2)
    assert path.read_text() == text


@pytest.mark.parametrize("name", ["eks", "on-premises", "one-node", "secure"])
def test_an_example_is_valid(tmp_path, name):
    text = (ROOT / "conf" / f"{name}.yaml").read_text()
    write_config(tmp_path, base=yaml.safe_load(text))
    validate(tmp_path, env=dict.fromkeys(re.findall(r"\{env: (\w+)\}", text), "Secret123"))
    needs_2_1 = {"spark", "driver", "superset"} & yaml.safe_load(text).keys()
    assert yaml.safe_load(text)["basics"]["mr3Version"] == ("2.1" if needs_2_1 else "2.4")


def test_the_schema_admits_good_files_and_refuses_bad_ones(tmp_path):
    validator = jsonschema.Draft7Validator(json.loads(SCHEMA.read_text()))
    validator.check_schema(validator.schema)
    for path in (ROOT / "conf").glob("*.yaml"):
        validator.validate(yaml.safe_load(path.read_text()))
    for changes in VARIANTS.values():
        validator.validate(write_config(tmp_path, changes))
    validator.validate(write_config(tmp_path, {"metastore.password": {"secret": "a", "key": "b"}}))
    for password in [{"secret": "a"}, {"key": "a"}, {"env": "A", "file": "b"}, {"secret": "a", "env": "B"}]:
        assert not validator.is_valid(write_config(tmp_path, {"metastore.password": password}))
    for changes in [{"basics.namespac": "a"}, {"metastore.dbType": "sqlite"}, {"worker.numTasksInWorker": 2.5}]:
        assert not validator.is_valid(write_config(tmp_path, changes))


def test_the_committed_schema_and_key_tables_are_current():
    stale = [path.name for path, text in made_files().items() if path.read_text() != text]
    assert not stale, "run: PYTHONPATH=tests python -m support.harness.configuration"

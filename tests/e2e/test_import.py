"""`mr3ctl config import`, on files in the shape of MR3's. The hosts are text, and nothing connects to them."""

import json
import random
import subprocess

import pytest
import yaml
from support.harness.product import ROOT, environment, mr3ctl

PASSWORD = "planted-s3cret"
ENV = f"""\
#!/bin/bash
export HADOOP_HOME=${{HADOOP_HOME:-/usr/lib/hadoop}}
HIVE3_DATABASE_HOST=db.example.com   # it's shared
HIVE3_METASTORE_HOST=$HOSTNAME
HIVE3_METASTORE_PORT=9830
HIVE3_DATABASE_NAME=hive3mr3
HIVE3_HDFS_WAREHOUSE=/user/hive/warehouse
HIVE3_SERVER2_HOST=$HOSTNAME
HIVE3_SERVER2_PORT=9832

HIVE4_DATABASE_HOST=db.example.com:3307
HIVE4_METASTORE_HOST=$HOSTNAME
HIVE4_METASTORE_PORT=9840
HIVE4_DATABASE_NAME="hive4mr3"
HIVE4_HDFS_WAREHOUSE='/tmp/hive 4: é'
HIVE4_SERVER2_HOST=$HOSTNAME
HIVE4_SERVER2_PORT=9842

SECURE_MODE=true
USER_PRINCIPAL=hive@EXAMPLE.COM
USER_KEYTAB=/home/hive/hive.keytab
HIVE_METASTORE_KERBEROS_PRINCIPAL=hms/_HOST@EXAMPLE.COM
HIVE_SERVER2_AUTHENTICATION=KERBEROS
HIVE_SERVER2_KERBEROS_PRINCIPAL=hive/_HOST@EXAMPLE.COM
HIVE_SERVER2_SSL_TRUSTSTOREPASS={PASSWORD}
export AWS_SECRET_ACCESS_KEY={PASSWORD}
HIVE_DS_FORMAT=textfile
HIVE_DS_SCALE_FACTOR=2
"""
JDO = "javax.jdo.option.Connection"
SITE = {
    f"{JDO}URL": "jdbc:mysql://${hive.database.host}/${hive.database.name}?createDatabaseIfNotExist=true",
    f"{JDO}UserName": "hivemr3",
    f"{JDO}Password": PASSWORD,
    "hive.metastore.uris": "thrift://${hive.metastore.host}:${hive.metastore.port}",
    "hive.metastore.sasl.enabled": "${hive.secure.mode}",
    "hive.metastore.warehouse.dir": "${hive.warehouse.dir}",
    "hive.server2.authentication": "${hive.server2.authentication.mode}",
    "hive.server2.thrift.port": "${hive.server2.port}",
}


def site_xml(properties):
    rows = [f"<property><name>{name}</name><value>{value}</value></property>\n" for name, value in properties.items()]
    return f'<?xml version="1.0"?>\n<configuration>\n{"".join(rows)}</configuration>\n'


@pytest.fixture
def run_import(tmp_path):
    def run(*flags, env=ENV, site=SITE, save=str.encode, status=0):
        (tmp_path / "env.sh").write_bytes(save(env))
        if site:
            (tmp_path / "conf/tpcds").mkdir(parents=True, exist_ok=True)
            (tmp_path / "conf/tpcds/hive-site.xml").write_bytes(save(site_xml(site)))
        done = mr3ctl(
            "config", "import", "env.sh", "-D", "HOSTNAME=hive.example.com", *flags, cwd=tmp_path, status=status
        )
        assert PASSWORD not in done.stdout + done.stderr
        return done.stderr if status else done.stdout

    return run


def test_a_kerberized_hadoop_installation(run_import):
    assert yaml.safe_load(run_import()) == {
        "basics": {
            "hiveVersion": 3,
            "hiveserver2IpHostname": "hive.example.com",
            "hiveserver2Port": 9832,
            "warehouseDir": "hdfs:///user/hive/warehouse",
        },
        "hive": {
            "authentication": "KERBEROS",
            "login": {"principal": "hive@EXAMPLE.COM", "keytab": "/home/hive/hive.keytab"},
        },
        "secret": {"kerberosSecret": {"server": {"principal": "hive/_HOST@EXAMPLE.COM"}}},
        "metastore": {
            "kind": "external",
            "host": "hive.example.com",
            "port": 9830,
            "principal": "hms/_HOST@EXAMPLE.COM",
            "dbType": "MYSQL",
            "databaseHost": "db.example.com",
            "databasePortRaw": 3306,
            "databaseName": "hive3mr3",
            "userName": "hivemr3",
            "password": {"env": "MR3CTL_DB_PASSWORD"},
        },
        "storage": {"hadoopConfDir": "/usr/lib/hadoop/etc/hadoop"},
        "tpcds": {"scale": 2, "format": "textfile"},
    }


@pytest.mark.parametrize("site", [SITE, None], ids=["with hive-site.xml", "without"])
def test_hive_4(run_import, site):
    found = json.loads(run_import("--hivesrc4", "--json", site=site))
    assert (found["basics"]["hiveVersion"], found["basics"]["warehouseDir"]) == (4, "hdfs:///tmp/hive 4: é")
    assert [found["metastore"][key] for key in ("port", "databaseName", "databasePortRaw")] == [9840, "hive4mr3", 3307]


@pytest.mark.parametrize("line_end", ["\r\n", "\r"])
def test_a_bom_and_line_ends_change_nothing(run_import, line_end):
    assert run_import(save=lambda text: text.replace("\n", line_end).encode("utf-8-sig")) == run_import()


def test_hive_site_beats_env_sh(run_import):
    changes = {
        f"{JDO}URL": f"jdbc:postgresql://pg.example.com/meta?ssl=true&amp;password={PASSWORD}",
        "hive.metastore.uris": "thrift://a.example.com:1, thrift://b.example.com:2",
        "hive.metastore.warehouse.dir": "s3a://bucket/warehouse",
        "hive.server2.authentication": "pam",
        "hive.server2.transport.mode": "HTTP",
        "hive.server2.thrift.http.port": "10443",
        "hive.server2.use.SSL": "TRUE",
        "fs.s3a.endpoint": "minio.example.com:9000",
        "fs.s3a.secret.key": PASSWORD,
    }
    basics, hive, metastore = map(yaml.safe_load(run_import(site=SITE | changes)).get, ["basics", "hive", "metastore"])
    assert (basics["s3aEndpoint"], basics["s3aEnableSsl"]) == ("minio.example.com:9000", True)
    assert (hive["authentication"], hive["enableSsl"], hive["transportMode"]) == ("LDAP", True, "http")
    assert (basics["hiveserver2HttpPort"], metastore["host"], metastore["port"]) == (10443, "a.example.com", 1)
    assert metastore["fallbackUris"] == ["thrift://b.example.com:2"]
    assert (metastore["dbType"], metastore["enableMetastoreDatabaseSsl"]) == ("POSTGRES", True)


def test_a_buckets_endpoint_and_encryption_are_kept(run_import):
    site = SITE | {"hive.metastore.warehouse.dir": "s3a://b/w", "fs.s3a.bucket.b.endpoint": "https://s3.example.com"}
    kms = {"fs.s3a.server-side-encryption-algorithm": "SSE-KMS", "fs.s3a.bucket.b.encryption.key": "alias/b"}
    config = yaml.safe_load(run_import(site=site | kms))
    assert config["basics"]["s3aEndpoint"] == "https://s3.example.com"
    assert list(config["config"]["s3"].values()) == ["SSE-KMS", "${env.S3_KMS_KEY}"]
    assert config["secret"]["secretEnvVars"] == [{"name": "S3_KMS_KEY", "value": "alias/b"}]
    text = run_import(site=site | {"fs.s3a.encryption.algorithm": "SSE-C", "fs.s3a.encryption.key": PASSWORD})
    assert "SSE-C" in text and PASSWORD not in text


def test_a_login_in_a_url_is_not_printed(run_import):
    text = run_import(site=SITE | {"hive.metastore.warehouse.dir": f"s3a://key:a/{PASSWORD}@bucket/w"})
    assert "Set basics.warehouseDir" in text and "bucket" not in text
    assert "a URL with a password" in run_import(site=SITE | {"hive.metastore.uris": f"://u:{PASSWORD}@h"}, status=2)


def test_a_pods_own_names_are_left_out(run_import):
    env = "MR3_NAMESPACE=ns\nHIVE_SERVER2_HOST=$HOSTNAME\nHIVE_METASTORE_HOST=metastore.ns.svc.cluster.local\n"
    text = run_import(env=env, site=None)
    assert "Set basics.hiveserver2Ip" in text and "example.com" not in text and "cluster.local" not in text
    assert "authentication:" not in text and "keeps it inside the cluster" in text


@pytest.mark.parametrize("example", [None, "hadoop.yaml"])
def test_the_result_and_the_example_load(run_import, tmp_path, example):
    (tmp_path / "mr3ctl.yaml").write_text((ROOT / "conf" / example).read_text() if example else run_import())
    here = {"cwd": tmp_path, "env": {"MR3CTL_DB_PASSWORD": PASSWORD}}
    assert "CREATE TABLE `DBS`" in mr3ctl("schema", "init", "--dry-run", "--db-type", "mysql", **here).stdout
    mr3ctl("tpcds", "gen", "--tables", "reason", "--no-load", "--location", "data", **here)
    assert any((tmp_path / "data/reason").iterdir())


def test_the_result_runs_queries(run_import, bench, tmp_path):
    env = f"HIVE_SERVER2_HOST=127.0.0.1\nHIVE_SERVER2_PORT={bench.mock.port}\nHIVE_DS_SCALE_FACTOR=2\n"
    (tmp_path / "mr3ctl.yaml").write_text(run_import(env=env, site=None))
    bench.has_databases("tpcds_bin_partitioned_orc_2")
    mr3ctl("tpcds", "run", "-q", "3", "--out", "imported", cwd=tmp_path)
    assert "query3.sql,success" in (tmp_path / "imported/run-times.csv").read_text()
    assert "tpcds_bin_partitioned_orc_2" in str([bench.mock.statements, bench.mock.sessions])


def test_values_are_those_that_bash_gives(run_import):
    pieces = ["x", "é", "'a $A \"'", '"b ${A}\\"\\q"', "\\ ", "\\\n", "$A", "${B}", "${E:-d e}", "${E-f}", '"${N:-$A}"']
    pieces += ["${N-'g'}", "#", '";"', "${A:-${N:-h}}"]
    forms = ["{}", "export {}", "true; {} # it's", "{}\nB=no true", "cat >/dev/null <<END\nB=it's\nEND\n{}"]
    generator = random.Random(1)
    for _ in range(40):
        lines = ["A=1 E=", ': "${B:=2}"']
        for name in ["A", "B", "B+", "HIVE_DATABASE_NAME"]:
            value = ".".join(generator.choices(pieces, k=3))
            lines.append(generator.choice(forms).format(f"{name}=v{value}"))
        script = "\n".join(lines) + "\n"
        bash = ["bash", "-c", script + 'printf %s "$HIVE_DATABASE_NAME"']
        expected = subprocess.check_output(bash, env=environment(), text=True)
        assert yaml.safe_load(run_import(env=script, site=None))["metastore"]["databaseName"] == expected, script


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("HIVE3_DATABASE_NAME=$(touch ran; echo ')')", "comes from a command"),
        ('X=`touch ran`; HIVE3_DATABASE_NAME="a$X"', "comes from a command"),
        ("if true; then HIVE3_DATABASE_NAME=a; fi", "under a condition"),
        ("[ -f x ] && HIVE3_DATABASE_NAME=a", "under a condition"),
        ("f() { HIVE3_DATABASE_NAME=a; }", "function"),
        ("case $1 in a) HIVE3_DATABASE_NAME=a;; esac", "under a condition"),
        ("HIVE3_DATABASE_NAME=$NOT_SET_ANYWHERE", "not set"),
        ("HIVE3_DATABASE_NAME=${HOSTNAME%%.*}", "not followed"),
    ],
)
def test_what_only_a_shell_could_tell_is_asked_for(run_import, tmp_path, line, cause):
    env = f"{line}\n{ENV}".replace("HIVE3_DATABASE_NAME=hive3mr3\n", "")
    message = run_import(env=env, status=2)
    assert "env.sh:1: HIVE3_DATABASE_NAME" in message and cause in message
    assert run_import("--define", "HIVE3_DATABASE_NAME=hive3mr3", env=env) == run_import()
    assert not (tmp_path / "ran").exists()


@pytest.mark.parametrize(
    ("env", "cause"),
    [
        ("", "none of MR3's variables"),
        ("A=1\nB='open\n", "env.sh:2: a quote"),
        ("A=12345678\n" + "A=$A$A\n" * 60, "16 MB"),
        ("A=" + "${B:-" * 100, "limit of 32"),
        ("#" * (2 << 20), "larger than the limit"),
        (ENV + "HIVE3_SERVER2_PORT=98x", 'hiveserver2Port cannot be "98x"'),
        (ENV + "HIVE_DS_FORMAT=avro", 'tpcds.format cannot be "avro"'),
    ],
    ids=lambda text: text[-20:],
)
def test_bad_files_are_refused(run_import, env, cause):
    assert cause in run_import(env=env, status=2)

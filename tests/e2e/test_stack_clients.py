"""`stack client-config`. Spark and Trino run for real in tests/long/test_clients.py."""

import configparser
import stat
import subprocess

import pytest
from support.harness.product import DRIVER_HOST, ROOT, environment, mr3ctl
from support.harness.stack import VARIANTS, read_lines, read_site, read_with_java, write_config

CLIENTS = ["spark", "trino", "presto", "impala", "hue", "beeline", "odbc"]
PASSWORD = "p&<w> \\ #;=é'\""
SECRETS = {
    "hive.login": {"userName": "ann", "password": PASSWORD},
    "metastore.password": PASSWORD,
    "secret.secretEnvVars": [
        {"name": f"AWS_{name}", "value": PASSWORD} for name in ("ACCESS_KEY_ID", "SECRET_ACCESS_KEY")
    ],
}


def client_config(folder, client, *flags, **options):
    return mr3ctl("stack", "client-config", "--for", client, *flags, cwd=folder, **options)


def read_ini(path):
    parser = configparser.RawConfigParser()
    parser.read(path)
    return parser


def test_each_client_gets_the_addresses_and_its_secrets_unchanged(sandbox, tmp_path):
    write_config(tmp_path, SECRETS)
    paths = {client: tmp_path / f"{client}.settings" for client in [*CLIENTS, "direct"]}
    for client in CLIENTS:
        client_config(tmp_path, client, "--out", paths[client])
        assert stat.S_IMODE(paths[client].stat().st_mode) == 0o600
    client_config(tmp_path, "spark", "--direct", "--out", paths["direct"])
    java = read_with_java(sandbox, [paths[client] for client in ("spark", "direct", "trino", "presto", "beeline")])
    spark, direct, trino, presto, beeline = java.values()
    impala, hue, odbc = (
        read_site(paths["impala"].read_text()),
        read_ini(paths["hue"])["beeswax"],
        read_ini(paths["odbc"])["hive"],
    )

    uris = [spark["spark.hadoop.hive.metastore.uris"], trino["hive.metastore.uri"], presto["hive.metastore.uri"]]
    assert {*uris, impala["hive.metastore.uris"]} == {"thrift://metastore.hivemr3.svc.cluster.local:9851"}
    endpoints = [spark["spark.hadoop.fs.s3a.endpoint"], trino["s3.endpoint"], presto["hive.s3.endpoint"]]
    assert {*endpoints, impala["fs.s3a.endpoint"]} == {"http://orange0:9000"}
    assert beeline["url"] == odbc["URL"] == f"jdbc:hive2://{hue['hive_server_host']}:{hue['hive_server_port']}/"
    assert "spark.hadoop.hive.metastore.uris" not in direct
    assert "spark.sql.legacy.charVarcharAsString" not in spark  # Hive 4 needs Spark 4
    assert {
        spark["spark.hadoop.fs.s3a.secret.key"],
        direct["spark.hadoop.javax.jdo.option.ConnectionPassword"],
        trino["s3.aws-secret-key"],
        presto["hive.s3.aws-secret-key"],
        impala["fs.s3a.secret.key"],
        hue["auth_password"][3:-3],
        beeline["password"],
        odbc["PWD"],
    } == {PASSWORD}


@pytest.mark.parametrize("client", CLIENTS)
def test_secrets_are_printed_only_when_asked_for(tmp_path, client):
    write_config(tmp_path, SECRETS)
    result = client_config(tmp_path, client)
    assert "p&" not in result.stdout + result.stderr and "HIDDEN_SECRET" in result.stdout
    assert "--show-secrets" in result.stderr and "p&" in client_config(tmp_path, client, "--show-secrets").stdout


def test_kerberos_and_an_existing_cluster(tmp_path):
    write_config(tmp_path, VARIANTS["ranger-kerberos-ssl"])
    trino = read_lines(client_config(tmp_path, "trino").stdout)
    assert trino["hive.metastore.service.principal"] == "hive/hiveserver2-internal.hivemr3.svc.cluster.local@PL"
    assert (
        "url=jdbc:hive2://orange1:9852/;ssl=true;principal=hive/orange1@PL\n"
        in client_config(tmp_path, "beeline").stdout
    )

    flags = ["--config", ROOT / "conf" / "existing-cluster.yaml", "--hive-jars", "/opt/hive/lib"]
    spark = read_lines(client_config(tmp_path, "spark", *flags, env={"HIVE_PASSWORD": "x"}).stdout)
    assert spark["spark.hadoop.hive.metastore.uris"] == "thrift://metastore.example.com:9083"
    assert spark["spark.sql.hive.metastore.version"] == "3.1.3"
    assert spark["spark.sql.legacy.charVarcharAsString"] == "true"
    assert spark["spark.sql.hive.metastore.jars.path"] == "file:///opt/hive/lib/*.jar"


def test_what_cannot_work_is_refused(sandbox, tmp_path):
    write_config(tmp_path, VARIANTS["least"])
    assert "database server" in client_config(tmp_path, "spark", "--direct", status=2).stderr
    assert "Spark alone" in client_config(tmp_path, "trino", "--direct", status=2).stderr
    assert "did not write" in client_config(tmp_path, "trino", "--out", "mr3ctl.yaml", status=2).stderr
    assert "local up" in client_config(tmp_path, "spark", "--local", status=3).stderr
    for client in ("trino", "presto", "impala"):
        assert "--open-metastore" in client_config(tmp_path, client, "--local", env=sandbox.env, status=2).stderr


@pytest.mark.parametrize(
    ("client", "password", "words"),
    [
        ("odbc", "a\nb", "INI file"),
        ("hue", "%(a)s", "INI file"),
        ("impala", "a\x01", "control"),
        ("beeline", "\udce9", "UTF-8"),
    ],
)
def test_a_secret_that_the_file_cannot_hold_is_refused(tmp_path, client, password, words):
    variables = [{"name": f"AWS_{name}", "value": {"env": "P"}} for name in ("ACCESS_KEY_ID", "SECRET_ACCESS_KEY")]
    write_config(tmp_path, {"hive.login.password": {"env": "P"}, "secret.secretEnvVars": variables})
    assert words in client_config(tmp_path, client, "--show-secrets", env={"P": password}, status=2).stderr


def test_isql_queries_the_sandbox(sandbox, tmp_path):
    client_config(tmp_path, "odbc", "--out", "odbc.ini", env=sandbox.env)
    env = environment(ODBCINI=tmp_path / "odbc.ini", **DRIVER_HOST)
    result = subprocess.run(
        ["isql", "-bv", "-d,", "hive"], input="SELECT 6 * 7\n", env=env, capture_output=True, text=True
    )
    assert result.stdout.split() == ["42"], result.stderr

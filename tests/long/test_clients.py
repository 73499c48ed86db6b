"""Real Spark and Trino on a sandbox. All that they know of Hive comes from `stack client-config`."""

import subprocess
from contextlib import closing

import pytest
from impala.dbapi import connect
from support.harness.product import environment, free_port, mr3ctl
from support.harness.stack import write_config
from support.servers.sandbox import private_sandbox
from support.servers.server import running_server
from support.servers.spark import spark_home
from support.servers.trino import OLD_VERSION, ask_trino, trino_server

ROWS = [(1, "one"), (2, "two")]
# Where Spark itself runs and listens.
LOCAL_SPARK = ["--master", "local[1]", "--conf", "spark.ui.enabled=false", "--conf", "spark.driver.host=127.0.0.1"]


def make_table(sandbox, database):
    sandbox.query(
        f"CREATE EXTERNAL TABLE {database}.from_hive (n INT, word STRING) STORED AS ORC",
        f"INSERT INTO {database}.from_hive VALUES {', '.join(map(str, ROWS))}",
    )


def configure_spark(sandbox, folder, *flags):
    """Returns the environment of a Spark whose only configuration file is ours."""
    sandbox.mr3ctl("stack", "client-config", "--for", "spark", *flags, "--out", folder / "spark-defaults.conf")
    return environment(
        SPARK_HOME=spark_home(), SPARK_CONF_DIR=folder, SPARK_LOCAL_IP="127.0.0.1", SPARK_LOCAL_DIRS=folder
    )


@pytest.mark.parametrize("flags", [[], ["--direct"]], ids=["metastore", "direct"])
def test_spark_and_hive_read_each_others_tables(sandbox, database, tmp_path, flags):
    make_table(sandbox, database)
    statements = f"""USE {database};
        CREATE TABLE from_spark USING parquet AS SELECT n * 10 AS n, upper(word) AS word FROM from_hive;
        SELECT * FROM from_hive ORDER BY n"""
    command = [spark_home() / "bin" / "spark-sql", *LOCAL_SPARK, "-S", "-e", statements]
    env = configure_spark(sandbox, tmp_path, *flags)
    result = subprocess.run(command, cwd=tmp_path, env=env, capture_output=True, text=True, timeout=900)
    assert result.returncode == 0, result.stderr[-6000:]
    assert result.stdout.splitlines()[-2:] == ["1\tone", "2\ttwo"]
    assert sorted(sandbox.query(f"SELECT * FROM {database}.from_spark")) == [(10, "ONE"), (20, "TWO")]


def test_sparks_thrift_server_serves_hives_tables(sandbox, database, tmp_path):
    make_table(sandbox, database)
    port = free_port()
    command = [spark_home() / "bin" / "spark-submit", *LOCAL_SPARK]
    command += ["--class", "org.apache.spark.sql.hive.thriftserver.HiveThriftServer2", "spark-internal"]
    command += ["--hiveconf", f"hive.server2.thrift.port={port}"]
    with running_server(command, port, tmp_path / "spark.log", configure_spark(sandbox, tmp_path)):
        listeners = subprocess.run(["ss", "-Hltn", f"sport = :{port}"], capture_output=True, text=True).stdout
        assert "127.0.0.1" in listeners.split()[3]
        connection = connect("127.0.0.1", port, auth_mechanism="PLAIN", user="spark")
        with closing(connection), connection.cursor() as cursor:
            cursor.execute(f"SELECT * FROM {database}.from_hive ORDER BY n")
            assert cursor.fetchall() == ROWS


def test_trino_reads_hives_tables(tmp_path):
    catalogs = tmp_path / "etc" / "catalog"
    catalogs.mkdir(parents=True)
    # Trino does not start if it finds a key that it does not know, so this catalog is checked without being used.
    unused = {"metastore": {"kind": "external", "host": "127.0.0.1", "port": free_port()}}
    write_config(tmp_path, unused, {"basics.s3aEndpoint": f"http://127.0.0.1:{free_port()}"})
    mr3ctl("stack", "client-config", "--for", "trino", "--out", catalogs / "s3.properties", cwd=tmp_path)
    with private_sandbox("--open-metastore", "--memory", "2") as sandbox:
        make_table(sandbox, "default")
        sandbox.mr3ctl("stack", "client-config", "--for", "trino", "--out", catalogs / "hive.properties")
        with trino_server(tmp_path, ["hive"], OLD_VERSION) as port:
            assert ask_trino(port, "SELECT * FROM hive.default.from_hive ORDER BY n") == ROWS

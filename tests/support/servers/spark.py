"""Real Apache Spark on loopback, installed from PyPI on first use. Only long checks and benchmarks may need it."""

import fcntl
import json
import os
import shlex
import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path

from support.harness.conda import CACHE, conda_prefix
from support.harness.maven import maven_jars
from support.harness.product import environment, free_port
from support.servers.server import running_server

VERSION = "4.1.2"
STACK_VERSION = "3.2.2"  # that of the stack's default image
# Spark's own Metastore client calls get_table, which Hive 4.0.1 no longer has. So Hive's goes first on the class path.
ICEBERG_JARS = [
    "org.apache.iceberg:iceberg-spark-runtime-4.1_2.13:1.12.0",
    "org.apache.hive:hive-standalone-metastore-common:4.0.1",
    "org.apache.hive:hive-metastore:4.0.1",
]


def spark_home(version=VERSION):
    """The folder with Spark's bin/ and jars/."""
    prefix = CACHE / f"pyspark-{version}"
    CACHE.mkdir(parents=True, exist_ok=True)
    with open(CACHE / "pyspark.lock", "w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        if not (prefix / "ready").exists():
            install = ["install", "--quiet", "--no-cache-dir", "--upgrade", "--target", prefix, f"pyspark=={version}"]
            subprocess.run([sys.executable, "-m", "pip", *install], check=True)
            (prefix / "ready").touch()
    return prefix / "pyspark"


def _submit(folder, memory, conf, version=VERSION):
    """The start of a spark-submit command, and its environment."""
    home = spark_home(version)
    settings = {
        "spark.ui.enabled": "false",
        "spark.driver.host": "127.0.0.1",
        "spark.local.dir": folder,
        "spark.sql.warehouse.dir": Path(folder) / "warehouse",
        "spark.sql.shuffle.partitions": os.cpu_count(),
        **(conf or {}),
    }
    command = [home / "bin" / "spark-submit", "--master", "local[*]", "--driver-memory", memory]
    for key, value in settings.items():
        command += ["--conf", f"{key}={value}"]
    java = {"JAVA_HOME": conda_prefix("java-8", "openjdk=8")} if version == STACK_VERSION else {}
    return command, environment(SPARK_HOME=home, SPARK_LOCAL_IP="127.0.0.1", PYSPARK_PYTHON=sys.executable, **java)


def run_spark_script(script, *arguments, folder, memory="2g", conf=None, timeout=1800):
    """Runs a PySpark script in `folder`, which also takes Spark's own files, and returns its standard output."""
    command, env = _submit(folder, memory, conf)
    command += [script, *map(str, arguments)]
    result = subprocess.run(command, cwd=folder, env=env, timeout=timeout, capture_output=True, text=True)
    assert result.returncode == 0, f"{script} failed\n{result.stdout[-4000:]}{result.stderr[-4000:]}"
    return result.stdout


def iceberg_conf(metastore_url):
    """The settings for a catalog named iceberg, on a Metastore that has no password."""
    return {
        "spark.driver.extraClassPath": ":".join(map(str, maven_jars(ICEBERG_JARS, "spark-iceberg"))),
        "spark.sql.extensions": "org.apache.iceberg.spark.extensions.IcebergSparkSessionExtensions",
        "spark.sql.catalog.iceberg": "org.apache.iceberg.spark.SparkCatalog",
        "spark.sql.catalog.iceberg.type": "hive",
        "spark.sql.catalog.iceberg.uri": metastore_url,
        "spark.sql.catalog.iceberg.cache-enabled": "false",
        "spark.sql.cbo.enabled": "true",
    }


@contextmanager
def spark_session(folder, memory="2g", conf=None):
    """Yields a function that runs a statement, and returns its rows or else its "estimates"; see spark_session.py."""
    command, env = _submit(folder, memory, conf)
    # spark-submit would not pass its input on to the script, so the script starts Spark.
    flags = shlex.join([*map(str, command[1:]), "pyspark-shell"])
    env |= {"PYSPARK_SUBMIT_ARGS": flags, "PYTHONPATH": str(spark_home().parent)}
    command = [sys.executable, Path(__file__).with_name("spark_session.py")]
    log = Path(folder) / "spark.log"
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    with open(log, "w") as errors, subprocess.Popen(command, cwd=folder, env=env, stderr=errors, **pipes) as spark:

        def ask(statement, wanted="rows"):
            print(json.dumps([wanted, statement]), file=spark.stdin, flush=True)
            line = spark.stdout.readline()
            assert line.startswith("{"), line + log.read_text()[-4000:]
            reply = json.loads(line)
            assert "error" not in reply, f"{statement}\n{reply['error'][:4000]}"
            return list(map(tuple, reply["answer"])) if wanted == "rows" else reply["answer"]

        yield ask


@contextmanager
def spark_thrift_server(folder, memory="2g", conf=None, hiveconf=None, version=VERSION):
    """Yields the jdbc:hive2:// URL of a new Spark Thrift Server, whose catalog and spark.log are in `folder`.

    Only the binary transport is offered: in HTTP mode the server would listen on every interface.
    """
    port = free_port()
    command, env = _submit(folder, memory, conf, version)
    command += ["--class", "org.apache.spark.sql.hive.thriftserver.HiveThriftServer2", "spark-internal"]
    settings = {
        **(hiveconf or {}),
        "hive.server2.transport.mode": "binary",
        "hive.server2.thrift.bind.host": "127.0.0.1",
        "hive.server2.thrift.port": port,
    }
    for key, value in settings.items():
        command += ["--hiveconf", f"{key}={value}"]
    with running_server(command, port, Path(folder) / "spark.log", env):
        yield f"jdbc:hive2://127.0.0.1:{port}/default;user=spark;password=unchecked"

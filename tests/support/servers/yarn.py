"""Real YARN with one node, from a sandbox's jars and a few more. It listens on every interface: see isolation.py."""

import re
import shlex
from contextlib import contextmanager
from pathlib import Path

from support.harness.maven import maven_file
from support.harness.product import environment, free_port
from support.servers.java import java_command, write_site
from support.servers.kerberos import REALM
from support.servers.server import running_server

JARS = [
    "org.apache.hadoop:hadoop-yarn-server-nodemanager:3.3.6",
    "org.apache.hadoop:hadoop-yarn-server-timelineservice:3.3.6",
    "org.apache.hadoop:hadoop-mapreduce-client-app:3.3.6",
    "org.apache.hadoop:hadoop-mapreduce-client-jobclient:3.3.6",
    "org.apache.hadoop:hadoop-mapreduce-client-shuffle:3.3.6",
    "org.apache.hadoop:hadoop-streaming:3.3.5",
    "org.bouncycastle:bcprov-jdk15on:1.68",
]
RESOURCE_MANAGER = "org.apache.hadoop.yarn.server.resourcemanager.ResourceManager"
NODE_MANAGER = "org.apache.hadoop.yarn.server.nodemanager.NodeManager"
LOGGING = """\
appender.console.type = Console
appender.console.name = console
appender.console.target = SYSTEM_ERR
appender.console.layout.type = PatternLayout
appender.console.layout.pattern = %d{ISO8601} %p %c{2}: %m%n
rootLogger.level = info
rootLogger.appenderRef.console.ref = console
"""
# Maven has the classes behind Hadoop's `mapred` script, but not the script.
MAPRED = """\
#!/bin/sh
case $1 in
streaming) main=org.apache.hadoop.streaming.HadoopStreaming ;;
job) main=org.apache.hadoop.mapred.JobClient ;;
esac
shift
exec {java} -cp "$HADOOP_CONF_DIR:"{class_path} $main "$@"
"""


def fetch_jars():
    return [maven_file(jar, "yarn/{1}-{2}.jar".format(*jar.split(":"))) for jar in JARS]


class Yarn:
    """`env` lets mr3ctl find `mapred`, which finds the cluster."""

    def __init__(self, hdfs, folder):
        self.hdfs, self.folder = hdfs, folder
        self.java = Path(hdfs.sandbox.status["java"]).resolve()
        flags, own = (hdfs.sandbox.folder / "conf" / "java.args").read_text().split('-cp "conf:')
        self.class_path = ":".join([*map(str, fetch_jars()), own.strip('"\n')])
        (folder / "log4j2.properties").write_text(LOGGING)
        self.jvm_flags = [
            *re.findall(r"^(?:--add-opens|-XX).*", flags, re.M),
            *hdfs.jvm_flags,
            f"-Dlog4j.configurationFile={folder}/log4j2.properties",
            "-XX:+UseSerialGC",
            "-XX:TieredStopAtLevel=1",
        ]
        self.ports = {RESOURCE_MANAGER: free_port(), NODE_MANAGER: free_port()}
        self.settings = hdfs.settings | self._settings() | (self._kerberos() if hdfs.kdc else {})
        client = folder / "client"
        client.mkdir()
        for name in ("core", "hdfs", "yarn", "mapred"):
            write_site(client / f"{name}-site.xml", self.settings)
        command = shlex.join([str(self.java), *self.jvm_flags])
        (client / "mapred").write_text(MAPRED.format(java=command, class_path=shlex.quote(self.class_path)))
        (client / "mapred").chmod(0o755)
        self.env = hdfs.env | {"HADOOP_CONF_DIR": client, "PATH": f"{client}:{environment()['PATH']}"}

    def _settings(self):
        return {
            "yarn.resourcemanager.hostname": "localhost",
            "yarn.resourcemanager.address": f"localhost:{self.ports[RESOURCE_MANAGER]}",
            "yarn.resourcemanager.nodemanagers.heartbeat-interval-ms": 200,
            "yarn.scheduler.capacity.root.queues": "default",
            "yarn.scheduler.capacity.root.default.capacity": 100,
            "yarn.scheduler.capacity.maximum-am-resource-percent": 0.5,
            "yarn.nodemanager.address": f"localhost:{self.ports[NODE_MANAGER]}",
            "yarn.nodemanager.aux-services": "mapreduce_shuffle",
            "yarn.nodemanager.local-dirs": self.folder / "local",
            "yarn.nodemanager.log-dirs": self.folder / "logs",
            "yarn.nodemanager.disk-health-checker.max-disk-utilization-per-disk-percentage": 100,
            "yarn.app.mapreduce.am.staging-dir": "/data/staging",
            "yarn.app.mapreduce.am.admin-command-opts": " ".join(self.jvm_flags),
            "yarn.app.mapreduce.am.scheduler.heartbeat.interval-ms": 200,
            "mapreduce.admin.map.child.java.opts": " ".join(self.jvm_flags),
            "mapreduce.application.classpath": self.class_path,
            "mapreduce.framework.name": "yarn",
            "mapreduce.jobhistory.address": "",
            "mapreduce.client.submit.file.replication": 1,
        }

    def _kerberos(self):
        keytab = self.hdfs.kdc.keytab("yarn/localhost")
        settings = {}
        for server in ("resourcemanager", "nodemanager"):
            settings |= {f"yarn.{server}.principal": f"yarn/localhost@{REALM}", f"yarn.{server}.keytab": keytab}
        return settings

    def server(self, main):
        folder = self.folder / main.rpartition(".")[2]
        flags = [*self.jvm_flags, "-cp", f"conf:{self.class_path}"]
        command = java_command(self.hdfs.sandbox, folder, self.settings, *flags, main)
        for name in ("yarn-site.xml", "capacity-scheduler.xml"):
            write_site(folder / "conf" / name, self.settings)
        env = environment(JAVA_HOME=self.java.parents[1])
        return running_server(command, self.ports[main], folder / "server.log", env)


@contextmanager
def yarn_cluster(hdfs, folder):
    """Yields a Yarn on that HDFS, with Kerberos if it has. The servers have no ticket cache to lend to a task."""
    folder.mkdir(parents=True)
    cluster = Yarn(hdfs, folder)
    with cluster.server(RESOURCE_MANAGER), cluster.server(NODE_MANAGER):
        yield cluster

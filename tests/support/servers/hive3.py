"""Real Hive 3, on Java 8 from conda-forge. Only long checks may need it."""

from contextlib import contextmanager

from support.harness.conda import CACHE, conda_prefix
from support.harness.maven import maven_jars
from support.harness.product import environment, free_port
from support.servers.java import HIVESERVER2, write_site
from support.servers.server import running_server

VERSION = "3.1.3"
MODULES = "exec service service-rpc common serde metastore standalone-metastore llap-common llap-client llap-tez"
ARTIFACTS = [
    *(f"org.apache.hive:hive-{module}:{VERSION}" for module in MODULES.split()),
    *(f"org.apache.calcite:calcite-{module}:1.16.0" for module in ("core", "linq4j", "druid")),
    "org.apache.calcite.avatica:avatica:1.11.0",
    "org.datanucleus:datanucleus-core:4.1.17",
    "org.datanucleus:datanucleus-api-jdo:4.2.4",
    "org.datanucleus:datanucleus-rdbms:4.1.19",
    "org.apache.thrift:libthrift:0.9.3",
    "org.apache.logging.log4j:log4j-1.2-api:2.18.0",
]
# Hadoop and the other libraries are the sandbox's.
SANDBOX_JARS = CACHE.with_name("mr3ctl") / "jars"
REPLACED = ("org.apache.hive.", "org.datanucleus.datanucleus", "org.apache.thrift.libthrift", "mr3ctl")


@contextmanager
def hive3_server(folder, changes=None):
    """Yields the URL of a new HiveServer2. A sandbox must have been started before, for its jars."""
    port = free_port()
    settings = {
        "hive.server2.thrift.bind.host": "127.0.0.1",
        "hive.server2.thrift.port": port,
        "hive.server2.webui.port": 0,
        "hive.server2.enable.doAs": "false",
        "hive.server2.max.start.attempts": 1,
        "hive.server2.materializedviews.registry.impl": "DUMMY",
        "hive.notification.event.poll.interval": 0,
        "hive.metastore.event.db.notification.api.auth": "false",
        "hive.metastore.schema.verification": "false",
        "hive.metastore.warehouse.dir": folder / "warehouse",
        "hive.exec.scratchdir": folder / "scratch",
        "hive.query.results.cache.enabled": "false",
        "datanucleus.schema.autoCreateAll": "true",
    }
    write_site(folder / "hive-site.xml", settings | (changes or {}))
    shared = [jar for jar in sorted(SANDBOX_JARS.glob("*.jar")) if not jar.name.startswith(REPLACED)]
    java = conda_prefix("java-8", "openjdk=8") / "bin" / "java"
    class_path = ":".join(map(str, [folder, *maven_jars(ARTIFACTS, f"hive-{VERSION}"), *shared]))
    command = [java, "-Xmx1g", "-XX:TieredStopAtLevel=1", f"-Djava.io.tmpdir={folder}", "-cp", class_path, HIVESERVER2]
    with running_server(command, port, folder / "server.log", environment(LC_ALL="C.UTF-8")):
        yield f"jdbc:hive2://127.0.0.1:{port}/"

"""More Java servers from a sandbox's jars: Hive with other settings, HDFS, ZooKeeper."""

import shutil
from contextlib import contextmanager
from xml.etree import ElementTree

from support.harness.product import environment, free_port
from support.servers.server import running_server

HIVESERVER2 = "org.apache.hive.service.server.HiveServer2"
METASTORE = "org.apache.hadoop.hive.metastore.HiveMetaStore"
SITE_FILES = ("core-site.xml", "hdfs-site.xml", "mapred-site.xml", "hive-site.xml")


def hive_settings(sandbox, folder):
    """The sandbox's own settings, with their temporary files moved to `folder`.

    The shared Tez session is left out, since it slows the start; so send such a server one query at a time."""
    site = ElementTree.parse(sandbox.folder / "conf" / "hive-site.xml")
    return {
        setting.findtext("name"): setting.findtext("value").replace(str(sandbox.folder / "tmp"), str(folder / "tmp"))
        for setting in site.iter("property")
        if not setting.findtext("name").startswith("hive.server2.tez.")
    }


def write_site(path, settings):
    """Settings whose value is None are left out."""
    site = ElementTree.Element("configuration")
    for name, value in settings.items():
        if value is not None:
            setting = ElementTree.SubElement(site, "property")
            ElementTree.SubElement(setting, "name").text = name
            ElementTree.SubElement(setting, "value").text = str(value)
    ElementTree.ElementTree(site).write(path, encoding="utf-8")


def java_command(sandbox, folder, settings, *arguments):
    """Writes `settings` to each site file in folder/conf, and returns a command that must be run in `folder`.

    The arguments are JVM flags, the main class, and its own."""
    shutil.copytree(sandbox.folder / "conf", folder / "conf", dirs_exist_ok=True)
    (folder / "tmp").mkdir(exist_ok=True)
    for name in SITE_FILES:
        write_site(folder / "conf" / name, settings)
    frugal = ["-Xmx1g", "-XX:+UseSerialGC", "-XX:TieredStopAtLevel=1", f"-Djava.io.tmpdir={folder / 'tmp'}"]
    return [sandbox.status["java"], "@conf/java.args", *frugal, *map(str, arguments)]


def java_server(sandbox, folder, settings, *arguments, port, env=None):
    """Runs java_command for a `with` block, which starts once `port` listens. The log is folder/server.log."""
    command = java_command(sandbox, folder, settings, *arguments)
    return running_server(command, port, folder / "server.log", environment(LC_ALL="C.UTF-8", **(env or {})))


@contextmanager
def hiveserver2(sandbox, folder, changes, jvm_flags=(), env=None):
    """Yields the port of a HiveServer2 that differs from the sandbox's by `changes`, and shares its Metastore."""
    port = free_port()
    own = {"hive.server2.thrift.port": port, "hive.metastore.uris": sandbox.metastore_url}
    settings = hive_settings(sandbox, folder) | own | changes
    with java_server(sandbox, folder, settings, *jvm_flags, HIVESERVER2, port=port, env=env):
        yield port


@contextmanager
def metastore(sandbox, folder, changes, jvm_flags=(), env=None):
    """Yields the port of a Metastore that differs from the sandbox's by `changes`, and shares its database."""
    port = free_port()
    settings = hive_settings(sandbox, folder) | changes
    with java_server(sandbox, folder, settings, *jvm_flags, METASTORE, "-p", port, port=port, env=env):
        yield port

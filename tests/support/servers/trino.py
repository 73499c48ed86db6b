"""Real Trino on loopback, and Presto, installed on first use. Only long checks and benchmarks may need it."""

import json
import subprocess
import time
from contextlib import contextmanager
from urllib.request import ProxyHandler, Request, build_opener

from support.harness.conda import CACHE, conda_prefix
from support.harness.maven import maven_file
from support.harness.product import environment, free_port
from support.servers.server import running_server

VERSION = "476"
OLD_VERSION = "434"
PRESTO_VERSION = "0.284"
START_SECONDS = 600
JVM_FLAGS = ["-Xmx2g", "-XX:TieredStopAtLevel=1", "-Djdk.attach.allowAttachSelf=true", "-Dconfig=etc/config.properties"]


def trino_java():
    return conda_prefix("java-24", "openjdk=24") / "bin" / "java"


def _install(version):
    """Trino's folder, and the Java that it needs."""
    if version == OLD_VERSION:
        prefix = conda_prefix("trino", f"trino-server={version}")
        return prefix / "opt" / "trino-server", prefix / "bin" / "java"
    home = CACHE / f"trino-server-{version}"
    if not (home / "ready").exists():
        archive = maven_file(f"io.trino:trino-server:{version}:tar.gz", f"{home.name}.tar.gz")
        subprocess.run(["tar", "-xf", archive, "-C", CACHE], check=True)
        (home / "ready").touch()
    return home, trino_java()


def ask_trino(port, statement, attempts=30):
    """The rows. A server that has just started may not yet know that it is also a worker."""
    fetch = build_opener(ProxyHandler({})).open
    url, body, rows = f"http://127.0.0.1:{port}/v1/statement", statement.encode(), []
    while url:
        page = json.load(fetch(Request(url, body, {"X-Trino-User": "test"}), timeout=120))
        rows += map(tuple, page.get("data", []))
        url, body = page.get("nextUri"), None
    if attempts > 1 and page.get("error", {}).get("errorName") == "NO_NODES_AVAILABLE":
        time.sleep(1)
        return ask_trino(port, statement, attempts - 1)
    assert "error" not in page, f"{statement}\n{page['error']['message']}"
    return rows


def add_catalogs(folder, *connectors):
    """Gives each connector a catalog of its name."""
    (folder / "etc" / "catalog").mkdir(parents=True, exist_ok=True)
    for name in connectors:
        (folder / "etc" / "catalog" / f"{name}.properties").write_text(f"connector.name={name}\n")


def _link_plugins(folder, home, plugins):
    (folder / "plugin").mkdir()
    for name in plugins:
        (folder / "plugin" / name).symlink_to(home / "plugin" / name)


def _await_start(server, log):
    deadline = time.monotonic() + START_SECONDS
    while "SERVER STARTED" not in log.read_text():
        assert server.poll() is None and time.monotonic() < deadline, log.read_text()[-4000:]
        time.sleep(1)


@contextmanager
def trino_server(folder, plugins, version=VERSION, settings=""):
    """Yields the port of a Trino with only these plugins, the catalogs in folder/etc/catalog, and `settings`."""
    (home, java), port, log = _install(version), free_port(), folder / "trino.log"
    _link_plugins(folder, home, plugins)
    (folder / "etc" / "config.properties").write_text(
        f"node.environment=test\nnode.bind-ip=127.0.0.1\nnode.internal-address=127.0.0.1\n"
        f"http-server.http.port={port}\ndiscovery.uri=http://127.0.0.1:{port}\n{settings}"
    )
    command = [java, *JVM_FLAGS, "-cp", home / "lib" / "*", "io.trino.server.TrinoServer"]
    with running_server(command, port, log, environment(LC_ALL="C.UTF-8")) as server:
        _await_start(server, log)
        yield port


def presto_prefix():
    return conda_prefix("presto", f"presto-server={PRESTO_VERSION}")


@contextmanager
def presto_server(folder, plugins):
    """The same for Presto, which also listens on every interface, and so needs a network of its own."""
    home, port, log = presto_prefix() / "opt" / "presto-server", free_port(), folder / "presto.log"
    _link_plugins(folder, home, plugins)
    (folder / "etc" / "config.properties").write_text(
        f"node.environment=test\nnode.id=test\nnode.internal-address=127.0.0.1\ndiscovery-server.enabled=true\n"
        f"http-server.http.port={port}\ndiscovery.uri=http://127.0.0.1:{port}\n"
    )
    command = [presto_prefix() / "bin" / "java", *JVM_FLAGS, "-cp", home / "lib" / "*"]
    with running_server([*command, "com.facebook.presto.server.PrestoServer"], port, log) as server:
        _await_start(server, log)
        yield port

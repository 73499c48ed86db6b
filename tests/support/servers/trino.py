"""Real Trino on loopback, installed on first use. Only long checks and benchmarks may need it."""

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
START_SECONDS = 600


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
    return home, conda_prefix("java-24", "openjdk=24") / "bin" / "java"


def ask_trino(port, statement):
    """The rows."""
    fetch = build_opener(ProxyHandler({})).open
    url, body, rows = f"http://127.0.0.1:{port}/v1/statement", statement.encode(), []
    while url:
        page = json.load(fetch(Request(url, body, {"X-Trino-User": "test"}), timeout=120))
        rows += map(tuple, page.get("data", []))
        url, body = page.get("nextUri"), None
    assert "error" not in page, f"{statement}\n{page['error']['message']}"
    return rows


@contextmanager
def trino_server(folder, plugins, version=VERSION):
    """Yields the port of a Trino that has only these plugins, and the catalogs in folder/etc/catalog."""
    (home, java), port, log = _install(version), free_port(), folder / "trino.log"
    (folder / "plugin").mkdir()
    for name in plugins:
        (folder / "plugin" / name).symlink_to(home / "plugin" / name)
    (folder / "etc" / "config.properties").write_text(
        f"node.environment=test\nnode.bind-ip=127.0.0.1\nnode.internal-address=127.0.0.1\n"
        f"http-server.http.port={port}\ndiscovery.uri=http://127.0.0.1:{port}\n"
    )
    command = [java, "-Xmx2g", "-XX:TieredStopAtLevel=1", "-Djdk.attach.allowAttachSelf=true"]
    command += ["-Dconfig=etc/config.properties", "-cp", home / "lib" / "*", "io.trino.server.TrinoServer"]
    with running_server(command, port, log, environment(LC_ALL="C.UTF-8")) as server:
        deadline = time.monotonic() + START_SECONDS
        while "SERVER STARTED" not in log.read_text():
            assert server.poll() is None and time.monotonic() < deadline, log.read_text()[-4000:]
            time.sleep(1)
        yield port

"""A mock of the sandbox's JDK and jars, so that faults of `local` need no JVM. PostgreSQL stays real.

Run as a program, this is its `java`: a Metastore that only listens, or the mock HiveServer2. While the working folder
holds the file NAME.hangs or NAME.dies, the server of that name does so before it listens; with NAME.lingers, it does
not end until that file is gone.
"""

import re
import shlex
import signal
import socket
import sys
import time
from pathlib import Path

TESTS = Path(__file__).resolve().parents[2]


def write_program(path, script):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(f"#!/bin/sh\n{script}\n")
    path.chmod(0o755)


def mock_java(folder):
    """Returns the variables that make `local up` use it."""
    serve = f"PYTHONPATH={shlex.quote(str(TESTS))} exec {shlex.quote(sys.executable)} -m {__name__}"
    tell_version = """[ "$1" != -fullversion ] || exec echo 'version "17"' >&2"""
    write_program(folder / "bin" / "java", f'{tell_version}\n{serve} "$@"')
    write_program(folder / "bin" / "javac", "")
    write_program(folder / "bin" / "jar", ': >"$2"')
    jars = folder / "mr3ctl" / "jars"
    jars.mkdir(parents=True)
    for name in re.findall(r"^\w{64} (\S+)", (TESTS.parent / "lib/sandbox/data/jars.txt").read_text(), re.M):
        (jars / f"{name.replace(':', '.', 1).replace(':', '-')}.jar").touch()
    return {"JAVA_HOME": folder, "XDG_CACHE_HOME": folder}


def _linger(name):
    while Path(f"{name}.lingers").exists():
        Path(f"{name}.ending").touch()
        time.sleep(0.01)
    sys.exit()


def _serve(name):
    signal.signal(signal.SIGTERM, lambda *_: _linger(name))
    if Path(f"{name}.dies").exists():
        sys.exit("Error: no room for the heap")
    if Path(f"{name}.hangs").exists():
        Path(f"{name}.hung").touch()
        signal.pause()
    if name == "metastore":
        with socket.create_server(("127.0.0.1", int(sys.argv[-1]))):
            signal.pause()

    from support.mocks.hive import Answer, MockHive

    def answer(_):
        return Answer(compile_error="the Metastore is away") if Path("hiveserver2.refuses").exists() else None

    port = re.search(r"server2.thrift.port</name><value>(\d+)", Path("conf/hive-site.xml").read_text())[1]
    with MockHive(answer, port=int(port)):
        print("Tez session pool manager initialized", flush=True)
        signal.pause()


if __name__ == "__main__":
    _serve("metastore" if "-p" in sys.argv else "hiveserver2")

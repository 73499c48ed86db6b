"""A server process that lives for one `with` block."""

import socket
import subprocess
import time
from contextlib import contextmanager

START_SECONDS = 300
STOP_SECONDS = 30


def _listens(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


@contextmanager
def running_server(command, port, log, env=None):
    """Runs `command` in the folder of its `log`, and yields the process once it listens on the loopback `port`."""
    with open(log, "a") as output:
        process = subprocess.Popen(
            command, cwd=log.parent, env=env, stdin=subprocess.DEVNULL, stdout=output, stderr=subprocess.STDOUT
        )
    try:
        deadline = time.monotonic() + START_SECONDS
        while not _listens(port):
            assert process.poll() is None and time.monotonic() < deadline, f"no start:\n{log.read_text()[-4000:]}"
            time.sleep(0.1)
        yield process
    finally:
        process.terminate()
        try:
            process.wait(STOP_SECONDS)
        except subprocess.TimeoutExpired:
            process.kill()
            process.wait()

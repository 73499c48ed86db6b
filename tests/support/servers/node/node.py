"""Starting the node, and using it from outside its namespaces."""

import ctypes
import os
import shutil
import subprocess
import sys
import tempfile
from contextlib import contextmanager
from pathlib import Path

from support.harness.conda import CACHE
from support.harness.product import ROOT
from support.servers.kubernetes import Cluster, wait_until
from support.servers.node import daemons
from support.servers.node.cgroups import child_cgroups
from support.servers.node.programs import search_path


def _join_network(namespace):
    if ctypes.CDLL(None, use_errno=True).setns(namespace.fileno(), 0) != 0:
        raise OSError(ctypes.get_errno(), "cannot join a network namespace")


class Node(Cluster):
    """The running node whose files and logs are in `folder`. Its servers are reached only within `network()`."""

    def __init__(self, folder):
        super().__init__(folder)
        self.folder = folder
        self.process = int((folder / "pid").read_text())

    @contextmanager
    def network(self):
        """Moves this thread, with the sockets, threads and processes that it then makes, into the node's network."""
        with open("/proc/thread-self/ns/net") as before, open(f"/proc/{self.process}/ns/net") as inside:
            _join_network(inside)
            try:
                yield
            finally:
                _join_network(before)

    def path(self, inside):
        """Where this process finds a file of the node, such as a volume's under /srv."""
        return Path(f"/proc/{self.process}/root{inside}")

    def use_host_network(self, namespace):
        """From now on the Pods of that namespace share the node's network, and so its loopback."""
        self.kubectl("label", "namespace", namespace, "host-network=yes")

    def _ctr(self, *arguments):
        command = ["nsenter", f"--target={self.process}", "--mount", "--pid", "ctr", "-n", "k8s.io", *arguments]
        subprocess.run(command, env={"PATH": search_path()}, stdout=subprocess.DEVNULL, check=True)

    def load_image(self, archive, *names):
        """The names are in full, as in docker.io/library/mr3ctl:0.1.0. An archive is imported only once."""
        imported = self.folder / f"{archive.name}.imported"
        own_name = f"localhost/{archive.stem.replace('@', ':')}"
        if not imported.exists():
            self._ctr("images", "import", "--index-name", own_name, archive)
            imported.touch()
        self._ctr("images", "tag", "--force", own_name, *names)


def _launch(folder, cgroups):
    """Starts unshare in the cgroups. The node dies with it, and it dies with this process."""

    def enter_cgroups():
        for cgroup in cgroups.values():
            (cgroup / "cgroup.procs").write_text("0")

    namespaces = ["--mount", "--net", "--pid", "--uts", "--ipc", "--cgroup"]
    unshare = ["setpriv", "--pdeathsig", "KILL", "unshare", *namespaces, "--kill-child", "--mount-proc"]
    isolate = [Path(__file__).with_name("isolate.sh"), folder, " ".join(cgroups)]
    env = {
        "PATH": search_path(),
        "PYTHONPATH": ROOT / "tests",
        "XDG_CACHE_HOME": CACHE.parent,
        "TMPDIR": "/run",
        **{name: getattr(daemons, name) for name in ("NODE_ADDRESS", "OUTSIDE_ADDRESS", "SERVICE_RANGE")},
    }
    with open(folder / "node.log", "w") as log:
        return subprocess.Popen(
            [*unshare, *isolate, sys.executable, "-m", daemons.__name__],
            env=env,
            stdin=subprocess.DEVNULL,
            stdout=log,
            stderr=log,
            start_new_session=True,
            preexec_fn=enter_cgroups,
        )


def _last_lines(folder):
    return "\n".join(f"== {log.name}\n{log.read_text()[-1500:]}" for log in sorted(folder.glob("*.log")))


@contextmanager
def private_node():
    """Yields a new Node that has no images yet. Afterwards no process, mount, cgroup or file of it is left."""
    assert os.geteuid() == 0, "the node needs root"
    folder = Path(tempfile.mkdtemp(prefix="mr3ctl-node-"))
    try:
        with child_cgroups(folder.name) as cgroups, _launch(folder, cgroups) as unshare:
            try:
                wait_until(lambda: (folder / "ready").exists() or unshare.poll() is not None, 600)
                assert unshare.poll() is None, f"the node did not start:\n{_last_lines(folder)}"
                (folder / "pid").write_text(Path(f"/proc/{unshare.pid}/task/{unshare.pid}/children").read_text())
                yield Node(folder)
            finally:
                unshare.kill()
    finally:
        shutil.rmtree(folder)

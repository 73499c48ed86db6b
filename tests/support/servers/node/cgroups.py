"""The node's own cgroups, which are all that it makes outside its namespaces and its folder."""

import errno
import os
from contextlib import contextmanager
from pathlib import Path

from support.servers.kubernetes import wait_until

CONTROLLERS = {"cpu", "cpuacct", "cpuset", "memory", "devices", "freezer", "blkio", "pids"}


def _current():
    """This process's cgroup in each hierarchy that the kubelet needs, under the names of its controllers."""
    lines = (line.split(":", 2) for line in Path("/proc/self/cgroup").read_text().splitlines())
    found = {
        names: Path(f"/sys/fs/cgroup/{names}{path}") for _, names, path in lines if CONTROLLERS & {*names.split(",")}
    }
    assert CONTROLLERS <= {*",".join(found).split(",")}, "the node needs a machine with cgroup v1"
    return found


def _try_to_remove(cgroup):
    try:
        for folder, _, _ in os.walk(cgroup, topdown=False):
            os.rmdir(folder)
    except OSError as error:
        if error.errno != errno.EBUSY:  # A process that was killed has not ended yet.
            raise
    return not cgroup.exists()


@contextmanager
def child_cgroups(name):
    """Yields a new child of each current cgroup, under the names of its controllers."""
    children = {names: parent / name for names, parent in _current().items()}
    try:
        for child in children.values():
            child.mkdir()
            for limit in ("cpuset.cpus", "cpuset.mems"):
                if (child / limit).exists():
                    (child / limit).write_text((child.parent / limit).read_text())
        yield children
    finally:
        for child in children.values():
            wait_until(lambda child=child: _try_to_remove(child))

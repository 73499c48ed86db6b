"""Minimal Debian systems in folders, made with debootstrap. Entering one needs root."""

import os
import shutil
import subprocess
import tempfile
from contextlib import contextmanager
from pathlib import Path

from support.harness.conda import CACHE

USER = "tester"
# What lets this machine reach its package mirrors.
SETTINGS = ["/etc/resolv.conf", "/usr/local/share/ca-certificates"]


class Root:
    def __init__(self, folder):
        self.folder, self.home, self.shared = folder, folder / "home" / USER, ["/dev"]

    def share(self, folder):
        """Makes a folder appear under the same path inside."""
        (self.folder / folder.relative_to("/")).mkdir(parents=True)
        self.shared.append(str(folder))

    def copy(self, source, place):
        """Copies a file or folder to a place under the user's home."""
        (self.home / place).parent.mkdir(parents=True, exist_ok=True)
        subprocess.run(["cp", "-r", source, self.home / place], check=True)
        self.run(f"chown -R {USER}: /home/{USER}", user="root")

    def run(self, script, user=USER, **variables):
        """Runs a script in the user's home and returns its stdout. Its mounts and processes end with it."""
        enter = 'for folder in $SHARED; do mount --rbind "$folder" "$0$folder"; done; exec chroot "$0" "$@"'
        namespaces = ["unshare", "--pid", "--kill-child", f"--mount-proc={self.folder}/proc"]
        login = ["setpriv", f"--reuid={user}", f"--regid={user}", "--init-groups"]
        home = "/root" if user == "root" else f"/home/{user}"
        done = subprocess.run(
            [*namespaces, "sh", "-ec", enter, self.folder, *login, "bash", "-ec", f"cd; {script}\nexit"],
            env={"PATH": "/usr/bin:/bin:/usr/sbin:/sbin", "HOME": home, "SHARED": " ".join(self.shared), **variables},
            stdin=subprocess.DEVNULL,
            capture_output=True,
            text=True,
        )
        assert done.returncode == 0, f"exit {done.returncode}\n{done.stdout[-3000:]}{done.stderr[-6000:]}"
        return done.stdout


def pristine(release, packages):
    folder = CACHE / f"debian-{release}"
    ready = folder.with_suffix(".ready")
    if not ready.exists():
        shutil.rmtree(folder, ignore_errors=True)
        CACHE.mkdir(parents=True, exist_ok=True)
        include = [f"--include={','.join(packages)}"] if packages else []
        subprocess.run(
            ["unshare", "--mount", "debootstrap", "--variant=minbase", *include, release, folder], check=True
        )
        ready.touch()
    return folder


@contextmanager
def bare_root(release, packages=()):
    """A new system of Debian's essential packages and these, with one ordinary user."""
    assert os.geteuid() == 0, "this check makes and enters a Debian root; run it as root"
    with tempfile.TemporaryDirectory(prefix="mr3ctl-root-") as scratch:
        root = Root(Path(scratch) / release)
        subprocess.run(["cp", "-a", pristine(release, packages), root.folder], check=True)
        shutil.copy("/etc/hosts", root.folder / "etc")
        root.run(f"useradd --create-home --user-group {USER}", user="root")
        yield root


@contextmanager
def new_users_root():
    """Debian 12 as a new user has it: sudo, git and make, and a way to the mirrors of Debian and Maven."""
    with bare_root("bookworm", ["sudo", "make", "git", "ca-certificates"]) as root:
        subprocess.run(["cp", "-rL", "--parents", *SETTINGS, root.folder], check=True)
        apt = subprocess.check_output(["apt-config", "dump", "Acquire"])
        (root.folder / "etc/apt/apt.conf.d/99host").write_bytes(apt)
        root.run(f"update-ca-certificates; echo '{USER} ALL=(ALL) NOPASSWD: ALL' >/etc/sudoers.d/{USER}", user="root")
        # As in a container, installing a server does not start it.
        root.run(r"printf '#!/bin/sh\nexit 101\n' | install /dev/stdin /usr/sbin/policy-rc.d", user="root")
        if (maven := Path.home() / ".m2/settings.xml").exists():
            root.copy(maven, ".m2/settings.xml")
        yield root

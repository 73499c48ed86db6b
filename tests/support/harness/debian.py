"""Debian packages that are unpacked rather than installed, since installing them would start a server."""

import subprocess
import tempfile
from pathlib import Path

from support.harness.conda import CACHE


def unpacked_package(name):
    """The folder that holds the package's files, fetched on first use."""
    if not (CACHE / name).exists():
        CACHE.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=CACHE) as folder:
            subprocess.run(["apt-get", "download", "-qq", name], cwd=folder, check=True)
            subprocess.run(["dpkg-deb", "-x", *Path(folder).glob("*.deb"), "unpacked"], cwd=folder, check=True)
            Path(folder, "unpacked").rename(CACHE / name)
    return CACHE / name

"""Programs that Debian lacks, from conda-forge. Only long checks and benchmarks may need them."""

import os
import shutil
import subprocess
from pathlib import Path

CACHE = Path(os.environ.get("XDG_CACHE_HOME", Path.home() / ".cache")) / "mr3ctl-tests"


def conda_prefix(name, *packages):
    """The folder of an environment that holds the packages, installed on first use."""
    prefix = CACHE / name
    stamp = prefix / "packages.txt"
    if not stamp.exists() or stamp.read_text() != " ".join(packages):
        assert shutil.which("micromamba"), f"this check installs {', '.join(packages)} with micromamba; put it on PATH"
        subprocess.run(["micromamba", "create", "-q", "-y", "-p", prefix, "-c", "conda-forge", *packages], check=True)
        stamp.write_text(" ".join(packages))
    return prefix

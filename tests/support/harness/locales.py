"""Locales that the machine need not have."""

import subprocess

from support.harness.product import BUILD


def in_locale(name):
    """Variables for `env` that select a UTF-8 locale such as tr_TR, which is compiled on first use."""
    folder = BUILD / "locales" / f"{name}.UTF-8"
    if not (folder / "LC_IDENTIFICATION").exists():
        folder.mkdir(parents=True, exist_ok=True)
        subprocess.run(["localedef", "-i", name, "-f", "UTF-8", folder], check=True)
    # glibc leaks its copy of LOCPATH.
    return {"LOCPATH": folder.parent, "LC_ALL": folder.name, "LSAN_OPTIONS": "detect_leaks=0"}

"""The tree builds without warnings with clang and for aarch64, and generates the same bytes there."""

import csv
import hashlib
import os
import subprocess

import pytest
from support.harness.conda import CACHE
from support.harness.product import BUILD, FIXTURES, ROOT, make

JOBS = f"-j{os.cpu_count()}"


def assert_reference_hashes(*program):
    with (FIXTURES / "tpcds" / "hashes.tsv").open() as listing:
        for row in csv.DictReader(listing, delimiter="\t"):
            split = ["-parallel", row["parts"], "-child", row["part"]] if row["parts"] != "1" else []
            flags = ["-scale", row["scale"], "-table", row["table"], "-_filter", "Y", *split]
            text = subprocess.check_output([*program, "tpcds", "dsdgen", *flags])
            assert hashlib.sha256(text).hexdigest() == row["sha256"], row


@pytest.fixture
def arm_libraries():
    """Debian's arm64 packages of the build, unpacked in a folder and never run."""
    folder = CACHE / "debian-arm64"
    if not folder.with_suffix(".ready").exists():
        rows = [line.split() for line in (ROOT / ".ci/packages").read_text().splitlines()]
        wanted = [name for row in rows if row[:1] == ["build"] for name in row[1:] if name.endswith("-dev")]
        state = folder / "apt"
        for part in ("lists/partial", "archives/partial"):
            (state / part).mkdir(parents=True, exist_ok=True)
        (state / "status").touch()
        settings = {"APT::Architecture": "arm64", "APT::Architectures::": "arm64", "Dir::State": state}
        settings |= {"Dir::State::status": state / "status", "Dir::Cache": state}
        apt = ["apt-get", "-qq", *(f"-o{key}={value}" for key, value in settings.items())]
        subprocess.run([*apt, "update"], check=True)
        subprocess.run([*apt, "install", "--download-only", "--no-install-recommends", *wanted], check=True)
        for package in state.glob("archives/*.deb"):
            subprocess.run(["dpkg-deb", "--extract", package, folder], check=True)
        for link in folder.glob("usr/lib/aarch64-linux-gnu/*.so"):
            if link.is_symlink() and (target := link.readlink()).is_absolute():
                link.unlink()
                link.symlink_to(folder / target.relative_to("/"))
        folder.with_suffix(".ready").touch()
    return folder


def test_clang():
    make(JOBS, "CC=clang", "CFLAGS=-O2", "WERROR=1", build=BUILD / "clang")
    assert_reference_hashes(BUILD / "clang/mr3ctl")


def test_aarch64(arm_libraries, monkeypatch):
    libraries = arm_libraries / "usr/lib/aarch64-linux-gnu"
    monkeypatch.setenv("PKG_CONFIG_SYSROOT_DIR", str(arm_libraries))
    monkeypatch.setenv("PKG_CONFIG_LIBDIR", f"{libraries}/pkgconfig:{arm_libraries}/usr/share/pkgconfig")
    compiler = f"CC=aarch64-linux-gnu-gcc --sysroot={arm_libraries}"
    make(JOBS, compiler, "AR=aarch64-linux-gnu-ar", "CFLAGS=-O2", "WERROR=1", build=BUILD / "aarch64")
    assert_reference_hashes("qemu-aarch64", "-L", arm_libraries, BUILD / "aarch64/mr3ctl")

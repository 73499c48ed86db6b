"""Cuts the power to a real ext4 file system while `tpcds gen` writes to it. Needs root, for a loop device."""

import fcntl
import os
import struct
import subprocess
from contextlib import contextmanager

import pytest
from support.harness.faults import Background
from support.harness.generating import GEN, TEXT, digests, gen, verify

SHUTDOWN = 0x8004587D  # the ioctl EXT4_IOC_SHUTDOWN: nothing further reaches the disk
FLUSH_JOURNAL_ONLY, FLUSH_NOTHING = 1, 2
FLAGS = ("--scale", "0.3", *TEXT, "--tables", "store_sales,item,customer", "--threads", 1)


@contextmanager
def mounted(image, folder):
    subprocess.run(["mount", "-o", "loop", image, folder], check=True)
    try:
        yield
    finally:
        subprocess.run(["umount", folder], check=True)


def cut_power(folder, mode):
    descriptor = os.open(folder, os.O_RDONLY)
    fcntl.ioctl(descriptor, SHUTDOWN, struct.pack("I", mode))
    os.close(descriptor)


def recorded_files(folder):
    lines = (line for path in folder.glob("_mr3ctl/*.tsv") for line in path.read_text().splitlines()[1:-1])
    return {name for name, rows, *_ in map(str.split, lines) if int(rows)}


@pytest.mark.parametrize("mode", [FLUSH_JOURNAL_ONLY, FLUSH_NOTHING])
@pytest.mark.parametrize("midway", [True, False], ids=["midway", "at-the-end"])
def test_every_file_that_the_manifest_names_survives(tmp_path, mode, midway):
    gen(tmp_path / "whole", *FLAGS)
    whole, image, disk = digests(tmp_path / "whole"), tmp_path / "image", tmp_path / "disk"
    disk.mkdir()
    subprocess.run(["mkfs.ext4", "-q", image, "400M"], check=True)
    with mounted(image, disk), Background(*GEN, *FLAGS, "--location", disk / "data") as run:
        if midway:
            run.wait_for(lambda: len(list(disk.glob("data/_mr3ctl/*.tsv"))) > 2)
        else:
            run.finish()
        cut_power(disk, mode)
        run.finish(None)
    with mounted(image, disk):
        recorded, survived = recorded_files(disk / "data"), digests(disk / "data")
        assert recorded and all(survived.get(name) == whole[name] for name in recorded)
        assert midway or recorded == whole.keys()
        gen(disk / "data", *FLAGS)
        verify(disk / "data")

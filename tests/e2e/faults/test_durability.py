"""Power cuts, for `tpcds gen` in a local folder. `make check-power-cut` cuts a real file system."""

import json
import os
from pathlib import Path

import pytest
from support.harness.faults import read_only
from support.harness.generating import PARTITIONED, TEXT, TINY, data_files, digests, gen, verify
from support.harness.product import built, mr3ctl


def zero_tail(path):
    """What a power cut can leave: the right size, and the time of the last write."""
    before, size = path.stat(), path.stat().st_size
    path.write_bytes(path.read_bytes()[: size // 10].ljust(size, b"\0"))
    os.utime(path, ns=(before.st_atime_ns, before.st_mtime_ns))


def as_if_never_synced(folder):
    """Gives the segments the names that version 0.1.0 wrote, and makes them younger than every file."""
    for segment in folder.glob("_mr3ctl/files-*"):
        segment.rename(segment.with_name(segment.name.replace("s-", "-", 2).replace("file-", "files-"))).touch()


class TestPowerCut:
    def test_every_file_is_synced_before_a_segment_names_it(self, tmp_path):
        gen(tmp_path / "data", *PARTITIONED, env={"LD_PRELOAD": built("disk_calls.so"), "DISK_CALLS": tmp_path / "log"})
        calls = [line.split(" ", 1) for line in (tmp_path / "log").read_text().splitlines()]
        renamed, syncing, durable, named = set(), set(), set(), set()
        for call, path in calls:
            if call == "renamed":
                renamed.add(path)
            elif call == "syncing":
                syncing = set(renamed)
            elif call == "synced":
                durable |= syncing
            elif call == "renaming" and "/part-" in path:
                assert str(tmp_path / "data/_mr3ctl/dataset.json") in renamed
            elif call == "renaming" and path.endswith(".tsv"):
                records = [line.split("\t") for line in Path(path).read_text().splitlines()[1:-1]]
                named |= {str(tmp_path / "data" / name) for name, rows, *_ in records if int(rows)}
                assert named <= durable
        assert named == set(map(str, data_files(tmp_path / "data"))) and len(named) > 500
        assert calls[-1][0] == "fsync"
        segments = len(list(tmp_path.glob("data/_mr3ctl/*.tsv")))
        assert sum(call in ("syncing", "fsync") for call, _ in calls) <= 2 * (segments + 1)

    def test_a_failed_sync_fails_the_run_and_records_nothing(self, tmp_path):
        failing = {"LD_PRELOAD": built("disk_calls.so"), "DISK_CALLS_FAIL": 1}
        assert "Input/output error" in gen(tmp_path, *TINY, env=failing, status=1).stderr
        assert not list(tmp_path.glob("*/.*"))
        assert json.loads(gen(tmp_path, *TINY, "--json").stdout)["files"] == 2

    @pytest.mark.parametrize("synced", [True, False], ids=["changed-later", "never-synced"])
    def test_a_zero_tail_is_found_and_written_again(self, tmp_path, synced):
        gen(tmp_path, *TINY, *TEXT)
        whole, item = digests(tmp_path), data_files(tmp_path)[0]
        zero_tail(item)
        if not synced:
            as_if_never_synced(tmp_path)
        assert item.name in mr3ctl("tpcds", "load", "--location", tmp_path, status=1).stderr
        assert item.name in gen(tmp_path, *TINY, *TEXT, "--dry-run").stdout
        assert json.loads(gen(tmp_path, *TINY, *TEXT, "--json").stdout)["tables"].keys() == {"item"}
        assert digests(tmp_path) == whole

    def test_files_that_were_never_synced_are_read_only_once(self, tmp_path):
        gen(tmp_path, *TINY)
        assert "Reading" not in gen(tmp_path, *TINY, "--verbose").stderr
        as_if_never_synced(tmp_path)
        with read_only(tmp_path) as options:
            assert "Nothing is left" in gen(tmp_path, *TINY, **options).stdout
        first = gen(tmp_path, *TINY, "--verbose")
        assert "Reading 2 files" in first.stderr and "Nothing is left" in first.stdout
        assert "Reading" not in gen(tmp_path, *TINY, "--verbose").stderr
        # The older segments' statistics are still in use, so their damage is noticed.
        for statistics in tmp_path.glob("_mr3ctl/*.stats"):
            zero_tail(statistics)
        assert ".stats" in verify(tmp_path, status=1).stderr

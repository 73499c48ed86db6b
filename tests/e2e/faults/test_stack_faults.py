"""`stack` and `config` under faults. kubectl is a mock; tests/long/test_kubernetes.py cuts off the real one.

`validate`, `json-schema` and `config import` write no file and reach no server, so only their input and output can
fail them. `init`, `generate` and `client-config` reach no server. `diff`, `status` and `delete` write no file.
"""

import fcntl
import os
from contextlib import contextmanager, suppress
from pathlib import Path

import pytest
from support.harness.faults import (
    Background,
    at_once,
    full_disk,
    into_closed_pipe,
    into_full_disk,
    killed_before_rename,
    read_only,
)
from support.harness.product import mr3ctl
from support.harness.stack import generate, write_config
from support.mocks.cluster import MockCluster

WRITERS = {
    "init": ["stack", "init", "--config", "new.yaml"],
    "generate": ["stack", "generate"],
    "client-config": ["stack", "client-config", "--for", "spark", "--out", "spark.conf"],
}
PRINTERS = [
    "stack validate",
    "stack generate",
    "stack generate --out -",
    "stack json-schema",
    "stack client-config --for trino",
    "stack apply",
    "stack diff",
    "stack status",
    "stack delete",
    "config import env.sh",
]
HANG = "(touch struck; sleep 600); exit 1"  # in a child, as a login plugin would
CHANGE = {"worker.numMaxWorkers": 3, "sparkmr3.numMaxWorkers": 3, "basics.warehouseDir": "s3a://other/warehouse"}
each_writer = pytest.mark.parametrize("command", WRITERS.values(), ids=WRITERS)


def contents(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir()}


@pytest.fixture
def earlier(tmp_path):
    """The files of earlier runs, and a configuration that has changed since."""
    generate(tmp_path)
    mr3ctl(*WRITERS["client-config"], cwd=tmp_path)
    write_config(tmp_path, CHANGE)
    return contents(tmp_path)


# ---- Files


@each_writer
def test_a_full_disk_or_a_read_only_folder_changes_nothing(tmp_path, earlier, command):
    # With room for run.yaml alone, it must not stand beside the driver's earlier file.
    for room in [0, 100] + [len(earlier["run.yaml"]) + 100] * (command[1] == "generate"):
        assert "No space left" in mr3ctl(*command, cwd=tmp_path, env=full_disk(tmp_path, room), status=1).stderr
        assert contents(tmp_path) == earlier
    with read_only(tmp_path) as options:
        assert "Permission denied" in mr3ctl(*command, cwd=tmp_path, status=1, **options).stderr
    assert contents(tmp_path) == earlier
    mr3ctl(*command, cwd=tmp_path)
    assert contents(tmp_path) != earlier


def test_nothing_is_applied_with_passwords_that_could_not_be_kept(tmp_path):
    cluster = MockCluster(tmp_path, {"secret.generatedFile": "kept/secrets.json"})
    kept = tmp_path / "kept"
    kept.mkdir()
    with read_only(kept) as options:
        assert "secret.generatedFile" in mr3ctl("stack", "apply", status=1, **cluster.options(), **options).stderr
    assert "No space left" in mr3ctl("stack", "apply", status=1, **cluster.options(**full_disk(kept, 100))).stderr
    assert not cluster.live() and not contents(kept)
    cluster.run("apply")


@pytest.mark.parametrize("stop", [Background.kill, Background.interrupt])
def test_generate_cut_short_leaves_the_earlier_files(tmp_path, earlier, stop):
    drivers = [f"spark{index}" for index in range(1, 1001)]
    hosts = [{"ip": f"10.0.{index}.1", "hostnames": f"h{index}"} for index in range(250)]
    write_config(tmp_path, CHANGE, {"spark": None, "driver.name": drivers, "basics.hostAliases": hosts})
    with Background("stack", "generate", cwd=tmp_path) as run:
        run.wait_for(tmp_path / ".spark2.yaml.mr3ctl-draft")
        stop(run)
    write_config(tmp_path, CHANGE)
    left = contents(tmp_path)
    assert {name: left[name] for name in left if stop is Background.interrupt or name[0] != "."} == earlier
    mr3ctl("stack", "generate", cwd=tmp_path)
    assert contents(tmp_path).keys() == earlier.keys() and contents(tmp_path) != earlier


@pytest.mark.parametrize("renames", [1, 2, 3])
def test_kill_9_among_the_renames_leaves_no_mix_of_old_and_new(tmp_path, renames):
    drivers = {"driver.name": ["spark1", "spark2"]}
    names = ["run.yaml", "spark1.yaml", "spark2.yaml"]
    generate(tmp_path, drivers)
    old = contents(tmp_path)
    write_config(tmp_path, drivers, CHANGE)
    mr3ctl("stack", "generate", cwd=tmp_path, env=killed_before_rename(renames), status=-9)
    left = {name: content for name, content in contents(tmp_path).items() if name in names}
    mr3ctl("stack", "generate", cwd=tmp_path)
    new = contents(tmp_path)
    assert all(old[name] != new[name] for name in names) and old.keys() == new.keys()
    assert "run.yaml" in left and (left.items() <= old.items() or left.items() <= new.items())


@contextmanager
def locked(folder):
    descriptor = os.open(folder, os.O_RDONLY)
    fcntl.flock(descriptor, fcntl.LOCK_EX)
    yield
    os.close(descriptor)


def has_open(run, folder):
    with suppress(FileNotFoundError):  # a descriptor may close meanwhile
        return folder.resolve() in map(Path.readlink, Path(f"/proc/{run.process.pid}/fd").iterdir())


@each_writer
@pytest.mark.parametrize("stop", [Background.kill, Background.interrupt])
def test_a_writer_can_be_stopped_while_it_waits_for_another(tmp_path, earlier, command, stop):
    with locked(tmp_path), Background(*command, cwd=tmp_path) as run:
        run.wait_for(lambda: has_open(run, tmp_path))
        stop(run)
    assert contents(tmp_path) == earlier
    mr3ctl(*command, cwd=tmp_path)


@each_writer
def test_copies_at_once_write_what_one_would(tmp_path, command):
    write_config(tmp_path)
    statuses = sorted(result.returncode for result in at_once(*[command] * 4, cwd=tmp_path))
    assert statuses == ([0, 2, 2, 2] if command[1] == "init" else [0] * 4)
    written = contents(tmp_path)
    (tmp_path / "new.yaml").unlink(missing_ok=True)
    mr3ctl(*command, cwd=tmp_path)
    assert contents(tmp_path) == written


# ---- Input and output


@pytest.mark.parametrize("command", PRINTERS)
def test_output_that_cannot_be_written_is_a_failure(tmp_path, command):
    cluster = MockCluster(tmp_path)
    (tmp_path / "env.sh").write_text("HIVE_DATABASE_NAME=d\n")
    into_full_disk(*command.split(), **cluster.options())
    assert into_closed_pipe(*command.split(), status=None, **cluster.options()).returncode != 0


@pytest.mark.parametrize("command", ["stack validate --config pipe", "config import pipe"])
def test_ctrl_c_ends_the_wait_for_input(tmp_path, command):
    os.mkfifo(tmp_path / "pipe")
    with Background(*command.split(), cwd=tmp_path) as run, open(tmp_path / "pipe", "w"):
        result = run.interrupt(status=None)
    assert result.returncode in (130, -2) and result.stdout == ""


# ---- kubectl


@pytest.fixture
def cluster(tmp_path):
    """A stack that runs, with a configuration that has changed since."""
    running = MockCluster(tmp_path)
    running.run("apply")
    running.start_mr3(workers=4)
    write_config(tmp_path, CHANGE)
    return running


@pytest.mark.parametrize(
    ("command", "verb", "stop"),
    [
        ("apply", "delete", Background.kill),
        ("apply", "apply", Background.kill),
        ("apply", "apply", Background.interrupt),
        ("delete", "delete", Background.kill),
        ("delete", "delete", Background.interrupt),
    ],
)
def test_a_change_that_is_cut_short_is_finished_by_the_next(cluster, tmp_path, command, verb, stop):
    with Background("stack", command, **cluster.options(f"{verb} {HANG}")) as run:
        run.wait_for(tmp_path / "struck")
        assert stop(run).stdout == ""
    cluster.run(command)
    if command == "apply":
        assert cluster.live() == {name.lower(): item for name, item in generate(tmp_path, CHANGE).items()}
    else:
        assert {item["kind"] for item in cluster.live().values()} == {
            "Namespace",
            "PersistentVolume",
            "PersistentVolumeClaim",
        }


@pytest.mark.parametrize("command", ["apply", "diff", "status", "delete"])
def test_a_kubectl_that_hangs_is_ended(tmp_path, command):
    options = MockCluster(tmp_path).options()
    (tmp_path / "kubectl").write_text(f"#!/bin/sh\n{HANG}\n")
    for stop in (Background.kill, Background.interrupt):
        with Background("stack", command, **options) as run:
            run.wait_for(tmp_path / "struck")
            stop(run)
        (tmp_path / "struck").unlink()
    with Background("stack", command, "--kubectl-timeout=0.1", **options) as run:
        assert "did not end within 0.1 s" in run.finish(3).stderr


@pytest.mark.parametrize(
    ("command", "fault", "status", "words"),
    [
        ("apply", "apply echo 'Unable to connect to the server: EOF' >&2; exit 1", 3, "reach https://mock.invalid"),
        ("apply", "apply echo 'Error from server: webhook: dial tcp' >&2; exit 1", 1, "webhook"),
        ("apply", "apply kill -KILL $$", 1, "kubectl apply was killed"),
        ("diff", "get echo 'error: You must be logged in to the server' >&2; exit 1", 3, "refused the login"),
        ("status", "get echo 'error: read: connection reset by peer' >&2; exit 1", 3, "cannot reach"),
        ("status", "config echo 'error: current-context must exist' >&2; exit 1", 2, "--context"),
        ("delete", "get echo '{\"items\": ['", 1, "other than objects"),
        ("delete", "get echo '{\"items\": 1}'", 1, "other than objects"),
    ],
)
def test_a_failure_of_kubectl_gets_its_exit_status(tmp_path, command, fault, status, words):
    result = MockCluster(tmp_path).run(command, fault=fault, status=status)
    assert words in result.stderr and result.stdout == ""


def test_a_diff_that_fails_is_not_taken_for_no_difference(cluster, tmp_path):
    write_config(tmp_path)
    assert "diff failed with status 1" in cluster.run("diff", fault="diff exit 1", status=1).stderr


def test_two_first_applies_at_once_agree_on_their_secrets(tmp_path):
    cluster = MockCluster(tmp_path)
    assert [run.returncode for run in at_once(*[["stack", "apply"]] * 2, **cluster.options())] == [0, 0]
    cluster.run("diff")
    assert [run.returncode for run in at_once(*[["stack", "delete"]] * 2, **cluster.options())] == [0, 0]
    assert len(cluster.live()) == 3

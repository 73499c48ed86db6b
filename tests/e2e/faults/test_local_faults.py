"""mr3ctl local, with real PostgreSQL and a mock of Java. tests/long/test_sandbox.py has the real one.

`status` and `logs` only read and print, so only a closed pipe and a full disk apply to them.
"""

import json
import os
import shutil
import signal
import subprocess

import pytest
from support.harness.faults import (
    Background,
    at_once,
    full_disk,
    into_closed_pipe,
    into_full_disk,
    read_only,
    wait_until,
)
from support.harness.product import mr3ctl
from support.mocks.java import mock_java, write_program
from support.servers.sandbox import processes_of


class Local:
    def __init__(self, home, java):
        self.home, self.folder, self.env = home, home / "sandbox", {**java, "MR3CTL_HOME": home}

    def __call__(self, *arguments, env=None, **options):
        return mr3ctl("local", *arguments, env={**self.env, **(env or {})}, **options)

    def start(self, *arguments, env=None):
        return Background("local", *arguments, env={**self.env, **(env or {})})

    def status(self):
        return json.loads(self("status", "--json", status=None).stdout)

    def ends_stopped(self):
        wait_until(lambda: not processes_of(self.home), "the servers to end", patience=30)
        return self.status()["state"] == "stopped"

    def comes_up(self):
        self("up")
        return self.status()["state"] == "running" and (self.folder / "warehouse" / "kept").exists()


@pytest.fixture(scope="module")
def java(tmp_path_factory):
    return mock_java(tmp_path_factory.mktemp("java"))


@pytest.fixture(scope="module")
def template(tmp_path_factory, java):
    """A stopped sandbox, whose first start was killed while it made the database."""
    local = Local(tmp_path_factory.mktemp("template"), java)
    try:
        with local.start("up") as up:
            up.wait_for(local.folder / "postgres.new" / "PG_VERSION")
            up.kill()
        assert local.ends_stopped()
        local("up")
        (local.folder / "warehouse" / "kept").touch()
    finally:
        local("down")
    return local.folder


@pytest.fixture
def local(tmp_path, java, template):
    subprocess.run(["cp", "-a", template, tmp_path], check=True)
    local = Local(tmp_path, java)
    yield local
    local("destroy")
    assert not local.folder.exists()


def test_a_sandbox_is_restarted_for_a_jar_that_it_lacks_and_forgets_it_when_stopped(local, tmp_path):
    jar = tmp_path / "extra.jar"
    jar.write_bytes(b"PK\3\4")
    local("up")
    local("up", "--jar", jar)
    status = local.status()
    assert status["jars"] == [str(jar)]
    assert f':{jar}"' in (local.folder / "conf" / "java.args").read_text()
    local("up", "--jar", jar)
    local("up")
    assert local.status() == status
    local("down")
    local("up")
    assert local.status()["jars"] == []


def test_a_start_that_hangs_leaves_nothing_running_after_ctrl_c_or_a_kill(local):
    (local.folder / "metastore.hangs").touch()
    for end in Background.interrupt, Background.kill:
        with local.start("up") as up:
            up.wait_for(local.folder / "metastore.hung")
            assert local.status()["state"] == "starting"
            end(up)
        assert local.ends_stopped()
        (local.folder / "metastore.hung").unlink()
    (local.folder / "metastore.hangs").unlink()
    assert local.comes_up()


def test_a_server_that_dies_as_it_starts_is_named_with_its_cause(local):
    (local.folder / "hiveserver2.dies").touch()
    assert "hiveserver2 ended while starting:\n  Error: no room for the heap" in local("up", status=1).stderr
    assert local.ends_stopped()


def test_servers_that_die_or_fail_later_do_not_pass_for_running(local):
    local("up")
    os.kill(local.status()["postgres"]["pid"], signal.SIGKILL)
    wait_until(lambda: local.status()["state"] == "partly running")
    assert "local up" in mr3ctl("tpcds", "run", env=local.env, status=3).stderr
    assert local.comes_up()

    (local.folder / "hiveserver2.refuses").touch()
    assert "do not answer" in local("up", status=3).stderr
    for server in "postgres", "metastore", "hiveserver2":
        os.kill(local.status()[server]["pid"], signal.SIGSTOP)
    local("down")
    assert local.ends_stopped() and "database system is shut down" in local("logs", "postgres").stdout


@pytest.mark.parametrize("command, end", [("down", Background.kill), ("destroy", Background.interrupt)])
def test_a_stop_that_is_cut_short_still_ends_every_server(local, command, end):
    local("up")
    (local.folder / "hiveserver2.lingers").touch()
    with local.start(command) as stop:
        stop.wait_for(local.folder / "hiveserver2.ending")
        end(stop, servers_stay=True)
        (local.folder / "hiveserver2.lingers").unlink()
        assert local.ends_stopped() and (local.folder / "warehouse" / "kept").exists()


def test_a_half_deleted_sandbox_is_never_served(local):
    with read_only(local.folder / "warehouse") as options:
        assert "cannot delete" in local("destroy", status=1, **options).stderr
    assert local.status()["state"] == "absent"
    shutil.copytree(local.folder, local.home / "copy" / "sandbox", symlinks=True)
    local("destroy", env={"MR3CTL_HOME": local.home / "copy"})
    assert list((local.home / "copy").iterdir()) == []

    local("up", env=full_disk(local.folder), status=1)
    assert list(local.folder.iterdir()) == []


def test_a_full_disk_or_a_read_only_folder_stops_a_start_but_not_a_stop(local):
    for room in 0, 3000:
        assert "No space left" in local("up", env=full_disk(local.folder, room), status=1).stderr
        assert local.ends_stopped()
    with read_only(local.folder) as options:
        assert "Permission denied" in local("up", status=1, **options).stderr
        assert "Permission denied" in local("destroy", status=1, **options).stderr
    assert local.comes_up()
    local("down", env=full_disk(local.folder))
    assert local.ends_stopped()
    local("destroy", env=full_disk(local.folder))


def test_copies_at_once_take_turns(local):
    with local.start("up") as first, local.start("up") as second:
        results = [run.finish(servers_stay=True) for run in (first, second)]
    assert sum("Starting" in result.stderr for result in results) == 1
    results = at_once(["local", "down"], ["local", "destroy"], ["local", "destroy"], env=local.env)
    assert [result.returncode for result in results] == [0] * 3 and local.status()["state"] == "absent"


def test_lost_output_is_an_error_and_harms_nothing(local):
    for command in "up", "status", "logs":
        into_closed_pipe("local", command, env=local.env)
        into_full_disk("local", command, env=local.env)
    assert local.status()["state"] == "running"


@pytest.mark.parametrize("end", [Background.interrupt, Background.kill])
def test_a_download_that_is_cut_short_leaves_no_jar_and_no_maven(tmp_path, java, end):
    write_program(tmp_path / "mvn", f"mkdir copies; : >copies/half.jar; : >'{tmp_path}/began'; exec sleep 600")
    env = {"PATH": f"{tmp_path}:{os.environ['PATH']}", "XDG_CACHE_HOME": tmp_path}
    with Local(tmp_path, java).start("up", env=env) as up:
        up.wait_for(tmp_path / "began")
        end(up)
    assert list(tmp_path.glob("mr3ctl/jars/*.jar")) == []

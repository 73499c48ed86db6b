"""The sandbox on each JDK that Debian and Ubuntu install, for an ordinary user, and after rough handling."""

import os
import pwd
import shutil
import signal
import subprocess
import tempfile
from contextlib import suppress
from pathlib import Path

import pytest
from support.harness.conda import conda_prefix
from support.harness.faults import wait_until
from support.harness.product import MR3CTL, environment, mr3ctl
from support.servers.sandbox import Sandbox, processes_of


@pytest.fixture
def home():
    with tempfile.TemporaryDirectory() as parent:
        os.chmod(parent, 0o755)
        folder = Path(parent, "my home")
        folder.mkdir()
        yield folder
        mr3ctl("local", "destroy", env={"MR3CTL_HOME": folder})
        assert os.listdir(parent) == [folder.name]


def assert_hive_works(home):
    formats = ["ORC", "PARQUET", "RCFILE", "TEXTFILE"]
    numbers = "(SELECT explode(array(1, 2, 3)) AS n) numbers"
    creates = [f"CREATE TABLE t_{name} STORED AS {name} AS SELECT n FROM {numbers}" for name in formats]
    joins = " ".join(f"JOIN t_{name} ON t_{name}.n = t_orc.n" for name in formats[1:])
    assert Sandbox(home).query(*creates, f"SELECT sum(t_orc.n) FROM t_orc {joins}") == [(6,)]


@pytest.mark.parametrize("version", [11, 21])
def test_jdk(home, version):
    jdk = conda_prefix(f"openjdk{version}", f"openjdk={version}") / "lib" / "jvm"
    mr3ctl("local", "up", "--memory", 1, env={"MR3CTL_HOME": home, "JAVA_HOME": jdk})
    assert Sandbox(home).status["java"] == str(jdk / "bin" / "java")
    assert_hive_works(home)


def test_ordinary_user_from_an_empty_cache(home):
    """Root hands the job to nobody; anyone else is ordinary already."""
    account = pwd.getpwnam("nobody") if os.geteuid() == 0 else pwd.getpwuid(os.geteuid())
    os.chown(home, account.pw_uid, account.pw_gid)
    command = [shutil.copy(MR3CTL, home), "local", "up", "--memory", "1"]
    env = environment(HOME=home, MR3CTL_HOME=home, XDG_CACHE_HOME=home / "cache")
    subprocess.run(command, env=env, cwd=home, user=account.pw_uid, group=account.pw_gid, check=True)
    assert {Path(f"/proc/{pid}").stat().st_uid for pid in processes_of(home)} == {account.pw_uid}
    assert_hive_works(home)


@pytest.mark.parametrize("how", [signal.SIGINT, signal.SIGKILL])
@pytest.mark.parametrize("when", ["postgres.new", "hiveserver2.lock"])
def test_up_cut_short_can_be_repeated(home, how, when):
    with subprocess.Popen([MR3CTL, "local", "up", "--memory", "1"], env=environment(MR3CTL_HOME=home)) as up:
        while not (home / "sandbox" / when).exists():
            with pytest.raises(subprocess.TimeoutExpired):
                up.wait(0.02)
        up.send_signal(how)
    assert up.returncode == (130 if how == signal.SIGINT else -how)
    wait_until(lambda: not processes_of(home), "the servers to end")
    mr3ctl("local", "status", env={"MR3CTL_HOME": home}, status=3)
    mr3ctl("local", "up", "--memory", 1, env={"MR3CTL_HOME": home})
    assert Sandbox(home).query("SHOW DATABASES") == [("default",)]
    mr3ctl("local", "down", env={"MR3CTL_HOME": home})
    assert processes_of(home) == []


def test_up_tells_when_a_server_has_hung_and_down_ends_it(home):
    env = {"MR3CTL_HOME": home}
    mr3ctl("local", "up", "--memory", 1, env=env)
    os.kill(Sandbox(home).status["metastore"]["pid"], signal.SIGSTOP)
    assert "do not answer" in mr3ctl("local", "up", env=env, status=3).stderr
    mr3ctl("local", "down", env=env)
    assert processes_of(home) == []


def test_up_after_a_crash_whose_process_id_went_to_a_stranger(home):
    mr3ctl("local", "up", "--memory", 1, env={"MR3CTL_HOME": home})
    Sandbox(home).query("CREATE DATABASE kept")
    for pid in processes_of(home):
        with suppress(ProcessLookupError):
            os.kill(pid, signal.SIGKILL)
    record = home / "sandbox" / "postgres" / "postmaster.pid"
    with subprocess.Popen(["cat"], stdin=subprocess.PIPE, user=record.stat().st_uid) as stranger:
        record.write_text(f"{stranger.pid}\n" + record.read_text().partition("\n")[2])
        mr3ctl("local", "down", env={"MR3CTL_HOME": home})
        mr3ctl("local", "up", "--memory", 1, env={"MR3CTL_HOME": home})
        assert stranger.poll() is None
    assert ("kept",) in Sandbox(home).query("SHOW DATABASES")

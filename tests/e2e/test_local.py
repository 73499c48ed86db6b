"""mr3ctl local."""

import json
import os
import signal
import socket
import struct
import subprocess
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path

import pytest
from impala.dbapi import connect
from support.harness.product import mr3ctl
from support.harness.runs import write_queries
from support.mocks.java import write_program
from support.servers.sandbox import Sandbox, listening_addresses, processes_of
from thrift.transport.TTransport import TTransportException

SERVERS = ("postgres", "metastore", "hiveserver2")


@pytest.fixture
def home(tmp_path):
    folder = tmp_path / "Zoë's home & <more>"
    folder.mkdir()
    yield folder
    local(folder, "destroy", status=None)


def local(home, *arguments, env=None, **options):
    return mr3ctl("local", *arguments, env={"MR3CTL_HOME": home, **(env or {})}, **options)


def write_state(home, **changes):
    """Makes a sandbox that has never run."""
    state = {"version": 1, "open_metastore": False, "ready": False, "memory": 0, "java": "java"}
    state |= dict.fromkeys(SERVERS, {"port": 1, "password": "a"})
    (home / "sandbox").mkdir(exist_ok=True)
    (home / "sandbox" / "sandbox.json").write_text(json.dumps(state | changes), encoding="utf-8-sig")


def exchange(port, request):
    with socket.create_connection(("127.0.0.1", port), timeout=60) as peer:
        peer.sendall(request)
        with suppress(ConnectionResetError):
            return peer.recv(4096)
    return b""


def metastore_accepts(port, user, password):
    start, complete = 1, 5
    frames = [(start, b"PLAIN"), (complete, f"\0{user}\0{password}".encode())]
    reply = exchange(port, b"".join(struct.pack(">BI", status, len(body)) + body for status, body in frames))
    return reply[:1] == bytes([complete])


def metastore_answers_anyone(port):
    call = b"get_all_databases"
    return b"default" in exchange(port, struct.pack(">II", 0x80010001, len(call)) + call + bytes(5))


def test_each_server_listens_on_one_loopback_port(sandbox):
    assert sandbox.query("SELECT count(*) FROM (SELECT explode(array(1, 2, 3))) numbers") == [(3,)]
    for server in SERVERS:
        (address,) = listening_addresses(sandbox.status[server]["pid"])
        assert address.endswith(f"0100007F:{sandbox.status[server]['port']:04X}")


def test_each_server_wants_its_password(sandbox):
    for user, password in (sandbox.user, "wrong"), ("other", sandbox.password):
        with pytest.raises(TTransportException, match="Error validating the login"):
            connect("127.0.0.1", sandbox.port, auth_mechanism="PLAIN", user=user, password=password, retries=1)

    metastore = sandbox.status["metastore"]
    assert metastore_accepts(metastore["port"], sandbox.user, metastore["password"])
    assert not metastore_accepts(metastore["port"], sandbox.user, "wrong")
    assert not metastore_answers_anyone(metastore["port"])

    url = sandbox.postgres_url.removeprefix("jdbc:")
    for target, status in (url, 0), (url + "wrong", 2):
        assert subprocess.run(["psql", "-Xw", target, "-c", "SELECT 1"], capture_output=True).returncode == status


def test_passwords_are_shown_only_on_request(sandbox):
    assert sandbox.hiveserver2_url.endswith(f";user={sandbox.user};password={sandbox.password}")
    seen = [sandbox.mr3ctl("local", *words).stdout for words in (["status"], ["status", "--json"], ["up", "--json"])]
    seen.append(sandbox.mr3ctl("local", "logs", "-n", 100000, errors="replace").stdout)
    seen.append(str(sandbox.query("SET")))
    seen += [Path(f"/proc/{sandbox.status[server]['pid']}/cmdline").read_text() for server in SERVERS]
    for server in SERVERS:
        assert all(sandbox.status[server]["password"] not in text for text in seen)


def test_files_are_private(sandbox):
    for path in sandbox.folder, sandbox.folder / "sandbox.json", *sandbox.folder.glob("[cl]o*/*"):
        assert path.stat().st_mode & 0o077 == 0, path


def test_up_leaves_a_running_sandbox_alone(sandbox):
    sandbox.mr3ctl("local", "up")
    assert Sandbox(sandbox.folder.parent).status == sandbox.status


def test_sessions_at_once_get_their_own_answers(sandbox, database):
    def join_own_table(size):
        table = f"{database}.t{size}"
        numbers = f"SELECT posexplode(split(space({size - 1}), ' ')) AS (n, blank)"
        sandbox.query(f"CREATE TABLE {table} STORED AS ORC AS SELECT n FROM ({numbers}) numbers")
        join = f"SELECT count(*), max(a.n) FROM {table} a JOIN {table} b ON a.n = b.n"
        return [sandbox.query(join) for _ in range(2)]

    sizes = [1000, 2000, 3000]
    with ThreadPoolExecutor(len(sizes)) as pool:
        assert list(pool.map(join_own_table, sizes)) == [[[(size, size - 1)]] * 2 for size in sizes]


def test_logs_of_one_server(sandbox):
    assert len(sandbox.mr3ctl("local", "logs", "postgres", "-n", 2).stdout.splitlines()) == 2
    assert "hiveserver2" in sandbox.mr3ctl("local", "logs", "hive", status=2).stderr


def build_jar(folder, java_folder):
    (folder / "Extra.java").write_text("public class Extra { public static int answer() { return 42; } }")
    subprocess.run([java_folder / "javac", "Extra.java"], cwd=folder, check=True)
    subprocess.run([java_folder / "jar", "cf", "extra.jar", "Extra.class"], cwd=folder, check=True)
    return folder / "extra.jar"


def test_life_of_a_sandbox_beside_another(sandbox, home, tmp_path_factory):
    out = tmp_path_factory.mktemp("run")
    (home / "notes.txt").write_text("mine")
    local(home, "up", "--memory", 1)
    first = Sandbox(home)
    first.query("CREATE TABLE kept STORED AS ORC AS SELECT 42 AS answer")
    run = ["tpcds", "run", "--query-dir", write_queries(out, "SELECT 1"), "--out", out]
    first.mr3ctl(*run)

    os.kill(first.status["hiveserver2"]["pid"], signal.SIGKILL)
    jar = build_jar(out, Path(first.status["java"]).parent)
    assert "every user of this machine" in local(home, "up", "--open-metastore", "--jar", jar).stderr
    second = Sandbox(home)
    assert second.query("SELECT reflect('Extra', 'answer')") == [("42",)]
    assert second.hiveserver2_url == first.hiveserver2_url
    assert metastore_answers_anyone(second.status["metastore"]["port"])
    assert second.query("SELECT sum(answer) FROM kept") == [(42,)]
    second.mr3ctl(*run, "--resume")  # a restart must not look like a change of the server's settings

    local(home, "down")
    assert processes_of(home) == []
    assert json.loads(local(home, "status", "--json", status=3).stdout)["state"] == "stopped"
    assert "mr3ctl local up" in mr3ctl("sql", "-e", "SELECT 1", env=first.env, status=3).stderr

    (first.warehouse / "link").symlink_to(home)
    local(home, "destroy")
    assert [path.name for path in home.iterdir()] == ["notes.txt"]
    assert list(home.parent.iterdir()) == [home]
    assert sandbox.query("SELECT 1") == [(1,)]


def test_a_jar_that_hive_could_not_load_is_refused(home, tmp_path):
    (tmp_path / "page.jar").write_text("<html>Not found</html>")
    (tmp_path / "a:b.jar").write_bytes(b"PK\3\4")
    for name, cause in ("absent.jar", "cannot read"), ("page.jar", "not a readable jar"), ("a:b.jar", "cannot use"):
        assert cause in local(home, "up", "--jar", tmp_path / name, status=2).stderr
    assert not list(home.iterdir())


def test_a_jdk_that_is_too_new_is_passed_over(home, tmp_path):
    write_program(tmp_path / "bin" / "javac", "false")
    write_program(tmp_path / "bin" / "java", """echo 'openjdk full version "25+36"' >&2""")
    write_program(tmp_path / "mvn", "false")
    env = {"JAVA_HOME": tmp_path, "PATH": f"{tmp_path}:{os.environ['PATH']}", "XDG_CACHE_HOME": tmp_path / "cache"}
    errors = local(home, "up", "--verbose", env=env, status=1).stderr
    assert f"Passing over {tmp_path}," in errors
    assert "Maven failed" in errors


def test_download_with_a_wrong_checksum_is_refused(home, tmp_path):
    write_program(tmp_path / "mvn", "mkdir copies; echo other >copies/org.apache.hive.hive-exec-4.0.1.jar")
    env = {"PATH": f"{tmp_path}:{os.environ['PATH']}", "XDG_CACHE_HOME": tmp_path / "cache"}
    assert "hive-exec-4.0.1.jar has the SHA-256" in local(home, "up", env=env, status=1).stderr
    assert list((tmp_path / "cache").rglob("*.jar")) == []


def test_without_a_sandbox(home):
    assert json.loads(local(home, "status", "--json", status=3).stdout)["state"] == "absent"
    assert "no sandbox" in local(home, "down").stderr
    assert "no sandbox" in local(home, "destroy").stderr
    assert "no log" in local(home, "logs", status=1).stderr
    assert list(home.iterdir()) == []


def test_a_folder_that_is_not_ours_is_never_adopted_or_deleted(home):
    (home / "sandbox").mkdir()
    (home / "sandbox" / "thesis.txt").write_text("mine")
    assert "is no sandbox" in local(home, "up", status=2).stderr
    local(home, "destroy")
    assert [path.name for path in (home / "sandbox").iterdir()] == ["thesis.txt"]


@pytest.mark.parametrize("command", ["up", "status", "down", "destroy"])
def test_a_newer_sandbox_is_refused(home, command):
    write_state(home, version=2)
    assert "newer mr3ctl" in local(home, command, status=2).stderr


@pytest.mark.parametrize("server", [{"port": 70000, "password": "a"}, {"port": 1, "password": "a\nb=c"}, None])
def test_a_damaged_state_is_refused(home, server):
    write_state(home)
    local(home, "status", status=3)
    write_state(home, metastore=server)
    assert "sandbox.json is damaged" in local(home, "status", status=2).stderr


def test_destroy_asks_first_on_a_terminal(home):
    write_state(home)
    keyboard, terminal = os.openpty()
    for answer, status in (b"\n", 1), (b"Y\n", 0):
        os.write(keyboard, answer)
        assert "[y/N]" in local(home, "destroy", stdin=terminal, status=status).stderr
        assert (home / "sandbox").exists() == bool(status)
    os.close(keyboard)
    os.close(terminal)


def test_a_path_that_hadoop_would_misread_is_refused(tmp_path):
    assert "set MR3CTL_HOME" in local(tmp_path / "a,b", "up", status=2).stderr
    assert list(tmp_path.iterdir()) == []


def test_an_unknown_optional_server_is_refused(home):
    result = local(home, "up", "--with", "impala", status=2)
    assert 'there is no server "impala"; the servers are postgres, metastore' in result.stderr
    assert not (home / "sandbox").exists()


def test_trino_is_refused_a_metastore_with_a_password(home):
    assert "needs --open-metastore" in local(home, "up", "--with", "trino", status=2).stderr


def test_a_package_with_a_wrong_checksum_is_not_unpacked(sandbox, home, tmp_path):
    """The size comes first, and leaves out what is at hand. Nothing is downloaded, since the first package fails."""
    packages = tmp_path / "cache/mr3ctl/packages"
    packages.mkdir(parents=True)
    (packages.parent / "jars").symlink_to((sandbox.folder / "conf/mr3ctl-task-4.0.1.jar").readlink().parent)
    mine = packages / "pyspark-4.1.2-pyhd8ed1ab_0.conda"
    mine.write_text("other")
    errors = local(home, "up", "--with", "spark", env={"XDG_CACHE_HOME": tmp_path / "cache"}, status=1).stderr
    assert "Downloading 234 MB" in errors and f"{mine} has the SHA-256" in errors
    assert list(packages.glob("[!.]*")) == [mine]

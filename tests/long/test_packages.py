"""A new user's first steps, in a minimal Debian 12: from a clone of the last commit, and from the package alone."""

import os
import signal
import subprocess
from pathlib import Path

from support.harness.conda import CACHE
from support.harness.faults import FaultyServer
from support.harness.product import BUILD, MR3CTL, ROOT, environment, make
from support.harness.roots import new_users_root

JARS = CACHE.with_name("mr3ctl") / "jars"


def assert_main_job_runs(root, program):
    steps = [
        "local up",
        "tpcds gen --scale 0.01 --flat",
        "tpcds run --scale 0.01 --queries 3,7 --out out",
        "local down",
    ]
    root.run("; ".join(f"{program} {step}" for step in steps))
    assert root.run("cat out/run-times.csv").count(",success,") == 2


def test_a_fresh_clone_runs_the_demo_and_installs(tmp_path):
    subprocess.run(["git", "clone", "-q", "--bare", ROOT, tmp_path / "mr3ctl.git"], check=True)
    with new_users_root() as root:
        root.copy(tmp_path / "mr3ctl.git", "mr3ctl.git")
        root.run("git clone -q mr3ctl.git; cd mr3ctl; make demo; build/mr3ctl local down")
        assert root.run("cat mr3ctl/results/*/run-times.csv").count(",success,") == 10
        # What `make test` installs must be enough to build the unit tests and the fuzzers.
        root.run("cd mr3ctl; .ci/install build sandbox test; make -j$(nproc) test-unit test-fuzz build/venv/ready")
        root.run("make -C mr3ctl install PREFIX=~/.local; rm -rf mr3ctl")
        assert_main_job_runs(root, ".local/bin/mr3ctl")


def test_the_package_alone_runs_the_main_job():
    make("deb")
    with new_users_root() as root:
        root.copy(max(BUILD.glob("mr3ctl_*.deb")), "mr3ctl.deb")
        root.run("sudo apt-get update -qq; sudo apt-get install -y --no-install-recommends ./mr3ctl.deb")
        assert "Driver=/usr/lib/libmr3odbc.so" in root.run("odbcinst -q -d -n MR3")
        assert "not found" not in root.run("ldd /usr/bin/mr3ctl /usr/lib/libmr3odbc.so")
        root.run("mr3ctl tpcds gen --scale 0.01 --flat --no-load --location data; mr3ctl tpcds verify --location data")
        root.run("sudo apt-get autopurge -y mr3ctl; ! grep MR3 /etc/odbcinst.ini")

        root.run("sudo DEBIAN_FRONTEND=noninteractive apt-get install -y ./mr3ctl.deb")
        if JARS.exists():
            root.copy(JARS, ".cache/mr3ctl/jars")
        assert_main_job_runs(root, "mr3ctl")


def test_a_containers_first_process_can_be_stopped():
    with FaultyServer("hangs") as server:
        command = [MR3CTL, "schema", "info", "--url", f"jdbc:postgresql://127.0.0.1:{server.port}/hive", "--user", "u"]
        with subprocess.Popen(["unshare", "--pid", "--kill-child", *command], env=environment()) as container:
            assert server.struck.wait(60)
            os.kill(int(Path(f"/proc/{container.pid}/task/{container.pid}/children").read_text()), signal.SIGTERM)
        assert container.returncode == 130

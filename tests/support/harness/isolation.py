"""Tests of servers that listen on every interface, in a network that has none but loopback."""

import json
import os
import subprocess
import sys


def run_isolated(*arguments):
    """Runs pytest there, on a host named localhost. Nothing can be downloaded, and no running sandbox is reached."""
    privileges = [] if os.geteuid() == 0 else ["--user", "--map-current-user", "--keep-caps"]
    setup = ["sh", "-c", 'ip link set lo up && hostname localhost && exec "$@"', "sh"]
    inner = [sys.executable, "-m", "pytest", "-q", "--tb=short", *arguments]
    env = {name: value for name, value in os.environ.items() if name != "MR3CTL_TEST_SANDBOX"}
    subprocess.run(["unshare", *privileges, "--net", "--uts", *setup, *inner], env=env, check=True)


def assert_isolated():
    interfaces = json.loads(subprocess.check_output(["ip", "-json", "link", "show", "up"]))
    up = {interface["ifname"] for interface in interfaces if interface}
    assert up == {"lo"}, "the server would listen on a real network"

"""Running the built program as a user would, cut off from the user's own configuration."""

import functools
import os
import re
import socket
import subprocess
from pathlib import Path

ROOT = Path(__file__).resolve().parents[3]
BUILD = Path(os.environ.get("MR3CTL_BUILD", ROOT / "build"))
MR3CTL = BUILD / "mr3ctl"
DRIVER = BUILD / "libmr3odbc.so"
FIXTURES = ROOT / "tests" / "fixtures"
# Variables for another's program that loads the driver, such as isql: a sanitized driver needs its runtime first.
DRIVER_HOST = {"LD_PRELOAD": os.environ.get("MR3CTL_TEST_RUNTIME", ""), "LSAN_OPTIONS": "detect_leaks=0"}


def environment(**extra):
    """This process's environment without anything that would point mr3ctl at the user's servers."""
    foreign = ("MR3CTL_", "HIVE_", "HADOOP_", "METASTORE_", "AWS_", "PG", "KUBECONFIG")
    kept = {name: value for name, value in os.environ.items() if not name.startswith(foreign)}
    nowhere = str(BUILD / "nowhere")
    homes = ("MR3CTL_HOME", "XDG_CONFIG_HOME", "AWS_CONFIG_FILE", "AWS_SHARED_CREDENTIALS_FILE")
    return {**kept, **dict.fromkeys(homes, nowhere), **{k: str(v) for k, v in extra.items()}}


def mr3ctl(*arguments, status=0, env=None, cwd=BUILD, timeout=600, **popen):
    """Runs mr3ctl and checks its exit status, unless `status` is None. `env` adds variables."""
    if "input" not in popen:
        popen.setdefault("stdin", subprocess.DEVNULL)
    result = subprocess.run(
        [MR3CTL, *map(str, arguments)],
        env=environment(**(env or {})),
        cwd=cwd,
        timeout=timeout,
        capture_output=True,
        text=True,
        **popen,
    )
    assert status is None or result.returncode == status, f"exit {result.returncode}\n{result.stdout}{result.stderr}"
    return result


def help_pages(*path):
    """The words and the --help of every command."""
    text = mr3ctl(*path, "--help").stdout
    yield path, text
    listing = re.search(r"^Commands:\n((?:  .*\n)*)", text, re.M)
    for name in re.findall(r"^  (\S+)", listing[1], re.M) if listing else []:
        yield from help_pages(*path, name)


def free_port():
    with socket.socket() as listener:
        listener.bind(("127.0.0.1", 0))
        return listener.getsockname()[1]


def make(*arguments, build=BUILD):
    subprocess.run(["make", "-s", f"BUILD={build.relative_to(ROOT)}", *arguments], cwd=ROOT, check=True)


@functools.cache
def built(name):
    """A file of the build folder that only tests need, made on first use."""
    make(BUILD.relative_to(ROOT) / name)
    return BUILD / name

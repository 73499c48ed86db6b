"""`tpcds gen --on`, with scripts in the places of kubectl and mapred."""

import json
import os
import sys
from contextlib import contextmanager

import yaml

from support.harness.product import ROOT, mr3ctl
from support.mocks.storage import MockWebHdfs, serving

TINY = ["--scale", "0.01", "--flat", "--tables", "item,reason,web_sales"]


def launch_options(folder, env=None):
    """For mr3ctl or Background: finds the scripts and the configuration in `folder`."""
    return {"cwd": folder, "env": {"PATH": f"{folder}:{os.defpath}", "TMPDIR": folder, "no_proxy": "*", **(env or {})}}


def gen(folder, engine, *flags, env=None, status=0):
    return mr3ctl("tpcds", "gen", "--on", engine, *flags, status=status, **launch_options(folder, env))


def put_script(folder, name, text):
    (folder / name).write_text(f"#!/bin/sh\n{text}\n")
    (folder / name).chmod(0o755)


@contextmanager
def mock_yarn(folder):
    """Yields the flags of a small job. support.mocks.mapred says how to make it fail."""
    put_script(folder, "mapred", f'exec {sys.executable} {ROOT}/tests/support/mocks/mapred.py "$@"')
    with serving(MockWebHdfs()) as mock:
        yield [*TINY, "--location", f"webhdfs://127.0.0.1:{mock.port}/it's $(here)", "--no-load", "--shards", 3]


def ended_job(condition):
    return {"status": {"conditions": [{"type": condition, "status": "True"}]}}


def ended_pod(status, message):
    return {"status": {"containerStatuses": [{"state": {"terminated": {"exitCode": status, "message": message}}}]}}


def waiting_pod(reason, message):
    """It has waited for long."""
    state = {"waiting": {"reason": reason, "message": message}}
    return {
        "status": {"phase": "Pending", "startTime": "2020-01-01T00:00:00Z", "containerStatuses": [{"state": state}]}
    }


class MockKubectl:
    """A cluster in which, until told otherwise, there are no Jobs or Pods and every new Job is complete at once.

    The questions are "job", "jobs", "apply", and a Pod's phase."""

    SCRIPT = """echo "$*" >>calls
        case "$*" in
        config*) question=view;; apply*) cat >>applied; echo --- >>applied; question=apply;;
        get*' job '*) question=job;; get*' jobs '*) question=jobs;;
        get*) question=$(echo "$*" | sed 's/.*status.phase=\\([A-Za-z]*\\).*/\\1/');; *) exit;;
        esac
        if [ -e $question.once ]; then mv $question.once used; . ./used
        elif [ -e $question.sh ]; then . ./$question.sh; fi"""

    def __init__(self, folder):
        self.folder = folder
        put_script(folder, "kubectl", self.SCRIPT)
        self.answer(
            "view", {"contexts": [{"name": "mock"}], "clusters": [{"cluster": {"server": "https://mock.invalid"}}]}
        )
        self.answer("job", ended_job("Complete"))

    def answer(self, question, reply, once=False):
        """`reply` is an object to print, or a shell command."""
        command = reply if isinstance(reply, str) else f"cat <<'END'\n{json.dumps(reply)}\nEND\n"
        (self.folder / f"{question}.{'once' if once else 'sh'}").write_text(command)

    def calls(self):
        return (self.folder / "calls").read_text()

    def applied(self):
        return [item for item in yaml.safe_load_all((self.folder / "applied").read_text()) if item]

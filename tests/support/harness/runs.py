"""Query folders and a mock server for `tpcds run`, and reading what it wrote."""

import csv
import json
from contextlib import contextmanager

from support.harness.faults import Background
from support.harness.product import mr3ctl
from support.mocks.hive import Answer, MockHive

# What the HiveServer2 of a stack lists among its settings.
STACK_SETTINGS = {
    "mr3ctl.stack.image": "r.invalid/hive:1",
    "mr3ctl.stack.worker.image": "r.invalid/worker:1",
    "mr3ctl.stack.worker.count": 3,
    "hive.mr3.all-in-one.containergroup.memory.mb": 8192,
    "hive.mr3.all-in-one.containergroup.vcores": 150,
    "hive.mr3.resource.vcores.divisor": 100,
}


def write_queries(folder, *scripts):
    """Saves the scripts as query1.sql, query2.sql and so on."""
    folder.mkdir(parents=True, exist_ok=True)
    for number, script in enumerate(scripts, 1):
        (folder / f"query{number}.sql").write_bytes(script.encode())
    return folder


def read_times(out):
    with open(out / "run-times.csv", newline="") as file:
        return list(csv.DictReader(file))


def read_record(out):
    return json.loads((out / "run.json").read_text())


def column(out, name):
    return [row[name] for row in read_times(out)]


def row_of(value, kind="int", **more):
    """An answer of one value."""
    return Answer([("v", kind)], [(value,)], **more)


class Bench:
    """A mock server that answers each statement in `answers`, and any other SELECT with one row."""

    def __init__(self, folder, **options):
        self.folder = folder
        self.answers = {"select current_database()": row_of("default", "string")}
        self.mock = MockHive(self._answer, **options)

    def _answer(self, sql):
        answer = self.answers.get(sql, row_of(1) if sql.startswith(("select", "with", "explain")) else None)
        return answer() if callable(answer) else answer

    def has_databases(self, *names):
        self.answers["show databases"] = Answer([("name", "string")], [(name,) for name in names])

    def has_settings(self, settings):
        self.answers["set -v"] = Answer([("set", "string")], [(f"{key}={value}",) for key, value in settings.items()])

    def queries(self, *scripts):
        return ["--query-dir", write_queries(self.folder / "queries", *scripts)]

    def command(self, *flags, out="out"):
        return ["tpcds", "run", "--url", self.mock.url, "--out", self.folder / out, *flags]

    def run(self, *flags, out="out", **options):
        return mr3ctl(*self.command(*flags, out=out), cwd=self.folder, **options)

    def start(self, *flags, **options):
        return Background(*self.command(*flags), cwd=self.folder, **options)

    def received(self, *prefixes):
        return [sql for sql in self.mock.statements if sql.startswith(prefixes)]


@contextmanager
def mock_bench(folder, **options):
    bench = Bench(folder, **options)
    with bench.mock:
        yield bench

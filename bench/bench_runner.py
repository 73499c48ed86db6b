"""The cost of `tpcds run` itself, of large reports and comparisons, and of starting and stopping the sandbox."""

import resource
import statistics
import sys
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path

from measure import QUICK, Usage, measure, median, print_table, ratio
from support.harness.made_up_runs import write_large_run
from support.harness.product import MR3CTL, environment
from support.harness.runs import Bench, mock_bench, row_of

ROUNDS = 2 if QUICK else 5
REPEATS = 300 if QUICK else 2000
QUERY = "select timed"
TIMINGS = [1000, 10000] if QUICK else [1000, 10000, 100000]

IMPYLA = f"""
import sys
from impala.dbapi import connect
connection = connect("127.0.0.1", int(sys.argv[1]), auth_mechanism="PLAIN", user="u", password="p")
cursor = connection.cursor(close_finished_queries=False)
for _ in range(int(sys.argv[2])):
    cursor.execute("{QUERY}")
    cursor.fetchall()
"""


@dataclass(frozen=True)
class Sample:
    """Seconds."""

    start: float  # from starting the process until the server has the first timed statement
    wall: float
    client_cpu: float
    server_cpu: float


def sample(bench: Bench, command: list[object]) -> Sample:
    arrivals: list[float] = []
    answer = row_of(1)

    def note_arrival() -> object:
        arrivals.append(time.perf_counter())
        return answer

    bench.answers[QUERY] = note_arrival
    env = environment()
    before, start = resource.getrusage(resource.RUSAGE_SELF), time.perf_counter()
    usage = measure(command, env)
    after = resource.getrusage(resource.RUSAGE_SELF)
    server_cpu = after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime
    return Sample(arrivals[0] - start, usage.wall, usage.cpu, server_cpu)


def figures(one: Sample, many: Sample) -> dict[str, float]:
    def each(field: str) -> float:
        return float(getattr(many, field) - getattr(one, field)) / (REPEATS - 1)

    return {
        "Start, until the first timed statement is sent": one.start,
        "A whole run of one statement": one.wall,
        "Each further statement: the client's CPU": each("client_cpu"),
        "Each further statement: wall time, the mock's included": each("wall"),
        "Each further statement: the mock's CPU": each("server_cpu"),
    }


def time_runner() -> None:
    """Against a mock HiveServer2 that answers at once. The peer is impyla."""
    ours: list[dict[str, float]] = []
    theirs: list[dict[str, float]] = []
    with tempfile.TemporaryDirectory() as folder, mock_bench(Path(folder)) as bench:
        queries = bench.queries(QUERY)
        for index in range(ROUNDS):
            runs = [bench.command(*queries, "--session", "--repeat", n, out=f"{index}-{n}") for n in (1, REPEATS)]
            ours.append(figures(*(sample(bench, [MR3CTL, *run]) for run in runs)))
            peers = [[sys.executable, "-c", IMPYLA, bench.mock.port, n] for n in (1, REPEATS)]
            theirs.append(figures(*(sample(bench, peer) for peer in peers)))

    rows = []
    for name in ours[0]:
        mine, peer = [one[name] for one in ours], [one[name] for one in theirs]
        rows.append([name, *(f"{statistics.median(times) * 1000:.2f}" for times in (mine, peer)), ratio(peer, mine)])
    title = f"The runner against a mock that answers at once: milliseconds, median of {ROUNDS}"
    print_table(title, ["", "mr3ctl tpcds run", "impyla, recording nothing", "Ratio"], rows)


def time_size(folder: Path, queries: int, passes: int) -> list[str]:
    runs = [write_large_run(folder / str(seed), queries, passes, seed) for seed in range(2)]
    jobs = {"report": [runs[0]], "compare": [*runs, "--out", folder]}
    cells = [f"{queries * passes:,}", f"{queries:,}"]
    for job, arguments in jobs.items():
        command = [MR3CTL, "tpcds", job, *arguments, "--output"]
        usages = [measure([*command, output], environment()) for output in ("table", "markdown", "json")]
        cells += [" / ".join(f"{usage.cpu:.2f}" for usage in usages), f"{median(usages).megabytes:.0f}"]
    return [*cells, f"{(runs[0] / 'report.html').stat().st_size / 1e6:.1f}"]


def time_reports() -> None:
    rows = []
    for queries, passes in [(100, n // 100) for n in TIMINGS] + [(n // 2, 2) for n in TIMINGS]:
        with tempfile.TemporaryDirectory() as folder:
            rows.append(time_size(Path(folder), queries, passes))
    title = "Made-up runs: CPU seconds for table / Markdown / JSON, the page included. A comparison reads two runs"
    print_table(title, ["Timings", "Queries", "report", "Peak MB", "compare", "Peak MB", "Page MB"], rows)


def time_sandbox() -> None:
    first = [("up, new", "up"), ("status", "status"), ("up, when running", "up"), ("down", "down")]
    again = [("up, when stopped", "up"), ("down", "down")] * (0 if QUICK else 3)
    usages: dict[str, list[Usage]] = {}
    with tempfile.TemporaryDirectory() as home:
        env = environment(MR3CTL_HOME=home)
        try:
            for name, command in first + again:
                usages.setdefault(name, []).append(measure([MR3CTL, "local", command], env))
        finally:
            usages["destroy, when stopped"] = [measure([MR3CTL, "local", "destroy"], env)]
    rows = [[name, f"{median(runs).wall:.3f}", str(len(runs))] for name, runs in usages.items()]
    print_table("The sandbox. The very first start also downloads Hive", ["mr3ctl local", "Wall s", "Runs"], rows)


if __name__ == "__main__":
    time_reports()
    time_runner()
    time_sandbox()

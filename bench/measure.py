"""Timing of whole commands, and the table in which benchmarks report it."""

import os
import statistics
import subprocess
import tempfile
import time
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

# BENCH_QUICK=1 asks for small inputs and few rounds.
QUICK = bool(os.environ.get("BENCH_QUICK"))


@dataclass(frozen=True)
class Usage:
    """Seconds, and the peak resident size in megabytes."""

    user: float
    system: float
    wall: float
    megabytes: float

    @property
    def cpu(self) -> float:
        return self.user + self.system


def measure(command: Sequence[object], env: Mapping[str, str] | None = None) -> Usage:
    """Runs a command to its end, discarding its output; a failure raises."""
    with tempfile.TemporaryFile() as errors, tempfile.NamedTemporaryFile() as peak:
        # A child's peak of memory starts at its parent's size, so the command gets a small parent.
        words = ["time", "--format=%M", f"--output={peak.name}", *map(str, command)]
        start = time.perf_counter()
        child = subprocess.Popen(words, env=env, stdout=subprocess.DEVNULL, stderr=errors)
        _, status, usage = os.wait4(child.pid, 0)
        wall = time.perf_counter() - start
        child.returncode = os.waitstatus_to_exitcode(status)
        if child.returncode != 0:
            errors.seek(0)
            raise RuntimeError(f"{command[0]} exited {child.returncode}: {errors.read().decode(errors='replace')}")
        return Usage(usage.ru_utime, usage.ru_stime, wall, int(peak.read()) / 1024)


def median(runs: Sequence[Usage]) -> Usage:
    """The median of each time, and the highest peak of memory."""
    return Usage(
        statistics.median(run.user for run in runs),
        statistics.median(run.system for run in runs),
        statistics.median(run.wall for run in runs),
        max(run.megabytes for run in runs),
    )


def ratio(theirs: Sequence[float], ours: Sequence[float], digits: int = 1) -> str:
    """The ratio of the medians, then the lowest and highest ratio of any two runs."""

    def quotient(top: float, bottom: float) -> str:
        # The kernel counts no user time for a run that is shorter than its tick.
        return f"{top / bottom:.{digits}f}" if bottom else "inf"

    middle = quotient(statistics.median(theirs), statistics.median(ours))
    return f"{middle}x ({quotient(min(theirs), max(ours))}-{quotient(max(theirs), min(ours))})"


def print_table(title: str, header: Sequence[str], rows: Sequence[Sequence[str]]) -> None:
    """Prints Markdown, ready for docs/performance.md."""
    widths = [max(len(row[i]) for row in [header, *rows]) for i in range(len(header))]
    print(f"\n{title}\n")
    for row in [header, ["-" * width for width in widths], *rows]:
        print("| " + " | ".join(cell.ljust(width) for cell, width in zip(row, widths, strict=True)) + " |", flush=True)

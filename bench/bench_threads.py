"""How generation scales from one core to all of this machine's, and how much of it is serial."""

import os
import subprocess
import time
from contextlib import suppress
from pathlib import Path

from discard import command
from measure import QUICK, measure, median, print_table, ratio
from support.harness.product import environment

SCALE, WIDE_SCALE, ROUNDS = (1, 10, 2) if QUICK else (10, 100, 3)
CORES = len(os.sched_getaffinity(0))
WIDE = 32
LAYOUTS = [["--format", "textfile", "--flat"], ["--format", "orc", "--flat"], ["--format", "orc"]]


def runnable_threads(pid: int) -> int:
    count = 0
    for status in Path(f"/proc/{pid}/task").glob("*/stat"):
        with suppress(OSError):
            count += status.read_text().rpartition(")")[2].split()[0] == "R"
    return count


def speed_up_with_a_core_each(flags: list[str]) -> float:
    """Runs WIDE threads on the cores that there are, and watches how many of them have work at each moment.

    With a core each, CPU time that n threads shared would pass in an nth of that time. So this counts every wait: the
    start and the end, locks, indexes, and long files that finish alone. It cannot count memory bandwidth.
    """
    arguments = command(WIDE_SCALE, *flags, "--threads", WIDE, "--quiet")
    with subprocess.Popen(arguments, env=environment(), stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as child:
        cpu_clock = ~child.pid << 3 | 2  # as clock_getcpuclockid makes it
        cpu, wall, before = 0.0, 0.0, 1
        while child.poll() is None:
            time.sleep(0.005)
            now, total = runnable_threads(child.pid), time.clock_gettime(cpu_clock)
            wall += (total - cpu) / min(max((before + now) / 2, 1), WIDE)
            cpu, before = total, now
    assert child.returncode == 0
    return cpu / wall


def compare(flags: list[str]) -> list[str]:
    one, every = (
        [measure(command(SCALE, *flags, "--threads", threads), environment()) for _ in range(ROUNDS)]
        for threads in (1, CORES)
    )
    speed_up = ratio([run.wall for run in one], [run.wall for run in every], digits=2)
    wide = speed_up_with_a_core_each(flags)
    serial = (WIDE / wide - 1) / (WIDE - 1)  # by Amdahl's law
    seconds = [f"{median(runs).wall:.2f}" for runs in (one, every)]
    return [" ".join(flags), *seconds, speed_up, f"{serial:.2%}", f"{wide:.1f}x"]


if __name__ == "__main__":
    header = ["Flags", "1 thread", f"{CORES} threads", "Speed-up", "Serial share", f"Bound on {WIDE} cores"]
    title = f"All tables to null://: wall seconds at scale {SCALE}, and the serial share at scale {WIDE_SCALE}"
    print_table(title, header, [compare(flags) for flags in LAYOUTS])

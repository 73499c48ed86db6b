"""All 24 tables as text on a local disk: `tpcds gen` beside tpcgen-cli, and beside writing that many bytes."""

import shutil
import sys
import tempfile
from collections.abc import Sequence
from pathlib import Path

from measure import QUICK, Usage, measure, median, print_table, ratio
from support.harness.product import MR3CTL, environment

PEER = Path(sys.executable).with_name("tpcgen-cli")
CPUS = ["avx512", "avx2", "portable"]


def data_bytes(folder: Path) -> int:
    files = [file for file in folder.rglob("*") if file.is_file() and not file.name.startswith("dbgen_version")]
    return sum(file.stat().st_size for file in files if not any(p[0] in "_." for p in file.relative_to(folder).parts))


def write(folder: Path, command: Sequence[object], cpu: str = "avx512") -> tuple[Usage, int]:
    folder.mkdir()
    usage = measure(command, environment(MR3CTL_CPU=cpu))
    size = data_bytes(folder)
    shutil.rmtree(folder)
    return usage, size


def compare(scale: int, rounds: int, peer_rounds: int, folder: Path) -> None:
    gen = [
        MR3CTL,
        "tpcds",
        "gen",
        "--scale",
        scale,
        "--format",
        "textfile",
        "--flat",
        "--no-load",
        "--location",
        folder,
    ]
    commands: dict[str, tuple[Sequence[object], str]] = {
        "tpcgen-cli 4.0.0": ([PEER, "tpcds", "dat", "--compat", "c", "-s", scale, "-o", folder], "avx512"),
        **{f"tpcds gen, {cpu}": (gen, cpu) for cpu in CPUS},
        "tpcds dsdgen": ([MR3CTL, "tpcds", "dsdgen", "-scale", scale, "-dir", folder], "avx512"),
    }
    runs: dict[str, list[Usage]] = {name: [] for name in [*commands, "dd of zeros"]}
    sizes: dict[str, int] = {}
    for turn in range(rounds):
        for name, (command, cpu) in commands.items():
            if turn < peer_rounds or command[0] != PEER:
                usage, sizes[name] = write(folder, command, cpu)
                runs[name].append(usage)
        zeros = ["dd", "if=/dev/zero", f"of={folder}/zeros", "bs=1M", f"count={sizes['tpcds dsdgen'] >> 20}"]
        usage, sizes["dd of zeros"] = write(folder, zeros)
        runs["dd of zeros"].append(usage)

    peer = [run.user for run in runs["tpcgen-cli 4.0.0"]]
    plain = [run.cpu for run in runs["dd of zeros"]]
    rows = []
    for name, usages in runs.items():
        middle = median(usages)
        ratios = [ratio(peer, [run.user for run in usages]), ratio([run.cpu for run in usages], plain)]
        ratios = ratios if name.startswith("tpcds") else ["", ""]
        times = [f"{seconds:.2f}" for seconds in (middle.user, middle.cpu, middle.wall)]
        rows.append([name, f"{sizes[name]:,}", *times, f"{middle.megabytes:.0f}", *ratios])
    header = ["Program", "Bytes", "User s", "Total CPU s", "Wall s", "Peak MB"]
    header += ["Peer's user CPU / ours", "Our total CPU / dd's"]
    print_table(f"Text at scale {scale}, median of {rounds} ({peer_rounds} for the peer)", header, rows)


def main() -> None:
    with tempfile.TemporaryDirectory() as scratch:
        compare(1, 3, 1 if QUICK else 3, Path(scratch) / "data")
        if not QUICK:
            compare(10, 3, 1, Path(scratch) / "data")


if __name__ == "__main__":
    main()

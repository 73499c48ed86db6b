"""Every table, layout, format, compression and CPU variant, at scales from 0.01 to 100000, to find the slow ones.

A large table is sampled by a shard from its middle. All cases are left in build/sweep.tsv.
"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

from discard import command, plan
from measure import QUICK, Usage, measure, print_table
from support.harness.product import BUILD, environment

SCALES = [0.01, 10] if QUICK else [0.01, 1, 10, 100, 1000, 10000, 100000]
CODECS = ["zstd"] if QUICK else ["zstd", "zlib", "snappy", "lz4", "none"]
ENCODINGS = ["textfile none", *(f"{name} {codec}" for name in ["orc", "parquet"] for codec in CODECS)]
SAMPLE_BYTES = 200e6  # of text
# A partitioned shard first scans its table's tickets, so it is at least this share of all the tables.
PARTITIONED_SHARDS = 5000
SMALL_BYTES = 20e6  # below which starting the program is much of the cost


@dataclass(frozen=True)
class Case:
    scale: float
    table: str
    encoding: str
    text_bytes: int
    usage: Usage

    @property
    def cost(self) -> float:
        """CPU seconds for each gigabyte that the rows take as text."""
        return self.usage.cpu / self.text_bytes * 1e9


def encoding_flags(encoding: str) -> list[str]:
    name, codec = encoding.split()
    return ["--format", name, "--compression", codec]


def sample(scale: float, table: str, flat: bool, sizes: dict[str, int]) -> Iterator[Case]:
    wanted = SAMPLE_BYTES if flat else max(SAMPLE_BYTES, sum(sizes.values()) / PARTITIONED_SHARDS)
    for encoding in ENCODINGS:
        if wanted > 10 * SAMPLE_BYTES and not encoding.endswith("zstd"):
            continue
        flags = ["--tables", table, *encoding_flags(encoding), *(["--flat"] if flat else [])]
        whole = plan(scale, *flags)[table]
        shards = round(sizes[table] / wanted)
        # A date's file is never cut, so a shard must be wider than one.
        shards = max(shards if flat else min(shards, whole["files"] // 3), 1)
        flags += ["--shard", f"{shards // 2}/{shards}"]
        text_bytes = sizes[table] * plan(scale, *flags)[table]["rows"] // whole["rows"]
        usage = measure(command(scale, *flags, "--threads", 2), environment())
        yield Case(scale, table if flat else f"{table}, partitioned", encoding, max(text_bytes, 1), usage)


def sweep() -> Iterator[Case]:
    for scale in SCALES:
        sizes = {table: totals["bytes"] for table, totals in plan(scale, "--format", "textfile", "--flat").items()}
        for table in sizes:
            for flat in [True, False] if table.endswith(("_sales", "_returns")) else [True]:
                yield from sample(scale, table, flat, sizes)


def print_costs(title: str, cases: Sequence[Case], column: Callable[[Case], str]) -> None:
    cells = {(case.table, column(case)): f"{case.cost:.2f}" for case in cases if case.text_bytes >= SMALL_BYTES}
    columns = [name for name in dict.fromkeys(map(column, cases)) if any(key[1] == name for key in cells)]
    tables = sorted({table for table, _ in cells})
    rows = [[table, *(cells.get((table, name), "") for name in columns)] for table in tables]
    print_table(f"CPU seconds for each GB of text: {title}", ["Table", *columns], rows)


def print_variants() -> None:
    variants, rows = ["avx512", "avx2", "portable"], []
    for encoding in ENCODINGS:
        flags = command(1 if QUICK else 3, "--flat", *encoding_flags(encoding))
        rows.append([encoding, *(f"{measure(flags, environment(MR3CTL_CPU=cpu)).cpu:.2f}" for cpu in variants)])
    print_table(f"CPU seconds for all tables, flat, at scale {1 if QUICK else 3}", ["Format", *variants], rows)


def main() -> None:
    cases = []
    with (BUILD / "sweep.tsv").open("w", buffering=1) as listing:
        print("scale", "table", "encoding", "text bytes", "CPU s", "peak MB", sep="\t", file=listing)
        for case in sweep():
            cases.append(case)
            figures = [case.text_bytes, f"{case.usage.cpu:.4f}", f"{case.usage.megabytes:.0f}"]
            print(case.scale, case.table, case.encoding, *figures, sep="\t", file=listing)
    print_costs("zstd ORC, by scale", [case for case in cases if case.encoding == "orc zstd"], lambda c: str(c.scale))
    print_costs("scale 10, by format", [case for case in cases if case.scale == 10], lambda case: case.encoding)
    print_variants()
    slowest = max((case for case in cases if case.text_bytes < SMALL_BYTES), key=lambda case: case.usage.cpu)
    print(f"\n{len(cases)} cases. The highest peak of memory was {max(c.usage.megabytes for c in cases):.0f} MB.")
    print(f"The slowest under {SMALL_BYTES / 1e6:.0f} MB of text took {slowest.usage.cpu:.2f} s of CPU: ", end="")
    print(f"{slowest.table}, {slowest.encoding}, scale {slowest.scale}.")


if __name__ == "__main__":
    main()

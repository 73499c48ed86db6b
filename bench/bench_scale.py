"""Whether a row costs more at scale 10000 than at scale 10. Partitioned ORC goes to null://, in a sample of shards."""

from dataclasses import dataclass

from discard import command, plan
from measure import QUICK, Usage, measure, print_table
from support.harness.product import environment

# Each table is sampled by itself, since rows of different tables cost different amounts.
CHANNELS = ["store"] if QUICK else ["store", "catalog", "web"]
TABLES = [f"{channel}_{kind}" for kind in ["sales", "returns"] for channel in CHANNELS]
SHARD_COUNTS = [5000] if QUICK else [100, 5000]


@dataclass(frozen=True)
class Sample:
    rows: int
    usage: Usage

    @property
    def nanoseconds(self) -> float:
        return self.usage.cpu / self.rows * 1e9


def sample(scale: int, table: str, shard: str) -> Sample:
    flags = ["--tables", table, "--shard", shard]
    return Sample(plan(scale, *flags)[table]["rows"], measure(command(scale, *flags, "--threads", 2), environment()))


def main() -> None:
    sizes = {table: totals["bytes"] for table, totals in plan(10000, "--format", "textfile").items()}
    rows = []
    for table in TABLES:
        small = sample(10, table, "0/1")
        for shards in SHARD_COUNTS:
            # The table is cut into as many shards as it would get when all tables are written.
            own = max(round(shards * sizes[table] / sum(sizes.values())), 1)
            large = sample(10000, table, f"{own // 2}/{own}")
            costs = [f"{cost.nanoseconds:.0f}" for cost in (small, large)]
            growth = f"{large.nanoseconds / small.nanoseconds:.2f}x"
            rows.append([table, str(shards), f"{large.rows:,}", *costs, growth, f"{large.usage.megabytes:.0f}"])
    header = ["Table", "Shards in all", "Rows in the shard", "Scale 10", "Scale 10000", "Growth", "Peak MB"]
    print_table("One shard's CPU for each row, in nanoseconds, from one run", header, rows)


if __name__ == "__main__":
    main()

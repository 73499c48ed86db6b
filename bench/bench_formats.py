"""ORC and Parquet: writing them beside tpcgen-cli, and how fast Hive and DuckDB scan our files beside their own."""

import shutil
import statistics
import sys
import tempfile
import time
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import duckdb
from measure import QUICK, measure, print_table, ratio
from support.harness.product import MR3CTL, environment
from support.harness.tables import data_files, generate, table_names
from support.servers.sandbox import Sandbox, shared_sandbox

PEER = Path(sys.executable).with_name("tpcgen-cli")
FORMATS = ["orc", "parquet"]
SCALE, ROUNDS = (1, 1) if QUICK else (10, 3)
SCANNED_TABLE = "store_sales"

# Every kind of column is decoded, and little else is done.
SCAN = """
    SELECT max(ss_item_sk), max(ss_customer_sk), max(ss_store_sk), max(ss_promo_sk), max(ss_ticket_number),
           max(ss_quantity), max(ss_list_price), max(ss_ext_sales_price), max(ss_coupon_amt), max(ss_net_profit)
    FROM {} WHERE ss_quantity + ss_promo_sk > 3"""


@dataclass
class Cost:
    """CPU seconds in each round, bytes written, and peak memory."""

    cpu: list[float]
    size: int
    megabytes: float


def write(command: Sequence[object], folder: Path, rounds: int) -> Cost:
    runs = []
    for _ in range(rounds):
        runs.append(measure(command, environment()))
        size = sum(file.stat().st_size for file in data_files(folder) if file.suffix[1:] in FORMATS)
        shutil.rmtree(folder)
    return Cost([run.cpu for run in runs], size, max(run.megabytes for run in runs))


def write_table(table: str, folder: Path) -> list[Cost]:
    """The peer's cost, then ours in each format."""
    peer = [PEER, "tpcds", "parquet", "--compat", "c", "--compression", "ZSTD(1)", "-s", SCALE, "-o", folder]
    ours = [MR3CTL, "tpcds", "gen", "--compression", "zstd", "--scale", SCALE, "--location", folder, "--no-load"]
    costs = [write([*ours, "--tables", table, "--format", name], folder, ROUNDS) for name in FORMATS]
    return [write([*peer, "--tables", table], folder, 1), *costs]


def add_up(costs: Sequence[Cost]) -> Cost:
    rounds = zip(*(cost.cpu for cost in costs), strict=True)
    return Cost([sum(cpu) for cpu in rounds], sum(cost.size for cost in costs), max(cost.megabytes for cost in costs))


def cost_row(name: str, peer: Cost, *ours: Cost) -> list[str]:
    row = [name, f"{peer.cpu[0]:.2f}", f"{peer.size / 1e6:.0f}"]
    for cost in ours:
        row += [f"{statistics.median(cost.cpu):.2f}", ratio(peer.cpu, cost.cpu), f"{cost.size / peer.size:.2f}"]
    return [*row, f"{max(cost.megabytes for cost in ours):.0f}"]


def compare_writing(scratch: Path) -> None:
    tables = table_names(generate(scratch / "names", "textfile", 0.001, "--flat"))
    costs = {table: write_table(table, scratch / "data") for table in tables}
    rows = [cost_row(table, *cost) for table, cost in costs.items() if cost[0].cpu[0] > 1]
    rows.append(cost_row(f"All {len(tables)}", *map(add_up, zip(*costs.values(), strict=True))))
    header = ["Table", "Peer CPU s", "Peer MB"]
    header += [f"{name} {column}" for name in ["ORC", "Parquet"] for column in ["CPU s", "speed-up", "size / peer's"]]
    title = f"Partitioned zstd files with statistics, beside tpcgen-cli's flat zstd Parquet, on disk at scale {SCALE}"
    print_table(f"{title}: user and system CPU", [*header, "Peak MB"], rows)


def scan_row(name: str, scans: Mapping[str, Callable[[], object]], rounds: int) -> list[str]:
    """Times the scans "theirs" and "ours" in turn, after a round that warms up."""
    assert scans["theirs"]() == scans["ours"]()
    seconds: dict[str, list[float]] = {writer: [] for writer in scans}
    for _ in range(rounds):
        for writer, scan in scans.items():
            start = time.perf_counter()
            scan()
            seconds[writer].append(time.perf_counter() - start)
    medians = [f"{statistics.median(seconds[writer]):.3f}" for writer in ["theirs", "ours"]]
    return [name, *medians, ratio(seconds["theirs"], seconds["ours"])]


def scan_with_duckdb(files: Path, scratch: Path) -> list[str]:
    sources = {"ours": f"'{files}/{SCANNED_TABLE}/*.parquet'", "theirs": f"'{scratch}/duckdb.parquet'"}
    duckdb.execute("SET enable_progress_bar = false")
    duckdb.execute(f"COPY (FROM {sources['ours']}) TO {sources['theirs']} (COMPRESSION zstd)")
    scans = {
        writer: partial(lambda sql: duckdb.execute(sql).fetchall(), SCAN.format(source))
        for writer, source in sources.items()
    }
    return scan_row("DuckDB, parquet", scans, 3 * ROUNDS)


def scan_with_hive(sandbox: Sandbox, files: Path, file_format: str) -> list[str]:
    with sandbox.database() as database:
        sandbox.mr3ctl("tpcds", "load", "--location", files, "--database", database)
        tables = {"ours": f"{database}.{SCANNED_TABLE}", "theirs": f"{database}.rewritten"}
        codec = "'orc.compress' = 'ZSTD', 'parquet.compression' = 'ZSTD'"
        copy = f"CREATE TABLE {tables['theirs']} STORED AS {file_format} TBLPROPERTIES ({codec})"
        sandbox.query("SET hive.stats.column.autogather=false", f"{copy} AS SELECT * FROM {tables['ours']}")
        uncached = "SET hive.query.results.cache.enabled=false"
        scans = {writer: partial(sandbox.query, uncached, SCAN.format(table)) for writer, table in tables.items()}
        return scan_row(f"Hive, {file_format}", scans, 4 * ROUNDS)


def compare_scanning(scratch: Path) -> None:
    files = {name: generate(scratch / name, name, 1, "--flat", "--tables", SCANNED_TABLE) for name in FORMATS}
    rows = [scan_with_duckdb(files["parquet"], scratch)]
    if not QUICK:
        with shared_sandbox() as sandbox:
            rows += [scan_with_hive(sandbox, files[name], name) for name in FORMATS]
    header = ["Reader", "Its own files, s", "Our files, s", "Speed-up"]
    print_table(f"Scanning ten columns of flat {SCANNED_TABLE} at scale 1, with zstd: wall time", header, rows)


def main() -> None:
    with tempfile.TemporaryDirectory() as scratch:
        compare_writing(Path(scratch))
        compare_scanning(Path(scratch))


if __name__ == "__main__":
    main()

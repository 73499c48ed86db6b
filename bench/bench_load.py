"""From an empty database to partitioned ORC with statistics, beside hive-testbench's route of text and INSERT.

BENCH_FULL=1    run the INSERT route on all 24 tables, which takes four minutes at scale 1, and not only on a few
BENCH_SCALE=N   the scale, if not 1 (or 0.01 with BENCH_QUICK=1)
DSDGEN=PATH     the TPC's dsdgen, beside its tpcds.idx; without it the INSERT route is not charged for its text
"""

import json
import os
import subprocess
import tempfile
import time
from pathlib import Path

from measure import QUICK, measure, print_table, ratio
from support.harness.product import MR3CTL, environment
from support.servers.sandbox import Sandbox, shared_sandbox

SCALE = os.environ.get("BENCH_SCALE", "0.01" if QUICK else "1")
DSDGEN = os.environ.get("DSDGEN") if SCALE.isdigit() else None
FEW_TABLES = ["web_returns", "item"] if QUICK else ["web_sales", "customer", "item"]
SETTINGS = [
    "SET hive.exec.dynamic.partition.mode=nonstrict",
    "SET hive.exec.max.dynamic.partitions=100000",
    "SET hive.exec.max.dynamic.partitions.pernode=100000",
    "SET hive.stats.autogather=true",
]


def generate(sandbox: Sandbox, database: str, tables: list[str], *flags: object) -> float:
    start = time.perf_counter()
    chosen = ["--scale", SCALE, "--tables", ",".join(tables), "--database", database]
    sandbox.mr3ctl("tpcds", "gen", *chosen, *flags, timeout=None)
    return time.perf_counter() - start


def direct(sandbox: Sandbox, tables: list[str]) -> float:
    with tempfile.TemporaryDirectory() as folder, sandbox.database() as database:
        return generate(sandbox, database, tables, "--location", folder)


def dsdgen(program: Path, tables: list[str]) -> float:
    """One process, as dsdgen splits almost nothing at scale 1. It writes returns along with their sales."""
    with tempfile.TemporaryDirectory() as folder:
        start = time.perf_counter()
        for table in tables:
            if not table.endswith("_returns"):
                command = [str(program), "-scale", SCALE, "-table", table, "-dir", folder]
                subprocess.run(command, cwd=program.parent, check=True, capture_output=True)
        return time.perf_counter() - start


def insert_statements(sandbox: Sandbox, source: str, target: str) -> list[str]:
    if not target.endswith(("_sales", "_returns")):
        return [f"CREATE TABLE {target} STORED AS ORC AS SELECT * FROM {source}"]
    (key, _), *columns = [(name, kind) for name, kind, _ in sandbox.query(f"DESCRIBE {source}")]
    definitions = ", ".join(f"{name} {kind}" for name, kind in columns)
    insert = f"INSERT OVERWRITE TABLE {target} PARTITION ({key}) SELECT {', '.join(name for name, _ in columns)}, {key}"
    return [
        f"CREATE TABLE {target} ({definitions}) PARTITIONED BY ({key} bigint) STORED AS ORC",
        f"FROM {source} {insert} WHERE {key} IS NOT NULL {insert} WHERE {key} IS NULL SORT BY {key}",
    ]


def through_insert(sandbox: Sandbox, tables: list[str]) -> float:
    """Only the INSERT statements count: the text tables and the constraints are left out, in this route's favour."""
    with tempfile.TemporaryDirectory() as folder, sandbox.database() as text, sandbox.database() as orc:
        generate(sandbox, text, tables, "--location", folder, "--format", "textfile", "--flat")
        statements = [
            sql for table in tables for sql in insert_statements(sandbox, f"{text}.{table}", f"{orc}.{table}")
        ]
        start = time.perf_counter()
        sandbox.query(*SETTINGS, *statements)
        return time.perf_counter() - start


def compare(sandbox: Sandbox, label: str, tables: list[str]) -> list[str]:
    ours = [direct(sandbox, tables) for _ in range(1 if QUICK else 3)]
    text = dsdgen(Path(DSDGEN).resolve(), tables) if DSDGEN else 0.0
    inserts = through_insert(sandbox, tables)
    text_cell = f"{text:.1f}" if DSDGEN else "left out"
    return [
        label,
        ", ".join(f"{run:.1f}" for run in ours),
        text_cell,
        f"{inserts:.1f}",
        ratio([text + inserts], ours),
    ]


def time_steps(sandbox: Sandbox) -> None:
    """`tpcds load` by each route, and `tpcds verify`, on files that are in place."""
    few = ["--tables", ",".join(FEW_TABLES)]
    steps = {
        "verify": ["verify"],
        f"load {few[1]} through the Metastore": ["load", *few],
        f"load {few[1]} through HiveServer2 alone, with ANALYZE": ["load", *few, "--metastore", "none"],
    }
    rows = []
    with tempfile.TemporaryDirectory() as folder:
        sandbox.mr3ctl("tpcds", "gen", "--scale", SCALE, "--location", folder, "--no-load", *(few if QUICK else []))
        for name, words in steps.items():
            with sandbox.database() as database:
                target = ["--database", database] if words[0] == "load" else []
                usage = measure([MR3CTL, "tpcds", *words, "--location", folder, *target], environment(**sandbox.env))
            rows.append([name, f"{usage.wall:.2f}", f"{usage.cpu:.2f}", f"{usage.megabytes:.0f}"])
    print_table(f"Steps by themselves, at scale {SCALE}", ["tpcds", "Wall s", "Client CPU s", "Peak MB"], rows)


def main() -> None:
    with shared_sandbox() as sandbox:
        every_table = list(json.loads(sandbox.mr3ctl("tpcds", "gen", "--dry-run", "--json").stdout)["tables"])
        if os.environ.get("BENCH_FULL"):
            rows = [compare(sandbox, "all 24", every_table)]
        else:
            rows = [] if QUICK else [["all 24", f"{direct(sandbox, every_table):.1f}", "", "needs BENCH_FULL=1", ""]]
            rows.append(compare(sandbox, ", ".join(FEW_TABLES), FEW_TABLES))
        header = ["Tables", "tpcds gen", "dsdgen", "INSERT", "Speed-up"]
        print_table(f"Empty to queryable partitioned ORC with statistics, scale {SCALE}, wall seconds", header, rows)
        time_steps(sandbox)
    if not DSDGEN:
        print("\ndsdgen's time is left out of the INSERT route; at a whole scale, set DSDGEN to its path to count it.")


if __name__ == "__main__":
    main()

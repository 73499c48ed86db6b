"""From an empty database to partitioned Iceberg tables with statistics, beside three other routes to queryable tables.

BENCH_SCALE and DSDGEN are those of bench_load.py. BENCH_QUICK=1 takes a few tables in place of all 24.
"""

import json
import statistics
import tempfile
import time
from pathlib import Path

from bench_load import DSDGEN, FEW_TABLES, SCALE, direct, dsdgen, generate, through_insert
from measure import QUICK, measure, print_table, ratio
from support.harness.iceberg import FORMATS, ICEBERG, open_table
from support.harness.iceberg_catalog import SandboxCatalog
from support.harness.product import MR3CTL, environment
from support.servers.sandbox import Sandbox, private_sandbox
from support.servers.spark import iceberg_conf, spark_session

ROUNDS, CPU_ROUNDS, CPU_SCALE = (1, 1, 1) if QUICK else (3, 5, 10)
# Without the fan-out, Spark sorts each task's rows, and does not keep a writer open for each of 2,000 partitions.
SPARK_PROPERTIES = (
    "'write.format.default' = 'orc', 'write.orc.compression-codec' = 'zstd', 'write.spark.fanout.enabled' = 'false'"
)


def direct_iceberg(sandbox: Sandbox, tables: list[str]) -> float:
    with tempfile.TemporaryDirectory() as folder, SandboxCatalog(sandbox).database() as database:
        return generate(sandbox, database, tables, "--location", folder, *ICEBERG)


def spark_statements(folder: Path, database: str, name: str) -> list[str]:
    """They make a table like that in folder/ours, from the text in folder/text."""
    ours = open_table(folder / "ours" / name)
    columns = ", ".join(f"{field.name} {field.field_type}" for field in ours.schema().fields)
    partitioning = "".join(f"PARTITIONED BY ({field.name})" for field in ours.spec().fields)
    return [
        f"CREATE TEMPORARY VIEW {name} ({columns}) USING csv OPTIONS (path '{folder}/text/{name}', sep '|', quote '')",
        f"CREATE TABLE iceberg.{database}.{name} USING iceberg {partitioning} LOCATION 'file://{folder}/spark/{name}' "
        f"TBLPROPERTIES ({SPARK_PROPERTIES}) AS SELECT * FROM {name}",
        f"CALL iceberg.system.compute_table_stats('{database}.{name}')",
    ]


def through_spark(sandbox: Sandbox, tables: list[str]) -> float:
    """Spark's start is left out. PyPI's Spark lacks Hadoop's native library, so it runs chmod for each local file."""
    with tempfile.TemporaryDirectory() as name, SandboxCatalog(sandbox).database() as database:
        folder = Path(name)
        for kind, flags in {"text": ("--format", "textfile", "--flat"), "ours": ICEBERG}.items():
            generate(sandbox, database, tables, "--no-load", "--location", folder / kind, *flags)
        statements = [sql for table in tables for sql in spark_statements(folder, database, table)]
        with spark_session(folder, "6g", iceberg_conf(sandbox.metastore_url)) as ask:
            ask(f"SHOW TABLES IN iceberg.{database}")
            start = time.perf_counter()
            for statement in statements:
                ask(statement)
            seconds = time.perf_counter() - start
        for table in tables:
            ours, theirs = (open_table(folder / writer / table).current_snapshot() for writer in ("ours", "spark"))
            assert ours.summary["total-records"] == theirs.summary["total-records"], table
        return seconds


def compare_routes(sandbox: Sandbox, tables: list[str]) -> None:
    ours = [direct_iceberg(sandbox, tables) for _ in range(ROUNDS)]
    text = dsdgen(Path(DSDGEN).resolve(), tables) if DSDGEN else 0.0
    first_step = f"dsdgen ({text:.1f} s), then" if DSDGEN else "From ready text,"
    others = {
        "tpcds gen, external tables": [direct(sandbox, tables) for _ in range(ROUNDS)],
        f"{first_step} Hive's INSERT": [text + through_insert(sandbox, tables)],
        f"{first_step} Spark writes Iceberg": [text + through_spark(sandbox, tables)],
    }
    rows = [
        [route, ", ".join(f"{run:.2f}" for run in runs), "" if runs is ours else ratio(runs, ours)]
        for route, runs in {"tpcds gen, Iceberg": ours, **others}.items()
    ]
    title = f"Empty to queryable partitioned ORC with statistics, {len(tables)} tables at scale {SCALE}"
    print_table(title, ["Route", "Wall s", "Iceberg's speed-up"], rows)


def generation_cpu(file_format: str, table_format: str, to_disk: bool) -> float:
    with tempfile.TemporaryDirectory() as folder:
        flags = ["--scale", CPU_SCALE, "--format", file_format, "--table-format", table_format, "--no-load"]
        location = folder if to_disk else "null://"
        return measure([MR3CTL, "tpcds", "gen", *flags, "--location", location], environment()).cpu


def compare_cpu() -> None:
    """Iceberg's theta sketches and bounds take the place of the HyperLogLog sketches that external tables have."""
    rows = []
    for file_format in FORMATS:
        for to_disk in (False, True):
            rounds = [
                [generation_cpu(file_format, kind, to_disk) for kind in ("external", "iceberg")]
                for _ in range(CPU_ROUNDS)
            ]
            external, iceberg = zip(*rounds, strict=True)
            medians = [f"{statistics.median(runs):.2f}" for runs in (external, iceberg)]
            rows.append([file_format, "disk" if to_disk else "null://", *medians, ratio(iceberg, external, 2)])
    header = ["Format", "Written to", "External", "Iceberg", "Iceberg / external"]
    print_table(f"CPU seconds to generate all tables, partitioned, at scale {CPU_SCALE}", header, rows)


def main() -> None:
    with private_sandbox("--open-metastore") as sandbox:
        every_table = list(json.loads(sandbox.mr3ctl("tpcds", "gen", "--dry-run", "--json").stdout)["tables"])
        compare_routes(sandbox, FEW_TABLES if QUICK else every_table)
    compare_cpu()
    if not DSDGEN:
        print("\ndsdgen's time is left out of two routes; at a whole scale, set DSDGEN to its path to count it.")


if __name__ == "__main__":
    main()

"""Fetching narrow, wide and string-heavy rows from Trino: mr3ctl and its driver beside the Python package `trino` and
Trino's JDBC driver.

The peers ask for gzip by default, which costs them CPU, so each is also timed without it, and the ratios use the
cheaper of the two. `mr3ctl sql` also prints the rows; the others only read them. Start-up is included."""

import subprocess
import sys
import tempfile
from collections.abc import Mapping, Sequence
from pathlib import Path

from bench_fetch import HERE, PYODBC, PYODBC_CALLS, ROUNDS, Commands, values_command
from measure import QUICK, Usage, measure, median, print_table, ratio
from support.harness.maven import maven_jars
from support.harness.odbc import connection_string
from support.harness.product import MR3CTL, environment
from support.servers.trino import VERSION, add_catalogs, ask_trino, trino_java, trino_server

PYTHON, JDBC = "trino (Python)", "Trino JDBC"
STRINGS = "i_item_id, i_brand, i_class, i_category, i_product_name, i_item_desc, rpad('', 400, i_item_desc) r"
# What fills a shape's table in memory, that table's rows, and how many times the query reads it.
SHAPES = {
    "narrow": ("SELECT * FROM tpcds.sf1.inventory LIMIT 1000000", 1_000_000, 8),
    "wide": ("SELECT * FROM tpcds.sf1.web_sales LIMIT 60000", 60_000, 10),
    "string-heavy": (f"SELECT {STRINGS} FROM tpcds.sf1.item", 18_000, 45),
}


def jdbc_command(folder: Path) -> list[object]:
    (jar,) = maven_jars([f"io.trino:trino-jdbc:{VERSION}"], "trino-jdbc")
    subprocess.run([trino_java().with_name("javac"), "-d", folder, HERE / "FetchJdbc.java"], check=True)
    return [trino_java(), "-cp", f"{folder}:{jar}", "FetchJdbc"]


def list_commands(url: str, jdbc: Sequence[object], query: str, rows: int) -> Commands:
    python = [sys.executable, HERE / "fetch_python.py"]
    sql = [MR3CTL, "sql", "--url", url, "--quiet", "-e", query, "--output"]
    return {
        "mr3ctl sql, csv": [*sql, "csv"],
        "mr3ctl sql, json": [*sql, "json"],
        PYODBC: [*python, "pyodbc", query, rows],
        PYODBC_CALLS: [*values_command(), query, rows],
        PYTHON: ["env", "ENCODING=gzip", *python, "trino", query, rows],
        f"{PYTHON}, no gzip": ["env", "ENCODING=identity", *python, "trino", query, rows],
        JDBC: ["env", f"URL={url}", *jdbc, query, rows],
        f"{JDBC}, no gzip": ["env", f"URL={url}&disableCompression=true", *jdbc, query, rows],
    }


def report(title: str, runs: Mapping[str, Sequence[Usage]]) -> None:
    cpu = {name: [run.cpu for run in runs[name]] for name in runs}
    peers = [min(cpu[peer], cpu[f"{peer}, no gzip"], key=sum) for peer in (PYTHON, JDBC)]
    lines = []
    for name in runs:
        usual = median(runs[name])
        ratios = ["" if name.startswith((PYTHON, JDBC)) else ratio(peer, cpu[name]) for peer in peers]
        lines.append([name, f"{usual.cpu:.3f}", *ratios, f"{usual.wall:.2f}", f"{usual.megabytes:.0f}"])
    header = ["Client", "Client CPU, s", "Python / this", "JDBC / this", "Wall, s", "Memory, MB"]
    print_table(f"{title}, median of {ROUNDS}", header, lines)


def measure_shapes(folder: Path, port: int) -> None:
    url, jdbc = f"jdbc:trino://127.0.0.1:{port}?user=bench", jdbc_command(folder)
    env = environment(PORT=port, ODBC=connection_string(url), NO_PROXY="127.0.0.1")
    ask_trino(port, "SELECT count(*) FROM tpcds.tiny.store")  # This waits for the worker, which CREATE TABLE cannot.
    for index, (shape, (source, rows, most_copies)) in enumerate(SHAPES.items()):
        table, copies = f"memory.default.shape_{index}", 1 if QUICK else most_copies
        ask_trino(port, f"CREATE TABLE {table} AS {source}")
        commands = list_commands(url, jdbc, " UNION ALL ".join([f"SELECT * FROM {table}"] * copies), rows * copies)
        measure(commands[PYODBC_CALLS], env)  # This warms the server up.
        rounds = [{name: measure(command, env) for name, command in commands.items()} for _ in range(ROUNDS)]
        report(f"Fetching {rows * copies:,} {shape} rows", {name: [run[name] for run in rounds] for name in commands})


def main() -> None:
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        add_catalogs(folder, "tpcds", "memory")
        # Each copy of a table in a UNION has buffers of its own on the server.
        with trino_server(folder, ["tpcds", "memory"], settings="query.max-memory-per-node=1400MB\n") as port:
            measure_shapes(folder, port)


if __name__ == "__main__":
    main()

"""Fetching narrow, wide and string-heavy rows from the sandbox: mr3ctl and its driver beside impyla and Hive JDBC.

`mr3ctl sql` also prints the rows, and `tpcds run` hashes them; the others only read them. Start-up is included."""

import subprocess
import sys
import tempfile
from collections.abc import Mapping, Sequence
from pathlib import Path

from measure import QUICK, Usage, measure, median, print_table, ratio
from support.harness.odbc import connection_string
from support.harness.product import BUILD, MR3CTL, environment
from support.harness.runs import column, write_queries
from support.servers.sandbox import Sandbox, shared_sandbox

Commands = Mapping[str, Sequence[object]]

HERE = Path(__file__).parent
ROUNDS = 1 if QUICK else 2
FORMATS = ["csv", "tsv", "json", "table"]
PYODBC, PYODBC_CALLS, JDBC, IMPYLA = "pyodbc", "pyodbc's calls, from C", "Hive JDBC", "impyla"
START_UP = "mr3ctl sql, start-up alone"
# A shape's table, and enough rows that start-up is under a tenth of mr3ctl sql's CPU. Strings have up to 800 bytes.
SHAPES = {
    "narrow": ("inventory", 8_000_000),
    "wide": ("web_sales", 600_000),
    "string-heavy": ("strings", 810_000),
}
STRINGS = """CREATE TABLE strings AS
    SELECT i_item_id, i_brand, i_class, i_category, i_product_name, i_item_desc, repeat(i_item_desc, 4) AS review
    FROM item LATERAL VIEW explode(split(space(44), ' ')) copies"""


def jdbc_command(sandbox: Sandbox) -> list[object]:
    folder, java, version = BUILD / "bench-jdbc", Path(sandbox.status["java"]), sandbox.status["hive_version"]
    jar = folder / f"hive-jdbc-{version}-standalone.jar"
    if not jar.exists():
        goal = "org.apache.maven.plugins:maven-dependency-plugin:3.6.1:copy"
        artifact = f"-Dartifact=org.apache.hive:hive-jdbc:{version}:jar:standalone"
        subprocess.run(
            ["mvn", "-B", "-q", goal, artifact, f"-DoutputDirectory={folder}"], check=True, stdout=sys.stderr
        )
    subprocess.run([java.with_name("javac"), "-d", folder, HERE / "FetchJdbc.java"], check=True)
    return [java, "-cp", f"{folder}:{jar}", "FetchJdbc"]


def values_command() -> list[object]:
    program = BUILD / "fetch_values"
    subprocess.run(["cc", "-O2", "-o", program, HERE / "fetch_values.c", "-lodbc"], check=True)
    return [program]


def measure_shape(sandbox: Sandbox, readers: Commands, database: str, query: str, rows: int) -> dict[str, list[Usage]]:
    login = {"URL": sandbox.hiveserver2_url, "PORT": sandbox.port, "USER": sandbox.user, "PASSWORD": sandbox.password}
    env = environment(**sandbox.env, **login, ODBC=connection_string(sandbox.hiveserver2_url))
    sql = [str(MR3CTL), "sql", "--local", "--quiet", "-e", query, "--output"]
    # This also warms the server up.
    with subprocess.Popen([*sql, "tsv"], env=env, stdout=subprocess.PIPE) as client:
        assert client.stdout and sum(1 for _ in client.stdout) == 1 + rows

    def one_round() -> dict[str, Usage]:
        with tempfile.TemporaryDirectory() as folder:
            queries, out = write_queries(Path(folder) / "queries", query), Path(folder) / "out"
            run = [MR3CTL, "tpcds", "run", "--local", "--database", database, "--query-dir", queries, "--out", out]
            commands: Commands = {
                **{f"mr3ctl sql, {name}": [*sql, name] for name in FORMATS},
                "mr3ctl tpcds run": run,
                START_UP: [*sql[:-2], "SELECT 1"],
                **{name: [*command, query, rows] for name, command in readers.items()},
            }
            usages = {name: measure(command, env) for name, command in commands.items()}
            assert column(out, "rows") == [str(rows)]
            return usages

    rounds = [one_round() for _ in range(ROUNDS)]
    return {name: [usages[name] for usages in rounds] for name in rounds[0]}


def report(title: str, runs: Mapping[str, Sequence[Usage]]) -> None:
    cpu = {name: [run.cpu for run in runs[name]] for name in runs}
    lines = []
    for name in runs:
        usual = median(runs[name])
        peers = ["" if name in (IMPYLA, JDBC, START_UP) else ratio(cpu[peer], cpu[name]) for peer in (IMPYLA, JDBC)]
        lines.append([name, f"{usual.cpu:.3f}", *peers, f"{usual.wall:.2f}", f"{usual.megabytes:.0f}"])
    header = ["Client", "Client CPU, s", "impyla / this", "JDBC / this", "Wall, s", "Memory, MB"]
    print_table(f"{title}, median of {ROUNDS}", header, lines)
    share = median(runs[PYODBC_CALLS]).cpu / median(runs[PYODBC]).cpu
    print(f"\nunixODBC and the driver take {share:.0%} of pyodbc's CPU.")


def main() -> None:
    with shared_sandbox() as sandbox, sandbox.database() as database:
        tables = ["--tables", "inventory,web_sales,item"]
        sandbox.mr3ctl("tpcds", "gen", "--local", "--scale", 1, "--flat", *tables, "--database", database)
        sandbox.query(f"USE {database}", STRINGS)
        readers: Commands = {
            PYODBC: [sys.executable, HERE / "fetch_python.py", "pyodbc"],
            PYODBC_CALLS: values_command(),
            JDBC: jdbc_command(sandbox),
            IMPYLA: [sys.executable, HERE / "fetch_python.py", "impyla"],
        }
        for shape, (table, most) in SHAPES.items():
            rows = most // 20 if QUICK else most
            runs = measure_shape(sandbox, readers, database, f"SELECT * FROM {database}.{table} LIMIT {rows}", rows)
            report(f"Fetching {rows:,} {shape} rows of {table}", runs)


if __name__ == "__main__":
    main()

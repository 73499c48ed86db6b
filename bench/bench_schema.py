"""Each schema command beside Hive's schematool, on PostgreSQL and MariaDB; then ours on a large Metastore."""

import statistics
from collections import defaultdict
from typing import Any

from measure import QUICK, measure, median, print_table, ratio
from support.harness.product import MR3CTL, environment
from support.servers import schematool
from support.servers.databases import MODEL, database_server
from support.servers.sandbox import shared_sandbox

ROUNDS = 1 if QUICK else 3
PARTITIONS = 20_000 if QUICK else 1_000_000
OLDEST = "2.3.0"
SERVERS = {"PostgreSQL": "postgres", "MariaDB": "mariadb"}
# Our words, and schematool's flag.
COMMANDS = {
    "init": (["init"], "-initSchema"),
    "info": (["info"], "-info"),
    "verify": (["verify"], "-validate"),
    "upgrade": (["upgrade", "--to", "4.0.0", "--yes"], "-upgradeSchema"),
}
COMPARED = ["init", "upgrade"] if QUICK else list(COMMANDS)
Row = list[str]


def time_commands(server: Any, sandbox: Any, tool: str) -> dict[str, float]:
    """The wall time of each command of mr3ctl or of schematool. The upgrade starts from the oldest version."""

    def run(db: Any, command: str) -> float:
        words, flag = COMMANDS[command]
        line = [MR3CTL, *db.call(*words)] if tool == "mr3ctl" else schematool.schematool_command(sandbox, db, flag)
        return measure(line, environment(**db.login, METASTORE_HOME=schematool.metastore_home())).wall

    with server.database() as fresh, server.database() as old:
        old.schema("init", "--to", OLDEST)
        return {command: run(old if command == "upgrade" else fresh, command) for command in COMPARED}


def compare(name: str, server: Any, sandbox: Any) -> list[Row]:
    walls: dict[tuple[str, str], list[float]] = defaultdict(list)
    for _ in range(ROUNDS):
        for tool in ("mr3ctl", "schematool"):
            for command, wall in time_commands(server, sandbox, tool).items():
                walls[tool, command].append(wall)
    pairs = ((command, walls["mr3ctl", command], walls["schematool", command]) for command in COMPARED)
    return [
        [name, command, f"{statistics.median(ours):.3f}", f"{statistics.median(theirs):.2f}", ratio(theirs, ours)]
        for command, ours, theirs in pairs
    ]


def add_partitions(db: Any) -> None:
    if db.dialect == "postgres":
        numbers, unchecked = f"generate_series(1, {PARTITIONS}) seq", "SET session_replication_role = replica"
    else:
        numbers, unchecked = f"seq_1_to_{PARTITIONS}", "SET foreign_key_checks = 0"
    counters = ", ".join(
        f"('{MODEL}{name}', {PARTITIONS + 1})" for name in ("MDatabase", "MTable", "MPartition", "MStorageDescriptor")
    )
    db.sql(f"""{unchecked};
        INSERT INTO "SDS" ("SD_ID", "LOCATION", "IS_COMPRESSED", "IS_STOREDASSUBDIRECTORIES", "NUM_BUCKETS")
        SELECT seq, CONCAT('s3a://bucket/warehouse/sales.db/orders/day=', seq), false, false, 0 FROM {numbers};
        INSERT INTO "DBS" ("DB_ID", "NAME", "DB_LOCATION_URI") VALUES (1, 'sales', 's3a://bucket/warehouse/sales.db');
        INSERT INTO "TBLS" ("TBL_ID", "DB_ID", "SD_ID", "TBL_TYPE", "CREATE_TIME", "LAST_ACCESS_TIME", "RETENTION",
                            "IS_REWRITE_ENABLED")
        SELECT "SD_ID", 1, "SD_ID", 'EXTERNAL_TABLE', 0, 0, 0, false FROM "SDS" WHERE "SD_ID" <= 1000;
        INSERT INTO "PARTITIONS" ("PART_ID", "SD_ID", "TBL_ID", "PART_NAME", "CREATE_TIME", "LAST_ACCESS_TIME")
        SELECT seq, seq, 1 + FLOOR((seq - 1) * 1000 / {PARTITIONS}), CONCAT('day=', seq), 0, 0 FROM {numbers};
        INSERT INTO "SEQUENCE_TABLE" VALUES {counters};
        {"ANALYZE" if db.dialect == "postgres" else "ANALYZE TABLE"} "SDS", "TBLS", "PARTITIONS";""")


def time_large(name: str, server: Any) -> list[Row]:
    def row(db: Any, command: str, rounds: int) -> Row:
        line = [MR3CTL, *db.call(*COMMANDS[command][0])]
        usage = median([measure(line, environment(**db.login)) for _ in range(rounds)])
        return [name, command, f"{usage.wall:.3f}", f"{usage.megabytes:.0f}"]

    with server.database() as db:
        db.schema("init", "--to", OLDEST)
        add_partitions(db)
        return [row(db, "upgrade", 1), *(row(db, command, ROUNDS) for command in ("verify", "init", "info"))]


def main() -> None:
    compared: list[Row] = []
    large: list[Row] = []
    with shared_sandbox() as sandbox:
        for name, kind in SERVERS.items():
            with database_server(kind) as server:
                compared += compare(name, server, sandbox)
                large += time_large(name, server)
    header = ["Server", "Command", "mr3ctl, wall s", "schematool, wall s", "Ratio"]
    print_table(f"Schema 4.0.0 with no data; the upgrade is from {OLDEST}", header, compared)
    print_table(f"With {PARTITIONS:,} partitions", ["Server", "Command", "Wall s", "Peak MB"], large)


if __name__ == "__main__":
    main()

"""Ways in which users alter a loaded table, and the check that mr3ctl repairs it."""

import json
from typing import NamedTuple

from support.harness.generating import TEXT

SQL = ("--metastore", "none")
SALES = ("--scale", "0.001", *TEXT, "--tables", "web_sales,reason")


class Alteration(NamedTuple):
    table: str
    change: str  # what follows ALTER TABLE; {first} is a partition, and {other} the folder of another
    finding: str  # what mr3ctl should then say

    def __str__(self):
        return self.change


COMMON = [
    Alteration("web_sales", "DROP PARTITION ({first})", "lacks the partition"),
    Alteration("web_sales", "PARTITION ({first}) SET LOCATION '{other}'", "the location was changed"),
    Alteration("reason", "SET LOCATION '{other}'", "whose location"),
    Alteration("reason", "CHANGE r_reason_desc r_reason_desc varchar(3)", "list of columns"),
]
RARE = [
    Alteration("web_sales", "ADD PARTITION (ws_sold_date_sk=1) LOCATION '{other}'", "partitions were added"),
    Alteration("web_sales", "PARTITION ({first}) SET FILEFORMAT orc", "the format was changed"),
    Alteration("web_sales", "PARTITION ({first}) SET SERDEPROPERTIES ('field.delim'=',')", "the format was changed"),
    Alteration("web_sales", "CHANGE ws_net_profit ws_profit decimal(7,2)", "list of columns"),
    Alteration("reason", "ADD COLUMNS (extra int)", "list of columns"),
    Alteration("reason", "SET SERDEPROPERTIES ('field.delim'=',')", "whose format"),
    Alteration("reason", "SET TBLPROPERTIES ('skip.header.line.count'='1')", "skip.header.line.count"),
    Alteration("reason", "CLUSTERED BY (r_reason_sk) INTO 4 BUCKETS", "whose format"),
    Alteration("reason", "UPDATE STATISTICS SET ('numRows'='3')", "row count"),
]


def removals(sandbox, *arguments):
    """What a `tpcds` command would remove: the details, by action and name."""
    plan = json.loads(sandbox.mr3ctl("tpcds", *arguments, "--dry-run", "--json").stdout)
    return {(removal["action"], removal["name"]): removal["detail"] for removal in plan["removals"]}


class Loaded:
    """A partitioned table and a small one, in a database of the sandbox."""

    def __init__(self, sandbox, database, folder):
        self.sandbox, self.database, self.folder = sandbox, database, folder
        self.place = ("--location", folder, "--database", database)
        sandbox.mr3ctl("tpcds", "gen", *SALES, *self.place)
        self.whole = {table: self.rows(table) for table in ("web_sales", "reason")}

    def rows(self, table):
        return sorted(self.sandbox.query(f"SELECT * FROM {self.database}.{table}"), key=repr)

    def alter(self, alteration):
        first, other = sorted(self.folder.glob("web_sales/*"))[:2]
        change = alteration.change.format(first=first.name, other=f"file://{other}")
        self.sandbox.query(f"ALTER TABLE {self.database}.{alteration.table} {change}")

    def assert_repaired(self, alteration, *command):
        result = self.sandbox.mr3ctl("tpcds", *command, *self.place)
        assert self.rows(alteration.table) == self.whole[alteration.table] != []
        assert alteration.finding in result.stderr and result.stderr.count("  drop ") == 1

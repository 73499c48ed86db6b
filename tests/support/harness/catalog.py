"""What a sandbox's Metastore has stored, read from its database with psql."""

import json
import subprocess
from itertools import accumulate

SIZES = ("numRows", "numFiles", "totalSize")
STATISTICS = (
    '"LONG_LOW_VALUE", "LONG_HIGH_VALUE", "BIG_DECIMAL_LOW_VALUE", "BIG_DECIMAL_HIGH_VALUE", "NUM_NULLS", '
    '"NUM_DISTINCTS", round("AVG_COL_LEN"::numeric, 6) AS "AVG_COL_LEN", "MAX_COL_LEN", "BIT_VECTOR"'
)


def sketch_values(sketch):
    """A dense sketch's bytes; or a sparse one's estimate and entries, which Hive lists in no fixed order."""
    if not sketch.startswith(b"HLL") or sketch[3] & 7:
        return sketch
    numbers, number, shift = [], 0, 0
    for byte in sketch[4:]:
        number, shift = number | (byte & 127) << shift, shift + 7
        if byte < 128:
            numbers.append(number)
            number = shift = 0
    return sketch[3], numbers[:2], sorted(entry % 2**32 for entry in accumulate(numbers[2:]))


class Catalog:
    def __init__(self, sandbox, database):
        self.url = sandbox.postgres_url.removeprefix("jdbc:")
        self.database = database
        self.tables = f"""(SELECT "TBLS".* FROM "TBLS" JOIN "DBS" USING ("DB_ID") WHERE "NAME" = '{database}') t"""

    def execute(self, sql):
        command = ["psql", "-XAt", "-d", self.url, "-c", sql]
        return subprocess.run(command, check=True, capture_output=True, text=True).stdout

    def select(self, sql):
        return json.loads(self.execute(f"SELECT coalesce(json_agg(r), '[]') FROM ({sql}) r"))

    def parameters(self):
        """By table, or by (table, partition)."""
        rows = self.select(f"""
            SELECT "TBL_NAME" AS t, NULL AS p, "PARAM_KEY" AS k, "PARAM_VALUE" AS v
            FROM {self.tables} JOIN "TABLE_PARAMS" USING ("TBL_ID")
            UNION ALL SELECT "TBL_NAME", "PART_NAME", "PARAM_KEY", "PARAM_VALUE"
            FROM {self.tables} JOIN "PARTITIONS" USING ("TBL_ID") JOIN "PARTITION_PARAMS" USING ("PART_ID")""")
        found = {}
        for row in rows:
            found.setdefault((row["t"], row["p"]) if row["p"] else row["t"], {})[row["k"]] = row["v"]
        return found

    def column_statistics(self):
        """By (table, partition or None, column)."""
        rows = self.select(f"""
            SELECT "TBL_NAME" AS t, NULL AS p, "COLUMN_NAME" AS c, {STATISTICS}
            FROM {self.tables} JOIN "TAB_COL_STATS" USING ("TBL_ID")
            UNION ALL SELECT "TBL_NAME", "PART_NAME", "COLUMN_NAME", {STATISTICS}
            FROM {self.tables} JOIN "PARTITIONS" USING ("TBL_ID") JOIN "PART_COL_STATS" USING ("PART_ID")""")
        for row in rows:
            row["BIT_VECTOR"] = sketch_values(bytes.fromhex((row["BIT_VECTOR"] or "")[2:]))
        return {(row.pop("t"), row.pop("p"), row.pop("c")): row for row in rows}

    def constraints(self):
        """Each column of each constraint: (name without the database's, type, position, flags, column's index)."""
        rows = self.select(f"""
            SELECT "CONSTRAINT_NAME", "CONSTRAINT_TYPE", "POSITION", "ENABLE_VALIDATE_RELY", "PARENT_INTEGER_IDX",
                   "CHILD_INTEGER_IDX"
            FROM {self.tables} JOIN "KEY_CONSTRAINTS" ON "PARENT_TBL_ID" = "TBL_ID" """)
        return {(row.pop("CONSTRAINT_NAME").removeprefix(self.database), *row.values()) for row in rows}

    def definitions(self):
        """Each table's kind, classes and columns."""
        return self.select(f"""
            SELECT "TBL_NAME", "TBL_TYPE", "INPUT_FORMAT", "OUTPUT_FORMAT", "SLIB", "COLUMN_NAME", "TYPE_NAME",
                   "PKEY_NAME", "PKEY_TYPE"
            FROM {self.tables} JOIN "SDS" USING ("SD_ID") JOIN "SERDES" USING ("SERDE_ID")
                 JOIN "COLUMNS_V2" c USING ("CD_ID") LEFT JOIN "PARTITION_KEYS" USING ("TBL_ID")
            ORDER BY "TBL_NAME", c."INTEGER_IDX" """)

    def basic_statistics(self, *keys):
        """These parameters and the mark of accuracy, for every partition and every table that has none."""
        parameters = self.parameters()
        partitioned = {name[0] for name in parameters if isinstance(name, tuple)}
        return {
            name: (json.loads(values["COLUMN_STATS_ACCURATE"]), *(values[key] for key in keys))
            for name, values in parameters.items()
            if name not in partitioned
        }


def assert_same(ours, theirs):
    assert ours.keys() == theirs.keys() != set(), ours.keys() ^ theirs.keys()
    differences = [(key, ours[key], theirs[key]) for key in ours if ours[key] != theirs[key]]
    assert not differences, f"{len(differences)} of {len(ours)} differ: {differences[:5]}"


def assert_same_tables(one, other, sizes):
    assert one.definitions() == other.definitions() != []
    assert one.constraints() == other.constraints() != set()
    assert_same(one.column_statistics(), other.column_statistics())
    assert_same(one.basic_statistics(*sizes), other.basic_statistics(*sizes))

"""Real Hive changes and compacts ACID tables that mr3ctl made, with no settings of the user's."""

import time
from collections import Counter

import pytest
from support.harness.generating import digests

TABLES = ("--scale", "0.01", "--tables", "web_returns,item")
NULL_PARTITION = "wr_returned_date_sk=__HIVE_DEFAULT_PARTITION__"


class Tables:
    """A data set of ACID tables."""

    def __init__(self, sandbox, database, folder, flags):
        self.sandbox, self.database, self.folder = sandbox, database, folder
        self.flags = ("--table-format", "acid", "--location", folder, "--database", database, *flags)

    def gen(self, *flags, **options):
        return self.sandbox.mr3ctl("tpcds", "gen", *self.flags, *flags, **options)

    def query(self, *statements):
        return self.sandbox.query(f"USE {self.database}", *statements)

    def rows(self, table):
        """Also checks the count, which Hive takes from the statistics while it trusts them."""
        rows = self.query(f"SELECT * FROM {table}")
        assert self.query(f"SELECT count(*) FROM {table}") == [(len(rows),)]
        return Counter(rows)

    def compact(self, table, partition=""):
        """Waits until the cleaner has removed the files that were replaced."""
        self.query(f"ALTER TABLE {table} {partition} COMPACT 'major'")
        deadline = time.monotonic() + 900
        while True:
            compactions = self.query(f"SHOW COMPACTIONS {self.database}.{table}")
            states = {row[5] for row in compactions if row[2] == table}
            if states == {"succeeded"}:
                return
            assert states <= {"initiated", "working", "ready for cleaning", "succeeded"}, compactions
            assert time.monotonic() < deadline, compactions
            time.sleep(1)


def entries(folder):
    """The kinds of files and folders that Hive reads there: "base", "delta", "delete", or "000000" for ours."""
    return {path.name.partition("_")[0] for path in folder.iterdir() if path.name[0] not in "._"}


@pytest.fixture(params=[(), ("--metastore", "none")], ids=["metastore", "sql"])
def tables(sandbox, database, tmp_path, request):
    made = Tables(sandbox, database, tmp_path, (*TABLES, *request.param))
    made.gen()
    return made


def test_a_partitioned_table_takes_deletes_and_inserts_and_is_compacted(tables):
    files = digests(tables.folder)
    rows = tables.rows("web_returns")
    item, order, day = 1, 12, -1  # positions in a row
    doomed = Counter(row for row in rows if row[item] % 2 == 0 and (row[day] is None or row[day] % 100 == 0))
    undated = [row for row in rows if row[day] is None]
    assert 0 < sum(row[day] is None for row in doomed) < min(len(doomed), len(undated))
    chosen = "(wr_returned_date_sk IS NULL OR wr_returned_date_sk % 100 = 0)"
    tables.query(f"DELETE FROM web_returns WHERE wr_item_sk % 2 = 0 AND {chosen}")
    rows -= doomed
    assert tables.rows("web_returns") == rows

    # Into the NULL partition, one that has files, and a new one.
    for number, date in enumerate([None, next(row[day] for row in rows if row[day]), 2400000]):
        row = [None] * len(undated[0])
        row[item], row[order], row[day] = 1, 10**9 + number, date
        values = ", ".join("NULL" if value is None else str(value) for value in row)
        tables.query(f"INSERT INTO web_returns VALUES ({values})")
        rows[tuple(row)] += 1
    assert tables.rows("web_returns") == rows
    assert files.items() < digests(tables.folder).items()

    partition = tables.folder / "web_returns" / NULL_PARTITION
    assert entries(partition) == {"000000", "delete", "delta"}
    tables.compact("web_returns", "PARTITION (wr_returned_date_sk='__HIVE_DEFAULT_PARTITION__')")
    assert entries(partition) == {"base"}
    assert tables.rows("web_returns") == rows


def test_a_table_with_every_type_is_updated_and_compacted_and_stays_the_users(sandbox, database, tmp_path):
    tables = Tables(sandbox, database, tmp_path, ("--scale", "0.01", "--tables", "item"))
    tables.gen()
    original = tables.rows("item")
    tables.query("DELETE FROM item WHERE i_item_sk <= 10", "UPDATE item SET i_product_name = 'x' WHERE i_item_sk = 11")
    rows = Counter((*row[:-1], "x") if row[0] == 11 else row for row in original if row[0] > 10)
    assert tables.rows("item") == rows
    tables.compact("item")
    assert entries(tmp_path / "item") == {"base"}
    assert tables.rows("item") == rows

    assert "changed since it was loaded" in tables.gen(status=2).stderr
    assert tables.rows("item") == rows
    tables.gen("--force")
    assert tables.rows("item") == original


def test_a_table_of_several_files_loses_only_the_rows_that_were_deleted(sandbox, database, tmp_path):
    """The number in a file's name is part of its rows' ids."""
    tables = Tables(sandbox, database, tmp_path, ("--scale", "3", "--flat", "--tables", "store_sales"))
    tables.gen()
    assert len(entries(tmp_path / "store_sales")) > 1
    summary = "SELECT count(*), sum(ss_ticket_number), sum(ss_net_paid) FROM store_sales WHERE ss_ticket_number"
    kept = tables.query(f"{summary} % 1000 != 0")
    assert kept != tables.query(f"{summary} > 0")
    tables.query("DELETE FROM store_sales WHERE ss_ticket_number % 1000 = 0")
    assert tables.query(f"{summary} > 0") == kept
    tables.compact("store_sales")
    assert tables.query(f"{summary} > 0") == kept

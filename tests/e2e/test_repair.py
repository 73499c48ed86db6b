"""`tpcds gen` and `load` on real Hive, where the catalog is not as they left it."""

import shutil

import pytest
from support.harness.alterations import COMMON, SALES, SQL, Loaded, removals
from support.harness.generating import TEXT, data_files

ROUTES = pytest.mark.parametrize("route", [(), SQL], ids=["metastore", "sql"])
REASON = (*TEXT, "--flat", "--tables", "reason")
FOLDER = "l'été 100%"
TRANSACTION_MANAGER = "org.apache.hadoop.hive.ql.lockmgr.DbTxnManager"


def tables(sandbox, database):
    return {name for (name,) in sandbox.query(f"SHOW TABLES IN {database}")}


class TestAlteredTables:
    """`make check-alterations` has more changes, and repairs them through SQL too."""

    @pytest.fixture(scope="class")
    def loaded(self, sandbox, tmp_path_factory):
        """Each test leaves the data set whole."""
        with sandbox.database() as database:
            yield Loaded(sandbox, database, tmp_path_factory.mktemp("loaded"))

    @pytest.mark.parametrize("alteration", COMMON, ids=str)
    def test_both_routes_find_the_change_and_it_is_repaired(self, loaded, alteration):
        loaded.alter(alteration)
        assert alteration.finding in str(removals(loaded.sandbox, "load", *loaded.place, *SQL))
        loaded.assert_repaired(alteration, "gen", *SALES)

    def test_missing_cut_and_foreign_files_are_never_ready(self, sandbox, loaded):
        files, place = data_files(loaded.folder / "web_sales"), loaded.place
        shutil.copy(files[0], files[0].with_name("000000_0"))
        shutil.rmtree(files[1].parent)
        files[2].write_bytes(files[2].read_bytes()[:-1])
        refusal = sandbox.mr3ctl("tpcds", "load", *place, "--force", status=1)
        assert all(file.parent.name in refusal.stderr for file in files[:3]) and refusal.stdout == ""
        sandbox.mr3ctl("tpcds", "gen", *SALES, *place, status=2)
        assert "000000_0" in sandbox.mr3ctl("tpcds", "gen", *SALES, *place, "--force").stderr
        assert loaded.rows("web_sales") == loaded.whole["web_sales"]


class TestReplacedDataSet:
    @pytest.fixture
    def old(self, sandbox, database, tmp_path):
        """The flags of a run on a database that was loaded from FOLDER."""
        place = ("--location", tmp_path / FOLDER, "--database", database)
        sandbox.mr3ctl("tpcds", "gen", "--scale", "0.01", *REASON, *place)
        (tmp_path / "queries").mkdir()
        (tmp_path / "queries/query1.sql").write_text("select r_reason_sk from reason limit 1;")
        run = ("tpcds", "run", "--scale", "0.01", "--database", database, "--query-dir", tmp_path / "queries")
        return (*run, "--out", tmp_path / "run")

    @ROUTES
    def test_the_old_tables_are_listed_named_and_dropped(self, sandbox, database, old, tmp_path, route):
        with sandbox.database() as new:
            gen = ("gen", "--scale", "0.1", *REASON, "--location", tmp_path / FOLDER, "--database", new, "--force")
            expected = {("drop", f"{database}.reason"), ("delete", "reason"), ("delete", "_mr3ctl")}
            assert removals(sandbox, *gen, *route).keys() == expected
            assert tables(sandbox, database) == {"reason"}
            assert f"drop {database}.reason" in sandbox.mr3ctl("tpcds", *gen, *route, "--quiet").stderr
            assert tables(sandbox, database) == set() and tables(sandbox, new) == {"reason"}
        sandbox.mr3ctl(*old, status=2)
        assert not list(tmp_path.glob("run/**/run.json"))

    @pytest.mark.parametrize("deleted", [False, True], ids=["forced", "deleted-first"])
    def test_files_replaced_without_a_server_stop_the_run(self, sandbox, database, old, tmp_path, deleted):
        location = ("--location", tmp_path / FOLDER)
        if deleted:
            shutil.rmtree(tmp_path / FOLDER)
        sandbox.mr3ctl("tpcds", "gen", "--scale", "0.1", *REASON, *location, "--no-load", *["--force"][deleted:])
        assert "scale 0.1," in sandbox.mr3ctl(*old, status=2).stderr
        with sandbox.database() as new:
            sandbox.mr3ctl("tpcds", "load", *location, "--database", new)
        assert tables(sandbox, database) == set()

    def test_a_second_database_of_the_same_data_set_stays(self, sandbox, database, old, tmp_path):
        with sandbox.database() as new:
            sandbox.mr3ctl("tpcds", "load", "--location", tmp_path / FOLDER, "--database", new, "--force")
        sandbox.mr3ctl(*old)

    def test_no_table_outside_tables_is_dropped(self, sandbox, database, old, tmp_path):
        gen = ("tpcds", "gen", "--scale", "0.1", "--tables", "item", "--location", tmp_path / "other", "--force")
        assert "--tables does not name it" in sandbox.mr3ctl(*gen, "--database", database, status=2).stderr
        assert tables(sandbox, database) == {"reason"} and not (tmp_path / "other").exists()
        assert "Add it to --tables" in sandbox.mr3ctl(*gen, "--database", database, "--dry-run", status=2).stderr
        sandbox.mr3ctl(*("item,reason" if word == "item" else word for word in gen), "--database", database)
        assert tables(sandbox, database) == {"item", "reason"}


@ROUTES
class TestOtherPeoplesTables:
    def test_the_folder_of_an_empty_table_is_refused(self, sandbox, database, tmp_path, route):
        with sandbox.database() as theirs:
            sandbox.query(f"CREATE EXTERNAL TABLE {theirs}.landing (line string) LOCATION '{tmp_path}/real/reason'")
            (tmp_path / "link").symlink_to(tmp_path / "real")
            for location in ("real", "real/reason", "link/reason/deeper"):
                gen = ("tpcds", "gen", *REASON, *route, "--location", tmp_path / location, "--database", database)
                assert f"{theirs}.landing" in sandbox.mr3ctl(*gen, "--force", status=2).stderr
            assert not list(tmp_path.glob("real/*/*")) and tables(sandbox, theirs) == {"landing"}

    def test_a_view_is_named_before_it_is_dropped(self, sandbox, database, tmp_path, route):
        sandbox.query(f"CREATE VIEW {database}.reason AS SELECT 1 AS one", f"CREATE VIEW {database}.item AS SELECT 2")
        gen = ("gen", *REASON, *route, "--location", tmp_path, "--database", database)
        assert "has a view reason" in sandbox.mr3ctl("tpcds", *gen, status=2).stderr
        assert removals(sandbox, *gen, "--force").keys() == {("drop", f"{database}.reason")}
        assert f"drop {database}.reason: a view" in sandbox.mr3ctl("tpcds", *gen, "--force").stderr
        assert tables(sandbox, database) == {"item", "reason"}

    def test_an_insert_only_table_is_a_table_like_any_other(self, sandbox, database, tmp_path, route):
        transactions = ("SET hive.support.concurrency=true", f"SET hive.txn.manager={TRANSACTION_MANAGER}")
        insert_only = "TBLPROPERTIES ('transactional'='true', 'transactional_properties'='insert_only')"
        sandbox.query(*transactions, f"CREATE TABLE {database}.item (n int) {insert_only}")
        theirs = sandbox.warehouse / f"{database}.db/item/theirs.txt"
        theirs.write_text("1\n")
        gen = ("tpcds", "gen", "--scale", "0.01", *TEXT, *route, "--location", tmp_path, "--database", database)
        try:
            sandbox.mr3ctl(*gen, "--tables", "reason", "--dry-run")
            assert "has a table item" in sandbox.mr3ctl(*gen, "--tables", "item", status=2).stderr
            forced = sandbox.mr3ctl(*gen, "--tables", "item", "--force", status=2 if route else 0)
            assert ("without deleting its files" if route else f"drop {database}.item") in forced.stderr
            assert theirs.read_text() == "1\n"
        finally:
            sandbox.query(*transactions, f"DROP TABLE {database}.item")

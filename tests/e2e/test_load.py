"""Registering small data sets in real Hive, by both routes."""

import json
from collections import Counter

import pytest
from support.harness.catalog import SIZES, Catalog, assert_same_tables
from support.harness.product import free_port, mr3ctl
from support.mocks.relay import late_relay

FLAT = ("--scale", "0.01", "--flat", "--format", "textfile")
REASON = (*FLAT, "--tables", "reason")
ROUTES = pytest.mark.parametrize("route", [(), ("--metastore", "none")], ids=["metastore", "sql"])


def test_every_table_has_its_rows_constraints_and_statistics(sandbox, database):
    result = json.loads(sandbox.mr3ctl("tpcds", "gen", *FLAT, "--database", database, "--json").stdout)
    assert result["location"] == f"file://{sandbox.warehouse}/{database}.db"
    catalog = Catalog(sandbox, database)
    constraints = Counter(kind for _, kind, position, *_ in catalog.constraints() if position == 1)
    assert constraints == {0: 24, 1: 105, 2: 1, 3: 14}  # primary, foreign, unique, not null
    assert len(catalog.column_statistics()) == len(catalog.definitions()) == 425
    parameters = catalog.parameters()
    for table, written in result["tables"].items():
        assert parameters[table]["numRows"] == parameters[table]["spark.sql.statistics.numRows"] == str(written["rows"])
    assert parameters["date_dim"]["spark.sql.statistics.colStats.d_date.min"] == "1900-01-02"

    rows = sandbox.query(f"SELECT ss_sold_date_sk, ss_net_profit FROM {database}.store_sales")
    assert len(rows) == result["tables"]["store_sales"]["rows"]
    profits = [profit for _, profit in rows if profit is not None]
    assert parameters["store_sales"]["spark.sql.statistics.colStats.ss_net_profit.min"] == str(min(profits))
    assert sandbox.query(f"SELECT c_login FROM {database}.customer LIMIT 1") == [(None,)]

    assert "Nothing is left" in sandbox.mr3ctl("tpcds", "gen", *FLAT, "--database", database).stdout
    assert catalog.parameters() == parameters


def test_both_routes_give_the_same_tables_and_statistics(sandbox, database, tmp_path):
    """The SQL route's statistics are those of Hive's own ANALYZE."""
    location = ("--location", tmp_path / "it's $here 100%")
    tables = ("--tables", "web_returns,web_page,customer")
    sandbox.mr3ctl("tpcds", "gen", "--scale", "0.01", *tables, *location, "--database", database)
    with sandbox.database() as other:
        mr3ctl("tpcds", "load", *location, "--url", sandbox.hiveserver2_url, "--database", other)
        assert_same_tables(Catalog(sandbox, database), Catalog(sandbox, other), (*SIZES, "rawDataSize"))
        undated = "SELECT wr_order_number FROM {}.web_returns WHERE wr_returned_date_sk IS NULL"
        assert sandbox.query(undated.format(database)) == sandbox.query(undated.format(other)) != []


def test_tables_loaded_apart_get_their_foreign_keys(sandbox, database, tmp_path):
    flags = (*FLAT, "--location", tmp_path, "--database", database)
    sandbox.mr3ctl("tpcds", "gen", *flags, "--tables", "household_demographics")
    sandbox.mr3ctl("tpcds", "gen", *flags, "--tables", "income_band", "--no-load")
    sandbox.mr3ctl("tpcds", "load", *flags)
    catalog = Catalog(sandbox, database)
    assert {name for name, *_ in catalog.constraints()} == {"_pk_hd", "_pk_ib", "_hd_ib"}
    assert catalog.column_statistics()["income_band", None, "ib_upper_bound"]["LONG_HIGH_VALUE"] > 0

    # As if a load had been killed before its last step.
    constraints = catalog.constraints()
    sandbox.query(f"ALTER TABLE {database}.income_band UNSET TBLPROPERTIES ('mr3ctl.finished')")
    sandbox.mr3ctl("tpcds", "load", *flags)
    assert catalog.constraints() == constraints
    assert "mr3ctl.finished" in catalog.parameters()["income_band"]


@ROUTES
def test_tables_in_the_way_need_force_and_keep_their_files(sandbox, database, tmp_path, route):
    sandbox.query(f"CREATE TABLE {database}.reason (line string)")
    theirs = sandbox.warehouse / f"{database}.db/reason/theirs.txt"
    theirs.write_text("precious\n")
    flags = ("tpcds", "gen", *REASON, *route, "--database", database)
    assert "--force" in sandbox.mr3ctl(*flags, "--location", tmp_path / "a", status=2).stderr
    assert not (tmp_path / "a").exists()
    sandbox.mr3ctl(*flags, "--location", tmp_path / "a", "--force")
    assert theirs.read_text() == "precious\n"
    assert sandbox.query(f"SELECT r_reason_id FROM {database}.reason LIMIT 1") == [("AAAAAAAABAAAAAAA",)]
    assert "files are in" in sandbox.mr3ctl(*flags, "--location", tmp_path / "b", status=2).stderr
    other = sandbox.mr3ctl(*flags, "--location", tmp_path / "b", "--scale", "0.02", "--tables", "item", status=2)
    assert "another data set" in other.stderr


def test_a_folder_that_the_server_cannot_see_is_an_error(sandbox, database, tmp_path):
    """This path leads each process to another folder, as a local path does on two machines."""
    flags = (*REASON, "--location", "/proc/self/cwd/unseen", "--database", database)
    assert "the server cannot read" in sandbox.mr3ctl("tpcds", "gen", *flags, cwd=tmp_path, status=1).stderr
    assert sandbox.query(f"SHOW TABLES IN {database}") == []
    assert not list(tmp_path.glob("unseen/*"))


def test_a_metastore_alone_is_enough(sandbox, database, tmp_path):
    def gen(location, password, **options):
        login = ("--metastore", sandbox.metastore_url, "--metastore-user", sandbox.user)
        flags = (*REASON, *login, "--location", location, "--database", database)
        return mr3ctl("tpcds", "gen", *flags, env={"MR3CTL_METASTORE_PASSWORD": password}, cwd=tmp_path, **options)

    password = sandbox.status["metastore"]["password"]
    gen(tmp_path, "wrong", status=3)
    assert "the server cannot read" in gen("/proc/self/cwd/unseen", password, status=1).stderr
    assert password not in gen(tmp_path, password).stderr
    assert sandbox.query(f"SELECT r_reason_sk FROM {database}.reason LIMIT 1") == [(1,)]


def test_a_metastore_that_is_down_leaves_the_sql_route(sandbox, database, tmp_path):
    flags = (
        *REASON,
        "--location",
        tmp_path,
        "--database",
        database,
        "--metastore",
        f"thrift://127.0.0.1:{free_port()}",
    )
    mr3ctl("tpcds", "gen", *flags, status=3)
    assert "instead" in sandbox.mr3ctl("tpcds", "gen", *flags, "--local").stderr
    assert sandbox.query(f"SHOW TABLES IN {database}") == [("reason",)]


def test_a_metastore_that_refuses_at_first_is_waited_for(sandbox, database, tmp_path):
    gen = ("tpcds", "gen", *REASON, "--location", tmp_path, "--database", database, "--metastore-user", sandbox.user)
    env = {"MR3CTL_METASTORE_PASSWORD": sandbox.status["metastore"]["password"], "MR3CTL_METASTORE_WAIT": "1s"}
    assert "Waiting" in mr3ctl(*gen, "--metastore", f"thrift://127.0.0.1:{free_port()}", env=env, status=3).stderr
    with late_relay(int(sandbox.metastore_url.rpartition(":")[2]), seconds=1.5) as port:
        mr3ctl(*gen, "--metastore", f"thrift://127.0.0.1:{port}", "--metastore-wait", "1m", env=env)
    assert sandbox.query(f"SHOW TABLES IN {database}") == [("reason",)]


def test_each_of_several_metastores_is_tried(sandbox, database, tmp_path):
    down = [f"thrift://127.0.0.1:{free_port()}" for _ in range(2)]
    gen = ("tpcds", "gen", *REASON, "--location", tmp_path, "--database", database, "--metastore-user", sandbox.user)
    env = {"MR3CTL_METASTORE_PASSWORD": sandbox.status["metastore"]["password"]}
    failure = mr3ctl(*gen, "--metastore", ",".join(down), env=env, status=3).stderr.partition("error:")[2]
    assert all(address.removeprefix("thrift://") in failure for address in down)
    result = mr3ctl(*gen, "--metastore", f"{down[0]}, {sandbox.metastore_url},{down[1]}", env=env)
    assert "through the Metastore" in result.stderr
    assert sandbox.query(f"SHOW TABLES IN {database}") == [("reason",)]

    host, port = down[0].removeprefix("thrift://").split(":")
    (tmp_path / "mr3ctl.yaml").write_text(
        f"metastore: {{kind: external, host: {host}, port: {port}, fallbackUris: ['{sandbox.metastore_url}']}}"
    )
    assert "ready" in mr3ctl(*gen, env=env, cwd=tmp_path).stdout
    spark = mr3ctl("stack", "client-config", "--for", "spark", cwd=tmp_path).stdout
    assert f"hive.metastore.uris={down[0]},{sandbox.metastore_url}\n" in spark

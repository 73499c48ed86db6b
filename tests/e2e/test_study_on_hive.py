"""A study on the sandbox's Hive: its data, its counters and plans, and the reasons that they give."""

import json

from support.harness.runs import read_record, write_queries
from support.harness.studies import write_study

JOIN = "select count(*), sum(ss_quantity) from store_sales join item on ss_item_sk = i_item_sk where i_manager_id < 50"


def test_it_makes_its_data_and_says_that_a_map_join_became_a_shuffle_join(sandbox, database, tmp_path):
    write_queries(tmp_path / "queries", JOIN)
    data = {"scale": 0.01, "flat": True, "tables": ["store_sales", "item"], "database": database}
    settings = {"default": {}, "off": {"hiveconf": {"hive.auto.convert.join": False}}}
    file = write_study(tmp_path / "study.yaml", **data, settings=settings, run={"query-dir": "queries"})
    command = ["tpcds", "study", file, "--out", tmp_path / "out", "--json"]
    needed = json.loads(sandbox.mr3ctl(*command, "--dry-run").stdout)["bytes"]
    report = json.loads(sandbox.mr3ctl(*command).stdout)

    for run in report["runs"]:
        assert needed / 2 < run["data_bytes"] < needed * 2 and run["load_seconds"] > 0
    entry = report["statements"][0]["runs"][1]
    assert entry["answer"] == "same" and entry["why"]["reasons"][0] == "a map join became a shuffle join"

    rows = sum(sandbox.query(f"SELECT count(*) FROM {database}.{table}")[0][0] for table in data["tables"])
    (execution,) = read_record(tmp_path / "out/runs/off")["executions"]
    assert (execution["counters"]["rows_read"], execution["counters"]["files_read"]) == (rows, 2)
    stages = json.loads((tmp_path / "out/runs/off/stages.jsonl").read_text())["stages"]
    assert sum(stage["tasks"] for stage in stages) == execution["tasks"] and stages[0]["name"] == "Map 1"


def test_partitions_cost_files_unless_a_join_prunes_them(sandbox, database, tmp_path):
    join = "select count(*) from web_returns join date_dim on wr_returned_date_sk = d_date_sk"
    pruned, unpruned = f"{join} where d_year = 2000 and d_moy = 11", "select sum(wr_return_quantity) from web_returns"
    write_queries(tmp_path / "queries", pruned, unpruned)
    # A map join would broadcast the returns, which are the smaller table here, and so could not prune them.
    run = {"query-dir": "queries", "hiveconf": {"hive.auto.convert.join": False}}
    with sandbox.database() as flat:
        data = {"flat": {"flat": True, "database": flat}, "partitioned": {"database": database}}
        file = write_study(tmp_path / "study.yaml", scale=0.01, tables=["web_returns", "date_dim"], data=data, run=run)
        report = json.loads(sandbox.mr3ctl("tpcds", "study", file, "--out", tmp_path / "out", "--json").stdout)
        partitions = len(sandbox.query(f"SHOW PARTITIONS {database}.web_returns"))
    assert 1 < read_record(tmp_path / "out/runs/partitioned")["executions"][0]["counters"]["files_read"] <= 31
    why = report["statements"][1]["runs"][1]["why"]
    assert f"reads {partitions}x the files ({partitions}, not 1)" in why["reasons"] + why["despite"]


def test_verbose_sql_shows_the_operation_log(sandbox):
    statement = "select count(*) from (select 1 union all select 2) t"
    shown = sandbox.mr3ctl("sql", "--verbose", "--output", "tsv", "-e", statement)
    assert shown.stdout.split()[-1] == "2" and shown.stderr.count("INFO  : Completed executing command") == 1
    assert "INFO  :" not in sandbox.mr3ctl("sql", "-e", statement).stderr

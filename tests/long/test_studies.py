"""The example study of two formats on the sandbox's Hive, Spark and Trino. Its results stay in build/study/."""

import json
import shutil

from support.harness.faults import Background, wait_until
from support.harness.product import BUILD, ROOT
from support.harness.runs import read_record, read_times
from support.servers.sandbox import private_sandbox

OUT = BUILD / "study"
VARIANTS = ["orc/hive", "orc/spark", "orc/trino", "iceberg/spark", "iceberg/trino"]


def count_lines(path):
    return len(path.read_text().splitlines()) if path.exists() else 0


def check_trino(run, sandbox):
    """Query 3 reads three tables, which bounds its rows."""
    tables = [f"tpcds_flat_orc_0_1.{table}" for table in ("store_sales", "item", "date_dim")]
    rows = sum(sandbox.query(f"SELECT count(*) FROM {table}")[0][0] for table in tables)
    execution = read_record(run)["executions"][0]
    assert 0 < execution["counters"]["rows_read"] <= rows
    assert execution["counters"]["bytes_read"] > 0 and execution["counters"]["cpu_seconds"] > 0
    stages = json.loads((run / "stages.jsonl").read_text().splitlines()[0])["stages"]
    assert len(stages) >= 4 and all(0 < stage["start"] + stage["seconds"] <= execution["seconds"] for stage in stages)


def test_it_survives_a_kill_and_ranks_them():
    shutil.rmtree(OUT, ignore_errors=True)
    command = ["tpcds", "study", ROOT / "conf/studies/engines.yaml", "--out", OUT]
    with private_sandbox("--with", "spark,trino", "--open-metastore") as sandbox:
        with Background(*command, env=sandbox.env) as study:
            wait_until(lambda: count_lines(OUT / "run-times.csv") > 45 or study.process.poll(), patience=1200)
            study.kill()
        before = read_times(OUT)
        report = json.loads(sandbox.mr3ctl(*command, "--resume", "--json", timeout=1800).stdout)
        check_trino(OUT / "runs/orc/trino", sandbox)

    rows = read_times(OUT)
    assert len(before) >= 45 and all(row in rows for row in before)
    assert len({(row["variant"], row["run"], row["filename"]) for row in rows}) == len(rows) >= 5 * 3 * 7
    assert [run["label"] for run in report["runs"]] == VARIANTS and all(run["load_seconds"] for run in report["runs"])
    assert [variant["name"] for variant in report["left_out"]] == ["iceberg/hive"]
    assert not [notice for notice in report["notices"] if notice["grave"]]
    assert all(len(list(OUT.glob(f"runs/{name}/plans/*"))) == 7 for name in VARIANTS)
    assert len(report["ranking"]["places"]) == 5 and report["ranking"]["text"] in (OUT / "report.html").read_text()
    print(report["ranking"]["text"])

"""What version 0.1.0 stored opens whole. The files are in tests/fixtures/released-0.1.0."""

import json
import re
import shutil

import pytest
import yaml
from support.harness.generating import digests, gen, verify
from support.harness.product import FIXTURES, mr3ctl
from support.harness.runs import column, read_record, read_times, row_of, write_queries
from support.harness.stack import files_of
from support.mocks.hive import Answer

DATA_SET = ["--scale", "0.001", "--flat", "--tables", "item,reason,warehouse"]
RUN = ["--query-dir", "queries", "--session", "--repeat", 2, "--hiveconf", "x=1"]
FINISHED_PROPERTY = {"item": "002000", "reason": "000000", "warehouse": "002800"}


@pytest.fixture
def stored(tmp_path):
    shutil.copytree(FIXTURES / "released-0.1.0", tmp_path, dirs_exist_ok=True)
    return tmp_path


@pytest.fixture
def same_server(bench, stored):
    """A mock that answers as the one did on which the stored runs were made, and whose address they now have."""
    settings = ["hive.plain=1", "hive.server2.authentication.ldap.bindpw=hush"]
    bench.answers["set -v"] = Answer([("set", "string")], [(setting,) for setting in settings])
    bench.answers["select money"] = row_of("1.50", "decimal(7,2)")
    bench.answers["select ratio"] = row_of(0.25, "double")
    for record in stored.glob("*/run.json"):
        record.write_text(re.sub(r"127\.0\.0\.1:\d+", f"127.0.0.1:{bench.mock.port}", record.read_text()))
    return bench


def test_a_data_set_gets_its_missing_shard(stored):
    data = stored / "data"
    assert "1/3" in verify(data, status=1).stderr
    before = {path: path.stat().st_mtime_ns for path in data.glob("*/*.orc")}
    gen(data, *DATA_SET, "--shard", "1/3")
    verify(data)
    assert all(path.stat().st_mtime_ns == time for path, time in before.items())
    assert len(digests(data)) == len(before) + 1


def test_its_statistics_load_and_its_table_properties_are_understood(sandbox, database, stored):
    flags = [*DATA_SET, "--location", stored / "data", "--database", database]
    sandbox.mr3ctl("tpcds", "gen", *flags)
    statistics = dict(row[:2] for row in sandbox.query(f"DESCRIBE FORMATTED {database}.item i_item_sk"))
    assert (statistics["min"], statistics["max"]) == ("1", "2000")

    for table, finished in FINISHED_PROPERTY.items():
        name = f"{database}.{table}"
        ours = [f"'{key}'" for key, _ in sandbox.query(f"SHOW TBLPROPERTIES {name}") if key.startswith("mr3ctl.")]
        sandbox.query(
            f"ALTER TABLE {name} UNSET TBLPROPERTIES ({', '.join(ours)})",
            f"ALTER TABLE {name} SET TBLPROPERTIES ('mr3ctl.dataset' = 'scale 0.001, orc, zstd, flat',"
            f" 'mr3ctl.location' = 'file://{stored}/data', 'mr3ctl.finished' = '{finished}', 'kept' = 'yes')",
        )
    queries = write_queries(stored / "count", "select i_item_sk from item")
    sandbox.mr3ctl("tpcds", "run", "--database", database, "--query-dir", queries, "--out", stored / "out")
    assert column(stored / "out", "rows") == ["2000"] and read_record(stored / "out")["dataset"]["scale"] == 0.001
    sandbox.mr3ctl("tpcds", "gen", *flags)
    assert ("kept", "yes") in sandbox.query(f"SHOW TBLPROPERTIES {database}.item")


def test_a_finished_run_is_reported_compared_and_validated_against(same_server, stored):
    summary = json.loads(mr3ctl("tpcds", "report", "finished", "--json", cwd=stored).stdout)
    assert summary["finished"] and [statement["name"] for statement in summary["statements"]] == ["1", "2", "3"]
    same_server.run(*RUN, "--validate-against", "finished")
    assert set(column(stored / "out", "validation")) == {"right", ""}
    comparison = json.loads(mr3ctl("tpcds", "compare", "finished", "out", "--json", cwd=stored).stdout)
    assert len(comparison["statements"]) == 3 and not comparison["settings"]

    same_server.answers["select money"] = row_of("1.51", "decimal(7,2)")
    assert "1.51" in same_server.run(*RUN, "--validate-against", "finished", out="cent", status=1).stdout


def test_a_killed_run_resumes(same_server, stored):
    before = read_times(stored / "killed")
    same_server.run(*RUN, "--resume", out="killed")
    after = read_times(stored / "killed")
    assert after[: len(before)] == [row | {"started_at": "", "label": ""} for row in before]
    assert read_record(stored / "killed")["finished"]
    assert [row["filename"] for row in after] == column(stored / "finished", "filename")


def test_a_stack_keeps_its_configuration_and_its_secrets(stored):
    folder = stored / "stack"
    secrets = (folder / "mr3ctl.secrets.json").read_text()
    # Its pages are open over plain HTTP, so it needs the changelog's upgrade step.
    assert "allowCleartextPasswords" in mr3ctl("stack", "generate", cwd=folder, status=2).stderr
    config = folder / "mr3ctl.yaml"
    config.write_text(config.read_text().replace("basics:\n", "basics:\n  allowCleartextPasswords: true\n"))
    paths = mr3ctl("stack", "generate", cwd=folder).stdout.split()
    assert (folder / "mr3ctl.secrets.json").read_text() == secrets
    objects = [item for path in paths for item in yaml.load_all((folder / path).read_text(), yaml.CSafeLoader)]
    in_secrets = str([files_of(item) for item in objects if item["kind"] == "Secret"])
    for name in ("grafanaPassword", "supersetPassword", "hiveTokenKey", "timelineKey"):
        assert json.loads(secrets)[name] in in_secrets


def test_a_sandbox_keeps_its_ports_and_passwords(stored):
    state = json.loads((stored / "sandbox" / "sandbox.json").read_text())
    result = mr3ctl("local", "status", "--json", "--show-secrets", env={"MR3CTL_HOME": stored}, status=3)
    status = json.loads(result.stdout)
    assert status["state"] == "stopped"
    for server in ("postgres", "metastore", "hiveserver2"):
        assert {key: status[server][key] for key in ("port", "password")} == state[server]

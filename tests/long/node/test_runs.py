"""Runs as Jobs, and commands on the stack's volume, on a real node. The tests share one stack, and its one table."""

import json

import pytest
from support.harness.faults import Background
from support.harness.node_stack import node_stack, s3_keys
from support.harness.runs import column, read_record, write_queries
from support.servers.kubernetes import wait_until
from support.servers.s3 import BUCKET

TABLE = ["--scale", "0.01", "--flat", "--tables", "item"]
GEN = ["tpcds", "gen", *TABLE, "--on", "kubernetes", "--shards", "1", "--threads", "1", "--no-load"]
RUN = ["tpcds", "run", "--database", "tpcds_flat_orc_0_01", "--session"]
ON = ["--on", "kubernetes"]


@pytest.fixture(scope="module")
def stack(node, node_s3, tmp_path_factory):
    with node_stack(node, tmp_path_factory.mktemp("stack"), "one-node", s3_keys(node_s3)) as deployed:
        deployed.apply()
        deployed.run(*GEN)
        assert "is ready" in deployed.run("tpcds", "load", *TABLE).stdout
        yield deployed


def queries(stack, name, *scripts):
    return ["--query-dir", write_queries(stack.folder / name, *scripts)]


def leftovers(stack):
    return [name for name in stack.live("cronjobs,jobs,pods,secrets") if "/tpcds-" in name]


def test_files_on_the_volume_are_loaded_verified_and_previewed(stack):
    rows = json.loads(stack.run("tpcds", "verify", *TABLE, "--json").stdout)["rows"]
    assert stack.sql("SELECT count(i_item_sk + 0) FROM tpcds_flat_orc_0_01.item") == [str(rows)]
    (table,) = stack.volume.glob("warehouse/*/item")
    (table / "notes.txt").write_text("mine")
    assert "move aside item/notes.txt" in stack.run(*GEN, "--force", "--dry-run").stderr
    (table / "notes.txt").unlink()


def test_a_job_gives_the_answers_the_record_and_the_status_of_a_local_run(stack):
    (stack.folder / "init.sql").write_text("set hive.cbo.enable=false;")
    flags = [*queries(stack, "own", "select i_brand from item where i_item_sk = ${key}", "select nothing from item")]
    flags += ["--hivevar", "key=3", "--init", "init.sql"]
    here = stack.run(*RUN, *flags, "--out", "here", status=1)
    there = stack.run(*RUN, *flags, *ON, "--out", "there", status=1)
    assert here.stderr.splitlines()[-1] == there.stderr.splitlines()[-1] and "[1/2] query1.sql" in there.stderr
    assert column(stack.folder / "there", "status") == ["success", "failed"]
    assert column(stack.folder / "there", "digest") == column(stack.folder / "here", "digest")

    local, remote = read_record(stack.folder / "here"), read_record(stack.folder / "there")
    image = stack.pod("hiveserver2")["spec"]["containers"][0]["image"]
    workers = {"workers": 1, "worker_cores": 2, "worker_memory_mb": 8192}
    assert local["stack"] == remote["stack"] == {"image": image, "worker_image": image, **workers}
    assert local["settings"] == remote["settings"]
    assert (stack.volume / "mr3ctl-runs" / remote["job"] / "report.html").exists()
    wait_until(lambda: not leftovers(stack))


def test_a_run_that_is_kept_in_s3_outlives_ctrl_c_and_an_eviction(stack, node_s3):
    passes = 25
    command = [*RUN, *queries(stack, "long", "select count(distinct i_brand) from item"), "--repeat", passes, *ON]
    command += ["--keep-in", f"s3a://{BUCKET}/{stack.namespace}", "--out", "evicted"]
    with Background(*command, env=stack.node.env, cwd=stack.folder) as first:
        first.wait_for(f"[1/{passes}]")
        first.interrupt()
    with Background(*command, env=stack.node.env, cwd=stack.folder) as second:
        second.wait_for(f"/{passes}] query1.sql")
        (pod,) = (name.removeprefix("Pod/") for name in stack.live("pods") if "/tpcds-run-" in name)
        eviction = json.dumps({"apiVersion": "policy/v1", "kind": "Eviction", "metadata": {"name": pod}})
        path = f"/api/v1/namespaces/{stack.namespace}/pods/{pod}/eviction"
        stack.node.kubectl("create", "--raw", path, "-f", "-", input=eviction)
        second.process.wait(600)
        result = second.finish()
    assert "Watching Job" in result.stderr and "has taken its place" in result.stderr
    record = read_record(stack.folder / "evicted")
    assert record["resumed"] and record["finished"]
    assert column(stack.folder / "evicted", "repeat") == [str(number + 1) for number in range(passes)]
    assert json.loads(node_s3.curl(f"{BUCKET}/{stack.namespace}/{record['job']}/run.json")) == record


def test_a_fetch_that_fails_in_the_pod_ends_with_that_error(stack):
    errors = stack.run("tpcds", "fetch", "--keep-in", "s3a://absent-bucket/runs", status=None).stderr
    assert "absent-bucket" in errors.splitlines()[-1] and "kubectl exec" not in errors, errors


def test_a_cron_job_keeps_runs_for_fetching_and_goes_with_the_volume(stack):
    stack.run(*RUN, *queries(stack, "nightly", "select 1"), *ON, "--schedule", "0 2 29 2 *")
    stack.kubectl("create", "job", "tpcds-cron-1", "--from=cronjob/tpcds-cron")
    stack.kubectl("wait", "job/tpcds-cron-1", "--for=condition=Complete", "--timeout=3m")
    assert "results/tpcds-cron-1" in stack.run("tpcds", "fetch").stdout.splitlines()
    assert column(stack.folder / "results/tpcds-cron-1", "status") == ["success"]
    stack.run("stack", "delete", "--delete-data")
    wait_until(lambda: not leftovers(stack))

"""Runs as Jobs, and commands on the stack's volume, on a real node. The tests share one stack, and its one table."""

import json
from pathlib import Path

import pytest
import yaml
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


def files_in(folder):
    return sorted(path.relative_to(folder) for path in folder.rglob("*"))


def leftovers(stack):
    return [name for name in stack.live("cronjobs,jobs,pods,secrets") if "/tpcds-" in name]


def test_files_on_the_volume_are_loaded_verified_and_previewed(stack):
    rows = json.loads(stack.run("tpcds", "verify", *TABLE, "--json").stdout)["rows"]
    assert stack.sql("SELECT count(i_item_sk + 0) FROM tpcds_flat_orc_0_01.item") == [str(rows)]
    (table,) = stack.volume.glob("warehouse/*/item")
    (table / "notes.txt").write_text("mine")
    before = sorted(table.parent.rglob("*"))
    preview = stack.run(*GEN, "--force", "--dry-run")
    assert "move aside item/notes.txt" in preview.stderr and sorted(table.parent.rglob("*")) == before
    assert [item["kind"] for item in yaml.safe_load_all(preview.stdout)] == ["Secret", "Job", "Job"]
    (table / "notes.txt").unlink()


def test_a_job_gives_the_answers_the_record_and_the_status_of_a_local_run(stack):
    (stack.folder / "parts").mkdir()
    (stack.folder / "parts/outer.sql").write_text("source parts/inner.sql;")
    (stack.folder / "parts/inner.sql").write_text("select i_brand, '${odd}' from item where i_item_sk = 3;")
    (stack.folder / "my init.sql").write_bytes(
        "set hive.cbo.enable=false;\r\nset tez.am.secret=${sk};".encode("utf-16")
    )
    flags = queries(stack, "own", "source parts/outer.sql;", "select nothing from item", "select 'unchosen'")
    flags += ["--init", "my init.sql", "--hivevar", "odd=a: $(HOME)", "--hivevar", "sk=hush-variable", "--queryskip", 3]
    flags += ["--hiveconf", "tez.am.password=hush", "--label", "$(HOME)", "--explain", "--timeout", "90s"]
    here = stack.run(*RUN, *flags, "--out", "here", status=1)
    there = stack.run(*RUN, *flags, *ON, "--out", "there", "--json", status=1)
    assert here.stderr.splitlines()[-1] == there.stderr.splitlines()[-1] and there.stderr.count("[1/2] query1.sql") == 1
    assert json.loads(there.stdout)["finished"] and column(stack.folder / "there", "status") == ["success", "failed"]
    assert column(stack.folder / "there", "digest") == column(stack.folder / "here", "digest")

    local, remote = read_record(stack.folder / "here"), read_record(stack.folder / "there")
    image = stack.pod("hiveserver2")["spec"]["containers"][0]["image"]
    workers = {"workers": 1, "worker_cores": 2, "worker_memory_mb": 8192}
    assert local["stack"] == remote["stack"] == {"image": image, "worker_image": image, **workers}
    for key in ("label", "plan", "statements", "settings", "dataset"):
        assert local[key] == remote[key], key
    assert "--on kubernetes" in remote["command"] and "hush" not in json.dumps(remote) + there.stderr
    kept = stack.volume / "mr3ctl-runs" / remote["job"]
    assert files_in(stack.folder / "there") == files_in(stack.folder / "here")
    assert set(files_in(kept)) == {*files_in(stack.folder / "here"), Path("job-uid")}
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
    nights = ["tpcds-cron-1", "tpcds-cron-2"]
    for name in nights:
        stack.kubectl("create", "job", name, "--from=cronjob/tpcds-cron")
        stack.kubectl("wait", f"job/{name}", "--for=condition=Complete", "--timeout=3m")
    stack.kubectl("delete", "job", nights[0])
    stack.kubectl("create", "job", nights[0], "--from=cronjob/tpcds-cron")
    stack.kubectl("wait", f"job/{nights[0]}", "--for=condition=Failed", "--timeout=3m")
    assert "give this one another name" in stack.kubectl("logs", f"job/{nights[0]}").stdout
    runs = json.loads(stack.run("tpcds", "fetch", "--json").stdout)["runs"]
    fetched = {run["folder"]: run["finished"] for run in runs}
    for name in nights:
        assert fetched[f"results/{name}"] and column(stack.folder / "results" / name, "status") == ["success"]
    stack.run("stack", "delete", "--delete-data")
    wait_until(lambda: not leftovers(stack))
    assert "cannot start" in stack.run("tpcds", "fetch", status=2).stderr

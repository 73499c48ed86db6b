"""Commands on a data set that is on the stack's volume, which a mock of the cluster runs as Jobs."""

import json

import pytest
import yaml
from support.harness.launching import launch_options
from support.harness.product import mr3ctl
from support.harness.stack import write_config
from support.mocks.job_cluster import job_cluster

WAREHOUSE = {"basics.warehouseDir": "/opt/mr3-run/work-dir/warehouse"}
REASON = ("--scale", "0.01", "--flat", "--format", "textfile", "--tables", "reason")
LOCATION = ("--location", "/opt/mr3-run/work-dir/data")


@pytest.fixture
def cluster(tmp_path):
    """Its volume holds a data set."""
    write_config(tmp_path, WAREHOUSE)
    with job_cluster(tmp_path) as running:
        mr3ctl("tpcds", "gen", *REASON, "--no-load", "--location", running.volume / "data")
        yield running


def tpcds(cluster, *arguments, status=0, env=None):
    return mr3ctl("tpcds", *arguments, *LOCATION, status=status, **launch_options(cluster.folder, env))


def test_load_goes_through_the_stacks_hiveserver2(cluster, sandbox, database):
    write_config(cluster.folder, WAREHOUSE, {"basics.hiveserver2Port": sandbox.port})
    login = {"MR3CTL_USER": sandbox.user, "MR3CTL_PASSWORD": sandbox.password}
    assert "is ready" in tpcds(cluster, "load", "--database", database, env=login).stdout
    assert len(sandbox.query(f"SELECT r_reason_sk FROM {database}.reason")) > 0
    jobs = [item for item in cluster.applied if item["kind"] == "Job"]
    assert sandbox.password not in json.dumps([jobs, cluster.calls]) and cluster.objects == {}


def test_verify_gives_the_jobs_result_and_exit_status(cluster):
    assert list(json.loads(tpcds(cluster, "verify", "--json").stdout)["tables"]) == ["reason"]
    assert "another data set" in tpcds(cluster, "verify", "--scale", 5, status=2).stderr
    (file,) = (cluster.volume / "data/reason").iterdir()
    file.write_bytes(file.read_bytes().swapcase())
    assert file.name in tpcds(cluster, "verify", status=1).stderr


def test_a_forced_dry_run_lists_its_removals_and_makes_none(cluster):
    (cluster.volume / "data/reason/notes.txt").write_text("mine")
    before = sorted(cluster.volume.rglob("*"))
    result = tpcds(cluster, "gen", *REASON, "--on", "kubernetes", "--no-load", "--force", "--dry-run")
    assert "move aside reason/notes.txt" in result.stderr
    assert [item["kind"] for item in yaml.safe_load_all(result.stdout)] == ["Secret", "Job", "Job"]
    assert sorted(cluster.volume.rglob("*")) == before and cluster.objects == {}

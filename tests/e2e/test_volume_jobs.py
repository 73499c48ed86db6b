"""Commands on a data set that is on the stack's volume, when the data is wrong. A mock of the cluster runs their Jobs.

tests/long/node/test_runs.py has a real node."""

import json

import pytest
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


def tpcds(cluster, *arguments, status):
    return mr3ctl("tpcds", *arguments, *LOCATION, status=status, **launch_options(cluster.folder))


def test_verify_gives_the_jobs_error_and_exit_status(cluster):
    assert "another data set" in tpcds(cluster, "verify", "--scale", 5, status=2).stderr
    (file,) = (cluster.volume / "data/reason").iterdir()
    file.write_bytes(file.read_bytes().swapcase())
    assert file.name in tpcds(cluster, "verify", status=1).stderr


def test_list_and_drop_see_the_volume_through_jobs(cluster, sandbox):
    write_config(cluster.folder, WAREHOUSE, {"basics.hiveserver2Port": sandbox.port})
    options = launch_options(cluster.folder, {"MR3CTL_USER": sandbox.user, "MR3CTL_PASSWORD": sandbox.password})
    folder, name = cluster.volume / "warehouse/on_volume.db", ("--database", "on_volume")
    mr3ctl("tpcds", "gen", *REASON, "--no-load", "--location", folder)
    (found,) = json.loads(mr3ctl("tpcds", "list", *name, "--json", **options).stdout)["data_sets"]
    assert (found["state"], found["files"]) == ("unloaded", 1)
    assert "on_volume.db/reason: 1 file" in mr3ctl("tpcds", "drop", *name, status=2, **options).stdout
    assert folder.exists()
    assert "Removed" in mr3ctl("tpcds", "drop", *name, "--yes", **options).stdout
    assert not folder.exists() and cluster.objects == {}

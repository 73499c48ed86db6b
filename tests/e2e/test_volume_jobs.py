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


def test_pods_find_the_name_of_a_data_set_with_another_codec(cluster):
    def tpcds_with(codec, *arguments):
        flags = ("--scale", "0.01", "--flat", "--tables", "reason", "--compression", codec, "--json")
        return json.loads(mr3ctl("tpcds", *arguments, *flags, **launch_options(cluster.folder)).stdout)["database"]

    warehouse, name = cluster.volume / "warehouse", "tpcds_flat_orc_0_01"
    as_released = ("--compression", "zlib", "--location", warehouse / f"{name}.db", "--no-load")
    mr3ctl("tpcds", "gen", "--scale", "0.01", "--flat", "--tables", "reason", *as_released)
    for codec, expected in [("zlib", name), ("lz4", f"{name}_lz4")]:
        assert tpcds_with(codec, "gen", "--on", "kubernetes", "--no-load", "--shards", 1) == expected
        assert tpcds_with(codec, "verify") == expected
    assert sorted(path.name for path in warehouse.iterdir()) == [f"{name}.db", f"{name}_lz4.db"]

"""`tpcds gen --on kubernetes` on the real node, with no stack: faults, refusals, and HDFS with Kerberos."""

import json
import os
import re
import signal
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, suppress
from pathlib import Path
from urllib.parse import quote

import pytest
from support.harness.node_stack import node_stack, s3_keys
from support.harness.product import free_port, mr3ctl
from support.harness.secure import HIVE_AS_USERS, HIVE_PRINCIPAL, kerberized_hive, sql
from support.servers.hdfs import hdfs_cluster
from support.servers.kerberos import REALM, Kdc
from support.servers.kubernetes import wait_until
from support.servers.s3 import BUCKET

DATA_SET = ["--scale", "1", "--tables", "web_returns,reason", "--no-load"]
TINY = ["--scale", "0.01", "--flat", "--tables", "item,store_sales"]


@pytest.fixture
def site(node, node_s3, tmp_path):
    with node_stack(node, tmp_path, "one-node", s3_keys(node_s3)) as stack:
        node.kubectl("create", "namespace", stack.namespace)
        wait_until(lambda: stack.live("serviceaccounts"))
        yield stack


def gen(site, location, *flags, shards=2, **options):
    where = ["--on=kubernetes", f"--shards={shards}", "--parallelism=1", "--threads=1", "--location", location]
    return site.run("tpcds", "gen", *where, *flags, **options)


def catch_shard(node, location, index, other_than=None):
    """Waits for that shard's process on the node, stops it with SIGSTOP, and returns its id."""
    deadline = time.monotonic() + 300
    while time.monotonic() < deadline:
        for process in Path("/proc").glob("[0-9]*"):
            with suppress(OSError):
                if (process / "comm").read_text() != "mr3ctl\n" or int(process.name) == other_than:
                    continue
                is_ours = node.folder.name in (process / "cgroup").read_text()
                is_ours = is_ours and location in (process / "cmdline").read_text()
                if is_ours and f"JOB_COMPLETION_INDEX={index}" in (process / "environ").read_text().split("\0"):
                    os.kill(int(process.name), signal.SIGSTOP)
                    return int(process.name)
        time.sleep(0.02)
    pytest.fail(f"shard {index} did not run")


def start_twin(site, index):
    """Starts a copy of that shard's Pod, which its Job knows nothing of."""
    label = "batch.kubernetes.io/job-completion-index"
    (pod,) = (pod for pod in site.live("pods").values() if pod["metadata"]["labels"].get(label) == str(index))
    pod["metadata"] = {"name": "twin", "labels": {label: str(index)}}
    del pod["spec"]["containers"][0]["resources"]
    site.kubectl("create", "-f", "-", input=json.dumps(pod))


def test_shards_equal_one_process_though_one_is_killed_and_one_runs_twice(site, node, node_s3, tmp_path):
    # Kubernetes would replace this text in a container's arguments, unless it is escaped.
    folder = f"{site.namespace}$(HADOOP_USER_NAME)"
    location, prefix = f"s3a://{BUCKET}/{folder}", quote(folder, safe="")

    def keys(under):
        listing = node_s3.curl(f"{BUCKET}?list-type=2&prefix={prefix}%2F{under}").decode()
        return re.findall(r"<Key>([^<]*)<", listing)

    with ThreadPoolExecutor() as pool:
        running = pool.submit(gen, site, location, *DATA_SET, "--json", shards=3)
        killed = catch_shard(node, location, 0)
        # The shard is held during each listing, or on a busy machine it could end before one returns.
        while not keys("web_returns"):
            os.kill(killed, signal.SIGCONT)
            time.sleep(0.01)
            os.kill(killed, signal.SIGSTOP)
        os.kill(killed, signal.SIGKILL)

        first = catch_shard(node, location, 1)
        start_twin(site, 1)
        for process in (first, catch_shard(node, location, 1, other_than=first)):
            os.kill(process, signal.SIGCONT)
        assert json.loads(running.result().stdout)["shards_run"] == 3
    site.kubectl("wait", "pod/twin", "--for=jsonpath={.status.phase}=Succeeded", "--timeout=2m")
    assert not site.live("jobs,secrets")

    alone = tmp_path / "alone"
    expected = json.loads(mr3ctl("tpcds", "gen", *DATA_SET, "--location", alone, "--json").stdout)
    verified = json.loads(mr3ctl("tpcds", "verify", "--location", location, "--json", env=node_s3.env).stdout)
    assert verified["tables"] == expected["tables"]

    def records(segments):
        return {tuple(line.split("\t")[:4]) for text in segments for line in text.splitlines() if "\t" in line}

    # verify has checked each file against its checksum in the manifest.
    segments = [node_s3.curl(f"{BUCKET}/{quote(key)}").decode() for key in keys("_mr3ctl") if key.endswith(".tsv")]
    assert records(segments) == records(path.read_text() for path in alone.glob("_mr3ctl/*.tsv"))

    lost = next(alone.glob("web_returns/*=2452500/*")).relative_to(alone)
    node_s3.curl(f"{BUCKET}/{prefix}/{quote(str(lost))}", "-X", "DELETE")
    assert "Wrote 1 of the 3 shards" in gen(site, location, *DATA_SET, shards=3).stdout
    assert "Nothing is left" in gen(site, location, *DATA_SET, shards=3).stdout
    assert node_s3.curl(f"{BUCKET}/{prefix}/{quote(str(lost))}") == (alone / lost).read_bytes()


def test_another_data_set_is_refused_and_then_replaced(site, node_s3):
    location = f"s3a://{BUCKET}/{site.namespace}"
    mr3ctl("tpcds", "gen", *TINY, "--format", "parquet", "--no-load", "--location", location, env=node_s3.env)
    assert "holds another data set" in gen(site, location, *TINY, "--no-load", status=2).stderr
    gen(site, location, *TINY, "--no-load", "--force")
    assert "orc" in mr3ctl("tpcds", "verify", "--location", location, env=node_s3.env).stdout


def test_an_image_that_cannot_be_pulled_ends_the_run(site):
    image = f"127.0.0.1:{free_port()}/absent:1"
    result = gen(site, f"s3a://{BUCKET}/unpulled", *TINY, "--no-load", "--image", image, status=2)
    assert f"cannot get the image {image}" in result.stderr
    assert not site.live("jobs,secrets")


def test_pods_log_in_to_hdfs_and_the_metastore_with_kerberos(site, node, sandbox, database, tmp_path):
    # These servers call themselves localhost, in their principals and their redirects.
    node.use_host_network(site.namespace)
    with ExitStack() as servers:
        kdc = servers.enter_context(Kdc(tmp_path / "kdc"))
        hdfs = servers.enter_context(hdfs_cluster(sandbox, tmp_path / "hdfs", kdc, changes=HIVE_AS_USERS))
        uri, url = servers.enter_context(kerberized_hive(sandbox, tmp_path, hdfs))
        keytab = kdc.keytab("alice")
        site.configure({"hive.login": {"keytab": str(keytab), "principal": f"alice@{REALM}"}})
        site.kubectl("create", "configmap", "hivemr3-conf-configmap", f"--from-file=krb5.conf={kdc.configuration}")
        flags = [*TINY, "--database", database, "--metastore", uri, "--metastore-principal", HIVE_PRINCIPAL]
        gen(site, "hdfs:///data/pods", *flags, env={"HADOOP_CONF_DIR": hdfs.env["HADOOP_CONF_DIR"]})
        kdc.kinit("alice", keytab)
        servers.callback(sql, url, f"DROP DATABASE {database} CASCADE", kdc.env)
        expected = json.loads(mr3ctl("tpcds", "gen", *TINY, "--location", "null://", "--json").stdout)
        join = f"SELECT count(*) FROM {database}.store_sales JOIN {database}.item ON ss_item_sk = i_item_sk"
        assert sql(url, join, kdc.env) == [str(expected["tables"]["store_sales"]["rows"])]

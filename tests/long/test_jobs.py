"""`tpcds gen --on kubernetes` against a real API server and Job controller, with real S3 and a real Metastore."""

import json
import re
import shlex
import signal
import subprocess
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from urllib.parse import quote

import pytest
from support.harness.product import MR3CTL, environment, mr3ctl
from support.harness.secure import HIVE_AS_USERS, HIVE_PRINCIPAL, kerberized_hive, sql
from support.harness.stack import VARIANTS, write_config
from support.mocks.kubelet import Container, kubelet, pod_status
from support.servers.hdfs import hdfs_cluster
from support.servers.kerberos import REALM, Kdc
from support.servers.kubernetes import kubernetes, wait_until
from support.servers.s3 import BUCKET, s3_server

DATA_SET = ["--scale", "1", "--tables", "web_returns,reason"]
TINY = ["--scale", "0.01", "--flat", "--tables", "item,store_sales"]
JOIN = "SELECT count(*) FROM {0}.store_sales JOIN {0}.item ON ss_item_sk = i_item_sk"


@pytest.fixture(scope="module")
def cluster(tmp_path_factory):
    with kubernetes(tmp_path_factory.mktemp("kubernetes")) as running:
        yield running


@pytest.fixture(scope="module")
def s3(tmp_path_factory):
    with s3_server(tmp_path_factory.mktemp("s3")) as server:
        yield server


class Site:
    """The example deployment in a namespace of its own, with its warehouse on the S3 server."""

    def __init__(self, cluster, s3, folder, namespace):
        self.cluster, self.folder, self.namespace = cluster, folder, namespace
        keys = [{"name": name, "value": value} for name, value in s3.env.items() if "KEY" in name]
        self.changes = {"basics.namespace": namespace, "basics.s3aEndpoint": s3.endpoint, "secret.secretEnvVars": keys}
        write_config(folder, self.changes, {"docker.imagePullSecrets": "registry"})
        cluster.kubectl("create", "namespace", namespace)
        wait_until(lambda: self.live("serviceaccounts"))

    def command(self, location, *flags):
        return ["tpcds", "gen", "--on", "kubernetes", "--shards", "4", "--location", location, *flags]

    def gen(self, location, *flags, **options):
        return self.cluster.mr3ctl(*self.command(location, *flags), cwd=self.folder, **options)

    def kubelet(self, run=Container.run):
        return kubelet(self.cluster, self.namespace, self.folder / "node", run)

    def live(self, kinds):
        return self.cluster.get(self.namespace, kinds)


@pytest.fixture
def site(cluster, s3, tmp_path):
    return Site(cluster, s3, tmp_path, re.sub(r"[^a-z0-9]", "", tmp_path.name))


def tiny_sales():
    result = mr3ctl("tpcds", "gen", *TINY, "--location", "null://", "--json")
    return json.loads(result.stdout)["tables"]["store_sales"]["rows"]


def shard_of(container):
    return container.env.get("JOB_COMPLETION_INDEX")


def test_shards_equal_one_process_though_one_is_killed_and_one_runs_twice(site, s3, tmp_path):
    location, killed = f"s3a://{BUCKET}/$(HADOOP_USER_NAME)", []
    prefix = quote("$(HADOOP_USER_NAME)", safe="")

    def files():
        return s3.curl(f"{BUCKET}?list-type=2&prefix={prefix}%2Fweb_returns").count(b"<Key>")

    def run(container):
        if shard_of(container) == "1" and not killed:
            before, process = files(), container.start()
            # The shard is held during each listing, or on a busy machine it could end before one returns.
            process.send_signal(signal.SIGSTOP)
            while files() == before:
                process.send_signal(signal.SIGCONT)
                time.sleep(0.01)
                process.send_signal(signal.SIGSTOP)
            process.kill()
            killed.append(process.wait())
            return killed[0]
        if shard_of(container) == "2":
            return max(process.wait() for process in [container.start(), container.start()])
        return container.run()

    with site.kubelet(run) as containers:
        result = json.loads(site.gen(location, *DATA_SET, "--no-load", "--json").stdout)
    assert killed == [-signal.SIGKILL] and result["shards_run"] == 4
    assert sorted(filter(None, map(shard_of, containers))) == ["0", "1", "1", "2", "3"]
    assert not site.live("jobs,secrets")

    alone = tmp_path / "alone"
    expected = json.loads(mr3ctl("tpcds", "gen", *DATA_SET, "--no-load", "--location", alone, "--json").stdout)
    verified = json.loads(mr3ctl("tpcds", "verify", "--location", location, "--json", env=s3.env).stdout)
    assert verified["tables"] == expected["tables"]

    def records(segments):
        return {tuple(line.split("\t")[:4]) for text in segments for line in text.splitlines() if "\t" in line}

    # verify has checked each file against its checksum in the manifest.
    listing = s3.curl(f"{BUCKET}?list-type=2&prefix={prefix}%2F_mr3ctl").decode()
    segments = [s3.curl(f"{BUCKET}/{quote(key)}").decode() for key in re.findall(r"<Key>([^<]*\.tsv)<", listing)]
    assert records(segments) == records(path.read_text() for path in alone.glob("_mr3ctl/*.tsv"))

    lost = next(alone.glob("web_returns/*=2452500/*")).relative_to(alone)
    s3.curl(f"{BUCKET}/{prefix}/{quote(str(lost))}", "-X", "DELETE")
    with site.kubelet():
        assert "Wrote 1 of the 4 shards" in site.gen(location, *DATA_SET, "--no-load").stdout
        assert "Nothing is left" in site.gen(location, *DATA_SET, "--no-load").stdout
    assert s3.curl(f"{BUCKET}/{prefix}/{quote(str(lost))}") == (alone / lost).read_bytes()


def test_another_data_set_is_refused_and_then_replaced(site, s3):
    location = f"s3a://{BUCKET}/replaced"
    mr3ctl("tpcds", "gen", *TINY, "--format", "parquet", "--no-load", "--location", location, env=s3.env)
    with site.kubelet():
        assert "holds another data set" in site.gen(location, *TINY, "--no-load", status=2).stderr
        site.gen(location, *TINY, "--no-load", "--force")
    assert "orc" in mr3ctl("tpcds", "verify", "--location", location, env=s3.env).stdout


def test_a_job_outlives_ctrl_c_and_the_same_command_loads_it(site, sandbox, database):
    location = "/opt/mr3-run/work-dir/tpcds"
    flags = [*TINY, "--database", database, "--metastore", sandbox.metastore_url, "--metastore-user", sandbox.user]
    env = {"MR3CTL_METASTORE_PASSWORD": sandbox.status["metastore"]["password"]}
    with site.kubelet(lambda container: None if shard_of(container) else container.run()) as containers:
        command, variables = [MR3CTL, *site.command(location, *flags)], environment(**site.cluster.env, **env)
        with subprocess.Popen(command, env=variables, cwd=site.folder, stderr=subprocess.PIPE, text=True) as process:
            wait_until(lambda: any(map(shard_of, containers)))
            process.send_signal(signal.SIGINT)
            messages = process.stderr.read()
    assert process.returncode == 130
    look = shlex.split(re.search(r"To look: +kubectl (.*)", messages)[1])
    assert "-write" in site.cluster.kubectl(*look).stdout
    assert "with other flags" in site.gen(location, *flags, "--force", env=env, status=2).stderr

    with ThreadPoolExecutor() as pool:
        resumed = pool.submit(site.gen, location, *flags, env=env)
        time.sleep(3)
        with site.kubelet() as containers:
            result = resumed.result()
    assert "Watching the running Job" in result.stderr and f"Database {database} is ready" in result.stdout
    assert [container.arguments[1] for container in containers] == ["gen"] * 4 + ["load"]
    assert sandbox.query(JOIN.format(database)) == [(tiny_sales(),)]


def test_pods_log_in_to_hdfs_and_the_metastore_with_kerberos(site, sandbox, database, tmp_path):
    with ExitStack() as stack:
        kdc = stack.enter_context(Kdc(tmp_path / "kdc"))
        hdfs = stack.enter_context(hdfs_cluster(sandbox, tmp_path / "hdfs", kdc, changes=HIVE_AS_USERS))
        uri, url = stack.enter_context(kerberized_hive(sandbox, tmp_path, hdfs))
        keytab = kdc.keytab("alice")
        write_config(site.folder, site.changes, {"hive.login": {"keytab": str(keytab), "principal": f"alice@{REALM}"}})
        settings = f"--from-file=krb5.conf={kdc.configuration}"
        site.cluster.kubectl("create", "-n", site.namespace, "configmap", "hivemr3-conf-configmap", settings)
        flags = [*TINY, "--database", database, "--metastore", uri, "--metastore-principal", HIVE_PRINCIPAL]
        with site.kubelet():
            site.gen("hdfs:///data/pods", *flags, env={"HADOOP_CONF_DIR": hdfs.env["HADOOP_CONF_DIR"]})
        kdc.kinit("alice", keytab)
        stack.callback(sql, url, f"DROP DATABASE {database} CASCADE", kdc.env)
        assert sql(url, JOIN.format(database), kdc.env) == [str(tiny_sales())]


def test_an_image_that_cannot_be_pulled_ends_the_run(site):
    with ThreadPoolExecutor() as pool:
        run = pool.submit(site.gen, f"s3a://{BUCKET}/unpulled", *TINY, "--no-load", "--image", "absent:1", status=2)
        (pod,) = wait_until(lambda: site.live("pods")).values()
        assert pod["spec"]["imagePullSecrets"] == [{"name": "registry"}]
        state = {"waiting": {"reason": "ImagePullBackOff", "message": "Back-off pulling image"}}
        site.cluster.set_pod_status(site.namespace, pod["metadata"]["name"], pod_status("Pending", state))
        assert "cannot get the image absent:1" in run.result().stderr
    assert not site.live("jobs,secrets")


def test_the_server_accepts_jobs_with_kerberos_and_the_init_container(site):
    login = {"hive.login": {"keytab": "mr3ctl.yaml", "principal": "alice@RED"}}
    image = {"docker.mr3ctlImage": "registry.invalid/mr3ctl:1", "metastore.initSchema": True, "metastore.password": "p"}
    write_config(site.folder, site.changes, VARIANTS["ranger-kerberos-ssl"], login, image)
    jobs = json.loads(site.gen(f"s3a://{BUCKET}/x", "--dry-run", "--json").stdout)["items"][1:]
    listing = json.dumps({"apiVersion": "v1", "kind": "List", "items": jobs})
    site.cluster.kubectl("create", "--dry-run=server", "--validate=strict", "-f", "-", input=listing)
    site.cluster.mr3ctl("stack", "apply", cwd=site.folder)
    wait_until(lambda: "Pod/metastore-0" in site.live("pods"))
    (container,) = pod_status("Pending", {"waiting": {"reason": "CrashLoopBackOff"}})["containerStatuses"]
    failing = {"initContainerStatuses": [container | {"name": "init-schema"}]}
    site.cluster.set_pod_status(site.namespace, "metastore-0", failing)
    status = site.cluster.mr3ctl("stack", "status", cwd=site.folder, status=1).stdout
    assert "container init-schema: CrashLoopBackOff" in status

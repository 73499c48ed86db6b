"""Real servers on loopback: SeaweedFS and MinIO for S3, and Hadoop's HDFS, also with Kerberos, TLS and HA."""

import json
import re
import subprocess
from contextlib import closing
from http.client import HTTPConnection
from urllib.parse import quote

import pytest
from support.harness.data_sets import drop, status_of
from support.harness.faults import Background
from support.harness.generating import GEN, PARTITIONED, SEVERAL_PARTS, TINY, TWO_PARTS, expected_files, gen, verify
from support.harness.product import BUILD, ROOT, environment
from support.mocks.http_proxy import Fault, every_kind_of_fault, http_proxy
from support.servers.hdfs import DFS_ADMIN, hdfs_cluster
from support.servers.kerberos import REALM, Kdc
from support.servers.minio import KMS_KEY, minio_server
from support.servers.s3 import BUCKET, s3_server

# Files of several parts, and over a thousand small ones, which S3 lists in several pages.
MIXED = ["--scale", "1", "--format", "textfile", "--tables", "customer_demographics,web_returns"]


def files_of(folder):
    """Those that Hive would read."""
    paths = (path for path in folder.glob("[!_]*/**/[!.]*") if path.is_file())
    return {str(path.relative_to(folder)): path.read_bytes() for path in paths}


def check_contract(location, env):
    program = BUILD / "tests" / "unit" / "storage" / "test_storage"
    subprocess.run(["make", "-s", f"BUILD={BUILD.relative_to(ROOT)}", program.relative_to(ROOT)], cwd=ROOT, check=True)
    subprocess.run([program], env=environment(STORAGE_TEST_LOCATION=location, **env), check=True)


def check_list_and_drop(sandbox, warehouse, env, add_empty_folder):
    """Leaves only kept.db in the warehouse."""
    flags = ("--warehouse", warehouse)
    gen(f"{warehouse}/kept.db", *TINY, env=env)
    written = json.loads(gen(f"{warehouse}/going.db", *PARTITIONED, "--json", env=env).stdout)
    add_empty_folder("going.db/web_returns/empty/deeper")
    found = status_of(sandbox, "going", *flags, env=env)
    assert (found["state"], found["files"], found["bytes"]) == ("unloaded", written["files"], written["bytes"])
    drop(sandbox, "going", *flags, env=env)
    verify(f"{warehouse}/kept.db", env=env)


@pytest.fixture(scope="module")
def expected(tmp_path_factory):
    folder = tmp_path_factory.mktemp("local")
    gen(folder, *MIXED)
    return files_of(folder)


class TestS3:
    @pytest.fixture(scope="class")
    def s3(self, tmp_path_factory):
        with s3_server(tmp_path_factory.mktemp("s3")) as server:
            yield server

    def test_the_contract(self, s3):
        check_contract(f"s3a://{BUCKET}/contract", s3.env)

    def test_list_and_drop(self, s3, sandbox):
        def add_marker(path):
            s3.curl(f"{BUCKET}/sets/{path}/", "-X", "PUT", "-H", "Content-Length: 0")

        check_list_and_drop(sandbox, f"s3a://{BUCKET}/sets", s3.env, add_marker)
        keys = re.findall(r"<Key>([^<]*)", s3.curl(f"{BUCKET}?list-type=2&prefix=sets%2F").decode())
        assert {key.split("/")[1] for key in keys} == {"kept.db"}

    def test_another_client_reads_what_was_written_through_faults(self, s3, expected):
        location = f"s3a://{BUCKET}/faults"
        with http_proxy(s3.port, fault=every_kind_of_fault(23)) as proxy:
            env = s3.env | {"AWS_ENDPOINT_URL": f"http://127.0.0.1:{proxy.ports[s3.port]}"}
            gen(location, *MIXED, env=env)
            verify(location, env=env)
        assert len(proxy.injected) > 100
        for path in list(expected)[::50] + [path for path in expected if "customer_demographics" in path]:
            assert s3.curl(f"{BUCKET}/faults/{quote(path)}") == expected[path], path
        assert json.loads(gen(location, *MIXED, "--json", env=s3.env).stdout)["files"] == 0

    def test_a_rerun_aborts_the_upload_of_a_killed_run_and_no_other(self, s3):
        def open_uploads():
            return re.findall(r"<Key>([^<]*)", s3.curl(f"{BUCKET}?uploads=").decode())

        location = f"s3a://{BUCKET}/killed"
        with http_proxy(s3.port, fault=lambda line: "partNumber=2&" in line and Fault.HANG) as proxy:
            env = s3.env | {"AWS_ENDPOINT_URL": f"http://127.0.0.1:{proxy.ports[s3.port]}"}
            with Background(*GEN, *SEVERAL_PARTS, "--location", location, env=env) as run:
                run.wait_for(lambda: proxy.injected)
                run.kill()
        [key] = (key for key in open_uploads() if key.startswith("killed/"))
        s3.curl(f"{BUCKET}/{key}?uploads=", "-X", "POST")
        gen(location, *SEVERAL_PARTS, env=s3.env)
        verify(location, env=s3.env)
        assert open_uploads().count(key) == 1

    def test_virtual_hosts(self, s3):
        env = s3.env | {"AWS_ENDPOINT_URL": f"http://localhost:{s3.port}"}
        result = gen(f"s3://{BUCKET}/a b+é", *TINY, "--s3-addressing", "virtual", env=env)
        assert f"{BUCKET}.localhost" in result.stderr
        verify(f"s3://{BUCKET}/a b+é", env=s3.env)

    def test_a_wrong_secret_is_refused(self, s3):
        result = gen(f"s3a://{BUCKET}/refused", *TINY, env=s3.env | {"AWS_SECRET_ACCESS_KEY": "wrong"}, status=3)
        assert "SignatureDoesNotMatch" in result.stderr


class TestMinio:
    @pytest.fixture(scope="class")
    def minio(self, tmp_path_factory):
        with minio_server(tmp_path_factory.mktemp("minio")) as server:
            yield server

    def write(self, minio, bucket, *flags, env=None):
        """Gives what botocore is told of the one data file, after checking its bytes."""
        gen(f"s3a://{bucket}/data", *TWO_PARTS, *flags, env=env or minio.env)
        verify(f"s3a://{bucket}/data", env=env or minio.env)
        [(key, content)] = expected_files(TWO_PARTS).items()
        reply = minio.client().get_object(Bucket=bucket, Key=key, ChecksumMode="ENABLED")
        assert reply["Body"].read() == content
        return reply

    @pytest.mark.parametrize(
        ("method", "flags"),
        [("AES256", ["--s3-encryption", "SSE-S3"]), ("aws:kms", ["--s3-kms-key", KMS_KEY, "--s3-kms-context", "a=b"])],
    )
    def test_a_policy_that_demands_encryption(self, minio, method, flags):
        bucket = f"policy-{len(flags)}"
        minio.client().create_bucket(Bucket=bucket)
        env = minio.env_denying({"StringNotEquals": {"s3:x-amz-server-side-encryption": method}})
        assert "--s3-encryption" in gen(f"s3a://{bucket}/data", *TINY, env=env, status=3).stderr
        assert self.write(minio, bucket, *flags, env=env)["ServerSideEncryption"] == method

    def test_a_policy_that_the_buckets_default_meets(self, minio):
        rule = {"ApplyServerSideEncryptionByDefault": {"SSEAlgorithm": "aws:kms", "KMSMasterKeyID": KMS_KEY}}
        minio.client().create_bucket(Bucket="default")
        minio.client().put_bucket_encryption(Bucket="default", ServerSideEncryptionConfiguration={"Rules": [rule]})
        env = minio.env_denying({"StringNotEquals": {"s3:x-amz-server-side-encryption": "aws:kms"}})
        assert self.write(minio, "default", env=env)["SSEKMSKeyId"].endswith(KMS_KEY)

    @pytest.mark.parametrize("checksum", ["auto", "CRC32", "CRC32C", "SHA1", "SHA256", "MD5"])
    def test_object_lock_and_each_checksum(self, minio, checksum):
        bucket = f"locked-{checksum.lower()}"
        lock = {"ObjectLockEnabled": "Enabled", "Rule": {"DefaultRetention": {"Mode": "GOVERNANCE", "Days": 1}}}
        minio.client().create_bucket(Bucket=bucket, ObjectLockEnabledForBucket=True)
        minio.client().put_object_lock_configuration(Bucket=bucket, ObjectLockConfiguration=lock)
        reply = self.write(minio, bucket, "--s3-checksum", checksum)
        assert reply["ObjectLockMode"] == "GOVERNANCE"
        assert checksum in ("auto", "MD5") or reply[f"Checksum{checksum}"].endswith("-2")
        gen(f"s3a://{bucket}/data", "--scale", "0.01", "--tables", "date_dim", "--force", env=minio.env)
        verify(f"s3a://{bucket}/data", env=minio.env)


class TestHdfs:
    @pytest.fixture(scope="class")
    def hdfs(self, sandbox, tmp_path_factory):
        with hdfs_cluster(sandbox, tmp_path_factory.mktemp("hdfs")) as cluster:
            yield cluster

    def test_the_contract(self, hdfs):
        check_contract("hdfs:///data/contract", hdfs.env)

    def test_list_and_drop(self, hdfs, sandbox):
        def add_folder(path):
            hdfs.shell("-mkdir", "-p", f"/data/sets/{path}")

        check_list_and_drop(sandbox, "hdfs:///data/sets", hdfs.env, add_folder)
        assert re.findall(r"/data/sets/\S+", hdfs.shell("-ls", "-C", "/data/sets")) == ["/data/sets/kept.db"]

    def test_hadoop_reads_what_was_written_through_faults(self, hdfs, expected, tmp_path):
        with http_proxy(hdfs.web_ports["a"], hdfs.datanode_port, fault=every_kind_of_fault(23)) as proxy:
            flags = ["--webhdfs-url", f"http://localhost:{proxy.ports[hdfs.web_ports['a']]}"]
            gen("hdfs:///data/faults", *MIXED, *flags, env=hdfs.env)
            verify("hdfs:///data/faults", *flags, env=hdfs.env)
        assert len(proxy.injected) > 100
        hdfs.shell("-get", "/data/faults", tmp_path / "copy")
        assert files_of(tmp_path / "copy") == expected

    def test_the_namenode_heeds_our_exclusion_of_a_datanode(self, hdfs):
        """There is one DataNode. The NameNode offers it in spite of its web port, and not in spite of its address."""
        faults, lines = [Fault.CUT_REQUEST], []

        def fault(line):
            lines.append(line)
            return faults.pop() if faults and "namenoderpcaddress" in line else None

        with http_proxy(hdfs.web_ports["a"], hdfs.datanode_port, fault=fault) as proxy:
            flags = ["--webhdfs-url", f"http://localhost:{proxy.ports[hdfs.web_ports['a']]}"]
            gen("hdfs:///data/excluded", *TINY, *flags, env=hdfs.env)
        verify("hdfs:///data/excluded", env=hdfs.env)
        _, by_address = re.findall(r"excludedatanodes=([^& ]*)", " ".join(lines))
        for excluded, status in [(f"localhost:{hdfs.datanode_port}", 307), (by_address, 403)]:
            with closing(HTTPConnection("localhost", hdfs.web_ports["a"])) as namenode:
                namenode.request("PUT", f"/webhdfs/v1/data/new?op=CREATE&user.name=a&excludedatanodes={excluded}")
                assert namenode.getresponse().status == status

    def test_hive_queries_what_was_written(self, hdfs, sandbox, database):
        tables = ["--scale", "0.01", "--tables", "item,web_returns", "--database", database, "--json"]
        result = sandbox.mr3ctl("tpcds", "gen", *tables, "--location", "hdfs:///data/for hive", env=hdfs.env)
        rows = json.loads(result.stdout)["tables"]["web_returns"]["rows"]
        join = f"SELECT count(*) FROM {database}.web_returns JOIN {database}.item ON wr_item_sk = i_item_sk"
        assert sandbox.query(join) == [(rows,)] and rows > 0
        assert hdfs.uri in str(sandbox.query(f"DESCRIBE FORMATTED {database}.item"))

    def test_a_quota_stops_the_run_and_a_rerun_finishes(self, hdfs):
        hdfs.shell("-mkdir", "/data/quota")
        hdfs.tool(DFS_ADMIN, "-setQuota", 200, "/data/quota")
        data_set = ["--scale", "0.01", "--tables", "web_returns"]
        assert "quota" in gen("hdfs:///data/quota", *data_set, env=hdfs.env, status=1).stderr
        verify("hdfs:///data/quota", env=hdfs.env, status=1)
        hdfs.tool(DFS_ADMIN, "-clrQuota", "/data/quota")
        gen("hdfs:///data/quota", *data_set, env=hdfs.env)
        verify("hdfs:///data/quota", env=hdfs.env)

    def test_a_user_without_rights_is_refused(self, hdfs):
        assert (
            "Permission denied" in gen("hdfs:///x", *TINY, env=hdfs.env | {"HADOOP_USER_NAME": "bob"}, status=3).stderr
        )


class TestSecureHdfs:
    @pytest.fixture(scope="class")
    def hdfs(self, sandbox, tmp_path_factory):
        folder = tmp_path_factory.mktemp("secure")
        with Kdc(folder / "kdc") as kdc, hdfs_cluster(sandbox, folder, kdc=kdc, tls=True, ha=True) as cluster:
            cluster.alice = kdc.keytab("alice")
            yield cluster

    def test_the_contract(self, hdfs):
        hdfs.kdc.kinit("alice", hdfs.alice)
        check_contract("hdfs:///data/contract", hdfs.env)

    def test_no_ticket_is_refused(self, hdfs):
        hdfs.kdc.kdestroy()
        assert "kinit" in gen("hdfs:///data/none", *TINY, env=hdfs.env, status=3).stderr

    def test_a_keytab_and_no_hadoop_configuration(self, hdfs, tmp_path):
        hdfs.kdc.kdestroy()
        login = {"principal": f"alice@{REALM}", "keytab": str(hdfs.alice)}
        (tmp_path / "c.yaml").write_text(json.dumps({"hive": {"login": login}}))
        flags = ["--config", tmp_path / "c.yaml", "--storage-ca-file", hdfs.certificate]
        gen(f"swebhdfs://localhost:{hdfs.web_ports['a']}/data/keytab", *TINY, *flags, env=hdfs.kdc.env)
        assert hdfs.shell("-stat", "%u", "/data/keytab/reason").split()[-1] == "alice"

    def test_a_jobs_token_serves_without_a_ticket_and_after_a_failover(self, hdfs, tmp_path):
        hdfs.kdc.kdestroy()
        hdfs.tool("org.apache.hadoop.hdfs.tools.DelegationTokenFetcher", "--renewer", "hdfs", tmp_path / "tokens")
        env = hdfs.env | {"HADOOP_TOKEN_FILE_LOCATION": tmp_path / "tokens"}
        gen("hdfs:///data/token", *TINY, env=env)
        hdfs.make_active("b")
        verify("hdfs:///data/token", env=env)
        hdfs.kdc.kinit("alice", hdfs.alice)
        gen("hdfs:///data/second", *TINY, env=hdfs.env)


def test_an_erasure_coded_folder_takes_files_of_several_parts(sandbox, expected, tmp_path):
    with hdfs_cluster(sandbox, tmp_path, datanodes=3) as hdfs:
        admin, policy = "org.apache.hadoop.hdfs.tools.ECAdmin", ("-policy", "XOR-2-1-1024k")
        hdfs.tool(admin, "-enablePolicy", *policy)
        hdfs.tool(admin, "-setPolicy", "-path", "/data", *policy)
        gen("hdfs:///data/coded", *SEVERAL_PARTS, env=hdfs.env)
        verify("hdfs:///data/coded", env=hdfs.env)
        hdfs.shell("-get", "/data/coded", tmp_path / "copy")
        [(path, content)] = files_of(tmp_path / "copy").items()
        assert content == expected[path] and "XOR-2-1" in hdfs.tool(admin, "-getPolicy", "-path", f"/data/coded/{path}")


def test_a_delegation_token_that_expires_is_replaced(sandbox, tmp_path):
    short_lived = {"dfs.namenode.delegation.token.renew-interval": 4000}
    with Kdc(tmp_path / "kdc") as kdc, hdfs_cluster(sandbox, tmp_path, kdc=kdc, changes=short_lived) as hdfs:
        kdc.kinit("alice", kdc.keytab("alice"))
        lines = []
        with http_proxy(hdfs.web_ports["a"], hdfs.datanode_port, delay=1, fault=lines.append) as proxy:
            url = f"http://localhost:{proxy.ports[hdfs.web_ports['a']]}"
            gen("hdfs:///data/slow", *TINY, "--webhdfs-url", url, env=hdfs.env)
        verify("hdfs:///data/slow", env=hdfs.env)
    assert sum("op=GETDELEGATIONTOKEN" in line for line in lines) > 1
    assert "op=CANCELDELEGATIONTOKEN" in lines[-1]

"""`tpcds gen` and `verify` on mocks of S3 and WebHDFS that fail on demand. tests/long/test_storage.py has real ones."""

import base64
import json
import random
import subprocess
from contextlib import ExitStack

import pytest
from support.harness.generating import (
    KEYS,
    ONE_FILE,
    PARTITIONED,
    SEVERAL_PARTS,
    TEXT,
    TINY,
    expected_files,
    gen_remote,
    verify_remote,
)
from support.harness.product import free_port
from support.mocks.http_proxy import Fault, every_kind_of_fault, http_proxy
from support.mocks.storage import MockCredentials, MockS3, MockWebHdfs, hdfs_error, s3_error, serving
from support.servers.java import write_site
from support.servers.kerberos import Kdc


@pytest.fixture
def s3():
    with serving(MockS3()) as mock:
        yield mock


@pytest.fixture
def hdfs():
    with serving(MockWebHdfs()) as mock:
        yield mock


@pytest.fixture(params=["s3", "hdfs"])
def store(request):
    return request.getfixturevalue(request.param)


@pytest.mark.parametrize(("data_set", "period"), [(PARTITIONED, 11), (SEVERAL_PARTS, 7)])
def test_500s_and_cut_connections_lose_nothing(store, data_set, period):
    with http_proxy(store.port, fault=every_kind_of_fault(period)) as proxy:
        flags = store.flags(proxy.ports[store.port])
        gen_remote(*data_set, *flags)
        verify_remote(*flags)
    assert len(proxy.injected) > 5 and (data_set is SEVERAL_PARTS or len(set(proxy.injected)) == 3)
    # A DataNode that acts late on a cut request leaves a hidden file, which the next run removes.
    assert json.loads(gen_remote(*data_set, *store.flags(), "--json").stdout)["files"] == 0
    assert store.data_files() == expected_files(data_set)


def test_an_append_that_was_cut_goes_on_from_what_arrived(hdfs):
    faults = [Fault.CUT_REQUEST]

    def fault(line):
        return faults.pop() if faults and "op=APPEND" in line and "namenoderpcaddress" in line else None

    with http_proxy(hdfs.port, fault=fault) as proxy:
        gen_remote(*SEVERAL_PARTS, *hdfs.flags(proxy.ports[hdfs.port]))
    assert any(not request.whole for request in hdfs.requests)
    assert hdfs.data_files() == expected_files(SEVERAL_PARTS)


@pytest.mark.parametrize("understood", ["port", "address", "address, and fails on a port"])
def test_a_datanode_that_failed_is_excluded(hdfs, understood):
    """The NameNode prefers the broken DataNode. A real one heeds only addresses, and an old one fails on a port."""

    def prefer_broken(request):
        excluded = request.query.get("excludedatanodes", "").split(",")
        if request.query["op"] not in ("CREATE", "APPEND", "OPEN") or "namenoderpcaddress" in request.query:
            return None
        if "fails" in understood and ":" in excluded[0]:
            return hdfs_error(500, "NullPointerException")
        if (f"localhost:{broken.port}" if understood == "port" else "127.0.0.1") in excluded:
            return None
        return 307, {"Location": f"http://localhost:{broken.port}{request.target}"}, ""

    with serving(MockWebHdfs()) as broken:
        broken.override, hdfs.override = lambda request: hdfs_error(403, "IOException"), prefer_broken
        data_set = SEVERAL_PARTS if understood == "port" else ONE_FILE
        gen_remote(*data_set, *hdfs.flags(), "--storage-attempts", 2)
        verify_remote(*hdfs.flags(), "--storage-attempts", 2)
    assert hdfs.data_files() == expected_files(data_set)
    assert len({request.query["op"] for request in broken.requests}) == (3 if understood == "port" else 2)


def test_an_expired_token_is_not_held_against_the_datanode(hdfs):
    faults = [hdfs_error(403, "InvalidToken")]
    hdfs.override = lambda request: faults.pop() if faults and "namenoderpcaddress" in request.query else None
    gen_remote(*ONE_FILE, *hdfs.flags())
    assert not faults and not any("excludedatanodes" in request.query for request in hdfs.requests)


def test_the_only_datanode_gets_another_chance(hdfs):
    faults = [hdfs_error(403, "IOException")] * 2

    def fail_twice(request):
        if "excludedatanodes" in request.query:
            return hdfs_error(403, "IOException", "Failed to find datanode")
        return faults.pop() if faults and "namenoderpcaddress" in request.query else None

    hdfs.override = fail_twice
    gen_remote(*ONE_FILE, *hdfs.flags(), "--storage-attempts", 3)
    assert not faults and hdfs.data_files() == expected_files(ONE_FILE)


def test_an_erasure_coded_file_is_joined_from_its_parts(hdfs):
    hdfs.striped, faults = True, [Fault.CUT_REPLY]
    with http_proxy(hdfs.port, fault=lambda line: faults.pop() if faults and "op=CONCAT" in line else None) as proxy:
        gen_remote(*SEVERAL_PARTS, *hdfs.flags(proxy.ports[hdfs.port]))
    assert proxy.injected and hdfs.data_files() == expected_files(SEVERAL_PARTS)


def test_a_file_of_another_length_is_not_put_in_place(hdfs):
    hdfs.override = lambda request: (200, {}, "") if request.query["op"] == "APPEND" and request.body else None
    assert "other bytes" in gen_remote(*SEVERAL_PARTS, *hdfs.flags(), status=1).stderr
    assert hdfs.data_files() == {}


def test_an_empty_reply_does_not_complete_an_upload(s3):
    replies = [(200, {}, " \n")]
    s3.override = lambda r: replies.pop() if replies and r.method == "POST" and "uploadId" in r.query else None
    gen_remote(*SEVERAL_PARTS, *s3.flags())
    assert not replies and s3.data_files() == expected_files(SEVERAL_PARTS)


def test_an_upload_whose_last_reply_was_lost_is_found_in_place(s3):
    faults = [Fault.CUT_REPLY]

    def fault(line):
        return faults and line.startswith("POST") and "uploadId" in line and faults.pop()

    with http_proxy(s3.port, fault=fault) as proxy:
        gen_remote(*SEVERAL_PARTS, *s3.flags(proxy.ports[s3.port]))
    assert proxy.injected and s3.data_files() == expected_files(SEVERAL_PARTS)


def test_the_manifest_appears_before_the_files_and_their_records_after(store):
    """Each request waits for a time of its own, so that those in flight overtake each other."""
    draw = random.Random(1)
    with http_proxy(store.port, delay=lambda line: 0.1 if "_mr3ctl" in line else draw.random() * 0.2) as proxy:
        gen_remote(*TINY, *store.flags(proxy.ports[store.port]))
    order = list(store.files)
    assert order[0].endswith("dataset.json") and order[1].endswith(".tsv")
    records = [(i, line) for i, path in enumerate(order) if path.endswith(".tsv") for line in store.files[path].split()]
    records = [(i, f"data/{line.decode()}") for i, line in records if b"/part-" in line]
    assert len(records) == 2
    for i, path in records:
        assert order.index(path) < i > order.index(order[i].replace(".tsv", ".stats"))


def test_a_shard_lists_only_its_own_partitions(hdfs):
    gen_remote(*PARTITIONED, *hdfs.flags(), "--shard", "0/2")
    theirs = {"/webhdfs/v1/" + path.rpartition("/")[0] for path in hdfs.data_files()}
    for _ in range(2):
        hdfs.requests.clear()
        result = gen_remote(*PARTITIONED, *hdfs.flags(), "--shard", "1/2")
        assert not theirs & {request.path for request in hdfs.requests}
    assert "Nothing is left" in result.stdout and hdfs.data_files() == expected_files(PARTITIONED)


def test_foreign_files_are_moved_aside_and_another_data_set_removed(store):
    gen_remote(*TINY, *store.flags())
    store.files["data/reason/old/mine.csv"] = b"precious"
    before = dict(store.files)
    assert "does not name: item" in gen_remote(*ONE_FILE, *store.flags(), "--force", status=2).stderr
    assert store.files == before

    gen_remote(*TINY, *TEXT, *store.flags(), "--force")
    assert [content for path, content in store.files.items() if "/_set_aside/" in path] == [b"precious"]
    assert store.data_files() == expected_files((*TINY, *TEXT))


def test_marks_for_folders_are_not_files(s3):
    s3.files = {"data/reason/": b"", "data/reason/old_$folder$": b""}
    gen_remote(*ONE_FILE, *s3.flags())
    verify_remote(*s3.flags())


def test_a_read_that_cannot_be_resumed_loses_no_file(s3):
    s3.files["data/reason/mine"] = content = b"precious" * 1000
    s3.override = lambda request: (200, {}, content) if "Range" in request.headers else None
    faults = [Fault.CUT_REPLY]
    with http_proxy(s3.port, fault=lambda line: faults.pop() if faults and "/mine " in line else None) as proxy:
        failure = gen_remote(*ONE_FILE, *s3.flags(proxy.ports[s3.port]), "--force", status=1)
    assert "cut short" in failure.stderr and s3.files == {"data/reason/mine": content}


@pytest.mark.parametrize(
    "reply", ["<html>Log in</html>", '{"FileStatuses": {"FileStatus": [1]}}'], ids=["html", "json"]
)
def test_a_strange_listing_is_not_an_empty_one(store, reply):
    store.override = lambda r: (200, {}, reply) if "list-type" in r.query or "LISTSTATUS" in r.target else None
    assert "cannot list" in gen_remote(*ONE_FILE, *store.flags(), status=1).stderr
    assert store.files == {}


@pytest.mark.parametrize(
    ("reply", "status", "words"),
    [
        (hdfs_error(403, "AccessControlException", "no, delegation=" + "hush" * 9), 3, "HADOOP_USER_NAME"),
        ((404, {}, "<html>"), 1, "is WebHDFS at this address"),
        ((200, {}, "<html>"), 1, "names no DataNode"),
    ],
)
def test_hdfs_faults_name_their_cause(hdfs, reply, status, words):
    hdfs.override = lambda request: reply
    assert words in gen_remote(*ONE_FILE, *hdfs.flags(), status=status).stderr


def test_requests_overlap_up_to_the_limit(store):
    with http_proxy(store.port, delay=0.02) as proxy:
        gen_remote(*PARTITIONED, *store.flags(proxy.ports[store.port]), "--storage-connections", 40)
    assert 20 < proxy.most_waiting <= 40


def test_s3_faults_name_their_cause(s3):
    assert "AWS_ACCESS_KEY_ID" in gen_remote(*ONE_FILE, *s3.flags(), env={}, status=2).stderr
    assert s3.requests == []
    assert (
        "check the S3 credentials"
        in gen_remote(*ONE_FILE, *s3.flags(), env=KEYS | {"AWS_ACCESS_KEY_ID": "x"}, status=3).stderr
    )
    assert (
        "no bucket other" in gen_remote(*ONE_FILE, "--location", "s3://other", "--s3-endpoint", s3.url, status=2).stderr
    )
    assert (
        "line break"
        in gen_remote(*ONE_FILE, *s3.flags(), env=KEYS | {"AWS_SESSION_TOKEN": "hush\nx: y"}, status=2).stderr
    )


def test_the_configuration_file_gives_warehouse_endpoint_and_keys(s3, tmp_path):
    s3.region = "eu-north-1"
    variables = [{"name": name, "value": value} for name, value in KEYS.items()]
    basics = {"warehouseDir": "s3a://bucket/warehouse", "s3aEndpoint": s3.url}
    (tmp_path / "c.yaml").write_text(json.dumps({"basics": basics, "secret": {"secretEnvVars": variables}}))
    gen_remote(*ONE_FILE, "--config", tmp_path / "c.yaml", env={})
    [path] = s3.data_files()
    assert path.startswith("warehouse/tpcds_bin_partitioned_textfile_0_01.db/reason/")


@pytest.fixture
def credentials(s3, tmp_path):
    with serving(MockCredentials(s3)) as mock:
        (tmp_path / "identity").write_text("\ufeffhush+identity\r\n")
        mock.env = {
            "AWS_EC2_METADATA_SERVICE_ENDPOINT": mock.url,
            "AWS_ENDPOINT_URL_STS": mock.url,
            "AWS_ROLE_ARN": "arn:aws:iam::1:role/r",
            "AWS_WEB_IDENTITY_TOKEN_FILE": tmp_path / "identity",
        }
        yield mock


@pytest.mark.parametrize("provider", ["InstanceProfile", "WebIdentityToken"])
def test_temporary_keys_are_fetched_and_replaced_when_they_expire(s3, credentials, provider):
    def expire_first_keys(request):
        if request.method == "PUT" and request.headers["x-amz-security-token"] == "hush-token1":
            return s3_error(400, "ExpiredToken")

    s3.override = expire_first_keys
    gen_remote(*ONE_FILE, *s3.flags(), "--s3-credentials", provider, env=credentials.env)
    assert credentials.issued == 2 and len(s3.data_files()) == 1


def test_a_refused_identity_exits_3(s3, credentials):
    credentials.env["AWS_WEB_IDENTITY_TOKEN_FILE"].write_text("hush, but wrong")
    failure = gen_remote(*ONE_FILE, *s3.flags(), "--s3-credentials", "WebIdentityToken", env=credentials.env, status=3)
    assert "InvalidIdentityToken" in failure.stderr


def test_no_credential_service_is_asked_unless_it_is_chosen(s3, credentials):
    gen_remote(*ONE_FILE, *s3.flags(), env=credentials.env, status=2)
    assert credentials.requests == []


def test_tls_checks_the_authority_and_the_name(tmp_path):
    pem = tmp_path / "server.pem"
    request = ["req", "-x509", "-nodes", "-newkey", "ed25519", "-subj", "/CN=mock", "-keyout", pem, "-out", pem]
    subprocess.run(["openssl", *request, "-addext", "subjectAltName=IP:127.0.0.1"], check=True, capture_output=True)
    with serving(MockS3(), pem) as s3:
        flags = [*ONE_FILE, "--location", "s3a://bucket/data", "--s3-endpoint"]
        assert "--storage-ca-file" in gen_remote(*flags, s3.url, status=3).stderr
        gen_remote(*flags, f"https://localhost:{s3.port}", "--storage-ca-file", pem, status=3)
        assert s3.requests == []
        gen_remote(*flags, s3.url, "--storage-ca-file", pem)
        gen_remote(*flags, s3.url, env=KEYS | {"SSL_CERT_FILE": pem})
        assert len(s3.data_files()) == 1


def test_kerberos_fetches_a_token_replaces_it_and_gives_it_back(hdfs, tmp_path):
    tokens = []

    def guard(request):
        if request.headers.get("Authorization", "").startswith("Negotiate "):
            if request.query["op"] == "GETDELEGATIONTOKEN":
                tokens.append(f"hush{len(tokens)}")
            return 200, {}, json.dumps({"Token": {"urlString": tokens[-1]}})
        if "delegation" not in request.query:
            return 401, {"WWW-Authenticate": "Negotiate"}, ""
        if request.query["delegation"] == "hush0" and request.method == "PUT":
            return hdfs_error(403, "InvalidToken")

    hdfs.override = guard
    flags = [*ONE_FILE, "--location", f"webhdfs://localhost:{hdfs.port}/data"]
    with Kdc(tmp_path) as kdc:
        kdc.keytab("HTTP/localhost")
        assert "kinit" in gen_remote(*flags, env=kdc.env, status=3).stderr
        kdc.kinit("alice", kdc.keytab("alice"))
        gen_remote(*flags, env=kdc.env)
    assert tokens == ["hush0", "hush1"] and hdfs.data_files() == expected_files(ONE_FILE)
    assert hdfs.requests[-1].query == {"op": "CANCELDELEGATIONTOKEN", "token": "hush1"}


def test_a_job_writes_to_the_active_namenode_with_its_token(hdfs, tmp_path):
    token = b"".join(bytes([len(f)]) + f for f in (b"id", b"hush", b"HDFS_DELEGATION_TOKEN", b"ha-hdfs:ns"))
    (tmp_path / "tokens").write_bytes(b"HDTS\0\1\5alias" + token + b"\0")
    with ExitStack() as stack:
        standby = stack.enter_context(serving(MockWebHdfs()))
        standby.override = lambda request: hdfs_error(403, "StandbyException")
        ports = {"down": free_port(), "standby": standby.port, "active": hdfs.port}
        site = {f"dfs.namenode.http-address.ns.{name}": f"127.0.0.1:{port}" for name, port in ports.items()}
        write_site(tmp_path / "hdfs-site.xml", site | {"dfs.ha.namenodes.ns": ", ".join(ports)})
        write_site(
            tmp_path / "core-site.xml", {"fs.defaultFS": "hdfs://ns", "hadoop.security.authentication": "kerberos"}
        )
        env = {"HADOOP_CONF_DIR": tmp_path, "HADOOP_TOKEN_FILE_LOCATION": tmp_path / "tokens"}
        result = gen_remote(*ONE_FILE, "--location", "hdfs:///data", env=env)
    expected = base64.urlsafe_b64encode(token).decode().rstrip("=")
    assert {request.query["delegation"] for request in hdfs.requests} == {expected}
    assert len(standby.requests) == 1 and len(hdfs.data_files()) == 1 and expected not in result.stderr

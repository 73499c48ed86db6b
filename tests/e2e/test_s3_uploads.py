"""Buckets that demand encryption or checksums, and credential services that fail. All are mocks on loopback."""

import base64
import json
import time

import pytest
from support.harness.generating import KEYS, ONE_FILE, PARTITIONED, TWO_PARTS, expected_files, gen_remote, verify_remote
from support.mocks.aws import ENCRYPTION, KMS_KEY, MockExpiringCredentials, MockStrictS3
from support.mocks.storage import MockS3, s3_error, serving
from support.servers.java import write_site

ARN = "arn:aws:kms:eu-west-1:111122223333:key/1234-abcd"
KMS = {ENCRYPTION: "aws:kms", KMS_KEY: ARN}


@pytest.fixture
def s3():
    with serving(MockStrictS3()) as mock:
        yield mock


def configured(folder, config=None, core_site=None):
    """Writes a configuration file and Hadoop's folder, and gives the flags that name them."""
    (folder / "c.yaml").write_text(json.dumps(config or {}))
    write_site(folder / "core-site.xml", core_site or {})
    return ["--config", folder / "c.yaml", "--hadoop-conf", folder]


# ---- Encryption


@pytest.mark.parametrize(
    ("flags", "headers"),
    [
        (["--s3-encryption", "sse-s3"], {ENCRYPTION: "AES256"}),
        (["--s3-encryption", "aws:kms"], {ENCRYPTION: "aws:kms"}),
        (["--s3-kms-key", ARN], KMS),
        (
            ["--s3-encryption", "DSSE-KMS", "--s3-kms-context", 'team = "bi", job=a=b'],
            {
                ENCRYPTION: "aws:kms:dsse",
                f"{ENCRYPTION}-context": base64.b64encode(rb'{"team":"\"bi\"","job":"a=b"}').decode(),
            },
        ),
    ],
)
def test_every_new_object_asks_for_encryption_and_no_other_request_does(s3, flags, headers):
    s3.policy = headers
    gen_remote(*TWO_PARTS, *s3.flags(), *flags)
    verify_remote(*s3.flags(), *flags)
    assert s3.algorithms and all(sent == headers for sent in s3.encryptions)
    assert s3.data_files() == expected_files(TWO_PARTS)


def test_a_server_that_holds_each_part_against_its_policy_gets_the_headers_with_each(s3):
    s3.policy, s3.policy_covers_parts = KMS, True
    gen_remote(*TWO_PARTS, *s3.flags(), "--s3-kms-key", ARN)
    assert s3.data_files() == expected_files(TWO_PARTS)


S3A_KMS = {"fs.s3a.encryption.algorithm": "SSE-KMS", "fs.s3a.encryption.key": ARN}
S3A_CUSTOMER_KEY = {"fs.s3a.encryption.algorithm": "SSE-C", "fs.s3a.encryption.key": "hush"}


@pytest.mark.parametrize(
    ("config", "core_site", "headers"),
    [
        ({"storage": {"s3Encryption": "SSE-KMS", "s3KmsKey": ARN}}, {}, KMS),
        ({}, S3A_KMS, KMS),
        ({}, {"fs.s3a.server-side-encryption-algorithm": "SSE-KMS", "fs.s3a.server-side-encryption.key": ARN}, KMS),
        ({}, S3A_KMS | {"fs.s3a.bucket.bucket.server-side-encryption-algorithm": "AES256"}, {ENCRYPTION: "AES256"}),
        ({}, {"fs.s3a.bucket.other.encryption.algorithm": "SSE-C"}, {}),
        ({"config": {"core": {"fs.s3a.encryption.algorithm": "AES256"}}}, S3A_KMS, {ENCRYPTION: "AES256"}),
        ({"storage": {"s3Encryption": "default"}}, S3A_KMS, {}),
        ({"storage": {"s3Encryption": "SSE-KMS"}}, S3A_CUSTOMER_KEY, {ENCRYPTION: "aws:kms"}),
        (
            {
                "config": {"s3": S3A_KMS | {"fs.s3a.encryption.key": "${env.KMS_KEY}"}},
                "secret": {"secretEnvVars": [{"name": "KMS_KEY", "value": ARN}]},
            },
            {},
            KMS,
        ),
    ],
)
def test_encryption_follows_the_configuration_and_hadoops_keys(s3, tmp_path, config, core_site, headers):
    gen_remote(*ONE_FILE, *s3.flags(), *configured(tmp_path, config, core_site))
    assert s3.encryptions and all(sent == headers for sent in s3.encryptions)


@pytest.mark.parametrize(
    ("flags", "core_site", "words"),
    [
        ([], S3A_CUSTOMER_KEY, "keys that the client holds"),
        ([], {"fs.s3a.encryption.algorithm": "CSE-KMS"}, "keys that the client holds"),
        ([], S3A_KMS | {"fs.s3a.encryption.key": "${env.UNSET_KEY}"}, "UNSET_KEY"),
        (["--s3-encryption", "SSE-S3", "--s3-kms-key", ARN], {}, "goes with"),
        (["--s3-kms-key", "hush\r\nx: y"], {}, "its alias or its ARN"),
        (["--s3-kms-context", "hush"], {}, "KEY=VALUE"),
    ],
)
def test_nothing_is_written_with_another_encryption_than_was_asked_for(s3, tmp_path, flags, core_site, words):
    result = gen_remote(*ONE_FILE, *s3.flags(), *flags, *configured(tmp_path, {}, core_site), status=2)
    assert words in result.stderr and s3.requests == []


@pytest.mark.parametrize(("default", "policy"), [(("AES256", ""), {ENCRYPTION: "AES256"}), (("aws:kms", ARN), KMS)])
def test_a_policy_that_wants_the_buckets_default_spelt_out_needs_no_setting(s3, default, policy):
    s3.default, s3.policy = default, policy
    gen_remote(*TWO_PARTS, *s3.flags())
    assert s3.data_files() == expected_files(TWO_PARTS)
    assert sum("encryption" in request.query for request in s3.requests) == 1


@pytest.mark.parametrize("default", [None, ("AES256", "")])
def test_a_policy_that_wants_another_key_is_explained(s3, default):
    s3.default, s3.policy = default, KMS
    assert "--s3-kms-key" in gen_remote(*ONE_FILE, *s3.flags(), status=3).stderr
    assert s3.files == {}


# ---- Checksums


def test_a_bucket_that_demands_nothing_gets_no_checksum(s3):
    gen_remote(*TWO_PARTS, *s3.flags())
    assert s3.checksums_seen() == set() and not any(s3.encryptions)


@pytest.mark.parametrize("known", ["x-amz-checksum-crc32", "content-md5"])
def test_object_lock_needs_no_setting(s3, known):
    s3.object_lock, s3.checksums = True, {known}
    gen_remote(*TWO_PARTS, *s3.flags(), "--storage-attempts", 1)
    assert s3.data_files() == expected_files(TWO_PARTS)
    assert all(known in request.headers for request in s3.requests if "partNumber" in request.query)


def test_a_demand_that_comes_in_the_middle_of_an_upload_is_met(s3):
    def lock(request):
        s3.object_lock |= "partNumber" in request.query

    s3.override = lock
    gen_remote(*TWO_PARTS, *s3.flags())
    assert "content-md5" in s3.checksums_seen() and s3.data_files() == expected_files(TWO_PARTS)


@pytest.mark.parametrize(
    ("flags", "core_site", "env", "header"),
    [
        (["--s3-checksum", "sha1"], {}, {}, "x-amz-checksum-sha1"),
        (["--s3-checksum", "md5"], {}, {}, "content-md5"),
        ([], {"fs.s3a.create.checksum.algorithm": "SHA256"}, {}, "x-amz-checksum-sha256"),
        ([], {}, {"AWS_REQUEST_CHECKSUM_CALCULATION": "WHEN_SUPPORTED"}, "x-amz-checksum-crc32"),
    ],
)
def test_a_chosen_checksum_goes_with_every_upload(s3, tmp_path, flags, core_site, env, header):
    gen_remote(*TWO_PARTS, *s3.flags(), *flags, *configured(tmp_path, {}, core_site), env=KEYS | env)
    assert all(header in request.headers for request in s3.requests if request.method == "PUT")
    assert s3.checksums_seen() == {header} and s3.data_files() == expected_files(TWO_PARTS)


def test_bytes_that_were_damaged_on_the_way_are_sent_again(s3):
    replies = [s3_error(400, "BadDigest")]
    s3.override = lambda request: replies.pop() if replies and request.method == "PUT" else None
    gen_remote(*ONE_FILE, *s3.flags(), "--s3-checksum", "crc32")
    assert not replies and s3.data_files() == expected_files(ONE_FILE)


def test_a_refusal_that_no_checksum_cures_is_reported(s3):
    s3.override = lambda request: s3_error(400, "InvalidRequest") if request.method == "PUT" else None
    assert "InvalidRequest" in gen_remote(*ONE_FILE, *s3.flags(), status=1).stderr


# ---- Temporary keys


@pytest.fixture
def plain_s3():
    with serving(MockS3()) as mock:
        yield mock


@pytest.fixture
def service(plain_s3, tmp_path):
    """`env` has the variables that each provider needs, under its name."""
    token = tmp_path / "token"
    token.write_text("hush+identity\n")
    with serving(MockExpiringCredentials(plain_s3)) as mock:
        mock.env = {
            "InstanceProfile": {"AWS_EC2_METADATA_SERVICE_ENDPOINT": mock.url},
            "WebIdentityToken": {
                "AWS_ENDPOINT_URL_STS": mock.url,
                "AWS_ROLE_ARN": "arn:aws:iam::1:role/r",
                "AWS_WEB_IDENTITY_TOKEN_FILE": token,
            },
            "Container": {
                "AWS_CONTAINER_CREDENTIALS_FULL_URI": f"{mock.url}/v1/credentials",
                "AWS_CONTAINER_AUTHORIZATION_TOKEN_FILE": token,
            },
        }
        yield mock


def gen_with(provider, service, *flags, **options):
    return gen_remote(*flags, *service.s3.flags(), "--s3-credentials", provider, env=service.env[provider], **options)


def slow_until(condition):
    """An override that keeps a run going, for at most some seconds, by holding up each request."""
    deadline = time.monotonic() + 15
    return lambda request: time.sleep(0 if condition() or time.monotonic() > deadline else 0.05)


@pytest.mark.parametrize(
    ("provider", "outage"),
    [("InstanceProfile", (503, {}, "")), ("WebIdentityToken", s3_error(403, "No")), ("Container", (200, {}, "{}"))],
)
def test_keys_that_still_last_outlive_an_outage_and_are_then_renewed(plain_s3, service, provider, outage):
    service.seconds, failures = 240, [outage]
    service.override = lambda request: failures.pop() if failures and service.issued else None
    plain_s3.override = slow_until(lambda: service.issued > 1)
    result = gen_with(provider, service, *PARTITIONED, "--storage-attempts", 1)
    assert "going on with the present keys" in result.stderr and plain_s3.data_files() == expected_files(PARTITIONED)
    assert plain_s3.requests[-1].headers["x-amz-security-token"] != "hush-token1"


def test_keys_that_have_run_out_wait_for_an_outage_to_end(plain_s3, service):
    failures = [(503, {}, "")] * 6
    service.override = lambda request: failures.pop() if failures and service.issued else None
    plain_s3.override = lambda request: s3_error(400, "ExpiredToken") if service.issued == 1 else None
    gen_with("InstanceProfile", service, *ONE_FILE)
    assert not failures and plain_s3.data_files() == expected_files(ONE_FILE)


def test_an_outage_that_outlasts_the_keys_exits_3(plain_s3, service):
    service.seconds = 1
    service.override = lambda request: (503, {}, "") if service.issued else None
    plain_s3.override = slow_until(lambda: len(service.requests) > 1)
    result = gen_with("Container", service, *PARTITIONED, "--storage-attempts", 3, status=3)
    assert "cannot get S3 credentials" in result.stderr and len(service.requests) < 10


def test_pod_identity_serves_when_there_are_no_keys_and_only_then(plain_s3, service):
    env = service.env["Container"]
    gen_remote(*ONE_FILE, *plain_s3.flags(), env=env | KEYS)
    assert service.requests == []
    gen_remote(*ONE_FILE, *plain_s3.flags(), env=env | {"AWS_CONTAINER_AUTHORIZATION_TOKEN": "hush, but wrong"})
    del env["AWS_CONTAINER_AUTHORIZATION_TOKEN_FILE"]
    gen_remote(*ONE_FILE, *plain_s3.flags(), env=env | {"AWS_CONTAINER_AUTHORIZATION_TOKEN": "hush+identity"})
    assert service.issued == 2
    assert "status 400" in gen_remote(*ONE_FILE, *plain_s3.flags(), env=env, status=3).stderr

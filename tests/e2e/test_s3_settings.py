"""Where S3's settings come from. Every address is a mock's on loopback, or appears only in a dry run."""

import json
import os
import random
from unittest import mock

import botocore.session
import pytest
from support.harness.certificates import Authority
from support.harness.generating import KEYS, ONE_FILE, gen_remote
from support.harness.product import mr3ctl
from support.mocks.storage import MockCredentials, MockS3, serving
from support.servers.java import write_site

BUCKET = ("--location", "s3a://bucket/data")
VARIABLES = [{"name": name, "value": value} for name, value in KEYS.items()]


@pytest.fixture
def s3():
    with serving(MockS3()) as server:
        yield server


@pytest.fixture
def fenced():
    """Variables with which a request for any other host than loopback ends at a mock, as its proxy."""
    with serving(MockS3()) as proxy:
        yield {"https_proxy": proxy.url, "http_proxy": proxy.url, "no_proxy": "127.0.0.1,localhost"}


def shard_objects(folder, *flags, env=None, config=None, status=0):
    """What `--on kubernetes` would make, which takes no connection; or else the error."""
    (folder / "mr3ctl.yaml").write_text(json.dumps({"secret": {"secretEnvVars": VARIABLES}} | (config or {})))
    command = ["tpcds", "gen", *ONE_FILE, *BUCKET, "--on", "kubernetes", "--dry-run", "--json", *flags]
    result = mr3ctl(*command, env=env, cwd=folder, status=status)
    return result.stderr if status else json.loads(result.stdout)["items"]


def shard_flags(folder, *flags, **options):
    """The flags with values, which are the same for each Job."""
    jobs = [item for item in shard_objects(folder, *flags, **options) if item["kind"] == "Job"]
    containers = [job["spec"]["template"]["spec"]["containers"][0] for job in jobs]
    words = [container.get("command", []) + container.get("args", []) for container in containers]
    found = [dict(word[2:].split("=", 1) for word in each if word.startswith(("--s3-", "--sts-"))) for each in words]
    assert len(found) == 3 and found[0] == found[1] == found[2]
    return found[0]


def test_the_variable_for_s3_beats_the_general_one(s3, fenced):
    with serving(MockS3()) as other:
        gen_remote(
            *ONE_FILE, *BUCKET, env=KEYS | fenced | {"AWS_ENDPOINT_URL_S3": s3.url, "AWS_ENDPOINT_URL": other.url}
        )
    assert len(s3.data_files()) == 1 and other.requests == []


def test_a_profile_gives_endpoint_region_and_keys(s3, fenced, tmp_path):
    s3.region = "eu-north-1"
    config = f"\ufeff[profile lab]\r\nregion = {s3.region}\r\nservices = s\r\n\r\n[services s]\r\ns3 =\r\n"
    (tmp_path / "config").write_text(f"{config}  endpoint_url = {s3.url}\r\n")
    (tmp_path / "keys").write_text("[lab]\naws_access_key_id=access\naws_secret_access_key=hush\n")
    env = {
        "AWS_PROFILE": "lab",
        "AWS_CONFIG_FILE": tmp_path / "config",
        "AWS_SHARED_CREDENTIALS_FILE": tmp_path / "keys",
    }
    gen_remote(*ONE_FILE, *BUCKET, "--storage-attempts", 1, env=env | fenced)
    assert len(s3.data_files()) == 1


def test_core_site_gives_endpoint_and_keys(s3, fenced, tmp_path):
    keys = {"bucket.bucket.endpoint": f"127.0.0.1:{s3.port}", "connection.ssl.enabled": "false"}
    keys |= {"access.key": "access", "secret.key": "hush"}
    write_site(tmp_path / "core-site.xml", {f"fs.s3a.{name}": value for name, value in keys.items()})
    gen_remote(*ONE_FILE, *BUCKET, env=fenced | {"HADOOP_CONF_DIR": tmp_path})
    assert len(s3.data_files()) == 1


def test_the_general_endpoint_serves_sts_too(s3, fenced, tmp_path):
    (tmp_path / "token").write_text("hush+identity")
    env = fenced | {"AWS_ROLE_ARN": "role", "AWS_WEB_IDENTITY_TOKEN_FILE": tmp_path / "token"}
    with serving(MockCredentials(s3)) as sts:
        flags = [*s3.flags(), "--s3-credentials", "WebIdentityToken"]
        gen_remote(*ONE_FILE, *flags, env=env | {"AWS_ENDPOINT_URL": sts.url})
    assert sts.issued == 1 and len(s3.data_files()) == 1


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("[profile other]", 'profile "lab" is in neither'),
        ("[profile lab]\nhush", "config:2:"),
        ("[profile lab]\nservices = gone", "[services gone]"),
        ("[profile lab]\nrole_arn = r\naws_access_key_id = access\naws_secret_access_key = hush", "export-credentials"),
    ],
)
def test_a_profile_that_cannot_be_followed_is_refused(s3, tmp_path, text, words):
    (tmp_path / "config").write_text(text)
    env = {"AWS_PROFILE": "lab", "AWS_CONFIG_FILE": tmp_path / "config"}
    assert words in gen_remote(*ONE_FILE, *s3.flags(), env=env, status=2).stderr
    assert s3.requests == []


def test_the_ca_bundle_ranks_between_the_flag_and_the_file(tmp_path):
    authority = Authority(tmp_path / "right")
    right, wrong = authority.certificate, Authority(tmp_path / "wrong").certificate
    (tmp_path / "server.pem").write_text("".join(path.read_text() for path in authority.issue("localhost")))
    (tmp_path / "config").write_text(f"[default]\nca_bundle = {right}\n")
    (tmp_path / "c.yaml").write_text(json.dumps({"storage": {"caFile": str(wrong)}}))
    in_file, in_profile = ["--config", tmp_path / "c.yaml"], {"AWS_CONFIG_FILE": tmp_path / "config"}
    with serving(MockS3(), tmp_path / "server.pem") as s3:
        flags = [*ONE_FILE, *BUCKET, "--s3-endpoint", f"https://localhost:{s3.port}"]
        gen_remote(*flags, *in_file, env=KEYS | in_profile, status=3)
        gen_remote(*flags, "--storage-ca-file", wrong, env=KEYS | {"AWS_CA_BUNDLE": right}, status=3)
        assert s3.requests == []
        gen_remote(*flags, *in_file, env=KEYS | {"AWS_CA_BUNDLE": right})
        gen_remote(*flags, env=KEYS | in_profile)
    assert len(s3.data_files()) == 1


def test_a_faulty_variable_can_be_found_from_the_message(s3, tmp_path):
    env = KEYS | {"AWS_ENDPOINT_URL": f"127.0.0.1:{s3.port}"}
    assert "$AWS_ENDPOINT_URL" in gen_remote(*ONE_FILE, *BUCKET, env=env, status=2).stderr
    env = KEYS | {"AWS_ENDPOINT_URL": f"http://127.0.0.1:{s3.port}", "AWS_CA_BUNDLE": tmp_path / "gone.pem"}
    assert "CA certificates" in gen_remote(*ONE_FILE, *BUCKET, env=env, status=2).stderr
    assert s3.requests == []


def random_setup(draw, path):
    """Writes AWS's config file and gives variables; each setting in them is there or not by chance."""

    def some(*items):
        return [item for item in items if draw.random() < 0.4]

    lines = []
    for heading, name in [("default", "a"), ("profile lab", "b"), ('profile "my lab"', "c"), ("lab", "d")]:
        lines += [f"[{heading}]", "; a comment", *some(f"Region=region-{name}", f"services = {name}")]
        lines += some(f"endpoint_url = http://{name}.invalid", "s3 =\n  endpoint_url = http://unused.invalid")
        lines += some(*some("ignore_configured_endpoint_urls = TRUE"))
        lines += ["", f"[services {name}]", "sqs =\n  endpoint_url = http://sqs.invalid"]
        lines += some(*(f"{kind} = \n\tendpoint_url = http://{kind}.{name}.invalid" for kind in ("s3", "sts")))
    path.write_text("\n".join(lines))
    variables = [(f"AWS_ENDPOINT_URL{kind}", f"http://env{len(kind)}.invalid") for kind in ("", "_S3", "_STS")]
    variables += [("AWS_DEFAULT_REGION", "region-env"), ("AWS_PROFILE", draw.choice(["lab", "my lab", "default"]))]
    variables += some(("AWS_IGNORE_CONFIGURED_ENDPOINT_URLS", draw.choice(["true", "false"])))
    return dict(some(*variables)) | {"AWS_CONFIG_FILE": str(path), "AWS_SHARED_CREDENTIALS_FILE": f"{path}.none"}


def test_endpoints_and_regions_are_those_that_botocore_finds(tmp_path):
    """Making a client with keys in hand contacts nothing."""
    loader, seen = botocore.session.get_session().get_component("data_loader"), set()
    for seed in range(40):
        env = random_setup(random.Random(seed), tmp_path / "config")
        expected = {}
        with mock.patch.dict(os.environ, env | KEYS | {"AWS_EC2_METADATA_DISABLED": "true"}, clear=True):
            session = botocore.session.get_session()
            session.register_component("data_loader", loader)
            expected["s3-region"] = session.get_config_variable("region")
            for service in ("s3", "sts"):
                url = session.create_client(service, "us-east-1").meta.endpoint_url
                expected[f"{service}-endpoint"] = url if url.endswith(".invalid") else None
        flags = shard_flags(tmp_path, "--s3-credentials", "WebIdentityToken", env=env)
        assert {name: flags.get(name) for name in expected} == expected, f"seed {seed}"
        seen |= set(expected.values())
    assert len(seen) > 10


def test_each_source_beats_those_after_it(tmp_path):
    env = {"AWS_REGION": "second", "AWS_DEFAULT_REGION": "third", "HADOOP_CONF_DIR": tmp_path}
    env["AWS_CONFIG_FILE"] = tmp_path / "config"
    config = {"config": {"s3": {"fs.s3a.endpoint.region": "fourth"}}, "basics": {"s3aRegion": "fifth"}}
    write_site(tmp_path / "core-site.xml", {"fs.s3a.bucket.bucket.endpoint.region": "sixth"})
    (tmp_path / "config").write_text("[default]\nregion = seventh")
    assert shard_flags(tmp_path, "--s3-region", "first", env=env, config=config)["s3-region"] == "first"
    for expected, source, name in [
        ("second", env, "AWS_REGION"),
        ("third", env, "AWS_DEFAULT_REGION"),
        ("fourth", config, "config"),
        ("fifth", config, "basics"),
        ("sixth", env, "HADOOP_CONF_DIR"),
        ("seventh", env, "AWS_CONFIG_FILE"),
    ]:
        assert shard_flags(tmp_path, env=env, config=config)["s3-region"] == expected
        del source[name]


def test_shards_are_told_what_only_this_machine_knows(tmp_path):
    keys = {"encryption.algorithm": "SSE-KMS", "encryption.key": "alias/hush", "encryption.context": "a=hush"}
    keys["create.checksum.algorithm"] = "crc32c"
    write_site(tmp_path / "core-site.xml", {f"fs.s3a.{name}": value for name, value in keys.items()})
    env = {"HADOOP_CONF_DIR": tmp_path, "AWS_CA_BUNDLE": Authority(tmp_path).certificate}
    config = {"basics": {"s3aCredentialProvider": "Container"}}
    expected = {"s3-encryption": "SSE-KMS", "s3-checksum": "CRC32C", "s3-credentials": "Container"}
    assert expected.items() <= shard_flags(tmp_path, env=env, config=config).items()
    secret, *jobs = shard_objects(tmp_path, env=env, config=config)
    assert {"MR3CTL_S3_KMS_KEY", "MR3CTL_S3_KMS_CONTEXT"} < secret["data"].keys()
    for job in jobs:
        text = json.dumps(job)
        assert "hush" not in text and "--storage-ca-file" in text and "MR3CTL_S3_KMS_KEY" in text
        assert "worker" in job["spec"]["template"]["spec"]["serviceAccountName"]

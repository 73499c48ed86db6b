"""`tpcds gen --on`, with scripts in the places of kubectl and mapred. tests/long has the real clusters."""

import base64
import json

import pytest
import yaml
from support.harness.launching import TINY, MockKubectl, ended_pod, gen, mock_yarn, put_script, waiting_pod
from support.harness.product import mr3ctl
from support.harness.stack import VARIANTS, generate, pod_of, write_config

WITH_IMAGE = {"docker.mr3ctlImage": "r.invalid/m:1", "metastore.initSchema": True}


@pytest.mark.parametrize(
    ("flags", "words"),
    [
        (["kubernetes", "--shard", "0/2"], "only one of"),
        (["kubernetes", "--format", "rcfile"], "no shards"),
        (["kubernetes", "--queue", "q"], "goes with --on yarn"),
        (["kubernetes", "--location", "data"], "Pods cannot write to data"),
        (["kubernetes", "--location", "/opt/mr3-run/work-dir/../x"], "Pods cannot write"),
        (["kubernetes", "--metastore", "none"], "add --no-load"),
        (["kubernetes", "--metastore-principal", "hive/h@R"], "hive.login.keytab"),
        (["kubernetes", "--s3-endpoint", "http://me:hush@s3.invalid"], "S3 endpoint"),
        (["kubernetes", "--location", "s3a://me:hush@bucket/x"], "with no login"),
        (["kubernetes", "--location", "/opt/mr3-run/work-dir/.."], "Pods cannot write"),
        (["yarn", "--job-conf", "ssl.client.keystore.password=hush"], "credential provider"),
        (["yarn", "--image", "i"], "goes with --on kubernetes"),
        (["yarn"], "writes to HDFS"),
        (["yarn", "--location", "hdfs://nn.invalid/a,b"], "cannot use a folder"),
    ],
)
def test_what_cannot_work_is_refused(tmp_path, flags, words):
    write_config(tmp_path)
    message = gen(tmp_path, *flags, "--dry-run", status=2).stderr
    assert words in message and "hush" not in message


def test_a_warehouse_that_pods_cannot_write_is_traced_to_the_file(tmp_path):
    write_config(tmp_path, {"basics.warehouseDir": "gs://bucket/warehouse"})
    message = gen(tmp_path, "kubernetes", "--dry-run", status=2).stderr
    assert "basics.warehouseDir in" in message and "--location" in message


def test_prepare_lists_the_unfinished_shards_and_among_picks_from_them(tmp_path):
    def run(*flags, status=0):
        mr3ctl("tpcds", "gen", *TINY, "--no-load", "--location", tmp_path / "data", *flags, status=status)

    def unfinished(name):
        run("--shards", 4, "--prepare", tmp_path / name)
        return (tmp_path / name).read_text()

    assert unfinished("first") == "0-3"
    run("--shards", 4, "--prepare", tmp_path / "first", status=2)
    run("--shard", "1/4")
    assert unfinished("second") == "0,2-3"
    run("--shard", "3/4", "--among", "0,2-3", status=2)
    for index in range(3):
        run("--shard", f"{index}/4", "--among", "0,2-3")
    assert unfinished("third") == "none"


class TestKubernetes:
    def jobs(self, folder, changes, *flags):
        write_config(folder, changes)
        put_script(folder, "kubectl", "touch called")
        result = gen(folder, "kubernetes", "--scale", 10000, "--dry-run", *flags)
        assert "awesomesecret" not in result.stdout and (folder / "called").exists() == ("--force" in flags)
        return list(yaml.safe_load_all(result.stdout))[1:]

    def test_the_jobs_inherit_from_the_stack(self, tmp_path):
        images = {"docker.mr3ctlImage": "r.invalid/m:1", "docker.imagePullSecrets": "pull"}
        prepare, write, load = self.jobs(tmp_path, images, "--force")
        assert [write["spec"][key] for key in ("completionMode", "completions", "parallelism")] == ["Indexed", 400, 32]
        for job in (prepare, write, load):
            pod = pod_of(job)["spec"]
            (container,) = pod["containers"]
            assert pod["nodeSelector"] == {"roles": "workers"} and pod["imagePullSecrets"] == [{"name": "pull"}]
            assert pod["hostAliases"][0]["hostnames"] == ["orange0"] and container["image"] == "r.invalid/m:1"
            assert "AWS_SECRET_ACCESS_KEY" in [item["name"] for item in container["env"] if "valueFrom" in item]
            assert ("--force" in container["args"]) == (job is prepare)
        assert "--metastore=thrift://metastore.hivemr3.svc.cluster.local:9851" in container["args"]

    def test_a_web_identity_comes_from_the_workers_account(self, tmp_path):
        jobs = self.jobs(tmp_path, {"basics.s3aCredentialProvider": "WebIdentityToken"}, "--no-load")
        assert [pod_of(job)["spec"]["serviceAccountName"] for job in jobs] == ["worker-service-account"] * 2

    def test_this_shells_keys_stay_here(self, tmp_path):
        write_config(tmp_path, {"secret.secretEnvVars": None})
        keys = {"AWS_ACCESS_KEY_ID": "mine", "AWS_SECRET_ACCESS_KEY": "mine"}
        assert "secretEnvVars" in gen(tmp_path, "kubernetes", "--dry-run", env=keys, status=2).stderr

    def test_two_spellings_of_a_location_are_one_launch(self, tmp_path):
        jobs = [self.jobs(tmp_path, {}, "--location", location) for location in ("s3a://b/x/y", "S3A://b//x/./y/")]
        assert jobs[0] == jobs[1]

    def test_a_kerberos_login_travels_in_the_secret(self, tmp_path):
        (tmp_path / "keytab").write_text("hush")
        login = {"principal": "me@R", "keytab": str(tmp_path / "keytab")}
        write_config(tmp_path, {"hive.login": login})
        kubectl = MockKubectl(tmp_path)
        result = gen(tmp_path, "kubernetes", "--metastore-principal", "hive/h@R", "--verbose")
        secret, *jobs = kubectl.applied()
        assert base64.b64decode(secret["data"]["login.keytab"]) == b"hush"
        assert "hush" not in json.dumps(jobs) + kubectl.calls() + result.stderr

    def test_only_the_reported_shards_run_and_then_nothing_is_left(self, tmp_path):
        write_config(tmp_path)
        kubectl = MockKubectl(tmp_path)
        kubectl.answer("Succeeded", ended_pod(0, "1,3"))
        kubectl.answer("job", {"status": {"active": 1}}, once=True)
        kubectl.answer("Pending", waiting_pod("CreateContainerConfigError", "a key is late"))
        result = gen(tmp_path, "kubernetes", "--shards", 5)
        _, _, write, _ = kubectl.applied()
        assert write["spec"]["completions"] == 2 and "--among=1,3" in pod_of(write)["spec"]["containers"][0]["args"]
        assert "a key is late" in result.stderr and "is ready" in result.stdout
        assert kubectl.calls().splitlines()[-1].startswith("delete jobs,secrets")


class TestInitContainer:
    def test_it_makes_the_schema_in_hives_place(self, tmp_path):
        spec = pod_of(generate(tmp_path, WITH_IMAGE)["StatefulSet/metastore"])["spec"]
        (container,) = spec["initContainers"]
        assert (container["image"], container["args"][:2]) == ("r.invalid/m:1", ["schema", "init"])
        assert "--init-schema" not in spec["containers"][0]["args"]

    @pytest.mark.parametrize("changes", [{"docker.mr3ctlImage": None}, VARIANTS["ranger-kerberos-ssl"]])
    def test_hive_does_it_without_the_image_or_the_password(self, tmp_path, changes):
        spec = pod_of(generate(tmp_path, WITH_IMAGE, changes)["StatefulSet/metastore"])["spec"]
        assert "initContainers" not in spec and "--init-schema" in spec["containers"][0]["args"]


class TestYarn:
    @pytest.fixture
    def run(self, tmp_path):
        with mock_yarn(tmp_path) as flags:
            yield lambda **options: gen(tmp_path, "yarn", *flags, **options)

    def test_only_the_missing_shards_run_again(self, run, tmp_path):
        from_the_node = "LD_LIBRARY_PATH=lib ldd bin/mr3ctl | grep -E '=> (/usr)?/lib'"
        complete = f"! {from_the_node} | grep -vE 'lib(c|m|dl|rt|pthread|resolv).so' && ! ls lib/libc.so.6"
        assert "shards are unfinished: 1\n" in run(env={"SKIP": 1, "BEFORE": complete}, status=1).stderr
        assert "Started job_17_0001, with 1 of the 3 shards" in run().stderr
        again = run()
        assert "Nothing is left" in again.stdout and "Submitting" not in again.stderr
        assert not list(tmp_path.glob("mr3ctl-yarn-*"))

    def test_a_dry_run_contacts_nothing(self, tmp_path):
        flags = ["--location", "hdfs://nn.invalid/t", "--parallelism", 5, "--queue", "etl", "--job-conf", "a=b c"]
        job = json.loads(gen(tmp_path, "yarn", *flags, "--dry-run", "--json").stdout)
        assert {"mapreduce.job.running.map.limit=5", "mapreduce.job.queuename=etl", "a=b c"} < set(job["command"])
        assert "--webhdfs-url=http://nn.invalid:9870" in job["mapper"]
        assert "-D 'a=b c'" in gen(tmp_path, "yarn", *flags, "--dry-run").stdout


def test_yarns_tasks_write_another_codec_and_table_format_under_its_name(tmp_path):
    with mock_yarn(tmp_path) as flags:
        flags[flags.index("--location")] = "--warehouse"
        variant = ("--compression", "lz4", "--table-format", "iceberg")
        result = json.loads(gen(tmp_path, "yarn", *flags, *variant, "--json").stdout)
        assert result["location"].endswith("/tpcds_flat_orc_0_01_iceberg_lz4.db")
        named = flags[: flags.index("--no-load")]
        verified = mr3ctl("tpcds", "verify", *named, *variant, "--json", env={"no_proxy": "*"})
        assert json.loads(verified.stdout)["rows"] == result["rows"] > 0

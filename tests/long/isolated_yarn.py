"""Run by test_yarn.py, in a network that has only loopback."""

import json
import re
import signal
import subprocess
from contextlib import ExitStack
from itertools import takewhile

from support.harness.product import MR3CTL, environment, mr3ctl
from support.harness.secure import HIVE_AS_USERS, HIVE_PRINCIPAL, kerberized_hive, sql
from support.servers.hdfs import hdfs_cluster
from support.servers.kerberos import Kdc
from support.servers.yarn import yarn_cluster

DATA_SET = ["--scale", "0.01", "--flat"]
JOIN = "SELECT count(*) FROM {0}.store_sales JOIN {0}.item ON ss_item_sk = i_item_sk"


def on_yarn(location, *flags):
    return ["tpcds", "gen", *DATA_SET, "--on", "yarn", "--shards", "3", "--location", location, "--json", *flags]


def interrupt_once_started(arguments, env):
    with subprocess.Popen([MR3CTL, *arguments], env=environment(**env), stderr=subprocess.PIPE, text=True) as process:
        messages = "".join(takewhile(lambda line: not line.startswith("Started job_"), process.stderr))
        process.send_signal(signal.SIGINT)
        messages += process.stderr.read()
    assert process.returncode == 130, messages
    return messages


def test_a_job_is_stopped_finished_queried_and_mended(sandbox, database, tmp_path):
    with hdfs_cluster(sandbox, tmp_path / "hdfs") as hdfs, yarn_cluster(hdfs, tmp_path / "yarn") as yarn:
        env, location = yarn.env | sandbox.env | {"TMPDIR": tmp_path}, "hdfs:///data/it's $on yarn"
        command = on_yarn(location, "--database", database, "--parallelism", "2")
        stop = re.search(r"To stop: +(.*)", interrupt_once_started(command, env))[1]
        subprocess.run(stop.split(), env=environment(**env), check=True, capture_output=True)

        result = json.loads(mr3ctl(*command, env=env).stdout)
        verified = json.loads(mr3ctl("tpcds", "verify", "--location", location, "--json", env=env).stdout)
        alone = json.loads(mr3ctl("tpcds", "gen", *DATA_SET, "--location", "null://", "--json").stdout)
        assert result["loaded"] and verified["rows"] == alone["rows"]
        assert sandbox.query(JOIN.format(database)) == [(alone["tables"]["store_sales"]["rows"],)]
        assert "_mr3ctl_jobs" not in hdfs.shell("-ls", location)

        hdfs.shell("-rm", "-r", f"{location}/reason")
        mended = mr3ctl(*command, env=env)
        assert "with 1 of the 3 shards" in mended.stderr and list(json.loads(mended.stdout)["tables"]) == ["reason"]
        assert "Submitting" not in mr3ctl(*command, env=env).stderr


def test_with_kerberos(sandbox, tmp_path):
    with ExitStack() as stack:
        kdc = stack.enter_context(Kdc(tmp_path / "kdc"))
        hdfs = stack.enter_context(hdfs_cluster(sandbox, tmp_path / "hdfs", kdc, changes=HIVE_AS_USERS))
        yarn = stack.enter_context(yarn_cluster(hdfs, tmp_path / "yarn"))
        uri, url = stack.enter_context(kerberized_hive(sandbox, tmp_path, hdfs))
        servers = ["--url", url, "--metastore", uri, "--metastore-principal", HIVE_PRINCIPAL, "--database", "secure"]
        command = on_yarn("hdfs:///data/secure", *servers)
        assert "kinit" in mr3ctl(*command, env=yarn.env, status=3).stderr

        kdc.kinit("alice", kdc.keytab("alice"))
        result = json.loads(mr3ctl(*command, env=yarn.env | {"TMPDIR": tmp_path}).stdout)
        mr3ctl("tpcds", "verify", "--location", "hdfs:///data/secure", env=yarn.env)
        assert sql(url, JOIN.format("secure"), kdc.env) == [str(result["tables"]["store_sales"]["rows"])]
        assert hdfs.shell("-stat", "%u", "/data/secure/reason/*").split()[-1] == "alice"

"""All 103 statements at scale 1 on Spark Thrift Server, against the built-in answers. The results stay in build/."""

import shutil

from support.harness.product import BUILD, mr3ctl
from support.harness.runs import column, read_record
from support.servers.spark import spark_thrift_server


def test_every_answer_is_right_on_spark(tmp_path):
    out = BUILD / "answers-spark"
    shutil.rmtree(out, ignore_errors=True)
    with spark_thrift_server(tmp_path, memory="4g") as url:
        flags, env = ["--scale", 1, "--flat"], {"MR3CTL_URL": url}
        mr3ctl("tpcds", "gen", *flags, "--location", tmp_path / "data", env=env, timeout=1800)
        result = mr3ctl("tpcds", "run", *flags, "--session", "--validate", "--out", out, env=env, timeout=3 * 3600)
    print(result.stdout)
    assert column(out, "validation") == ["right"] * 103
    assert all(execution["nulls_low"] for execution in read_record(out)["executions"])

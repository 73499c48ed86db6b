"""All 103 statements at scale 1 on the sandbox's Hive, against the built-in answers. The results stay in build/."""

import shutil

from support.harness.product import BUILD
from support.harness.runs import column


def test_every_answer_is_right_on_hive(sandbox, database):
    out = BUILD / "answers-hive"
    shutil.rmtree(out, ignore_errors=True)
    data = ["--scale", 1, "--flat", "--database", database]
    sandbox.mr3ctl("tpcds", "gen", *data, timeout=1800)
    result = sandbox.mr3ctl("tpcds", "run", *data, "--session", "--validate", "--out", out, timeout=3 * 3600)
    print(result.stdout)
    assert column(out, "validation") == ["right"] * 103
